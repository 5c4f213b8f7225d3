#include "physics/edits.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "physics/fracture/overload_detector.hpp"
#include "physics/link_offsets.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/model/point_ref.hpp"
#include "physics/queries.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

Vec3 blast_velocity(const Vec3& offset, double speed) {
  constexpr double min_distance = 0.25;  // m
  const double distance = length(offset);
  const Vec3 away = distance > 1e-9 ? offset / distance : Vec3(0, 1, 0);
  return away * (speed / std::max(distance * distance, min_distance * min_distance));
}

// The parents already have their blast velocity. Where the blast at an embedded particle differs
// from the value interpolated from them, it applies its fraction of the difference to them.
void blast_embedded(World& world, const State& before, const Vec3& point, double speed) {
  const Topology& topology = *world.topology;
  const std::vector<double> inverse_mass = inverse_masses(topology);
  const std::vector<Vec3> blasted_velocity = world.state.velocity;
  for (const std::span<const Embedded> body : embedded_groups(topology)) {
    for (const Embedded& particle : body) {
      const PointRef& barycentric = particle.point;
      const Vec3 velocity_error =
          blast_velocity(barycentric.interpolate(before.position) - point, speed) -
          (barycentric.interpolate(blasted_velocity) - barycentric.interpolate(before.velocity));
      const double w =
          barycentric.inverse_effective_mass(inverse_mass) * static_cast<double>(body.size());
      if (w > 0) barycentric.apply_impulse(velocity_error / w, inverse_mass, world.state.velocity);
    }
  }
  place_embedded(topology, world.state);
}

bool has_violated_links(const World& world, const Object& object) {
  return std::ranges::any_of(object.links, [&](Index id) {
    const Link& link = world.topology->links[id];
    return world.topology->materials[link.material].stiffness == rigid &&
           std::abs(link_strain(world.state, link)) > 1e-4;
  });
}

}  // namespace

void apply_impulse(World& world, const PointRef& target, const Vec3& impulse) {
  const Topology& topology = *world.topology;
  if (target.body != no_index) {
    const Body& body = topology.bodies[target.body];
    if (body.is_static) return;
    BodyState& state = world.state.bodies[target.body];
    const BodyMassData mass_data = mass_data_of(body.mass, body.inertia, state.orientation);
    state.velocity += mass_data.inverse_mass * impulse;
    state.angular_velocity +=
        mass_data.inverse_inertia * cross(state.orientation * target.local_point, impulse);
    wake(state);
    return;
  }
  PointRef free = target;
  for (std::size_t i = 0; i < 4; ++i) {
    if (topology.particles[free.particles[i]].pinned) free.weights[i] = 0;
  }
  on_parents(topology, free).apply_impulse(impulse, inverse_masses(topology), world.state.velocity);
  place_embedded(topology, world.state);
}

void blast(World& world, const Vec3& point, double speed) {
  const Topology& topology = *world.topology;
  State& state = world.state;
  const State before = topology.embedded.empty() ? State() : state;
  for (Index i = 0; i < topology.particles.size(); ++i) {
    if (topology.particles[i].pinned) continue;
    state.velocity[i] += blast_velocity(state.position[i] - point, speed);
  }
  if (!topology.embedded.empty()) blast_embedded(world, before, point, speed);
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (topology.bodies[i].is_static) continue;
    state.bodies[i].velocity += blast_velocity(state.bodies[i].position - point, speed);
    wake(state.bodies[i]);
  }
}

void relax_rigid_links(World& world, const std::function<bool(Index object)>& selected) {
  if (world.settings.solver != Method::xpbd) return;
  const Topology& topology = *world.topology;
  std::vector<const Object*> objects;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (selected(i) && has_violated_links(world, topology.objects[i]))
      objects.push_back(&topology.objects[i]);
  }
  if (objects.empty()) return;

  // Steps a copy with no gravity and heavy damping. The damping is very high at first, while the
  // errors are large, and then low enough for the last of them to propagate across a cloth.
  World copy = world;
  copy.state.mouse.reset();
  copy.state.inputs = {};
  make_unbreakable(copy);
  if (!topology.trajectories.empty() || !topology.applied_forces.empty()) {
    auto frozen = std::make_shared<Topology>(*copy.topology);
    for (const auto& trajectory : std::exchange(frozen->trajectories, {})) {
      for (const Index i : trajectory->particles) copy.state.velocity[i] = Vec3(0);
      if (trajectory->body == no_index) continue;
      BodyState& body = copy.state.bodies[trajectory->body];
      body.velocity = body.angular_velocity = Vec3(0);
    }
    frozen->applied_forces.clear();
    copy.topology = std::move(frozen);
  }
  copy.settings.gravity = Vec3(0);
  copy.settings.air_density = 0;
  copy.settings.timestep = 1e-3;
  copy.settings.substeps = 20;
  copy.settings.iterations = 1;
  const double h = copy.substep_length();
  const auto any_violated = [&] {
    return std::ranges::any_of(objects,
                               [&](const Object* each) { return has_violated_links(copy, *each); });
  };
  for (int iteration = 0; iteration < 20 && any_violated(); ++iteration) {
    copy.settings.damping = (iteration == 0 ? 50 : 0.05) / h;
    step(copy);
  }
  if (find_blown_up_particle(copy.state)) return;
  for (const Object* object : objects) {
    for (const Index i : object->particles) world.state.position[i] = copy.state.position[i];
  }
}

void adapt_to_substep_change(World& world, double previous_h) {
  const double h = world.substep_length();
  stiffen_iterated_links(world, previous_h);
  // Forces in a jam scale with 1/h², so warm starting from them would now apply huge impulses.
  if (h > previous_h * 4) {
    world.state.contacts.clear();
    world.state.particle_contacts.clear();
    for (JointState& joint : world.state.joints) joint.row_forces = {};
  }
}

}  // namespace taut
