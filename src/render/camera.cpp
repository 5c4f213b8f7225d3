#include "render/camera.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace taut {
namespace {

// The valid ranges of the camera's settings, so that any camera can be saved.
constexpr double max_pitch = 89;
constexpr double min_distance = 1e-3;
constexpr double max_extent = 1e9;

Vec3 clamp_to_extent(const Vec3& point) {
  return clamp(point, -max_extent, max_extent);
}

}  // namespace

void Camera::orbit(double delta_yaw, double delta_pitch) {
  if (orthographic) yaw = pitch = 0;
  orthographic = false;
  yaw = std::remainder(yaw + delta_yaw, 360.0);
  pitch = std::clamp(pitch + delta_pitch, -max_pitch, max_pitch);
}

void Camera::pan(Vec2 drag, const Rect& pane) {
  const ViewProjection projection(*this, pane);
  target = clamp_to_extent(projection.unproject(pane.center() - drag, distance));
}

void Camera::zoom(double factor, Vec2 pixel, const Rect& pane) {
  const Vec3 anchor = ViewProjection(*this, pane).unproject(pixel, distance);
  const double next = std::clamp(distance * factor, min_distance, max_extent);
  target = clamp_to_extent(anchor + (target - anchor) * (next / distance));
  distance = next;
}

void Camera::frame(const Aabb& box) {
  constexpr double tan_half_fov = height_per_distance / 2;  // of the top edge of the view
  constexpr double margin = 1.18;
  // A wider box is seen from further off, not with a wider field of view.
  constexpr double max_aspect = 2;

  target = clamp_to_extent((box.low + box.high) / 2.0);
  Vec3 half = (box.high - box.low) * (margin / 2);
  if (length(half) < min_distance / 10) half = Vec3(0.5);  // a lone particle has no size to go by

  const ViewProjection projection(*this, {0, 0, 1, 1});
  std::array<Vec3, 8> corners{};  // how far each is to the side, up or down, and toward the eye
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner = corner_of({-half, half}, i);
    corners[i] = {std::abs(dot(corner, projection.right())), std::abs(dot(corner, projection.up())),
                  orthographic ? 0 : -dot(corner, projection.forward())};
  }

  distance = length(half) * (orthographic ? 0.01 : 1.5);
  for (const Vec3& corner : corners) {
    distance =
        std::max(distance, corner.z + std::max(corner.y, corner.x / max_aspect) / tan_half_fov);
  }
  aspect = 0.25;
  for (const Vec3& corner : corners) {
    aspect = std::max(aspect, corner.x / ((distance - corner.z) * tan_half_fov));
  }
  distance = std::clamp(distance, min_distance, max_extent);
}

ViewProjection::ViewProjection(const Camera& camera, const Rect& pane)
    : camera_(camera), pane_(pane) {
  if (!camera.orthographic) {
    const double yaw = glm::radians(camera.yaw);
    const double pitch = glm::radians(camera.pitch);
    forward_ =
        -Vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    right_ = {std::cos(yaw), 0, -std::sin(yaw)};
    up_ = cross(right_, forward_);
  }
  eye_ = camera.target - forward_ * camera.distance;
  const double fitting_height = std::max(std::min(pane.height, pane.width / camera.aspect), 1e-3);
  target_metres_per_pixel_ = camera.view_height() / fitting_height;
}

double ViewProjection::metres_per_pixel(double depth) const {
  return target_metres_per_pixel_ * (camera_.orthographic ? 1 : depth / camera_.distance);
}

std::optional<Vec2> ViewProjection::project(const Vec3& point) const {
  const double metres = metres_per_pixel(depth(point));
  if (!(metres > 0)) return std::nullopt;
  const Vec3 offset = point - camera_.target;
  return pane_.center() + Vec2(dot(offset, right_), -dot(offset, up_)) / metres;
}

Vec3 ViewProjection::unproject(Vec2 pixel, double depth) const {
  const Vec2 offset = (pixel - pane_.center()) * metres_per_pixel(depth);
  return camera_.target + forward_ * (depth - camera_.distance) + right_ * offset.x -
         up_ * offset.y;
}

Ray ViewProjection::ray(Vec2 pixel) const {
  const Vec3 origin = unproject(pixel, 0);
  return {origin, normalize(unproject(pixel, camera_.distance) - origin)};
}

GridScale grid_for(const Camera& camera) {
  const double spacing = std::pow(10.0, std::floor(std::log10(camera.view_height() / 1.5)));
  const double cells = camera.view_height() / spacing;  // from 1.5 to 15
  return {spacing, std::clamp((4 - cells) / 2.5, 0.0, 1.0)};
}

}  // namespace taut
