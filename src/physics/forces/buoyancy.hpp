#pragma once

#include <span>
#include <vector>

#include "physics/geometry/submerged_volume.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// Whether an object of particles is a rod, or a closed surface in space with no hole.
bool is_watertight(const Topology& topology, const Object& object);

// N/m³: the pressure in the pool at a depth of 1 m.
inline double specific_weight(const Pool& pool, const WorldSettings& settings) {
  return pool.density * std::max(-settings.gravity.y, 0.0);
}

// Adds the pool's pressure on a watertight object, as forces on its particles.
void add_hydrostatic_forces(const Topology& topology, const WorldSettings& settings,
                            const Object& object, std::span<const Vec3> position,
                            std::span<Vec3> force);

// The flooded cells of a body's hollows. The internal variables of its object are their numbers.
void read_flooded(const State& state, const Body& body, const SubmergedVolume& shape,
                  Hollows::Flooded& flooded);

// The lift of a pool. A body gets the weight of the water that it displaces, at the centre of that
// water (Archimedes). A closed surface of particles gets the pressure ρ·g·depth, which adds up to
// the same, and also squeezes its gas. The water stays still, and has no inertia. It serves one
// topology.
class Buoyancy {
 public:
  // The flooded hollows are kept in the state.
  void begin_step(const Topology& topology, const State& state);
  void end_step(const Topology& topology, State& state) const;

  // These apply a substep's impulses. They come before drag and gravity.
  void apply(const BodySubstep& substep);
  void apply(const Substep& substep);

  // For each body, the fraction of it that is under water. Empty with no pool.
  [[nodiscard]] std::span<const double> submerged() const { return submerged_; }

  // Of a body that forces move; null before the first step.
  [[nodiscard]] const SubmergedVolume* shape_of(Index body) const;

  // In this step, in rad/s: an estimate of the fastest bobbing, which a substep must resolve.
  [[nodiscard]] double max_frequency() const { return std::sqrt(max_frequency_squared_); }

 private:
  struct FloatingBody {
    Index index = 0;
    SubmergedVolume shape;
    Hollows::Flooded flooded;
  };

  std::vector<FloatingBody> bodies_;
  std::vector<double> submerged_;
  std::vector<Vec3> force_;
  double max_frequency_squared_ = 0;
};

}  // namespace taut
