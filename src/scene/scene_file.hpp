#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/value.hpp"
#include "scene/scene.hpp"

namespace taut {

inline constexpr int scene_format = 2;
inline constexpr std::size_t max_scene_bytes = std::size_t{1} << 30;

// Each throws InputError, naming the file, the line, the key and the cause. What only building can
// show, such as a pin on a particle that does not exist, is left to build_world().
Scene read_scene(std::string_view json, std::string source);
Scene read_scene_file(const std::filesystem::path& path);

// Appends the objects of a list, or a single one, as a file has them. One with no name gets a free
// one, and a name that is taken is refused. Returns their indices. Throws InputError.
std::vector<Index> add_objects_from_json(Scene& scene, std::string_view json);

// Formatted JSON that read_scene() turns back into the same scene. Paths of meshes and images are
// relative to `file`, where it will be saved, or absolute if that is empty.
std::string write_scene(Scene scene, const std::filesystem::path& file = {});

// The same, but `rename` gives each of those paths from the one that the scene has.
using FileRenamer = std::function<std::string(const std::string& name)>;
std::string write_scene_renaming(Scene scene, const FileRenamer& rename);

// The document of a scene file in any format so far, as the current format has it. One that names
// no format is in format 1. Throws a SceneError if it is in a newer one.
Value upgrade_scene(Value document);

// The "state" of a saved scene. Reading throws SceneError.
SavedState read_saved_state(const Value& value);
Value write_saved_state(const SavedState& saved_state);

// Changes as a map from path to value.
std::vector<Change> read_changes(const Value& value);
Value write_changes(const std::vector<Change>& changes);

// Markdown tables of every setting of the world, the view and each object type.
std::string settings_reference();

// A JSON Schema (draft 7) of scene files, made from the settings' declarations.
std::string scene_schema();

}  // namespace taut
