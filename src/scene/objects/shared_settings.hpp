#pragma once

#include <string_view>

#include "scene/setting.hpp"

namespace taut {

class ObjectBuilder;

// Declarations that several types need.
Setting point_setting(std::string_view key, const Vec3& default_value, std::string_view help);
Setting count_setting(std::string_view key, int default_value, int min_count,
                      std::string_view help);
Setting rotation_setting(std::string_view help = "Rotates it about the world's x, then y, then z.");
Setting radius_setting(double default_value);
Setting total_mass_setting(double slider_low, std::string_view help);
Setting velocity_setting(std::string_view help);
Setting friction_setting();
Setting static_friction_setting();
Setting rolling_resistance_setting();
Setting restitution_setting();
Setting self_collision_setting(std::string_view help);
Setting spin_setting();
Setting fixed_setting();
Setting kinematic_setting();

Vec3 unit_direction(const Settings& settings, std::string_view key);  // throws SceneError if zero
// From its friction and restitution, and the static friction and rolling resistance that it may
// have.
ContactMaterial contact_material_of(const Settings& settings);

// `drag` and `free_body`, for any object that moves.
Setting drag_setting();
Setting free_body_setting();

// `gas` and `gas_temperature`, for an object that holds gas.
Setting gas_setting();
Setting gas_temperature_setting();

// `pressure`, and a function that fills the object's closed surface to that gauge pressure.
Setting pressure_setting();
void fill_with_gas(const Settings& settings, ObjectBuilder& builder);

}  // namespace taut
