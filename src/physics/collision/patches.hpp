#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/collision/collision_mesh.hpp"

namespace taut {

// A few features round one particle, which the search pairs with those of another patch all at
// once. Each feature is in one patch, at its lowest corner, so no pair is found twice (after the
// representative triangles of Curtis et al. 2008). A grid has one patch for each cell.
//
//        0 ─── 1     vertex 0,
//        │ ╲   │     edges 01, 02 and 03,
//        3 ─── 2     triangles 012 and 023
struct Patch {
  static constexpr unsigned vertex = 1;
  static constexpr unsigned edge(int end) { return 1U << end; }            // from 1 to 3
  static constexpr unsigned triangle(int corner) { return 8U << corner; }  // 1 or 2, and the next

  // What an edge–edge pair needs to avoid duplicate contacts.
  struct Edge {
    bool on_sheet = false;
    std::uint8_t first_at = 0;  // a bit for each end at which it is the first edge
  };

  std::array<Index, 4> corners{};  // one that is not needed repeats the first
  std::uint8_t features = 0;       // which of them it has
  std::array<Edge, 3> edges{};
};

struct Patches {
  Patches(const Topology& topology, const CollisionMesh& collision_mesh);

  std::vector<Patch> all;  // in the order of their first corners
  CompressedAdjacency at;  // for each particle, those that have it as a corner, in order
};

}  // namespace taut
