#pragma once

#include <span>
#include <vector>

#include "scene/scene.hpp"
#include "scene/setting.hpp"

namespace taut {

// `from`, the points of `through`, and `to`.
std::vector<Vec3> rope_path(const Settings& rope);

// Whether it has such a path: it is a rope, or a rod with no `points`.
bool is_laid_between_ends(const SceneObject& object);

double polyline_length(std::span<const Vec3> points);

// The ends of `pieces` stretches of a polyline that are equally long, measured along it.
std::vector<Vec3> divide_polyline(std::span<const Vec3> points, int pieces);

}  // namespace taut
