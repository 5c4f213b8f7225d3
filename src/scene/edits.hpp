#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scene/scene.hpp"

// Edits to what a scene holds. Each throws InputError for what the scene cannot take; what only
// building can show is left to build_world().
namespace taut {

inline constexpr std::size_t max_name_bytes = 200;

[[nodiscard]] std::optional<Index> index_of(const Scene& scene, std::string_view name);

// `wanted` if no object has that name, or else its stem with the first number that is free.
[[nodiscard]] std::string free_name(const Scene& scene, std::string_view wanted);

// An object with settings as a file has them, named for its type.
[[nodiscard]] SceneObject make_object(std::string_view type, const Value::Map& settings = {});

// Puts it last, with a free name. Returns its index.
Index add_object(Scene& scene, SceneObject object);

// Ties, joints, events, panes, plots and the view all follow the new name.
void rename_object(Scene& scene, Index object, const std::string& name);

// Takes with it the ties, joints, events, plotted measures and key sliders that need it.
void remove_object(Scene& scene, Index object);

// Keeps the events in order of time. Returns the place that it took.
std::size_t add_event(Scene& scene, const Event& event);

[[nodiscard]] bool same_event(const Event& a, const Event& b);

// Whether two maps of settings hold the same, in any order.
[[nodiscard]] bool same_settings(const Settings& a, const Settings& b);

// What sets `after` apart, such as "add rope" or "set world.gravity"; empty if nothing does.
// The source and the saved progress do not count.
[[nodiscard]] std::string describe_edit(const Scene& before, const Scene& after);

// The one object that `after` calls by another name, if the two list the same objects otherwise.
[[nodiscard]] std::optional<Index> find_renamed(const Scene& before, const Scene& after);

}  // namespace taut
