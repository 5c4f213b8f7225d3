#include "app/model/editing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/model/settings_editor.hpp"
#include "io/errors.hpp"
#include "lab/variants.hpp"
#include "render/framing.hpp"
#include "scene/compounds.hpp"
#include "scene/edits.hpp"
#include "scene/resolution.hpp"
#include "scene/setting.hpp"
#include "scene/setting_paths.hpp"

namespace taut::app {
namespace {

// A step costs a few dozen bytes for each object, so a huge scene keeps fewer steps.
constexpr std::size_t max_undo_steps = 1000;
constexpr std::size_t max_undo_objects = 2'000'000;

// `scene` with the camera and theme of `viewer`, since camera moves are not undoable edits.
Scene with_camera_of(Scene scene, const Scene& viewer) {
  for (const Setting& setting : viewer.view.declarations()) {
    const Value& value = viewer.view.given().member(setting.key);
    const bool follows =
        setting.key == "follow" && (!value.is_string() || index_of(scene, value.string()));
    if (follows || setting.key == "theme" || is_camera_key(setting.key)) {
      if (scene.view.given().member(setting.key) != value) scene.view.set(setting.key, value);
    }
  }
  return scene;
}

// Whether differences() lists every difference between the two.
bool only_settings_differ(const Scene& from, Scene to) {
  if (from.objects.size() != to.objects.size() || !from.compare.empty()) return false;
  to.world = from.world;
  to.view = from.view;
  for (std::size_t i = 0; i < to.objects.size(); ++i) {
    to.objects[i].settings = from.objects[i].settings;
  }
  return describe_edit(from, to).empty();
}

// A single setting is restored as a slider change, which keeps the timeline.
void restore(Session& session, const Scene& target) {
  const Scene now = session.comparison.authored();
  Scene scene = with_camera_of(target, now);
  if (only_settings_differ(now, scene)) {
    if (const std::vector<Change> changes = differences(now, scene); changes.size() == 1) {
      session.comparison.apply(changes.front());
      return;
    }
  }
  session.revise(std::move(scene));
}

void step_history(Session& session, std::deque<UndoStack::Step>& from,
                  std::deque<UndoStack::Step>& to, std::string_view verb, std::string_view done) {
  end_undo_step(session);
  if (from.empty()) {
    session.notices.show_info(fmt::format("There is nothing to {}.", verb));
    return;
  }
  session.stop_driving();
  UndoStack::Step inverse{from.back().label, session.comparison.authored()};
  restore(session, from.back().scene);
  session.comparison.take_scene_before_edit();
  session.notices.show_info(fmt::format("{}: {}", done, inverse.label));
  from.pop_back();
  to.push_back(std::move(inverse));
}

std::string default_event_target(const Session& session, EventKind kind) {
  const std::vector<std::string> targets = event_targets(session, kind);
  if (targets.empty()) {
    throw InputError(kind == EventKind::cut ? "Nothing in this scene has links to cut."
                                            : "Nothing in this scene can be fired.");
  }
  const SceneObject* selected = session.selected_object();
  const bool eligible = selected != nullptr && std::ranges::count(targets, selected->name) > 0;
  return eligible ? selected->name : targets.front();
}

Cut default_cut(const Session& session) {
  const std::string name = default_event_target(session, EventKind::cut);
  const Topology& topology = session.active_topology();
  const std::vector<Index>& links =
      topology.objects[index_of(session.comparison.scene(), name).value_or(0)].links;
  const auto selected = std::ranges::find(links, session.annotations.selected.link);
  const auto link = selected != links.end() ? selected - links.begin() : std::ssize(links) / 2;
  return {name, static_cast<double>(link)};
}

// The key that a new event most likely changes. Lists rank low, since they are hard to type.
std::string_view default_key(const Settings& settings) {
  const auto rank = [&](const Setting& setting) {
    if (!setting.live || !applies(settings, setting)) return 3;
    if (setting.key == "mass" || setting.key == "gravity") return 0;
    return setting.kind == Kind::number ? 1 : 2;
  };
  return std::ranges::min_element(settings.declarations(), {}, rank)->key;
}

}  // namespace

std::optional<Aabb> bounds_of(const World& world, std::span<const Index> objects) {
  std::optional<Aabb> bounds;
  for (const Index i : objects) {
    if (!has_particles_or_bodies(world.topology->objects[i])) continue;
    const Aabb own = object_bounds(world, i);
    bounds = merged(bounds.value_or(own), own);
  }
  return bounds;
}

double mass_of_object(const Topology& topology, Index object) {
  double mass = particle_mass(topology, topology.objects[object]);
  for (const Index body : topology.objects[object].bodies) mass += topology.bodies[body].mass;
  return mass;
}

Index selected_index(const Session& session) {
  if (session.selected_object() == nullptr) throw InputError("Select an object first.");
  return session.annotations.selected.object;
}

void edit_scene(Session& session, const std::function<void(Scene&)>& edit) {
  session.stop_driving();
  Scene scene = session.comparison.authored();
  edit(scene);
  session.revise(std::move(scene));
}

Index insert_object(Session& session, SceneObject object) {
  Index created = 0;
  edit_scene(session, [&](Scene& scene) { created = add_object(scene, std::move(object)); });
  session.select({.object = created});
  return created;
}

void delete_selection(Session& session) {
  const Index first = selected_index(session);
  const std::vector<Index> objects = session.selection();
  const std::string name = objects.size() == 1 ? session.comparison.scene().objects[first].name
                                               : fmt::format("{} objects", objects.size());
  const auto count = [&] {
    return session.comparison.scene().objects.size() + session.comparison.scene().events.size();
  };
  const std::size_t before = count();
  edit_scene(session, [&](Scene& scene) { remove_objects(scene, objects); });
  const std::size_t others = before - count() - objects.size();
  session.notices.show_info(
      others == 0
          ? fmt::format("Deleted {}.", name)
          : fmt::format("Deleted {}, and {} that needed {}.", name,
                        others == 1 ? "an attachment, joint or event"
                                    : fmt::format("{} attachments, joints or events", others),
                        objects.size() == 1 ? "it" : "them"));
}

std::vector<Index> selected_for_tuning(const Session& session) {
  std::vector<Index> objects = session.selection();
  const auto connects = [&](Index i) {
    return session.comparison.scene().objects[i].type->connects;
  };
  if (!std::ranges::all_of(objects, connects)) std::erase_if(objects, connects);
  return objects;
}

bool can_combine_selection(const Session& session) {
  return can_combine(session.comparison.scene(), selected_for_tuning(session));
}

void combine_selection(Session& session) {
  if (!can_combine_selection(session))
    throw InputError("To combine, select two or more bodies, such as boxes and balls.");
  const std::vector<Index> bodies = selected_for_tuning(session);
  Index combined = 0;
  edit_scene(session, [&](Scene& scene) { combined = combine_bodies(scene, bodies); });
  session.select({.object = combined});
  session.notices.show_info(
      fmt::format("Combined {} bodies into {}.", bodies.size(), session.selected_object()->name));
}

std::vector<const Setting*> common_settings_of_selection(const Session& session) {
  const std::vector<SceneObject>& objects = session.comparison.scene().objects;
  const std::vector<Index> selected = selected_for_tuning(session);
  std::vector<const Setting*> common;
  if (selected.empty()) return common;
  for (const Setting& setting : objects[selected.front()].type->settings) {
    const auto has_it = [&](Index i) {
      const Setting* own = objects[i].settings.find(setting.key);
      return own != nullptr && own->live && own->kind == setting.kind &&
             applies(objects[i].settings, *own);
    };
    if (setting.kind <= Kind::text && std::ranges::all_of(selected, has_it))
      common.push_back(&setting);
  }
  return common;
}

void set_on_selection(Session& session, std::string_view key, const Value& value) {
  const std::vector<Index> selected = selected_for_tuning(session);
  edit_scene(session, [&](Scene& scene) {
    for (const Index i : selected) scene.objects[i].settings.set(key, value);
  });
}

void set_from_control(Session& session, const std::string& path,
                      const std::optional<Value>& value) {
  const Scene& now = session.comparison.scene();
  const std::optional<Index> object = index_of(now, object_in_path(now, path));
  const SettingsEditor editor(session);
  if (object && !session.edited_pane && is_resolution(setting_at(now, path))) {
    const std::string_view key = setting_at(now, path).key;
    const Value next = value.value_or(editor.initial_value(path));
    edit_scene(session, [&](Scene& scene) { change_resolution(scene, *object, key, next); });
    return;
  }
  if (!value) {
    editor.reset(path);
    return;
  }
  editor.set(path, *value);
  const Setting* mass =
      object ? session.comparison.scene().objects[*object].settings.find("mass") : nullptr;
  if (mass != nullptr && path.ends_with(".material") && *value != Value("none"))
    editor.set(path.substr(0, path.rfind('.')) + ".mass", {});
}

void rename_selection(Session& session, const std::string& name) {
  const Index object = selected_index(session);
  if (name == session.selected_object()->name) return;
  edit_scene(session, [&](Scene& scene) { rename_object(scene, object, name); });
}

void end_undo_step(Session& session) {
  std::optional<Scene> before = session.comparison.take_scene_before_edit();
  if (!before) return;
  const Scene now = session.comparison.authored();
  std::string label = describe_edit(with_camera_of(*before, now), now);
  if (label.empty()) return;
  UndoStack& stack = session.undo_stack;
  stack.redo.clear();
  stack.undo.push_back({std::move(label), std::move(*before)});
  const std::size_t limit = std::min(max_undo_steps, max_undo_objects / (now.objects.size() + 1));
  while (stack.undo.size() > limit) stack.undo.pop_front();
}

void undo_edit(Session& session) {
  step_history(session, session.undo_stack.undo, session.undo_stack.redo, "undo", "Undone");
}

void redo_edit(Session& session) {
  step_history(session, session.undo_stack.redo, session.undo_stack.undo, "redo", "Redone");
}

std::vector<std::string> event_targets(const Session& session, EventKind kind) {
  std::vector<std::string> names;
  if (kind == EventKind::set) names.emplace_back("world");
  const std::vector<SceneObject>& objects = session.comparison.scene().objects;
  for (Index i = 0; i < objects.size(); ++i) {
    const bool eligible =
        kind == EventKind::cut    ? !session.active_topology().objects[i].links.empty()
        : kind == EventKind::fire ? objects[i].type->fires
                                  : std::ranges::any_of(objects[i].type->settings, &Setting::live);
    if (eligible) names.push_back(objects[i].name);
  }
  if (kind == EventKind::set) names.emplace_back("view");
  return names;
}

const Settings& settings_of(const Scene& scene, const std::string& owner) {
  if (const std::optional<Index> object = index_of(scene, owner))
    return scene.objects[*object].settings;
  return owner == "view" ? scene.view : scene.world;
}

Change default_change(const Scene& scene, const std::string& owner, std::string_view key) {
  if (key.empty()) key = default_key(settings_of(scene, owner));
  const std::string path = fmt::format("{}.{}", owner, key);
  return {path, effective_value_at(scene, path)};
}

void insert_event(Session& session, EventKind kind) {
  const double now = session.comparison.time();
  Event event{.at = now == 0 ? 1 : std::ceil(10 * now) / 10};
  switch (kind) {
    case EventKind::set:
      event.change =
          default_change(session.comparison.scene(), default_event_target(session, kind));
      break;
    case EventKind::cut:
      event.cut = default_cut(session);
      break;
    case EventKind::blast:
      event.blast = Blast{.point = round(10.0 * session.camera.target) / 10.0, .speed = 5};
      break;
    case EventKind::fire:
      event.fire = Fire{default_event_target(session, kind)};
      break;
  }
  edit_scene(session, [&](Scene& scene) { add_event(scene, event); });
}

void replace_event(Session& session, std::size_t index, const Event& event) {
  edit_scene(session, [&](Scene& scene) {
    add_event(scene, event);  // which checks it
    scene.events = session.comparison.authored().events;
    scene.events.at(index) = event;
    std::ranges::stable_sort(scene.events, {}, &Event::at);
  });
}

void remove_event(Session& session, std::size_t index) {
  edit_scene(session, [&](Scene& scene) {
    scene.events.erase(scene.events.begin() + static_cast<std::ptrdiff_t>(index));
  });
}

}  // namespace taut::app
