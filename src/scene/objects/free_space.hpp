#pragma once

#include <vector>

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/world.hpp"

namespace taut {

// Where a particle of liquid can start, among the objects that have been built.
class FreeSpace {
 public:
  // For particles of this diameter, within `region`.
  FreeSpace(const Topology& topology, const State& state, const std::optional<Aabb>& bounds,
            const Aabb& region, double diameter);

  [[nodiscard]] bool has_room(const Vec3& point) const;

 private:
  struct Surface {
    TriangleMesh mesh;
    bool is_solid = false;
  };

  void add_surface(const Object& object, const Aabb& region);

  const Topology& topology_;
  const State& state_;
  std::optional<Aabb> bounds_;
  double radius_;
  std::vector<std::pair<Index, Aabb>> bodies_;
  std::vector<Surface> surfaces_;
  Bvh<Aabb, 4> liquid_;
};

}  // namespace taut
