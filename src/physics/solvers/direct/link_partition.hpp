#pragma once

#include <span>
#include <vector>

#include "physics/solvers/direct/newton_system.hpp"

namespace taut {

// How the default solver divides the constraints between the direct solve and XPBD iterations.
struct LinkPartition {
  std::vector<NewtonSystem> systems;  // no two share a particle or an articulation
  std::vector<Index> relaxed;         // the other links, in increasing order
  std::vector<Index> relaxed_attachments;
};

// An island is solved directly if that costs little for each of its links. So is each of
// `direct_objects`, which error control has chosen.
LinkPartition partition_links(const Topology& topology, std::span<const double> inverse_mass,
                              std::span<const Index> direct_objects = {});

}  // namespace taut
