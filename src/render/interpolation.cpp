#include "render/interpolation.hpp"

#include <glm/gtc/quaternion.hpp>

#include "sandbox/sandbox.hpp"

namespace taut {
namespace {

// Slerp (Shoemake 1985) takes the shorter arc, so a body that rotates more than π in a step would
// appear to reverse. From 2.5 rad on, the new orientation is rotated back along the angular
// velocity instead: q = exp((alpha − 1)·step·ω/2)·q₁.
Quat interpolate_orientation(const BodyState& before, const BodyState& after, double alpha,
                             double step) {
  const double angle = length(after.angular_velocity) * step;
  if (angle < 2.5) return slerp(before.orientation, after.orientation, alpha);
  return angleAxis(angle * (alpha - 1), normalize(after.angular_velocity)) * after.orientation;
}

}  // namespace

std::pair<Vec3, double> Snapshot::centre_of_mass(std::span<const Index> particles,
                                                 std::span<const Index> bodies) const {
  double mass = 0;
  Vec3 sum{0};
  for (const Index i : particles) {
    mass += topology().particles[i].mass;
    sum += topology().particles[i].mass * positions[i];
  }
  for (const Index i : bodies) {
    mass += topology().bodies[i].mass;
    sum += topology().bodies[i].mass * poses[i].position;
  }
  return {sum / mass, mass};
}

Snapshot interpolate_steps(const Sandbox& sandbox, double alpha, double time) {
  const World& world = sandbox.world();
  std::vector<Vec3> positions = world.state.position;
  const std::span<const Vec3> previous = sandbox.previous_positions();
  if (alpha < 1 && previous.size() == positions.size()) {
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] = previous[i] + (positions[i] - previous[i]) * alpha;
  }

  const std::span<const BodyState> before = sandbox.previous_bodies();
  const std::vector<BodyState>& after = world.state.bodies;
  std::vector<Pose> poses(after.size());
  for (std::size_t i = 0; i < after.size(); ++i) {
    poses[i] = after[i].pose();
    if (alpha >= 1 || before.size() != after.size() || after[i].asleep) continue;
    poses[i] = {mix(before[i].position, after[i].position, alpha),
                interpolate_orientation(before[i], after[i], alpha, world.settings.timestep)};
  }
  return {world, std::move(positions), std::move(poses), time};
}

}  // namespace taut
