#pragma once

#include <atomic>
#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "physics/math/math.hpp"
#include "scene/object_type.hpp"

namespace taut {

const ObjectType& launcher_type();
const ObjectType& target_type();

// In the order of a target's choices of `kind`.
enum class TargetKind : std::uint8_t { shuttlecock, hoop, balloon };

// How near a ball's centre must come, in m: the target's own value, or else its kind's.
double tolerance_of(const Settings& target);

// A shot's initial conditions, and the gravity and air that it flies through.
struct Firing {
  Vec3 foot{0};         // the origin of the launcher's axes
  double heading = 0;   // degrees about y, from +x toward -z
  double height = 0;    // m of the ball's centre above the foot
  double speed = 0;     // m/s
  double angle = 0;     // degrees above the horizontal
  double mass = 1;      // kg
  double diameter = 0;  // m
  double drag = 0;      // Cd
  Vec3 gravity{0};
  Vec3 wind{0};
  double air_density = 0;

  [[nodiscard]] Vec3 forward() const;  // the launcher's x axis
  // From the launcher's axes to the world's.
  [[nodiscard]] Vec3 point(double x, double y) const {
    return foot + x * forward() + Vec3(0, y, 0);
  }
  // From the world's axes to the launcher's, projected onto the plane of the throw.
  [[nodiscard]] glm::dvec2 in_plane(const Vec3& at) const {
    return {dot(at - foot, forward()), at.y - foot.y};
  }
  [[nodiscard]] Vec3 muzzle() const { return point(0, height); }
  [[nodiscard]] Vec3 velocity() const;

  bool operator==(const Firing&) const = default;
};

// A list of points that only grows. Copies share one buffer, and each sees its own prefix of it, so
// neither a step nor a keyframe of the timeline copies the points.
class ShotPath : public std::ranges::view_interface<ShotPath> {
 public:
  struct Point {
    double time = 0;  // s since it was fired
    Vec3 position{0};
  };

  [[nodiscard]] const Point* begin() const { return buffer_->points.data(); }
  [[nodiscard]] const Point* end() const { return begin() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  // A longer path; this one is unchanged. It takes amortised constant time, and copies the points
  // only if the buffer is full, or another path has grown past this one.
  [[nodiscard]] ShotPath with(const Point& point) const;

 private:
  struct Buffer {
    std::vector<Point> points;          // never resized
    std::atomic<std::size_t> used = 0;  // the runs of a sweep share a saved shot among threads
  };

  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>();
  std::size_t size_ = 0;
};

// The record of a ball that was fired: where its centre was after each step.
struct Shot {
  using Point = ShotPath::Point;

  std::string launcher;
  int number = 1;  // among its launcher's
  Firing firing;
  ShotPath path;         // never empty
  bool in_sand = false;  // it has stopped in the sand, at the end of its path
};

// The oldest first. Copies of a run share the shots that are over.
using Shots = std::vector<std::shared_ptr<const Shot>>;

inline constexpr std::size_t max_shots = 12;          // of one launcher; older ones are dropped
inline constexpr std::size_t max_shot_points = 8192;  // in one path

}  // namespace taut
