#include "lab/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/json.hpp"
#include "lab/forces.hpp"
#include "physics/link_offsets.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

Pose to_world(const Pose& frame, Index body, std::span<const BodyState> bodies) {
  return body == no_index ? frame : compose_poses(bodies[body].pose(), frame);
}

// The spring's displacement from rest, in m or rad.
double deflection(const Joint& joint, const JointState& state, const Pose& a, const Pose& b) {
  const auto [offset, rotation] = relative_pose(b, a);
  switch (joint.kind) {
    case JointKind::ball: {
      const Vec3 axis = Vec3(rotation.x, rotation.y, rotation.z) * std::copysign(1.0, rotation.w);
      const double angle = 2 * std::atan2(length(axis), std::abs(rotation.w));
      return angle > 0 ? distance(angle * normalize(axis), state.pose) : length(state.pose);
    }
    case JointKind::hinge:
      return state.angle - joint.spring.rest - state.pose.x;
    case JointKind::slider:
      return offset.x - joint.spring.rest;
    case JointKind::wheel:
      return offset.y - joint.spring.rest;
    case JointKind::distance:
      return length(offset) - joint.length - joint.spring.rest;
    case JointKind::fixed:
    case JointKind::gear:
      break;
  }
  return 0;
}

// The elastic energy of a joint's spring, in J: k·(coordinate − rest)²/2.
double spring_energy(const Joint& joint, const JointState& state,
                     std::span<const BodyState> bodies) {
  const double stiffness = joint.spring.stiffness;
  if (stiffness == 0 || stiffness == infinity) return 0;
  const double displacement = deflection(joint, state, to_world(joint.frame_a, joint.a, bodies),
                                         to_world(joint.frame_b, joint.b, bodies));
  return stiffness * displacement * displacement / 2;
}

// In radians. A rotation q turns about z by 2·atan2(q.z, q.w): the twist of its swing-twist
// decomposition.
double angle_of(const World& world, const Object& object) {
  const State& state = world.state;
  if (!object.bodies.empty()) {
    const Quat& q = state.bodies[object.bodies.front()].orientation;
    return std::remainder(2 * std::atan2(q.z, q.w), 2 * std::numbers::pi);
  }
  if (const Index hinge = hinge_of(*world.topology, object); hinge != no_index)
    return state.joints[hinge].angle;
  if (!is_rope_like(object)) return 0;
  auto last = object.particles.rbegin();  // as it was built
  while (world.topology->particles[*last].split_from != no_index) ++last;
  const Vec3 along = state.position[*last] - state.position[object.particles.front()];
  return std::atan2(along.x, -along.y);
}

// Partial sums and maxima, which combine over objects to give the world's.
struct Sums {
  double mass = 0;
  Vec3 moment{0};  // Σ m·x
  Vec3 momentum{0};
  Vec3 net_force{0};         // Σ m·a
  Vec3 angular_momentum{0};  // about the origin
  double kinetic = 0;
  double rotational = 0;
  double max_angular_speed_squared = 0;
  double force = 0;
  double max_speed_squared = 0;
  double links = 0;
  double length = 0;
  double elastic = 0;
  double stretch = 0;
  double worst_stretch = 0;
  double tension = 0;
  double gas = 0;
  double volume = 0;
  double area = 0;
  double stress = 0;
  double pressure = 0;             // an object's only
  Vec3 local_angular_velocity{0};  // likewise
  double angle = 0;                // likewise

  void add_mass(double m, const Vec3& position, const Vec3& velocity) {
    const double speed_squared = length_squared(velocity);
    mass += m;
    moment += m * position;
    momentum += m * velocity;
    angular_momentum += m * cross(position, velocity);
    kinetic += m * speed_squared / 2;
    max_speed_squared = std::max(max_speed_squared, speed_squared);
  }

  void add(const Sums& other) {
    mass += other.mass;
    moment += other.moment;
    momentum += other.momentum;
    net_force += other.net_force;
    angular_momentum += other.angular_momentum;
    kinetic += other.kinetic;
    rotational += other.rotational;
    max_angular_speed_squared =
        std::max(max_angular_speed_squared, other.max_angular_speed_squared);
    force = std::max(force, other.force);
    max_speed_squared = std::max(max_speed_squared, other.max_speed_squared);
    links += other.links;
    length += other.length;
    elastic += other.elastic;
    stretch += other.stretch;
    worst_stretch = std::max(worst_stretch, other.worst_stretch);
    tension = std::max(tension, other.tension);
    gas += other.gas;
    volume += other.volume;
    area += other.area;
    stress = std::max(stress, other.stress);
  }
};

void add_particles(const World& world, std::span<const Index> particles, Sums& sums) {
  for (const Index particle : particles) {
    sums.add_mass(world.topology->particles[particle].mass, world.state.position[particle],
                  world.state.velocity[particle]);
  }
}

void add_bodies(const World& world, const Object& object, Sums& sums) {
  for (const Index index : object.bodies) {
    const Body& body = world.topology->bodies[index];
    const BodyState& state = world.state.bodies[index];
    sums.add_mass(body.mass, state.position, state.velocity);
    const Vec3 local_angular_velocity = conjugate(state.orientation) * state.angular_velocity;
    const Vec3 local_momentum = body.inertia * local_angular_velocity;
    const double energy = dot(local_angular_velocity, local_momentum) / 2;
    sums.angular_momentum += state.orientation * local_momentum;
    sums.kinetic += energy;
    sums.rotational += energy;
    sums.max_angular_speed_squared =
        std::max(sums.max_angular_speed_squared, length_squared(state.angular_velocity));
    if (index == object.bodies.front()) sums.local_angular_velocity = local_angular_velocity;
  }
}

void add_joints(const World& world, const Object& object, Sums& sums) {
  for (const Index index : object.joints) {
    const JointState& state = world.state.joints[index];
    if (state.broken) continue;
    sums.elastic += spring_energy(world.topology->joints[index], state, world.state.bodies);
    sums.force = std::max(sums.force, length(state.force));
    if (!object.is_spring) continue;
    const Joint& joint = world.topology->joints[index];
    const Vec3 span = to_world(joint.frame_b, joint.b, world.state.bodies).position -
                      to_world(joint.frame_a, joint.a, world.state.bodies).position;
    sums.links = 1;
    sums.length = length(span);
    sums.stretch = sums.worst_stretch =
        std::max(sums.length / (joint.length + joint.spring.rest) - 1, 0.0);
    sums.tension = dot(state.force, span) > 0 ? sums.force : 0;
  }
}

void add_links(const World& world, std::span<const Index> links, Sums& sums) {
  const Topology& topology = *world.topology;
  const std::vector<double>& tensions = world.state.tension;
  sums.links = static_cast<double>(links.size());
  for (const Index index : links) {
    const Link& link = topology.links[index];
    const double length = link_length(world.state, link);
    const double extension = link.extension(length);
    const double stiffness = topology.materials[link.material].stiffness;
    // Only the maximum can be exceeded. A link of zero length has no defined strain.
    const double stretch = link.max_length > 0 ? std::max(extension, 0.0) / link.max_length : 0;
    sums.length += length;
    sums.stretch += stretch;
    sums.worst_stretch = std::max(sums.worst_stretch, stretch);
    const double tension = index < tensions.size() ? tensions[index] : 0;
    sums.tension = std::max(sums.tension, tension);
    if (stiffness != rigid) {
      const double elastic = extension - link_error(world, index);
      sums.elastic += stiffness * elastic * elastic / 2;
    }
  }
}

// The volume is the sum of the signed tetrahedra from one of the object's particles, p, to each
// triangle: V = Σ (a − p)·((b − a) × (c − a))/6.
void add_triangles(const World& world, const Object& object, std::span<const Index> triangles,
                   Sums& sums) {
  if (triangles.empty() || object.planar) return;
  const std::vector<Vec3>& position = world.state.position;
  const Vec3 apex = position[object.particles.front()];
  double twice_area = 0;
  double six_volumes = 0;
  for (const Index index : triangles) {
    const auto [a, b, c] = world.topology->triangles[index];
    const Vec3 normal = cross(position[b] - position[a], position[c] - position[a]);
    twice_area += length(normal);
    six_volumes += dot(position[a] - apex, normal);
  }
  sums.area = twice_area / 2;
  if (has_volume(object)) sums.volume = six_volumes / 6;
}

void add_gas(const World& world, const Object& object, Sums& sums) {
  if (object.chamber == no_index) return;
  const GasReading gas = read_gas(world, world.topology->chambers[object.chamber]);
  sums.gas = gas.energy;
  sums.pressure = gas.pressure;
  if (object.planar) sums.area = gas.volume;
}

void add_continuum(const World& world, Index index, Sums& sums) {
  const Object& object = world.topology->objects[index];
  if (!object.continuum) return;
  sums.elastic += object.continuum->energy(world, index);
  const double greatest = std::ranges::max(object.continuum->stresses(world, index));
  const auto* liquid = object.as<Liquid>();
  (liquid != nullptr ? sums.pressure : sums.stress) = greatest;
  if (liquid != nullptr) sums.volume = sums.mass / liquid->density;
}

// One of `count` even slices of an object's particles, links and triangles.
Sums sum_slice(const World& world, Index index, std::size_t slice, std::size_t count) {
  const Object& object = world.topology->objects[index];
  const auto part = [&](std::span<const Index> all) {
    const std::size_t begin = all.size() * slice / count;
    return all.subspan(begin, all.size() * (slice + 1) / count - begin);
  };
  Sums sums;
  add_particles(world, part(world.present_particles(index)), sums);
  add_links(world, part(object.links), sums);
  add_triangles(world, object, part(object.triangles), sums);
  return sums;
}

// The slices depend on the object alone, so the summation order is deterministic.
Sums sum_parts(const World& world, Index object) {
  constexpr std::size_t slice_size = 2048;  // particles
  const std::size_t count = world.present_particles(object).size() / slice_size;
  if (count < 2) return sum_slice(world, object, 0, 1);
  std::vector<Sums> slices(count);
  parallel_each(count, 1, [&](std::size_t i) { slices[i] = sum_slice(world, object, i, count); });
  Sums sums;
  for (const Sums& slice : slices) sums.add(slice);
  return sums;
}

Sums sum_object(const World& world, Index index) {
  const Object& object = world.topology->objects[index];
  Sums sums = sum_parts(world, index);
  add_continuum(world, index, sums);
  add_bodies(world, object, sums);
  add_joints(world, object, sums);
  add_gas(world, object, sums);
  sums.angle = angle_of(world, object);
  return sums;
}

Reading to_reading(const Sums& sums, const Vec3& gravity) {
  const auto per_mass = [&](const Vec3& sum) { return sums.mass > 0 ? sum / sums.mass : Vec3{0}; };
  const Vec3 centre = per_mass(sums.moment);
  const Vec3 velocity = per_mass(sums.momentum);
  const Vec3 acceleration = per_mass(sums.net_force);
  const double gravitational = -dot(gravity, sums.moment);
  const Vec3 angular_momentum = sums.angular_momentum - cross(centre, sums.momentum);
  Reading reading;
  reading[Quantity::energy] = sums.kinetic + gravitational + sums.elastic + sums.gas;
  reading[Quantity::kinetic] = sums.kinetic;
  reading[Quantity::rotational] = sums.rotational;
  reading[Quantity::gravitational] = gravitational;
  reading[Quantity::elastic] = sums.elastic;
  reading[Quantity::gas] = sums.gas;
  reading[Quantity::momentum] = length(sums.momentum);
  reading[Quantity::momentum_x] = sums.momentum.x;
  reading[Quantity::momentum_y] = sums.momentum.y;
  reading[Quantity::momentum_z] = sums.momentum.z;
  reading[Quantity::angular_momentum] = length(angular_momentum);
  reading[Quantity::angular_momentum_x] = angular_momentum.x;
  reading[Quantity::angular_momentum_y] = angular_momentum.y;
  reading[Quantity::angular_momentum_z] = angular_momentum.z;
  reading[Quantity::length] = sums.length;
  reading[Quantity::stretch] = sums.links > 0 ? sums.stretch / sums.links : 0;
  reading[Quantity::worst_stretch] = sums.worst_stretch;
  reading[Quantity::tension] = sums.tension;
  reading[Quantity::force] = sums.force;
  reading[Quantity::volume] = sums.volume;
  reading[Quantity::area] = sums.area;
  reading[Quantity::pressure] = sums.pressure;
  reading[Quantity::stress] = sums.stress;
  reading[Quantity::height] = centre.y;
  reading[Quantity::x] = centre.x;
  reading[Quantity::z] = centre.z;
  reading[Quantity::speed] = std::sqrt(sums.max_speed_squared);
  reading[Quantity::angular_speed] = std::sqrt(sums.max_angular_speed_squared);
  reading[Quantity::angular_velocity_x] = sums.local_angular_velocity.x;
  reading[Quantity::angular_velocity_y] = sums.local_angular_velocity.y;
  reading[Quantity::angular_velocity_z] = sums.local_angular_velocity.z;
  reading[Quantity::velocity_x] = velocity.x;
  reading[Quantity::velocity_y] = velocity.y;
  reading[Quantity::velocity_z] = velocity.z;
  reading[Quantity::acceleration_x] = acceleration.x;
  reading[Quantity::acceleration_y] = acceleration.y;
  reading[Quantity::acceleration_z] = acceleration.z;
  reading[Quantity::weight] = sums.mass * length(gravity);
  reading[Quantity::net_force] = length(sums.net_force);
  reading[Quantity::angle] = sums.angle * 180 / std::numbers::pi;
  return reading;
}

// A static body's mass is excluded from the world's energy and centre of mass.
bool is_static_body(const Topology& topology, const Object& object) {
  return object.bodies.size() == 1 && topology.bodies[object.bodies.front()].is_static;
}

void add_forces(const World& world, Readings& readings) {
  constexpr std::array<std::pair<ForceKind, Quantity>, 7> measured{
      {{ForceKind::normal, Quantity::normal_force},
       {ForceKind::friction, Quantity::friction_force},
       {ForceKind::tension, Quantity::tension_force},
       {ForceKind::spring, Quantity::spring_force},
       {ForceKind::drag, Quantity::drag_force},
       {ForceKind::lift, Quantity::lift_force},
       {ForceKind::applied, Quantity::applied_force}}};
  constexpr auto kinds = static_cast<std::size_t>(ForceKind::net);
  std::vector<std::array<Vec3, kinds>> sums(readings.objects.size());
  for_each_force(
      world, [](Index /*object*/) { return true; },
      [&](const Force& force) {
        sums[force.object][static_cast<std::size_t>(force.kind)] += force.newtons;
      });
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const auto& [kind, quantity] : measured)
      readings.objects[i][quantity] = length(sums[i][static_cast<std::size_t>(kind)]);
  }
}

void add_attachments(const World& world, Readings& readings) {
  for (std::size_t i = 0; i < world.state.attachments.size(); ++i) {
    const double force = length(world.state.attachments[i].force);
    for (Reading* reading :
         {&readings.objects[world.topology->attachments[i].object], &readings.world}) {
      (*reading)[Quantity::force] = std::max((*reading)[Quantity::force], force);
    }
  }
}

}  // namespace

std::string fallback_message(const std::string& reason) {
  return "On the processor, not the graphics card: " + reason + ".";
}

std::string miss_message(const Topology& topology, const SolverMiss& miss) {
  const auto [object, cannot_fit, strain, over_bound, softening] = miss;
  const std::string name = json_string(topology.objects[object].name);
  if (softening > 1) {
    return fmt::format("{} acts {:.3g} times too soft: it needs more substeps, or a larger spacing",
                       name, softening);
  }
  if (cannot_fit)
    return fmt::format("The rigid links of {} cannot fit: one is {:.2f}% off", name, 100 * strain);
  return fmt::format("The solver's error in {} is {:.1f} times its bound: a link is {:.2f}% off",
                     name, over_bound, 100 * strain);
}

Readings take_readings(const World& world, double step_seconds,
                       std::span<const Vec3> accelerations) {
  const ProfileScope profile_scope(Phase::measures);
  // Each block of objects has its own partial sum, so the summation order is deterministic.
  constexpr std::size_t block_size = 256;
  const std::vector<Object>& objects = world.topology->objects;
  const Vec3& gravity = world.settings.gravity;
  Readings readings;
  readings.objects.resize(objects.size());
  const std::vector<double> bending = bending_energies(world);
  std::vector<Sums> blocks((objects.size() + block_size - 1) / block_size);
  parallel_ranges(blocks.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin * block_size; i < std::min(end * block_size, objects.size()); ++i) {
      Sums sums = sum_object(world, static_cast<Index>(i));
      if (!bending.empty()) sums.elastic += bending[i];
      if (!accelerations.empty()) sums.net_force = sums.mass * accelerations[i];
      readings.objects[i] = to_reading(sums, gravity);
      if (!is_static_body(*world.topology, objects[i])) blocks[i / block_size].add(sums);
    }
  });

  Sums total;
  for (const Sums& block : blocks) total.add(block);
  readings.world = to_reading(total, gravity);
  add_attachments(world, readings);
  add_forces(world, readings);
  readings.misses = find_misses(world);
  for (const SolverMiss& miss : readings.misses) {
    if (miss.cannot_fit)
      readings.objects[miss.object][Quantity::tension] = readings.world[Quantity::tension] =
          std::nan("");
  }
  readings.world[Quantity::substeps] = world.substeps();
  readings.world[Quantity::iterations] = iterations_made(world);
  readings.world[Quantity::step_time] = step_seconds;
  return readings;
}

}  // namespace taut
