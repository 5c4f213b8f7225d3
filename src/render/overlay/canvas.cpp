#include "render/overlay/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace taut {
namespace {

constexpr std::array<Vec2, 6> unit_quad = {{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
constexpr double cap_height = 0.727;  // of Inter, in ems

}  // namespace

void Canvas::add_box(Vec2 center, Vec2 axis, Vec2 half, double corner_radius, double outline,
                     Color color) {
  const glm::vec4 shape(half.x, half.y, std::min({corner_radius, half.x, half.y}), outline);
  for (const Vec2& side : unit_quad) {
    const Vec2 local = (2.0 * side - 1.0) * (half + 1.0);  // with room for the soft edge
    const Vec2 position = center + axis * local.x + Vec2(-axis.y, axis.x) * local.y;
    vertices_.push_back({position, local, shape, color});
  }
}

void Canvas::add_stroke(Vec2 from, Vec2 to, double width, double cap, Color color) {
  const double span = distance(from, to);
  const Vec2 axis = span > 0 ? (to - from) / span : Vec2(1, 0);
  add_box((from + to) / 2.0 * scale_, axis, Vec2(span / 2 + cap, width / 2) * scale_, cap * scale_,
          0, color);
}

void Canvas::box(const Rect& rect, Color color, double corner_radius) {
  const Vec2 low = round(Vec2(rect.x, rect.y) * scale_);
  const Vec2 high = round(Vec2(rect.right(), rect.bottom()) * scale_);
  if (high.x <= low.x || high.y <= low.y) return;
  add_box((low + high) / 2.0, {1, 0}, (high - low) / 2.0, corner_radius * scale_, 0, color);
}

void Canvas::gradient(const Rect& rect, Color left, Color right) {
  const std::size_t first = vertices_.size();
  box(rect, left);
  for (std::size_t i = first; i < vertices_.size(); ++i) {
    if (vertices_[i].local.x > 0) vertices_[i].color = right;
  }
}

void Canvas::ring(Vec2 center, double radius, double width, Color color) {
  add_box(center * scale_, {1, 0}, Vec2(radius * scale_), radius * scale_, width * scale_, color);
}

void Canvas::hairline(Vec2 from, Vec2 to, Color color) {
  const double width = std::max(1.0, std::round(scale_));
  const Vec2 low = round(min(from, to) * scale_ - width / 2);
  const Vec2 high = round(max(from, to) * scale_ - width / 2) + width;
  add_box((low + high) / 2.0, {1, 0}, (high - low) / 2.0, 0, 0, color);
}

void Canvas::dashes(Vec2 from, Vec2 to, double width, Color color) {
  const int count = std::max(1, static_cast<int>(distance(from, to) / 9));
  const Vec2 period = (to - from) / (count - 0.4);
  for (int i = 0; i < count; ++i)
    butt_line(from + period * (i + 0.0), from + period * (i + 0.6), width, color);
}

void Canvas::text(Vec2 at, std::string_view text, Font font, Color color, Align align) {
  if (align != Align::left) at.x -= text_width(text, font) / (align == Align::center ? 2 : 1);
  at.y += cap_height * font.size / 2;
  font.size *= scale_;
  for (const GlyphAtlas::Quad& glyph : glyphs_->layout(text, font, at * scale_)) {
    for (const Vec2& side : unit_quad) {
      const Vec2 inside = side * Vec2(glyph.box.width, glyph.box.height);
      vertices_.push_back(
          {Vec2(glyph.box.x, glyph.box.y) + inside, glyph.texel + inside, {0, 0, -1, 0}, color});
    }
  }
}

}  // namespace taut
