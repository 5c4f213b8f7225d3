#pragma once

#include "parts/part_support.hpp"
#include "scene/build.hpp"

namespace taut::test {

inline double measure(const World& world, Index object, Quantity quantity) {
  return take_readings(world).objects[object][quantity];
}

// The mean displacement of the particles that start where one coordinate has this value.
inline Vec3 shift_of_face(const World& world, int axis, double at) {
  Vec3 sum(0);
  double count = 0;
  for (std::size_t i = 0; i < world.state.position.size(); ++i) {
    const Vec3& rest = world.topology->particles[i].rest_position;
    if (std::abs(rest[axis] - at) > 1e-6) continue;
    sum += world.state.position[i] - rest;
    ++count;
  }
  return sum / count;
}

}  // namespace taut::test
