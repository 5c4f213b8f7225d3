#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "render/bodies/meshes.hpp"

namespace taut {

// One skinned mesh around all the bones of skeleton(), which is the bind pose. Every ragdoll is
// that skeleton scaled, so all share it.
struct Skin {
  struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};
    std::array<std::uint8_t, 4> bones{};  // by decreasing weight
    std::array<float, 4> weights{};       // they sum to 1
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

Skin make_skin(Detail detail);

// Dual quaternion skinning (Kavan et al. 2007). With bone transforms qᵢ and weights wᵢ, a vertex is
// transformed by
//   q = Σ wᵢ·qᵢ / |Σ wᵢ·qᵢ|.
// Linear blend skinning would lose volume at a bent elbow and a twisted wrist.
// `poses` and `colors` are the bones', and `scale` is the ragdoll's height over the skeleton's.
void add_skin(const Skin& skin, std::span<const Pose> poses, std::span<const Color> colors,
              double scale, Mesh& mesh);

}  // namespace taut
