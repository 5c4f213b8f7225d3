#pragma once

#include "render/draw/draw_context.hpp"

namespace taut {

// Adds a solid, a rod or a liquid. `colors` has one for each
// particle of the world.
void draw_continuum(const DrawContext& context, Index object, std::span<const Color> colors,
                    DrawList& list);

// Adds the skin of a solid or the free surface of a liquid, about `origin`. With no `colors`, it is
// white.
void add_continuum_surface(const Snapshot& snapshot, Index object, const Vec3& origin,
                           std::span<const Color> colors, Mesh& mesh);

}  // namespace taut
