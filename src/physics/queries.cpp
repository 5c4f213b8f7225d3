#include "physics/queries.hpp"

#include <bit>
#include <cmath>

#include "physics/particles/chain_finder.hpp"
#include "physics/particles/gas.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

GasLaw law_of(const World& world, const Chamber& chamber) {
  return {*world.topology, chamber, world.settings.air_pressure, world.state.filling_pressure};
}

}  // namespace

std::optional<Index> find_object(const Topology& topology, std::string_view name) {
  const auto found = std::ranges::find(topology.objects, name, &Object::name);
  if (found == topology.objects.end()) return std::nullopt;
  return static_cast<Index>(found - topology.objects.begin());
}

double link_strain(const State& state, const Link& link) {
  const double length = link_length(state, link);
  const double rest = std::clamp(length, link.min_length, link.max_length);
  return rest > 0 ? (length - rest) / rest : 0;
}

Vec3 grip_position(const State& state, const Grip& grip) {
  Vec3 point(0);
  for (int i = 0; i < 3; ++i) point += grip.weights[i] * state.position[grip.particles[i]];
  return point;
}

GasReading read_gas(const World& world, const Chamber& chamber) {
  const Topology& topology = *world.topology;
  const GasLaw law = law_of(world, chamber);
  const double volume =
      enclosed_volume(topology, topology.objects[chamber.object], world.state.position);
  // Minus the integral of the pressure over the volume, from the first volume to this one.
  const double growth = std::max(volume, law.least_volume) / chamber.first_volume;
  return {.volume = volume,
          .pressure = law.pressure(volume),
          .energy = law.outside * (volume - chamber.first_volume) - law.amount * std::log(growth)};
}

std::vector<Vec3> gas_forces(const World& world, const Chamber& chamber) {
  const Object& object = world.topology->objects[chamber.object];
  std::vector<Vec3> gradient(world.state.position.size());
  const double volume = enclosed_volume(*world.topology, object, world.state.position, gradient);
  const double pressure = law_of(world, chamber).pressure(volume);
  std::vector<Vec3> forces;
  forces.reserve(object.particles.size());
  for (const Index i : object.particles) forces.push_back(pressure * gradient[i]);
  return forces;
}

std::size_t count_chain_links(const Topology& topology) {
  return topology.links.size() - plan_links(topology, inverse_masses(topology)).relaxed.size();
}

std::optional<Index> find_blown_up_particle(const State& state) {
  constexpr double furthest = 1e9;  // m
  for (Index i = 0; i < state.position.size(); ++i) {
    // Written so that a NaN fails the test.
    const bool sound = length_squared(state.position[i]) <= furthest * furthest &&
                       length_squared(state.velocity[i]) < infinity;
    if (!sound) return i;
  }
  return std::nullopt;
}

std::uint64_t hash_motion(const State& state) {
  std::uint64_t hash = 0;
  for (const std::vector<Vec3>* vectors : {&state.position, &state.velocity}) {
    for (const Vec3& vector : *vectors) {
      for (int axis = 0; axis < 3; ++axis) {
        // Multiplying carries each bit upward, and the shift brings the high ones back down.
        hash = (hash + 1 + std::bit_cast<std::uint64_t>(vector[axis])) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29U;
      }
    }
  }
  return hash;
}

}  // namespace taut
