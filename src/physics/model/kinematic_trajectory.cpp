#include "physics/model/kinematic_trajectory.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "physics/geometry/shapes.hpp"
#include "physics/math/elementary.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/point_ref.hpp"
#include "physics/model/step_inputs.hpp"

namespace taut {
namespace {

// What an edit or the mouse has left off its trajectory returns no faster than this.
constexpr double max_return_speed = 3;  // m/s

// From 0 to 1 and back as `cycles` goes from 0 to 1. On a straight line that is harmonic motion.
double raised_cosine(double cycles) {
  return (1 - portable::cos_turns(cycles)) / 2;
}

// The pace follows the distance covered lately, so that a figure eases into its stride.
Gait::Progress progress_at(const World& world, const KinematicTrajectory& trajectory, double time) {
  constexpr double easing_time = 0.4;        // s
  constexpr double full_stride_speed = 0.5;  // m/s
  const auto covered = [&](double at) {
    return trajectory.distance_at(world.cycles_at(trajectory.object, at));
  };
  const double speed = (covered(time) - covered(time - easing_time)) / easing_time;
  return {.distance = covered(time), .pace = std::clamp(speed / full_stride_speed, 0.0, 1.0)};
}

// In rad/s about y, toward the way that something moves.
double turn_rate(const Vec3& facing, const Vec3& motion) {
  constexpr double gain = 8;      // 1/s
  constexpr double max_rate = 4;  // rad/s
  const double across = facing.z * motion.x - facing.x * motion.z;
  const double along = facing.x * motion.x + facing.z * motion.z;
  if (along == 0 && across == 0) return 0;
  const double tangent = along > 0 ? across / along : std::copysign(max_rate, across);
  return std::clamp(gain * tangent, -max_rate, max_rate);
}

}  // namespace

// A Catmull-Rom spline (Catmull and Rom 1974) with chord-length parameterisation, so that the speed
// is about even. The tangent at a point is that of the parabola through it and its neighbours.
KinematicTrajectory::KinematicTrajectory(std::span<const Vec3> offsets, Repeat repeat)
    : knots_(1), repeat_(repeat) {
  const auto add = [&](const Vec3& offset) {
    const double chord = distance(offset, knots_.back().offset);
    if (chord > 1e-9)
      knots_.push_back({.offset = offset, .distance = knots_.back().distance + chord});
  };
  std::ranges::for_each(offsets, add);
  if (repeat == Repeat::loop) add(Vec3(0));
  const std::size_t chords = knots_.size() - 1;
  for (std::size_t i = 0; chords > 0 && i <= chords; ++i) {
    const bool closed = repeat == Repeat::loop;
    const std::size_t in = i > 0 ? i - 1 : (closed ? chords - 1 : 0);
    const std::size_t out = i < chords ? i : (closed ? 0 : chords - 1);
    const Vec3 before = knots_[in + 1].offset - knots_[in].offset;
    const Vec3 after = knots_[out + 1].offset - knots_[out].offset;
    knots_[i].tangent = (length(after) * normalize(before) + length(before) * normalize(after)) /
                        (length(before) + length(after));
  }
}

Vec3 KinematicTrajectory::offset_along(double fraction) const {
  if (knots_.size() == 1) return Vec3(0);
  const double along = fraction * knots_.back().distance;
  const auto next =
      std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, along, {}, &Knot::distance);
  const Knot& a = *(next - 1);
  const Knot& b = *next;
  const double chord = b.distance - a.distance;
  const double t = (along - a.distance) / chord;
  return a.offset + t * t * (3 - 2 * t) * (b.offset - a.offset) +
         chord * t * (1 - t) * ((1 - t) * a.tangent - t * b.tangent);
}

Vec3 KinematicTrajectory::offset_at(double cycles) const {
  if (repeat_ == Repeat::once) return offset_along(raised_cosine(std::min(cycles, 1.0) / 2));
  const double fraction = cycles - std::floor(cycles);
  return offset_along(repeat_ == Repeat::loop ? fraction : raised_cosine(fraction));
}

double KinematicTrajectory::distance_at(double cycles) const {
  const double whole = knots_.back().distance;
  if (repeat_ == Repeat::loop) return whole * cycles;
  const double ways = repeat_ == Repeat::once ? std::min(cycles, 1.0) : 2 * cycles;
  return whole * (std::floor(ways) + raised_cosine((ways - std::floor(ways)) / 2));
}

// The greatest slope of raised_cosine() is π, and the spline's speed is under twice its chords'.
double KinematicTrajectory::max_speed(const Topology& topology) const {
  const double period = topology.objects[object].cycle->period;
  return 2 * std::numbers::pi * knots_.back().distance / period + max_return_speed;
}

bool moves_in_step(const World& world, const KinematicTrajectory& trajectory) {
  const double now = world.state.clock.time();
  return trajectory.offset_at(world.cycles_at(trajectory.object, now)) !=
         trajectory.offset_at(world.cycles_at(trajectory.object, now + world.settings.timestep));
}

void set_kinematic_velocities(World& world, int substeps_done) {
  const Topology& topology = *world.topology;
  State& state = world.state;
  const double h = world.substep_length();
  set_input_velocities(world, substeps_done);
  for (const auto& trajectory : topology.trajectories) {
    const double time = state.clock.time() + substeps_done * h;
    Vec3 now = trajectory->offset_at(world.cycles_at(trajectory->object, time));
    Vec3 next = trajectory->offset_at(world.cycles_at(trajectory->object, time + h));
    if (const Gait* gait = trajectory->gait.get()) {
      const Gait::Progress from = progress_at(world, *trajectory, time);
      const Gait::Progress to = progress_at(world, *trajectory, time + h);
      now.y -= gait->sinking(from);
      next.y -= gait->sinking(to);
      gait->pose(from, to, h, state.joints);
    }
    const auto velocity_for = [&](const Vec3& initial, const Vec3& position) {
      Vec3 error = initial + now - position;
      if (length(error) > max_return_speed * h) error *= max_return_speed * h / length(error);
      return (next - now + error) / h;
    };
    const Index grabbed = grabbed_pin(topology, state.mouse);
    for (const Index i : trajectory->particles) {
      if (i != grabbed)
        state.velocity[i] = velocity_for(topology.particles[i].rest_position, state.position[i]);
    }
    if (trajectory->body == no_index) continue;
    BodyState& body = state.bodies[trajectory->body];
    body.velocity =
        velocity_for(topology.bodies[trajectory->body].initial_pose.position, body.position);
    if (!trajectory->gait) continue;
    const Quat turned =
        body.orientation * conjugate(topology.bodies[trajectory->body].initial_pose.orientation);
    constexpr double righting_rate = 4;  // 1/s, for a figure that had fallen before it got its path
    const Vec3 up(0, 1, 0);
    body.angular_velocity = up * turn_rate(turned * trajectory->gait->forward, next - now) +
                            righting_rate * cross(turned * up, up);
  }
}

void integrate_kinematic(World& world) {
  State& state = world.state;
  const double h = world.substep_length();
  const Index grabbed = grabbed_pin(*world.topology, state.mouse);
  for_each_kinematic_pin(*world.topology, state, [&](Index i) {
    if (i != grabbed) state.position[i] += h * state.velocity[i];
  });
  for (const Index i : world.topology->kinematic_bodies) {
    BodyState& body = state.bodies[i];
    body.position += h * body.velocity;
    if (body.angular_velocity != Vec3(0))
      body.orientation = normalize(cayley_rotation(h * body.angular_velocity) * body.orientation);
  }
}

bool is_on_trajectory(const Topology& topology, Index particle, Index body) {
  return std::ranges::any_of(topology.trajectories, [&](const auto& trajectory) {
    return body != no_index ? trajectory->body == body
                            : std::ranges::count(trajectory->particles, particle) > 0;
  });
}

double kinematic_speed(const Topology& topology, Index body, const BodyState& state) {
  const Shape& shape = topology.bodies[body].shape;
  double speed = length(state.velocity);
  for (const auto& trajectory : topology.trajectories) {
    if (trajectory->body == body) speed = trajectory->max_speed(topology);
  }
  return speed + length(state.angular_velocity) * bounding_radius(shape);
}

void wake_around_kinematic(World& world) {
  const Topology& topology = *world.topology;
  State& state = world.state;
  for (const Index index : topology.kinematic_bodies) {
    const BodyState& kinematic = state.bodies[index];
    const auto moves_it = [&](const auto& trajectory) {
      return trajectory->body == index && moves_in_step(world, *trajectory);
    };
    if (length(kinematic.velocity) + length(kinematic.angular_velocity) < 1e-9 &&
        std::ranges::none_of(topology.trajectories, moves_it))
      continue;
    const Aabb box = aabb_of(topology.bodies[index].shape, kinematic.pose());
    const double travel = world.settings.timestep * kinematic_speed(topology, index, kinematic);
    for (Index i = 0; i < state.bodies.size(); ++i) {
      const Vec3& centre = state.bodies[i].position;
      const double radius = bounding_radius(topology.bodies[i].shape) + travel;
      if (distance(centre, clamp(centre, box.low, box.high)) < radius) wake(state.bodies[i]);
    }
    for (const Joint& joint : topology.joints) {
      if (joint.b == index) wake(state.bodies[joint.a]);
      if (joint.a == index && joint.b != no_index) wake(state.bodies[joint.b]);
    }
  }
}

}  // namespace taut
