#pragma once

#include "scene/object_builder.hpp"
#include "scene/setting.hpp"

namespace taut {

// What the types that make joints share.

// A frame at `origin` whose x lies along `axis`, and whose y is as near to `up` as that allows.
Pose frame_along(const Vec3& origin, const Vec3& axis, const Vec3& up = {0, 1, 0});

// `inner`, which is given in the axes of `outer`, in the axes that `outer` is given in.
Pose placed(const Pose& outer, const Pose& inner);

// A frame of the world in the own axes of a body as it starts; of the world, for no_index.
Pose carried_by(const Topology& topology, Index body, const Pose& frame);

// A joint with nothing acting on it, whose two frames start at `frame`.
Joint joint_at(const Topology& topology, JointKind kind, Index a, Index b, const Pose& frame);

// `position`, `rotation` and `velocity` of a figure made of several bodies, then its own settings.
std::vector<Setting> with_figure_settings(std::string_view position_help, std::vector<Setting> own);
Pose figure_pose(const Settings& settings);

}  // namespace taut
