#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "render/overlay/canvas.hpp"
#include "render/pixels.hpp"

namespace taut {

// Takes the calls of a Canvas that a plot needs, and writes them as an SVG 1.1 document.
class SvgCanvas {
 public:
  // `size` is in pixels, and `scale` turns points into them.
  SvgCanvas(Size size, double scale, Color background);

  [[nodiscard]] double scale() const { return scale_; }

  void box(const Rect& rect, Color color, double corner_radius = 0);
  void disc(Vec2 center, double radius, Color color);
  // Lines that continue one another become one path.
  void line(Vec2 from, Vec2 to, double width, Color color);
  void butt_line(Vec2 from, Vec2 to, double width, Color color);
  void hairline(Vec2 from, Vec2 to, Color color) { butt_line(from, to, 0.8, color); }
  void dashes(Vec2 from, Vec2 to, double width, Color color);
  void text(Vec2 at, std::string_view text, Font font, Color color, Align align = Align::left);

  [[nodiscard]] std::string document() const { return svg_ + "</svg>\n"; }

 private:
  void add_path(Vec2 from, Vec2 to, const std::string& attributes);

  double scale_;
  std::string svg_;
  std::string path_attributes_;  // of the last path, with where it ends
  Vec2 path_end_{0};
  std::size_t size_after_path_ = 0;  // of `svg_`
};

}  // namespace taut
