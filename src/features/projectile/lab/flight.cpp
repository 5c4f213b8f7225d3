#include "features/projectile/lab/flight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "features/projectile/lab/root_finding.hpp"
#include "io/errors.hpp"

namespace taut {
namespace {

// The relative tolerance on each step's local error, in the velocity relative to the air.
constexpr double step_tolerance = 1e-11;

// Quadratic drag: with u the ball's velocity relative to the air, a = g − k·|u|·u.
struct Forces {
  double gravity;
  double drag;

  [[nodiscard]] Vec2 acceleration(Vec2 u) const { return Vec2{0, -gravity} - drag * length(u) * u; }

  // da/dt = −k·(|u|·a + (u·a/|u|)·u).
  [[nodiscard]] Vec2 jerk(Vec2 u, Vec2 a) const {
    const double speed = length(u);
    return speed == 0 ? Vec2{0} : -drag * (speed * a + dot(u, a) / speed * u);
  }
};

struct Step {
  Vec2 displacement{0};
  Vec2 velocity{0};
  double error = 0;  // of the velocity
};

// One step of the embedded Runge-Kutta pair RK5(4) (Dormand and Prince 1980). With A = `weights`,
//   uᵢ = u + h·Σⱼ Aᵢⱼ·a(uⱼ).
// The last stage is the fifth-order result. Its difference from the fourth-order combination of the
// same stages estimates the local error.
Step dormand_prince(const Forces& forces, Vec2 start, double h) {
  static constexpr std::array<std::array<double, 7>, 7> weights{{
      {},
      {1. / 5},
      {3. / 40, 9. / 40},
      {44. / 45, -56. / 15, 32. / 9},
      {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
      {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
      {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
  }};
  static constexpr std::array<double, 7> error_weights{
      71. / 57600, 0, -71. / 16695, 71. / 1920, -17253. / 339200, 22. / 525, -1. / 40};

  Step step;
  Vec2 error{0};
  std::array<Vec2, 7> accelerations{};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    step.velocity = start;
    for (std::size_t j = 0; j < i; ++j) step.velocity += h * weights[i][j] * accelerations[j];
    accelerations[i] = forces.acceleration(step.velocity);
    step.displacement += h * weights.back()[i] * step.velocity;
    error += h * error_weights[i] * accelerations[i];
  }
  step.error = length(error);
  return step;
}

// A value and its first two derivatives by time.
using Derivatives = std::array<Vec2, 3>;

// Quintic Hermite interpolation: the polynomial with these derivatives at the ends of a step h,
// evaluated at a fraction s of the step.
Vec2 hermite(const Derivatives& a, const Derivatives& b, double h, double s) {
  const Vec2 c1 = h * a[1];
  const Vec2 c2 = h * h / 2 * a[2];
  // The residual at `b` of the Taylor parabola from `a`, in its value and its derivatives by s.
  const Vec2 p = b[0] - a[0] - c1 - c2;
  const Vec2 v = h * b[1] - c1 - 2.0 * c2;
  const Vec2 w = h * h * b[2] - 2.0 * c2;
  const Vec2 c3 = 10.0 * p - 4.0 * v + 0.5 * w;
  const Vec2 c4 = -15.0 * p + 7.0 * v - w;
  const Vec2 c5 = 6.0 * p - 3.0 * v + 0.5 * w;
  return a[0] + s * (c1 + s * (c2 + s * (c3 + s * (c4 + s * c5))));
}

// The integrator's steps for a flight with drag, from the start until it is below the ground. Their
// number is bounded however strong the drag, and however long the fall.
std::vector<FlightPoint> integrate_drag(const Launch& launch) {
  const Forces forces{launch.gravity, launch.drag_constant()};
  const Vec2 wind{launch.wind, 0};
  const Vec2 terminal{0, -launch.terminal_speed()};
  FlightPoint point{0, {0, launch.height}, launch.velocity()};
  std::vector<FlightPoint> steps{point};
  Vec2 u = point.velocity - wind;

  // The first step is 1% of the shorter of two time scales: of drag, and of a flight without it.
  const double fall_speed = std::sqrt(2 * launch.gravity * launch.height);
  const double typical_speed = std::min(launch.speed + fall_speed, -terminal.y);
  double h = 0.01 * std::min((launch.speed + fall_speed) / launch.gravity,
                             1 / (forces.drag * (length(u) - terminal.y)));

  while (point.position.y >= 0 && h > 0) {
    // At terminal velocity the ball moves in a straight line. The equation is stiff there: steps
    // could be no longer than the drag time scale, however far a feather still had to fall.
    if (length(u - terminal) < 10 * step_tolerance * -terminal.y) {
      const double time = std::max(h, 2 * point.position.y / -terminal.y);
      steps.back().velocity = terminal + wind;
      steps.push_back(
          {point.time + time, point.position + time * (terminal + wind), terminal + wind});
      break;
    }
    const Step step = dormand_prince(forces, u, h);
    const double allowed = step_tolerance * (length(u) + typical_speed);
    if (step.error <= allowed) {
      u = step.velocity;
      point = {point.time + h, point.position + step.displacement + h * wind, u + wind};
      steps.push_back(point);
    }
    // Step size control: the local error goes as h⁵, so h ← 0.9·h·(allowed/error)^(1/5), within
    // limits. A step longer than the drag time scale would be unstable.
    h *= std::clamp(0.9 * std::pow(allowed / step.error, 0.2), 0.2, 3.0);
    h = std::min(h, 0.5 / (forces.drag * (length(u) - terminal.y)));
  }
  return steps;
}

// Dense output: interpolates between two consecutive steps, as accurately as the steps themselves.
FlightPoint interpolate_steps(const Launch& launch, const FlightPoint& a, const FlightPoint& b,
                              double time) {
  // Equal velocities mark the straight fall, which is so long that it would magnify the rounding
  // error in its acceleration.
  if (a.velocity == b.velocity) {
    return {time, a.position + (time - a.time) * a.velocity, a.velocity};
  }
  const Forces forces{launch.gravity, launch.drag_constant()};
  const Vec2 ua = a.velocity - Vec2{launch.wind, 0};
  const Vec2 ub = b.velocity - Vec2{launch.wind, 0};
  const Vec2 aa = forces.acceleration(ua);
  const Vec2 ab = forces.acceleration(ub);
  const double h = b.time - a.time;
  const double s = (time - a.time) / h;
  // The velocity has a polynomial of its own: that of the position would give it by a difference
  // of two heights, which for a feather agree in nearly every digit.
  return {
      time, hermite({a.position, a.velocity, aa}, {b.position, b.velocity, ab}, h, s),
      hermite({a.velocity, aa, forces.jerk(ua, aa)}, {b.velocity, ab, forces.jerk(ub, ab)}, h, s)};
}

}  // namespace

Vec2 Launch::velocity() const {
  const double radians = angle * std::numbers::pi / 180;
  const Vec2 direction{std::cos(radians), std::sin(radians)};
  // π is rounded, but a throw straight up should land exactly where it started.
  if (std::fmod(angle, 90) == 0) {
    return speed * Vec2{std::round(direction.x), std::round(direction.y)};
  }
  return speed * direction;
}

double Launch::drag_constant() const {
  const double area = std::numbers::pi * projectile.diameter * projectile.diameter / 4;
  return air_density * projectile.drag * area / (2 * projectile.mass);
}

double Launch::terminal_speed() const {
  return std::sqrt(gravity / drag_constant());
}

Launch Launch::with_speed(double new_speed) const {
  Launch launch = *this;
  launch.speed = new_speed;
  return launch;
}

Launch Launch::with_angle(double new_angle) const {
  Launch launch = *this;
  launch.angle = new_angle;
  return launch;
}

Launch Launch::in_vacuum() const {
  Launch launch = *this;
  launch.air_density = 0;
  launch.wind = 0;
  return launch;
}

void ThrowLimit::check(double value) const {
  if (value >= min && value <= max) return;
  throw InputError(fmt::format("{}: must be from {:g} to {:g}{}{}, not {}", name, min, max,
                               unit.empty() ? "" : " ", unit, value));
}

void check_launch(const Launch& launch) {
  throw_limits::speed.check(launch.speed);
  throw_limits::angle.check(launch.angle);
  throw_limits::height.check(launch.height);
  throw_limits::gravity.check(launch.gravity);
  throw_limits::air_density.check(launch.air_density);
  throw_limits::wind.check(launch.wind);
  throw_limits::mass.check(launch.projectile.mass);
  throw_limits::diameter.check(launch.projectile.diameter);
  throw_limits::drag.check(launch.projectile.drag);
}

void check_target(const ThrowTarget& target) {
  throw_limits::target.check(target.position.x);
  throw_limits::target.check(target.position.y);
  throw_limits::tolerance.check(target.tolerance);
}

// Each Cd is typical of the speeds in that sport.
std::span<const NamedProjectile> named_projectiles() {
  static constexpr std::array<NamedProjectile, 9> all{{
      {"baseball", "Baseball", {0.145, 0.074, 0.35}},
      {"basketball", "Basketball", {0.62, 0.24, 0.54}},
      {"football", "Football", {0.43, 0.22, 0.25}},
      {"tennis", "Tennis ball", {0.058, 0.067, 0.55}},
      {"golf", "Golf ball", {0.0459, 0.0427, 0.25}},
      {"table-tennis", "Table tennis ball", {0.0027, 0.04, 0.45}},
      {"shuttlecock", "Shuttlecock", {0.005, 0.065, 0.6}},
      {"beach-ball", "Beach ball", {0.1, 0.4, 0.47}},
      {"shot", "Shot put", {7.26, 0.12, 0.47}},
  }};
  return all;
}

// A tolerance is at most half the target's smallest dimension.
std::span<const NamedTarget> named_targets() {
  static const std::array<NamedTarget, 3> all{{
      {"shuttlecock", "Shuttlecock in a tree", {{10, 5}, 0.035}},
      {"hoop", "Basketball hoop", {{6.75, 3.05}, 0.2}},
      {"balloon", "Hot-air balloon", {{20, 15}, 2.5}},
  }};
  return all;
}

std::span<const NamedPlanet> named_planets() {
  static constexpr std::array<NamedPlanet, 3> all{{
      {"earth", "Earth", 9.81, 1.204},
      {"moon", "Moon", 1.62, 0},
      {"mars", "Mars", 3.71, 0.02},
  }};
  return all;
}

Flight::Flight(const Launch& launch) : launch_(launch) {
  check_launch(launch);
  const double up = launch.velocity().y;
  apex_ = landing_ = {0, {0, launch.height}, launch.velocity()};
  if (launch.height == 0 && up <= 0) return;

  if (launch.has_drag()) knots_ = integrate_drag(launch);
  if (knots_.size() < 2) {
    knots_.clear();
    // The later root of height + up·t − g·t²/2 = 0, in the form that avoids cancellation.
    const double down = std::sqrt(up * up + 2 * launch.gravity * launch.height);
    if (up > 0) apex_ = unclamped(up / launch.gravity);
    landing_ = unclamped(up >= 0 ? (up + down) / launch.gravity : 2 * launch.height / (down - up));
  } else {
    if (up > 0) {
      const auto falling = std::find_if(knots_.begin() + 1, knots_.end() - 1,
                                        [](const FlightPoint& p) { return p.velocity.y <= 0; });
      const auto climb = [&](double time) { return unclamped(time).velocity.y; };
      apex_ = unclamped(find_root(climb, (falling - 1)->time, falling->time));
    }
    landing_ =
        crossing(0, std::max(apex_.time, knots_[knots_.size() - 2].time), knots_.back().time);
  }
  landing_.position.y = 0;
}

FlightPoint Flight::unclamped(double time) const {
  if (knots_.empty()) {
    const Vec2 start = launch_.velocity();
    const Vec2 gravity{0, -launch_.gravity};
    return {time, Vec2{0, launch_.height} + time * (start + time / 2 * gravity),
            start + time * gravity};
  }
  const auto next =
      std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, time, {}, &FlightPoint::time);
  return interpolate_steps(launch_, *(next - 1), *next, time);
}

FlightPoint Flight::at(double time) const {
  return time >= landing_.time ? landing_ : unclamped(std::max(time, 0.0));
}

FlightPoint Flight::crossing(double height, double from, double to) const {
  const auto above = [&](double time) { return unclamped(time).position.y - height; };
  return unclamped(find_root(above, from, to));
}

FlightPoint Flight::rising_through(double height) const {
  return crossing(height, 0, apex_.time);
}

FlightPoint Flight::falling_through(double height) const {
  return height <= 0 ? landing_ : crossing(height, apex_.time, landing_.time);
}

// Evenly spaced times, plus the apex and the integrator's steps, which are dense where drag is
// strong.
std::vector<FlightPoint> Flight::curve() const {
  constexpr int intervals = 96;
  std::vector<FlightPoint> points{apex_, landing_};
  for (int i = 0; i < intervals; ++i) points.push_back(at(landing_.time * i / intervals));
  for (const FlightPoint& knot : knots_) {
    if (knot.time < landing_.time) points.push_back(knot);
  }
  std::ranges::sort(points, {}, &FlightPoint::time);
  points.erase(std::ranges::unique(points, {}, &FlightPoint::time).begin(), points.end());
  return points;
}

std::vector<Vec2> Flight::curve_positions() const {
  std::vector<Vec2> positions;
  for (const FlightPoint& point : curve()) positions.push_back(point.position);
  return positions;
}

// The distance is least at an end, or where (p − target)·v changes from negative to positive. A lob
// has two such local minima, one on each leg.
FlightPoint Flight::nearest(Vec2 target) const {
  const auto range_rate = [&](const FlightPoint& p) {
    return dot(p.position - target, p.velocity);
  };
  FlightPoint best = at(0);
  const auto consider = [&](const FlightPoint& point) {
    if (distance(point.position, target) < distance(best.position, target)) best = point;
  };
  // Points level with the target separate the two legs of a steep lob, however near its apex.
  std::vector<FlightPoint> points = curve();
  points.push_back(rising_through(target.y));
  points.push_back(falling_through(target.y));
  std::ranges::sort(points, {}, &FlightPoint::time);
  for (std::size_t i = 1; i < points.size(); ++i) {
    consider(points[i]);
    if (range_rate(points[i - 1]) > 0 || range_rate(points[i]) < 0) continue;
    consider(at(find_root([&](double time) { return range_rate(at(time)); }, points[i - 1].time,
                          points[i].time)));
  }
  return best;
}

std::string_view outcome_name(Outcome outcome) {
  constexpr std::array names{"hit", "low-short", "low-long", "high-short", "high-long"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string_view outcome_title(Outcome outcome) {
  constexpr std::array titles{"Hit", "Too low and too short", "Too low and too long",
                              "Too high and too short", "Too high and too long"};
  return titles[static_cast<std::size_t>(outcome)];
}

Outcome classify_miss(double range, double apex, Vec2 target) {
  const bool too_short = range < target.x;
  const bool too_low = apex < target.y;
  if (too_low) return too_short ? Outcome::low_short : Outcome::low_long;
  return too_short ? Outcome::high_short : Outcome::high_long;
}

ClosestApproach closest_approach(const Flight& flight, const ThrowTarget& target) {
  const FlightPoint point = flight.nearest(target.position);
  const double closest = distance(point.position, target.position);
  return {point, closest,
          target.is_hit_from(closest)
              ? Outcome::hit
              : classify_miss(flight.range(), flight.apex_height(), target.position)};
}

double round_time_step(const Flight& flight, int rows) {
  const double longest = flight.flight_time() / rows;
  if (longest < 1e-100) return 1;
  const double power = std::pow(10, std::floor(std::log10(longest)));
  return power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1);
}

std::vector<FlightRow> flight_table(const Flight& flight, Vec2 target, double step) {
  constexpr double max_flight_rows = 1'000'000;
  if (!(step > 0)) throw InputError("the time between rows must be more than zero");
  // A row that falls on the landing, give or take rounding, is the landing's.
  const double count = std::ceil(flight.flight_time() / step * (1 - 1e-12));
  if (count >= max_flight_rows) {
    throw InputError(fmt::format("a row every {} s for {:.4g} s is past the limit of {:.0f} rows",
                                 step, flight.flight_time(), max_flight_rows));
  }
  std::vector<FlightRow> rows;
  const auto add = [&](const FlightPoint& point) {
    const Vec2 offset = point.position - target;
    rows.push_back(
        {point.time, point.position.x, point.position.y, offset.x, offset.y, length(offset)});
  };
  for (int i = 0; i < count; ++i) add(flight.at(i * step));
  add(flight.landing());
  return rows;
}

}  // namespace taut
