#pragma once

#include <span>
#include <vector>

#include "gpu/colliders.hpp"

namespace taut::gpu {

// What has a signed distance (surfaces.comp): the convex parts of bodies, colliders, terrain and
// planes.
class Surfaces {
 public:
  Surfaces(Device& device, const Topology& topology);

  // The planes are given anew, since the world's bounds are among them.
  void begin_step(const Topology& topology, std::span<const Plane> planes);

  [[nodiscard]] bool empty() const { return parts_.empty(); }

  // Fills each particle's slots.
  void find(std::size_t particles) const;

 private:
  enum class Kind : Index {
    plane,
    terrain,
    box,
    cylinder,
    hull,
    mesh
  };  // NOLINT(performance-enum-size)

  // As in slots.glsl.
  struct alignas(16) Part {
    glm::vec4 orientation{0, 0, 0, 1};
    glm::vec3 centre{0};
    float bounding_radius = to_float(infinity);
    glm::vec4 size{0};
    Material material;
    Kind kind = Kind::plane;
    Index body = 0;
    Index first = 0;
    Index count = 0;
    Index load_column = 0;
  };

  static void describe(const Shape& shape, Part& part, std::vector<glm::vec4>& geometry);

  Device& device_;
  std::vector<Part> parts_;
  std::size_t first_plane_ = 0;
};

}  // namespace taut::gpu
