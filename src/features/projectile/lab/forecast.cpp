#include "features/projectile/lab/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "features/projectile/lab/root_finding.hpp"
#include "features/projectile/sandbox/shots.hpp"
#include "io/errors.hpp"

namespace taut {

namespace {

struct CachedForecast {
  std::shared_ptr<const Forecast> forecast;
  std::string input_caveat;
};

void sweep_speeds(Forecast& forecast) {
  for (Trial& trial :
       sweep_trials(forecast.launch, forecast.target, &Launch::speed, lesson_speeds)) {
    forecast.curves.push_back({fmt::format("{:g} m/s", trial.launch().speed), std::move(trial)});
  }
  const double slow = Flight(forecast.launch.with_speed(10)).range();
  const double fast = Flight(forecast.launch.with_speed(20)).range();
  if (slow < 0.01 || fast < 0.01) return;
  forecast.finding =
      fmt::format("At {:.4g}°, doubling the speed from 10 to 20 m/s gives {:.2f} times the range.",
                  forecast.launch.angle, fast / slow);
}

void sweep_angles(Forecast& forecast) {
  for (Trial& trial :
       sweep_trials(forecast.launch, forecast.target, &Launch::angle, lesson_angles)) {
    forecast.curves.push_back({fmt::format("{:g}°", trial.launch().angle), std::move(trial)});
  }
  const auto range = [](const ExperimentCurve& curve) { return curve.trial.flight.range(); };
  const ExperimentCurve& best = *std::ranges::max_element(forecast.curves, {}, range);
  forecast.finding = fmt::format("At {:.4g} m/s, {} goes the farthest of these: {:.2f} m.",
                                 forecast.launch.speed, best.label, range(best));
}

void show_misses(Forecast& forecast) {
  for (MissExample& example : miss_examples(forecast.launch, forecast.target)) {
    if (example.trial) {
      forecast.curves.push_back(
          {std::string(outcome_name(example.outcome)), std::move(*example.trial)});
    } else if (forecast.finding.empty()) {
      forecast.finding = example.why_none;
    }
  }
  if (!forecast.finding.empty()) return;
  forecast.finding = fmt::format(
      "Low or high is the apex against {:.2f} m; short or long, the range against {:.2f} m.",
      forecast.target.position.y, forecast.target.position.x);
}

void show_aim(Forecast& forecast) {
  AimExperiment found = aim_experiment(forecast.launch, forecast.target);
  const double speed = forecast.launch.speed;
  if (found.flat && found.lob) {
    forecast.finding =
        fmt::format("At {:.4g} m/s the flat shot hits at {:.2f}°, and the lob at {:.2f}°.", speed,
                    found.flat->launch().angle, found.lob->launch().angle);
    forecast.curves.push_back({"flat", std::move(*found.flat)});
    forecast.curves.push_back({"lob", std::move(*found.lob)});
  } else if (found.slowest) {
    forecast.finding = fmt::format("Out of reach at {:.4g} m/s. It takes {:.2f} m/s, at {:.1f}°.",
                                   speed, std::ceil(found.slowest->launch().speed * 100) / 100,
                                   found.slowest->launch().angle);
    forecast.curves.push_back({"slowest hit", std::move(*found.slowest)});
  } else {
    forecast.finding = "No speed reaches the target.";
  }
}

void show_farthest(Forecast& forecast) {
  Trial best = farthest_trial(forecast.launch, forecast.target);
  const double angle = best.launch().angle;
  forecast.finding =
      fmt::format("At {:.4g} m/s the best angle is {:.1f}°, for a range of {:.2f} m.",
                  forecast.launch.speed, angle, best.flight.range());
  forecast.curves.push_back({"best", std::move(best)});
  for (const double other : {angle - 10, angle + 10}) {
    if (std::abs(other) > 90) continue;
    forecast.curves.push_back({other < angle ? "10° lower" : "10° higher",
                               run_trial(forecast.launch.with_angle(other), forecast.target)});
  }
}

// Fills in the curves and the finding. Throws InputError.
void run_experiment(Forecast& forecast) {
  const Experiment experiment = forecast.experiment;
  if ((experiment == Experiment::misses || experiment == Experiment::aim) &&
      !forecast.has_target()) {
    forecast.finding = "This experiment needs a target, and the launcher has none.";
    return;
  }
  if (experiment == Experiment::speeds) sweep_speeds(forecast);
  if (experiment == Experiment::angles) sweep_angles(forecast);
  if (experiment == Experiment::misses) show_misses(forecast);
  if (experiment == Experiment::aim) show_aim(forecast);
  if (experiment == Experiment::farthest) show_farthest(forecast);
}

Index find_target(const Scene& scene, const Settings& launcher) {
  for (Index i = 0; i < scene.objects.size(); ++i) {
    const SceneObject& object = scene.objects[i];
    if (object.type != &target_type()) continue;
    if (!launcher.has("target") || launcher.text("target") == object.name) return i;
  }
  return no_index;
}

Launch launch_of(const Firing& firing) {
  return {.speed = firing.speed,
          .angle = firing.angle,
          .height = firing.height,
          .gravity = -firing.gravity.y,
          .air_density = firing.drag > 0 ? firing.air_density : 0,
          .wind = dot(firing.wind, firing.forward()),
          .projectile = {firing.mass, firing.diameter, firing.drag}};
}

// The lab works in one vertical plane, with a steady wind.
std::string caveat_for(const WorldSettings& settings, const Forecast& forecast) {
  const Firing& firing = forecast.firing;
  const Vec3 sideways = cross(firing.forward(), Vec3(0, 1, 0));
  const bool has_wind = forecast.launch.has_drag() && firing.wind != Vec3(0);
  if (firing.gravity.x != 0 || firing.gravity.z != 0)
    return "The prediction leaves out the slant of gravity.";
  if (settings.damping > 0) return "The prediction leaves out the world's damping.";
  if (has_wind && settings.gusts > 0) return "The prediction leaves out the gusts.";
  if (has_wind && (firing.wind.y != 0 || std::abs(dot(firing.wind, sideways)) > 1e-9))
    return "The prediction leaves out the wind across the throw.";
  if (!forecast.has_target()) return {};
  const double lateral_offset = std::abs(dot(forecast.target_point - firing.foot, sideways));
  if (lateral_offset > 1e-3)
    return fmt::format("The target is {:.2f} m beside the line of fire.", lateral_offset);
  return {};
}

Forecast forecast_inputs(const Pane& pane, Index launcher) {
  const Scene& scene = pane.scene();
  const Firing firing = firing_of(scene, pane.world(), launcher);
  Forecast forecast{.launcher = launcher,
                    .firing = firing,
                    .launch = launch_of(firing),
                    .target_object = find_target(scene, scene.objects[launcher].settings),
                    .experiment = static_cast<Experiment>(scene.view.choice("experiment"))};
  if (forecast.has_target()) {
    const Settings& target = scene.objects[forecast.target_object].settings;
    forecast.target_point = target.vector("position");
    forecast.target = {firing.in_plane(forecast.target_point), tolerance_of(target)};
  }
  forecast.caveat = caveat_for(pane.world().settings, forecast);
  return forecast;
}

bool same_inputs(const Forecast& a, const Forecast& b) {
  return a.firing == b.firing && a.target_object == b.target_object && a.target == b.target &&
         a.target_point == b.target_point && a.experiment == b.experiment;
}

void compute_forecast(Forecast& forecast) {
  if (forecast.launch.gravity < throw_limits::gravity.min) {
    forecast.caveat = "With no gravity to bring the ball down, there is nothing to predict.";
    return;
  }
  try {
    forecast.prediction = run_trial(forecast.launch, forecast.target);
    if (forecast.launch.has_drag()) forecast.vacuum = Flight(forecast.launch.in_vacuum());
    run_experiment(forecast);
  } catch (const InputError& error) {
    forecast.caveat = fmt::format("This is outside the lab's limits. {}", error.what());
  }
}

using Path = std::span<const Shot::Point>;

// The first point at which the flight is over.
std::optional<std::size_t> find_landing(const Shot& shot) {
  const Path path = shot.path;
  const auto y = [&](std::size_t i) { return path[i].position.y; };
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (y(i) <= shot.firing.foot.y && y(i - 1) > shot.firing.foot.y) return i;
    // Air slows a fall gently; a solid stops it within a step.
    const double fall = i > 1 ? y(i - 2) - y(i - 1) : 0;
    if (fall > 0 && y(i - 1) - y(i) < 0.02 * fall) return i - 1;
  }
  return shot.in_sand ? std::optional(path.size() - 1) : std::nullopt;
}

// Maximizes a score over the path: takes the best sample, then refines on the curve to either side.
template <typename Score>
Shot::Point best_point(Path path, const Score& score) {
  const auto best = std::ranges::max_element(
      path, {}, [&](const Shot::Point& point) { return score(point.position); });
  if (path.size() < 2) return *best;
  const auto index = static_cast<std::size_t>(best - path.begin());
  const std::size_t last = std::min(index + 1, path.size() - 1);
  const double time = find_maximum([&](double t) { return score(interpolate_path(path, last, t)); },
                                   path[index > 0 ? index - 1 : 0].time, path[last].time, 1e-8);
  const Vec3 position = interpolate_path(path, last, time);
  return score(position) > score(best->position) ? Shot::Point{time, position} : *best;
}

std::string ball_name(const Firing& firing) {
  if (firing.drag == 0) return "no drag";
  for (const NamedProjectile& named : named_projectiles()) {
    if (named.projectile == Projectile{firing.mass, firing.diameter, firing.drag})
      return std::string(named.title);
  }
  return fmt::format("{:.3g} kg, {:.3g} cm, Cd {:.2g}", firing.mass, 100 * firing.diameter,
                     firing.drag);
}

}  // namespace

std::shared_ptr<const Forecast> forecast_of(const Pane& pane, Index launcher) {
  Forecast forecast = forecast_inputs(pane, launcher);
  CachedForecast& cached = pane.cache().edit<std::map<Index, CachedForecast>>()[launcher];
  if (!cached.forecast || !same_inputs(*cached.forecast, forecast) ||
      cached.input_caveat != forecast.caveat) {
    cached.input_caveat = forecast.caveat;
    compute_forecast(forecast);
    cached.forecast = std::make_shared<const Forecast>(std::move(forecast));
  }
  return cached.forecast;
}

const Shot* latest_shot(const Pane& pane, const Forecast& forecast) {
  return last_shot(pane.sandbox().features().get<Shots>(),
                   pane.scene().objects[forecast.launcher].name);
}

const Trial* shown_prediction(const Pane& pane, const Forecast& forecast) {
  if (!forecast.prediction) return nullptr;
  const Shot* shot = latest_shot(pane, forecast);
  const bool fired = shot != nullptr && shot->firing == forecast.firing;
  return fired || !pane.scene().view.flag("hide_predictions") ? &*forecast.prediction : nullptr;
}

Aabb forecast_aabb(const Pane& pane, const Forecast& forecast, Aabb box) {
  const Firing& firing = forecast.firing;
  const auto add = [&](double x, double y) {
    box = merged(box, {firing.point(x, y), firing.point(x, y)});
  };
  const auto add_flight = [&](const Flight& flight) {
    for (const FlightPoint& point : flight.curve()) add(point.position.x, point.position.y);
  };
  add(0, 0);
  add(1, firing.height + 1);
  if (forecast.has_target()) {
    const auto& [at, tolerance] = forecast.target;
    add(at.x + tolerance, at.y + tolerance);
    add(at.x - tolerance, at.y);
  }
  if (const Trial* trial = shown_prediction(pane, forecast)) add_flight(trial->flight);
  for (const ExperimentCurve& curve : forecast.curves) add_flight(curve.trial.flight);
  return box;
}

ShotReading read_shot(const Shot& shot, const Forecast& forecast) {
  const Firing& firing = shot.firing;
  const std::optional<std::size_t> landing = find_landing(shot);
  const Path path = Path(shot.path).first(landing ? *landing + 1 : shot.path.size());
  ShotReading reading;

  const Shot::Point top = best_point(path, [](const Vec3& at) { return at.y; });
  const double apex = top.position.y - firing.foot.y;
  if (landing || top.time < path.back().time) {
    reading.apex = apex;
    reading.apex_time = top.time;
  }
  if (landing) {
    const bool crossed = path.back().position.y < firing.foot.y;
    const Shot::Point end = crossed ? point_at_level(path, *landing, firing.foot.y) : path.back();
    reading.range = firing.in_plane(end.position).x;
    reading.flight_time = end.time;
  }
  if (!forecast.has_target()) return reading;

  const Vec3& target = forecast.target_point;
  const auto score = [&](const Vec3& at) { return -length_squared(at - target); };
  const double closest = distance(best_point(path, score).position, target);
  reading.closest = closest;
  if (forecast.target.is_hit_from(closest)) {
    reading.outcome = Outcome::hit;
  } else if (reading.range) {
    reading.outcome = classify_miss(*reading.range, apex, firing.in_plane(target));
  }
  return reading;
}

ShotReading read_trial(const Trial& trial, const Forecast& forecast) {
  const Flight& flight = trial.flight;
  ShotReading reading{.apex = flight.apex_height(),
                      .apex_time = flight.apex_time(),
                      .range = flight.range(),
                      .flight_time = flight.flight_time()};
  if (forecast.has_target()) {
    reading.closest = trial.approach.closest;
    reading.outcome = trial.approach.outcome;
  }
  return reading;
}

std::string shot_label(const Shot& shot, const Firing& other) {
  const Firing& own = shot.firing;
  std::string label = fmt::format("{}: {:.3g} m/s, {:.3g}°", shot.number, own.speed, own.angle);
  if (own.gravity != other.gravity) label += fmt::format(", g {:.3g}", length(own.gravity));
  if (ball_name(own) != ball_name(other)) label += ", " + ball_name(own);
  if (own.drag > 0 && own.wind != other.wind)
    label += fmt::format(", wind {:.3g}", dot(own.wind, own.forward()));
  return label;
}

}  // namespace taut
