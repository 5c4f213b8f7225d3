#include "render/overlay/svg_canvas.hpp"

#include <fmt/format.h>

#include <array>

#include "io/text.hpp"

namespace taut {
namespace {

// `property` is "fill" or "stroke".
std::string svg_paint(std::string_view property, Color color) {
  std::string paint =
      fmt::format(R"({}="#{:02x}{:02x}{:02x}")", property, color.r, color.g, color.b);
  if (color.a < 255) paint += fmt::format(R"( {}-opacity="{:.2f}")", property, color.a / 255.0);
  return paint;
}

std::string svg_stroke(double width, Color color) {
  return fmt::format(R"(fill="none" {} stroke-width="{}")", svg_paint("stroke", color), width);
}

}  // namespace

SvgCanvas::SvgCanvas(Size size, double scale, Color background) : scale_(scale) {
  const Rect whole{0, 0, size.width / scale, size.height / scale};
  svg_ = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" "
      "viewBox=\"0 0 {:.2f} {:.2f}\" font-family=\"Inter, Helvetica, Arial, sans-serif\">\n",
      size.width, size.height, whole.width, whole.height);
  box(whole, background);
}

void SvgCanvas::box(const Rect& rect, Color color, double corner_radius) {
  svg_ += fmt::format(
      "<rect x=\"{:.2f}\" y=\"{:.2f}\" width=\"{:.2f}\" height=\"{:.2f}\" rx=\"{}\" {}/>\n", rect.x,
      rect.y, rect.width, rect.height, corner_radius, svg_paint("fill", color));
}

void SvgCanvas::disc(Vec2 center, double radius, Color color) {
  svg_ += fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{}\" {}/>\n", center.x, center.y,
                      radius, svg_paint("fill", color));
}

void SvgCanvas::line(Vec2 from, Vec2 to, double width, Color color) {
  add_path(from, to,
           svg_stroke(width, color) + R"( stroke-linecap="round" stroke-linejoin="round")");
}

void SvgCanvas::butt_line(Vec2 from, Vec2 to, double width, Color color) {
  add_path(from, to, svg_stroke(width, color));
}

void SvgCanvas::dashes(Vec2 from, Vec2 to, double width, Color color) {
  add_path(from, to, svg_stroke(width, color) + R"( stroke-dasharray="5.4 3.6")");
}

void SvgCanvas::add_path(Vec2 from, Vec2 to, const std::string& attributes) {
  constexpr std::string_view closing = "\"/>\n";
  if (svg_.size() == size_after_path_ && from == path_end_ && attributes == path_attributes_) {
    svg_.resize(svg_.size() - closing.size());
  } else {
    svg_ += fmt::format("<path {} d=\"M{:.2f} {:.2f}", attributes, from.x, from.y);
  }
  svg_ += fmt::format("L{:.2f} {:.2f}{}", to.x, to.y, closing);
  path_attributes_ = attributes;
  path_end_ = to;
  size_after_path_ = svg_.size();
}

void SvgCanvas::text(Vec2 at, std::string_view text, Font font, Color color, Align align) {
  if (text.empty()) return;
  constexpr std::array anchors{"start", "middle", "end"};
  svg_ += fmt::format(
      "<text x=\"{:.2f}\" y=\"{:.2f}\" font-size=\"{}\"{} text-anchor=\"{}\" {}>{}</text>\n", at.x,
      at.y + cap_height * font.size / 2, font.size,
      font.weight == Weight::bold ? R"( font-weight="bold")" : "",
      anchors.at(static_cast<std::size_t>(align)), svg_paint("fill", color), markup_text(text));
}

}  // namespace taut
