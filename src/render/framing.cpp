#include "render/framing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/queries.hpp"
#include "render/draw/draw_context.hpp"
#include "scene/object_type.hpp"

namespace taut {
namespace {

class AabbBuilder {
 public:
  void add(const Vec3& point) {
    if (!std::isfinite(length_squared(point))) return;
    box_ = merged(box_, {point, point});
  }
  void add(const Aabb& box) {
    add(box.low);
    add(box.high);
  }
  [[nodiscard]] Aabb box() const { return box_.low.x <= box_.high.x ? box_ : Aabb{}; }

 private:
  Aabb box_{Vec3(infinity), Vec3(-infinity)};
};

Aabb body_bounds(const World& world, Index body) {
  return aabb_of(world.topology->bodies[body].shape, world.state.bodies[body].pose());
}

// A few of the object's pins, spread over them all.
std::vector<Vec3> sample_pins(const World& world, const Object& object) {
  constexpr std::size_t max_samples = 16;
  std::vector<Vec3> pins;
  for (const Index i : object.particles) {
    if (world.topology->particles[i].pinned) pins.push_back(world.state.position[i]);
  }
  if (pins.size() <= max_samples) return pins;
  std::vector<Vec3> sampled(max_samples);
  for (std::size_t i = 0; i < max_samples; ++i)
    sampled[i] = pins[i * (pins.size() - 1) / (max_samples - 1)];
  return sampled;
}

// Each particle may hang straight down from its nearest pin, or swing to the other side of the
// pins.
void add_swing(AabbBuilder& extent, const World& world, const Object& object,
               const std::vector<Vec3>& pins, const Vec3& down) {
  Vec3 middle{0};
  for (const Vec3& pin : pins) middle += pin / static_cast<double>(pins.size());
  for (const Index i : object.particles) {
    const Vec3& position = world.state.position[i];
    const Vec3& pin = *std::ranges::min_element(
        pins, {}, [&](const Vec3& p) { return length_squared(p - position); });
    extent.add(pin + down * distance(pin, position));
    const Vec3 arm = position - middle;
    extent.add(middle + 2 * dot(arm, down) * down - arm);
  }
}

// A chain on one pin may straighten, however it is folded just now: downward, and if it is
// swinging, to either side.
void add_chain_extent(AabbBuilder& extent, const World& world, const Object& chain, const Vec3& pin,
                      const Vec3& down) {
  double chain_length = 0;
  Vec3 max_lateral{0};
  for (const Index index : chain.links) {
    const Link& link = world.topology->links[index];
    chain_length += link_length(world.state, link);
    const Vec3 arm = world.state.position[link.b] - pin;
    const Vec3 lateral = arm - down * dot(arm, down);
    if (length(lateral) > length(max_lateral)) max_lateral = lateral;
  }
  extent.add(pin + down * chain_length);
  if (length(max_lateral) <= chain_length / 4) return;
  for (const double side : {-chain_length, chain_length})
    extent.add(pin + normalize(max_lateral) * side);
}

// Adds the point of the first plane, terrain or static body below `from`.
void add_landing(AabbBuilder& extent, const World& world, const Vec3& from, const Vec3& down) {
  double fall = infinity;
  for (const Plane& plane : world.topology->planes) {
    const double facing = -dot(plane.normal, down);
    if (facing < 0.1) continue;
    fall = std::min(fall, std::max(0.0, dot(from - plane.point, plane.normal)) / facing);
  }
  const auto stop_at = [&fall](const std::optional<RayHit>& hit) {
    if (hit) fall = std::min(fall, hit->distance);
  };
  for (const Terrain& terrain : world.topology->terrains) stop_at(cast_ray(from, down, terrain));
  for (Index i = 0; i < world.state.bodies.size(); ++i) {
    const Body& body = world.topology->bodies[i];
    if (body.is_static) stop_at(cast_ray(from, down, body.shape, world.state.bodies[i].pose()));
  }
  if (fall < infinity) extent.add(from + down * fall);
}

// A body that is joined to the world may hang below its anchor, or swing to the other side.
void add_body_swing(AabbBuilder& extent, const World& world, const Joint& joint, const Vec3& down) {
  const Vec3& anchor = joint.frame_b.position;
  const Vec3 arm = world.state.bodies[joint.a].position - anchor;
  const Vec3 radius(bounding_radius(world.topology->bodies[joint.a].shape));
  for (const Vec3& position :
       {anchor + down * length(arm), anchor + 2 * dot(arm, down) * down - arm})
    extent.add(Aabb{position - radius, position + radius});
}

void add_body_motion(AabbBuilder& extent, const World& world, const Vec3& down) {
  constexpr std::size_t max_samples = 32;
  const Topology& topology = *world.topology;
  for (std::size_t i = 0; i < topology.bodies.size();
       i += topology.bodies.size() / max_samples + 1) {
    if (!topology.bodies[i].is_static)
      add_landing(extent, world, world.state.bodies[i].position, down);
  }
  for (const Joint& joint : topology.joints) {
    const bool swings = joint.kind != JointKind::fixed && joint.kind != JointKind::slider;
    if (joint.b == no_index && swings) add_body_swing(extent, world, joint, down);
  }
}

// None while a car stands on its nose or its tail.
std::optional<double> heading_of(const Object& object, const Snapshot& snapshot) {
  if (object.figure == nullptr || !object.figure->has_heading) return 0;
  const Vec3 forward = snapshot.poses[object.bodies.front()].orientation * Vec3(1, 0, 0);
  if (std::abs(forward.y) > 0.95) return std::nullopt;
  return glm::degrees(std::atan2(-forward.z, forward.x));
}

// A followed object, with room to see what it meets; otherwise the whole scene.
Aabb bounds_to_frame(const Settings& view, const World& world) {
  const std::optional<Index> followed =
      view.has("follow") ? find_object(*world.topology, view.text("follow")) : std::nullopt;
  if (!followed) return predicted_bounds(world);
  const Aabb box = object_bounds(world, *followed);
  const double margin = std::max(0.25 * distance(box.low, box.high), 0.5);
  return {box.low - margin, box.high + margin};
}

}  // namespace

bool is_planar(const World& world) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  if (state.position.empty() && state.bodies.empty()) return false;
  if (world.settings.gravity.z != 0 || world.settings.wind.z != 0) return false;
  if (!topology.terrains.empty()) return false;
  const double z =
      (state.position.empty() ? state.bodies.front().position : state.position.front()).z;
  const auto in_plane = [z](const Vec3& point) { return std::abs(point.z - z) < 1e-9; };
  const auto moves_in_plane = [&](const BodyState& b) {
    return in_plane(b.position) &&
           length(Vec3(b.angular_velocity.x, b.angular_velocity.y, b.velocity.z)) < 1e-9;
  };
  using std::ranges::all_of;
  return all_of(state.position, in_plane) && all_of(state.bodies, moves_in_plane) &&
         all_of(state.velocity, [](const Vec3& v) { return std::abs(v.z) < 1e-9; }) &&
         all_of(topology.bodies, [](const Body& b) { return b.shape.kind == ShapeKind::sphere; }) &&
         all_of(topology.joints,
                [&](const Joint& j) { return j.b != no_index || in_plane(j.frame_b.position); }) &&
         all_of(topology.planes, [](const Plane& p) { return p.normal.z == 0; });
}

Aabb occupied_bounds(const World& world) {
  const Topology& topology = *world.topology;
  AabbBuilder extent;
  for (const Vec3& position : world.state.position) extent.add(position);
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (!topology.bodies[i].is_static) extent.add(body_bounds(world, i));
  }
  for (const Joint& joint : topology.joints) {
    if (joint.b == no_index) extent.add(joint.frame_b.position);
  }

  // Distant boundaries, or a wide floor, would shrink the moving objects to a dot.
  const Aabb moving = extent.box();
  const double size = distance(moving.low, moving.high);
  const auto add_if_within = [&](const Aabb& box, double max_ratio) {
    const double combined_size = distance(min(box.low, moving.low), max(box.high, moving.high));
    if (size == 0 || combined_size < max_ratio * size) extent.add(box);
  };
  if (world.settings.bounds && topology.terrains.empty()) add_if_within(*world.settings.bounds, 20);
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (topology.bodies[i].is_static) add_if_within(body_bounds(world, i), 8);
  }
  for (const Terrain& terrain : topology.terrains) {
    const Vec3 half(terrain.size / 2, 0, terrain.size / 2);
    add_if_within({-half, half}, 2);
  }
  return extent.box();
}

Aabb object_bounds(const World& world, Index object) {
  if (object >= world.topology->objects.size()) return occupied_bounds(world);
  const Object& framed = world.topology->objects[object];
  if (framed.particles.empty() && framed.bodies.empty()) return occupied_bounds(world);
  AabbBuilder extent;
  for (const Index i : framed.particles) extent.add(world.state.position[i]);
  for (const Index i : framed.bodies) extent.add(body_bounds(world, i));
  return extent.box();
}

Aabb predicted_bounds(const World& world) {
  AabbBuilder extent;
  extent.add(occupied_bounds(world));
  if (length_squared(world.settings.gravity) == 0) return extent.box();
  const Vec3 down = normalize(world.settings.gravity);
  add_body_motion(extent, world, down);
  for (const Object& object : world.topology->objects) {
    if (object.particles.empty()) continue;
    const std::vector<Vec3> pins = sample_pins(world, object);
    if (pins.empty()) {
      add_landing(extent, world, world.state.position[object.particles.front()], down);
    } else {
      add_swing(extent, world, object, pins, down);
    }
    if (pins.size() == 1 && object.links.size() + 1 == object.particles.size()) {
      add_chain_extent(extent, world, object, pins.front(), down);
    }
  }
  return extent.box();
}

Camera read_camera(const Settings& view, const World& world) {
  const auto given = [&view](std::string_view key) { return !view.given().member(key).is_null(); };
  const std::string& projection = view.text("projection");
  Camera camera{.yaw = view.number("yaw"), .pitch = view.number("pitch")};
  // Whoever names an angle wants to see the scene from it.
  camera.orthographic = projection == "flat" || (projection == "auto" && !given("yaw") &&
                                                 !given("pitch") && is_planar(world));
  if (!view.has("target") || !view.has("distance")) camera.frame(bounds_to_frame(view, world));
  if (view.has("target")) camera.target = view.vector("target");
  if (view.has("distance")) camera.distance = view.number("distance");
  if (view.has("distance") || given("aspect")) camera.aspect = view.number("aspect");
  return camera;
}

std::vector<Change> camera_changes(const Camera& camera) {
  return {{"view.projection", camera.orthographic ? "flat" : "perspective"},
          {"view.target", to_value(camera.target)},
          {"view.yaw", camera.yaw},
          {"view.pitch", camera.pitch},
          {"view.distance", camera.distance},
          {"view.aspect", camera.aspect}};
}

bool is_camera_key(std::string_view key) {
  constexpr std::array<std::string_view, 6> keys = {"projection", "target",   "yaw",
                                                    "pitch",      "distance", "aspect"};
  return std::ranges::find(keys, key.substr(0, key.find('.'))) != keys.end();
}

Value camera_settings(const Settings& view) {
  Value::List values;
  for (const Setting& setting : view.declarations()) {
    if (is_camera_key(setting.key)) values.push_back(view.value(setting.key));
  }
  return values;
}

Camera FollowCamera::follow(Camera camera, const std::string& name, const Snapshot& snapshot) {
  constexpr double position_tau = 0.2;  // s
  constexpr double heading_tau = 0.45;  // s
  constexpr double max_dt = 1;          // s; after a jump in time, the camera jumps too

  const Index object =
      name.empty() ? no_index : find_object(snapshot.topology(), name).value_or(no_index);
  const Object* followed = object == no_index ? nullptr : &snapshot.topology().objects[object];
  const Vec3 centre = followed != nullptr
                          ? snapshot.centre_of_mass(followed->particles, followed->bodies).first
                          : Vec3(infinity);
  if (!std::isfinite(length_squared(centre))) {
    smoothed_.reset();
    return camera;
  }
  const std::optional<double> heading = heading_of(*followed, snapshot);
  const double dt = std::abs(snapshot.time - time_);
  if (!smoothed_ || object != object_ || dt > max_dt || snapshot.time == 0) {
    smoothed_ = Smoothed{centre, heading.value_or(0)};
  } else if (!snapshot.world.state.mouse) {  // or dragging would move the pointer's target
    // Only its height lags, so it does not trail at speed, unless it has far to catch up.
    const Vec3 lag = (smoothed_->target - centre) * std::exp(-dt / position_tau);
    const bool near = length(Vec3(lag.x, 0, lag.z)) < 0.1 * camera.distance;
    smoothed_->target = centre + (near ? Vec3(0, lag.y, 0) : lag);
    const double heading_error =
        std::remainder(heading.value_or(smoothed_->heading) - smoothed_->heading, 360.0);
    smoothed_->heading += heading_error * -std::expm1(-dt / heading_tau);
  }
  object_ = object;
  time_ = snapshot.time;
  camera.target = smoothed_->target;
  camera.yaw += smoothed_->heading;
  return camera;
}

}  // namespace taut
