#include "physics/queries.hpp"

#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "physics/parallel_search.hpp"
#include "physics/particles/chain_finder.hpp"
#include "physics/particles/gas.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

// Written so that a NaN fails the test.
bool sound(const Vec3& position, const Vec3& velocity) {
  constexpr double furthest = 1e9;  // m
  return length_squared(position) <= furthest * furthest && length_squared(velocity) < infinity;
}

template <typename Numbers>
void mix(std::uint64_t& hash, const Numbers& numbers) {
  for (int i = 0; i < Numbers::length(); ++i) {
    // Multiplying carries each bit upward, and the shift brings the high ones back down.
    hash = (hash + 1 + std::bit_cast<std::uint64_t>(numbers[i])) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  }
}

void mix(std::uint64_t& hash, const Surface& surface) {
  mix(hash, Vec3(surface.friction, surface.restitution, 0));
}

void mix(std::uint64_t& hash, const Pose& pose) {
  mix(hash, pose.position);
  mix(hash, pose.orientation);
}

void mix(std::uint64_t& hash, const Joint& joint) {
  mix(hash, joint.frame_a);
  mix(hash, joint.frame_b);
  mix(hash, Vec3(joint.a, joint.b, static_cast<int>(joint.kind)));
  mix(hash, Vec3(joint.limits.low, joint.limits.high, joint.cone));
  mix(hash, Vec3(joint.spring.stiffness, joint.spring.rest, joint.motor.effort));
  mix(hash, Vec3(joint.steering, joint.friction, joint.break_force));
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
  if (grip.body != no_index) {
    const BodyState& body = state.bodies[grip.body];
    return body.position + body.orientation * grip.point;
  }
  Vec3 point(0);
  for (int i = 0; i < 3; ++i) point += grip.weights[i] * state.position[grip.particles[i]];
  return point;
}

GasReading read_gas(const World& world, const Chamber& chamber) {
  const Topology& topology = *world.topology;
  const GasLaw law(world, chamber);
  const double volume =
      enclosed_volume(topology, topology.objects[chamber.object], world.state.position);
  // Minus the integral of the pressure over the volume.
  const auto work = [&](double amount, double from, double to) {
    return law.outside * (to - from) - amount * std::log(std::max(to, law.least_volume) / from);
  };
  GasReading reading{.volume = volume,
                     .pressure = law.pressure(volume),
                     .energy = work(law.amount, chamber.first_volume, volume)};
  if (law.hole_area > 0 && law.outside > 0) {
    // Gas that has escaped counts as having spread until it is at the pressure of the air.
    reading.energy = work(law.first_amount, chamber.first_volume, law.first_amount / law.outside);
    if (reading.pressure > 0) reading.energy += work(law.amount, law.amount / law.outside, volume);
  }
  return reading;
}

std::vector<Vec3> gas_forces(const World& world, const Chamber& chamber) {
  const Object& object = world.topology->objects[chamber.object];
  std::vector<Vec3> gradient(world.state.position.size());
  const double volume = enclosed_volume(*world.topology, object, world.state.position, gradient);
  const double pressure = GasLaw(world, chamber).pressure(volume);
  std::vector<Vec3> forces;
  forces.reserve(object.particles.size());
  for (const Index i : object.particles) forces.push_back(pressure * gradient[i]);
  return forces;
}

std::size_t count_chain_links(const Topology& topology) {
  return topology.links.size() - plan_links(topology, inverse_masses(topology)).relaxed.size();
}

std::optional<Index> find_blown_up_particle(const State& state) {
  const auto blown_up = [&](std::size_t i) { return !sound(state.position[i], state.velocity[i]); };
  if (!parallel_any(state.position.size(), 8192, blown_up)) return std::nullopt;
  Index first = 0;
  while (!blown_up(first)) ++first;
  return first;
}

std::optional<Index> find_blown_up_body(const State& state) {
  for (Index i = 0; i < state.bodies.size(); ++i) {
    const BodyState& body = state.bodies[i];
    if (!sound(body.position, body.velocity) || !sound(body.orientation * Vec3(1), body.spin))
      return i;
  }
  return std::nullopt;
}

std::uint32_t hash_rigid_setup(const World& world) {
  const Topology& topology = *world.topology;
  const Bounds bounds = world.settings.bounds.value_or(Bounds{});
  std::uint64_t hash = 0;
  for (const Vec3& vector : {world.settings.gravity, bounds.low, bounds.high}) mix(hash, vector);
  mix(hash, world.settings.bounds_surface);
  for (const Plane& plane : topology.planes) {
    mix(hash, plane.point);
    mix(hash, plane.normal);
    mix(hash, plane.surface);
  }
  for (const Terrain& terrain : topology.terrains) {
    mix(hash, Vec3(terrain.size, terrain.cells, terrain.heights->front()));
    mix(hash, terrain.surface);
  }
  for (const Body& body : topology.bodies) {
    mix(hash, Vec3(body.mass, body.fixed ? 1 : 0, static_cast<int>(body.shape.kind)));
    mix(hash, body.inertia);  // stands for its size
    mix(hash, body.surface);
  }
  for (const Joint& joint : topology.joints) mix(hash, joint);
  return static_cast<std::uint32_t>(hash);
}

std::uint64_t hash_motion(const State& state) {
  std::uint64_t hash = 0;
  for (const Vec3& position : state.position) mix(hash, position);
  for (const Vec3& velocity : state.velocity) mix(hash, velocity);
  for (const BodyState& body : state.bodies) {
    mix(hash, body.position);
    mix(hash, body.orientation);
    mix(hash, body.velocity);
    mix(hash, body.spin);
  }
  return hash;
}

}  // namespace taut
