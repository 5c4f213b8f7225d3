#include "physics/collision/patches.hpp"

#include <algorithm>

namespace taut {
namespace {

using OtherCorners = std::array<Index, 2>;  // of a triangle, but for its lowest

// Takes the last triangle, and one that shares an edge with it.
void take_triangles(std::vector<OtherCorners>& left, Patch& patch) {
  OtherCorners first = left.back();
  left.pop_back();
  patch.features |= Patch::triangle(1);
  const auto has = [](const OtherCorners& one, Index i) { return one[0] == i || one[1] == i; };
  const auto next = std::ranges::find_if(
      left, [&](const OtherCorners& one) { return has(one, first[0]) || has(one, first[1]); });
  if (next != left.end()) {
    if (!has(*next, first[1])) std::swap(first[0], first[1]);
    patch.corners[3] = (*next)[0] ^ (*next)[1] ^ first[1];
    patch.features |= Patch::triangle(2);
    left.erase(next);
  }
  patch.corners[1] = first[0];
  patch.corners[2] = first[1];
}

// Takes the edges to its corners, and any others as far as it has corners to spare.
void take_edges(const CollisionMesh& collision_mesh, std::vector<Index>& left, Patch& patch) {
  for (int k = 1; k < 4 && !left.empty(); ++k) {
    const bool is_spare = patch.corners[k] == patch.corners[0];
    const auto found = std::ranges::find_if(left, [&](Index edge) {
      return is_spare || collision_mesh.edges[edge].ends[1] == patch.corners[k];
    });
    if (found == left.end()) continue;
    const CollisionEdge& edge = collision_mesh.edges[*found];
    const auto is_first_at = [&](int end) {
      return collision_mesh.edges_at[edge.ends[end]][0] == *found ? 1U << end : 0U;
    };
    patch.corners[k] = edge.ends[1];
    patch.features |= Patch::edge(k);
    patch.edges[k - 1] = {.on_sheet = edge.on_sheet,
                          .first_at = static_cast<std::uint8_t>(is_first_at(0) | is_first_at(1))};
    left.erase(found);
  }
}

}  // namespace

Patches::Patches(const Topology& topology, const CollisionMesh& collision_mesh) {
  std::vector<OtherCorners> triangles;
  std::vector<Index> edges;
  for (const Index i : collision_mesh.awake) {
    for (const Index id : collision_mesh.triangles_at[i]) {
      Triangle corners = topology.triangles[id];
      std::ranges::sort(corners);
      if (corners[0] == i) triangles.push_back({corners[1], corners[2]});
    }
    for (const Index id : collision_mesh.edges_at[i]) {
      if (collision_mesh.edges[id].ends[0] == i) edges.push_back(id);
    }
    for (bool is_first = true; is_first || !triangles.empty() || !edges.empty(); is_first = false) {
      Patch& patch = all.emplace_back();
      patch.corners.fill(i);
      if (is_first) patch.features = Patch::vertex;
      if (!triangles.empty()) take_triangles(triangles, patch);
      take_edges(collision_mesh, edges, patch);
    }
  }
  at.build(topology.particles.size(), [&](const auto& add) {
    for (Index i = 0; i < all.size(); ++i) {
      for (int k = 0; k < 4; ++k) {
        if (k == 0 || all[i].corners[k] != all[i].corners[0]) add(all[i].corners[k], i);
      }
    }
  });
}

}  // namespace taut
