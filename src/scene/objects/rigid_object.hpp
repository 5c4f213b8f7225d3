#pragma once

#include "physics/geometry/mass_properties.hpp"
#include "scene/checks.hpp"
#include "scene/object_builder.hpp"
#include "scene/object_type.hpp"
#include "scene/objects/shared_settings.hpp"

namespace taut {

// What all the types that are made of rigid bodies and joints share.

// From `position` and `rotation`, which is about x, then y, then z.
Pose starting_pose(const Settings& settings);

// The pose of a hull's centre of mass and principal axes, given the pose of its points.
Pose centred_pose(const Pose& pose, const CentredHull& centred);

// Makes the object one body, with the mass, material, drag and velocities of its settings.
void add_solid(const Settings& settings, const Shape& shape, const Pose& pose, bool is_static,
               ObjectBuilder& builder);

// A frame at `origin` whose x lies along `axis`, and whose y is as near to `up` as that allows.
Pose frame_along(const Vec3& origin, const Vec3& axis, const Vec3& up = {0, 1, 0});

// Takes a world frame to a body's local frame at its initial pose; unchanged for no_index.
Pose to_body_frame(const Topology& topology, Index body, const Pose& frame);

// A joint with no limits, spring or motor, whose two frames start at `frame`.
Joint joint_at(const Topology& topology, JointKind kind, Index a, Index b, const Pose& frame);

// `position`, `rotation` and `velocity` of a figure made of several bodies, then its own settings.
std::vector<Setting> with_figure_settings(std::string_view position_help, std::vector<Setting> own);

}  // namespace taut
