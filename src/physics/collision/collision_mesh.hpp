#pragma once

#include <span>
#include <vector>

#include "physics/collision/feature_kernels.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/substep.hpp"
#include "physics/model/tolerances.hpp"
#include "physics/model/topology.hpp"

namespace taut {

// A solid link, or a side of a triangle. A particle that has neither is an edge of no length.
struct CollisionEdge {
  std::array<Index, 2> ends{};
  bool on_sheet = false;  // a side of a triangle
};

// The collision geometry of a world's particle objects: their particles, edges and triangles, and
// which contacts are excluded.
class CollisionMesh {
 public:
  explicit CollisionMesh(const Substep& substep);

  std::vector<Index> awake;  // the particles that collide

  std::vector<CollisionEdge> edges;  // in the order of their first ends, which are the lower
  std::vector<TrianglePairBatch> triangle_pairs;  // of the objects with self-collision
  CompressedAdjacency edges_at;                   // for each particle
  CompressedAdjacency triangles_at;               // for each particle

  // For each object, the ratio of its rest lengths to those that it was built with; at most 1.
  std::vector<double> rest_scale;
  std::vector<bool> closed;  // for each object, whether it encloses a volume
  // For each object, the distance kept between its features; two objects use the mean.
  std::vector<double> clearances;
  double min_clearance = infinity;
  bool has_restitution = false;  // whether any object or body has restitution
  // For each particle, its index in Topology::embedded. Empty if nothing is embedded.
  std::vector<Index> embedded_index;

  // The bodies, and past those the junctions, with which a particle has no contact.
  [[nodiscard]] std::span<const Index> exclusions(Index particle) const {
    return exclusions_[particle];
  }

  // Whether a feature of these particles has no contact with the body, or with another feature.
  [[nodiscard]] bool excludes(std::span<const Index> particles, Index body) const {
    return is_attached(particles, body) ||
           (has_liquid_ && is_liquid_[particles[0]] && is_subgrid_body_[body]);
  }
  [[nodiscard]] bool excludes(std::span<const Index> a, std::span<const Index> b) const {
    return (has_junctions_ && reach_same_junction(a, b)) ||
           (has_liquid_ &&
            ((is_liquid_[a[0]] && is_subgrid_[b[0]]) || (is_liquid_[b[0]] && is_subgrid_[a[0]])));
  }

 private:
  // Whether an attachment, or a pin in a static body, holds any of these particles to the body.
  [[nodiscard]] bool is_attached(std::span<const Index> particles, Index body) const;
  // Whether two features both reach a junction, where particles are attached to each other.
  [[nodiscard]] bool reach_same_junction(std::span<const Index> a, std::span<const Index> b) const;
  void find_edges(const Topology& topology);
  void find_triangle_pairs(const Substep& substep);
  void find_exclusions(const Topology& topology);
  void find_subgrid(const Topology& topology);

  CompressedAdjacency exclusions_;  // for each particle
  Index body_count_ = 0;
  bool has_junctions_ = false;
  bool has_liquid_ = false;
  std::vector<bool> is_liquid_;  // these two for each particle
  std::vector<bool> is_subgrid_;
  std::vector<bool> is_subgrid_body_;
};

// The corner of a triangle that is not on an edge; no_index if the edge is no side of it.
inline Index opposite_vertex(const Triangle& triangle, const CollisionEdge& edge) {
  const auto [a, b] = edge.ends;
  return a != b && has_corner(triangle, a) && has_corner(triangle, b) ? third_corner(triangle, a, b)
                                                                      : no_index;
}

// Features of one object never collide if they are within this many clearances in the rest shape.
// It is their distance round a fold of that thickness: about π/2.
inline constexpr double rest_exclusion_factor = 1.5;

}  // namespace taut
