#include "app/model/add_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/editing.hpp"
#include "app/model/placement.hpp"
#include "io/errors.hpp"
#include "io/json.hpp"
#include "render/framing.hpp"
#include "render/numbers.hpp"
#include "scene/build.hpp"
#include "scene/edits.hpp"
#include "scene/materials.hpp"
#include "scene/object_transform.hpp"
#include "scene/objects/attachment_point.hpp"
#include "scene/references.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {
namespace {

constexpr auto catalogue_items = std::to_array<CatalogueItem>({
    {"Box", "Rigid", "body", "box", R"({"shape": "box", "size": [0.4, 0.4, 0.4]})"},
    {"Ball", "Rigid", "body", "ball", R"({"shape": "sphere", "radius": 0.2})"},
    {"Capsule", "Rigid", "body", "capsule",
     R"({"shape": "capsule", "radius": 0.15, "length": 0.5})"},
    {"Cylinder", "Rigid", "body", "cylinder",
     R"({"shape": "cylinder", "radius": 0.2, "length": 0.5})"},
    {"Wedge", "Rigid", "body", "wedge", R"({"shape": "hull"})"},
    {"Compound", "Rigid", "body", "compound", R"({"shape": "compound"})"},
    {"Rolling ball", "Rigid", "body", "ball",
     R"({"shape": "sphere", "radius": 0.2, "velocity": [1.5, 0, 0], "spin": [0, 0, -7.5],
         "rolling_resistance": 0.08})"},
    {"Rope", "Soft", "rope", "rope",
     R"({"from": [-0.75, 0, 0], "to": [0.75, 0, 0], "drag": 1.2, "pins": [0]})"},
    {"Cloth", "Soft", "cloth", "cloth",
     R"({"origin": [-0.75, 0.75, 0], "u": [1.5, 0, 0], "v": [0, -1.5, 0.1], "mass": 0.5,
         "drag": 1.2, "pins": [0, 20]})"},
    {"Balloon", "Soft", "balloon", "balloon", R"({"center": [0, 0, 0], "drag": 0.47})"},
    {"Ring of gas", "Soft", "ring", "ring", R"({"center": [0, 0, 0], "radius": 0.5})"},
    {"Box of sticks", "Soft", "box", "frame", R"({"center": [0, 0, 0], "size": [0.6, 0.6, 0.6]})"},
    {"Particles", "Soft", "particles", "particles",
     R"({"positions": [[-0.4, -0.3, 0], [0.4, -0.3, 0], [0, 0.4, 0]],
         "links": [[0, 1], [1, 2], [2, 0]]})"},
    {"Jelly", "Matter", "solid", "jelly",
     R"({"material": "jelly", "size": [0.4, 0.4, 0.4], "center": [0, 0, 0], "thickness": 0.004})"},
    {"Rubber ball", "Matter", "solid", "rubber",
     R"({"material": "rubber", "shape": "sphere", "center": [0, 0, 0], "thickness": 0.004})"},
    {"Clay", "Matter", "solid", "clay",
     R"({"material": "clay", "size": [0.4, 0.4, 0.4], "center": [0, 0, 0], "thickness": 0.004})"},
    {"Rod", "Matter", "rod", "rod",
     R"({"material": "nylon", "from": [-0.75, 0, 0], "to": [0.75, 0, 0], "radius": 0.008,
         "damping": 0.002, "clamps": [0]})"},
    {"Coil spring", "Matter", "rod", "coil",
     R"({"material": "steel", "from": [0, 0.3, 0], "to": [0, -0.3, 0], "radius": 0.004,
         "coil": {"turns": 8, "radius": 0.1}, "clamps": [0]})"},
    {"Water", "Matter", "water", "water",
     R"({"center": [0, 0, 0], "size": [0.6, 0.6, 0.6], "spacing": 0.05})"},
    {"Honey", "Matter", "water", "honey",
     R"({"material": "honey", "center": [0, 0, 0], "size": [0.4, 0.4, 0.4], "spacing": 0.05,
         "color": "#e0a020"})"},
    {"Tap", "Matter", "tap", "tap",
     R"({"position": [0, 0, 0], "radius": 0.056, "spacing": 0.05, "volume": 0.2, "recycle": true})"},
    {"Tank", "Matter", "body", "tank", R"({"shape": "compound", "fixed": true, "parts": [
        {"shape": "box", "size": [1.3, 0.05, 0.9], "position": [0, 0.025, 0]},
        {"shape": "box", "size": [0.05, 0.45, 0.9], "position": [-0.625, 0.275, 0]},
        {"shape": "box", "size": [0.05, 0.45, 0.9], "position": [0.625, 0.275, 0]},
        {"shape": "box", "size": [1.2, 0.45, 0.05], "position": [0, 0.275, -0.425]},
        {"shape": "box", "size": [1.2, 0.45, 0.05], "position": [0, 0.275, 0.425]}]})",
     true},
    // A force is for each kilogram of what it acts on.
    {"Spring", "Forces", "spring", "spring", "{}"},
    {"Steady force", "Forces", "force", "force", R"({"force": [6, 0, 0]})"},
    {"Oscillating force", "Forces", "force", "drive", R"({"force": [2, 0, 0], "frequency": 1})"},
    {"Thruster", "Forces", "force", "thruster", R"({"force": [0, 12, 0], "local": true})"},
    {"Pool", "Forces", "pool", "pool", "{}"},
    {"Crate on a ramp", "Machines", "body", "", R"([
        {"type": "body", "name": "crate", "size": [0.4, 0.24, 0.4], "rotation": [0, 0, -20],
         "position": [-0.599642, 0.399162, 0], "friction": 0.3, "static_friction": 0.6},
        {"type": "body", "name": "ramp", "size": [3, 0.1, 0.8], "rotation": [0, 0, -20],
         "fixed": true, "friction": 0.3, "static_friction": 0.6}])"},
    {"Pulley", "Machines", "body", "pulley",
     R"({"shape": "cylinder", "radius": 0.3, "length": 0.3, "rotation": [90, 0, 0], "fixed": true,
         "friction": 0})"},
    {"Wheel on an axle", "Machines", "body", "", R"([
        {"type": "body", "name": "wheel", "shape": "cylinder", "radius": 0.3, "length": 0.1,
         "rotation": [90, 0, 0]},
        {"type": "joint", "name": "axle", "kind": "hinge", "a": "wheel"}])"},
    {"Pair of gears", "Machines", "body", "", R"([
        {"type": "body", "name": "pinion", "shape": "cylinder", "radius": 0.2, "length": 0.1,
         "rotation": [90, 0, 0], "position": [-0.4, 0, 0]},
        {"type": "body", "name": "wheel", "shape": "cylinder", "radius": 0.4, "length": 0.1,
         "rotation": [90, 0, 0], "position": [0.2, 0, 0], "mass": 4},
        {"type": "joint", "name": "motor", "kind": "hinge", "a": "pinion",
         "motor": {"speed": 2, "torque": 5}},
        {"type": "joint", "name": "axle", "kind": "hinge", "a": "wheel"},
        {"type": "joint", "name": "gear", "kind": "gear", "a": "pinion", "b": "wheel"}])"},
    {"Rack and pinion", "Machines", "body", "", R"([
        {"type": "body", "name": "pinion", "shape": "cylinder", "radius": 0.2, "length": 0.1,
         "rotation": [90, 0, 0]},
        {"type": "body", "name": "rack", "size": [0.1, 1.6, 0.1], "position": [-0.25, 0.3, 0]},
        {"type": "joint", "name": "axle", "kind": "hinge", "a": "pinion"},
        {"type": "joint", "name": "guide", "kind": "slider", "a": "rack", "axis": [0, 1, 0],
         "spring": {"stiffness": 25}},
        {"type": "joint", "name": "gear", "kind": "gear", "a": "pinion", "b": "rack"}])"},
    {"Floor", "Ground and lab", "plane", "floor", "{}"},
    {"Terrain", "Ground and lab", "terrain", "terrain", "{}"},
    {"Label", "Ground and lab", "label", "label", "{}"},
});

// The world axis, x or z, that is nearest to the screen's horizontal.
Vec3 horizontal_axis(const Session& session) {
  const Vec3 right = ViewProjection(session.camera, {0, 0, 1, 1}).right();
  return std::abs(right.x) >= std::abs(right.z) ? Vec3(1, 0, 0) : Vec3(0, 0, 1);
}

// Zooms out until the object's centre is in view, or adding it would seem to do nothing.
void bring_into_view(Session& session, Index object) {
  const World& world = session.active_pane().world();
  if (session.following() || !has_particles_or_bodies(world.topology->objects[object])) return;
  const Aabb box = object_bounds(world, object);
  const Rect pane{0, 0, std::max(session.camera.aspect, 1.0), 1};
  constexpr int max_tries = 30;
  for (int i = 0; i < max_tries; ++i) {
    const std::optional<Vec2> pixel =
        ViewProjection(session.camera, pane).project((box.low + box.high) / 2.0);
    if (pixel && pane.contains(pane.center() + 1.25 * (*pixel - pane.center()))) return;
    session.camera.zoom(1.2, pane.center(), pane);
  }
}

// Round the particles and bodies that these would have, in a scene of their own.
std::optional<Aabb> bounds_alone(const Session& session, const std::vector<SceneObject>& objects) {
  std::vector<Index> all(objects.size());
  std::iota(all.begin(), all.end(), 0);
  return bounds_of(build_world({.objects = objects, .assets = session.comparison.scene().assets}),
                   all);
}

// A place must be free now, and also when the scene starts again. At the pointer, the nearest will
// do; otherwise things are put side by side.
Vec3 free_offset(const Session& session, const Aabb& box, const Vec3& preferred, bool at_pointer) {
  const World start =
      build_world(session.comparison.authored(), session.active_topology().terrains);
  const Vec3 right = horizontal_axis(session);
  const std::array directions{Vec3(0, 1, 0), right, -right, Vec3(0, -1, 0)};
  return find_free_offset(std::array{&session.active_pane().world(), &start}, box,
                          {.preferred = preferred,
                           .directions = at_pointer ? std::span(directions).subspan(0)
                                                    : std::span(directions).subspan(1, 2),
                           .gap = at_pointer ? 0.001 : 0.05});
}

// Water slows only what has drag. In air alone it is left at 0, as a textbook has it.
void give_drag(SceneObject& object) {
  Settings& settings = object.settings;
  const Value& given = settings.given();
  if (settings.find("drag") == nullptr || !given.member("drag").is_null() ||
      !supplied_by_material(settings, "drag").is_null() || given.member("fixed") == Value(true)) {
    return;
  }
  const bool is_round = given.member("shape") == Value("sphere") ||
                        object.type->name == "balloon" || object.type->fires;
  settings.set("drag", is_round ? 0.47 : 1.05);
}

// Of the highest level floor.
std::optional<double> floor_height(const Session& session) {
  std::optional<double> height;
  for (const Plane& plane : session.active_topology().planes) {
    if (plane.normal.y == 1) height = std::max(height.value_or(-infinity), plane.point.y);
  }
  return height;
}

// Without a place, it is deep enough to be seen above the floor.
void add_pool(Session& session, SceneObject pool, const std::optional<Place>& place) {
  if (session.active_topology().pool) throw InputError("A scene has one pool at most.");
  const Camera& camera = session.camera_in(0);
  double level = place ? place->point.y : camera.target.y;
  const double bottom = floor_height(session).value_or(-infinity);
  if (!place || level < bottom + 1e-3) level = std::max(level, bottom + camera.view_height() / 5);
  const double step = nice_ceiling(camera.view_height() / 100);
  pool.settings.set("level", round_for_saving(std::round(level / step) * step));
  Index created = 0;
  edit_scene(session, [&](Scene& scene) {
    std::ranges::for_each(scene.objects, give_drag);
    created = add_object(scene, std::move(pool));
  });
  session.select({.object = created});
}

// What is at `place`, or else is selected, or else the nearest thing that can move.
Index object_to_act_on(const Session& session, const std::optional<Place>& place, bool needs_body) {
  const World& world = session.active_pane().world();
  const Topology& topology = *world.topology;
  const auto can_move = [&](Index i) {
    if (i == no_index || session.comparison.scene().objects[i].type->connects) return false;
    const Object& object = topology.objects[i];
    return (!needs_body && !object.particles.empty()) ||
           (!object.bodies.empty() && !topology.bodies[object.bodies.front()].is_static);
  };
  const Index chosen = place ? place->object : session.annotations.selected.object;
  if (can_move(chosen)) return chosen;
  const Vec3 point = place ? place->point : session.camera_in(0).target;
  Index nearest = no_index;
  double least = infinity;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (!can_move(i) || std::ranges::count(session.shots, topology.objects[i].name) > 0) continue;
    const Aabb box = object_bounds(world, i);
    const double gap = distance(point, clamp(point, box.low, box.high));
    if (gap >= least) continue;
    least = gap;
    nearest = i;
  }
  if (nearest == no_index) throw InputError("First add a body that can move, such as a box.");
  return nearest;
}

// Each suits the mass that it acts on, and holds a single body by its centre. A spring hangs it
// from above, or from a place in empty space.
void add_spring_or_force(Session& session, SceneObject object, const std::optional<Place>& place) {
  const Index target =
      object_to_act_on(session, place, object.settings.given().member("local") == Value(true));
  const World start =
      build_world(session.comparison.authored(), session.active_topology().terrains);
  const Object& held = start.topology->objects[target];
  const double mass = mass_of_object(*start.topology, target);
  const bool is_spring = object.type->name == "spring";
  Settings& settings = object.settings;
  settings.set(is_spring ? "a" : "object", held.name);
  const bool at_place = place && place->object == target && held.bodies.size() != 1 &&
                        session.comparison.steps() == 0;
  if (at_place) settings.set(is_spring ? "from" : "at", to_value(round_for_saving(place->point)));
  if (is_spring) {
    const Aabb box = object_bounds(start, target);
    Vec3 top = at_place ? place->point : built_centre_of_mass(*start.topology, held);
    top.y = box.high.y + std::max(0.8, (box.high.y - box.low.y) / 2);
    settings.set(
        "to", to_value(round_for_saving(place && place->object == no_index ? place->point : top)));
    settings.set("stiffness", spring_constant_for(mass));
  } else {
    settings.set("force", to_value(round_for_saving(mass * settings.vector("force"))));
  }
  insert_object(session, std::move(object));
}

// Adds objects that belong together, and selects them. Returns the first.
Index insert_moved(Session& session, std::vector<SceneObject> objects, const Vec3& offset) {
  for (SceneObject& object : objects) transform_object(object, {.translation = offset});
  std::vector<Index> added;
  edit_scene(session, [&](Scene& scene) { added = add_objects(scene, std::move(objects)); });
  session.select_objects(added);
  return added.front();
}

void add_assembly(Session& session, const CatalogueItem& item, const std::optional<Place>& place) {
  std::vector<SceneObject> objects =
      read_scene(fmt::format(R"({{"format": 2, "objects": {}}})", item.settings),
                 std::string(item.label))
          .objects;
  if (session.active_topology().pool) std::ranges::for_each(objects, give_drag);
  Vec3 position = place ? place->point : round(session.camera_in(0).target * 10.0) / 10.0;
  if (item.on_ground) position.y = floor_height(session).value_or(0);
  const Vec3 offset = free_offset(session, bounds_alone(session, objects).value_or(Aabb{}),
                                  position, place && !item.on_ground);
  const Index first = insert_moved(session, std::move(objects), offset);
  if (!place) bring_into_view(session, first);
}

// Makes an object that can name another name the one at `place`, or else the selected one.
void add_connected(Session& session, SceneObject object, const std::optional<Place>& place) {
  const World& world = session.active_pane().world();
  const Index target = place ? place->object : session.annotations.selected.object;
  Vec3 point = place ? place->point : session.camera_in(0).target;
  const auto name = std::ranges::find_if(object.type->settings, &Setting::names_object);
  const std::optional<Aabb> now =
      target != no_index ? bounds_of(world, {&target, 1}) : std::nullopt;
  if (now && name != object.type->settings.end()) {
    const Value followed = world.topology->objects[target].name;
    object.settings.set(name->key, followed);
    // The settings describe the start, wherever the object is now.
    const Aabb start =
        object_bounds(build_world(session.comparison.authored(), world.topology->terrains), target);
    point = (start.low + start.high) / 2.0;
    if (object.settings.find("text") != nullptr) {
      object.settings.set("text", followed);
      point.y = start.high.y;
    }
  }
  transform_object(object, {.translation = point});
  insert_object(session, std::move(object));
}

}  // namespace

std::span<const CatalogueItem> catalogue() {
  static const std::vector items = [] {
    std::vector all(catalogue_items.begin(), catalogue_items.end());
    for (const AppHooks& hooks : app_hooks()) {
      for (const CatalogueItem& item : hooks.catalogue) {
        const auto last =
            std::ranges::find(all.rbegin(), all.rend(), item.category, &CatalogueItem::category);
        all.insert(last.base(), item);
      }
    }
    return all;
  }();
  return items;
}

void add_catalogue_item(Session& session, const CatalogueItem& item,
                        const std::optional<Place>& place) {
  if (item.settings.starts_with('[')) return add_assembly(session, item, place);
  SceneObject object = make_object(item.type, parse_json(item.settings, item.label).map());
  object.name = item.name;
  if (item.type == "pool") {
    add_pool(session, std::move(object), place);
  } else if (item.type == "spring" || item.type == "force") {
    add_spring_or_force(session, std::move(object), place);
  } else if (object.type->connects) {
    add_connected(session, std::move(object), place);
  } else if (place) {
    if (session.active_topology().pool) give_drag(object);
    paste_objects(session, {std::move(object)}, place);
  } else {
    add_in_view(session, std::move(object), item.on_ground);
  }
}

void add_in_view(Session& session, SceneObject object, bool on_ground) {
  if (session.active_topology().pool) give_drag(object);
  Vec3 offset(0);
  if (object.type->name != "plane" && object.type->name != "terrain") {
    const Aabb box = bounds_alone(session, {object}).value_or(Aabb{Vec3(0), Vec3(0)});
    Vec3 position = round(session.camera_in(0).target * 10.0) / 10.0;
    // A mesh's origin may be far from its middle.
    const bool is_mesh = object.settings.find("file") != nullptr;
    if (is_mesh) position -= round((box.low + box.high) * 5.0) / 10.0;
    if (is_mesh) position.y = std::max(position.y, -box.low.y);
    if (on_ground) position.y = floor_height(session).value_or(0) - (is_mesh ? box.low.y : 0);
    offset = free_offset(session, box, position, false);
  }
  bring_into_view(session, insert_moved(session, {std::move(object)}, offset));
}

std::vector<SceneObject> copy_selection(const Session& session) {
  selected_index(session);
  const Scene scene = session.comparison.authored();
  std::vector<SceneObject> copies;
  for (const Index i : self_contained_part(scene, session.selection()))
    copies.push_back(scene.objects[i]);
  if (copies.empty()) throw InputError("To copy that, select what it is attached to as well.");
  return copies;
}

void paste_objects(Session& session, std::vector<SceneObject> objects,
                   const std::optional<Place>& place) {
  if (objects.empty()) throw InputError("Copy something first.");
  Vec3 offset = horizontal_axis(session);
  if (const std::optional<Aabb> box = bounds_alone(session, objects)) {
    const Vec3 to_place = place ? place->point - (box->low + box->high) / 2.0 : Vec3(0);
    offset = free_offset(session, *box, to_place, place.has_value());
  } else if (place) {
    offset = place->point - position_of(objects.front()).value_or(Vec3(0));
  }
  const Index first = insert_moved(session, std::move(objects), offset);
  if (!place) bring_into_view(session, first);
}

void duplicate_selection(Session& session) {
  paste_objects(session, copy_selection(session));
}

Scene empty_scene() {
  return read_scene(R"({"view": {"projection": "flat", "target": [0, 1.5, 0], "distance": 7}})",
                    "untitled");
}

}  // namespace taut::app
