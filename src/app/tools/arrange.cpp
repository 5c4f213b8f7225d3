#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <utility>

#include "app/model/editing.hpp"
#include "app/tools/editor_tools.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "render/parts.hpp"
#include "scene/object_transform.hpp"
#include "scene/objects/rope.hpp"
#include "scene/references.hpp"

namespace taut::app {
namespace {

// A handle of the transform gizmo, which translates, rotates and scales the selection.
struct GizmoHandle {
  enum class Kind : std::uint8_t {
    control_point,    // of a rope or a path, a spring's end, or where a force acts
    translate_plane,  // in the plane that faces the camera
    scale,
    translate_axis,  // along an axis
    rotate,          // about an axis
  };

  Kind kind = Kind::translate_plane;
  int number = 0;  // of the axis or the control point
  Vec3 centre{0};
  ToolOverlay overlay;
};

using Kind = GizmoHandle::Kind;

// In units of the pointer's pick radius.
constexpr double arrow_start = 1.6;
constexpr double arrow_end = 6;
constexpr double ring_radius = 7.6;

constexpr std::array translate_names{"move x", "move y", "move z"};
constexpr std::array rotate_names{"turn x", "turn y", "turn z"};

Vec3 axis_of(int number) {
  Vec3 axis(0);
  axis[number] = 1;
  return axis;
}

// Where an object acts, if it is an applied force.
std::optional<Vec3> force_point_of(const World& world, Index object) {
  const std::vector<AppliedForce>& forces = world.topology->applied_forces;
  const auto found = std::ranges::find(forces, object, &AppliedForce::object);
  if (found == forces.end()) return std::nullopt;
  return round_for_saving(point_of_action(snapshot_of(world), *found));
}

// Its `from` and its `to`, also where those are left to their defaults.
std::vector<Vec3> ends_of_spring(const World& world, Index object, const Settings& settings) {
  const Topology& topology = *world.topology;
  const Object& spring = topology.objects[object];
  const auto ends = spring_ends(snapshot_of(world), spring);
  if (!ends) return {};
  const bool swapped =
      !spring.links.empty() &&
      topology.objects[topology.particles[topology.links[spring.links.front()].a].object].name !=
          settings.text("a");
  return {ends->at(swapped ? 1 : 0), ends->at(swapped ? 0 : 1)};
}

std::vector<Vec3> control_points_of(const Session& session, const SceneObject& object) {
  if (is_laid_between_ends(object)) return rope_path(object.settings);
  const World& world = session.active_pane().world();
  const Index index = session.annotations.selected.object;
  if (object.type->name == "spring") return ends_of_spring(world, index, object.settings);
  if (const std::optional<Vec3> point = force_point_of(world, index)) return {*point};
  std::vector<Vec3> control_points;
  const Topology& topology = session.active_topology();
  for (const auto& trajectory : topology.trajectories) {
    if (trajectory->object != index) continue;
    const Vec3 start = start_of(topology, *trajectory);
    for (const Value& point : object.settings.value("points").list()) {
      control_points.push_back(start + to_vector(point));
    }
  }
  return control_points;
}

std::vector<Vec3> ring_about(const Vec3& centre, int axis, double radius) {
  constexpr int segments = 64;
  std::vector<Vec3> ring;
  for (int i = 0; i <= segments; ++i) {
    // It starts clear of the other handles.
    const double angle = 2 * std::numbers::pi * (i + 0.5) / segments + 2.3;
    ring.push_back(centre + radius * (std::cos(angle) * axis_of((axis + 1) % 3) +
                                      std::sin(angle) * axis_of((axis + 2) % 3)));
  }
  return ring;
}

double distance_to(const ToolOverlay& overlay, Vec2 pixel) {
  double nearest = infinity;
  for (std::size_t i = 0; i < overlay.points.size(); ++i) {
    const Vec2 next = overlay.points[std::min(i + 1, overlay.points.size() - 1)];
    nearest = std::min(nearest, distance_to_segment(pixel, overlay.points[i], next));
  }
  return nearest;
}

constexpr double rotation_snap = 5;  // degrees
constexpr double scale_snap = 0.05;

// Closest point of two lines (Ericson 2005): the distance t along the unit `axis` a that is nearest
// to a ray of origin o and unit direction d is t = (o − origin)·p / (a·p), with p = a − d(a·d).
// The denominator is clamped for nearly parallel lines.
double closest_along_axis(const Vec3& origin, const Vec3& axis, const Ray& ray) {
  const Vec3 across = axis - ray.direction * dot(axis, ray.direction);
  return dot(ray.origin - origin, across) / std::max(dot(axis, across), 1e-6);
}

// Ray-plane intersection, as an offset from `centre`, which is on the plane.
Vec3 offset_in_plane(const Vec3& centre, const Vec3& normal, const Ray& ray) {
  if (std::abs(dot(ray.direction, normal)) < 1e-9) return ray.direction;
  return intersect_plane(ray, centre, normal) - centre;
}

void move_control_point(SceneObject& object, const GizmoHandle& control_point, const Vec3& offset) {
  const auto move_item = [&](std::string_view key, std::size_t index) {
    Value::List points = object.settings.value(key).list();
    points.at(index) = to_value(round_for_saving(to_vector(points.at(index)) + offset));
    object.settings.set(key, points);
  };
  const auto number = static_cast<std::size_t>(control_point.number);
  const Vec3 moved = round_for_saving(control_point.centre + offset);
  if (object.type->name == "path") {
    move_item("points", number);
  } else if (object.type->name == "force") {
    object.settings.set("particle", {});
    object.settings.set("at", to_value(moved));
  } else if (object.type->name == "spring") {
    object.settings.set(number == 0 ? "from" : "to", to_value(moved));
  } else if (number == 0 || number + 1 == rope_path(object.settings).size()) {
    move_rope_end(object, number > 0, moved);
  } else {
    move_item("through", number - 1);
  }
}

// The pivot of rotation and scaling; none for what has no position, such as an attachment.
std::optional<Vec3> pivot_of(const Session& session, std::span<const Index> objects) {
  const World& world = session.active_pane().world();
  if (objects.size() == 1) {
    if (world.topology->objects[objects.front()].is_spring) return std::nullopt;  // only its ends
    if (const std::optional<Vec3> point = force_point_of(world, objects.front())) return point;
  }
  const std::optional<Vec3> own =
      position_of(session.active_pane().scene().objects[objects.front()]);
  if (own && objects.size() == 1 && world.topology->objects[objects.front()].particles.empty())
    return own;
  const std::optional<Aabb> box = bounds_of(world, objects);
  return box ? round_for_saving((box->low + box->high) / 2.0) : own;
}

// Those whose middle is in a rectangle, with the joints and the like among them.
std::vector<Index> objects_within(const Session& session, const ViewProjection& projection,
                                  Vec2 low, Vec2 high) {
  const Scene& scene = session.comparison.scene();
  std::vector<Index> found;
  for (Index i = 0; i < scene.objects.size(); ++i) {
    const bool is_drawn = has_particles_or_bodies(session.active_topology().objects[i]) ||
                          scene.objects[i].type->name == "label";
    const std::optional<Vec3> middle = is_drawn ? pivot_of(session, {&i, 1}) : std::nullopt;
    const std::optional<Vec2> pixel = middle ? projection.project(*middle) : std::nullopt;
    if (pixel && clamp(*pixel, low, high) == *pixel) found.push_back(i);
  }
  return with_connections(scene, found);
}

// The selection's handles, at a constant screen size. Earlier ones take priority in picking.
std::vector<GizmoHandle> gizmo_handles(const Session& session, const Pointer& pointer) {
  std::vector<GizmoHandle> handles;
  const SceneObject* object = session.selected_object();
  if (object == nullptr || session.comparison.steps() != 0) return handles;
  const ViewProjection projection = pointer.projection(session);
  const auto add = [&](Kind kind, int number, const Vec3& centre, const std::vector<Vec3>& points,
                       ToolOverlay::Shape shape, std::string_view name) {
    const bool axial = kind == Kind::translate_axis || kind == Kind::rotate;
    ToolOverlay overlay =
        project_overlay(projection, points, shape,
                        axial ? static_cast<ToolOverlay::Tint>(number) : ToolOverlay::Tint::plain);
    overlay.name = name;
    if (overlay.points.size() == points.size())
      handles.push_back({kind, number, centre, std::move(overlay)});
  };
  const std::vector<Index> selection = session.selection();
  const bool several = selection.size() > 1;
  int count = 0;
  for (const Vec3& control_point :
       several ? std::vector<Vec3>() : control_points_of(session, *object)) {
    add(Kind::control_point, count++, control_point, {control_point}, ToolOverlay::Shape::dots,
        "knob");
  }

  const std::optional<Vec3> pivot = pivot_of(session, selection);
  if (!pivot) return handles;
  SupportedTransforms freedoms =
      several ? SupportedTransforms{true, glm::bvec3(true), true} : supported_transforms(*object);
  // A force is moved by its dot, and arrows would be taken for its own.
  if (!several && object->type->name == "force") freedoms.can_translate = false;
  const double unit = pointer.pick_radius * projection.metres_per_pixel(projection.depth(*pivot));
  if (freedoms.can_translate)
    add(Kind::translate_plane, 0, *pivot, {*pivot}, ToolOverlay::Shape::dots, "slide");
  if (freedoms.can_scale) {
    const Vec3 corner = *pivot + 7 * unit * (projection.right() + projection.up());
    add(Kind::scale, 0, *pivot, {corner}, ToolOverlay::Shape::square, "scale");
  }
  // Arrows that point at the camera, and rings seen edge on, are left out, since a drag on them is
  // ill-conditioned.
  for (int i = 0; freedoms.can_translate && i < 3; ++i) {
    if (std::abs(projection.forward()[i]) > 0.97) continue;
    const Vec3 direction = unit * axis_of(i);
    add(Kind::translate_axis, i, *pivot,
        {*pivot + arrow_start * direction, *pivot + arrow_end * direction},
        ToolOverlay::Shape::arrow, translate_names.at(i));
  }
  for (int i = 0; i < 3; ++i) {
    if (!freedoms.can_rotate[i] || std::abs(projection.forward()[i]) < 0.15) continue;
    add(Kind::rotate, i, *pivot, ring_about(*pivot, i, ring_radius * unit),
        ToolOverlay::Shape::line, rotate_names.at(i));
  }
  return handles;
}

std::optional<GizmoHandle> gizmo_handle_under(const Session& session, const Pointer& pointer) {
  for (GizmoHandle& handle : gizmo_handles(session, pointer)) {
    const double radius = pointer.pick_radius * (handle.overlay.points.size() == 1 ? 0.9 : 0.6);
    if (distance_to(handle.overlay, pointer.pixel) < radius) return std::move(handle);
  }
  return std::nullopt;
}

// The transform that a drag of `handle` from the pixel `pressed` to `pixel` asks for.
SimilarityTransform placement_for(const GizmoHandle& handle, Vec2 pressed,
                                  const ViewProjection& projection, Vec2 pixel) {
  const Vec3& centre = handle.centre;
  const Vec2 centre_pixel = projection.project(centre).value_or(pressed);
  SimilarityTransform placement{.pivot = centre};
  const Vec3 axis = axis_of(handle.number % 3);
  switch (handle.kind) {
    case Kind::control_point:
    case Kind::translate_plane:
      placement.translation = round_for_saving(
          point_on_work_plane(projection, centre_pixel + pixel - pressed, centre, centre) - centre);
      break;
    case Kind::translate_axis: {
      const double travel = closest_along_axis(centre, axis, projection.ray(pixel)) -
                            closest_along_axis(centre, axis, projection.ray(pressed));
      placement.translation = axis * snap(travel, projection, projection.depth(centre));
      break;
    }
    case Kind::rotate: {
      const Vec3 from = offset_in_plane(centre, axis, projection.ray(pressed));
      const Vec3 to = offset_in_plane(centre, axis, projection.ray(pixel));
      const double angle = glm::degrees(std::atan2(dot(cross(from, to), axis), dot(from, to)));
      placement.rotation =
          angleAxis(glm::radians(std::round(angle / rotation_snap) * rotation_snap), axis);
      break;
    }
    case Kind::scale: {
      const Vec2 arm = pressed - centre_pixel;
      const double steps = std::round(dot(pixel - centre_pixel, arm) / dot(arm, arm) / scale_snap);
      placement.scale = round_for_saving(std::max(steps, 1.0) * scale_snap);
      break;
    }
  }
  return placement;
}

// Selects objects, by clicks or with a box, and translates, rotates or scales them with a gizmo.
// Dragging one translates them in the work plane.
class ArrangeTool : public Tool {
 public:
  ArrangeTool()
      : Tool(
            "Click, Ctrl+click or drag a box to select. Arrows move, rings rotate, the square "
            "scales") {}

  void press(Session& session, const Pointer& pointer) override {
    cancel();
    std::optional<GizmoHandle> handle =
        pointer.extends ? std::nullopt : gizmo_handle_under(session, pointer);
    const Index clicked = handle ? no_index : select_under(session, pointer, handle);
    if (go_to_start(session) && handle) begin_drag(session, pointer, *handle, clicked);
  }

  void drag(Session& session, const Pointer& pointer) override {
    if (box_) box_->second = pointer.pixel;
    if (drag_ && drag_->latest.lock() != session.active_pane().world().topology) drag_.reset();
    if (!drag_) return;
    DragState& drag_state = *drag_;
    drag_state.moved =
        drag_state.moved || distance(pointer.pixel, drag_state.pressed) > pointer.pick_radius / 3;
    if (!drag_state.moved) return;
    const SimilarityTransform placement = placement_for(drag_state.handle, drag_state.pressed,
                                                        pointer.projection(session), pointer.pixel);
    if (placement == drag_state.placement) return;
    drag_state.placement = placement;
    edit_scene(session, [&](Scene& scene) {
      scene.objects = drag_state.scene.objects;
      if (drag_state.handle.kind == Kind::control_point) {
        move_control_point(scene.objects[drag_state.objects.front()], drag_state.handle,
                           placement.translation);
      } else {
        transform_with_attachments(scene, *drag_state.topology, drag_state.objects, placement);
      }
    });
    drag_state.latest = session.active_pane().world().topology;
  }

  void release(Session& session) override {
    if (drag_ && !drag_->moved && drag_->clicked != no_index)
      session.select({.object = drag_->clicked});
    if (box_ && box_->first.pane < session.comparison.size()) {
      const auto& [pressed, corner] = *box_;
      std::vector<Index> objects =
          objects_within(session, pressed.projection(session), min(pressed.pixel, corner),
                         max(pressed.pixel, corner));
      for (const Index i : session.selection()) objects.push_back(i);
      session.select_objects(objects);
    }
    cancel();
  }

  void cancel() override {
    drag_.reset();
    box_.reset();
  }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override {
    std::vector<ToolOverlay> overlays;
    add_path_overlays(session, pointer.projection(session), overlays);
    if (box_) {
      const Vec2 pressed = box_->first.pixel;
      overlays.push_back({{min(pressed, box_->second), max(pressed, box_->second)},
                          ToolOverlay::Shape::rectangle});
    }
    const std::optional<GizmoHandle> active =
        drag_ ? drag_->handle : gizmo_handle_under(session, pointer);
    std::vector<GizmoHandle> handles = gizmo_handles(session, pointer);
    std::ranges::reverse(handles);  // the one that wins a click lies on top
    for (GizmoHandle& handle : handles) {
      if (active && active->kind == handle.kind && active->number == handle.number) {
        handle.overlay.tint = ToolOverlay::Tint::highlighted;
      }
      overlays.push_back(std::move(handle.overlay));
    }
    return overlays;
  }

 private:
  // Returns the object that was pressed on, and sets `handle` if it is to be dragged.
  Index select_under(Session& session, const Pointer& pointer, std::optional<GizmoHandle>& handle) {
    Place pressed = place_under(session, pointer);
    pressed.object = part_under(session, pointer).value_or(pressed.object);
    if (pressed.object == no_index) {
      if (!pointer.extends) session.select({});
      box_.emplace(pointer, pointer.pixel);
    } else if (pointer.extends) {
      session.toggle_selected(pressed.object);
    } else {
      if (!session.is_selected(pressed.object)) session.select({.object = pressed.object});
      const Object& object = session.active_topology().objects[pressed.object];
      if (object.is_spring && session.selection().size() == 1) return pressed.object;
      const bool is_solid = has_particles_or_bodies(object);
      handle = {.kind = Kind::translate_plane,
                .centre = is_solid
                              ? pressed.point
                              : pivot_of(session, {&pressed.object, 1}).value_or(pressed.point)};
    }
    return pressed.object;
  }

  void begin_drag(const Session& session, const Pointer& pointer, const GizmoHandle& handle,
                  Index clicked) {
    // Several objects take along all of a spring or a joint that connects only them.
    std::vector<Index> objects = session.selection();
    if (objects.size() > 1) objects = with_connections(session.comparison.scene(), objects);
    const std::shared_ptr<const Topology> topology = session.active_pane().world().topology;
    drag_ = DragState{.handle = handle,
                      .objects = std::move(objects),
                      .clicked = clicked,
                      .pressed = pointer.pixel,
                      .scene = session.comparison.authored(),
                      .topology = topology,
                      .latest = topology,
                      .placement = {.pivot = handle.centre}};
  }

  // Each move of the pointer starts again from the scene as it was, so that errors do not add up.
  struct DragState {
    GizmoHandle handle;
    std::vector<Index> objects;
    Index clicked = no_index;  // it alone is selected if the pointer does not move
    Vec2 pressed{0};
    Scene scene;
    std::shared_ptr<const Topology> topology;
    std::weak_ptr<const Topology> latest;  // built by this tool; any other ends the drag
    SimilarityTransform placement;
    bool moved = false;
  };

  std::optional<DragState> drag_;
  std::optional<std::pair<Pointer, Vec2>> box_;  // where it began, and its other corner
};

}  // namespace

std::unique_ptr<Tool> make_arrange_tool() {
  return std::make_unique<ArrangeTool>();
}

}  // namespace taut::app
