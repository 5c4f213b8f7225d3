#include "scene/setting_paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/json.hpp"
#include "io/text.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/materials.hpp"
#include "scene/objects/mesh.hpp"
#include "scene/view_settings.hpp"

namespace taut {
namespace {

bool leads_into(std::string_view path, std::string_view name) {
  return path.starts_with(name) && path.substr(name.size()).starts_with('.');
}

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

struct Split {
  std::string_view head;
  std::string_view rest;
};

Split split_at_dot(std::string_view path) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return {.head = path};
  return {.head = path.substr(0, dot), .rest = path.substr(dot + 1)};
}

// Splits a path inside some settings into a key, which may have a dot of its own, and the rest.
Split split_after_key(const Settings& settings, std::string_view path) {
  const Split first = split_at_dot(path);
  const auto in_group = [&](const Setting& setting) {
    return equal_ignoring_case(group_of(setting.key), first.head);
  };
  if (first.rest.empty() || std::ranges::none_of(settings.declarations(), in_group)) return first;
  const Split second = split_at_dot(first.rest);
  return {.head = path.substr(0, first.head.size() + 1 + second.head.size()), .rest = second.rest};
}

// Whether `*.KEY` matches these settings.
bool matches_wildcard(const Settings& settings, std::string_view key) {
  return std::ranges::any_of(settings.declarations(), [&](const Setting& setting) {
    return (setting.key == key || (!key.empty() && group_of(setting.key) == key)) &&
           setting.wildcard && applies(settings, setting);
  });
}

// The settings that a path leads to, and what is left of the path inside it.
template <typename Group>
struct Target {
  Group* settings;
  std::string_view name;
  Split inside;
};

[[noreturn]] void throw_unknown_owner(const Scene& scene, std::string_view path) {
  const auto [owner, rest] = split_at_dot(path);
  if (rest.empty()) {
    throw SceneError(std::string(path), {}, "is not a path; write world.KEY, view.KEY or NAME.KEY");
  }
  if (owner == "*") throw SceneError(std::string(path), {}, "no object has this key");
  std::vector<std::string_view> names = {"world", "view"};
  for (const SceneObject& object : scene.objects) names.emplace_back(object.name);
  throw SceneError(std::string(path), {}, nothing_is_named(owner, names));
}

// Never empty. Works on a const scene and on one that is to be changed.
template <typename AnyScene>
auto targets_of(AnyScene& scene, std::string_view path) {
  std::vector<Target<std::remove_reference_t<decltype((scene.world))>>> targets;
  const auto consider = [&](auto& settings, std::string_view name) {
    if (path.size() <= name.size() + 1 || !leads_into(path, name)) return;
    // A name may hold dots itself, so the longest match wins.
    if (!targets.empty() && targets.front().name.size() > name.size()) return;
    targets = {{&settings, name, split_after_key(settings, path.substr(name.size() + 1))}};
  };
  consider(scene.world, "world");
  consider(scene.view, "view");
  for (auto& object : scene.objects) {
    consider(object.settings, object.name);
    if (!path.starts_with("*.")) continue;
    const Split inside = split_after_key(object.settings, path.substr(2));
    if (matches_wildcard(object.settings, inside.head)) {
      targets.push_back({&object.settings, object.name, inside});
    }
  }
  if (targets.empty()) throw_unknown_owner(scene, path);
  return targets;
}

std::size_t item_index(const Value& list, std::string_view word) {
  const auto size = static_cast<double>(list.list().size());
  const std::size_t axis = word.size() == 1 ? std::string_view("xyz").find(word) : 3;
  const double index = axis < 3 ? static_cast<double>(axis) : parse_number(word).value_or(size);
  if (index >= size || index < -size || index != static_cast<int>(index)) {
    throw SceneError("", {},
                     fmt::format("has no item {}; it has {} in all", json_string(word), size));
  }
  return static_cast<std::size_t>(index < 0 ? index + size : index);
}

[[noreturn]] void throw_unknown_part(std::string_view word) {
  throw SceneError("", {}, fmt::format("has no part {}", json_string(word)));
}

Value part_of(const Value& whole, std::string_view path) {
  if (path.empty()) return whole;
  const auto [word, rest] = split_at_dot(path);
  if (whole.is_list()) return part_of(whole.list()[item_index(whole, word)], rest);
  if (!whole.is_map()) throw_unknown_part(word);
  return part_of(whole.member(word), rest);
}

Value with_part(const Value& whole, std::string_view path, const Value& part) {
  if (path.empty()) return part;
  const auto [word, rest] = split_at_dot(path);
  if (whole.is_map()) return whole.with(word, with_part(whole.member(word), rest, part));
  if (!whole.is_list()) throw_unknown_part(word);
  Value::List items = whole.list();
  Value& item = items[item_index(whole, word)];
  item = with_part(item, rest, part);
  return items;
}

// The key of the target's setting or group, spelled as declared.
template <typename Group>
std::string_view key_of(const Target<Group>& target) {
  const std::vector<std::string_view> keys = keys_and_groups(*target.settings);
  return keys[under_key(target.name, 0,
                        [&] { return checked_name(target.inside.head, {}, keys, "key"); })];
}

Settings changed(const Target<Settings>& target, const Value& value) {
  const std::string_view key = key_of(target);
  Settings settings = *target.settings;
  under_key(target.name, 0, [&] {
    const Value whole = under_key(key, 0, [&] {
      return with_part(setting_or_group_value(settings, key), target.inside.rest, value);
    });
    set_setting_or_group(settings, key, whole);
  });
  return settings;
}

// A change to a saved scene must not be undone by what its events did before it was saved.
void drop_overridden_events(Scene& scene, std::string_view path) {
  const auto overridden = [&](const Change& earlier) { return overrides(path, earlier.path); };
  for (std::shared_ptr<const SavedState>& saved_state : scene.saved_states) {
    if (std::ranges::none_of(saved_state->event_changes, overridden)) continue;
    SavedState amended = *saved_state;
    std::erase_if(amended.event_changes, overridden);
    saved_state = std::make_shared<const SavedState>(std::move(amended));
  }
}

}  // namespace

std::string object_in_path(const Scene& scene, std::string_view path) {
  std::string_view longest;
  for (const SceneObject& object : scene.objects) {
    if (object.name.size() > longest.size() && leads_into(path, object.name)) longest = object.name;
  }
  return std::string(longest);
}

std::string canonical_path(const Scene& scene, std::string path) {
  if (std::ranges::none_of(path, is_upper)) return path;
  const std::size_t name_size = object_in_path(scene, path).size();
  const std::string owner = path.substr(0, path.find('.'));
  const bool is_reserved =
      owner == "*" || equal_ignoring_case(owner, "world") || equal_ignoring_case(owner, "view");
  if (name_size == 0 && !is_reserved) return path;
  for (std::size_t i = name_size; i < path.size(); ++i) {
    if (is_upper(path[i])) path[i] = static_cast<char>(path[i] - 'A' + 'a');
  }
  return path;
}

std::vector<Change> canonical_changes(const Scene& scene, std::vector<Change> changes) {
  std::set<std::string> paths;
  for (Change& change : changes) {
    change.path = canonical_path(scene, change.path);
    if (paths.insert(change.path).second) continue;
    throw SceneError(change.path, change.value,
                     "is given twice, in spellings that differ only in letter case; keep one");
  }
  return changes;
}

const Setting& setting_at(const Scene& scene, std::string_view path) {
  const auto target = targets_of(scene, path).front();
  const std::string_view key = key_of(target);
  if (const Setting* setting = target.settings->find(key)) return *setting;
  const std::vector<const Setting*> parts = settings_in_group(*target.settings, key);
  return **std::ranges::min_element(parts, {}, &Setting::live);
}

Value value_at(const Scene& scene, std::string_view path) {
  const auto target = targets_of(scene, path).front();
  const std::string_view key = key_of(target);
  if (!supplied_by_material(*target.settings, key).is_null()) return {};
  return under_key(fmt::format("{}.{}", target.name, key), 0, [&] {
    return part_of(setting_or_group_value(*target.settings, key), target.inside.rest);
  });
}

Value effective_value_at(const Scene& scene, std::string_view path) {
  if (path == "world.substeps") return substeps_of(scene.world);
  const auto target = targets_of(scene, path).front();
  const Settings& settings = *target.settings;
  const bool is_mesh = settings.declarations().data() == mesh_type().settings.data();
  const Value supplied = is_mesh ? supplied_to_mesh(settings, key_of(target), *scene.assets)
                                 : supplied_by_material(settings, key_of(target));
  return supplied.is_null() ? value_at(scene, path) : supplied;
}

void check_follow_target(const Scene& scene, const Settings& view) {
  const Value& name = view.value("follow");
  if (name.is_null() || name.string().empty() || index_of(scene, name.string())) return;
  throw SceneError("view.follow", name,
                   fmt::format("there is no object named \"{}\"", name.string()));
}

void change_scene(Scene& scene, const Change& change) {
  const auto targets = targets_of(scene, change.path);
  std::vector<Settings> results;
  results.reserve(targets.size());
  for (const auto& target : targets) results.push_back(changed(target, change.value));
  if (change.path.starts_with("view.")) check_follow_target(scene, results.front());
  if (change.path.starts_with("view.sliders") || change.path.starts_with("view.readouts")) {
    check_key_sliders(scene, results.front());
  }
  for (std::size_t i = 0; i < targets.size(); ++i) *targets[i].settings = results[i];
  drop_overridden_events(scene, change.path);
}

bool overrides(std::string_view path, std::string_view earlier) {
  const auto [owner, rest] = split_at_dot(earlier);
  if (path.starts_with("*.") && owner != "world" && owner != "view") {
    path.remove_prefix(2);
    earlier = rest;
  }
  return earlier == path || leads_into(earlier, path);
}

Change parse_change(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw SceneError(std::string(assignment), {}, "has no value; write PATH=VALUE");
  }
  return {.path = std::string(assignment.substr(0, equals)),
          .value = parse_json_or_word(assignment.substr(equals + 1))};
}

Scene variant_of(const Scene& shared, std::size_t pane) {
  Scene scene = shared;
  scene.compare.clear();
  if (scene.saved_states.size() > 1) scene.saved_states = {shared.saved_states[pane]};
  if (shared.compare.empty()) return scene;
  in_scene_file(shared.source, [&] {
    for (const Change& change : shared.compare[pane].changes) change_scene(scene, change);
  });
  return scene;
}

}  // namespace taut
