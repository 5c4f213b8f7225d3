#include "physics/solvers/direct/frame_presolve.hpp"

#include <algorithm>

#include "physics/constraints/stick.hpp"

namespace taut {
namespace {

// The error under a steady load is corrected over later substeps, but an impact has only this one.
constexpr int min_presolve_iterations = 8;
constexpr int max_presolve_iterations = 60;
// The rates, in m/s, at which a stick may still be changing its length, and a contact its speed.
constexpr double presolve_stick_tolerance = 0.005;
constexpr double presolve_contact_tolerance = 1e-4;

}  // namespace

FramePresolve::FramePresolve(const Topology& topology, std::span<const Index> links) {
  if (topology.embedded.empty()) return;
  const std::vector<bool> is_parent = find_parents(topology);
  for (const Index id : links) {
    const Link& link = topology.links[id];
    if ((is_parent[link.a] || is_parent[link.b]) && topology.is_rigid(id))
      sticks_.push_back({.link = id});
  }
}

void FramePresolve::run(const Substep& substep, ParticleContactSolver& contacts) {
  if (sticks_.empty()) return;
  for (Stick& stick : sticks_) stick.effective_mass = stick_effective_mass(substep, stick.link);
  for (int iteration = 1; iteration <= max_presolve_iterations; ++iteration) {
    double max_error = 0;
    for (Stick& stick : sticks_) {
      if (stick.effective_mass == 0) continue;
      const auto [correction, extension] = project_stick(substep, stick.link, stick.effective_mass);
      stick.correction += correction;
      max_error = std::max(max_error, std::abs(extension));
    }
    const double change = contacts.iterate_embedded();
    if (change == 0) break;
    if (iteration >= min_presolve_iterations && max_error < presolve_stick_tolerance * substep.h &&
        change < presolve_contact_tolerance)
      break;
  }
  for (Stick& stick : sticks_) {
    const Link& link = substep.topology.links[stick.link];
    substep.apply_correction(link.a, -stick.correction);
    substep.apply_correction(link.b, stick.correction);
    stick.correction = Vec3(0);
  }
}

}  // namespace taut
