#include "app/model/editing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/errors.hpp"
#include "lab/variants.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "scene/edits.hpp"
#include "scene/object_transform.hpp"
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

Index edit_and_select(Session& session, const std::function<Index(Scene&)>& edit) {
  Index created = 0;
  edit_scene(session, [&](Scene& scene) { created = edit(scene); });
  session.select({.object = created});
  return created;
}

// Where the ray from `toward` to a point inside a body hits the body's surface.
Vec3 surface_point_toward(const Topology& topology, const PickedPoint& picked, const Vec3& toward) {
  if (picked.body == no_index || toward == picked.point) return picked.point;
  const Body& body = topology.bodies[picked.body];
  const Vec3 out = normalize(toward - picked.point);
  const Vec3 outside = picked.point + 3 * bounding_radius(body.shape) * out;
  const std::optional<RayHit> hit = cast_ray(outside, -out, body.shape, body.initial_pose);
  return hit ? round_for_saving(outside - hit->distance * out) : picked.point;
}

// The last particle is written -1, so that it stays the last if their number changes.
int particle_number(const Topology& topology, const PickedPoint& picked) {
  const bool last = picked.particle + 1 == topology.objects[picked.object].particles.size();
  return last ? -1 : static_cast<int>(picked.particle);
}

SceneObject make_attachment(const Topology& topology, const std::string& name, int particle,
                            const PickedPoint& target) {
  SceneObject attachment = make_object(
      "tie",
      {{"object", name}, {"particle", particle}, {"to", topology.objects[target.object].name}});
  if (target.particle != no_index)
    attachment.settings.set("to_particle", particle_number(topology, target));
  return attachment;
}

bool is_unconstrained(const Topology& topology, Index object) {
  const auto belongs = [&](Index body) {
    return body != no_index && topology.bodies[body].object == object;
  };
  return !topology.bodies[topology.objects[object].bodies.front()].is_static &&
         std::ranges::none_of(topology.attachments,
                              [&](const Attachment& each) { return belongs(each.other.body); }) &&
         std::ranges::none_of(topology.joints, [&](const Joint& joint) {
           return joint.object != object && (belongs(joint.a) || belongs(joint.b));
         });
}

void align_for_attachment(Scene& scene, const Topology& topology, const PickedPoint& particle,
                          PickedPoint body) {
  SceneObject& owner = scene.objects[particle.object];
  const std::vector<Index>& particles = topology.objects[particle.object].particles;
  const bool last = particle.particle + 1 == particles.size();
  const bool rope_end = owner.type->name == "rope" && (last || particle.particle == 0);
  if (is_unconstrained(topology, body.object)) {
    // In line with the rope, and by its middle, so that it hangs straight.
    const Vec3 inward =
        rope_end ? topology.particles[particles[last ? particle.particle - 1 : 1]].rest_position -
                       particle.point
                 : Vec3(0, 1, 0);
    body.point = topology.bodies[body.body].initial_pose.position;
    const Vec3 anchor = surface_point_toward(topology, body, body.point + inward);
    transform_object(scene.objects[body.object], {.translation = particle.point - anchor});
  } else if (rope_end) {
    const Vec3 other_end = owner.settings.vector(last ? "from" : "to");
    move_rope_end(owner, last, surface_point_toward(topology, body, other_end));
  }
}

SceneObject make_joint(const Topology& topology, const PickedPoint& a, const PickedPoint& b) {
  const bool two_bodies = b.body != no_index;
  const Vec3 anchor = two_bodies ? (surface_point_toward(topology, a, b.point) +
                                    surface_point_toward(topology, b, a.point)) /
                                       2.0
                                 : b.point;
  SceneObject joint = make_object("joint", {{"a", topology.objects[a.object].name}});
  if (two_bodies) joint.settings.set("b", topology.objects[b.object].name);
  joint.settings.set("anchor", to_value(round_for_saving(anchor)));
  return joint;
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
  return edit_and_select(session,
                         [&](Scene& scene) { return add_object(scene, std::move(object)); });
}

void delete_selection(Session& session) {
  const Index object = selected_index(session);
  const std::string name = session.selected_object()->name;
  const auto count = [&] {
    return session.comparison.scene().objects.size() + session.comparison.scene().events.size();
  };
  const std::size_t before = count();
  edit_scene(session, [&](Scene& scene) { remove_object(scene, object); });
  const std::size_t others = before - count() - 1;
  session.notices.show_info(
      others == 0
          ? fmt::format("Deleted {}.", name)
          : fmt::format("Deleted {}, and {} that needed it.", name,
                        others == 1 ? "an attachment, joint or event"
                                    : fmt::format("{} attachments, joints or events", others)));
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

void create_rope(Session& session, const PickedPoint& from, const PickedPoint& to) {
  const Topology& topology = session.active_topology();
  const Vec3 first = surface_point_toward(topology, from, to.point);
  const Vec3 last = surface_point_toward(topology, to, from.point);
  const double length = distance(first, last);
  if (length < 1e-4) throw InputError("A rope needs two ends that are apart.");

  const bool far_end_fixed =
      to.on_ground || (to.body != no_index && topology.bodies[to.body].is_static) ||
      (to.particle != no_index &&
       topology.particles[topology.objects[to.object].particles[to.particle]].pinned);
  Value::List pins;
  if (from.on_ground || (from.object == no_index && (!far_end_fixed || to.on_ground))) {
    pins.emplace_back(0);
  }
  if (to.on_ground) pins.emplace_back(-1);
  constexpr double spacing = 0.1;         // m
  constexpr double linear_density = 0.1;  // kg/m
  SceneObject rope = make_object(
      "rope", {{"from", to_value(first)},
               {"to", to_value(last)},
               {"particles", std::clamp(std::round(length / spacing) + 1, 8.0, 100.0)},
               {"mass", std::max(std::round(1000 * linear_density * length), 1.0) / 1000}});
  if (!pins.empty()) rope.settings.set("pins", pins);
  edit_and_select(session, [&](Scene& scene) {
    const Index created = add_object(scene, rope);
    const std::string name = scene.objects[created].name;
    if (from.object != no_index) add_object(scene, make_attachment(topology, name, 0, from));
    if (to.object != no_index) add_object(scene, make_attachment(topology, name, -1, to));
    return created;
  });
}

void connect_points(Session& session, const PickedPoint& first, const PickedPoint& second) {
  const Topology& topology = session.active_topology();
  const bool in_order =
      first.particle != no_index || (first.object != no_index && second.particle == no_index);
  const PickedPoint& a = in_order ? first : second;
  const PickedPoint& b = in_order ? second : first;
  if (a.object == no_index) throw InputError("Click two things to join them.");
  if (a.particle != no_index && b.object == no_index) {
    throw InputError("To hold a particle in place, use the pin tool.");
  }
  if (a.object == b.object && a.particle == b.particle) {
    throw InputError("A thing cannot be joined to itself.");
  }
  edit_and_select(session, [&](Scene& scene) {
    if (a.particle == no_index) return add_object(scene, make_joint(topology, a, b));
    if (b.body != no_index) align_for_attachment(scene, topology, a, b);
    const std::string name = scene.objects[a.object].name;
    return add_object(scene, make_attachment(topology, name, particle_number(topology, a), b));
  });
}

void create_path(Session& session, const PickedPoint& target, std::span<const Vec3> stroke,
                 bool closed) {
  const Topology& topology = session.active_topology();
  if (target.object == no_index) throw InputError("Start a path on a pin, a particle or a body.");
  const Object& object = topology.objects[target.object];
  Value::List points;
  for (const Vec3& point : stroke.subspan(1))
    points.push_back(to_value(round_for_saving(point - stroke.front())));
  SceneObject path = make_object("path", {{"object", object.name}, {"points", points}});
  if (closed) path.settings.set("repeat", "loop");

  std::vector<Index> moved;
  if (target.particle != no_index) {
    moved = {object.particles[target.particle]};
    if (topology.particles[moved.front()].pinned && !object.triangles.empty()) {
      moved = object.particles;
    } else {
      path.settings.set("particles", Value::List{particle_number(topology, target)});
    }
  }
  const auto existing = std::ranges::find_if(topology.trajectories, [&](const auto& trajectory) {
    return target.body != no_index
               ? trajectory->body == target.body
               : std::ranges::find_first_of(moved, trajectory->particles) != moved.end();
  });
  edit_and_select(session, [&](Scene& scene) {
    if (existing == topology.trajectories.end()) return add_object(scene, path);
    for (const char* key : {"points", "repeat"}) {
      scene.objects[(*existing)->object].settings.set(key, path.settings.given().member(key));
    }
    return (*existing)->object;
  });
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
