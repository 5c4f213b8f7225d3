#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

// Scene edits. Each throws InputError if the edit is invalid; errors that only building can find
// are left to build_world().
namespace taut {

inline constexpr std::size_t max_name_bytes = 200;

[[nodiscard]] std::optional<Index> index_of(const Scene& scene, std::string_view name);

// Throws SceneError if an object's name is `taken`, or has a meaning in paths.
void check_name_is_free(const Value& name, bool taken);

// An object with settings as a file has them, named for its type.
[[nodiscard]] SceneObject make_object(std::string_view type, const Value::Map& settings = {});

// Appends it, with a unique name. Returns its index.
Index add_object(Scene& scene, SceneObject object);

// Appends them with unique names, and makes what they call each other follow. Returns the indices.
// Where copies name each other, they get the new names; other objects mean the scene's own.
std::vector<Index> add_objects(Scene& scene, std::vector<SceneObject> objects,
                               bool are_copies = true);

// Also updates the attachments, joints, events, panes, plots and view that refer to it.
void rename_object(Scene& scene, Index object, const std::string& name);

// Also removes the objects, events, plotted measures and key sliders that need them.
void remove_objects(Scene& scene, std::span<const Index> objects);

// Keeps the events in order of time. Returns the new event's index.
std::size_t add_event(Scene& scene, const Event& event);

// Whether two maps of settings hold the same, in any order.
[[nodiscard]] bool same_settings(const Settings& a, const Settings& b);

// Describes the difference, such as "add rope" or "set world.gravity"; empty if there is none. The
// source and the saved states are ignored.
[[nodiscard]] std::string describe_edit(const Scene& before, const Scene& after);

// The one object that `after` calls by another name, if the two list the same objects otherwise.
[[nodiscard]] std::optional<Index> find_renamed(const Scene& before, const Scene& after);

// For each object of `after`, its index in `before`, or no_index. They are matched by name and
// type, but for one that was renamed.
[[nodiscard]] std::vector<Index> find_old_indices(const Scene& before, const Scene& after);

// The object that a Fire or a Reload names. Throws InputError if there is none that `fires`.
Index find_firing_object(const Scene& scene, const std::string& name);

}  // namespace taut
