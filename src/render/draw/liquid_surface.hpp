#pragma once

#include <span>

#include "render/draw_list.hpp"

namespace taut {

// Adds a smooth, closed, white surface round the particles of a liquid, about `origin`.
void add_liquid_surface(std::span<const Vec3> particles, double spacing, const Vec3& origin,
                        Mesh& mesh);

}  // namespace taut
