#include "render/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/errors.hpp"
#include "lab/comparison.hpp"

namespace taut {
namespace {

// The unit that a measure reads best in.
struct DisplayUnit {
  std::string_view unit;
  double factor = 1;  // from SI
};

DisplayUnit display_unit_of(const Topology& topology, MeasureId id) {
  if (id.quantity == Quantity::step_time) return {"ms", 1000};
  const std::string_view unit = measure_unit(topology, id);
  return unit.empty() ? DisplayUnit{"%", 100} : DisplayUnit{unit, 1};
}

std::string name_of(const Topology& topology, MeasureId id) {
  const std::string_view label = measure_of(id.quantity).label;
  if (id.object == whole_world) return std::string(label);
  return fmt::format("{} of {}", label, topology.objects[id.object].name);
}

std::optional<MeasureId> measure_if_known(const Topology& topology, std::string_view path) {
  try {
    return find_measure(topology, path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Curve curve_of(const Pane& pane, MeasureId id, std::string label) {
  const DisplayUnit display = display_unit_of(*pane.world().topology, id);
  Curve curve{std::move(label), std::string(display.unit)};
  const Series series = pane.history().series(id);
  curve.points.reserve(series.size());
  for (const Sample& sample : series)
    curve.points.emplace_back(sample.time, sample.value * display.factor);
  return curve;
}

constexpr Font tick_font{11};
constexpr Font plot_font{12};
constexpr Font plot_title_font{13, Weight::bold};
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

Range x_range_of(const Plot& plot) {
  Range range{infinity, -infinity};
  for (const Curve& curve : plot.curves) {
    if (curve.points.empty()) continue;
    include(range, curve.points.front().x);
    include(range, curve.points.back().x);
  }
  range = plot.x_range.value_or(range);
  if (!std::isfinite(range.high - range.low)) return {0, 1};
  return range.high > range.low ? range : Range{range.low, range.low + 1};
}

Range y_range_of(const Plot& plot, const Subplot& chart, Range x, bool with_theory) {
  Range range{infinity, -infinity};
  for (const std::size_t i : chart.curves) {
    for (const Vec2& point : points_within(plot.curves[i].points, x)) include(range, point.y);
  }
  if (with_theory) {
    for (const PlotSpec::Theory& theory : plot.theory) include(range, theory.value);
  }
  if (!std::isfinite(range.high - range.low)) return {0, 1};

  // A constant value is drawn as a horizontal line, not as its rounding errors magnified.
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double min_span = std::max(size * 1e-4, 1e-9);
  const double span = range.high - range.low;
  const double pad = size == 0 ? 1 : std::max(span * 0.08, (min_span - span) / 2);
  const bool from_zero = range.low >= 0 && range.low < span / 4;
  return {from_zero ? 0 : range.low - pad, range.high + pad};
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

constexpr double curve_width = 1.7;

// The recorded point nearest to x; none beyond the curve's ends or in a gap.
std::optional<Vec2> point_near(const Curve& curve, double x) {
  const std::vector<Vec2>& points = curve.points;
  auto after = std::ranges::lower_bound(points, x, {}, [](const Vec2& point) { return point.x; });
  if (after == points.end() || x < points.front().x) return std::nullopt;
  if (after != points.begin() && x - (after - 1)->x < after->x - x) --after;
  return std::isfinite(after->y) ? std::optional(*after) : std::nullopt;
}

class PlotPainter {
 public:
  PlotPainter(Canvas& canvas, const Plot& plot, const Rect& area)
      : canvas_(canvas),
        plot_(plot),
        area_(area),
        style_(style_of(plot.theme)),
        layout_(lay_out_plot(plot, area)) {}

  void paint() {
    heading();
    if (layout_.charts.empty()) return;
    x_axis();
    for (const Subplot& chart : layout_.charts) {
      axes(chart);
      for (const std::size_t index : chart.curves) curve(chart, index);
    }
    theory(layout_.charts.front());
    if (plot_.now) now(*plot_.now);
    if (!plot_.cursor) return;
    if (const auto x = layout_.x_at(*plot_.cursor / canvas_.scale())) cursor(*x);
  }

 private:
  [[nodiscard]] double canvas_x(double x) const {
    return layout_.to_canvas(layout_.charts.front(), {x, 0}).x;
  }
  [[nodiscard]] double top() const { return layout_.charts.front().area.y; }
  [[nodiscard]] double bottom() const { return layout_.charts.back().area.bottom(); }

  void heading() {
    canvas_.text(layout_.title_at, ellipsized(plot_.title, plot_title_font, area_.width - 20),
                 plot_title_font, style_.text);
    for (std::size_t i = 0; i < layout_.legend.size(); ++i) {
      const auto& [at, text] = layout_.legend[i];
      canvas_.line(at + Vec2(1, 0), at + Vec2(15, 0), 2.6, style_.series_color(i));
      canvas_.text(at + Vec2(22, 0), text, plot_font, style_.text);
    }
  }

  void x_axis() {
    const std::string name =
        plot_.x_unit.empty() ? plot_.x_label : fmt::format("{} ({})", plot_.x_label, plot_.x_unit);
    canvas_.text(layout_.x_label_at, name, tick_font, style_.muted, Align::right);
    const double y = bottom() + 12;
    const bool in_line = layout_.x_label_at.y < y + 1;
    const double limit =
        in_line ? layout_.x_label_at.x - text_width(name, tick_font) - 6 : area_.right();
    for (const Tick& tick : layout_.x.ticks) {
      const double x = canvas_x(tick.value);
      if (x + text_width(tick.text, tick_font) / 2 > limit) break;
      canvas_.text({x, y}, tick.text, tick_font, style_.muted, Align::center);
    }
  }

  void axes(const Subplot& chart) {
    const Rect& area = chart.area;
    const Color faint = faded(style_.grid, 0.5);
    for (const Tick& tick : layout_.x.ticks) {
      canvas_.hairline({canvas_x(tick.value), area.y}, {canvas_x(tick.value), area.bottom()},
                       faint);
    }
    for (const Tick& tick : chart.y.ticks) {
      const double y = layout_.to_canvas(chart, {0, tick.value}).y;
      canvas_.hairline({area.x, y}, {area.right(), y}, tick.value == 0 ? style_.divider : faint);
      canvas_.text({area.x - 7, y}, with_unit(tick.text, chart.unit), tick_font, style_.muted,
                   Align::right);
    }
    canvas_.hairline({area.x, area.y}, {area.x, area.bottom()}, style_.divider);
    canvas_.hairline({area.x, area.bottom()}, {area.right(), area.bottom()}, style_.divider);
  }

  void curve(const Subplot& chart, std::size_t index) {
    const std::vector<Vec2> points = decimate_curve(plot_.curves[index].points, layout_.x.range,
                                                    chart.area.width * canvas_.scale());
    // After a rewind, what is still to come is drawn fainter.
    const Color color = style_.series_color(index);
    const Color future = blend(color, style_.background, 0.6);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!std::isfinite(points[i].y)) continue;
      const Vec2& from = i > 0 && std::isfinite(points[i - 1].y) ? points[i - 1] : points[i];
      canvas_.line(layout_.to_canvas(chart, from), layout_.to_canvas(chart, points[i]), curve_width,
                   from.x >= plot_.now.value_or(infinity) ? future : color);
    }
  }

  void theory(const Subplot& chart) {
    double right = chart.area.right() - 4;
    double last_y = -infinity;
    double last_left = right;
    for (const PlotSpec::Theory& line : plot_.theory) {
      const double y = layout_.to_canvas(chart, {0, line.value}).y;
      canvas_.dashes({chart.area.x, y}, {chart.area.right(), y}, 1.1, faded(style_.text, 0.8));
      const std::string value = with_unit(format_number(line.value, 4), chart.unit);
      const std::string text = ellipsized(line.label.empty() ? value : line.label + ": " + value,
                                          tick_font, chart.area.width - 16);
      const double width = text_width(text, tick_font) + 10;
      right = std::abs(y - last_y) < 18 ? last_left - 4 : chart.area.right() - 4;
      const Rect box{right - width, y - 19 < chart.area.y ? y + 3 : y - 19, width, 16};
      canvas_.box(box, faded(style_.background, 0.82), 4);
      canvas_.text(box.center(), text, tick_font, style_.text, Align::center);
      last_y = y;
      last_left = box.x;
    }
  }

  void now(double x) {
    if (x < layout_.x.range.low || x > layout_.x.range.high) return;
    canvas_.butt_line({canvas_x(x), top()}, {canvas_x(x), bottom()}, 1.4, style_.accent);
    canvas_.disc({canvas_x(x), top()}, 3, style_.accent);
  }

  void cursor(double x) {
    constexpr double row = 15;
    canvas_.hairline({canvas_x(x), top()}, {canvas_x(x), bottom()}, style_.muted);
    std::vector<std::pair<std::string, Color>> rows{
        {with_unit(format_number(x, 4), plot_.x_unit), {0, 0, 0, 0}}};
    for (const Subplot& chart : layout_.charts) {
      for (const std::size_t index : chart.curves) {
        const std::optional<Vec2> point = point_near(plot_.curves[index], x);
        if (!point) continue;
        canvas_.disc(layout_.to_canvas(chart, *point), 4.5, style_.background);
        canvas_.disc(layout_.to_canvas(chart, *point), 3.2, style_.series_color(index));
        rows.emplace_back(with_unit(format_number(point->y, 5), chart.unit),
                          style_.series_color(index));
      }
    }
    double width = 0;
    for (const auto& [text, color] : rows)
      width = std::max(width, text_width(text, tick_font) + 28);
    const double height = row * static_cast<double>(rows.size()) + 8;
    const bool fits_right = canvas_x(x) + 10 + width < area_.right();
    const Rect card{canvas_x(x) + (fits_right ? 10 : -10 - width),
                    std::max(area_.y, std::min(top() + 2, area_.bottom() - height)), width, height};
    canvas_.box(card, faded(blend(style_.background, style_.divider, 0.3), 0.94), 5);
    Vec2 at(card.x + 11, card.y + 4 + row / 2);
    for (const auto& [text, color] : rows) {
      canvas_.disc(at, 3, color);
      canvas_.text(at + Vec2(9, 0), text, tick_font, color.a == 0 ? style_.muted : style_.text);
      at.y += row;
    }
  }

  Canvas& canvas_;
  const Plot& plot_;
  Rect area_;
  const Style& style_;
  PlotLayout layout_;
};

}  // namespace

Plot make_plot(const Comparison& comparison, const PlotSpec& spec) {
  const Topology& topology = *comparison.pane(0).world().topology;
  Plot plot{.theory = spec.theory, .theme = read_view(comparison.scene().view).theme};
  if (comparison.steps() < comparison.latest().steps) plot.now = comparison.time();

  for (const std::string& path : spec.measures) {
    const std::optional<MeasureId> id = measure_if_known(topology, path);
    if (!id) continue;
    if (plot.curves.empty()) {
      for (PlotSpec::Theory& theory : plot.theory)
        theory.value *= display_unit_of(topology, *id).factor;
    }
    const std::string name = name_of(topology, *id);
    const bool titled = comparison.size() > 1 && spec.measures.size() == 1;
    if (titled) plot.title = name;
    for (std::size_t i = 0; i < comparison.size(); ++i) {
      std::string label = titled ? comparison.label(i) : name;
      if (!titled && comparison.size() > 1) label += " · " + comparison.label(i);
      plot.curves.push_back(curve_of(comparison.pane(i), *id, std::move(label)));
    }
  }
  return plot;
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
  // A low plot puts the name of the x axis in line with its numbers.
  const bool is_tall = area.height > 240;
  const double bottom = area.bottom() - (is_tall ? 42 : 22);
  layout.x_label_at = {area.right() - margin, bottom + (is_tall ? 29 : 12)};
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
  layout.x.ticks = nice_ticks(layout.x.range, width / 64);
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

void paint_plot(Canvas& canvas, const Plot& plot, const Rect& area) {
  PlotPainter(canvas, plot, area).paint();
}

}  // namespace taut
