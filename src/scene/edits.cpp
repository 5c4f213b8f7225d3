#include "scene/edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "io/json.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/plot_paths.hpp"
#include "scene/references.hpp"
#include "scene/setting_paths.hpp"
#include "scene/view_settings.hpp"

namespace taut {
namespace {

// The first key whose values differ.
std::optional<std::string> first_difference(const Settings& a, const Settings& b) {
  for (const auto& [one, other] : {std::pair{&a, &b}, {&b, &a}}) {
    for (const auto& [key, value] : one->given().map()) {
      if (other->given().member(key) != value) return key;
    }
  }
  return std::nullopt;
}

// The first object of `scene` that `other` lacks.
const SceneObject* first_extra(const Scene& scene, const Scene& other) {
  std::set<std::string_view> names;
  for (const SceneObject& object : other.objects) names.insert(object.name);
  const auto extra = std::ranges::find_if(
      scene.objects, [&](const SceneObject& object) { return !names.contains(object.name); });
  return extra == scene.objects.end() ? nullptr : &*extra;
}

std::string describe_objects(const Scene& before, const Scene& after) {
  if (const std::optional<Index> renamed = find_renamed(before, after)) {
    return "rename " + before.objects[*renamed].name;
  }
  if (!std::ranges::equal(before.objects, after.objects, {}, &SceneObject::name,
                          &SceneObject::name)) {
    if (const SceneObject* added = first_extra(after, before)) return "add " + added->name;
    const SceneObject* removed = first_extra(before, after);
    return removed != nullptr ? "delete " + removed->name : "reorder the objects";
  }
  for (std::size_t i = 0; i < after.objects.size(); ++i) {
    const SceneObject& object = after.objects[i];
    if (object.type != before.objects[i].type) return "replace " + object.name;
    if (const auto key = first_difference(before.objects[i].settings, object.settings)) {
      return fmt::format("set {}.{}", object.name, *key);
    }
  }
  return "";
}

void check_event(const Scene& scene, const Event& event) {
  checked_number(event.at, Event::times, "s");
  if (event.blast) {
    checked_vector(to_value(event.blast->point));
    checked_number(event.blast->speed, Blast::speeds, "m/s");
  } else if (event.cut) {
    checked_integer(event.cut->link);
    if (!index_of(scene, event.cut->object)) {
      throw InputError(fmt::format("nothing is named {}", json_string(event.cut->object)));
    }
  } else if (event.fire) {
    find_firing_object(scene, event.fire->object);
  } else {
    Scene trial = scene;
    change_scene(trial, event.change);
  }
}

// Each may rewrite its text, and returns false if the item that holds it should be removed.
struct ReferenceUpdater {
  std::function<bool(std::string& name)> name;
  std::function<bool(std::string& path)> path;
};

bool update_text(Value& value, const std::function<bool(std::string&)>& update) {
  if (!value.is_string()) return true;
  std::string text = value.string();
  const bool keep = update(text);
  if (text != value.string()) value = text;
  return keep;
}

// Keeps the items for which `update` returns true. Unlike with std::erase_if, it may modify them.
template <typename Item, typename Update>
void update_each(std::vector<Item>& items, const Update& update) {
  std::vector<Item> kept;
  for (Item& item : items) {
    if (update(item)) kept.push_back(std::move(item));
  }
  items = std::move(kept);
}

bool update_change(const Scene& old, Change& change, const ReferenceUpdater& updater) {
  const bool holds_a_name = setting_at(old, change.path).names_object;
  return (!holds_a_name || update_text(change.value, updater.name)) && updater.path(change.path);
}

void update_names(Settings& settings, const ReferenceUpdater& updater) {
  for (const Setting& setting : settings.declarations()) {
    if (!setting.names_object) continue;
    Value name = settings.value(setting.key);
    if (!update_text(name, updater.name)) name = {};
    if (name != settings.value(setting.key)) settings.set(setting.key, name);
  }
}

void update_references(const Scene& old, Scene& scene, const ReferenceUpdater& updater) {
  for (SceneObject& object : scene.objects) update_names(object.settings, updater);
  update_each(scene.events, [&](Event& event) {
    if (event.cut) return updater.name(event.cut->object);
    if (event.fire) return updater.name(event.fire->object);
    return event.blast || update_change(old, event.change, updater);
  });
  for (PaneSpec& pane : scene.compare) {
    update_each(pane.changes, [&](Change& change) { return update_change(old, change, updater); });
  }
  update_each(scene.plots, [&](PlotSpec& plot) { return update_plot_paths(plot, updater.path); });
  update_names(scene.view, updater);
  update_view_paths(scene.view, updater.path);
}

bool path_exists(const Scene& scene, std::string_view path) {
  try {
    setting_at(scene, path);
    return true;
  } catch (const SceneError&) {
    return false;
  }
}

// Hands out names that no object has.
class FreeNames {
 public:
  explicit FreeNames(const Scene& scene) {
    for (const SceneObject& object : scene.objects) taken_.insert(object.name);
  }

  // `wanted`, or else its stem with the first number that is free.
  std::string take(const std::string& wanted) {
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    int& number = last_numbers_.try_emplace(stem, 1).first->second;
    std::string name = wanted;
    while (!taken_.insert(name).second) name = fmt::format("{}{}", stem, ++number);
    return name;
  }

 private:
  std::set<std::string> taken_{"world", "view", "*", ""};
  std::map<std::string, int> last_numbers_;
};

}  // namespace

std::optional<Index> index_of(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.objects, name, &SceneObject::name);
  if (found == scene.objects.end()) return std::nullopt;
  return static_cast<Index>(found - scene.objects.begin());
}

void check_name_is_free(const Value& name, bool taken) {
  const std::string& text = name.string();
  const std::string first_word = text.substr(0, text.find('.'));
  if (first_word == "world" || first_word == "view" || first_word == "*") {
    throw SceneError("", name, json_string(text) + " has a meaning in paths; choose another");
  }
  if (taken) throw SceneError("", name, "another object is already named " + json_string(text));
}

SceneObject make_object(std::string_view type, const Value::Map& settings) {
  const auto names = names_of(object_types(), &ObjectType::name);
  const ObjectType* found = object_types()[checked_name(type, {}, names, "type")];
  SceneObject object{
      .type = found, .name = std::string(found->name), .settings = Settings(found->settings)};
  for (const auto& [key, value] : settings) set_setting_or_group(object.settings, key, value);
  return object;
}

Index add_object(Scene& scene, SceneObject object) {
  object.name = FreeNames(scene).take(object.name);
  return add_objects(scene, {std::move(object)}).front();
}

std::vector<Index> add_objects(Scene& scene, std::vector<SceneObject> objects, bool are_copies) {
  if (scene.objects.size() + objects.size() > max_objects) {
    throw InputError(fmt::format("a scene holds at most {} objects", max_objects));
  }
  FreeNames free_names(scene);
  std::map<std::string, std::string> new_names;
  for (const bool clashes : {false, true}) {
    for (SceneObject& object : objects) {
      if (index_of(scene, object.name).has_value() != clashes) continue;
      const std::string name = free_names.take(object.name);
      if (are_copies) new_names[object.name] = name;
      object.name = name;
      object.line = 0;
    }
  }
  const auto rename = [&](std::string& name) {
    if (const auto found = new_names.find(name); found != new_names.end()) name = found->second;
    return true;
  };
  std::vector<Index> added;
  for (SceneObject& object : objects) {
    update_names(object.settings, {.name = rename});
    added.push_back(static_cast<Index>(scene.objects.size()));
    scene.objects.push_back(std::move(object));
  }
  return added;
}

std::size_t add_event(Scene& scene, const Event& event) {
  check_event(scene, event);
  const auto added =
      scene.events.insert(std::ranges::upper_bound(scene.events, event.at, {}, &Event::at), event);
  return static_cast<std::size_t>(added - scene.events.begin());
}

bool same_settings(const Settings& a, const Settings& b) {
  return !first_difference(a, b);
}

std::string describe_edit(const Scene& before, const Scene& after) {
  if (std::string edit = describe_objects(before, after); !edit.empty()) return edit;
  if (const auto key = first_difference(before.world, after.world)) return "set world." + *key;
  if (before.events.size() != after.events.size()) {
    return before.events.size() < after.events.size() ? "add an event" : "remove an event";
  }
  if (before.events != after.events) return "change an event";
  if (before.compare != after.compare) return "change the panes";
  if (before.plots != after.plots) return "change the plots";
  if (before.title != after.title || before.about != after.about) return "change the description";
  if (const auto key = first_difference(before.view, after.view)) return "set view." + *key;
  return "";
}

std::optional<Index> find_renamed(const Scene& before, const Scene& after) {
  if (before.objects.size() != after.objects.size()) return std::nullopt;
  std::optional<Index> renamed;
  for (Index i = 0; i < after.objects.size(); ++i) {
    if (before.objects[i].name == after.objects[i].name) continue;
    if (renamed || before.objects[i].type != after.objects[i].type) return std::nullopt;
    renamed = i;
  }
  return renamed;
}

std::vector<Index> find_old_indices(const Scene& before, const Scene& after) {
  std::unordered_map<std::string_view, Index> index_by_name;
  for (Index i = 0; i < before.objects.size(); ++i)
    index_by_name.emplace(before.objects[i].name, i);
  std::vector<Index> old_indices;
  for (const SceneObject& object : after.objects) {
    const auto found = index_by_name.find(object.name);
    const bool known =
        found != index_by_name.end() && before.objects[found->second].type == object.type;
    old_indices.push_back(known ? found->second : no_index);
  }
  if (const std::optional<Index> renamed = find_renamed(before, after))
    old_indices[*renamed] = *renamed;
  return old_indices;
}

Index find_firing_object(const Scene& scene, const std::string& name) {
  const std::optional<Index> object = index_of(scene, name);
  if (object && scene.objects[*object].type->fires) return *object;
  throw InputError(fmt::format("no launcher is named {}", json_string(name)));
}

void rename_object(Scene& scene, Index object, const std::string& name) {
  const Scene old = scene;
  const std::string& old_name = old.objects.at(object).name;
  if (name == old_name) return;
  if (name.empty() || name.size() > max_name_bytes) {
    throw InputError(fmt::format("a name must be text of 1 to {} bytes", max_name_bytes));
  }
  check_name_is_free(name, index_of(scene, name).has_value());
  scene.objects[object].name = name;
  const auto rename = [&](std::string& text) {
    if (text == old_name) text = name;
    return true;
  };
  const auto rename_in_path = [&](std::string& path) {
    if (object_in_path(old, path) == old_name) path.replace(0, old_name.size(), name);
    return true;
  };
  update_references(old, scene, {.name = rename, .path = rename_in_path});
}

void remove_objects(Scene& scene, std::span<const Index> objects) {
  const Scene old = scene;
  std::set<std::string> removed;
  for (const Index i : with_dependants(old, objects)) removed.insert(old.objects[i].name);
  std::erase_if(scene.objects,
                [&](const SceneObject& each) { return removed.contains(each.name); });
  const auto remains = [&](const std::string& text) { return !removed.contains(text); };
  const auto path_remains = [&](const std::string& path) {
    return path.starts_with("*.") ? path_exists(scene, path) : remains(object_in_path(old, path));
  };
  update_references(old, scene, {.name = remains, .path = path_remains});
}

}  // namespace taut
