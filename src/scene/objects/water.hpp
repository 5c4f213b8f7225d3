#pragma once

#include "scene/scene.hpp"

namespace taut {

// Whether it is a `water` or a `tap`.
bool is_liquid(const SceneObject& object);

// All the liquids of a scene have the finest spacing that any has.
double count_liquid_particles(const Scene& scene, const Settings& liquid);

}  // namespace taut
