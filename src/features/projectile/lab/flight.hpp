#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// The projectile lab works in one vertical plane: x runs downrange from the launcher, and y up from
// the ground. Units are SI, and angles are in degrees.
namespace taut {

using Vec2 = glm::dvec2;

// A sphere. The default is a baseball.
struct Projectile {
  double mass = 0.145;
  double diameter = 0.074;
  double drag = 0.35;  // the coefficient Cd

  bool operator==(const Projectile&) const = default;
};

// All parameters of a flight, which runs from (0, height) to the ground at y = 0.
struct Launch {
  double speed = 15;
  double angle = 45;  // above +x; past 90 it throws backward
  double height = 0;
  double gravity = 9.81;
  double air_density = 0;  // 0 is a vacuum
  double wind = 0;         // toward +x, so a headwind is negative
  Projectile projectile;

  [[nodiscard]] Vec2 velocity() const;
  // k = ρ·Cd·A/(2m), in 1/m: drag slows the ball by k·u² at a speed u through the air.
  [[nodiscard]] double drag_constant() const;
  [[nodiscard]] bool has_drag() const { return drag_constant() > 0; }
  // Where drag balances weight: √(g/k). Infinite in a vacuum.
  [[nodiscard]] double terminal_speed() const;

  [[nodiscard]] Launch with_speed(double new_speed) const;
  [[nodiscard]] Launch with_angle(double new_angle) const;
  [[nodiscard]] Launch in_vacuum() const;

  bool operator==(const Launch&) const = default;
};

struct ThrowTarget {
  Vec2 position{10, 5};
  double tolerance = 0.2;

  // For a flight, predicted or simulated, whose closest approach is this far away.
  [[nodiscard]] bool is_hit_from(double closest) const { return closest < tolerance; }
  bool operator==(const ThrowTarget&) const = default;
};

// The values that the lab accepts, both ends included.
struct ThrowLimit {
  std::string_view name;
  std::string_view unit;
  double min = 0;
  double max = 0;

  // Throws InputError, as "NAME: must be from…".
  void check(double value) const;
};

namespace throw_limits {
inline constexpr ThrowLimit speed{"speed", "m/s", 0, 1e4};
inline constexpr ThrowLimit angle{"angle", "degrees", -180, 180};
inline constexpr ThrowLimit height{"height", "m", 0, 1e5};
inline constexpr ThrowLimit gravity{"gravity", "m/s²", 1e-3, 1e4};
inline constexpr ThrowLimit air_density{"air-density", "kg/m³", 0, 1e5};
inline constexpr ThrowLimit wind{"wind", "m/s", -1e3, 1e3};
inline constexpr ThrowLimit mass{"mass", "kg", 1e-9, 1e9};
inline constexpr ThrowLimit diameter{"diameter", "m", 1e-6, 1e4};
inline constexpr ThrowLimit drag{"drag", "", 0, 1e4};
inline constexpr ThrowLimit tolerance{"tolerance", "m", 1e-6, 1e6};
inline constexpr ThrowLimit target{"target", "m", -1e9, 1e9};
}  // namespace throw_limits

// Both throw InputError for a value outside its limits.
void check_launch(const Launch& launch);
void check_target(const ThrowTarget& target);

// Ready-made choices. `name` is for files and flags, and `title` for display.
struct NamedProjectile {
  std::string_view name;
  std::string_view title;
  Projectile projectile;
};

struct NamedTarget {
  std::string_view name;
  std::string_view title;
  ThrowTarget target;
};

struct NamedPlanet {
  std::string_view name;
  std::string_view title;
  double gravity = 0;
  double air_density = 0;
};

std::span<const NamedProjectile> named_projectiles();
std::span<const NamedTarget> named_targets();
std::span<const NamedPlanet> named_planets();

struct FlightPoint {
  double time = 0;
  Vec2 position{0};
  Vec2 velocity{0};
};

// One flight, from the launcher to the ground, as a function of time. It takes microseconds.
class Flight {
 public:
  // Throws InputError if the launch is outside throw_limits.
  explicit Flight(const Launch& launch = {});

  [[nodiscard]] const Launch& launch() const { return launch_; }
  // The highest point, which is the start of a throw that does not rise.
  [[nodiscard]] const FlightPoint& apex() const { return apex_; }
  [[nodiscard]] const FlightPoint& landing() const { return landing_; }
  [[nodiscard]] double apex_height() const { return apex_.position.y; }
  [[nodiscard]] double apex_time() const { return apex_.time; }
  [[nodiscard]] double range() const { return landing_.position.x; }
  [[nodiscard]] double flight_time() const { return landing_.time; }

  // `time` is clamped to the flight.
  [[nodiscard]] FlightPoint at(double time) const;
  // Where it passes a height on the way up or down; failing that, the nearer end of that leg.
  [[nodiscard]] FlightPoint rising_through(double height) const;
  [[nodiscard]] FlightPoint falling_through(double height) const;
  // The point of the curve that is nearest to `target`.
  [[nodiscard]] FlightPoint nearest(Vec2 target) const;
  // Points for drawing a smooth curve: about 100, and a few hundred under strong drag.
  [[nodiscard]] std::vector<FlightPoint> curve() const;
  [[nodiscard]] std::vector<Vec2> curve_positions() const;

 private:
  [[nodiscard]] FlightPoint unclamped(double time) const;
  [[nodiscard]] FlightPoint crossing(double height, double from, double to) const;

  Launch launch_;
  std::vector<FlightPoint> knots_;  // the integrator's steps; none in a vacuum
  FlightPoint apex_;
  FlightPoint landing_;
};

// A miss is low or high by the apex against the target's y, and short or long by the range against
// its x.
enum class Outcome : std::uint8_t { hit, low_short, low_long, high_short, high_long };

// "hit", "low-short"…
std::string_view outcome_name(Outcome outcome);
// "Hit", "Too low and too short"…
std::string_view outcome_title(Outcome outcome);

// Classifies a flight that does not hit.
Outcome classify_miss(double range, double apex, Vec2 target);

struct ClosestApproach {
  FlightPoint point;   // of the curve, nearest to the target
  double closest = 0;  // its distance from the target
  Outcome outcome = Outcome::hit;

  [[nodiscard]] bool hit() const { return outcome == Outcome::hit; }
};

ClosestApproach closest_approach(const Flight& flight, const ThrowTarget& target);

// Sx = x − X and Sy = y − Y are the offsets from the target, and S the distance.
struct FlightRow {
  double t = 0;
  double x = 0;
  double y = 0;
  double sx = 0;
  double sy = 0;
  double s = 0;
};

// The longest step of 1, 2 or 5 times a power of ten that gives at least that many rows.
double round_time_step(const Flight& flight, int rows);

// A row every `step` seconds, and one for the landing. Throws InputError past a million rows.
std::vector<FlightRow> flight_table(const Flight& flight, Vec2 target, double step);

// Inverse problems: finding the launch that meets a goal. With air, each takes milliseconds. All
// throw InputError if the launch is outside throw_limits.

// The two angles whose curves pass through a point. The flat one gets there first.
struct AimAngles {
  double flat = 0;
  double lob = 0;
};

// At the launch's speed, whatever its angle. Nothing if the point is out of reach or underground.
std::optional<AimAngles> aim(const Launch& launch, Vec2 point);

// The launch with the least speed that reaches the point, and the one angle that then does. The
// speed errs upward, so that aim() succeeds with it. Nothing if no speed within the limit reaches.
std::optional<Launch> slowest_hit(const Launch& launch, Vec2 point);

// The angle from -90 to 90 that gives the greatest range at the launch's speed.
double best_angle(const Launch& launch);

}  // namespace taut
