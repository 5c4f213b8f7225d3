#pragma once

#include <vector>

#include "physics/world.hpp"

namespace taut {

// J, for each object, at the stiffness with which its bends act. Empty if there are no bends.
std::vector<double> bending_energies(const World& world);

// The worst load on an object's facets. Above 1 they act softer than they are, until the substeps
// are raised by its square root.
double bending_load(const World& world, Index object);

}  // namespace taut
