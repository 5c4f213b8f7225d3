#pragma once

#include <span>

#include "physics/world.hpp"
#include "render/annotations.hpp"
#include "render/draw_list.hpp"
#include "render/scales.hpp"
#include "render/style.hpp"
#include "render/view.hpp"

namespace taut {

// A world at the moment to draw, and how it is to be shown.
struct Subject {
  const World& world;
  std::span<const Vec3> positions;  // between two steps
  View view;
  Camera camera;
  Scales scales;
  Annotations annotations;

  [[nodiscard]] const Topology& topology() const { return *world.topology; }
  [[nodiscard]] const Style& style() const { return style_of(view.theme); }
  [[nodiscard]] double view_height() const { return Camera::height_per_distance * camera.distance; }

  // The metres in a pixel at the target, in a pane of a usual size. Detail is chosen by this rather
  // than by the real size, so that a large picture is the window's, only sharper.
  [[nodiscard]] double nominal_pixel() const { return view_height() / 600; }
};

// Replaces the list by all that the subject shows.
void build_draw_list(const Subject& subject, DrawList& list);

// Adds the path of a particle, oldest point first, fading toward its old end.
void draw_trail(const Subject& subject, Index particle, std::span<const Vec3> path, DrawList& list);

// The parts of build_draw_list().
void draw_objects(const Subject& subject, DrawList& list);
void draw_arrow_fields(const Subject& subject, DrawList& list);
void draw_annotations(const Subject& subject, DrawList& list);
void draw_forces(const Subject& subject, DrawList& list);

// The colour of an object while colours show no quantity.
Color object_color(const Subject& subject, Index object);

// A stroke of one colour and a width in pixels, not lit.
inline Stroke ink(Offset from, Offset to, float width, Color color) {
  return {from, to, {0, width / 2}, color, color, 0};
}

}  // namespace taut
