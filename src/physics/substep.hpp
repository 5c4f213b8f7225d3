#pragma once

#include <cmath>
#include <span>

#include "physics/world.hpp"

namespace taut {

// What each phase of a substep works on. Phases change velocities, never positions: a particle is
// headed for x + h·v, so to correct where it is headed by Δ is to add Δ/h to its velocity. That
// way every kind of constraint sees what every other has done. move_particles() comes last.
struct Substep {
  const WorldSettings& settings;
  const Topology& topology;
  std::span<Vec3> position;
  std::span<Vec3> velocity;
  std::span<double> tension;             // gathers the step's mean
  std::span<TieState> ties;              // likewise
  std::span<const double> inverse_mass;  // 0 for a pinned particle
  std::span<const Index> moving;         // the particles to advance
  const std::optional<Hand>& hand;
  double h;  // s

  // From where a is headed to where b is. Subtracting first keeps the digits far from the origin.
  [[nodiscard]] Vec3 predicted_between(Index a, Index b) const {
    return position[b] - position[a] + h * (velocity[b] - velocity[a]);
  }

  // Moves where a particle is headed by `push` (in kg·m) over its mass.
  void push(Index particle, const Vec3& push) const {
    velocity[particle] += push * (inverse_mass[particle] / h);
  }

  // Changes a particle's velocity, but not where it is headed.
  void redirect(Index particle, const Vec3& new_velocity) const {
    position[particle] += h * (velocity[particle] - new_velocity);
    velocity[particle] = new_velocity;
  }

  // Notes the force in a link during this substep.
  void report_tension(Index link, double newtons) const {
    tension[link] += newtons / settings.substeps;
  }

  // What damping leaves of a velocity after one substep.
  [[nodiscard]] double decay() const { return std::exp(-settings.damping * h); }
};

}  // namespace taut
