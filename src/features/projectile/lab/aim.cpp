#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "features/projectile/lab/flight.hpp"
#include "features/projectile/lab/root_finding.hpp"

namespace taut {

namespace {

// The same direction, from -180 to 180.
double wrap_angle(double angle) {
  return std::remainder(angle, 360);
}

// With (x, y) measured from the launcher, tan α = (v² ∓ √(v⁴ − g·(g·x² + 2·y·v²)))/(g·x).
std::optional<AimAngles> aim_in_vacuum(const Launch& launch, Vec2 point) {
  const double g = launch.gravity;
  const double v2 = launch.speed * launch.speed;
  const double y = point.y - launch.height;
  const double discriminant = v2 * v2 - g * (g * point.x * point.x + 2 * y * v2);
  if (discriminant < 0 || (v2 == 0 && y > 0)) return std::nullopt;
  const auto angle = [&](double root) { return glm::degrees(std::atan2(v2 + root, g * point.x)); };
  return AimAngles{angle(-std::sqrt(discriminant)), angle(std::sqrt(discriminant))};
}

// Wind can blow a ball back, so a curve need not pass each x once. But it rises once and falls
// once, so we ask where it crosses the target's height. Those crossings, over all angles, form a
// closed loop, parameterized by `phase` from 0 to 1:
//   - for a height no greater than the launcher's, the falling crossing of every direction;
//   - above it, the rising crossing of each angle that gets so high, and then back through those
//     angles with the falling one. The halves meet where the apex just touches.
// A target between the loop's least and greatest x is met twice: by the flat throw and the lob.
class Crossings {
 public:
  Crossings(const Launch& launch, double height) : launch_(launch), height_(height) {
    if (!above()) return;
    const auto clearance = [&](double angle) {
      return Flight(launch.with_angle(angle)).apex_height() - height;
    };
    const double steepest = launch.wind == 0 ? 90 : find_maximum(clearance, 0, 180, 1e-3);
    empty_ = clearance(steepest) < 0;
    if (empty_) return;
    first_ = find_root(clearance, 0, steepest);
    last_ = launch.wind == 0 ? 180 - first_ : find_root(clearance, steepest, 180);
  }

  [[nodiscard]] bool empty() const { return empty_; }

  // Near the ends, x goes as the square root of the angle's change; the cosine smooths that out.
  [[nodiscard]] double angle(double phase) const {
    if (!above()) return wrap_angle(360 * phase - 90);
    return first_ + (last_ - first_) * (1 - std::cos(glm::radians(360 * phase))) / 2;
  }

  [[nodiscard]] FlightPoint at(double phase) const {
    const Flight flight(launch_.with_angle(angle(phase)));
    const bool rising = above() && phase - std::floor(phase) < 0.5;
    return rising ? flight.rising_through(height_) : flight.falling_through(height_);
  }

  // The phase at which x is greatest (side = 1) or least (side = -1).
  [[nodiscard]] double extreme(double side) const {
    const auto reach = [&](double phase) { return side * at(phase).position.x; };
    return scan_for_maximum(reach, 0, 1, 24, 1e-6);
  }

 private:
  [[nodiscard]] bool above() const { return height_ > launch_.height; }

  Launch launch_;
  double height_;
  bool empty_ = false;
  double first_ = 0;
  double last_ = 0;
};

std::optional<AimAngles> aim_in_air(const Launch& launch, Vec2 point) {
  const Crossings loop(launch, point.y);
  if (loop.empty()) return std::nullopt;
  const auto beyond = [&](double phase) { return loop.at(phase).position.x - point.x; };
  const double farthest = loop.extreme(1);
  if (beyond(farthest) < 0) return std::nullopt;
  double nearest = loop.extreme(-1);
  if (beyond(nearest) > 0) return std::nullopt;
  nearest -= std::ceil(nearest - farthest);  // to within one period before it
  double flat = find_root(beyond, nearest, farthest);
  double lob = find_root(beyond, farthest, nearest + 1);
  if (loop.at(flat).time > loop.at(lob).time) std::swap(flat, lob);
  return AimAngles{loop.angle(flat), loop.angle(lob)};
}

bool reaches(const Launch& launch, Vec2 point) {
  if (!launch.has_drag()) return aim_in_vacuum(launch, point).has_value();
  const Crossings loop(launch, point.y);
  if (loop.empty()) return false;
  const double side = loop.at(0).position.x < point.x ? 1 : -1;
  return side * (loop.at(loop.extreme(side)).position.x - point.x) >= 0;
}

}  // namespace

std::optional<AimAngles> aim(const Launch& launch, Vec2 point) {
  check_launch(launch);
  check_target({point});
  if (point.y < 0) return std::nullopt;
  return launch.has_drag() ? aim_in_air(launch, point) : aim_in_vacuum(launch, point);
}

std::optional<Launch> slowest_hit(const Launch& launch, Vec2 point) {
  check_launch(launch);
  check_target({point});
  if (point.y < 0) return std::nullopt;
  // In a vacuum v² = g·(y + r), where r is the straight distance. With air that is the
  // initial guess, which is doubled until it reaches and then refined by bisection.
  const Vec2 offset = point - Vec2{0, launch.height};
  double enough = std::sqrt(launch.gravity * (offset.y + length(offset))) * (1 + 1e-9);
  const double limit = throw_limits::speed.max;
  if (launch.has_drag()) {
    double too_slow = 0;
    enough = std::clamp(enough, 0.1, limit);
    while (!reaches(launch.with_speed(enough), point)) {
      if (enough == limit) return std::nullopt;
      too_slow = enough;
      enough = std::min(2 * enough, limit);
    }
    while (enough - too_slow > 1e-4) {
      const double middle = (enough + too_slow) / 2;
      (reaches(launch.with_speed(middle), point) ? enough : too_slow) = middle;
    }
  }
  if (enough > limit) return std::nullopt;
  const std::optional<AimAngles> angles = aim(launch.with_speed(enough), point);
  if (!angles) return std::nullopt;
  return launch.with_speed(enough).with_angle(angles->flat);
}

double best_angle(const Launch& launch) {
  check_launch(launch);
  if (launch.speed == 0) return 45;
  if (!launch.has_drag()) {
    // tan α = v/√(v² + 2·g·height), which from the ground is 45°.
    const double fall_speed = std::sqrt(2 * launch.gravity * launch.height);
    return glm::degrees(std::atan2(launch.speed, std::hypot(launch.speed, fall_speed)));
  }
  const auto range = [&](double angle) { return Flight(launch.with_angle(angle)).range(); };
  return std::clamp(scan_for_maximum(range, launch.height > 0 ? -90 : 0, 90, 18, 1e-4), -90.0,
                    90.0);
}

}  // namespace taut
