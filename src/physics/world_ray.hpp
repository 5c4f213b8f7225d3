#pragma once

#include <optional>

#include "physics/model/world.hpp"

namespace taut {

struct WorldHit {
  Index object = no_index;    // none for the bounds
  Index body = no_index;      // one of these two, or for the ground neither
  Index particle = no_index;  // the nearest of the triangle or link
  double distance = 0;        // m along the ray
  Vec3 normal{0};             // toward the ray's origin
};

// The first thing that a ray meets within a distance. `direction` has unit length. A triangle has
// no thickness here; a link is a capsule, and any other particle a sphere. A ray that starts in a
// convex thing misses that. It tests everything, so its time is linear in the size of the world.
std::optional<WorldHit> cast_ray(const World& world, const Vec3& origin, const Vec3& direction,
                                 double max_distance);

}  // namespace taut
