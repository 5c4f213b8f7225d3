#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/model/world.hpp"
#include "render/camera.hpp"
#include "scene/scene.hpp"

namespace taut {

struct Snapshot;

// Whether all positions, velocities and forces lie in one xy plane, and every body is a sphere:
// other shapes are hard to read from straight ahead.
bool is_planar(const World& world);

// The AABB of everything that moves, for Camera::frame(). It includes the world's bounds and static
// bodies unless they are far larger.
Aabb occupied_bounds(const World& world);

// The same around one object.
Aabb object_bounds(const World& world, Index object);

// The occupied AABB, grown to where pinned things can swing and loose things will land.
Aabb predicted_bounds(const World& world);

// The camera that the settings describe. What they leave out is chosen to frame the world.
Camera read_camera(const Settings& view, const World& world);

// The changes after which read_camera() gives this camera back.
std::vector<Change> camera_changes(const Camera& camera);

// Whether a key of the view is one of the camera's.
bool is_camera_key(std::string_view key);

// The values of those keys, to tell when something has changed one.
Value camera_settings(const Settings& view);

// Moves a camera with an object, and turns it with a car. Both are smoothed exponentially in
// simulated time, so that bumps move the car in the picture rather than shaking the picture:
//   x ← goal + (x − goal)·exp(−Δt/τ).
class FollowCamera {
 public:
  // `camera` with another target and yaw; unchanged if no object of that name can move.
  Camera follow(Camera camera, const std::string& name, const Snapshot& snapshot);

 private:
  struct Smoothed {
    Vec3 target{0};
    double heading = 0;  // degrees about y, from +x
  };

  std::optional<Smoothed> smoothed_;
  Index object_ = no_index;
  double time_ = 0;
};

}  // namespace taut
