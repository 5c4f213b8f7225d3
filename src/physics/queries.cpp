#include "physics/queries.hpp"
#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include "physics/constraints/bend_elements.hpp"
#include "physics/constraints/bending.hpp"
#include "physics/forces/gas.hpp"
#include "physics/math/elementary.hpp"
#include "physics/solvers/direct/link_partition.hpp"
#include "physics/workspace.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

// Written so that a NaN fails the test.
bool is_bounded(const Vec3& position, const Vec3& velocity) {
  return length_squared(position) <= tolerances.blow_up_distance * tolerances.blow_up_distance &&
         length_squared(velocity) < infinity;
}

template <typename Numbers>
void hash_combine(std::uint64_t& hash, const Numbers& numbers) {
  for (int i = 0; i < Numbers::length(); ++i) {
    // Multiplying carries each bit upward, and the shift brings the high ones back down.
    hash = (hash + 1 + std::bit_cast<std::uint64_t>(numbers[i])) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  }
}

void hash_combine(std::uint64_t& hash, const ContactMaterial& material) {
  hash_combine(hash, Vec3(material.friction, material.restitution, material.static_friction));
  if (material.rolling_resistance > 0) hash_combine(hash, Vec3(material.rolling_resistance));
}

void hash_combine(std::uint64_t& hash, const Pose& pose) {
  hash_combine(hash, pose.position);
  hash_combine(hash, pose.orientation);
}

void hash_combine(std::uint64_t& hash, const Joint& joint) {
  hash_combine(hash, joint.frame_a);
  hash_combine(hash, joint.frame_b);
  hash_combine(hash, Vec3(joint.a, joint.b, static_cast<int>(joint.kind)));
  hash_combine(hash, Vec3(joint.limits.low, joint.limits.high, joint.cone));
  hash_combine(hash, Vec3(joint.spring.stiffness, joint.spring.rest, joint.motor.effort));
  hash_combine(hash, Vec3(joint.steering, joint.friction, joint.break_force));
  if (joint.kind == JointKind::gear) hash_combine(hash, Vec3(joint.ratio));
}

// They take longer to find than a step does, so the workspace keeps them if it is up to date.
std::shared_ptr<const std::vector<PlateElement>> cached_plate_elements(const World& world) {
  Workspace* workspace = world.caches.workspace.get();
  const double h = world.substep_length();
  const bool up_to_date =
      workspace != nullptr && workspace->topology == world.topology && workspace->h == h;
  if (up_to_date && workspace->facets) return workspace->facets;
  auto elements = std::make_shared<std::vector<PlateElement>>(plate_elements_of(*world.topology));
  compute_stability_ratios(*world.topology, *elements, inverse_masses(*world.topology), h);
  if (up_to_date) workspace->facets = elements;
  return elements;
}

Index object_of(const Topology& topology, const PlateElement& element) {
  return topology.particles[topology.bends[std::ranges::min(element.bends)].particles[0]].object;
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

GasReading read_gas(const World& world, const Chamber& chamber) {
  const Topology& topology = *world.topology;
  const GasLaw law(world, chamber);
  const double volume =
      enclosed_volume(topology, topology.objects[chamber.object], world.state.position);
  // Minus the integral of the pressure over the volume.
  const auto work = [&](double amount, double from, double to) {
    return law.ambient * (to - from) - amount * portable::log(std::max(to, law.min_volume) / from);
  };
  GasReading reading{.volume = volume,
                     .pressure = law.pressure(volume),
                     .energy = work(law.amount, chamber.initial_volume, volume)};
  if (law.hole_area > 0 && law.ambient > 0) {
    // Gas that has escaped counts as having spread until it is at the pressure of the air.
    reading.energy =
        work(law.initial_amount, chamber.initial_volume, law.initial_amount / law.ambient);
    if (reading.pressure > 0) reading.energy += work(law.amount, law.amount / law.ambient, volume);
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

std::size_t count_direct_links(const Topology& topology) {
  return topology.links.size() - partition_links(topology, inverse_masses(topology)).relaxed.size();
}

std::optional<Index> find_blown_up_particle(const State& state) {
  const auto blown_up = [&](std::size_t i) {
    return !is_bounded(state.position[i], state.velocity[i]);
  };
  if (!parallel_any(state.position.size(), 8192, blown_up)) return std::nullopt;
  Index first = 0;
  while (!blown_up(first)) ++first;
  return first;
}

std::optional<Index> find_blown_up_body(const State& state) {
  for (Index i = 0; i < state.bodies.size(); ++i) {
    const BodyState& body = state.bodies[i];
    if (!is_bounded(body.position, body.velocity) ||
        !is_bounded(body.orientation * Vec3(1), body.angular_velocity))
      return i;
  }
  return std::nullopt;
}

std::uint32_t hash_rigid_setup(const World& world) {
  const Topology& topology = *world.topology;
  const Aabb bounds = world.settings.bounds.value_or(Aabb{});
  std::uint64_t hash = 0;
  for (const Vec3& vector : {world.settings.gravity, bounds.low, bounds.high})
    hash_combine(hash, vector);
  hash_combine(hash, world.settings.bounds_material);
  for (const Plane& plane : topology.planes) {
    hash_combine(hash, plane.point);
    hash_combine(hash, plane.normal);
    hash_combine(hash, plane.material);
  }
  for (const Terrain& terrain : topology.terrains) {
    hash_combine(hash, Vec3(terrain.size, terrain.cells, terrain.heights->front()));
    hash_combine(hash, terrain.material);
  }
  for (const Body& body : topology.bodies) {
    hash_combine(hash, Vec3(body.mass, body.is_static ? 1 : 0, static_cast<int>(body.shape.kind)));
    hash_combine(hash, body.inertia);  // stands for its size
    hash_combine(hash, body.material);
  }
  for (const Joint& joint : topology.joints) hash_combine(hash, joint);
  for (const AppliedForce& applied : topology.applied_forces) {
    const Vec3 point =
        applied.point ? applied.point->local_point + Vec3(applied.point->particles[0]) : Vec3(0);
    for (const Vec3& vector : {applied.force, applied.torque, point, Vec3(applied.target)})
      hash_combine(hash, vector);
  }
  if (topology.pool) hash_combine(hash, Vec3(topology.pool->level, topology.pool->density, 0));
  return static_cast<std::uint32_t>(hash);
}

std::uint64_t hash_particle_setup(const Topology& topology) {
  std::uint64_t hash = topology.triangles.size();
  for (const Particle& particle : topology.particles)
    hash_combine(hash, Vec3(particle.mass, particle.pinned ? 1 : 0, 0));
  for (const Link& link : topology.links) {
    hash_combine(
        hash, Vec3(link.min_length, link.max_length, topology.materials[link.material].stiffness));
  }
  for (const Bend& bend : topology.bends)
    hash_combine(hash, Vec3(bend.stiffness, bend.rest_angle, 0));
  for (const Chamber& chamber : topology.chambers)
    hash_combine(hash, Vec3(chamber.amount, chamber.relative_density, chamber.hole_area));
  for (const Object& object : topology.objects) {
    hash_combine(hash, Vec3(object.thickness, object.break_force, object.self_collision ? 1 : 0));
    hash_combine(hash, object.material);
    if (!object.continuum) continue;
    for (const double constant : object.continuum->constants()) hash_combine(hash, Vec3(constant));
  }
  for (const Attachment& attachment : topology.attachments)
    hash_combine(hash,
                 attachment.other.local_point +
                     Vec3(attachment.particle, attachment.other.body, attachment.clamps ? 1 : 0));
  for (const Body& body : topology.bodies) {
    hash_combine(hash, body.initial_pose.position);
    hash_combine(hash, body.initial_pose.orientation);
  }
  for (const auto& list : topology.constraints)
    hash_combine(hash, Vec3(static_cast<double>(list->size())));
  return hash;
}

std::uint32_t hash_particle_settings(const World& world, std::uint64_t of_topology,
                                     std::span<const Vec3> places) {
  for (const Vec3& place : places) hash_combine(of_topology, place);
  const WorldSettings& settings = world.settings;
  hash_combine(of_topology,
               Vec3(settings.air_density, settings.air_pressure, hash_rigid_setup(world)));
  hash_combine(of_topology,
               Vec3(settings.timestep, settings.substeps.value_or(0), settings.iterations));
  hash_combine(of_topology, Vec3(settings.accuracy, settings.tolerance, 0));
  return static_cast<std::uint32_t>(of_topology);
}

std::optional<Index> find_crowded_object(const World& world) {
  const Workspace* work = world.caches.workspace.get();
  const std::optional<Index> particle =
      work == nullptr ? std::nullopt : work->environment.contacts.crowded_particle();
  if (!particle) return std::nullopt;
  return work->topology->particles[*particle].object;
}

std::uint64_t hash_motion(const State& state) {
  std::uint64_t hash = 0;
  for (const Vec3& position : state.position) hash_combine(hash, position);
  for (const Vec3& velocity : state.velocity) hash_combine(hash, velocity);
  for (const BodyState& body : state.bodies) {
    hash_combine(hash, body.position);
    hash_combine(hash, body.orientation);
    hash_combine(hash, body.velocity);
    hash_combine(hash, body.angular_velocity);
  }
  return hash;
}

double iterations_made(const World& world) {
  const Workspace* work = world.caches.workspace.get();
  return work == nullptr
             ? 0
             : work->solver->iterations_done / std::round(world.settings.timestep / work->h);
}

namespace {

// For each bend of a sheet, its angle from rest.
std::vector<double> dihedral_turns(const World& world) {
  const Topology& topology = *world.topology;
  const std::vector<Vec3>& position = world.state.position;
  std::vector<double> angles(topology.bends.size());
  for (Index i = 0; i < angles.size(); ++i) {
    const Bend& bend = topology.bends[i];
    if (!is_dihedral(bend)) continue;
    const auto [a, b, c, d] = bend.particles;
    const double angle = DihedralBend{{position[a], position[b], position[c], position[d]}}.angle();
    angles[i] = std::remainder(angle - bend.rest_angle, 2 * std::numbers::pi);
  }
  return angles;
}

Vec3 angles_at(const PlateElement& element, std::span<const double> angles) {
  Vec3 own(0);
  for (int i = 0; i < 3; ++i) own[i] = element.bends[i] == no_index ? 0 : angles[element.bends[i]];
  return own;
}

}  // namespace

std::vector<double> bending_energies(const World& world) {
  const Topology& topology = *world.topology;
  if (topology.bends.empty()) return {};
  const std::vector<Vec3>& position = world.state.position;
  std::vector<double> energies(topology.objects.size());
  for (const Rod& rod : Rod::find_all(topology)) {
    energies[topology.particles[rod.first_particle()].object] +=
        rod.energy(position, world.substep_length());
  }

  const std::vector<double> angles = dihedral_turns(world);
  const auto elements = cached_plate_elements(world);
  for (const PlateElement& element : *elements) {
    const Vec3 element_angles = angles_at(element, angles);
    energies[object_of(topology, element)] +=
        element.stiffness_scale() * dot(element_angles, element.stiffness * element_angles) / 2;
  }
  return energies;
}

std::vector<Vec3> bending_forces(const World& world) {
  const Topology& topology = *world.topology;
  if (topology.bends.empty()) return {};
  const std::vector<Vec3>& position = world.state.position;
  std::vector<Vec3> forces(position.size(), Vec3(0));
  for (const Rod& rod : Rod::find_all(topology))
    rod.add_forces(position, world.substep_length(), forces);

  const std::vector<double> angles = dihedral_turns(world);
  const auto elements = cached_plate_elements(world);
  for (const PlateElement& element : *elements) {
    const Vec3 moments =
        element.stiffness_scale() * (element.stiffness * angles_at(element, angles));
    for (int i = 0; i < 3; ++i) {
      if (element.bends[i] == no_index) continue;
      const std::array<Index, 4>& at = topology.bends[element.bends[i]].particles;
      const std::array<Vec3, 4> gradient = DihedralBend{
          {position[at[0]], position[at[1]], position[at[2]],
           position[at[3]]}}.angle_gradient();
      for (std::size_t k = 0; k < 4; ++k) forces[at[k]] -= moments[i] * gradient[k];
    }
  }
  return forces;
}

Displacement displacement_of(const World& world, Index body) {
  const BodyState& now = world.state.bodies[body];
  const double depth = world.topology->pool->level - now.position.y;
  const Workspace* work = world.caches.workspace.get();
  const SubmergedVolume* known = work != nullptr && work->topology == world.topology
                                     ? work->environment.buoyancy.shape_of(body)
                                     : nullptr;
  const auto of = [&](const SubmergedVolume& shape) {
    Hollows::Flooded flooded;
    read_flooded(world.state, world.topology->bodies[body], shape, flooded);
    return shape.at(now.orientation, depth, flooded);
  };
  return known != nullptr ? of(*known) : of(SubmergedVolume(world.topology->bodies[body].shape));
}

double bending_stability_ratio(const World& world, Index object) {
  double max_ratio = 0;
  const auto elements = cached_plate_elements(world);
  for (const PlateElement& element : *elements) {
    if (object_of(*world.topology, element) == object)
      max_ratio = std::max(max_ratio, element.stability_ratio);
  }
  return max_ratio;
}

}  // namespace taut
