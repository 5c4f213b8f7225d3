#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/files.hpp"
#include "io/image.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/plot_paths.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "scene/view_settings.hpp"

namespace taut {
namespace {

// `own_keys` are the caller's to read.
void read_settings(const Value& value, Settings& settings,
                   std::initializer_list<std::string_view> own_keys = {}) {
  if (value.is_null()) return;
  std::vector<std::string_view> keys = keys_and_groups(settings);
  keys.insert(keys.end(), own_keys);
  const Value members = checked_map(value, keys);
  for (const auto& [key, member] : members.map()) {
    if (const std::string_view group = group_of(key);
        !group.empty() && !members.member(group).is_null()) {
      throw SceneError(key, member,
                       fmt::format("is given beside \"{}\"; move it inside that", group));
    }
    if (std::ranges::find(own_keys, key) == own_keys.end())
      set_setting_or_group(settings, key, member);
  }
  for (const Setting& setting : settings.declarations()) {
    if (!setting.required || !applies(settings, setting)) continue;
    if (!settings.has(setting.key)) settings.set(setting.key, {});  // throws
  }
  for (const auto& [key, given] : settings.given().map()) {
    const Setting& setting = *settings.find(key);
    if (applies(settings, setting)) continue;
    throw SceneError(
        key, given,
        fmt::format("applies only where {}; here it is {}", describe_condition(setting),
                    to_json(settings.value(setting.when))));
  }
}

const ObjectType* read_type(const Value& object) {
  const auto names = names_of(object_types(), &ObjectType::name);
  const Value type = peek(object, "type");
  if (!type.is_string()) {
    throw SceneError("type", object, fmt::format("is missing; {}", suggest("", names)));
  }
  return object_types()[checked_name(type.string(), type, names, "type")];
}

// Assigns the objects' names: the one given, or else the type, numbered if taken.
class NameAllocator {
 public:
  void reserve(const Value& name) {
    if (name.is_null()) return;
    if (!name.is_string() || name.string().empty() || name.string().size() > max_name_bytes) {
      throw SceneError("", name, fmt::format("must be text of 1 to {} bytes", max_name_bytes));
    }
    check_name_is_free(name, !taken_.insert(name.string()).second);
  }

  std::string make(std::string_view type) {
    int& number = last_number_[type];
    while (true) {
      std::string name = ++number == 1 ? std::string(type) : fmt::format("{}{}", type, number);
      if (taken_.insert(name).second) return name;
    }
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string_view, int> last_number_;
};

std::vector<SceneObject> read_objects(const Value& root) {
  NameAllocator names;
  std::vector<SceneObject> objects;
  read_member(root, "objects", [&](const Value& list) {
    if (checked_list(list).size() > max_objects) {
      throw SceneError("", list, fmt::format("there are more than the limit of {}", max_objects));
    }
    for_each_item(list, [&](const Value& item) {
      const ObjectType* type = read_type(item);
      const Value name = peek(item, "name");
      under_key("name", 0, [&] { names.reserve(name); });
      objects.push_back({.type = type,
                         .name = optional_text(name),
                         .settings = Settings(type->settings),
                         .line = item.line()});
    });
  });
  for (std::size_t i = 0; i < objects.size(); ++i) {
    SceneObject& object = objects[i];
    if (object.name.empty()) object.name = names.make(object.type->name);
    under_key(object.name, object.line, [&] {
      read_settings(root.member("objects").list()[i], object.settings, {"type", "name"});
    });
  }
  return objects;
}

double read_time(const Value& event) {
  return read_number(event, "at", Event::times, "s");
}

Event read_blast(const Value& item) {
  const Value event = checked_map(item, {"at", "blast", "speed"});
  const Vec3 point =
      read_member(event, "blast", [](const Value& value) { return checked_vector(value); });
  const double speed = read_number(event, "speed", Blast::speeds, "m/s");
  return {.at = read_time(event), .blast = Blast{.point = point, .speed = speed}};
}

// Whether the object has such a link shows only when it is built.
Event read_cut(const Value& item, const Scene& scene) {
  const Value event = checked_map(item, {"at", "cut", "link"});
  const std::string name = read_member(event, "cut", checked_text);
  if (!index_of(scene, name)) {
    throw SceneError("cut", event.member("cut"),
                     nothing_is_named(name.substr(0, max_name_bytes),
                                      names_of(scene.objects, &SceneObject::name)));
  }
  read_member(event, "link", [](const Value& link) { return checked_integer(link); });
  return {.at = read_time(event), .cut = Cut{.object = name, .link = event.member("link")}};
}

Event read_fire(const Value& item, const Scene& scene) {
  const Value event = checked_map(item, {"at", "fire"});
  const std::string name = read_member(event, "fire", checked_text);
  std::vector<std::string_view> names;
  for (const SceneObject& object : scene.objects) {
    if (object.type->fires) names.emplace_back(object.name);
  }
  if (std::ranges::find(names, name) == names.end()) {
    const std::string word = name.substr(0, max_name_bytes);
    throw SceneError("fire", event.member("fire"),
                     fmt::format("no launcher is named {}; {}", json_string(word),
                                 names.empty() ? "the scene has none" : suggest(word, names)));
  }
  return {.at = read_time(event), .fire = Fire{name}};
}

Event read_event(const Value& item, const Scene& scene) {
  const Value any =
      checked_map(item, {"at", "set", "value", "blast", "speed", "cut", "link", "fire"});
  const auto has = [&](std::string_view key) { return !any.member(key).is_null(); };
  if (has("fire")) return read_fire(item, scene);
  if (has("cut") || has("link")) return read_cut(item, scene);
  if (has("blast") || (!has("set") && has("speed"))) return read_blast(item);

  const Value event = checked_map(item, {"at", "set", "value"});
  const double at = read_time(event);
  const Change change{.path = canonical_path(scene, read_member(event, "set", checked_text)),
                      .value = event.member("value")};
  if (std::ranges::count(event.map(), "value", &Value::Member::first) == 0) {
    throw SceneError("value", event, "is missing");
  }
  reported_at("set", event.member("set"), [&] { setting_at(scene, change.path); });
  return {.at = at, .change = change};
}

// `trial` is a copy of the scene, on which each change is tried.
std::vector<Event> read_events(const Value& list, Scene trial) {
  std::vector<Event> events =
      read_items(list, [&](const Value& item) { return read_event(item, trial); });
  std::ranges::stable_sort(events, {}, &Event::at);
  for (const Event& event : events) {
    if (event.blast || event.cut || event.fire) continue;
    reported_at("", event.change.value, [&] { change_scene(trial, event.change); });
  }
  return events;
}

std::vector<PaneSpec> read_compare(const Value& list, const Scene& scene) {
  std::vector<PaneSpec> panes;
  if (const std::size_t count = checked_list(list).size(); count == 1 || count > max_panes) {
    throw SceneError("", list, fmt::format("must list 2 to {} panes, not {}", max_panes, count));
  }
  for_each_item(list, [&](const Value& item) {
    const Value pane = checked_map(item, {"label", "set"});
    panes.push_back({.label = read_member(pane, "label", optional_text),
                     .changes = canonical_changes(scene, read_member(pane, "set", read_changes))});
    Scene trial = scene;
    for (const Change& change : panes.back().changes)
      reported_at("set", change.value, [&] { change_scene(trial, change); });
  });
  return panes;
}

// A formula is checked where it is evaluated, with the plot's measures.
PlotSpec::Theory read_theory(const Value& item) {
  const Value line = checked_map(item, {"label", "value"});
  read_member(line, "value", [](const Value& value) {
    if (value.is_string()) return;
    if (!value.is_number()) reject(value, R"(a number, or a formula such as "rope.mass * g")");
    checked_number(value, {.low = -1e15, .high = 1e15});
  });
  return {.label = read_member(line, "label", optional_text), .value = line.member("value")};
}

PlotSpec read_plot(const Value& item, const Scene& scene) {
  const Value plot = checked_map(item, {"measures", "against", "theory"});
  PlotSpec spec;
  read_member(plot, "measures", [&](const Value& list) {
    spec.measures = read_items(list, [](const Value& path) { return checked_text(path); });
    if (spec.measures.empty()) reject(list, R"(a list of paths such as "world.energy")");
  });
  spec.against = read_member(plot, "against", optional_text);
  spec.theory = read_list(plot, "theory", read_theory);
  update_plot_paths(spec, [&](std::string& path) {
    path = canonical_path(scene, path);
    return true;
  });
  return spec;
}

void read_states(const Value& list, Scene& scene) {
  for_each_item(list, [&](const Value& item) {
    scene.saved_states.push_back(std::make_shared<const SavedState>(read_saved_state(item)));
  });
  if (scene.saved_states.size() > 1 && scene.saved_states.size() != scene.compare.size()) {
    throw SceneError("", list, "must have one entry, or one for each pane of \"compare\"");
  }
}

void read_root(const Value& document, Scene& scene) {
  const Value root =
      checked_map(upgrade_scene(document), {"$schema", "format", "title", "about", "world", "view",
                                            "objects", "events", "compare", "plots", "state"});
  scene.title = read_member(root, "title", optional_text);
  scene.about = read_member(root, "about", optional_text);
  read_member(root, "world", [&](const Value& value) { read_settings(value, scene.world); });
  read_member(root, "view", [&](const Value& value) { read_settings(value, scene.view); });
  scene.objects = read_objects(root);
  check_follow_target(scene, scene.view);
  update_view_paths(scene.view, [&](std::string& path) {
    path = canonical_path(scene, path);
    return true;
  });
  check_key_sliders(scene, scene.view);
  scene.events =
      read_member(root, "events", [&](const Value& list) { return read_events(list, scene); });
  scene.compare =
      read_member(root, "compare", [&](const Value& list) { return read_compare(list, scene); });
  scene.plots = read_list(root, "plots", [&](const Value& item) { return read_plot(item, scene); });
  read_member(root, "state", [&](const Value& list) { read_states(list, scene); });
}

Scene read_scene_bytes(std::string bytes, std::string source) {
  Scene scene{.source = std::move(source)};
  const Value document = parse_json(std::move(bytes), scene.source,
                                    {{.key = "objects", .depth = 1, .max_items = max_objects},
                                     {.key = "positions", .depth = 3, .max_items = max_particles}});
  in_scene_file(scene.source, [&] { read_root(document, scene); });
  return scene;
}

}  // namespace

std::vector<Index> add_objects_from_json(Scene& scene, std::string_view json) {
  const std::string source = "added objects";
  const Value given = parse_json(json, source);
  const Value list = given.is_list() ? given : Value(Value::List{given});
  std::vector<SceneObject> objects;
  in_scene_file(source, [&] {
    objects = read_objects(Value::Map{{"objects", list}});
    for (const Value& item : list.list()) {
      const Value name = peek(item, "name");
      if (name.is_string()) check_name_is_free(name, index_of(scene, name.string()).has_value());
    }
  });
  return add_objects(scene, std::move(objects), false);
}

Scene read_scene(std::string_view json, std::string source) {
  return read_scene_bytes(std::string(json), std::move(source));
}

Scene read_scene_file(const std::filesystem::path& path) {
  constexpr std::size_t max_bytes_in_png = std::size_t{256} << 20;
  std::string bytes = read_file(path, max_scene_bytes);
  if (is_png(bytes)) bytes = read_embedded_scene(bytes, path.string(), max_bytes_in_png);
  return read_scene_bytes(std::move(bytes), path.string());
}

}  // namespace taut
