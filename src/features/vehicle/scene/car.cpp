#include "features/vehicle/scene/car.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "features/vehicle/scene/bodywork.hpp"
#include "physics/math/elementary.hpp"
#include "scene/hooks.hpp"
#include "scene/objects/rigid_object.hpp"

namespace taut {
namespace {

// In the car's own axes it faces +x, and its left is -z. Wheels that spin about -z roll it forward.
constexpr Vec3 axle(0, 0, -1);

JointLimits suspension_limits(const Settings& settings) {
  const JointLimits limits{.low = settings.number("suspension.lower"),
                           .high = settings.number("suspension.upper")};
  if (limits.low > limits.high) {
    throw setting_error(settings, "suspension.lower", "must not be above `suspension.upper`");
  }
  return limits;
}

// How far the underside hangs below the wheels' mounts: a third of the chassis's height, or as much
// less as keeps it off the road with the wheels on their upper stops.
double depth_below_mounts(const Settings& settings, double height) {
  const double clearance =
      0.75 * settings.number("wheel_radius") - settings.number("suspension.upper");
  return std::clamp(clearance, 0.0, height / 3);
}

// Its mass is that of a box below the windows, and all its bodywork collides. By default its centre
// of mass is at about a third of the track above the road, so the tyres slide before it rolls over.
Index add_chassis(const Settings& settings, const Pose& root_pose, ObjectBuilder& builder) {
  const double wheelbase = settings.number("wheelbase");
  const double radius = settings.number("wheel_radius");
  const Vec3 size(1.15 * wheelbase + 2.5 * radius, 0.2 * wheelbase,
                  settings.number("track") + 0.4 * radius);
  const double mount_height = radius - settings.number("suspension.rest");
  const Vec3 centre(0, mount_height - depth_below_mounts(settings, size.y) + size.y / 2, 0);
  const Index chassis = builder.add_body({.kind = ShapeKind::box, .half_size = size / 2.0},
                                         compose_poses(root_pose, {.position = centre}),
                                         settings.number("mass"), {.friction = 0.4});
  builder.body(chassis).shape = Bodywork(size / 2.0, mount_height - centre.y, radius).shape();
  return chassis;
}

// Ackermann steering: both front wheels turn about one point on the line of the rear axle, so the
// inner one is turned further and neither scrubs. For a wheel at lateral offset z,
//   tan δ = tan δ₀ / (1 + tan δ₀ · z / wheelbase),
// where δ₀, `steering`, is the angle of a virtual wheel midway between them.
double ackermann_angle(const Settings& settings, double z) {
  const double turns = settings.number("steering") / 360;
  const double slope = portable::sin_turns(turns) / portable::cos_turns(turns);
  return portable::atan2(slope, 1 + slope * z / settings.number("wheelbase"));
}

// `end` is 1 for the front and -1 for the rear; `side` is -1 for the left and 1 for the right.
Index add_wheel(const Settings& settings, const Pose& root_pose, Index chassis, double end,
                double side, ObjectBuilder& builder) {
  const double radius = settings.number("wheel_radius");
  const double rest = settings.number("suspension.rest");
  const Vec3 hub(end * settings.number("wheelbase") / 2, radius,
                 side * settings.number("track") / 2);
  const Quat wheel_orientation = portable::rotation_about({1, 0, 0}, 90);
  const Index wheel = builder.add_body(
      {.kind = ShapeKind::cylinder, .radius = radius, .half_length = 0.3 * radius},
      compose_poses(root_pose, {.position = hub, .orientation = wheel_orientation}),
      settings.number("wheel_mass"),
      {.friction = settings.number("friction"),
       .static_friction = settings.has("static_friction") ? settings.number("static_friction") : 0,
       .rolling_resistance = settings.number("rolling_resistance")});
  const Vec3 velocity = settings.vector("velocity");
  builder.body_state(wheel).angular_velocity =
      root_pose.orientation * axle *
      (dot(velocity, root_pose.orientation * Vec3(1, 0, 0)) / radius);

  Joint joint = joint_at(builder.topology(), JointKind::wheel, wheel, chassis,
                         compose_poses(root_pose, frame_along(hub, axle)));
  joint.frame_b.position.y -= rest;  // the mount, which stays put when `rest` is tuned
  joint.limits = suspension_limits(settings);
  joint.spring = {.stiffness = settings.number("suspension.stiffness"),
                  .damping = settings.number("suspension.damping"),
                  .rest = rest};
  joint.friction = settings.number("brake") / 4;
  if (end > 0) {
    joint.steering = ackermann_angle(settings, hub.z);
  } else {
    joint.motor = {.speed = settings.number("speed"), .effort = settings.number("torque") / 2};
  }
  return builder.add_joint(joint);
}

void build_car(const Settings& settings, ObjectBuilder& builder) {
  const Pose root_pose = starting_pose(settings);
  builder.object().figure = &car_figure;
  builder.object().self_collision = false;
  builder.object().drag = settings.number("drag");

  const Index chassis = add_chassis(settings, root_pose, builder);
  add_wheel(settings, root_pose, chassis, 1, -1, builder);
  add_wheel(settings, root_pose, chassis, 1, 1, builder);
  const Index left = add_wheel(settings, root_pose, chassis, -1, -1, builder);
  const Index right = add_wheel(settings, root_pose, chassis, -1, 1, builder);
  if (settings.text("axle") == "solid") {
    builder.joint(left).axle_partner = right;
    builder.joint(right).axle_partner = left;
  }
  for (const Index body : builder.object().bodies) {
    builder.body_state(body).velocity = settings.vector("velocity");
  }
}

Setting size_setting(std::string_view key, double default_value, std::string_view help) {
  return numeric_setting(key, default_value, number_in(0.01, 100, "m"),
                         linear_slider(default_value / 2, default_value * 2), help);
}

Setting mass_setting(std::string_view key, double default_value, std::string_view help) {
  return as_live(numeric_setting(key, default_value, number_in(1e-3, 1e9, "kg"),
                                 log_slider(default_value / 5, default_value * 5), help));
}

Setting amount_setting(std::string_view key, std::string_view unit, double default_value,
                       double slider_max, std::string_view help) {
  return as_live(numeric_setting(key, default_value, number_in(0, 1e12, unit),
                                 linear_slider(0, slider_max), help));
}

Setting height_setting(std::string_view key, double default_value, Range slider,
                       std::string_view help) {
  return as_live(numeric_setting(key, default_value, number_in(-100, 100, "m"), {slider}, help));
}

std::vector<Setting> car_settings() {
  return with_figure_settings(
      "The ground under its middle. It faces +x.",
      {
          mass_setting("mass", 1200, "Of the chassis, centred between the axles."),
          size_setting("wheelbase", 2.7, "From the rear axle to the front."),
          size_setting("track", 1.7, "From the middle of a left wheel to that of a right one."),
          size_setting("wheel_radius", 0.4, "Of each wheel."),
          mass_setting("wheel_mass", 25, "Of each wheel."),
          amount_setting("suspension.stiffness", "N/m", 40000, 150000, "Of each wheel's spring."),
          amount_setting("suspension.damping", "N·s/m", 4000, 15000, "Of each wheel's damper."),
          height_setting(
              "suspension.rest", -0.15, {.low = -0.5, .high = 0.2},
              "A wheel's height relative to its mount with its spring at rest, as at the start."),
          height_setting("suspension.lower", -0.3, {.low = -0.6, .high = -0.1},
                         "The stop that a hanging wheel rests on."),
          height_setting("suspension.upper", 0.1, {.low = -0.1, .high = 0.3},
                         "The stop that a wheel meets on a hard landing."),
          as_live(numeric_setting(
              "speed", 0, any_number("rad/s"), linear_slider(-30, 80),
              "The motor's target angular velocity for the rear wheels; positive is forward.")),
          amount_setting("torque", "N·m", 1500, 6000,
                         "The motor's maximum torque, on both rear wheels together; 0 coasts."),
          as_live(choice_setting("axle", {"two-motors", "solid"},
                                 "Each rear wheel gets half the torque, or the two turn as one.")),
          amount_setting("brake", "N·m", 0, 10000, "Braking torque, on all four wheels together."),
          as_live(numeric_setting("steering", 0, number_in(-90, 90, "°"), linear_slider(-40, 40),
                                  "Of the front wheels; positive turns left, toward -z.")),
          amount_setting("friction", "", 1, 3, "Of the tyres."),
          static_friction_setting(),
          rolling_resistance_setting(),
          drag_setting(),
          free_body_setting(),
      });
}

std::string car_part_name(std::size_t body) {
  return body == 0 ? "chassis" : (body <= 2 ? "front wheel" : "rear wheel");
}

}  // namespace

const Figure car_figure{.part_name = car_part_name, .has_heading = true};

SceneHooks vehicle_scene_hooks() {
  static const ObjectType type{
      .name = "car",
      .help = "A chassis on four sprung wheels, steered at the front and driven at the rear.",
      .settings = car_settings(),
      .build = build_car,
      .count_bodies = [](const Settings& /*settings*/) { return 5.0; }};
  return {.types = {&type}};
}

}  // namespace taut
