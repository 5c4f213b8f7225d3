#pragma once

#include <span>
#include <utility>
#include <vector>

#include "physics/model/world.hpp"

namespace taut {

class Sandbox;

// A world's positions and poses at the time drawn.
struct Snapshot {
  const World& world;
  std::vector<Vec3> positions;
  std::vector<Pose> poses;
  double time = 0;

  [[nodiscard]] const Topology& topology() const { return *world.topology; }

  // Transforms a point from a body's local frame to the world's; no_index stands for the world.
  [[nodiscard]] Vec3 to_world(Index body, const Vec3& point) const {
    return body == no_index ? point : poses[body].position + poses[body].orientation * point;
  }

  // The centre of mass of some particles and bodies, and their mass.
  [[nodiscard]] std::pair<Vec3, double> centre_of_mass(std::span<const Index> particles,
                                                       std::span<const Index> bodies) const;
};

// Interpolates between two fixed steps (Fiedler 2004): x = x₀ + alpha·(x₁ − x₀), where x₀ is of the
// previous step and x₁ of the current one.
Snapshot interpolate_steps(const Sandbox& sandbox, double alpha, double time);

}  // namespace taut
