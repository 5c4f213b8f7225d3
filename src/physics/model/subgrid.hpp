#pragma once

#include "physics/model/topology.hpp"

namespace taut {

// A liquid cannot resolve the flow round what is narrower than three of its spacings: its particles
// would hold a marble up as sand does. Such a thing has no contacts with them. It has lift and drag
// instead (physics/matter/liquid_subgrid.hpp).

inline constexpr double min_resolved_radius = 1.5;  // spacings

// The half sides of its box, in its own axes.
inline Vec3 half_extents(const Body& body) {
  const Aabb box = aabb_of(body.shape, {});
  return (box.high - box.low) / 2.0;
}

// A plate is resolved however thin it is.
inline bool is_subgrid(const Body& body, double spacing) {
  const Vec3 half = half_extents(body);
  return !body.is_static && std::clamp(half.x, std::min(half.y, half.z), std::max(half.y, half.z)) <
                                min_resolved_radius * spacing;
}

// A rope, a rod, or other particles and links that have no surface.
inline bool is_strand(const Object& object) {
  return !object.particles.empty() && object.triangles.empty() && !object.is_spring &&
         !object.is(Matter::liquid);
}

inline bool is_subgrid(const Object& object, double spacing) {
  return is_strand(object) && object.thickness / 2 < min_resolved_radius * spacing;
}

}  // namespace taut
