#pragma once

#include "scene/setting.hpp"

namespace taut {

class ObjectBuilder;

// `drag`, for any object that moves.
Setting drag_setting();

// `gas` and `gas_temperature`, for an object that holds gas, and what they come to: the density of
// the gas over that of the air outside.
Setting gas_setting();
Setting gas_temperature_setting();
double relative_gas_density(const Settings& settings);

// `pressure`, and the filling of the object's triangles to it.
Setting pressure_setting();
void fill_with_gas(const Settings& settings, ObjectBuilder& builder);

}  // namespace taut
