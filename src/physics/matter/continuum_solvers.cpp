#include "physics/matter/continuum_solvers.hpp"

#include "physics/matter/liquid_solver.hpp"
#include "physics/matter/rod_solver.hpp"
#include "physics/matter/solid_solver.hpp"

namespace taut {

// Rods come last: they are implicit, so they must see every other force.
std::vector<std::unique_ptr<ConstraintSet>> make_continuum_solvers(const Topology& topology,
                                                                   const Boundaries& boundaries) {
  const auto has = [&](Matter matter) {
    return std::ranges::any_of(topology.objects,
                               [&](const Object& object) { return object.is(matter); });
  };
  std::vector<std::unique_ptr<ConstraintSet>> sets;
  if (has(Matter::solid)) sets.push_back(std::make_unique<SolidSolver>(topology));
  if (has(Matter::liquid)) sets.push_back(std::make_unique<LiquidSolver>(topology, boundaries));
  if (has(Matter::rod)) sets.push_back(std::make_unique<RodSolver>(topology));
  return sets;
}

}  // namespace taut
