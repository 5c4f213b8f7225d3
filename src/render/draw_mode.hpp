#pragma once

#include "physics/fracture/one_rings.hpp"
#include "physics/model/topology.hpp"
#include "scene/textures.hpp"

namespace taut {

// How an object is drawn. It follows from its parts, not from its type in the scene.
enum class DrawMode : std::uint8_t {
  lines,      // ropes and loose particles: no surface
  polygon,    // a planar ring, filled
  wireframe,  // a few sticks around a closed hull, whose flat faces let the braces show through
  surface,    // cloth and balloons: a smooth surface, with the links as fine lines on it
};

inline DrawMode draw_mode_of(const Topology& topology, const Object& object) {
  constexpr std::size_t max_wireframe_corners = 20;
  if (object.planar) return DrawMode::polygon;
  if (object.triangles.empty()) return DrawMode::lines;
  if (object.is(Matter::solid)) return DrawMode::surface;
  if (object.broken_frame) return DrawMode::wireframe;
  const bool small = object.particles.size() > 3 &&
                     object.particles.size() <= max_wireframe_corners &&
                     object.links.size() <= max_wireframe_corners * max_wireframe_corners / 2;
  if (!small || object.chamber != no_index) return DrawMode::surface;
  return is_closed_hull(topology, object) ? DrawMode::wireframe : DrawMode::surface;
}

// The same, but what has a picture on it is a surface however few its corners.
inline DrawMode draw_mode_of(const Topology& topology, Index index, const Scene* scene) {
  const Object& object = topology.objects[index];
  const DrawMode mode = draw_mode_of(topology, object);
  const bool has_picture = mode == DrawMode::wireframe && !object.broken_frame &&
                           scene != nullptr && texture_of(*scene, index).image;
  return has_picture ? DrawMode::surface : mode;
}

// Whether a link of a wireframe is a diagonal, opposite a corner that two other links make, rather
// than an edge.
inline bool is_brace(const Topology& topology, const Object& wireframe, const Link& link) {
  const auto length_sq = [](const Link& side) { return side.rest_length() * side.rest_length(); };
  for (const Index first : wireframe.links) {
    const Index corner = other_end(topology.links[first], link.a);
    if (corner == no_index || corner == link.b) continue;
    for (const Index second : wireframe.links) {
      if (other_end(topology.links[second], corner) != link.b) continue;
      // By Pythagoras, the angle at the corner is a right angle or wider.
      if (length_sq(link) >
          0.999 * (length_sq(topology.links[first]) + length_sq(topology.links[second])))
        return true;
    }
  }
  return false;
}

}  // namespace taut
