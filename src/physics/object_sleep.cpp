#include "physics/object_sleep.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "physics/forces/air.hpp"
#include "physics/forces/applied_forces.hpp"
#include "physics/matter/tap.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/model/tolerances.hpp"
#include "physics/queries.hpp"
#include "physics/solvers/islands.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

bool allows_object_sleep(const World& world) {
  return world.settings.sleep && world.settings.solver == Method::xpbd &&
         !is_windy(world.settings) && !world.state.position.empty();
}

// The solver is built anew whenever an object falls asleep, so that happens only at these times.
bool is_time_to_test(const World& world) {
  const auto period =
      static_cast<std::int64_t>(std::ceil(tolerances.time_to_sleep / 2 / world.settings.timestep));
  return (world.state.clock.steps + 1) % period == 0;
}

}  // namespace

std::uint32_t ObjectIslands::hash_setup(const World& world) {
  if (topology_ != world.topology) {
    topology_ = world.topology;
    topology_hash_ = hash_particle_setup(*topology_);
    linked_.clear();
    for (const Link& link : topology_->links) {
      const std::array ends{topology_->particles[link.a].object,
                            topology_->particles[link.b].object};
      if (ends[0] != ends[1]) linked_.push_back(ends);
    }
  }
  corners_.clear();
  for (Index i = 0; i < world.state.sleep.size(); ++i) {
    if (world.state.sleep[i].asleep)
      corners_.insert(corners_.end(), {members_[i].box.low, members_[i].box.high});
  }
  return hash_particle_settings(world, topology_hash_, corners_);
}

void ObjectIslands::measure(const World& world) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  members_.assign(topology.objects.size() + topology.bodies.size(), {});
  for (Index i = 0; i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    if (object.particles.empty()) continue;
    const Vec3& first = state.position[object.particles[0]];
    Member member{.box = {first, first}, .exists = true};
    for (const Index k : object.particles) {
      member.box = merged(member.box, {state.position[k], state.position[k]});
      member.speed = std::max(member.speed, length_squared(state.velocity[k]));
      member.energy += topology.particles[k].mass * length_squared(state.velocity[k]) / 2;
    }
    member.box = {member.box.low - object.thickness, member.box.high + object.thickness};
    member.speed = std::sqrt(member.speed);
    members_[i] = member;
  }
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const Body& body = topology.bodies[i];
    const BodyState& now = state.bodies[i];
    if (body.is_static) continue;

    members_[topology.objects.size() + i] = {
        .box = aabb_of(body.shape, now.pose()),
        .speed = length(now.velocity) + length(now.angular_velocity) * bounding_radius(body.shape),

        .exists = true};
  }
  find_driven(world);
}

void ObjectIslands::find_driven(const World& world) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  const auto of_body = [&](Index body) -> Member& {
    return members_[topology.objects.size() + body];
  };
  if (state.mouse) {
    const PointRef& point = state.mouse->grabbed;
    (point.body != no_index ? of_body(point.body) : members_[topology.object_of(point)]).driven =
        true;
  }
  for (std::size_t i = 0; i < topology.joints.size(); ++i) {
    const Joint& joint = topology.joints[i];
    if (state.joints[i].broken || joint.motor.effort == 0 || joint.motor.speed == 0) continue;
    of_body(is_dynamic(topology, joint.b) ? joint.b : joint.a).driven = true;
  }
  for (const Chamber& chamber : topology.chambers) {
    if (chamber.hole_area > 0 && read_gas(world, chamber).pressure > tolerances.negligible_pressure)
      members_[chamber.object].driven = true;
  }
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (is_pouring(world, i)) members_[i].driven = true;
  }
  for (const AppliedForce& applied : topology.applied_forces) {
    if (!oscillates(topology, applied)) continue;
    members_[applied.target].driven = true;
    for (const Index body : topology.objects[applied.target].bodies) of_body(body).driven = true;
  }
  const double dt = world.settings.timestep;
  const auto drive = [](Member& member, double speed) {
    member.speed = std::max(member.speed, speed);
    member.exists = member.driven = true;
  };
  for (const auto& [particle, force] : state.inputs.particle_forces)
    drive(members_[topology.particles[particle].object], 0);
  for (const auto& [pin, target] : state.inputs.pins) {
    if (target != state.position[pin])
      drive(members_[topology.particles[pin].object], distance(target, state.position[pin]) / dt);
  }
  for (const auto& [body, target] : state.inputs.bodies) {
    const Pose now = state.bodies[body].pose();
    if (target.position == now.position && target.orientation == now.orientation) continue;
    of_body(body).box = merged(aabb_of(topology.bodies[body].shape, now),
                               aabb_of(topology.bodies[body].shape, target));
    drive(of_body(body), distance(target.position, now.position) / dt);
  }
  for (const auto& trajectory : topology.trajectories) {
    if (!moves_in_step(world, *trajectory)) continue;
    const Index body = trajectory->body;
    Member& member = body != no_index ? of_body(body) : members_[trajectory->object];
    if (body != no_index)
      member.box = aabb_of(topology.bodies[body].shape, state.bodies[body].pose());
    drive(member, trajectory->max_speed(topology));
  }
}

// An impact can give anything twice the speed of the fastest, as in the XPBD solver's own margin.
void ObjectIslands::find_islands(const World& world) {
  const Topology& topology = *world.topology;
  const double dt = world.settings.timestep;
  const double max_speed = std::ranges::max(members_, {}, &Member::speed).speed;
  const double margin = 0.06 + 2 * dt * (max_speed + dt * length(world.settings.gravity));
  items_.clear();
  for (Index i = 0; i < members_.size(); ++i) {
    const Aabb& box = members_[i].box;
    if (members_[i].exists && std::isfinite(length_squared(box.low + box.high)))
      items_.push_back({.centre = box.low + box.high, .index = i});
  }
  islands_.reset(members_.size());
  if (items_.empty()) return;
  bvh_.build(items_);
  bvh_.refit([&](const auto& leaf) {
    Aabb box = members_[bvh_.items_of(leaf)[0]].box;
    for (const Index i : bvh_.items_of(leaf)) box = merged(box, members_[i].box);
    return box;
  });
  for (const auto& [centre, i] : items_) {
    const Aabb reach{members_[i].box.low - margin, members_[i].box.high + margin};
    const auto is_near = [&](const Aabb& box) { return overlap(box, reach); };
    bvh_.query(is_near, [&, own = i](Index other) {
      if (is_near(members_[other].box)) islands_.join(own, other);
    });
  }

  const auto bodies = static_cast<Index>(topology.objects.size());
  const auto join = [&](Index a, Index b) {
    if (members_[a].exists && members_[b].exists) islands_.join(a, b);
  };
  for (const auto& [a, b] : linked_) join(a, b);
  for (const auto& [particle, other, object, clamps] : topology.attachments) {
    join(topology.particles[particle].object,
         other.body != no_index ? bodies + other.body : topology.object_of(other));
  }
  for (const Joint& joint : topology.joints) {
    if (joint.b != no_index) join(bodies + joint.a, bodies + joint.b);
  }
}

void ObjectIslands::wake_disturbed(World& world) {
  State& state = world.state;
  if (std::ranges::none_of(state.sleep, &ObjectSleep::asleep)) return;
  measure(world);
  if (!allows_object_sleep(world) || hash_setup(world) != state.sleep_setup) {
    state.sleep.clear();
    return;
  }
  find_islands(world);
  const std::size_t objects = state.sleep.size();
  marks_.assign(members_.size(), false);
  for (Index i = 0; i < members_.size(); ++i) {
    const bool asleep = i < objects ? state.sleep[i].asleep : state.bodies[i - objects].asleep;
    if (members_[i].exists && (!asleep || members_[i].driven || members_[i].speed > 0))
      marks_[islands_.find(i)] = true;
  }
  bool has_woken = false;
  for (Index i = 0; i < objects; ++i) {
    if (!state.sleep[i].asleep || !marks_[islands_.find(i)]) continue;
    state.sleep[i] = {};
    has_woken = true;
  }
  if (has_woken) state.sleep_setup = hash_setup(world);
}

// What touches nothing must not be caught at the end of its swing.
bool ObjectIslands::is_still(const World& world, Index object) const {
  const Member& member = members_[object];
  const double size = distance(member.box.low, member.box.high);
  if (member.driven || member.speed >= sleep_speed(world.settings, true, size)) return false;
  if (touches_[object] || member.speed < sleep_speed(world.settings, false, size)) return true;
  const Boundaries& boundaries = world.caches.workspace->environment.contacts.boundaries;
  const Object& parts = world.topology->objects[object];
  return std::ranges::any_of(parts.particles, [&](Index i) {
    const Vec3& position = world.state.position[i];
    bool touches = false;
    boundaries.for_each_boundary(position, [&](Index /*boundary*/, const Plane& plane) {
      touches = touches || separation_from(plane, position, parts) < tolerances.min_rest_distance;
    });
    return touches;
  });
}

// What is slowly falling over, or sliding with no friction, does not lose kinetic energy from one
// test to the next, and stays awake. A body must be ready by its own rule.
void ObjectIslands::update_sleep(World& world) {
  State& state = world.state;
  const Topology& topology = *world.topology;
  const double max_speed = sleep_speed(world.settings, true, infinity);
  const auto is_slow = [&](Index object) {
    const std::vector<Index>& particles = topology.objects[object].particles;
    return !particles.empty() && !state.is_asleep(object) &&
           std::ranges::all_of(particles, [&](Index i) {
             return length_squared(state.velocity[i]) < max_speed * max_speed;
           });
  };
  const auto objects = static_cast<Index>(topology.objects.size());
  if (!allows_object_sleep(world) || !world.caches.workspace ||
      std::ranges::none_of(std::views::iota(Index{0}, objects), is_slow)) {
    for (ObjectSleep& each : state.sleep) each = {.asleep = each.asleep};
    if (std::ranges::none_of(state.sleep, &ObjectSleep::asleep)) state.sleep.clear();
    return;
  }
  state.sleep.resize(objects);
  measure(world);
  state.sleep_setup = hash_setup(world);
  find_islands(world);
  touches_.assign(objects, false);
  for (const CachedParticleContact& contact : state.particle_contacts) {
    for (const Index i : {contact.particles.front(), contact.particles.back()}) {
      if (i < topology.particles.size())
        touches_[topology.particles[i].object] = true;  // a file may hold any
    }
  }

  const auto is_ready = [&](Index body) {
    return !members_[objects + body].driven &&
           (state.bodies[body].asleep ||
            state.bodies[body].sleep_time >= time_to_sleep(world.settings));
  };
  std::vector<bool>& stays_awake = marks_;
  stays_awake.assign(members_.size(), false);
  for (Index i = 0; i < members_.size(); ++i) {
    if (!members_[i].exists) continue;
    const Index island = islands_.find(i);
    const bool still =
        i < objects ? state.sleep[i].asleep || is_still(world, i) : is_ready(i - objects);
    if (!still) stays_awake[island] = true;
  }
  for (Index i = 0; i < objects; ++i) {
    ObjectSleep& sleep = state.sleep[i];
    if (!members_[i].exists || sleep.asleep) continue;
    sleep.time = stays_awake[islands_.find(i)] ? 0 : sleep.time + world.settings.timestep;
  }
  if (!is_time_to_test(world)) return;

  for (Index i = 0; i < objects; ++i) {
    ObjectSleep& sleep = state.sleep[i];
    if (!members_[i].exists || sleep.asleep) continue;
    const Index island = islands_.find(i);
    const double before = std::exchange(sleep.energy, members_[i].energy);
    const double kept = members_[i].speed > tolerances.airborne_sleep_speed ? 0.9 : 1;
    const bool goes_on =
        sleep.energy > kept * before && members_[i].speed > 10 * tolerances.rounding_speed;
    if (goes_on || sleep.time < time_to_sleep(world.settings)) stays_awake[island] = true;
  }
  for (Index i = 0; i < members_.size(); ++i) {
    const Index island = islands_.find(i);
    if (!members_[i].exists || island >= objects || stays_awake[island]) continue;
    if (i < objects) {
      state.sleep[i] = {.asleep = true};
      for (const Index k : topology.objects[i].particles) state.velocity[k] = Vec3(0);
    } else {
      BodyState& body = state.bodies[i - objects];
      body.asleep = true;
      body.velocity = body.angular_velocity = Vec3(0);
    }
  }
  state.sleep_setup = hash_setup(world);
}

}  // namespace taut
