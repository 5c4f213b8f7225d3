#pragma once

#include <cstdint>

#include "physics/topology.hpp"

namespace taut {

// How an object is best shown. It follows from its parts, not from its type in the scene.
enum class Form : std::uint8_t {
  strands,  // ropes and loose particles: no surface
  loop,     // a planar ring, filled
  frame,    // a few sticks around a closed hull, whose flat faces let the braces show through
  skin,     // cloth and balloons: a smooth surface, with the links as fine lines on it
};

inline Form form_of(const Object& object) {
  constexpr std::size_t most_corners = 64;
  if (object.planar) return Form::loop;
  if (object.triangles.empty()) return Form::strands;
  // By Euler's formula, a closed surface on n points has 2n - 4 triangles.
  const bool closed = object.triangles.size() + 4 >= 2 * object.particles.size();
  const bool small = object.particles.size() > 3 && object.particles.size() <= most_corners;
  return closed && small && object.chamber == no_index ? Form::frame : Form::skin;
}

}  // namespace taut
