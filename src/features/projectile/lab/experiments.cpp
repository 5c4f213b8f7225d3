#include "features/projectile/lab/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <limits>

#include "io/errors.hpp"

namespace taut {
namespace {

double round_to_two_digits(double value) {
  return std::abs(value) < 1e-9 ? 0 : round_to_exponent(value, decimal_exponent(value) - 1);
}

// The range and apex of a clear miss of that kind, near enough to fit in the same figure.
Vec2 typical_miss(Outcome outcome, const Launch& launch, const ThrowTarget& target) {
  const bool low = outcome == Outcome::low_short || outcome == Outcome::low_long;
  const bool too_short = outcome == Outcome::low_short || outcome == Outcome::high_short;
  const Vec2 goal = target.position;
  const double size = distance(goal, Vec2{0, launch.height});
  const double rise = goal.y - launch.height;
  const double range = too_short ? goal.x - 0.3 * std::abs(goal.x) - target.tolerance
                                 : goal.x + 0.5 * size + 2 * target.tolerance;
  const double apex = low ? launch.height + 0.6 * std::max(rise - target.tolerance, 0.0)
                          : std::max(goal.y, launch.height) + 0.35 * size + 2 * target.tolerance;
  return {range, apex};
}

// Drag needs more speed than a vacuum does, so the candidates include very high speeds.
std::vector<Flight> candidate_throws(const Launch& launch, const ThrowTarget& target,
                                     std::span<const MissExample> examples) {
  std::vector<Flight> flights;
  const auto add = [&](double speed, double angle) {
    const double allowed = std::min(round_to_two_digits(speed), throw_limits::speed.max);
    flights.emplace_back(launch.with_speed(allowed).with_angle(round_to_two_digits(angle)));
  };
  // What would give each typical miss in a vacuum.
  for (const MissExample& example : examples) {
    const Vec2 wanted = typical_miss(example.outcome, launch, target);
    const double up = std::sqrt(2 * launch.gravity * std::max(wanted.y - launch.height, 0.0));
    const double time = (up + std::sqrt(2 * launch.gravity * wanted.y)) / launch.gravity;
    if (time == 0) continue;
    for (const double factor : {1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0}) {
      const Vec2 velocity{factor * wanted.x / time, std::sqrt(factor) * up};
      add(length(velocity), glm::degrees(std::atan2(velocity.y, velocity.x)));
    }
  }
  const double size = distance(target.position, Vec2{0, launch.height}) + target.tolerance;
  for (const double angle : {0, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 85, 90}) {
    for (const double factor :
         {0.3, 0.6, 0.9, 1.1, 1.3, 1.5, 1.8, 2.2, 3.0, 4.0, 7.0, 15.0, 40.0}) {
      add(factor * std::sqrt(launch.gravity * size), angle);
    }
  }
  return flights;
}

std::string why_no_miss(Outcome outcome, const Launch& launch, const ThrowTarget& target) {
  const bool low = outcome == Outcome::low_short || outcome == Outcome::low_long;
  if (low && launch.height >= target.position.y) {
    return "No throw is too low, since the launcher is at least as high as the target.";
  }
  return "None of the speeds and angles tried misses in this way.";
}

std::vector<double> in_order(std::vector<double> values, std::string_view what) {
  constexpr std::size_t max_lesson_sweep = 200;  // more throws could not be read
  if (values.empty() || values.size() > max_lesson_sweep) {
    throw InputError(fmt::format("a report takes from 1 to {} {}, not {}", max_lesson_sweep, what,
                                 values.size()));
  }
  std::ranges::sort(values);
  return values;
}

// To a millionth: a spreadsheet keeps 15 digits, and 3 × 0.1 s should read 0.3.
void add(CsvRow& row, std::initializer_list<double> numbers, bool known = true) {
  for (const double number : numbers)
    known ? row.number(std::round(number * 1e6) / 1e6) : row.blank();
}

// Each column is a name and a unit.
std::string header(CsvStyle style,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> columns) {
  CsvRow row = style.row();
  for (const auto& [name, unit] : columns) row.text(style.heading(name, unit));
  return row.line();
}

}  // namespace

Trial run_trial(const Launch& launch, const ThrowTarget& target) {
  check_target(target);
  Trial trial{Flight(launch)};
  trial.approach = closest_approach(trial.flight, target);
  return trial;
}

std::vector<Trial> sweep_trials(const Launch& launch, const ThrowTarget& target,
                                double Launch::* variable, std::span<const double> values) {
  std::vector<Trial> trials;
  trials.reserve(values.size());
  Launch varied = launch;
  for (const double value : values) {
    varied.*variable = value;
    trials.push_back(run_trial(varied, target));
  }
  return trials;
}

std::array<MissExample, 4> miss_examples(const Launch& launch, const ThrowTarget& target) {
  check_launch(launch);
  check_target(target);
  std::array<MissExample, 4> examples{
      {{Outcome::low_short}, {Outcome::low_long}, {Outcome::high_short}, {Outcome::high_long}}};
  const std::vector<Flight> flights = candidate_throws(launch, target, examples);
  for (MissExample& example : examples) {
    const Vec2 wanted = typical_miss(example.outcome, launch, target);
    double min_error = std::numeric_limits<double>::infinity();
    for (const Flight& flight : flights) {
      const double error = distance(Vec2{flight.range(), flight.apex_height()}, wanted);
      if (error >= min_error || flight.flight_time() == 0) continue;
      if (classify_miss(flight.range(), flight.apex_height(), target.position) != example.outcome)
        continue;
      const ClosestApproach approach = closest_approach(flight, target);
      if (approach.hit()) continue;
      min_error = error;
      example.trial = Trial{flight, approach};
    }
    if (!example.trial) example.why_none = why_no_miss(example.outcome, launch, target);
  }
  return examples;
}

AimExperiment aim_experiment(const Launch& launch, const ThrowTarget& target) {
  AimExperiment experiment;
  if (const std::optional<AimAngles> angles = aim(launch, target.position)) {
    experiment.flat = run_trial(launch.with_angle(angles->flat), target);
    experiment.lob = run_trial(launch.with_angle(angles->lob), target);
  } else if (const std::optional<Launch> slowest = slowest_hit(launch, target.position)) {
    experiment.slowest = run_trial(*slowest, target);
  }
  return experiment;
}

Trial farthest_trial(const Launch& launch, const ThrowTarget& target) {
  return run_trial(launch.with_angle(best_angle(launch)), target);
}

Lesson run_lesson(const LessonPlan& plan) {
  const Launch swept = plan.launch.with_speed(plan.sweep_speed);
  Lesson lesson{
      plan,
      run_trial(plan.launch, plan.target),
      sweep_trials(plan.launch, plan.target, &Launch::speed, in_order(plan.speeds, "speeds")),
      sweep_trials(swept, plan.target, &Launch::angle, in_order(plan.angles, "angles")),
      farthest_trial(swept, plan.target),
      miss_examples(plan.launch, plan.target),
      aim_experiment(plan.launch, plan.target)};
  if (lesson.aimed.flat) {
    if (const std::optional<Launch> slowest = slowest_hit(plan.launch, plan.target.position)) {
      lesson.aimed.slowest = run_trial(*slowest, plan.target);
    }
  }
  return lesson;
}

std::string flight_csv(std::span<const FlightRow> rows, CsvStyle style, bool has_target) {
  std::string csv =
      header(style, {{"t", "s"}, {"x", "m"}, {"y", "m"}, {"Sx", "m"}, {"Sy", "m"}, {"S", "m"}});
  for (const FlightRow& each : rows) {
    CsvRow row = style.row();
    // Time gets more digits, since a fast ball goes a millimetre in less than a microsecond.
    row.number(std::round(each.t * 1e9) / 1e9);
    add(row, {each.x, each.y});
    add(row, {each.sx, each.sy, each.s}, has_target);
    csv += row.line();
  }
  return csv;
}

std::string trial_csv_header(CsvStyle style) {
  return header(style, {{"speed", "m/s"},
                        {"angle", "°"},
                        {"range", "m"},
                        {"apex", "m"},
                        {"apex_time", "s"},
                        {"flight_time", "s"},
                        {"closest", "m"},
                        {"outcome", ""}});
}

std::string trial_csv_line(const Trial& trial, CsvStyle style, bool has_target) {
  const Flight& flight = trial.flight;
  CsvRow row = style.row();
  row.number(trial.launch().speed).number(trial.launch().angle);
  add(row, {flight.range(), flight.apex_height(), flight.apex_time(), flight.flight_time()});
  add(row, {trial.approach.closest}, has_target);
  return row.text(has_target ? outcome_name(trial.approach.outcome) : "").line();
}

}  // namespace taut
