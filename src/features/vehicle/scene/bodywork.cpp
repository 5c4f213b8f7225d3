#include "features/vehicle/scene/bodywork.hpp"

#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace taut {
namespace {

// x¹⁰: near 0 for most of the car's length, and 1 at its ends.
double end_weight(double x) {
  const double fifth = x * x * x * x * x;
  return fifth * fifth;
}

}  // namespace

double Bodywork::width(double x) const {
  return half_size.z * (1.02 - 0.12 * end_weight(x / half_size.x));
}

double Bodywork::beltline(double x) const {
  const double nose = std::max(x / half_size.x - 0.3, 0.0);
  return belt -
         half_size.x * (0.05 * nose * nose + (x > 0 ? 0.05 : 0.012) * end_weight(x / half_size.x));
}

Vec3 Bodywork::cabin(double along, double rise, double across) const {
  const double lean = rise * (0.75 + 0.25 * rise);
  const double bow = (2 * along - 1) * 0.05 * (1 - across * across);
  const double x = std::lerp(std::lerp(-0.92, -0.72, lean), std::lerp(0.5, 0.1, lean), along);
  const double arc = 0.03 * half_size.x * rise * along * (1 - along) * 4;
  return {half_size.x * (x + bow), std::lerp(belt - 0.4 * shoulder, roof, rise) + arc,
          half_size.z * across * std::lerp(0.93, 0.74, lean)};
}

Vec3 Bodywork::roof_point(double along, double across) const {
  const double crown = (1 - across * across) * 4 * along * (1 - along);
  const double height = 0.03 * std::sqrt(std::max(crown, 0.0) + 0.1) - 0.0095;
  return cabin(along, 1, across) + Vec3(0, height * half_size.x, 0);
}

Shape Bodywork::shape() const {
  std::vector<Vec3> points;
  for (const double side : {-1.0, 1.0}) {
    for (const double end : {-1.0, 1.0}) {
      points.push_back(half_size * Vec3(end, -1, side));
      const double x = end * half_size.x;
      points.emplace_back(x, beltline(x), side * width(x));
      points.emplace_back(0.8 * x, belt - shoulder, side * half_size.z);
    }
    for (const double along : {0.0, 1.0}) points.push_back(roof_point(along, side));
    for (const double along : {0.35, 0.7}) points.push_back(roof_point(along, 0.7 * side));
  }
  for (const double x : {-half_size.x, half_size.x})  // the bumpers bulge
    points.emplace_back(1.05 * x, 0, 0);
  // Only proportions of thousands to one leave the points in a plane.
  std::optional<Hull> hull = convex_hull(points);
  if (!hull) return {.kind = ShapeKind::box, .half_size = half_size};
  return {.kind = ShapeKind::hull,
          .half_size = half_size,
          .hull = std::make_shared<Hull>(std::move(*hull))};
}

}  // namespace taut
