#include "physics/matter/rod_solver.hpp"

#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {

RodSolver::RodSolver(const Topology& topology) {
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (topology.objects[i].is(Matter::rod)) systems_.emplace_back(topology, i);
  }
}

void RodSolver::begin_step(const Substep& substep, State& state) {
  state_ = &state;
  for (RodSystem& system : systems_) system.begin_step(substep, state);
}

void RodSolver::prepare(const Substep& substep) {
  const ProfileScope timed(Phase::rods);
  parallel_each(systems_.size(), 2, [&](std::size_t i) {
    if (!systems_[i].moves_bodies()) systems_[i].advance(substep);
  });
  for (RodSystem& system : systems_) {
    if (system.moves_bodies()) system.advance(substep);
  }
}

void RodSolver::end_step(const Substep& /*substep*/) {
  for (const RodSystem& system : systems_) system.end_step(*state_);
}

double RodSolver::substeps_needed(const Substep& substep) const {
  double strain = 0;
  for (const RodSystem& system : systems_) strain = std::max(strain, system.contact_strain());
  return substep.count *
         std::sqrt(strain / (substep.settings.accuracy * tolerances.relative_error));
}

double RodSolver::substep_cost() const {
  constexpr double segment_cost = 500;
  std::size_t segments = 0;
  for (const RodSystem& system : systems_) segments += system.size();
  return segment_cost * static_cast<double>(segments);
}

}  // namespace taut
