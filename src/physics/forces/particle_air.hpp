#pragma once

#include <array>
#include <vector>

#include "physics/forces/air.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// s. Finding the resistances is most of the cost, so a large object keeps them for this long.
inline constexpr double max_resistance_age = 1.0 / 240;

// The factor on the drag of an object's triangles: under 1 if they make a closed surface.
double drag_factor_of(const Topology& topology, const Object& object);

// Quadratic drag on one particle object. With u the air's relative velocity, and q = ρ·Cd/2:
//   a triangle of area A and normal n feels   q·A·|u|·(u·n)·n,
//   a link of length l and thickness d        q·l·d·|u⊥|·u⊥, where u⊥ is the part of u across it,
//   a particle that belongs to neither        q·(π·d²/4)·|u|·u.
// Each is a symmetric matrix times u. These are lumped at the particles: each gathers a resistance
// matrix C, and feels C·u with its own u, so it can be integrated independently.
class AerodynamicSurface {
 public:
  // For each of the object's particles, `local_index_of` gives its index in `topology.embedded`, or
  // no_index. Those entries are overwritten.
  AerodynamicSurface(const Topology& topology, const Object& object,
                     std::span<Index> local_index_of);

  [[nodiscard]] std::size_t size() const { return particles_.size(); }

  void begin_step(const Substep& substep, const Wind& wind);
  void apply(const Substep& substep);

  // In N, with the last substep's resistances.
  [[nodiscard]] Vec3 force(const Substep& substep) const;
  [[nodiscard]] Index first_particle() const { return particles_.front(); }

  // The largest trace of h·C/m in the last substep.
  [[nodiscard]] double max_drag_ratio(const Substep& substep) const;

 private:
  // A range of local indices, with every element that reaches into it. An element that reaches into
  // two is computed twice, so that each chunk writes only to its own range and can run on any
  // thread.
  struct Chunk {
    Index begin = 0;
    Index end = 0;
    std::vector<Triangle> triangles;
    std::vector<std::array<Index, 2>> links;
    std::vector<Index> lone_particles;
  };

  template <typename Element>
  void add_to_chunks(const Element& element, std::vector<Element> Chunk::* list);
  template <typename Visit>
  void for_each_chunk(const Visit& visit);
  void read_flow(const Substep& substep, const Chunk& chunk);
  void gather_resistances(const Substep& substep, const Chunk& chunk);
  void find_responses(const Substep& substep, const Chunk& chunk);

  double drag_;
  double thickness_;
  double drag_factor_ = 1;  // of its triangles

  // Elements name their particles by local index: the position in `particles_`.
  std::vector<Index> particles_;  // those that move by themselves come first
  std::size_t free_count_ = 0;
  std::vector<Embedded> embedded_;  // the rest, whose parents take their forces
  std::vector<Chunk> chunks_;

  // For each local index.
  std::vector<Vec3> wind_;
  std::vector<Vec3> position_;
  std::vector<Vec3> flow_;  // u
  std::vector<SymmetricMat3> resistance_;
  std::vector<SymmetricMat3> response_;  // the change of velocity in a substep is this times u

  int substeps_to_update_ = 0;
};

// Drag and buoyancy on particles. It serves one topology.
class ParticleAir {
 public:
  void begin_step(const Substep& substep, const State& state);

  // Whether it reads or changes the motion of this particle in this step.
  [[nodiscard]] bool acts_on(Index particle) const { return has_drag_ && dragged_[particle]; }

  [[nodiscard]] double max_drag_ratio(const Substep& substep) const;

  // At the end of a step: the drag on each object.
  void report(const Substep& substep, std::vector<Vec3>& drag) const;

  // Applies a substep's forces to the velocities. It comes just before gravity.
  void apply(const Substep& substep);

 private:
  struct BuoyantForce {
    Index particle = 0;
    Vec3 force{0};  // N
  };

  void build(const Substep& substep);
  void add_buoyancy(const Substep& substep, const Object& object, double density_difference);
  static void clamp_to_sound_speed(const Substep& substep, std::span<BuoyantForce> buoyant_forces);

  bool built_ = false;
  bool has_drag_ = false;  // there is air, and something that it drags
  std::vector<AerodynamicSurface> surfaces_;
  std::size_t surface_grain_ = 1;
  std::vector<bool> dragged_;
  std::vector<BuoyantForce> buoyant_forces_;
  std::vector<Vec3> gradient_;
};

// The air's current force on each of the object's particles, in N: drag and buoyancy together. It
// is for drawing and measuring; a step does not use it.
std::vector<Vec3> air_forces_on_particles(const World& world, const Object& object);

}  // namespace taut
