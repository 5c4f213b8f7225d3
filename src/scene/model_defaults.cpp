#include "scene/model_defaults.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "io/mesh/model.hpp"
#include "scene/asset_cache.hpp"
#include "scene/edits.hpp"
#include "scene/object_transform.hpp"
#include "scene/objects/mesh.hpp"
#include "scene/objects/mesh_sheet.hpp"

namespace taut {
namespace {

constexpr double cloth_density = 0.2;  // kg/m²

// The largest unit that makes it a few metres across. glTF specifies metres, and STL is by custom
// in millimetres.
const char* guess_unit(const Model& model, ModelFormat format) {
  const Vec3 size = model.bounds.high - model.bounds.low;
  const double longest = std::max({size.x, size.y, size.z});
  if (format == ModelFormat::stl) return longest <= 5 ? "m" : "mm";
  if (format == ModelFormat::gltf || longest <= 20) return "m";
  return longest <= 500 ? "cm" : "mm";
}

// STL describes solids, so an open one is a solid with a flaw rather than a sheet.
const char* guess_use(const Model& model, ModelFormat format) {
  if (model.not_closed_reason.empty()) return "body";
  return format == ModelFormat::stl ? "collider" : "cloth";
}

// A path is made of a name and a key, with a dot between.
std::string mesh_name_for(const std::filesystem::path& path) {
  std::string name = path.stem().string();
  std::ranges::replace(name, '.', '-');
  const bool reserved = name == "world" || name == "view" || name == "*";
  return name.empty() || name.size() > 60 || reserved ? "mesh" : name;
}

}  // namespace

SceneObject guess_mesh_object(const std::string& file, const AssetCache& assets) {
  const Model& model = *assets.model(file);
  const ModelFormat format = model_format_of(file).value_or(ModelFormat::obj);
  SceneObject object = make_object(
      "mesh",
      {{"file", file}, {"as", guess_use(model, format)}, {"unit", guess_unit(model, format)}});
  if (format == ModelFormat::stl) object.settings.set("up", "z");  // as in CAD and 3D printing
  object.name = mesh_name_for(file);
  return object;
}

void complete_mesh_settings(Settings& mesh, const AssetCache& assets) {
  const auto use = static_cast<MeshUse>(mesh.choice("as"));
  if (use == MeshUse::body) mesh.set("concave", true);
  if (use == MeshUse::solid) mesh.set("material", "jelly");
  if (use != MeshUse::cloth && use != MeshUse::balloon) return;
  const double scale = model_axes(mesh)[0].x;
  const double grams =
      1000 * cloth_density * scale * scale * area_of(*assets.model(mesh.text("file")));
  mesh.set("mass", std::clamp(std::round(grams), 1.0, 1e9) / 1000);
  mesh.set("drag", use == MeshUse::cloth ? 1.2 : 0.47);  // so that wind acts on it
}

Aabb bounds_in_file(const Settings& mesh, const AssetCache& assets) {
  const Aabb& bounds = assets.model(mesh.text("file"))->bounds;
  const Vec3 a = model_axes(mesh) * bounds.low;
  const Vec3 b = model_axes(mesh) * bounds.high;
  return {.low = min(a, b), .high = max(a, b)};
}

Scene scene_of_model(const std::string& path) {
  Scene scene{.source = path};
  SceneObject mesh =
      guess_mesh_object(std::filesystem::path(path).filename().string(), *scene.assets);
  complete_mesh_settings(mesh.settings, *scene.assets);
  const Aabb box = bounds_in_file(mesh.settings, *scene.assets);
  const Vec3 middle = (box.low + box.high) / 2.0;
  transform_object(mesh, {.translation = -Vec3(middle.x, box.low.y, middle.z)});
  add_object(scene, std::move(mesh));
  add_object(scene, make_object("plane"));
  scene.view.set("points", false);  // they would hide a fine mesh
  return scene;
}

}  // namespace taut
