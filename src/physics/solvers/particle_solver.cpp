#include "physics/solvers/particle_solver.hpp"

#include <algorithm>

#include "physics/constraints/mouse_constraint.hpp"
#include "physics/matter/continuum_solvers.hpp"
#include "physics/model/integration.hpp"

namespace taut {

void ParticleSolver::use_sets(const Topology& topology, const std::vector<ConstraintSet*>& own) {
  of_topology_ = make_continuum_solvers(topology, environment_.contacts.boundaries);
  for (const auto& set : of_topology_) sets_.push_back(set.get());
  sets_.insert(sets_.end(), own.begin(), own.end());
  for (const auto& list : topology.constraints)
    sets_.push_back(of_topology_.emplace_back(list->clone()).get());
}

void ParticleSolver::begin_step(Substep& substep, State& state) {
  for (ConstraintSet* set : sets_) set->begin_step(substep, state);
}

double ParticleSolver::substeps_needed(const Substep& substep) const {
  double most = 0;
  for (const ConstraintSet* set : sets_) most = std::max(most, set->substeps_needed(substep));
  return most;
}

double ParticleSolver::substep_cost() const {
  double sum = 0;
  for (const ConstraintSet* set : sets_) sum += set->substep_cost();
  return sum;
}

void ParticleSolver::apply_forces(const Substep& substep) {
  environment_.air.apply(substep);
  apply_gravity(substep);
  apply_mouse_constraint(substep);
  constrain_to_planes(substep);
}

// The test of the tolerance comes after a whole iteration: in free fall the links are satisfied
// until the floor has pushed.
void ParticleSolver::iterate(const Substep& substep, int iterations) {
  const auto is_converged = [&](ConstraintSet* set) { return set->is_converged(substep); };
  for (int iteration = 1; iteration <= iterations; ++iteration) {
    for (ConstraintSet* set : sets_) {
      if (iteration == iterations || !set->is_exact()) set->solve(substep);
    }
    environment_.contacts.solve();
    ++iterations_done;
    if (iteration < iterations && substep.settings.tolerance > 0 &&
        std::ranges::all_of(sets_, is_converged))
      iterations = iteration + (std::ranges::any_of(sets_, &ConstraintSet::is_exact) ? 1 : 0);
  }
}

}  // namespace taut
