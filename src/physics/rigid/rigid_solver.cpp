#include "physics/rigid/rigid_solver.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "physics/parallel.hpp"
#include "physics/profile.hpp"
#include "physics/rigid/assemblies.hpp"
#include "physics/rigid/body_motion.hpp"
#include "physics/rigid/contact_finder.hpp"
#include "physics/rigid/contact_solver.hpp"
#include "physics/rigid/islands.hpp"
#include "physics/rigid/steadying.hpp"
#include "physics/tracks.hpp"

namespace taut {

class RigidSolver::Phases {
 public:
  // Returns whether any body is awake.
  bool begin_step(World& world, std::span<const Plane> walls) {
    const Topology& topology = *world.topology;
    world_ = &world;
    yields_.assign(topology.bodies.size(), {});
    moved_.resize(topology.bodies.size());
    substep_.emplace(BodySubstep{.settings = world.settings,
                                 .topology = topology,
                                 .bodies = world.state.bodies,
                                 .yields = yields_,
                                 .h = world.settings.substep_length()});
    substeps_left_ = world.settings.substeps;
    Islands::rouse(world);
    find_awake();
    if (awake_.empty()) return false;

    assemblies_.begin_step(substep(), world.state);
    enlist(awake_);
    steadying_.begin_step(world);
    steady();
    if (steadying_.any()) assemblies_.describe_again(substep());
    finder_.begin_step(substep(), world.state, walls);
    contacts_.begin_step(substep());
    if (const Hand* hand = hand_on_body())
      carried_mass_ = assemblies_.mass_with(topology, hand->grip.body);
    return true;
  }

  void begin_substep() {
    damp();
    steadying_.damp(substep());
    for (const Tie& tie : substep().topology.ties) {
      if (tie.body != no_index) yields_[tie.body].coasting_spin = substep().bodies[tie.body].spin;
    }
    look_ahead();
    // A velocity is that of the last move, half a substep ago. Bouncing it as it stands would lose
    // energy at each bounce.
    fall_for(substep().h / 2);
    resolve_impacts();
    fall_for(substep().h / 2);
    assemblies_.warm_start(substep());
    contacts_.warm_start(substep());
    // After the warm start, so that the hand feels the whole weight that hangs from the limb.
    if (const Hand* hand = hand_on_body()) pull_body_by_hand(substep(), *hand, carried_mass_);
  }

  void solve() {
    assemblies_.solve(substep());
    contacts_.solve(substep());
    // What has just been struck may now be headed for something that was out of its reach.
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds && finder_.surprised(substep(), awake_); ++round) {
      look_ahead();
      resolve_impacts();
      assemblies_.solve(substep());
      contacts_.solve(substep());
    }
    assemblies_.hold_together(substep());
  }

  void move() {
    finder_.note_turns(substep(), awake_);
    constexpr std::size_t worth_a_thread = 256;
    std::atomic<bool> tumbled = false;
    parallel_ranges(awake_.size(), worth_a_thread, [&](std::size_t begin, std::size_t end) {
      for (const Index i : std::span(awake_).subspan(begin, end - begin)) {
        const Body& body = substep().topology.bodies[i];
        BodyState& state = substep().bodies[i];
        moved_[i] = {state.velocity, state.spin};
        if (tumbles(body, state, substep().h)) tumbled.store(true, std::memory_order_relaxed);
        fly(body, state, substep().h);
        yields_[i] = yield_of(body.mass, body.inertia, state.orientation);
      }
    });
    for (const auto& track : substep().topology.tracks) {
      if (track->body != no_index)
        moved_[track->body] = {substep().bodies[track->body].velocity, Vec3(0)};
    }
    steadying_.note_ties(*world_);
    steady();
    if (tumbled) contacts_.renew_masses(substep(), steadying_.any());
    --substeps_left_;
  }

  void relax() {
    assemblies_.relax(substep());
    contacts_.relax(substep(), moved_);
  }

  void end_step() {
    finder_.remember(substep(), world_->state.contacts);
    islands_.settle(*world_, awake_, finder_.courses());
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): begin_step() comes first.
  [[nodiscard]] const BodySubstep& substep() const { return *substep_; }

 private:
  [[nodiscard]] const Hand* hand_on_body() const {
    const std::optional<Hand>& hand = world_->state.hand;
    return hand && hand->grip.body != no_index ? &*hand : nullptr;
  }

  // A body that was woken from outside wakes the rest of its island.
  void find_awake() {
    const Topology& topology = *world_->topology;
    awake_.clear();
    disturbed_.clear();
    bool any_asleep = false;
    for (Index i = 0; i < topology.bodies.size(); ++i) {
      if (topology.bodies[i].fixed) continue;
      const BodyState& body = world_->state.bodies[i];
      any_asleep = any_asleep || body.asleep;
      if (!body.asleep) disturbed_.push_back(i);
    }
    awake_ = disturbed_;
    if (any_asleep && !awake_.empty()) islands_.wake(topology, world_->state, disturbed_, awake_);
  }

  void enlist(std::span<const Index> woken) {
    for (const Index i : woken) {
      const Body& body = substep().topology.bodies[i];
      yields_[i] = yield_of(body.mass, body.inertia, substep().bodies[i].orientation);
    }
    assemblies_.start_awake(substep());
  }

  void steady() { steadying_.weigh(*world_, assemblies_.solver(), yields_); }

  void resolve_impacts() {
    contacts_.resolve_impacts(substep(),
                              {.solver = assemblies_.solver(), .states = world_->state.joints});
  }

  void damp() {
    if (world_->settings.damping == 0) return;
    const double decay = std::exp(-world_->settings.damping * substep().h);
    for (const Index i : awake_) {
      substep().bodies[i].velocity *= decay;
      substep().bodies[i].spin *= decay;
    }
  }

  void fall_for(double time) {
    const Vec3 kick = time * world_->settings.gravity;
    for (const Index i : awake_) substep().bodies[i].velocity += kick;
  }

  void look_ahead() {
    const Timed timed(Phase::body_search);
    bool changed = false;
    while (true) {
      disturbed_.clear();
      changed = finder_.look_ahead(substep(), awake_, substeps_left_ * substep().h, disturbed_) ||
                changed;
      if (disturbed_.empty()) break;
      const std::size_t known = awake_.size();
      islands_.wake(substep().topology, world_->state, disturbed_, awake_);
      enlist(std::span(awake_).subspan(known));
    }
    if (changed) contacts_.arrange(substep(), steadying_.any());
  }

  World* world_ = nullptr;
  std::optional<BodySubstep> substep_;
  int substeps_left_ = 0;
  double carried_mass_ = 0;
  std::vector<Index> awake_;
  std::vector<Index> disturbed_;
  std::vector<BodyYield> yields_;
  std::vector<Motion> moved_;
  Islands islands_;
  Assemblies assemblies_;
  Steadying steadying_;
  ContactPacks packs_;
  ContactFinder finder_{packs_};
  ContactSolver contacts_{packs_};
};

RigidSolver::RigidSolver() : phases_(std::make_unique<Phases>()) {}
RigidSolver::~RigidSolver() = default;

BodySubstep RigidSolver::begin_step(World& world, std::span<const Plane> walls) {
  const Timed timed(world.state.bodies.empty() ? Phase::preparing : Phase::body_search);
  idle_ = !phases_->begin_step(world, walls);
  return phases_->substep();
}

void RigidSolver::begin_substep() {
  if (idle_) return;
  const Timed timed(Phase::bodies);
  phases_->begin_substep();
}

void RigidSolver::solve() {
  if (idle_) return;
  const Timed timed(Phase::bodies);
  phases_->solve();
}

void RigidSolver::move() {
  if (idle_) return;
  const Timed timed(Phase::bodies);
  phases_->move();
}

void RigidSolver::relax() {
  if (idle_) return;
  const Timed timed(Phase::bodies);
  phases_->relax();
}

void RigidSolver::end_step() {
  if (idle_) return;
  const Timed timed(Phase::bodies);
  phases_->end_step();
}

}  // namespace taut
