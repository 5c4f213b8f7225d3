#include "app/model/mesh_import.hpp"

#include <algorithm>
#include <utility>

#include "app/model/add_objects.hpp"
#include "app/model/app_state.hpp"
#include "app/model/editing.hpp"
#include "io/errors.hpp"
#include "physics/geometry/terrain.hpp"
#include "render/framing.hpp"
#include "scene/asset_cache.hpp"
#include "scene/model_defaults.hpp"
#include "scene/objects/mesh.hpp"

namespace taut::app {
namespace {

bool is_far_from_view(const Session& session, const Aabb& box) {
  const Camera camera = session.camera_in(0);
  return distance(clamp(camera.target, box.low, box.high), camera.target) > camera.distance / 2;
}

// What stands on the floor is often modelled a hair below it.
bool is_under_ground(const Topology& topology, const Aabb& box) {
  const Vec3 middle = (box.low + box.high) / 2.0;
  const Vec3 half = box.high - middle;
  const double tolerance = 0.01 * length(half);
  return std::ranges::any_of(topology.planes,
                             [&](const Plane& plane) {
                               return dot(middle - plane.point, plane.normal) <
                                      dot(half, abs(plane.normal)) - tolerance;
                             }) ||
         std::ranges::any_of(topology.terrains, [&](const Terrain& terrain) {
           return covers(terrain, middle.x, middle.z) &&
                  box.low.y < height_at(terrain, middle.x, middle.z) - tolerance;
         });
}

bool overlaps_an_object(const World& world, const Aabb& box) {
  for (Index i = 0; i < world.topology->objects.size(); ++i) {
    if (has_particles_or_bodies(world.topology->objects[i]) &&
        overlap(object_bounds(world, i), box))
      return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> MeshImport::report() const {
  Settings settings = object.settings;
  complete_mesh_settings(settings, *assets);
  return describe_mesh(settings, *assets);
}

std::string MeshImport::validation_error() const {
  const Model& model = *assets->model(object.settings.text("file"));
  const std::string& use = object.settings.text("as");
  if ((use != "balloon" && use != "solid") || model.not_closed_reason.empty()) return "";
  return "A " + use + " must be closed, and this mesh is not: " + model.not_closed_reason + ".";
}

// Cloth and colliders are made to go around other things, so their boxes may overlap.
std::string_view MeshImport::objection_to_file_position(const Session& session) const {
  const Aabb box = bounds_in_file(object.settings, *assets);
  const World& world = session.active_pane().world();
  if (is_far_from_view(session, box)) return "The file puts it far from the view.";
  if (is_under_ground(*world.topology, box)) return "The file puts some of it under the ground.";
  const auto use = static_cast<MeshUse>(object.settings.choice("as"));
  const bool needs_room = use != MeshUse::cloth && use != MeshUse::collider;
  return needs_room && overlaps_an_object(world, box) ? "The file puts it where another object is."
                                                      : "";
}

bool MeshImport::keeps_position(const Session& session) const {
  return keep_position ? *keep_position : objection_to_file_position(session).empty();
}

std::vector<std::string> mesh_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(model_extensions.size());
  for (const ModelExtension& each : model_extensions) extensions.emplace_back(each.extension);
  return extensions;
}

void choose_mesh_file(AppState& app) {
  app.choose_file(
      {.title = "Import a mesh", .extensions = mesh_extensions(), .on_chosen = begin_import});
}

void begin_import(AppState& app, const std::filesystem::path& path) {
  const std::string file = std::filesystem::absolute(path).string();
  const std::shared_ptr<const AssetCache> assets = make_asset_cache(file);
  app.mesh_import = std::make_shared<MeshImport>(
      MeshImport{.object = guess_mesh_object(file, *assets), .assets = assets});
}

void finish_import(AppState& app) {
  MeshImport& import = *app.mesh_import;
  Session& session = app.session;
  SceneObject object = import.object;
  Settings& settings = object.settings;
  const auto use = static_cast<MeshUse>(settings.choice("as"));
  const bool in_place = import.keeps_position(session);
  const bool unseen =
      in_place && is_far_from_view(session, bounds_in_file(settings, *import.assets));
  try {
    complete_mesh_settings(settings, *import.assets);
    settings.set("file", session.comparison.scene().assets->name_for_reload(settings.text("file")));
    if (in_place) {
      insert_object(session, std::move(object));
    } else {
      add_in_view(session, std::move(object), use == MeshUse::collider);
    }
  } catch (const InputError& error) {
    import.last_error = error.what();
    return;
  }
  if (unseen || session.comparison.scene().objects.size() == 1) session.frame_selection();
  // Cloth would fall out of sight before it could be pinned.
  std::string notice = "Imported " + import.report().front() + ".";
  if (use == MeshUse::cloth) {
    session.playback.pause();
    notice += " Pin it, then play.";
  }
  session.notices.show_info(notice);
  app.mesh_import.reset();
}

}  // namespace taut::app
