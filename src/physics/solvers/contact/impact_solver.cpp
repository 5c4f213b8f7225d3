#include "physics/solvers/contact/impact_solver.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

namespace taut {
namespace {

// These bound the cost of an impact. The remaining error is absorbed by the soft solve.
constexpr std::size_t max_supports = 64;         // contacts
constexpr std::size_t max_impact_solves = 2048;  // of a contact or an articulation, in each phase
constexpr std::size_t max_lone_impact_iterations = 32;

constexpr double impact_tolerance = 1e-6;  // m/s and rad/s of change in an iteration

double kinetic_energy_of(const BodySubstep& substep, Index i, const Vec6& motion) {
  const Body& body = substep.topology.bodies[i];
  const Vec3 angular_velocity = conjugate(substep.bodies[i].orientation) * motion.angular();
  return (body.mass * length_squared(motion.linear()) +
          dot(angular_velocity, body.inertia * angular_velocity)) /
         2;
}

// Between dynamic bodies, a contact with at least the impact's restitution is no support: it gets
// an impact of its own afterwards. That is what lets one ball out of Newton's cradle.
bool is_support(const BodySubstep& substep, ScalarContact& contact, const ScalarContact& impact) {
  const bool propagates = contact.key.b_dynamic && contact.rows.restitution > 0 &&
                          contact.rows.restitution >= impact.rows.restitution;
  return !propagates && contact.is_resting(substep);
}

}  // namespace

void ImpactSolver::build_adjacency(const BodySubstep& substep, const ContactBatches& batches) {
  first_edges_.assign(substep.bodies.size(), no_index);
  edges_.clear();
  batches.for_each([&](ContactSlot slot, const ContactKey& key) {
    const Index b = key.b_dynamic ? key.b : no_index;
    for (const auto& [body, other] : {std::pair(key.a, b), std::pair(b, key.a)}) {
      if (body == no_index) continue;
      const Index next = std::exchange(first_edges_[body], static_cast<Index>(edges_.size()));
      edges_.push_back({.contact = slot, .other = other, .next = next});
    }
  });
}

// Adds the body's whole articulation too.
void ImpactSolver::add_body(const BodySubstep& substep, Index body,
                            const Articulations& articulations) {
  if (body == no_index ||
      std::ranges::find(participants_, body, &Participant::body) != participants_.end())
    return;
  Articulation* const articulation = articulations.of(body);
  if (articulation) articulations_.push_back(articulation);
  for (const Index each : articulation ? articulation->bodies() : std::span(&body, 1)) {
    const Vec6 motion = velocity_of(substep, each);
    participants_.push_back({.body = each, .before = motion, .compressed = motion, .last = motion});
  }
}

// The parts of a compound that land together are one impact, as the corners of a box are.
void ImpactSolver::gather_impacts(const BodySubstep& substep, const ContactBatches& batches,
                                  ContactSlot slot) {
  impacts_.assign(1, batches.read(slot));
  if (impacts_.front().rows.has_siblings == 0) return;
  const ContactKey key = impacts_.front().key;
  for (Index i = first_edges_[key.a]; i != no_index; i = edges_[i].next) {
    const ContactKey& other = batches.view(edges_[i].contact).key;
    if (edges_[i].contact == slot || other.a != key.a || other.b != key.b) continue;
    ScalarContact sibling = batches.read(edges_[i].contact);
    if (sibling.has_impact(substep)) impacts_.push_back(sibling);
  }
}

// Breadth-first search from the impact's two bodies, so the nearest supports are kept.
void ImpactSolver::gather_supports(const BodySubstep& substep, const ContactBatches& batches,
                                   ContactSlot slot, const ScalarContact& impact,
                                   const Articulations& articulations) {
  participants_.clear();
  supports_.clear();
  articulations_.clear();
  add_body(substep, impact.key.a, articulations);
  if (impact.key.b_dynamic) add_body(substep, impact.key.b, articulations);
  for (std::size_t k = 0; k < participants_.size(); ++k) {
    for (Index i = first_edges_[participants_[k].body]; i != no_index; i = edges_[i].next) {
      if (supports_.size() == max_supports) return;
      const ContactEdge& edge = edges_[i];
      const std::span<const Participant> done = std::span(participants_).first(k);
      if (edge.contact == slot ||
          std::ranges::find(done, edge.other, &Participant::body) != done.end())
        continue;
      ScalarContact contact = batches.read(edge.contact);
      if (!is_support(substep, contact, impact)) continue;
      supports_.emplace_back(contact).clear_impulses();
      add_body(substep, edge.other, articulations);
    }
  }
}

template <typename Solve>
void ImpactSolver::iterate(const BodySubstep& substep, const Solve& solve_contact) {
  std::size_t others = supports_.size() + impacts_.size() - 1;
  for (const Articulation* each : articulations_) others += each->constraints().size();
  const std::size_t iterations = others == 0
                                     ? max_lone_impact_iterations
                                     : max_impact_solves / (1 + std::min(others, max_supports));
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    std::ranges::for_each(impacts_, solve_contact);
    for (Articulation* each : articulations_) each->solve(substep);
    for (ScalarContact& support : supports_) support.solve(substep, {});

    double max_change = 0;
    for (Participant& participant : participants_) {
      const Vec6 now = velocity_of(substep, participant.body);
      const Vec6 change = now - std::exchange(participant.last, now);
      max_change =
          std::max({max_change, length_squared(change.linear()), length_squared(change.angular())});
    }
    if (max_change < impact_tolerance * impact_tolerance) return;
  }
}

bool ImpactSolver::solve_pending(const BodySubstep& substep, const ContactBatches& batches,
                                 const Articulations& articulations) {
  using Rows = ContactRows<float>;
  reached_.assign(substep.bodies.size(), false);
  bool solved = false;
  batches.for_each([&](ContactSlot slot, const ContactKey& key) {
    const auto marked = [&](std::size_t offset) { return batches.view(slot).at(offset) > 0; };
    const bool reached = reached_[key.a] || (key.b_dynamic && reached_[key.b]);
    const bool due = reached ? marked(offsetof(Rows, restitution)) ||
                                   marked(offsetof(Rows, high_mass_ratio)) ||
                                   marked(offsetof(Rows, has_siblings))
                             : marked(offsetof(Rows, impact_pending));
    if (!due || !batches.read(slot).has_impact(substep)) return;
    solve_impact(substep, batches, slot, articulations);
    for (const Participant& participant : participants_) reached_[participant.body] = true;
    solved = true;
  });
  return solved;
}

void ImpactSolver::solve_impact(const BodySubstep& substep, const ContactBatches& batches,
                                ContactSlot slot, const Articulations& articulations) {
  while (true) {
    gather_impacts(substep, batches, slot);
    gather_supports(substep, batches, slot, impacts_.front(), articulations);
    const std::size_t broken = broken_joints();
    for (Articulation* each : articulations_) each->begin_impact();
    for (ScalarContact& impact : impacts_) impact.begin_impact(substep);
    iterate(substep, [&](ScalarContact& impact) { impact.solve(substep, {}); });
    for (Participant& participant : participants_) participant.compressed = participant.last;

    for (ScalarContact& impact : impacts_) impact.apply_restitution(substep);
    for (Participant& participant : participants_)
      participant.last = velocity_of(substep, participant.body);
    if (substep.log != nullptr) compressed_supports_ = supports_;
    for (ScalarContact& support : supports_) support.clear_impulses();
    iterate(substep, [&](ScalarContact& impact) { impact.solve_friction(substep); });

    // A joint that breaks transmits almost nothing, so the impact is solved again without it.
    for (Articulation* each : articulations_) each->end_impact(substep);
    if (broken_joints() == broken) break;
    for (const Participant& participant : participants_)
      set_velocity(substep.bodies[participant.body], participant.before);
  }
  for (const auto* contacts : {&impacts_, &compressed_supports_, &supports_}) {
    for (const ScalarContact& contact : *contacts) contact.log(substep);
  }
  // A kinematic body does work, so a bat adds energy.
  if (!batches.view(slot).key.b_kinematic) limit_energy(substep);
}

std::size_t ImpactSolver::broken_joints() const {
  std::size_t count = 0;
  for (const Articulation* each : articulations_) count += each->broken_count();
  return count;
}

// With friction, or too few iterations, Poisson restitution can add energy. The restitution phase's
// velocity change is then scaled by the s ≤ 1 at which the kinetic energy
//   E(s) = compressed + linear·s + quadratic·s²
// equals that before the impact.
void ImpactSolver::limit_energy(const BodySubstep& substep) const {
  double before = 0;
  double compressed = 0;
  double after = 0;
  double quadratic = 0;
  for (const Participant& participant : participants_) {
    before += kinetic_energy_of(substep, participant.body, participant.before);
    compressed += kinetic_energy_of(substep, participant.body, participant.compressed);
    after += kinetic_energy_of(substep, participant.body, participant.last);
    quadratic +=
        kinetic_energy_of(substep, participant.body, participant.last - participant.compressed);
  }
  const double lost = std::max(before - compressed, 0.0);
  if (after <= compressed + lost || quadratic == 0) return;
  const double linear = after - compressed - quadratic;
  const double s =
      std::min((std::sqrt(linear * linear + 4 * quadratic * lost) - linear) / (2 * quadratic), 1.0);
  for (const Participant& participant : participants_) {
    const Vec6 rebound = participant.last - participant.compressed;
    set_velocity(substep.bodies[participant.body], participant.compressed + s * rebound);
  }
}

}  // namespace taut
