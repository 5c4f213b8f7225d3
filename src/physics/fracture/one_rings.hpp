#pragma once

#include <vector>

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/topology.hpp"

namespace taut {

// The end of `link` that is not `end`, if it has that end.
inline Index other_end(const Link& link, Index end) {
  if (link.a == end) return link.b;
  return link.b == end ? link.a : no_index;
}

// Whether the object's triangles enclose a volume. The hull may leave some particles out.
bool is_closed_hull(const Topology& topology, const Object& object);

// Whether an object's triangles are its material, as in cloth and balloons. Otherwise they are only
// faces on a frame of sticks, as in a box.
bool is_sheet(const Topology& topology, Index object);

// The one-ring of each particle of the sheets: the triangles, links and bends that meet there.
// Every list is sorted, so that a tear comes out the same whether it is made alone or replayed
// among others.
class OneRings {
 public:
  explicit OneRings(const Topology& topology);

  struct OneRing {
    std::vector<Index> triangles;
    std::vector<Index> links;  // the sheet's own
    std::vector<Index> bends;
  };

  [[nodiscard]] const OneRing& operator[](Index particle) const { return one_rings_[particle]; }
  [[nodiscard]] OneRing& operator[](Index particle) { return one_rings_[particle]; }
  void add_particle() { one_rings_.emplace_back(); }

  [[nodiscard]] std::vector<Index> triangles_on(Index a, Index b) const;
  [[nodiscard]] std::vector<Index> links_between(Index a, Index b) const;

  // The triangles that are joined along an edge. A slit has a link for each side, and joins none.
  [[nodiscard]] std::vector<Index> joined_along(Index a, Index b) const;

  // A particle's triangles, in components that are connected by edges.
  [[nodiscard]] std::vector<std::vector<Index>> components_at(Index particle) const;

 private:
  const Topology* topology_;
  std::vector<OneRing> one_rings_;
};

}  // namespace taut
