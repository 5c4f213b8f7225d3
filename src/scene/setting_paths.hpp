#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

namespace taut {

// The name of the object that a path leads into, or empty. A name may hold dots, so the longest
// match wins.
std::string object_in_path(const Scene& scene, std::string_view path);

// The path of a setting or a measure, with all but an object's name in lower case, as declared.
// Paths are compared as text, so each is made canonical as it is read.
std::string canonical_path(const Scene& scene, std::string path);

// Throws a SceneError if two of them then have one path.
std::vector<Change> canonical_changes(const Scene& scene, std::vector<Change> changes);

// Those that look a setting up throw SceneError, an InputError, for a path that names nothing.

// The declaration of the setting that a path names or reaches into. For a whole group, such as
// `car.suspension`, that of a part, which is live only if all are.
const Setting& setting_at(const Scene& scene, std::string_view path);

// The value at a path. For `*.KEY`, that of the first object with the key. Null if it is left to
// the object's material.
Value value_at(const Scene& scene, std::string_view path);

// The same, but with what the material supplies.
Value effective_value_at(const Scene& scene, std::string_view path);

// Throws SceneError if the view would follow an object that the scene lacks.
void check_follow_target(const Scene& scene, const Settings& view);

// Checks the value against its declaration and stores it. On failure the scene is unchanged.
void change_scene(Scene& scene, const Change& change);

// Whether setting `path` replaces whatever was set at `earlier`.
bool overrides(std::string_view path, std::string_view earlier);

// From `PATH=VALUE`, where VALUE is JSON or a bare word.
Change parse_change(std::string_view assignment);

// The scene that one pane runs: with that pane's changes and saved state, and no other panes. A
// scene with no comparison is its own pane 0. Throws InputError.
Scene variant_of(const Scene& shared, std::size_t pane);

}  // namespace taut
