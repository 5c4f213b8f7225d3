#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/session.hpp"
#include "scene/scene.hpp"

namespace taut::app {

// An item of the Add menu.
struct CatalogueItem {
  std::string_view label;
  std::string_view category;
  std::string_view type;
  std::string_view name;
  std::string_view settings;  // as JSON, for an object at the origin
  bool on_ground = false;     // on the ground, rather than in the air
};

std::span<const CatalogueItem> catalogue();

// Puts it in a free place near the middle of the view, and selects it.
void add_catalogue_item(Session& session, const CatalogueItem& item);

// Likewise for any object that is at the origin. One that is `on_ground` is not lifted.
void add_in_view(Session& session, SceneObject object, bool on_ground);

// Puts a copy of the selection beside it, and selects that.
void duplicate_selection(Session& session);

// No objects, and an orthographic view of a few metres of the xy plane.
Scene empty_scene();

class AppState;

// The state of the import dialog: a loaded mesh and the options chosen so far.
struct MeshImport {
  SceneObject object;
  // Its own, so that a cancelled import leaves nothing behind.
  std::shared_ptr<const AssetCache> assets;
  std::string last_error;  // why the last try failed

  [[nodiscard]] std::vector<std::string> report() const;
  // Why it cannot be imported with these options; empty if it can.
  [[nodiscard]] std::string validation_error() const;
};

std::vector<std::string> mesh_extensions();
void choose_mesh_file(AppState& app);

// Reads the file, and opens the dialog on a guess at the choices. Throws InputError.
void begin_import(AppState& app, const std::filesystem::path& path);

// Adds it in the middle of the view as one step to undo, or leaves the dialog open with the
// problem.
void finish_import(AppState& app);

}  // namespace taut::app
