#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "physics/model/world.hpp"

namespace taut {

std::optional<Index> find_object(const Topology& topology, std::string_view name);

// A particle's index within its object. An object's particles are in rising order, since those that
// tears add come last in the world.
inline Index local_index(const Object& object, Index particle) {
  return static_cast<Index>(std::ranges::lower_bound(object.particles, particle) -
                            object.particles.begin());
}

inline double link_length(const State& state, const Link& link) {
  return distance(state.position[link.a], state.position[link.b]);
}

// Extension over rest length: positive when stretched, zero for a one-sided link that is slack.
double link_strain(const State& state, const Link& link);

// The state of a chamber's gas. In a planar object, volume is in m² and pressures are in N/m.
struct GasReading {
  double volume = 0;
  double pressure = 0;  // gauge: above ambient
  // J: the work that the gas and the air outside would do in taking the chamber to `volume` from a
  // fixed reference, negated. Only its changes have a meaning.
  double energy = 0;
};
GasReading read_gas(const World& world, const Chamber& chamber);

// The force of the gas on each particle of the chamber's object, in the object's order.
std::vector<Vec3> gas_forces(const World& world, const Chamber& chamber);

// How many links the default solver always solves directly. Iterations do not affect those.
std::size_t count_direct_links(const Topology& topology);

// A particle or a body whose position or velocity is not finite, or that is beyond 10⁹ m.
std::optional<Index> find_blown_up_particle(const State& state);
std::optional<Index> find_blown_up_body(const State& state);

// A hash of the bits of all positions, orientations, and linear and angular velocities.
std::uint64_t hash_motion(const State& state);

// A hash of everything, other than their motion, that decides whether bodies stay at rest.
std::uint32_t hash_rigid_setup(const World& world);

// The same for particles, in two parts: that of the topology is slow, and goes into the other.
// `places` stand for where the particles are.
std::uint64_t hash_particle_setup(const Topology& topology);
std::uint32_t hash_particle_settings(const World& world, std::uint64_t of_topology,
                                     std::span<const Vec3> places);

// An object that had more features near each other in the last step than can be paired.
std::optional<Index> find_crowded_object(const World& world);

// The mean number of iterations in a substep of the last step; 0 if this copy of the world has made
// none.
double iterations_made(const World& world);

// J, for each object, at the stiffness with which its bends act. Empty if there are no bends.
std::vector<double> bending_energies(const World& world);

// N, for each particle of the world: the forces of those bends. Empty if there are none.
std::vector<Vec3> bending_forces(const World& world);

// The water that a body displaces from the pool, which the world must have.
struct Displacement;
Displacement displacement_of(const World& world, Index body);

// The largest stability ratio of an object's plate elements. Above 1 they are softened, until the
// substeps are multiplied by its square root.
double bending_stability_ratio(const World& world, Index object);

}  // namespace taut
