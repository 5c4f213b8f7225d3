#pragma once

#include <string_view>

#include "physics/matter/elastic_material.hpp"
#include "scene/setting.hpp"

namespace taut {

// Named materials. Each is given in resolution-independent units, such as kg/m², and is converted
// to the settings of a cloth or a rope from the object's size and resolution. A mesh is given
// those of a square metre of square cells, which its builder scales.

// The `material` key.
Setting cloth_material_setting();
Setting rope_material_setting();
Setting elastic_material_setting();
Setting liquid_material_setting();
Setting mesh_material_setting();  // the fabrics and the elastic materials

// What the object's material supplies for a key that is not given; otherwise null.
Value supplied_by_material(const Settings& settings, std::string_view key);

// The settings with all that its material supplies filled in.
Settings with_material(Settings settings);

// `density`, `young`, `poisson` and `damping`, of solids and rods.
std::vector<Setting> elastic_settings(double default_young);
ElasticMaterial elastic_material_of(const Settings& settings);

}  // namespace taut
