#pragma once

#include <span>
#include <vector>

#include "io/animated_model.hpp"

namespace taut {

// A tube with round ends along a line of points, or a ball about a single one. It has the same
// vertices in every frame: a tip, a ring on the way up the end, a ring at each point, and the same
// down the other end.
class Tube {
 public:
  static constexpr std::uint32_t sides = 8;
  static constexpr std::size_t vertex_count(std::size_t points) { return (points + 2) * sides + 2; }

  // Its triangles, if its first vertex has the number `first`.
  static void add_indices(std::size_t points, std::uint32_t first,
                          std::vector<std::uint32_t>& indices);

  // Adds its vertices in the next frame.
  void add_vertices(std::span<const glm::vec3> points, float radius, AnimatedModel::Vertices& to);

 private:
  // At the first point in the last frame. A seam that jumped round the tube would pinch it when a
  // player blends two frames.
  glm::vec3 along_{0, 1, 0};
  glm::vec3 seam_{0, 0, 1};
};

}  // namespace taut
