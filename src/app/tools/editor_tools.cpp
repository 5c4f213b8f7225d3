#include "app/tools/editor_tools.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "render/numbers.hpp"
#include "scene/object_transform.hpp"

namespace taut::app {
namespace {

// Halfway through the body along the view ray, so that it hangs straight whatever the view.
Vec3 midpoint_through_body(const Body& body, const Vec3& entry, const ViewProjection& projection) {
  const Vec3 direction =
      projection.camera().orthographic ? projection.forward() : normalize(entry - projection.eye());
  const Vec3 beyond = entry + 3 * bounding_radius(body.shape) * direction;
  const std::optional<RayHit> exit = cast_ray(beyond, -direction, body.shape, body.initial_pose);
  if (!exit) return entry;
  const Vec3 middle = (entry + beyond - exit->distance * direction) / 2.0;
  const bool central = distance(middle, body.initial_pose.position) < inner_radius(body.shape) / 2;
  return central ? body.initial_pose.position : middle;
}

// Polyline simplification (Douglas and Peucker 1973): if the point farthest from the chord is more
// than `tolerance` away, split there and recurse. The first point is not appended to `kept`.
void simplify(std::span<const Vec3> points, double tolerance, std::vector<Vec3>& kept) {
  const auto deviation = [&](const Vec3& point) {
    return distance_to_segment(point, points.front(), points.back());
  };
  const auto furthest = std::ranges::max_element(points, {}, deviation);
  if (deviation(*furthest) <= tolerance) {
    kept.push_back(points.back());
    return;
  }
  simplify({points.begin(), furthest + 1}, tolerance, kept);
  simplify({furthest, points.end()}, tolerance, kept);
}

// The particle or the body under the pointer; or else the nearer of the ground and the work plane.
PickedPoint pick_point(const Session& session, const Pointer& pointer, const Vec3& near) {
  // Particles are numbered as in the pane that the panels show.
  const World& world = session.active_pane().world();
  const Topology& topology = *world.topology;
  const ViewProjection projection = pointer.projection(session);
  if (const std::optional<Pick> picked =
          pick(world, projection, pointer.pixel, pointer.pick_radius)) {
    if (picked->part == Pick::Part::body) {
      return {.point = midpoint_through_body(topology.bodies[picked->point_ref.body], picked->point,
                                             projection),
              .object = picked->object,
              .body = picked->point_ref.body};
    }
    const Index owner = topology.particles[picked->particle].object;
    const std::vector<Index>& own = topology.objects[owner].particles;
    return {.point = world.state.position[picked->particle],
            .object = owner,
            .particle = static_cast<Index>(std::ranges::find(own, picked->particle) - own.begin())};
  }
  PickedPoint result{.point = point_on_work_plane(projection, pointer.pixel, near)};
  const Ray ray = projection.ray(pointer.pixel);
  if (const double ground = distance_to_ground(topology, ray);
      ground < distance(ray.origin, result.point)) {
    return {.point = round_for_saving(ray.origin + ground * ray.direction), .on_ground = true};
  }
  for (const Plane& plane : topology.planes) {
    const double height = dot(result.point - plane.point, plane.normal);
    if (height >
        pointer.pick_radius / 2 * projection.metres_per_pixel(projection.depth(result.point)))
      continue;
    result = {.point = round_for_saving(result.point - height * plane.normal), .on_ground = true};
  }
  return result;
}

// Picks two points, by a drag from one to the other or by a click on each.
class TwoPointTool : public Tool {
 public:
  using Finish = void (*)(Session&, const PickedPoint& first, const PickedPoint& second);

  TwoPointTool(Finish finish, std::string_view first_hint, std::string_view second_hint)
      : Tool(first_hint), finish_(finish), second_hint_(second_hint) {}
  [[nodiscard]] std::string_view hint() const override {
    return first_ ? second_hint_ : Tool::hint();
  }

  void press(Session& session, const Pointer& pointer) override {
    if (!first_is_valid(session)) first_.reset();
    if (!go_to_start(session)) return;
    pressed_ = latest_ = pointer;
    awaits_second_ = !first_;
    if (first_) return;
    first_ = pick_point(session, pointer, round(10.0 * session.camera.target) / 10.0);
    topology_ = session.active_pane().world().topology;
  }

  void drag(Session& /*session*/, const Pointer& pointer) override { latest_ = pointer; }

  void release(Session& session) override {
    if (!first_is_valid(session)) first_.reset();
    if (!first_ ||
        (awaits_second_ && distance(pressed_.pixel, latest_.pixel) < latest_.pick_radius))
      return;
    const PickedPoint first = *first_;
    first_.reset();
    finish_(session, first, pick_point(session, latest_, first.point));
  }

  void cancel() override { first_.reset(); }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override {
    if (!first_is_valid(session)) return {};
    const ViewProjection projection = pointer.projection(session);
    const std::vector<Vec3> ends{first_->point, pick_point(session, pointer, first_->point).point};
    return {project_overlay(projection, ends, ToolOverlay::Shape::line),
            project_overlay(projection, ends, ToolOverlay::Shape::dots)};
  }

 private:
  [[nodiscard]] bool first_is_valid(const Session& session) const {
    return first_ && topology_.lock() == session.active_pane().world().topology &&
           session.comparison.steps() == 0;
  }

  Finish finish_;
  std::string_view second_hint_;
  std::optional<PickedPoint> first_;
  std::weak_ptr<const Topology> topology_;  // that `first_` was found in
  Pointer pressed_;
  Pointer latest_;
  bool awaits_second_ = false;
};

// Draws the kinematic path of a pin or a body.
class PathTool : public Tool {
 public:
  PathTool() : Tool("Drag a pin or a body along its path. End where you began for a loop") {}

  void press(Session& session, const Pointer& pointer) override {
    stroke_.clear();
    if (!go_to_start(session)) return;
    target_ = pick_point(session, pointer, session.camera.target);
    if (target_.object == no_index) {
      session.notices.show_info("Start a path on a pin, a particle or a body.");
      return;
    }
    const ViewProjection projection = pointer.projection(session);
    topology_ = session.active_pane().world().topology;
    tolerance_ = pointer.pick_radius * projection.metres_per_pixel(projection.depth(target_.point));
    stroke_ = {target_.point};
  }

  void drag(Session& session, const Pointer& pointer) override {
    if (stroke_.empty()) return;
    const Vec3 point = point_on_work_plane(pointer.projection(session), pointer.pixel,
                                           target_.point, target_.point);
    if (point != stroke_.back()) stroke_.push_back(point);
  }

  void release(Session& session) override {
    const std::vector<Vec3> stroke = std::exchange(stroke_, {});
    if (stroke.empty() || topology_.lock() != session.active_pane().world().topology) return;
    const auto away = [&](const Vec3& point) {
      return distance(point, stroke.front()) > 2 * tolerance_;
    };
    if (std::ranges::none_of(stroke, away)) {
      session.notices.show_info("Keep the button down, and drag it along its path.");
      return;
    }
    std::vector<Vec3> kept{stroke.front()};
    simplify(stroke, tolerance_, kept);
    const bool closed = !away(stroke.back());
    if (closed) kept.pop_back();
    create_path(session, target_, kept, closed);
  }

  void cancel() override { stroke_.clear(); }

  [[nodiscard]] std::vector<ToolOverlay> overlays(const Session& session,
                                                  const Pointer& pointer) const override {
    const ViewProjection projection = pointer.projection(session);
    std::vector<ToolOverlay> overlays{
        project_overlay(projection, stroke_, ToolOverlay::Shape::line)};
    add_path_overlays(session, projection, overlays);
    return overlays;
  }

 private:
  PickedPoint target_;
  std::weak_ptr<const Topology> topology_;
  std::vector<Vec3> stroke_;
  double tolerance_ = 0;  // m
};

}  // namespace

bool go_to_start(Session& session) {
  session.playback.pause();
  if (session.comparison.steps() == 0 && session.comparison.latest().steps == 0) return true;
  const bool there = session.comparison.steps() == 0;
  session.restart();
  if (!there)
    session.notices.show_info("Back at the start, where a scene is built. Space plays it.");
  return there;
}

double snap(double metres, const ViewProjection& projection, double depth) {
  const double min_step = 3 * projection.metres_per_pixel(std::max(depth, 1e-6));
  const double step = nice_ceiling(min_step);
  return round_for_saving(std::round(metres / step) * step);
}

Vec3 point_on_work_plane(const ViewProjection& projection, Vec2 pixel, const Vec3& near,
                         const Vec3& origin) {
  const Vec3 facing = abs(projection.forward());
  const int normal_axis = facing.y > 0.87 ? 1 : (facing.x > facing.z ? 0 : 2);
  const Ray ray = projection.ray(pixel);
  const double t = (near[normal_axis] - ray.origin[normal_axis]) / ray.direction[normal_axis];
  Vec3 point = std::abs(t) < 100 * projection.camera().distance &&
                       (t > 0 || projection.camera().orthographic)
                   ? ray.origin + t * ray.direction
                   : projection.unproject(pixel, projection.depth(near));
  for (int i = 0; i < 3; ++i) {
    point[i] = i == normal_axis
                   ? near[i]
                   : origin[i] + snap(point[i] - origin[i], projection, projection.depth(near));
  }
  return round_for_saving(point);
}

Vec3 start_of(const Topology& topology, const KinematicTrajectory& trajectory) {
  return trajectory.body != no_index
             ? topology.bodies[trajectory.body].initial_pose.position
             : topology.particles[trajectory.particles.front()].rest_position;
}

void add_path_overlays(const Session& session, const ViewProjection& projection,
                       std::vector<ToolOverlay>& overlays) {
  const Topology& topology = session.active_topology();
  for (const auto& trajectory : topology.trajectories) {
    const Vec3 start = start_of(topology, *trajectory);
    constexpr int segments = 96;
    std::vector<Vec3> curve;
    for (int i = 0; i <= segments; ++i)
      curve.push_back(start + trajectory->offset_along(1.0 * i / segments));
    const bool selected = session.annotations.selected.object == trajectory->object;
    overlays.push_back(
        project_overlay(projection, curve, ToolOverlay::Shape::line,
                        selected ? ToolOverlay::Tint::highlighted : ToolOverlay::Tint::plain));
  }
}

void add_editor_tools(Tools& tools) {
  tools[ToolKind::arrange] = make_arrange_tool();
  tools[ToolKind::rope] = std::make_unique<TwoPointTool>(
      create_rope, "Drag to draw a rope. Each end attaches to what it touches",
      "Now the other end. Esc cancels");
  tools[ToolKind::join] =
      std::make_unique<TwoPointTool>(connect_points, "Click two things to attach or join them",
                                     "Now click what to join it to. Esc cancels");
  tools[ToolKind::path] = std::make_unique<PathTool>();
}

}  // namespace taut::app
