#pragma once

#include <string_view>

#include "physics/topology.hpp"
#include "scene/setting.hpp"

namespace taut {

// Declarations that several types need.
Setting point_setting(std::string_view key, const Vec3& fallback, std::string_view help);
Setting count_setting(std::string_view key, int fallback, int least, std::string_view help);
Setting rotation_setting(std::string_view help);
Setting radius_setting(double fallback);
Setting friction_setting();
Setting restitution_setting();
Setting self_collision_setting(std::string_view help);
Setting spin_setting();
Setting fixed_setting();

Surface surface_of(const Settings& settings);  // from its friction and restitution

}  // namespace taut
