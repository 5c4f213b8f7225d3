#include "features/projectile/app/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/projectile/render/launchers.hpp"
#include "io/text.hpp"

namespace taut::app {
namespace {

std::string fixed_text(double value, int decimals = 2) {
  return format_fixed(value, decimals);
}

ResultTable table_of_flight(const Flight& flight, const Forecast& forecast) {
  ResultTable table{.headers = {"t (s)", "x (m)", "y (m)", "Sx (m)", "Sy (m)", "S (m)"}};
  if (!forecast.has_target()) table.headers.resize(3);
  const std::vector<FlightRow> rows =
      flight_table(flight, forecast.target.position, round_time_step(flight, 15));
  const auto nearest = std::ranges::min_element(rows, {}, &FlightRow::s);
  for (const FlightRow& row : rows) {
    table.rows.push_back(
        {.cells = {fixed_text(row.t, flight.flight_time() < 0.5 ? 3 : 2), fixed_text(row.x),
                   fixed_text(row.y), fixed_text(row.sx), fixed_text(row.sy), fixed_text(row.s)},
         .highlighted = forecast.has_target() && &row == &*nearest});
    table.rows.back().cells.resize(table.headers.size());
  }
  return table;
}

// The distance from the target, or without one the height.
Curve curve_in_time(std::string label, const Flight& flight, const Forecast& forecast) {
  constexpr int segments = 240;
  std::vector<double> times{flight.nearest(forecast.target.position).time};
  for (int i = 0; i <= segments; ++i) times.push_back(flight.flight_time() * i / segments);
  std::ranges::sort(times);
  Curve curve{.label = std::move(label), .unit = "m"};
  for (const double time : times) {
    const Vec2 at = flight.at(time).position;
    curve.points.emplace_back(
        time, forecast.has_target() ? distance(at, forecast.target.position) : at.y);
  }
  return curve;
}

Curve curve_of_shot(const Shot& shot, const Forecast& forecast) {
  const double end = read_shot(shot, forecast).flight_time.value_or(infinity);
  Curve curve{.label = fmt::format("shot {}", shot.number), .unit = "m"};
  for (const auto& [time, at] : shot.path) {
    if (time > end) break;
    curve.points.emplace_back(time, forecast.has_target() ? distance(at, forecast.target_point)
                                                          : at.y - shot.firing.foot.y);
  }
  return curve;
}

Plot plot_of_sweep(const Forecast& forecast) {
  const bool speeds = forecast.experiment == Experiment::speeds;
  Plot plot{.x_label = speeds ? "speed" : "angle",
            .x_unit = speeds ? "m/s" : "°",
            .curves = {{"range", "m", {}}, {"apex", "m", {}}}};
  const auto add = [&](const Flight& flight) {
    const double x = speeds ? flight.launch().speed : flight.launch().angle;
    plot.curves[0].points.emplace_back(x, flight.range());
    plot.curves[1].points.emplace_back(x, flight.apex_height());
  };
  if (forecast.experiment != Experiment::farthest) {
    for (const ExperimentCurve& curve : forecast.curves) add(curve.trial.flight);
    return plot;
  }
  const Flight& best = forecast.curves.front().trial.flight;
  for (int angle = best.launch().angle < 5 ? -30 : 0; angle <= 90; angle += 2)
    add(Flight(forecast.launch.with_angle(angle)));
  plot.theory.push_back({fmt::format("at {:.1f}°", best.launch().angle), best.range()});
  return plot;
}

}  // namespace

ResultTable summary_table(const Pane& pane, const Forecast& forecast) {
  const Trial* trial = shown_prediction(pane, forecast);
  const Shot* shot = latest_shot(pane, forecast);
  const ShotReading predicted = trial != nullptr ? read_trial(*trial, forecast) : ShotReading{};
  const ShotReading measured = shot != nullptr ? read_shot(*shot, forecast) : ShotReading{};
  const char* unknown = trial == nullptr && forecast.prediction ? "?" : "–";
  ResultTable table{.headers = {"", "Predicted",
                                shot != nullptr ? fmt::format("Shot {}", shot->number) : "Shot"}};
  const auto add_row = [&](const char* name, std::optional<double> ShotReading::* figure,
                           int decimals = 2) {
    const auto cell = [&](const std::optional<double>& value, const char* placeholder) {
      return value ? fixed_text(*value, decimals) : placeholder;
    };
    table.rows.push_back(
        {.cells = {name, cell(predicted.*figure, unknown), cell(measured.*figure, "–")}});
  };
  add_row("Apex (m)", &ShotReading::apex);
  add_row("Time to apex (s)", &ShotReading::apex_time);
  add_row("Range (m)", &ShotReading::range);
  add_row("Flight time (s)", &ShotReading::flight_time);
  if (forecast.has_target()) add_row("Closest (m)", &ShotReading::closest, 3);
  return table;
}

Verdict verdict_of(const Pane& pane, const Forecast& forecast) {
  if (!forecast.has_target()) return {};
  const Shot* shot = latest_shot(pane, forecast);
  const Trial* trial = shown_prediction(pane, forecast);
  if (shot != nullptr && (shot->firing == forecast.firing || trial == nullptr)) {
    const std::optional<Outcome> outcome = read_shot(*shot, forecast).outcome;
    return {fmt::format("Shot {}: {}", shot->number, outcome ? outcome_title(*outcome) : "…"),
            outcome == Outcome::hit};
  }
  if (trial == nullptr) return {};
  return {fmt::format("Predicted: {}", outcome_title(trial->approach.outcome)),
          trial->approach.hit()};
}

ResultTable experiment_table(const Pane& pane, const Forecast& forecast) {
  if (forecast.experiment == Experiment::flight) {
    const Trial* trial = shown_prediction(pane, forecast);
    return trial != nullptr ? table_of_flight(trial->flight, forecast) : ResultTable{};
  }
  ResultTable table{
      .headers = {"v (m/s)", "α (°)", "Apex (m)", "Range (m)", "Time (s)", "Min S", "Outcome"}};
  if (!forecast.has_target()) table.headers.resize(5);
  const View view = read_view(pane.scene().view);
  for (const ExperimentCurve& curve : forecast.curves) {
    const auto& [flight, approach] = curve.trial;
    table.rows.push_back(
        {.cells = {fixed_text(flight.launch().speed, 1), fixed_text(flight.launch().angle, 1),
                   fixed_text(flight.apex_height()), fixed_text(flight.range()),
                   fixed_text(flight.flight_time()), fixed_text(approach.closest),
                   std::string(outcome_name(approach.outcome))},
         .highlighted = forecast.has_target() && approach.hit(),
         .launch = flight.launch(),
         .color = experiment_curve_color(view, table.rows.size(), forecast.curves.size())});
    table.rows.back().cells.resize(table.headers.size());
  }
  return table;
}

Plot experiment_plot(const Pane& pane, const Forecast& forecast) {
  using enum Experiment;
  const Experiment which = forecast.experiment;
  Plot plot{.title = forecast.has_target() ? "S" : "y"};
  if (which == flight) {
    if (const Trial* trial = shown_prediction(pane, forecast))
      plot.curves.push_back(curve_in_time("predicted", trial->flight, forecast));
    if (const Shot* shot = latest_shot(pane, forecast))
      plot.curves.push_back(curve_of_shot(*shot, forecast));
  } else if (which == misses || which == aim) {
    for (const ExperimentCurve& curve : forecast.curves)
      plot.curves.push_back(curve_in_time(curve.label, curve.trial.flight, forecast));
  } else if (!forecast.curves.empty()) {
    plot = plot_of_sweep(forecast);
  }
  if (plot.title == "S" && !plot.curves.empty())
    plot.theory.push_back({"tolerance", forecast.target.tolerance});
  plot.theme = read_view(pane.scene().view).theme;
  return plot;
}

std::string experiment_caption(const Pane& pane, const Forecast& forecast) {
  if (!forecast.finding.empty())
    return forecast.caveat.empty() ? forecast.finding : forecast.finding + " " + forecast.caveat;
  if (!forecast.caveat.empty()) return forecast.caveat;
  const Trial* trial = shown_prediction(pane, forecast);
  if (trial == nullptr) return "Where will it land? Fire to see the prediction.";
  if (!forecast.has_target()) return "The predicted flight. Add a target to measure it against.";
  return fmt::format("S, the distance from the target at ({}, {}) m, is least at {} s: {} m.",
                     fixed_text(forecast.target.position.x), fixed_text(forecast.target.position.y),
                     fixed_text(trial->approach.point.time),
                     fixed_text(trial->approach.closest, 3));
}

}  // namespace taut::app
