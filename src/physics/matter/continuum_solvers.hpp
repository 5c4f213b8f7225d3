#pragma once

#include <memory>
#include <vector>

#include "physics/collision/boundaries.hpp"

namespace taut {

// A set for each kind of continuum that a topology has. Each acts once in a substep, as a force
// does, before the links and contacts. They refer to both arguments.
std::vector<std::unique_ptr<ConstraintSet>> make_continuum_solvers(const Topology& topology,
                                                                   const Boundaries& boundaries);

}  // namespace taut
