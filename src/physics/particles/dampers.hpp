#pragma once

#include <span>
#include <vector>

#include "physics/substep.hpp"

namespace taut {

// Those of `links` that have a damper, in colour order.
std::vector<Index> damped_links(const Topology& topology, std::span<const Index> links);

// Slows the parting of each link's ends, by backward Euler. It comes before any force, so that a
// damper at rest carries no load. Folding it into the link's spring instead would be exact only if
// one pass solved the links exactly; as it is, the cloth would creep.
void apply_dampers(const Substep& substep, std::span<const Index> links);

}  // namespace taut
