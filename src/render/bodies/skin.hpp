#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "render/bodies/meshes.hpp"

namespace taut {

// One mesh around all the bones of skeleton(), as they stand there. Every ragdoll is that figure
// scaled, so all share it.
struct Skin {
  struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};
    std::array<std::uint8_t, 4> bones{};  // the one with most say first
    std::array<float, 4> weights{};       // they sum to 1
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

Skin make_skin(Detail detail);

// Where a ragdoll's bones are, measured from the draw list's origin, and their colours.
struct Stance {
  std::span<const Pose> poses;
  std::span<const Color> colors;
  double scale = 1;  // its height over the skeleton's
};

// Adds the skin, bent to a stance. It blends the bones' motions as dual quaternions (Kavan and
// others, 2007): blending the moved points instead would pinch a bent elbow and a twisted wrist.
void add_skin(const Skin& skin, const Stance& stance, Mesh& mesh);

}  // namespace taut
