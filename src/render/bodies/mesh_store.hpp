#pragma once

#include <array>
#include <memory>

#include "render/bodies/meshes.hpp"

namespace taut {

// Makes meshes when they are first needed, and keeps them from frame to frame.
class MeshStore {
 public:
  const std::shared_ptr<const Mesh>& solid(Solid solid, Detail detail);

 private:
  std::array<std::array<std::shared_ptr<const Mesh>, detail_count>, solid_count> solids_;
};

}  // namespace taut
