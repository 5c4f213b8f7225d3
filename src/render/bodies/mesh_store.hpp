#pragma once

#include <array>
#include <memory>

#include "render/bodies/meshes.hpp"
#include "render/bodies/skin.hpp"

namespace taut {

// Makes meshes when they are first needed, and keeps them from frame to frame.
class MeshStore {
 public:
  const std::shared_ptr<const Mesh>& solid(Solid solid, Detail detail);
  const Skin& skin(Detail detail);

 private:
  std::array<std::array<std::shared_ptr<const Mesh>, detail_count>, solid_count> solids_;
  std::array<Skin, detail_count> skins_;
};

}  // namespace taut
