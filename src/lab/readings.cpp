#include "lab/readings.hpp"

#include <algorithm>
#include <cmath>

#include "physics/parallel.hpp"
#include "physics/queries.hpp"

namespace taut {

namespace {

// What can be added up over objects, to give the world's.
struct Sums {
  double mass = 0;
  Vec3 moment{0};  // Σ m·x
  Vec3 momentum{0};
  double kinetic = 0;
  double top_speed_squared = 0;
  double links = 0;
  double length = 0;
  double elastic = 0;
  double stretch = 0;
  double worst_stretch = 0;
  double tension = 0;
  double gas = 0;
  double volume = 0;
  double area = 0;
  double pressure = 0;  // an object's only

  void add(const Sums& other) {
    mass += other.mass;
    moment += other.moment;
    momentum += other.momentum;
    kinetic += other.kinetic;
    top_speed_squared = std::max(top_speed_squared, other.top_speed_squared);
    links += other.links;
    length += other.length;
    elastic += other.elastic;
    stretch += other.stretch;
    worst_stretch = std::max(worst_stretch, other.worst_stretch);
    tension = std::max(tension, other.tension);
    gas += other.gas;
    volume += other.volume;
    area += other.area;
  }
};

void add_particles(const World& world, const Object& object, Sums& sums) {
  for (const Index particle : object.particles) {
    const double mass = world.topology->particles[particle].mass;
    const Vec3& velocity = world.state.velocity[particle];
    const double speed_squared = length_squared(velocity);
    sums.mass += mass;
    sums.moment += mass * world.state.position[particle];
    sums.momentum += mass * velocity;
    sums.kinetic += mass * speed_squared / 2;
    sums.top_speed_squared = std::max(sums.top_speed_squared, speed_squared);
  }
}

void add_links(const World& world, const Object& object, Sums& sums) {
  const Topology& topology = *world.topology;
  const std::vector<double>& tensions = world.state.tension;
  sums.links = static_cast<double>(object.links.size());
  for (const Index index : object.links) {
    const Link& link = topology.links[index];
    const double length = link_length(world.state, link);
    const double extension = link.extension(length);
    const double stiffness = topology.materials[link.material].stiffness;
    // Only the maximum can be exceeded. A link of no length has no strain to speak of.
    const double stretch = link.max_length > 0 ? std::max(extension, 0.0) / link.max_length : 0;
    sums.length += length;
    sums.stretch += stretch;
    sums.worst_stretch = std::max(sums.worst_stretch, stretch);
    if (stiffness != rigid) sums.elastic += stiffness * extension * extension / 2;
    if (index < tensions.size()) sums.tension = std::max(sums.tension, tensions[index]);
  }
}

// The volume is that of the tetrahedra from one of the object's own particles to each triangle.
void add_triangles(const World& world, const Object& object, Sums& sums) {
  if (object.triangles.empty() || object.planar) return;
  const std::vector<Vec3>& position = world.state.position;
  const Vec3 apex = position[object.particles.front()];
  double twice_area = 0;
  double six_volumes = 0;
  for (const Index index : object.triangles) {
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

Sums sum_object(const World& world, const Object& object) {
  Sums sums;
  add_particles(world, object, sums);
  add_links(world, object, sums);
  add_triangles(world, object, sums);
  add_gas(world, object, sums);
  return sums;
}

Reading to_reading(const Sums& sums, const Vec3& gravity) {
  const Vec3 centre = sums.mass > 0 ? sums.moment / sums.mass : Vec3{0};
  const double gravitational = -dot(gravity, sums.moment);
  Reading reading;
  reading[Quantity::energy] = sums.kinetic + gravitational + sums.elastic + sums.gas;
  reading[Quantity::kinetic] = sums.kinetic;
  reading[Quantity::gravitational] = gravitational;
  reading[Quantity::elastic] = sums.elastic;
  reading[Quantity::gas] = sums.gas;
  reading[Quantity::momentum] = length(sums.momentum);
  reading[Quantity::momentum_x] = sums.momentum.x;
  reading[Quantity::momentum_y] = sums.momentum.y;
  reading[Quantity::momentum_z] = sums.momentum.z;
  reading[Quantity::length] = sums.length;
  reading[Quantity::stretch] = sums.links > 0 ? sums.stretch / sums.links : 0;
  reading[Quantity::worst_stretch] = sums.worst_stretch;
  reading[Quantity::tension] = sums.tension;
  reading[Quantity::volume] = sums.volume;
  reading[Quantity::area] = sums.area;
  reading[Quantity::pressure] = sums.pressure;
  reading[Quantity::height] = centre.y;
  reading[Quantity::x] = centre.x;
  reading[Quantity::z] = centre.z;
  reading[Quantity::speed] = std::sqrt(sums.top_speed_squared);
  return reading;
}

}  // namespace

Readings take_readings(const World& world, double step_seconds) {
  constexpr std::size_t objects_for_a_thread = 64;
  const std::vector<Object>& objects = world.topology->objects;
  std::vector<Sums> sums(objects.size());
  parallel_ranges(objects.size(), objects_for_a_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) sums[i] = sum_object(world, objects[i]);
  });

  Readings readings;
  readings.objects.reserve(objects.size());
  Sums total;
  for (const Sums& each : sums) {
    readings.objects.push_back(to_reading(each, world.settings.gravity));
    total.add(each);
  }
  readings.world = to_reading(total, world.settings.gravity);
  readings.world[Quantity::step_time] = step_seconds;
  return readings;
}

}  // namespace taut
