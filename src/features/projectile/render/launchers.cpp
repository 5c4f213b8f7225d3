#include "features/projectile/render/launchers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "features/projectile/sandbox/shots.hpp"
#include "features/projectile/scene/launcher.hpp"
#include "render/framing.hpp"
#include "render/hooks.hpp"
#include "render/numbers.hpp"

namespace taut {
namespace {

Vec2 direction(double degrees) {
  return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))};
}

// Draws in one launcher's 2D frame, with widths in pixels that the view's line width multiplies.
class Sketch {
 public:
  Sketch(const DrawContext& context, const Firing& axes, DrawList& list)
      : context_(context), axes_(axes), list_(list) {}

  [[nodiscard]] const DrawContext& context() const { return context_; }
  [[nodiscard]] const Style& style() const { return context_.style(); }
  [[nodiscard]] double pixel() const { return context_.nominal_pixel(); }

  void line(std::span<const Vec2> points, double width, Color color) const {
    for (std::size_t i = 1; i < points.size(); ++i) {
      list_.wires.push_back(unlit_stroke(offset(points[i - 1]), offset(points[i]),
                                         width * context_.view.line_width, color));
    }
  }

  void line(std::initializer_list<Vec2> points, double width, Color color) const {
    line(std::span(points.begin(), points.size()), width, color);
  }
  // `dash` and `gap` are in pixels.
  void dashes(std::span<const Vec2> points, double dash, double gap, double width,
              Color color) const {
    constexpr double max_dashes = 2000;  // of a curve that is mostly out of sight
    double total = 0;
    for (std::size_t i = 1; i < points.size(); ++i) total += distance(points[i - 1], points[i]);
    const double period =
        std::max((dash + gap) * pixel() * context_.view.line_width, total / max_dashes);
    const double dash_length = period * dash / (dash + gap);
    double start = 0;  // of this piece, along the curve
    for (std::size_t i = 1; i < points.size(); ++i) {
      const double segment_length = distance(points[i - 1], points[i]);
      if (segment_length == 0) continue;
      const auto at = [&](double along) {
        return mix(points[i - 1], points[i],
                   std::clamp((along - start) / segment_length, 0.0, 1.0));
      };
      for (auto n = static_cast<int>(start / period); n * period < start + segment_length; ++n) {
        if (n * period + dash_length > start)
          line({at(n * period), at(n * period + dash_length)}, width, color);
      }
      start += segment_length;
    }
  }

  void arc(Vec2 center, double radius, Range degrees, double width, Color color) const {
    constexpr int segments = 36;
    std::array<Vec2, segments + 1> points{};
    for (int i = 0; i <= segments; ++i) {
      points.at(i) =
          center + radius * direction(degrees.low + (degrees.high - degrees.low) * i / segments);
    }
    line(points, width, color);
  }

  void mark(Vec2 at, Marker::Shape shape, double radius, Color color) const {
    list_.markers.push_back({offset(at), shape, static_cast<float>(radius), color});
  }

  // The text goes on the side of `at` that `toward` points to.
  void label(Vec2 at, Vec2 toward, std::string text, Color color, bool bare = false) const {
    list_.labels.push_back(
        {offset(at), offset(at - toward * (20 * pixel())), std::move(text), color, bare});
  }

 private:
  [[nodiscard]] Offset offset(Vec2 at) const { return list_.offset(axes_.point(at.x, at.y)); }

  const DrawContext& context_;
  Firing axes_;
  DrawList& list_;
};

// As fractions of the view's height.
constexpr double min_arrow_length = 0.12;
constexpr double arrow_per_speed = 0.011;  // for each m/s
constexpr double max_arrow_speed = 60;     // m/s

double aim_arrow_length(double speed, const Camera& camera) {
  return camera.view_height() *
         (min_arrow_length + arrow_per_speed * std::min(speed, max_arrow_speed));
}

// Each is drawn about the origin, with the ground at y = `ground`.
void draw_tree(const Sketch& sketch, double ground, Color color) {
  const Color leaves = blend(rgb(0x4f9d5d), sketch.style().background, 0.25);
  sketch.line({{0.9, ground}, {0.9, -0.9}, {0.15, -0.15}}, 3, color);
  sketch.line({{0.9, -0.9}, {1.3, 0.2}}, 2, color);
  for (int i = 0; i < 7; ++i) {
    const double angle = 360.0 * i / 7;
    sketch.arc(Vec2(0.9, 0.2) + 1.05 * direction(angle), 0.5, {angle - 88, angle + 88}, 1.8,
               leaves);
  }
}

void draw_hoop(const Sketch& sketch, double ground, Color color) {
  sketch.line({{0.9, ground}, {0.9, 0}, {0.38, 0.3}}, 2.4, color);
  sketch.line({{0.38, -0.15}, {0.38, 0.9}}, 3, color);
  sketch.line({{-0.23, 0}, {-0.13, -0.42}, {0.13, -0.42}, {0.23, 0}}, 1.2, color);
  sketch.line({{-0.23, 0}, {0.38, 0}}, 2.4, rgb(0xe8772e));
}

void draw_balloon(const Sketch& sketch, Color color) {
  sketch.arc({0, 0}, 2.5, {-50, 230}, 2, color);
  for (const double side : {-1.0, 1.0}) {
    const Vec2 shoulder = 2.5 * direction(-50) * Vec2(side, 1);
    sketch.line({shoulder, {0.4 * side, -3}, {0.4 * side, -4}, {0, -4}}, 2, color);
  }
  sketch.line({{-0.4, -3}, {0.4, -3}}, 2, color);
  sketch.line({{-0.4, -3.5}, {0.4, -3.5}}, 2, color);
}

// The axes run from the launcher's foot to beyond the view, which may be far wider than it must be.
void draw_axes(const Sketch& sketch, const Firing& firing) {
  const DrawContext& context = sketch.context();
  const Color color = sketch.style().muted;
  const double height = context.view_height();
  const double width = height * std::max(context.camera.aspect, 1.0);
  const Vec2 middle = firing.in_plane(context.camera.target);
  const Vec2 half_extent =
      context.camera.orthographic ? Vec2(2 * width, 2 * height) : Vec2(width, height) / 2.0;
  const double step = nice_ceiling(height / 7);
  for (const int axis : {0, 1}) {
    const Vec2 along = axis == 0 ? Vec2(1, 0) : Vec2(0, 1);
    const Vec2 out = along - 1.0;
    const double from = std::max(middle[axis] - half_extent[axis], 0.0);
    const double to = middle[axis] + half_extent[axis];
    if (to <= from) continue;
    sketch.line({along * from, along * to}, 1.3, color);
    const double title_position = middle[axis] + (axis == 0 ? 0.46 * width : 0.45 * height);
    if (title_position > step) {
      sketch.label(along * title_position, axis == 0 ? Vec2(0, 1) : Vec2(1, 0),
                   axis == 0 ? "x (m)" : "y (m)", sketch.style().text, true);
    }
    const double first = std::ceil(from / step);
    for (int i = 0; i < 200 && (first + i) * step <= to; ++i) {
      const double value = (first + i) * step;
      if (axis == 1 && value == 0) continue;
      const Vec2 end = along * value + out * (6 * sketch.pixel());
      sketch.line({along * value, end}, 1.3, color);
      sketch.label(end, out, fmt::format("{:g}", value), sketch.style().text, true);
    }
  }
}

void draw_launcher(const Sketch& sketch, const Firing& firing, bool selected) {
  const Style& style = sketch.style();
  const double pixel = sketch.pixel();
  const Vec2 muzzle(0, firing.height);
  const Vec2 along = direction(firing.angle);
  const Vec2 across(-along.y, along.x);
  const Color body = selected ? style.accent : blend(style.muted, style.text, 0.4);
  if (firing.height > 0) {
    const double spread = std::min(firing.height / 4, 16 * pixel);
    sketch.line({{-spread, 0}, muzzle, {spread, 0}}, 2, body);
  }
  // The barrel is an outline, so that the ball shows inside it.
  const Vec2 side = across * std::max(11 * pixel, 0.6 * firing.diameter);
  const Vec2 barrel = along * (length(side) + 38 * pixel);
  sketch.arc(muzzle, length(side), {firing.angle + 90, firing.angle + 270}, 2.6, body);
  sketch.line({muzzle + side, muzzle + side + barrel}, 2.6, body);
  sketch.line({muzzle - side, muzzle - side + barrel}, 2.6, body);

  const Vec2 tip = muzzle + along * aim_arrow_length(firing.speed, sketch.context().camera);
  const Vec2 back = tip - along * (22 * pixel);
  sketch.line({muzzle, tip}, 2.2, style.velocity);
  sketch.line({back + across * (9 * pixel), tip, back - across * (9 * pixel)}, 2.2, style.velocity);
  sketch.mark(tip, Marker::Shape::ring, 7, style.velocity);
}

void draw_target(const DrawContext& context, const Settings& target, const Firing& axes,
                 bool selected, DrawList& list) {
  const Vec3 position = target.vector("position");
  const Sketch sketch(context, {.foot = position, .heading = axes.heading}, list);
  const Style& style = context.style();
  const double ground = std::min(axes.foot.y - position.y, 0.0);
  const auto kind = static_cast<TargetKind>(target.choice("kind"));
  if (kind == TargetKind::shuttlecock) draw_tree(sketch, std::min(ground, -0.9), style.muted);
  if (kind == TargetKind::hoop) draw_hoop(sketch, ground, style.muted);
  if (kind == TargetKind::balloon) draw_balloon(sketch, style.muted);
  const Color color = selected ? style.accent : style.warning;
  sketch.arc({0, 0}, tolerance_of(target), {0, 360}, 1.4, color);
  sketch.mark({0, 0}, Marker::Shape::dot, 2.5, color);
  if (tolerance_of(target) < 3 * sketch.pixel()) sketch.mark({0, 0}, Marker::Shape::ring, 7, color);
}

void draw_prediction(const Sketch& sketch, const Forecast& forecast, const Trial& trial) {
  const Style& style = sketch.style();
  if (forecast.vacuum) {
    const Flight& vacuum = *forecast.vacuum;
    sketch.dashes(vacuum.curve_positions(), 1, 9, 1.8, style.muted);
    sketch.label(vacuum.at(0.78 * vacuum.flight_time()).position, {1, 0.6}, "vacuum", style.muted,
                 true);
  }
  const Flight& flight = trial.flight;
  sketch.dashes(flight.curve_positions(), 11, 11, 1.5, style.text);
  if (!forecast.curves.empty()) return;
  sketch.label(flight.at(0.88 * flight.flight_time()).position, {-1, -0.3}, "predicted", style.text,
               true);
  sketch.mark(flight.apex().position, Marker::Shape::dot, 3, style.text);
  sketch.mark(flight.landing().position, Marker::Shape::dot, 3, style.text);
  if (forecast.has_target()) {
    sketch.line({trial.approach.point.position, forecast.target.position}, 1, style.warning);
  }
}

void draw_experiment_curves(const Sketch& sketch, const Forecast& forecast) {
  const bool sweep = forecast.curves.size() > 4;
  for (std::size_t i = 0; i < forecast.curves.size(); ++i) {
    const auto& [name, trial] = forecast.curves[i];
    const Color color = experiment_curve_color(sketch.context().view, i, forecast.curves.size());
    sketch.line(trial.flight.curve_positions(), sweep ? 1.4 : 2, color);
    const Flight& flight = trial.flight;
    const std::string with_angle = fmt::format("{}: {:.1f}°", name, flight.launch().angle);
    if (forecast.experiment == Experiment::aim) {
      // The target is often at the apex, and must not be covered.
      sketch.label(flight.at(0.9 * flight.flight_time()).position, {1, 0.3}, with_angle, color);
    } else {
      const bool best = forecast.experiment == Experiment::farthest;
      sketch.label(flight.apex().position, {0, 1}, best ? with_angle : name, color, sweep);
    }
  }
}

// The path's newest point is from the current step, which may be ahead of the time drawn.
void draw_path(const DrawContext& context, const Shot& shot, const Vec3& end, double width,
               Color color, DrawList& list) {
  Vec3 from = shot.path.front().position;
  for (std::size_t i = 1; i < shot.path.size(); ++i) {
    const bool last = i + 1 == shot.path.size();
    const Vec3& to = last ? end : shot.path[i].position;
    if (!last && distance(from, to) < 4 * context.nominal_pixel()) continue;
    list.wires.push_back(list.stroke(from, to, width * context.view.line_width, color));
    from = to;
  }
}

void draw_shots(const DrawContext& context, const Pane& pane, const Forecast& forecast,
                DrawList& list) {
  const Style& style = context.style();
  const Object& launcher = context.topology().objects[forecast.launcher];
  const Vec3& ball = context.poses[launcher.bodies.front()].position;
  const Shots& shots = pane.sandbox().features().get<Shots>();
  const Shot* last = last_shot(shots, launcher.name);
  Color ball_color = style.text;
  for (const auto& shot : shots) {
    if (shot->launcher != launcher.name) continue;
    const bool latest = shot.get() == last;
    // Under an experiment's curves, which have the colours, the earlier shots are dimmed.
    const bool dim = !forecast.curves.empty() && (!latest || shot->firing != forecast.firing);
    const Color shot_color = forecast.curves.empty()
                                 ? style.series_color(static_cast<std::size_t>(shot->number - 1))
                                 : style.muted;
    const Color color = dim ? blend(style.muted, style.background, 0.7) : shot_color;
    const bool follows = latest && shot->path.size() + 1 < max_shot_points;
    draw_path(context, *shot, follows ? ball : shot->path.back().position,
              latest && !dim ? 2.6 : 1.5, color, list);
    if (latest) ball_color = shot_color;
    if (!forecast.curves.empty()) continue;

    const ShotReading reading = read_shot(*shot, forecast);
    if (!reading.apex) continue;
    const Vec3 top = std::ranges::max(shot->path, {}, [](const Shot::Point& point) {
                       return point.position.y;
                     }).position;
    std::string text = shot_label(*shot, forecast.firing);
    if (reading.outcome == Outcome::hit) text += ", hit";
    list.labels.push_back({list.offset(top), list.offset(top - Vec3(0, context.view_height(), 0)),
                           std::move(text), color});
  }
  // A ball is seldom as large as a pixel.
  if (forecast.firing.diameter < 16 * context.nominal_pixel()) {
    list.markers.push_back({list.offset(ball), Marker::Shape::dot, 5, ball_color});
  }
}

// Adds the scene's launchers and targets, with their axes, shots, predictions and experiments.
void draw_launchers(const DrawContext& context, const Pane& pane, DrawList& list) {
  const Scene& scene = pane.scene();
  const Index selected = context.annotations.selected.object;
  std::optional<Firing> axes;  // the first launcher's
  for (const Index launcher : find_launchers(scene)) {
    const std::shared_ptr<const Forecast> forecast = forecast_of(pane, launcher);
    const Sketch sketch(context, forecast->firing, list);
    if (!axes) {
      axes = forecast->firing;
      if (scene.objects[launcher].settings.flag("sand") && list.grounds.empty())
        list.grounds.push_back({.point = axes->foot});
      list.has_axes = scene.view.flag("axes");
      if (list.has_axes) draw_axes(sketch, *axes);
    }
    draw_shots(context, pane, *forecast, list);
    draw_experiment_curves(sketch, *forecast);
    if (const Trial* trial = shown_prediction(pane, *forecast))
      draw_prediction(sketch, *forecast, *trial);
    draw_launcher(sketch, forecast->firing, launcher == selected);
  }
  for (Index i = 0; i < scene.objects.size(); ++i) {
    if (scene.objects[i].type != &target_type()) continue;
    draw_target(context, scene.objects[i].settings, axes.value_or(Firing{}), i == selected, list);
  }
}

void frame_launchers(const Pane& pane, Camera& camera) {
  const std::vector<Index> launchers = find_launchers(pane.scene());
  if (launchers.empty()) return;
  Aabb box = occupied_bounds(pane.world());
  for (const Index launcher : launchers)
    box = forecast_aabb(pane, *forecast_of(pane, launcher), box);
  frame_forecast(camera, box);
}

}  // namespace

double aim_arrow_speed(double length, const Camera& camera) {
  const double fraction = length / camera.view_height();
  return std::clamp((fraction - min_arrow_length) / arrow_per_speed, 1.0, max_arrow_speed);
}

Vec3 aim_arrow_tip(const Firing& firing, const Camera& camera) {
  const Vec2 arrow = aim_arrow_length(firing.speed, camera) * direction(firing.angle);
  return firing.point(arrow.x, firing.height + arrow.y);
}

Color experiment_curve_color(const View& view, std::size_t index, std::size_t count) {
  const Style& style = style_of(view.theme);
  if (count <= 4) return style.series_color(index);
  const double fraction = 2 * static_cast<double>(index) / static_cast<double>(count - 1);
  return fraction < 1 ? blend(style.series_color(0), style.series_color(2), fraction)
                      : blend(style.series_color(2), style.series_color(1), fraction - 1);
}

// The right margin is larger, for the card of results.
void frame_forecast(Camera& camera, const Aabb& box) {
  const Vec3 size = box.high - box.low;
  const double margin = std::max(size.y, std::hypot(size.x, size.z) / 3);
  Aabb padded{box.low - margin * Vec3(0.2, 0.16, 0),
              box.high + Vec3(0.3 * size.x + 0.1 * margin, 1.22 * margin - size.y, 0)};
  if (!camera.orthographic) {
    camera.frame(padded);
    return;
  }
  // A steep throw stays at the left of a wide pane, as a flat one does.
  padded.high.x = std::max(padded.high.x, padded.low.x + 2 * (padded.high.y - padded.low.y));
  const Vec3 span = padded.high - padded.low;
  camera.target = (padded.low + padded.high) / 2.0;
  camera.distance = std::clamp(span.y / Camera::height_per_distance, 1e-3, 1e9);
  camera.aspect = std::clamp(span.x / span.y, 0.01, 100.0);
}

RenderHooks projectile_render_hooks() {
  return {.draw_pane = draw_launchers, .frame_pane = frame_launchers};
}

}  // namespace taut
