#include "render/frame.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "lab/comparison.hpp"
#include "lab/tables.hpp"
#include "platform/profile.hpp"
#include "render/draw/draw_context.hpp"
#include "render/draw/free_bodies.hpp"
#include "render/hooks.hpp"
#include "render/numbers.hpp"
#include "sandbox/sandbox.hpp"

namespace taut {
namespace {

constexpr double gesture_duration = 0.7;  // s

std::optional<Gesture> gesture_of(const Command& command, const State& state, const Vec3& focus) {
  if (const auto* stroke = std::get_if<Slice>(&command)) {
    const auto end = [&](std::size_t i) {
      const Vec3& along = stroke->directions.at(i);
      return stroke->origins.at(i) + along * dot(focus - stroke->origins.at(i), along);
    };
    return Gesture{.at = end(1), .cut_from = end(0)};
  }
  if (const auto* blast = std::get_if<Blast>(&command))
    return Gesture{.at = blast->point, .click = true};
  if (const auto* push = std::get_if<Push>(&command); push && push->point_ref.is_in(state))
    return Gesture{.at = push->point_ref.position(state), .click = true};
  if (const auto* pin = std::get_if<Pin>(&command); pin && pin->particle < state.position.size())
    return Gesture{.at = state.position[pin->particle], .click = true};
  return std::nullopt;
}

std::vector<Statistic> statistics_of(const Comparison& comparison, const Pane& pane) {
  const char* implementation = is_vectorised(pane) ? "SIMD step" : "scalar step";
  const PaneStats stats = pane.stats();
  const double percent = 100 * stats.stretch;
  const bool in_microseconds = stats.step_seconds < 1e-4;
  std::vector<Statistic> statistics{
      {format_quantity((in_microseconds ? 1e6 : 1e3) * stats.step_seconds,
                       in_microseconds ? "µs" : "ms"),
       timing_note(comparison).empty() ? "per step" : implementation},
      {std::abs(percent) < 0.001 ? "< 0.001%" : format_quantity(percent, "%"), "stretch"},
      {format_quantity(stats.energy, "J"), "energy"}};
  if (pane.world().topology->links.empty()) statistics.erase(statistics.begin() + 1);
  return statistics;
}

std::vector<EnergyBar> energy_of(const Pane& pane) {
  const Reading& reading = pane.readings().world;
  std::vector<EnergyBar> bars{{"Kinetic", reading[Quantity::kinetic]},
                              {"Gravity", reading[Quantity::gravitational]},
                              {"Elastic", reading[Quantity::elastic]}};
  if (!pane.world().topology->chambers.empty()) bars.push_back({"Gas", reading[Quantity::gas]});
  bars.push_back({"Total", reading[Quantity::energy]});
  return bars;
}

void describe_pane(const Comparison& comparison, std::size_t index, const View& view,
                   const Composer::Options& options, PaneFrame& frame) {
  const Pane& pane = comparison.pane(index);
  const bool several = comparison.size() > 1;
  frame.label = options.labels && several ? comparison.label(index) : "";
  frame.statistics =
      options.cards && several ? statistics_of(comparison, pane) : std::vector<Statistic>{};
  frame.energy = options.cards && view.energy_bars ? energy_of(pane) : std::vector<EnergyBar>{};
  frame.note = pane.blow_up() ? pane.blow_up()->message() : "";
}

void build_draw_list(const DrawContext& context, const Pane& pane,
                     std::span<const Diagram> diagrams, DrawList& list) {
  list.clear();
  list.origin = context.camera.target;
  draw_grounds(context, list);
  draw_objects(context, list);
  draw_bodies(context, list);
  if (context.view.joints) draw_joints(context, list);
  draw_parts(context, list);
  if (context.view.wind) draw_wind(context, list);
  draw_arrow_fields(context, list);
  draw_annotations(context, list);
  draw_diagrams(context, diagrams, list);
  for (const RenderHooks& hooks : render_hooks()) {
    if (hooks.draw_pane != nullptr) hooks.draw_pane(context, pane, list);
  }
  draw_trails(context, pane.trails(), list);
}

}  // namespace

std::optional<Gesture> gesture_at(const Sandbox& sandbox, double time, const Vec3& focus) {
  const State& state = sandbox.world().state;
  if (state.mouse) return Gesture{.at = state.mouse->target};

  const std::deque<Timeline::Entry>& log = sandbox.timeline().commands();
  const auto future = std::ranges::upper_bound(log, sandbox.steps(), {}, &Timeline::Entry::step);
  for (const Timeline::Entry& entry :
       std::ranges::subrange(log.begin(), future) | std::views::reverse) {
    const double ago = time - sandbox.time() +
                       static_cast<double>(sandbox.steps() - entry.step) * state.clock.timestep;
    if (ago >= gesture_duration) break;
    if (std::optional<Gesture> gesture = gesture_of(entry.command, state, focus)) {
      gesture->age = std::max(ago, 0.0) / gesture_duration;
      return gesture;
    }
  }
  return std::nullopt;
}

std::vector<Rect> layout_panes(std::size_t count, const Rect& whole, const Camera& camera,
                               const PaneMargins& margins, double scale) {
  const Rect area{whole.x, whole.y, whole.width, whole.height - std::round(scale * margins.bottom)};
  const double top = std::round(scale * margins.top);
  const auto parts = static_cast<double>(count);
  const double beside = std::min(area.height, area.width / parts / camera.aspect);
  const double stacked = std::min(area.height / parts, area.width / camera.aspect);
  // Heights are easier to compare side by side, so stacking has to win clearly.
  std::size_t columns = stacked > 1.3 * beside ? 1 : count;
  if (count == 4) columns = 2;
  const std::size_t rows = count == 0 ? 0 : count / columns;

  const auto edge = [](double start, double size, std::size_t i, std::size_t of) {
    return start + std::round(size * static_cast<double>(i) / static_cast<double>(of));
  };
  std::vector<Rect> panes;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const double x = edge(area.x, area.width, column, columns);
      const double y = edge(area.y, area.height, row, rows) + top;
      panes.push_back({x, y, edge(area.x, area.width, column + 1, columns) - x,
                       std::max(edge(area.y, area.height, row + 1, rows) - y, 1.0)});
    }
  }
  return panes;
}

Camera initial_camera(const Pane& pane) {
  const Settings& view = pane.scene().view;
  Camera camera = read_camera(view, pane.world());
  if (view.has("target") || view.has("distance") || view.has("follow")) return camera;
  for (const RenderHooks& hooks : render_hooks()) {
    if (hooks.frame_pane != nullptr) hooks.frame_pane(pane, camera);
  }
  return camera;
}

const Frame& Composer::compose(const Comparison& comparison, const Camera& camera,
                               const Options& options) {
  const ProfileScope timed(Phase::draw_list);
  frame_.view = read_view(comparison.scene().view);
  frame_.view.line_width *= options.line_weight;
  frame_.view.point_size *= std::sqrt(options.line_weight);  // or thick links would hide them
  frame_.view.transparent = options.transparent;
  frame_.legend = options.legend;
  frame_.camera = camera;
  frame_.panes.resize(comparison.size());
  follow_cameras_.resize(comparison.size());

  // The huge numbers of a pane that blew up must not dominate the scales of those that did not.
  std::vector<const World*> running;
  double energy = 0;
  std::vector<std::vector<Diagram>> diagrams;
  double force = 0;
  for (std::size_t i = 0; i < comparison.size(); ++i) {
    describe_pane(comparison, i, frame_.view, options, frame_.panes[i]);
    diagrams.push_back(find_diagrams(comparison.pane(i), options.annotations));
    const bool is_fallback = running.empty() && i + 1 == comparison.size();
    if (comparison.pane(i).blow_up() && !is_fallback) continue;
    running.push_back(&comparison.pane(i).world());
    force = std::max(force, force_scale_for(diagrams.back()));
    for (const EnergyBar& bar : frame_.panes[i].energy)
      energy = std::max(energy, std::abs(bar.joules));
  }
  // Another selection may need a far finer scale.
  if (std::exchange(selected_, options.annotations.selected) != options.annotations.selected)
    scaler_.forget_forces();
  frame_.scales = scaler_.choose(running, frame_.view, energy, force);
  const bool has_legend = frame_.view.coloring != Coloring::object || frame_.scales.speed > 0 ||
                          frame_.scales.gas_force > 0;
  frame_.margins = {.top = options.margins && !frame_.panes.front().label.empty() ? 22.0 : 0,
                    .bottom = options.margins && options.legend && has_legend ? 28.0 : 0};

  for (std::size_t i = 0; i < comparison.size(); ++i) {
    const Pane& pane = comparison.pane(i);
    PaneFrame& drawn = frame_.panes[i];
    const auto& clock = pane.world().state.clock;
    const double alpha = comparison.interpolation_alpha(i, options.interpolation_alpha);
    const double time = clock.time() - (1 - alpha) * clock.timestep;
    Snapshot snapshot = interpolate_steps(pane.sandbox(), alpha, time, positions_);
    drawn.camera = follow_cameras_[i].follow(camera, frame_.view.follow, snapshot);
    drawn.gesture =
        options.pointer ? gesture_at(pane.sandbox(), time, drawn.camera.target) : std::nullopt;
    build_draw_list({std::move(snapshot), meshes_, frame_.view, drawn.camera, frame_.scales,
                     options.annotations, &pane.scene()},
                    pane, diagrams[i], drawn.list);
  }
  return frame_;
}

}  // namespace taut
