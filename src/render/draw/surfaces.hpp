#pragma once

#include <span>

#include "physics/topology.hpp"
#include "render/draw_list.hpp"

namespace taut {

// Turns objects into meshes. `places` and `colors` have an entry for each particle of the world.
class SurfaceMaker {
 public:
  SurfaceMaker(const Topology& topology, std::span<const Offset> places,
               std::span<const Color> colors)
      : topology_(topology), places_(places), colors_(colors) {}

  // Triangles share their corners, whose normals are the mean of those around them.
  void add_smooth(const Object& object, Mesh& mesh);
  // The same, but each corner has a vertex of its own, as it has its own place in a picture.
  Mesh printed(const Object& object, std::span<const glm::vec2> places);
  void add_faceted(const Object& object, double opacity, Mesh& mesh) const;
  // The inside of the loop of a planar object's particles.
  void add_filling(const Object& object, Color color, Mesh& mesh) const;

 private:
  const Topology& topology_;
  std::span<const Offset> places_;
  std::span<const Color> colors_;
  std::vector<std::uint32_t> vertex_of_;  // for each particle
};

}  // namespace taut
