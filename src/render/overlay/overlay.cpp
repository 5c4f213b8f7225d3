#include <algorithm>
#include <cmath>

#include "render/frame.hpp"
#include "render/numbers.hpp"
#include "render/overlay/canvas.hpp"
#include "render/view.hpp"

namespace taut {
namespace {

constexpr Font small_font{11};
constexpr Font body_font{12.5};
constexpr Font title_font{13.5, Weight::bold};
constexpr double card_margin = 10;
constexpr double card_padding = 10;
constexpr double card_corner = 7;

void paint_grid_lines(Canvas& canvas, const ViewProjection& projection, double spacing,
                      Color color) {
  const Rect& pane = projection.pane();
  const double pitch = spacing / projection.metres_per_pixel(0);
  if (pitch < 5 || color.a == 0) return;
  const Vec3& target = projection.camera().target;
  const Vec2 crossing =
      pane.center() +
      Vec2(-std::fmod(target.x, spacing), std::fmod(target.y, spacing)) / spacing * pitch;
  const int half_count = static_cast<int>(std::max(pane.width, pane.height) / 2 / pitch) + 2;
  for (int i = -half_count; i <= half_count; ++i) {
    const Vec2 at = crossing + pitch * i;
    if (at.x > pane.x && at.x < pane.right())
      canvas.hairline({at.x, pane.y}, {at.x, pane.bottom()}, color);
    if (at.y > pane.y && at.y < pane.bottom())
      canvas.hairline({pane.x, at.y}, {pane.right(), at.y}, color);
  }
}

// Where a plane cuts the view.
struct PlaneSection {
  Vec2 middle;  // its point nearest the middle of the pane
  Vec2 along;
  Vec2 inward;  // the solid side
  double half_length = 0;
};

std::optional<PlaneSection> plane_section(const Ground& ground, const ViewProjection& projection) {
  const Vec2 normal(ground.normal.x, -ground.normal.y);
  if (ground.bounds || length(normal) < 1e-6) return std::nullopt;
  const double half_length = std::hypot(projection.pane().width, projection.pane().height) / 2 + 20;
  const double height = dot(projection.camera().target - ground.point, ground.normal) /
                        length(normal) / projection.metres_per_pixel(0);
  if (height > half_length) return std::nullopt;
  const Vec2 inward = -normalize(normal);
  return PlaneSection{projection.pane().center() + inward * std::max(height, -half_length),
                      {inward.y, -inward.x},
                      inward,
                      half_length};
}

// The interval of a section, measured from its middle, that is not inside another ground.
Range visible_interval(const PlaneSection& section, std::span<const PlaneSection> all) {
  Range interval{-section.half_length, section.half_length};
  for (const PlaneSection& other : all) {
    const double slope = dot(section.along, other.inward);
    if (std::abs(slope) < 1e-6) continue;
    const double crossing = dot(other.middle - section.middle, other.inward) / slope;
    if (slope > 0) interval.high = std::min(interval.high, crossing);
    if (slope < 0) interval.low = std::max(interval.low, crossing);
  }
  return interval;
}

void paint_edge(Canvas& canvas, const PlaneSection& section, Range interval, const Style& style) {
  constexpr double pitch = 9;
  if (interval.low >= interval.high) return;
  const auto at = [&section](double offset) { return section.middle + section.along * offset; };
  for (int i = 1; interval.low + i * pitch < interval.high; ++i) {
    const Vec2 start = at(interval.low + i * pitch);
    canvas.butt_line(start, start + (section.inward - section.along) * 8.0, 1,
                     faded(style.muted, 0.45));
  }
  canvas.line(at(interval.low), at(interval.high), 1.5, style.muted);
}

bool overlaps_any(const Rect& a, std::span<const Rect> others) {
  return std::ranges::any_of(others, [&](const Rect& b) {
    return a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
  });
}

// Puts a box beside `at` in a direction, inside the pane, and further out while others are there.
Rect place_label(Vec2 size, Vec2 at, Vec2 direction, const Rect& pane,
                 std::span<const Rect> taken) {
  const double to_edge = std::min(size.x / 2 / (std::abs(direction.x) + 1e-9),
                                  size.y / 2 / (std::abs(direction.y) + 1e-9));
  const Vec2 corner = at + direction * (to_edge + 7) - size / 2.0;
  Rect box{std::max(pane.x + 2, std::min(corner.x, pane.right() - size.x - 2)),
           std::max(pane.y + 2, std::min(corner.y, pane.bottom() - size.y - 2)), size.x, size.y};
  while (overlaps_any(box, taken)) box.y += direction.y < 0 ? -4 : 4;
  return box;
}

void paint_markers(Canvas& canvas, const Frame& frame, const DrawList& list,
                   const ViewProjection& projection) {
  const Rect& pane = projection.pane();
  const auto project = [&](const Offset& offset) {
    return projection.project(list.origin + Vec3(offset));
  };

  for (const Marker& marker : list.markers) {
    const std::optional<Vec2> at = project(marker.at);
    if (!at || !pane.contains(*at)) continue;
    if (marker.shape == Marker::Shape::dot) canvas.disc(*at, marker.radius, marker.color);
    if (marker.shape == Marker::Shape::ring) canvas.ring(*at, marker.radius, 1.8, marker.color);
  }

  std::vector<Rect> taken;
  for (const Label& label : list.labels) {
    const std::optional<Vec2> at = project(label.at);
    if (!at || !pane.contains(*at)) continue;
    const Vec2 away = *at - project(label.away_from).value_or(*at);
    const Vec2 size(text_width(label.text, body_font) + (label.bare ? 4 : 12),
                    label.bare ? 14 : 20);
    const Rect box = place_label(size, *at, length(away) > 1e-6 ? normalize(away) : Vec2(0, -1),
                                 pane, label.bare ? std::span<const Rect>() : taken);
    if (overlaps_any(box, taken)) continue;
    taken.push_back(box);
    if (!label.bare) canvas.box(box, style_of(frame.view.theme).card, 5);
    canvas.text(taken.back().center(), label.text, body_font, label.color, Align::center);
  }
}

constexpr double row_height = 17;

// The label, and under it the statistics in columns of a fixed width, so that they hold still.
Rect paint_header(Canvas& canvas, const PaneFrame& content, Color color, const Style& style,
                  const Rect& pane) {
  constexpr double swatch = 15;
  const double available_width = pane.width - 2 * (card_margin + card_padding);
  const auto count = static_cast<double>(content.statistics.size());
  const double column = std::min(76.0, available_width / std::max(count, 1.0));
  const bool with_statistics = count > 0 && column > 56 && pane.height > 130;
  const std::string label = ellipsized(content.label, title_font, available_width - swatch);
  const double width =
      std::max(swatch + text_width(label, title_font), with_statistics ? column * count - 8 : 0);
  const Rect card{pane.x + card_margin, pane.y + card_margin, width + 2 * card_padding,
                  with_statistics ? 68.0 : 30.0};

  canvas.box(card, style.card, card_corner);
  Vec2 at(card.x + card_padding, card.y + 15);
  canvas.disc(at + Vec2(4, 0), 4, color);
  canvas.text(at + Vec2(swatch, 0), label, title_font, style.text);
  if (!with_statistics) return card;
  for (const Statistic& statistic : content.statistics) {
    canvas.text(at + Vec2(0, 23), statistic.value, column < 66 ? small_font : body_font,
                style.text);
    canvas.text(at + Vec2(0, 39), statistic.caption, small_font, style.muted);
    at.x += column;
  }
  return card;
}

// Bars grow either way from a zero in the middle, since potential energy may be negative.
void paint_energy(Canvas& canvas, const Frame& frame, std::span<const EnergyBar> bars,
                  const Rect& card) {
  const Style& style = style_of(frame.view.theme);
  canvas.box(card, style.card, card_corner);
  const double left = card.x + card_padding + 46;
  const double right = card.right() - card_padding - 54;
  const double zero = (left + right) / 2;
  double y = card.y + 6 + row_height / 2;
  for (std::size_t i = 0; i < bars.size(); ++i, y += row_height) {
    const bool total = i + 1 == bars.size();
    const double bar_length =
        std::clamp(bars[i].joules / frame.scales.energy, -1.0, 1.0) * (right - zero);
    const double shown = std::abs(bars[i].joules) < 1e-5 * frame.scales.energy ? 0 : bars[i].joules;
    canvas.text({card.x + card_padding, y}, bars[i].label, small_font,
                total ? style.text : style.muted);
    canvas.box({left, y - 4, right - left, 8}, faded(style.divider, 0.25), 2);
    canvas.box({zero + std::min(bar_length, 0.0), y - 4, std::abs(bar_length), 8},
               total ? style.muted : style.series_color(i), 1.5);
    canvas.text({card.right() - card_padding, y}, format_quantity(shown, "J"), small_font,
                style.text, Align::right);
  }
  canvas.hairline({zero, card.y + 7}, {zero, card.bottom() - 7}, style.divider);
}

void paint_note(Canvas& canvas, std::string_view note, const Style& style, const Rect& pane) {
  const double width = std::min(380.0, pane.width - 2 * card_margin);
  const std::vector<std::string> lines = wrapped(note, body_font, width - 2 * card_padding - 6);
  const double height = static_cast<double>(lines.size()) * row_height + 2 * card_padding;
  const Rect card{pane.center().x - width / 2, pane.center().y - height / 2, width, height};
  Color opaque = style.card;
  opaque.a = 240;
  canvas.box(card, opaque, card_corner);
  canvas.box({card.x + 5, card.y + 8, 3, card.height - 16}, style.warning, 1.5);
  Vec2 at(card.x + card_padding + 6, card.y + card_padding + row_height / 2);
  for (const std::string& line : lines) {
    canvas.text(at, line, body_font, style.text);
    at.y += row_height;
  }
}

void paint_pane_cards(Canvas& canvas, const Frame& frame, std::size_t index, const Rect& pane) {
  const Style& style = style_of(frame.view.theme);
  const PaneFrame& content = frame.panes[index];
  Rect header{pane.x, pane.y, 0, 0};
  if (!content.label.empty() && frame.margins.top == 0)
    header = paint_header(canvas, content, style.series_color(index), style, pane);

  if (!content.energy.empty()) {
    const double width = std::min(220.0, pane.width - 2 * card_margin);
    Rect card{pane.right() - card_margin - width, pane.y + card_margin, width,
              static_cast<double>(content.energy.size()) * row_height + 12};
    if (card.x < header.right() + 4)
      card = {header.x, header.bottom() + 4, card.width, card.height};
    if (width > 140 && card.bottom() < pane.bottom())
      paint_energy(canvas, frame, content.energy, card);
  }
  if (!content.note.empty()) paint_note(canvas, content.note, style, pane);
}

// The usual arrow, white with a dark outline, filled with strokes that fan out from its tip.
void paint_cursor(Canvas& canvas, Vec2 tip, double opacity) {
  constexpr int strokes = 6;
  const Vec2 notch(4.4, 11);
  for (const auto& [color, outline] : {std::pair{rgb(0x101216), 2.4}, {white, 0.0}}) {
    const Color faded_color = faded(color, opacity);
    for (const Vec2& corner : {Vec2(0, 15), Vec2(10.6, 10.6)}) {
      for (int i = 0; i <= strokes; ++i)
        canvas.line(tip, tip + corner + (notch - corner) * (1.0 * i / strokes), 1.6 + outline,
                    faded_color);
    }
    canvas.line(tip + notch, tip + 1.55 * notch, 3 + outline, faded_color);
  }
}

// A pointer, with the knife's stroke or the ring of a click.
void paint_gesture(Canvas& canvas, const Frame& frame, const Gesture& gesture,
                   const ViewProjection& projection) {
  std::optional<Vec2> at = projection.project(gesture.at);
  if (!at) return;
  const Style& style = style_of(frame.view.theme);
  const double opacity = std::min(1.0, 2.5 * (1 - gesture.age));
  if (const auto from = gesture.cut_from ? projection.project(*gesture.cut_from) : std::nullopt) {
    at = *from + (*at - *from) * std::min(1.0, 0.25 + 5 * gesture.age);
    canvas.line(*from, *at, 5, faded(style.background, opacity));
    canvas.line(*from, *at, 2.4, faded(style.warning, opacity));
  }
  if (gesture.click)
    canvas.ring(*at, 7 + 20 * gesture.age, 2, faded(style.accent, 1 - gesture.age));
  paint_cursor(canvas, *at, opacity);
}

std::string_view legend_title(Coloring coloring) {
  if (coloring == Coloring::strain) return "Strain (%)";
  if (coloring == Coloring::stress) return "Stress (kPa)";
  if (coloring == Coloring::pressure) return "Pressure (kPa)";
  return coloring == Coloring::tension ? "Tension (N)" : "Speed (m/s)";
}

// Each of the next two has its bottom right at `corner`, and returns its size.

// Its title is over the bar, or in a margin beside it.
Vec2 paint_color_legend(Canvas& canvas, const Frame& frame, Vec2 corner) {
  constexpr int steps = 4;  // the ramp is linear between its stops
  const Style& style = style_of(frame.view.theme);
  const std::string_view title = legend_title(frame.view.coloring);
  const bool in_margin = frame.margins.bottom > 0;
  const Vec2 size = in_margin ? Vec2(204 + text_width(title, body_font), 24) : Vec2(196, 58);
  const Rect card{corner.x - size.x, corner.y - size.y, size.x, size.y};
  const Rect bar{corner.x - 186, corner.y - (in_margin ? 24 : 32), 176, in_margin ? 6.0 : 8.0};
  if (!in_margin) canvas.box(card, style.card, card_corner);
  canvas.text({card.x + card_padding, card.y + (in_margin ? 10 : 14)}, title, body_font,
              style.text);
  for (int i = 0; i < steps; ++i) {
    canvas.gradient({bar.x + bar.width * i / steps, bar.y, bar.width / steps, bar.height},
                    color_ramp(frame.view, 1.0 * i / steps),
                    color_ramp(frame.view, (i + 1.0) / steps));
  }
  const Range& range = frame.scales.color;
  const auto tick = [&](double value, Align align) {
    const double x = bar.x + bar.width * (value - range.low) / (range.high - range.low);
    if (align == Align::center)
      canvas.hairline({x, bar.bottom()}, {x, bar.bottom() + 2}, style.muted);
    canvas.text({x, bar.bottom() + 12}, format_round_quantity(value, ""), small_font, style.muted,
                align);
  };
  const double zero = -range.low / (range.high - range.low);
  tick(range.low, Align::left);
  tick(zero > 0.22 && zero < 0.78 ? 0 : (range.low + range.high) / 2, Align::center);
  tick(range.high, Align::right);
  return size;
}

Vec2 paint_arrow_legend(Canvas& canvas, const Style& style, Vec2 corner, double length,
                        std::string_view text, Color color) {
  const double width = length + 8 + text_width(text, small_font) + 2 * card_padding;
  const Rect card{corner.x - width, corner.y - 24, width, 24};
  const Vec2 tail(card.x + card_padding, card.center().y);
  const Vec2 tip = tail + Vec2(length, 0);
  canvas.box(card, style.card, card_corner);
  for (const Vec2& from : {tail, tip + Vec2(-6, -3), tip + Vec2(-6, 3)})
    canvas.line(from, tip, 1.6, color);
  canvas.text(tip + Vec2(8, 0), text, small_font, style.text);
  return {card.width, card.height};
}

void paint_scale_bar(Canvas& canvas, const Style& style, const ViewProjection& projection,
                     Vec2 corner) {
  const double metres =
      nice_floor(std::min(110.0, projection.pane().width / 4) * projection.metres_per_pixel(0));
  const Vec2 left = corner + Vec2(6, -8);
  const Vec2 right = left + Vec2(metres / projection.metres_per_pixel(0), 0);
  canvas.hairline(left, right, style.muted);
  for (const Vec2& end : {left, right})
    canvas.hairline(end - Vec2(0, 4), end + Vec2(0, 4), style.muted);
  canvas.text((left + right) / 2.0 - Vec2(0, 11), format_round_quantity(metres, "m"), small_font,
              style.muted, Align::center);
}

}  // namespace

void paint_backdrop(Canvas& canvas, const Frame& frame, const DrawList& list,
                    const ViewProjection& projection) {
  const Style& style = style_of(frame.view.theme);
  if (frame.view.grid) {
    const GridScale grid = grid_for(frame.camera);
    paint_grid_lines(canvas, projection, grid.spacing / 10,
                     faded(style.grid, 0.2 * grid.minor_opacity));
    paint_grid_lines(canvas, projection, grid.spacing, faded(style.grid, 0.42));
  }

  std::vector<PlaneSection> sections;
  for (const Ground& ground : list.grounds) {
    if (const auto section = plane_section(ground, projection)) sections.push_back(*section);
  }
  for (const PlaneSection& section : sections) {
    canvas.butt_line(section.middle, section.middle + section.inward * (2 * section.half_length),
                     2 * section.half_length, style.ground);
  }
  for (const PlaneSection& section : sections)
    paint_edge(canvas, section, visible_interval(section, sections), style);
}

void paint_foreground(Canvas& canvas, const Frame& frame, std::size_t index,
                      const ViewProjection& projection) {
  const PaneFrame& pane = frame.panes[index];
  paint_markers(canvas, frame, pane.list, projection);
  paint_pane_cards(canvas, frame, index, projection.pane());
  if (pane.gesture) paint_gesture(canvas, frame, *pane.gesture, projection);
}

void paint_legends(Canvas& canvas, const Frame& frame, std::span<const Rect> panes) {
  if (panes.empty()) return;
  const Style& style = style_of(frame.view.theme);
  for (std::size_t i = 0; i < panes.size(); ++i) {
    const Rect& pane = panes[i];
    const double top = pane.y - frame.margins.top;
    if (pane.x > panes.front().x)
      canvas.hairline({pane.x, top}, {pane.x, pane.bottom()}, style.divider);
    if (pane.y > panes.front().y)
      canvas.hairline({pane.x, top}, {pane.right(), top}, style.divider);
    if (frame.margins.top == 0) continue;
    const Vec2 start(pane.x + card_margin, top + frame.margins.top / 2);
    canvas.disc(start + Vec2(4, 0), 4, style.series_color(i));
    canvas.text(start + Vec2(15, 0), ellipsized(frame.panes[i].label, title_font, pane.width - 30),
                title_font, style.text);
  }
  if (!frame.legend) return;
  const Rect& last = panes.back();
  const bool in_margin = frame.margins.bottom > 0;
  if (!in_margin && (last.right() < 240 || last.bottom() < 120))
    return;  // they would hide the scene

  const ViewProjection projection(frame.camera, last);
  const Vec2 bottom_left(panes.front().x + card_margin, last.bottom() - card_margin);
  const double spacing = grid_for(frame.camera).spacing;
  if (frame.camera.orthographic) {
    if (!frame.panes.front().list.has_axes) paint_scale_bar(canvas, style, projection, bottom_left);
  } else if (frame.view.grid && spacing != 1 && !frame.panes.front().list.grounds.empty()) {
    canvas.text(bottom_left + Vec2(4, -8), "Grid " + format_round_quantity(spacing, "m"),
                small_font, style.muted);
  }

  Vec2 corner(last.right() - card_margin,
              last.bottom() + (in_margin ? frame.margins.bottom - 1 : -card_margin));
  const Vec2 stacking = in_margin ? Vec2(1, 0) : Vec2(0, 1);
  if (frame.view.coloring != Coloring::object)
    corner -= stacking * (paint_color_legend(canvas, frame, corner) + 4.0);
  const double arrow = full_arrow_fraction * Camera::height_per_distance * frame.camera.distance /
                       projection.metres_per_pixel(frame.camera.distance);
  const auto add_arrow_legend = [&](double value, const char* unit, const char* of, Color color) {
    if (value <= 0) return;
    corner -= stacking * (paint_arrow_legend(canvas, style, corner, arrow,
                                             format_round_quantity(value, unit) + of, color) +
                          4.0);
  };
  add_arrow_legend(frame.scales.speed, "m/s", "", style.velocity);
  add_arrow_legend(frame.scales.gas_force, "N", " of gas force", style.pressure);
}

}  // namespace taut
