// One timestep. docs/architecture.md has a picture of it.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "physics/error_control.hpp"
#include "physics/forces/applied_forces.hpp"
#include "physics/link_offsets.hpp"
#include "physics/matter/tap.hpp"
#include "physics/model/impulse_log.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/model/point_ref.hpp"
#include "physics/model/step_inputs.hpp"
#include "physics/model/world.hpp"
#include "physics/object_sleep.hpp"
#include "physics/workspace.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

// The substeps of a step, for as long as the topology stays the same.
class Substeps {
 public:
  // `first` is the workspace in which the step began, and `done` counts the step's substeps.
  Substeps(World& world, Workspace& first, double offset_decay, int& done)
      : world_(world),
        work_(Workspace::of(world)),
        environment_(work_.environment),
        contacts_(environment_.contacts),
        particles_(*work_.solver),
        bodies_(first.rigid),
        body_air_(first.body_air),
        substep_(work_.substep_of(world)),
        offset_decay_(offset_decay),
        done_(done) {}

  // Runs to the end of the step, or of the substep that overloads a link or defeats the solver.
  void run() {
    const ProfileScope scope(Phase::links);  // and all else here that does not time itself
    begin();
    for (; done_ < substep_.count && !is_interrupted(); substep_.index = ++done_) {
      drive();
      collide();
      resolve_impacts();
      apply_forces();
      prepare();
      solve();
      bound_motion();
      integrate();
      relax();
      store();
    }
    particles_.each_set(&ConstraintSet::end_step, substep_);
    environment_.air.report(substep_, world_.state.drag);
    environment_.buoyancy.end_step(substep_.topology, world_.state);
    work_.has_ended_step = !work_.overloads.found() || particles_.has_given_up();
  }

 private:
  [[nodiscard]] bool is_interrupted() const {
    return work_.overloads.found() || particles_.has_given_up();
  }

  void begin() {
    substep_.index = done_;
    environment_.air.begin_step(substep_, world_.state);
    environment_.buoyancy.begin_step(substep_.topology, world_.state);
    environment_.gas.read_laws(world_);
    substep_.bodies = &bodies_.substep();
    environment_.articulations = &bodies_.articulations();
    contacts_.constrained_masses.begin_step(substep_.topology, world_.state.joints);
    if (done_ > 0) contacts_.begin_step(substep_, world_.state, done_);
    particles_.iterations_done = 0;
    particles_.begin_step(substep_, world_.state);
    work_.overloads.begin(substep_.tension);
  }

  // 1. Kinematic particles and bodies take the velocities of their trajectories or targets, and the
  // links' offsets shrink.
  void drive() {
    set_kinematic_velocities(world_, done_);
    substep_.offset_scale = std::lerp(1, offset_decay_, (done_ + 1.0) / substep_.count);
  }

  // 2. Collision detection, and the depenetration that needs no impulse. Links can give a particle
  // any velocity, so its narrow phase waits for the solve.
  void collide() {
    const bool out_of_date = contacts_.out_of_date(substep_, !particles_.bounds_motion());
    if (std::exchange(all_shared_, false) || out_of_date) {
      // The solver writes back its SIMD-only particles, and then selects the shared ones again.
      particles_.each_set(&ConstraintSet::end_step, substep_);
      substep_.moving = work_.moving;
      if (out_of_date) contacts_.search(substep_);
      particles_.begin_step(substep_, world_.state);
    }
    particles_.each_set(&ConstraintSet::stabilise, substep_);
    contacts_.collide(substep_);
    bodies_.collide();
  }

  // 3. The fast collisions of bodies and of stick boxes are solved on their own, so that no warm
  // start repeats them. They come before the forces, whose velocity must not be reflected.
  void resolve_impacts() {
    bodies_.resolve_impacts();
    particles_.resolve_impacts(substep_);
  }

  // 4. v += h·F/m, for damping, applied forces, the pool, air, gravity and the mouse.
  void apply_forces() {
    bodies_.apply_forces(environment_.buoyancy, body_air_);
    damp_particles(substep_);
    particles_.each_set(&ConstraintSet::begin_substep, substep_);
    apply_applied_forces(world_, substep_);
    apply_input_forces(world_.state.inputs, substep_);
    environment_.buoyancy.apply(substep_);
    particles_.apply_forces(substep_);
  }

  // 5. The bodies' constraints apply their last impulses again. Particles are bent, once, and
  // their other constraints are set up.
  void prepare() {
    bodies_.warm_start();
    contacts_.prepare();
    particles_.each_set(&ConstraintSet::prepare, substep_);
  }

  // 6. Constraints change velocities. Particles come first, so that joints and the contacts of
  // bodies bear what ropes and cloth have just applied.
  void solve() {
    particles_.solve(substep_);
    bodies_.solve();
  }

  // 7. Continuous collision detection on the final velocities, which are changed until nothing will
  // pass through anything.
  void bound_motion() {
    if (!particles_.bounds_motion() || particles_.has_given_up() || !contacts_.begin_bounding())
      return;
    do {
      if (contacts_.out_of_date(substep_, true) || particles_.has_drifted()) {
        particles_.share_all(substep_);
        all_shared_ = all_shared_ || substep_.moving.size() < work_.moving.size();
        substep_.moving = work_.moving;
        contacts_.search_again();
      }
    } while (contacts_.motion_bound.prevent_crossings());
  }

  // 8. x += h·v.
  void integrate() {
    integrate_positions(substep_);
    integrate_kinematic(world_);
    bodies_.integrate();
  }

  // 9. Contacts remove the velocity that only served to correct a position.
  void relax() {
    contacts_.relax();
    place_embedded(substep_.topology, world_.state);
    bodies_.relax();
  }

  // 10. Impulses are kept for the next warm start, gas leaks, and overloaded links are found.
  void store() {
    contacts_.store();
    if (substep_.log != nullptr) {
      loads_.clear();
      contacts_.report_loads(loads_);
      substep_.log->add(substep_, loads_);
    }
    if (done_ + 1 == substep_.count) contacts_.report_loads(world_.state.contact_loads);
    environment_.gas.end_substep(world_);
    if (!work_.overloads.possible()) return;
    particles_.each_set(&ConstraintSet::store, substep_);
    work_.overloads.find(substep_);
  }

  World& world_;
  Workspace& work_;
  ParticleEnvironment& environment_;
  ParticleContactSolver& contacts_;
  ParticleSolver& particles_;
  RigidSolver& bodies_;
  BodyAir& body_air_;
  Substep substep_;
  double offset_decay_;
  int& done_;
  std::vector<ContactLoad> loads_;
  bool all_shared_ = false;  // for a search within the last substep
};

// What is asleep keeps its last ones.
void clear_link_results(World& world) {
  State& state = world.state;
  for (const auto results : {&State::tension, &State::spring_error}) {
    std::vector<double>& values = state.*results;
    if (state.sleep.empty()) std::ranges::fill(values, 0);
    for (Index i = 0; !state.sleep.empty() && i < values.size(); ++i) {
      if (!state.is_asleep(world.topology->object_of_link(i))) values[i] = 0;
    }
  }
}

class ControlledSolver final : public Solver {
  // A step whose error is too great is taken again from its start.
  void step(World& world) override {
    const ProfileScope scope(Phase::setup);
    if (world.caches.workspace && world.caches.workspace->gpu_was_crowded)
      world.caches.workspace.reset();
    islands_.wake_disturbed(world);
    pour_taps(world);
    control_.begin_step(world);
    do {
      take_substeps(world);
    } while (control_.rejects_step(world));
    islands_.update_sleep(world);
  }

  static void take_substeps(World& world) {
    Workspace& work = Workspace::of(world);
    const double decay = offset_decay(world);
    clear_link_results(world);
    if (world.caches.log != nullptr) world.caches.log->clear();
    set_kinematic_velocities(world, 0);
    wake_around_kinematic(world);
    work.body_air.begin_step(world);
    if (!take_substeps_on_gpu(world, work, decay)) take_substeps_on_cpu(world, decay);
    if (!world.state.link_offset.empty()) decay_link_offsets(world, decay);
  }

  static bool take_substeps_on_gpu(World& world, Workspace& work, double decay) {
    if (work.gpu == nullptr) return false;
    try {
      work.gpu->take_substeps(world, decay);
      return true;
    } catch (const std::runtime_error& error) {
      work.gpu_obstacle = error.what();
      work.gpu_was_crowded = dynamic_cast<const CrowdedError*>(&error) != nullptr;
      work.gpu = nullptr;
      work.solver.reset();
      if (world.caches.log != nullptr) world.caches.log->clear();
      return false;
    }
  }

  static void take_substeps_on_cpu(World& world, double decay) {
    State& state = world.state;
    Workspace& work = Workspace::of(world);
    ParticleContactSolver& contacts = work.environment.contacts;
    contacts.begin_step(work.substep_of(world), state, 0);
    work.rigid.begin_step(world, contacts.boundaries.planes());
    // The bodies have read the attachments' last forces.
    for (std::size_t i = 0; i < state.attachments.size(); ++i) {
      if (!state.is_asleep(
              world.topology->particles[world.topology->attachments[i].particle].object))
        state.attachments[i] = {};
    }

    // A tear changes the topology, so the particles continue in a new workspace. It does not affect
    // the bodies, which finish the step in the first one.
    std::unique_ptr<Workspace> first_workspace;
    for (int done = 0; done < world.substeps();) {
      Substeps(world, work, decay, done).run();
      if (world.caches.workspace->solver->has_given_up()) break;
      const OverloadDetector& overloads = world.caches.workspace->overloads;
      if (!overloads.found()) continue;
      if (!first_workspace) first_workspace = std::move(world.caches.workspace);
      overloads.break_found(world);
    }
    work.rigid.end_step(contacts.near_bodies());
  }

  ErrorControl control_;
  ObjectIslands islands_;
};

}  // namespace

void step(World& world, ImpulseLog* log) {
  world.caches.log = log;
  if (!world.caches.solver) world.caches.solver = std::make_unique<ControlledSolver>();
  world.caches.solver->step(world);
  world.caches.log = nullptr;
  finish_inputs(world);
  world.state.clock.tick(world.settings.timestep);
  Profiler::count_step();
}

}  // namespace taut
