#include "render/bodies/mesh_store.hpp"

namespace taut {

const std::shared_ptr<const Mesh>& MeshStore::solid(Solid solid, Detail detail) {
  if (solid == Solid::box) detail = Detail::coarse;
  auto& mesh = solids_[static_cast<std::size_t>(solid)][static_cast<std::size_t>(detail)];
  if (!mesh) mesh = std::make_shared<const Mesh>(make_solid(solid, detail));
  return mesh;
}

const Skin& MeshStore::skin(Detail detail) {
  Skin& skin = skins_[static_cast<std::size_t>(detail)];
  if (skin.vertices.empty()) skin = make_skin(detail);
  return skin;
}

}  // namespace taut
