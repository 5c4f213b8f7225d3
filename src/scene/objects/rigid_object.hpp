#pragma once

#include <glm/gtc/quaternion.hpp>

#include "physics/geometry/mass_properties.hpp"
#include "physics/math/elementary.hpp"
#include "scene/checks.hpp"
#include "scene/colors.hpp"
#include "scene/object_builder.hpp"
#include "scene/object_type.hpp"
#include "scene/objects/shared_settings.hpp"

namespace taut {

// What all the types that are made of rigid bodies and joints share.

// From `position` and `rotation`, which is about x, then y, then z.
inline Pose starting_pose(const Settings& settings) {
  return {.position = settings.vector("position"),
          .orientation = portable::euler_rotation(settings.vector("rotation"))};
}

// The pose of a hull's centre of mass and principal axes, given the pose of its points.
inline Pose centred_pose(const Pose& pose, const CentredHull& centred) {
  const Pose composed = compose_poses(pose, centred.pose);
  return {.position = composed.position, .orientation = normalize(composed.orientation)};
}

// Makes the object one body, with the mass, material, drag and velocities of its settings.
inline void add_solid(const Settings& settings, const Shape& shape, const Pose& pose,
                      bool is_static, ObjectBuilder& builder) {
  builder.object().material = contact_material_of(settings);
  builder.object().drag = settings.number("drag");
  const Index body =
      builder.add_body(shape, pose, settings.number("mass"), contact_material_of(settings));
  builder.body(body).is_static = is_static;
  if (settings.flag("kinematic")) builder.make_kinematic(body);
  if (builder.body(body).is_static) return;
  builder.body_state(body).velocity = settings.vector("velocity");
  builder.body_state(body).angular_velocity = settings.vector("spin");
}

// A frame at `origin` whose x lies along `axis`, and whose y is as near to `up` as that allows.
inline Pose frame_along(const Vec3& origin, const Vec3& axis, const Vec3& up = {0, 1, 0}) {
  const Vec3 x = normalize(axis);
  Vec3 z = cross(x, normalize(up));
  if (length(z) < 1e-6) z = cross(x, std::abs(x.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0));
  z = normalize(z);
  return {.position = origin, .orientation = normalize(quat_cast(glm::dmat3(x, cross(z, x), z)))};
}

// Takes a world frame to a body's local frame at its initial pose; unchanged for no_index.
inline Pose to_body_frame(const Topology& topology, Index body, const Pose& frame) {
  return body == no_index ? frame : relative_pose(topology.bodies[body].initial_pose, frame);
}

// A joint with no limits, spring or motor, whose two frames start at `frame`.
inline Joint joint_at(const Topology& topology, JointKind kind, Index a, Index b,
                      const Pose& frame) {
  return {.kind = kind,
          .a = a,
          .b = b,
          .frame_a = to_body_frame(topology, a, frame),
          .frame_b = to_body_frame(topology, b, frame)};
}

// `position`, `rotation` and `velocity` of a figure made of several bodies, then its own settings.
inline std::vector<Setting> with_figure_settings(std::string_view position_help,
                                                 std::vector<Setting> own) {
  own.insert(own.begin(),
             {point_setting("position", Vec3(0), position_help),
              rotation_setting("Rotates it about `position`: about the world's x, then y, then z."),
              as_live(numeric_setting("velocity", to_value(Vec3(0)), any_vector("m/s"),
                                      linear_slider(-20, 20), "Of all its bodies at the start."))});
  own.push_back(color_setting());
  return own;
}

}  // namespace taut
