#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "render/draw/launchers.hpp"

namespace taut {

void Sketch::line(std::span<const Vec2> points, double width, Color color) const {
  const auto pixels = static_cast<float>(width * subject_.view.line_width);
  for (std::size_t i = 1; i < points.size(); ++i) {
    list_.wires.push_back(ink(offset(points[i - 1]), offset(points[i]), pixels, color));
  }
}

void Sketch::dashes(std::span<const Vec2> points, double dash, double gap, double width,
                    Color color) const {
  constexpr double most_dashes = 2000;  // of a curve that is mostly out of sight
  double total = 0;
  for (std::size_t i = 1; i < points.size(); ++i) total += distance(points[i - 1], points[i]);
  const double period =
      std::max((dash + gap) * pixel() * subject_.view.line_width, total / most_dashes);
  const double inked = period * dash / (dash + gap);
  double start = 0;  // of this piece, along the curve
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double piece = distance(points[i - 1], points[i]);
    if (piece == 0) continue;
    const auto at = [&](double along) {
      return mix(points[i - 1], points[i], std::clamp((along - start) / piece, 0.0, 1.0));
    };
    for (auto n = static_cast<int>(start / period); n * period < start + piece; ++n) {
      if (n * period + inked > start) line({at(n * period), at(n * period + inked)}, width, color);
    }
    start += piece;
  }
}

void Sketch::arc(Vec2 center, double radius, Range degrees, double width, Color color) const {
  constexpr int pieces = 36;
  std::array<Vec2, pieces + 1> points{};
  for (int i = 0; i <= pieces; ++i) {
    const double angle = glm::radians(degrees.low + (degrees.high - degrees.low) * i / pieces);
    points.at(i) = center + radius * Vec2(std::cos(angle), std::sin(angle));
  }
  line(points, width, color);
}

void Sketch::mark(Vec2 at, Marker::Shape shape, double radius, Color color) const {
  list_.markers.push_back({offset(at), shape, static_cast<float>(radius), color});
}

void Sketch::label(Vec2 at, Vec2 toward, std::string text, Color color, bool bare) const {
  list_.labels.push_back(
      {offset(at), offset(at - toward * (20 * pixel())), std::move(text), color, bare});
}

}  // namespace taut
