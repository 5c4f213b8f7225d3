#include "render/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lab/series.hpp"

namespace taut {
namespace {

constexpr double margin = 10;
constexpr double legend_row_height = 18;
constexpr double swatch_width = 22;  // of the bit of line before a legend's text

// The part of a curve that is in a range of x.
std::span<const Vec2> points_within(std::span<const Vec2> points, Range x) {
  const auto by_x = [](const Vec2& point) { return point.x; };
  const auto first = std::ranges::lower_bound(points, x.low, {}, by_x);
  return {first, std::ranges::upper_bound(first, points.end(), x.high, {}, by_x)};
}

void include(Range& range, double value) {
  if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
}

// With a margin round the values.
Range padded(Range range) {
  if (!std::isfinite(range.high - range.low)) return {0, 1};
  // A constant value is drawn as a straight line, not as its rounding errors magnified.
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double min_span = std::max(size * flat_fraction, 1e-9);
  const double span = range.high - range.low;
  const double pad = size == 0 ? 1 : std::max(span * 0.08, (min_span - span) / 2);
  const bool from_zero = range.low >= 0 && range.low < span / 4;
  return {from_zero ? 0 : range.low - pad, range.high + pad};
}

Range x_range_of(const Plot& plot) {
  if (!plot.x_names.empty()) return {-0.5, static_cast<double>(plot.x_names.size()) - 0.5};
  Range range{infinity, -infinity};
  for (const Curve& curve : plot.curves) {
    for (const Vec2& point : curve.points) include(range, point.x);
  }
  if (plot.parametric) return padded(range);
  range = plot.x_range.value_or(range);
  if (!std::isfinite(range.high - range.low)) return {0, 1};
  return range.high > range.low ? range : Range{range.low, range.low + 1};
}

Range y_range_of(const Plot& plot, const Subplot& chart, Range x, bool with_theory) {
  Range range{infinity, -infinity};
  for (const std::size_t i : chart.curves) {
    const std::span<const Vec2> points = plot.curves[i].points;
    for (const Vec2& point : plot.parametric ? points : points_within(points, x))
      include(range, point.y);
  }
  if (with_theory) {
    for (const TheoryLine& theory : plot.theory) include(range, theory.value);
  }
  return padded(range);
}

std::vector<Tick> x_ticks_of(const Plot& plot, Range range, double width) {
  if (plot.x_names.empty()) return nice_ticks(range, width / 64);
  std::vector<Tick> ticks;
  ticks.reserve(plot.x_names.size());
  const double room = width / static_cast<double>(plot.x_names.size());
  for (const std::string& name : plot.x_names)
    ticks.push_back({static_cast<double>(ticks.size()), ellipsized(name, tick_font, room - 4)});
  return ticks;
}

std::vector<Subplot> charts_by_unit(const Plot& plot) {
  std::vector<Subplot> charts;
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    auto chart = std::ranges::find(charts, plot.curves[i].unit, &Subplot::unit);
    if (chart == charts.end()) chart = charts.insert(chart, {.unit = plot.curves[i].unit});
    chart->curves.push_back(i);
  }
  if (charts.empty()) charts.emplace_back();
  return charts;
}

// Flows the title and the legend along the top, and returns where they end.
double lay_out_heading(const Plot& plot, const Rect& area, PlotLayout& layout) {
  const double left = area.x + margin;
  Vec2 at(left, area.y + 4 + legend_row_height / 2);
  layout.title_at = at;
  if (!plot.title.empty()) at.x += text_width(plot.title, plot_title_font) + 20;
  for (const Curve& curve : plot.curves) {
    const std::string text =
        ellipsized(curve.label, plot_font, area.width - 2 * margin - swatch_width);
    const double width = swatch_width + text_width(text, plot_font);
    if (at.x > left && at.x + width > area.right() - margin) {
      if (at.y + 1.5 * legend_row_height > area.y + area.height * 0.4) break;
      at = {left, at.y + legend_row_height};
    }
    layout.legend.push_back({at, text});
    at.x += width + 16;
  }
  return at.y + legend_row_height / 2 + 4;
}

}  // namespace

std::string Plot::x_title() const {
  return x_unit.empty() ? x_label : fmt::format("{} ({})", x_label, x_unit);
}

std::optional<double> plot_x_at(const Plot& plot, Size size, double scale, Vec2 pixel) {
  return lay_out_plot(plot, {0, 0, size.width / scale, size.height / scale}).x_at(pixel / scale);
}

Vec2 PlotLayout::to_canvas(const Subplot& chart, Vec2 point) const {
  const auto fraction = [](const Range& range, double value) {
    return (value - range.low) / (range.high - range.low);
  };
  return {chart.area.x + chart.area.width * fraction(x.range, point.x),
          chart.area.bottom() - chart.area.height * fraction(chart.y.range, point.y)};
}

std::optional<double> PlotLayout::x_at(Vec2 point) const {
  if (charts.empty()) return std::nullopt;
  Rect all = charts.front().area;
  all.height = charts.back().area.bottom() - all.y;
  if (!all.contains(point)) return std::nullopt;
  return x.range.low + (x.range.high - x.range.low) * (point.x - all.x) / all.width;
}

PlotLayout lay_out_plot(const Plot& plot, const Rect& area) {
  constexpr double gap = 12;
  PlotLayout layout;
  layout.x.range = x_range_of(plot);
  layout.charts = charts_by_unit(plot);
  const double top = lay_out_heading(plot, area, layout);
  // A low plot puts a short name of the x axis in line with its numbers.
  const bool is_tall = area.height > 240;
  const bool in_line =
      !is_tall && plot.x_names.empty() && text_width(plot.x_title(), tick_font) < 80;
  const double label_drop = in_line ? 12 : (is_tall ? 29 : 26);
  const double bottom = area.bottom() - label_drop - (is_tall ? 13 : 10);
  layout.x_label_at = {area.right() - margin, bottom + label_drop};
  const auto count = static_cast<double>(layout.charts.size());
  const double height = (bottom - top - gap * (count - 1)) / count;

  double widest = 28;  // a floor, so that the axis does not jump about as a live plot grows
  for (Subplot& chart : layout.charts) {
    chart.y.range = y_range_of(plot, chart, layout.x.range, &chart == &layout.charts.front());
    chart.y.ticks = nice_ticks(chart.y.range, std::max(3.0, height / (is_tall ? 40 : 20)));
    for (const Tick& tick : chart.y.ticks) {
      widest = std::max(widest, text_width(tick.text + " " + chart.unit, tick_font));
    }
  }
  const double left = area.x + margin + std::ceil(widest / 8) * 8 + 6;
  const double width = area.right() - margin - 4 - left;
  if (height < 8 || width < 20) layout.charts.clear();
  double y = top;
  for (Subplot& chart : layout.charts) {
    chart.area = {left, y, width, height};
    y += height + gap;
  }
  layout.x.ticks = x_ticks_of(plot, layout.x.range, width);
  return layout;
}

std::vector<Vec2> decimate_curve(std::span<const Vec2> points, Range x, double columns) {
  points = points_within(points, x);
  const auto column_of = [&](std::size_t i) {
    return std::floor((points[i].x - x.low) / (x.high - x.low) * columns);
  };
  std::vector<Vec2> kept;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    const bool finite = std::isfinite(points[first].y);
    const double column = column_of(first);
    std::size_t lowest = first;
    std::size_t highest = first;
    for (end = first + 1;
         end < points.size() && column_of(end) == column && std::isfinite(points[end].y) == finite;
         ++end) {
      if (points[end].y < points[lowest].y) lowest = end;
      if (points[end].y > points[highest].y) highest = end;
    }
    kept.push_back(points[std::min(lowest, highest)]);
    if (lowest != highest) kept.push_back(points[std::max(lowest, highest)]);
  }
  return kept;
}

}  // namespace taut
