#pragma once

#include <optional>

#include "physics/math/math.hpp"
#include "render/pixels.hpp"

namespace taut {

// Orbits a target, or looks straight at the xy plane with no perspective.
struct Camera {
  static constexpr double height_per_distance = 0.6;  // a field of view of 33°

  Vec3 target{0};
  double yaw = 25;            // degrees about y; 0 looks from +z
  double pitch = 18;          // degrees above the target
  double distance = 5;        // m
  double aspect = 1;          // width over height of what stays in view in a pane of any shape
  bool orthographic = false;  // the flat view, along -z; yaw and pitch are then unused

  // In metres, at the target.
  [[nodiscard]] double view_height() const { return height_per_distance * distance; }

  // In degrees. An orthographic camera becomes a perspective one.
  void orbit(double delta_yaw, double delta_pitch);
  // Slides so that what is at the target's depth follows a drag.
  void pan(Vec2 drag, const Rect& pane);
  // Multiplies the distance, keeping still what is under `pixel` at the target's depth.
  void zoom(double factor, Vec2 pixel, const Rect& pane);
  // Keeps the direction, and fits the box in a pane of any shape.
  void frame(const Aabb& box);

  bool operator==(const Camera&) const = default;
};

// Bits 0, 1 and 2 choose the high side in x, y and z.
inline Vec3 corner_of(const Aabb& box, int bits) {
  return mix(box.low, box.high, glm::bvec3(bits & 1, bits & 2, bits & 4));
}

struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, -1};  // of unit length
};

// A camera's view and projection for one pane: converts between the world and pixels. Depth is in
// metres along the line of sight, and the target is at a depth of `distance`, in the flat view too.
class ViewProjection {
 public:
  ViewProjection(const Camera& camera, const Rect& pane);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] const Rect& pane() const { return pane_; }
  [[nodiscard]] const Vec3& eye() const { return eye_; }
  [[nodiscard]] const Vec3& right() const { return right_; }
  [[nodiscard]] const Vec3& up() const { return up_; }
  [[nodiscard]] const Vec3& forward() const { return forward_; }

  [[nodiscard]] double depth(const Vec3& point) const { return dot(point - eye_, forward_); }
  [[nodiscard]] double metres_per_pixel(double depth) const;
  // None for a point behind the camera.
  [[nodiscard]] std::optional<Vec2> project(const Vec3& point) const;
  // The point under a pixel at a depth: where a drag at that depth should go.
  [[nodiscard]] Vec3 unproject(Vec2 pixel, double depth) const;
  [[nodiscard]] Ray ray(Vec2 pixel) const;

 private:
  Camera camera_;
  Rect pane_;
  Vec3 right_{1, 0, 0};
  Vec3 up_{0, 1, 0};
  Vec3 forward_{0, 0, -1};
  Vec3 eye_{0};
  double target_metres_per_pixel_ = 1;
};

// The grid suits the zoom: squares of a metre for most scenes, and of a power of ten otherwise.
struct GridScale {
  double spacing = 1;        // m
  double minor_opacity = 0;  // from 0 to 1: how strongly the minor lines, ten to a cell, show
};

GridScale grid_for(const Camera& camera);

}  // namespace taut
