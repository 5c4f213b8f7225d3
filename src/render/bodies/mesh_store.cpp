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

const std::shared_ptr<const Mesh>& MeshStore::collider(const std::shared_ptr<const Hull>& hull) {
  if (const auto found = colliders_.find(hull); found != colliders_.end()) return found->second;
  std::erase_if(colliders_, [](const auto& each) { return each.first.expired(); });
  Mesh mesh;
  add_hull(*hull, {}, rgb(0xffffff), mesh);
  return colliders_[hull] = std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace taut
