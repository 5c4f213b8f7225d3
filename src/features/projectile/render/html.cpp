#include "features/projectile/render/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "io/text.hpp"
#include "render/numbers.hpp"
#include "render/overlay/svg_canvas.hpp"

namespace taut {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light; }
* { box-sizing: border-box; }
body { max-width: 54rem; margin: 0 auto; padding: 2rem 1.25rem; color: #1b2330; background: #fff;
  font: 1rem/1.45 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif; }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0 0 .5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.3rem; margin: 2.2rem 0 .4rem; padding-bottom: .2rem; border-bottom: 2px solid #1b2330; }
h3 { font-size: 1rem; margin: 0; }
h1, h2, h3, h2 + p { break-after: avoid; }
p, ul { margin: .4rem 0; }
ul { padding-left: 1.2rem; }
.notes { white-space: pre-wrap; overflow-wrap: anywhere; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1.5rem; align-items: start; }
.pair > * { min-width: 0; }
.conclusions { margin: 1rem 0; padding: .6rem 1rem; background: #f1f5fa; border-left: 4px solid #0b63b6; }
.conclusions, figure, tr, dl { break-inside: avoid; }
figure { margin: .8rem 0; }
figcaption, caption { color: #4a5565; font-size: .85rem; text-align: left; }
svg { display: block; width: 100%; height: auto; font-size: 12px; }
svg text { fill: #1b2330; }
svg .label { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round; }
.table { overflow-x: auto; margin: .8rem 0; }
table { width: 100%; border-collapse: collapse; font-size: .88rem; font-variant-numeric: tabular-nums; }
th, td { padding: .1rem .45rem; text-align: right; white-space: nowrap; }
th { vertical-align: top; border-bottom: 1px solid #1b2330; }
th small { display: block; font-weight: normal; color: #4a5565; }
td { border-bottom: 1px solid #e1e5eb; }
.marked td { font-weight: bold; background: #f1f5fa; }
dl { display: grid; grid-template-columns: auto 1fr; gap: .1rem 1rem; margin: .6rem 0; }
dt { color: #4a5565; }
dd { margin: 0; }
@media screen and (max-width: 40rem) { .pair { grid-template-columns: 1fr; } }
@page { margin: 13mm 16mm; }
@media print {
  html { font-size: 9pt; }
  body { max-width: 170mm; padding: 0; line-height: 1.28; }
  section { break-inside: avoid; }
  h2 { margin-top: 1.2rem; }
  figure, .table, .conclusions { margin: .5rem 0; }
  .table { overflow: visible; }
  td { padding-block: 0; }
}
)";

constexpr double left_margin = 60;
constexpr double right_margin = 16;
constexpr double bottom_margin = 38;
constexpr double char_width = 6.8;  // a guess, since the browser chooses the font

// Where the data goes in the picture.
struct ChartLayout {
  Vec2 low{0};
  Vec2 high{0};
  Vec2 area{0};  // inside the axes, in pixels
  double top = 8;
  bool distorted = false;

  [[nodiscard]] Vec2 pixel(Vec2 point) const {
    const Vec2 fraction = (point - low) / (high - low);
    return {left_margin + fraction.x * area.x, top + (1 - fraction.y) * area.y};
  }
};

ChartLayout lay_out_chart(const SvgChart& chart) {
  ChartLayout layout;
  const auto include = [&](Vec2 point) {
    layout.low = glm::min(layout.low, point);
    layout.high = glm::max(layout.high, point);
  };
  for (const SvgCurve& curve : chart.curves) {
    for (const Vec2 point : curve.points) include(point);
    if (!curve.name.empty()) layout.top = 26;
  }
  if (chart.target) {
    include(chart.target->centre + chart.target->radius);
    include(chart.target->centre - Vec2{chart.target->radius, 0});
  }
  for (const int axis : {0, 1}) {
    if (layout.high[axis] - layout.low[axis] < 1e-6) layout.high[axis] += 1;
  }
  // Room for labels, and for curves that run along an edge.
  const Vec2 padding = (layout.high - layout.low) * Vec2{0.03, 0.1};
  layout.high += padding;
  if (layout.low.x < 0 || chart.equal_aspect) layout.low.x -= padding.x / 2;
  if (layout.low.y < -1e-9) layout.low.y -= padding.y / 2;

  layout.area = chart.size - Vec2{left_margin + right_margin, layout.top + bottom_margin};
  if (!chart.equal_aspect) return layout;
  const Vec2 span = layout.high - layout.low;
  const double true_height = layout.area.x * span.y / span.x;
  layout.distorted = true_height < 50 || true_height > 5 * layout.area.y;
  if (layout.distorted) return layout;
  layout.area.y = std::clamp(true_height, 120.0, layout.area.y);
  const double per_pixel = std::max(span.x / layout.area.x, span.y / layout.area.y);
  layout.high = layout.low + per_pixel * layout.area;
  return layout;
}

std::string text(Vec2 pixel, std::string_view attributes, std::string_view words) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", pixel.x, pixel.y, attributes,
                     markup_text(words));
}

std::string line(Vec2 from, Vec2 to, std::string_view colour) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", from.x, from.y,
                     to.x, to.y, colour);
}

std::string dot(Vec2 pixel, double radius, std::string_view colour) {
  return fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\"/>\n", pixel.x,
                     pixel.y, radius, colour);
}

std::string axes(const SvgChart& chart, const ChartLayout& layout) {
  constexpr std::string_view centred = R"(text-anchor="middle")";
  const auto colour = [](const Tick& tick) { return tick.value == 0 ? "#4a5565" : "#e1e5eb"; };
  std::string svg;
  for (const Tick& tick : nice_ticks({layout.low.x, layout.high.x}, layout.area.x / 42)) {
    const Vec2 foot = layout.pixel({tick.value, layout.low.y});
    svg += line(foot, {foot.x, layout.top}, colour(tick));
    svg += text(foot + Vec2{0, 15}, centred, tick.text);
  }
  for (const Tick& tick : nice_ticks({layout.low.y, layout.high.y}, layout.area.y / 24)) {
    const Vec2 start = layout.pixel({layout.low.x, tick.value});
    svg += line(start, start + Vec2{layout.area.x, 0}, colour(tick));
    svg += text(start + Vec2{-6, 4}, R"(text-anchor="end")", tick.text);
  }
  const Vec2 middle = Vec2{left_margin, layout.top} + layout.area / 2.0;
  svg += text({middle.x, layout.top + layout.area.y + 32}, centred, chart.x_title);
  return svg +
         text({-middle.y, 12}, R"x(text-anchor="middle" transform="rotate(-90)")x", chart.y_title);
}

std::string stroke(const SvgCurve& curve, std::string_view points) {
  return fmt::format(
      "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.8\" "
      "stroke-linejoin=\"round\" stroke-dasharray=\"{}\"/>\n",
      points, markup_text(curve.colour), curve.dashes.empty() ? "none" : markup_text(curve.dashes));
}

std::string curves(const SvgChart& chart, const ChartLayout& layout) {
  std::string svg;
  double legend_x = left_margin;
  for (const SvgCurve& curve : chart.curves) {
    std::string points;
    Vec2 previous{-1};
    for (const Vec2& point : curve.points) {
      const Vec2 pixel = layout.pixel(point);
      if (curve.dotted) svg += dot(pixel, 2.5, markup_text(curve.colour));
      if (distance(pixel, previous) < 1 && &point != &curve.points.back()) continue;
      points += fmt::format("{:.1f},{:.1f} ", pixel.x, pixel.y);
      previous = pixel;
    }
    svg += stroke(curve, points);
    if (curve.name.empty()) continue;
    svg += stroke(curve, fmt::format("{:.1f},10 {:.1f},10", legend_x, legend_x + 26));
    svg += text({legend_x + 31, 14}, "", curve.name);
    legend_x += 48 + char_width * static_cast<double>(curve.name.size());
  }
  return svg;
}

// The tolerance at its true size, with a cross in case that is too small to see.
std::string target_mark(const SvgTarget& target, const ChartLayout& layout) {
  const Vec2 centre = layout.pixel(target.centre);
  const Vec2 radii = glm::abs(layout.pixel(target.centre + target.radius) - centre);
  return fmt::format(
      "<ellipse cx=\"{0:.1f}\" cy=\"{1:.1f}\" rx=\"{2:.1f}\" ry=\"{3:.1f}\" fill=\"#c2182b\" "
      "fill-opacity=\".2\" stroke=\"#c2182b\"/>\n"
      "<path d=\"M{0:.1f} {1:.1f}m-7 0h14m-7 -7v14\" stroke=\"#c2182b\" stroke-width=\"1.5\"/>\n",
      centre.x, centre.y, radii.x, radii.y);
}

std::string labels(const SvgChart& chart, const ChartLayout& layout) {
  struct Placed {
    Vec2 middle;
    double half_width;
  };
  std::vector<Placed> placed;
  std::vector<SvgLabel> wanted = chart.labels;
  if (chart.target) wanted.insert(wanted.begin(), {chart.target->centre, "target"});
  std::string svg;
  for (const SvgLabel& label : wanted) {
    const Vec2 pixel = layout.pixel(label.point);
    if (label.dot) svg += dot(pixel, 3.2, "#1b2330");
    const bool is_target = chart.target && &label == &wanted.front();
    const double half = char_width * static_cast<double>(label.text.size()) / 2;
    const bool below = label.below && pixel.y + 20 < layout.top + layout.area.y;
    const double shift = below ? 16 : is_target ? -11 : -6;
    const Vec2 middle{std::clamp(pixel.x, left_margin + half, chart.size.x - half),
                      std::max(pixel.y + shift, layout.top + 8)};
    const auto covers = [&](const Placed& other) {
      const Vec2 gap = glm::abs(other.middle - middle);
      return gap.x < half + other.half_width && gap.y < 13;
    };
    if (std::ranges::any_of(placed, covers)) continue;
    placed.push_back({middle, half});
    svg += text(middle, R"(class="label" text-anchor="middle")", label.text);
  }
  return svg;
}

}  // namespace

std::string html_element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, markup_text(text));
}

std::string html_list(std::span<const std::string> items) {
  std::string html = "<ul>\n";
  for (const std::string& item : items) html += html_element("li", item) + '\n';
  return html + "</ul>\n";
}

std::string html_table(std::string_view caption, std::span<const std::string_view> headings,
                       std::span<const HtmlRow> rows) {
  std::string html = R"(<div class="table"><table>)" + html_element("caption", caption);
  html += "\n<thead><tr>";
  for (const std::string_view heading : headings) {
    const std::size_t end = heading.find('\n');
    html += R"(<th scope="col">)" + markup_text(heading.substr(0, end));
    if (end != heading.npos) html += ' ' + html_element("small", heading.substr(end + 1));
    html += "</th>";
  }
  html += "</tr></thead>\n<tbody>\n";
  for (const HtmlRow& row : rows) {
    html += row.marked ? R"(<tr class="marked">)" : "<tr>";
    for (const std::string& cell : row.cells) html += html_element("td", cell);
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string html_page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     html_element("title", title), style, body);
}

std::string svg_figure(const SvgChart& chart) {
  const ChartLayout layout = lay_out_chart(chart);
  const std::string caption =
      markup_text(chart.caption) + (layout.distorted ? " The two axes have different scales." : "");
  return fmt::format(
      "<figure><svg viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" aria-label=\"{}\">\n"
      "{}{}{}{}</svg><figcaption>{}</figcaption></figure>\n",
      chart.size.x, layout.top + layout.area.y + bottom_margin, caption, axes(chart, layout),
      curves(chart, layout), chart.target ? target_mark(*chart.target, layout) : "",
      labels(chart, layout), caption);
}

}  // namespace taut
