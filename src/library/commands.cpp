// Pushing and moving what is in a simulation. Each call checks its arguments, and is then one
// Command.

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <utility>

#include "io/json.hpp"
#include "library/simulation_impl.hpp"
#include "physics/model/kinematic_trajectory.hpp"

namespace taut {
namespace {

// Some parts of one object.
struct Parts {
  [[nodiscard]] double mass(const Topology& topology) const {
    double sum = 0;
    for (const Index i : particles) sum += topology.particles[i].mass;
    for (const Index i : bodies) sum += topology.bodies[i].mass;
    return sum;
  }

  std::span<const Index> particles;
  std::span<const Index> bodies;
};

// `Impl` is private, so it is deduced.
Parts parts_of(const auto& impl, std::string_view name, std::optional<std::size_t> part) {
  const Index index = impl.index_of(name);
  const Object& object = impl.topology().objects[index];
  const std::size_t count = object.particles.size() + object.bodies.size();
  if (count == 0) throw impl.error(fmt::format("{} has no particles or bodies", json_string(name)));
  if (!part)
    return {.particles = impl.sandbox.world().present_particles(index), .bodies = object.bodies};
  if (*part >= count)
    throw impl.error(fmt::format("{} has no part {}; it has {}", json_string(name), *part, count));
  if (*part < object.particles.size())
    return {.particles = std::span(object.particles).subspan(*part, 1)};
  return {.bodies = std::span(object.bodies).subspan(*part - object.particles.size(), 1)};
}

Index body_of(const auto& impl, std::string_view name, std::size_t body) {
  const Parts parts = parts_of(impl, name, body);
  if (parts.bodies.empty()) throw impl.error(fmt::format("{} is not a body", json_string(name)));
  return parts.bodies[0];
}

// In the axes of the one body that `parts` must be.
Vec3 local_point_of(const auto& impl, const Parts& parts, const std::optional<Vector3>& point) {
  if (!point) return Vec3(0);
  if (parts.bodies.size() != 1 || !parts.particles.empty())
    throw impl.error("a point can be given only on one body");
  const BodyState& body = impl.state().bodies[parts.bodies[0]];
  return conjugate(body.orientation) * (impl.checked(*point, "a point") - body.position);
}

}  // namespace

void Simulation::apply_force(std::string_view object, const Vector3& force,
                             std::optional<std::size_t> part, const std::optional<Vector3>& point) {
  const Topology& topology = impl_->topology();
  const Parts parts = parts_of(*impl_, object, part);
  const Vec3 total = impl_->checked(force, "a force");
  const Vec3 local_point = local_point_of(*impl_, parts, point);
  const double mass = parts.mass(topology);
  // An embedded particle has no mass of its own.
  const auto share = [&](double own) { return part ? total : total * (own / mass); };
  StepInputs inputs;
  for (const Index i : parts.particles)
    inputs.particle_forces.push_back({i, share(topology.particles[i].mass)});
  for (const Index i : parts.bodies)
    inputs.body_forces.push_back(
        {.body = i, .local_point = local_point, .force = share(topology.bodies[i].mass)});
  impl_->apply(std::move(inputs));
}

void Simulation::apply_torque(std::string_view object, const Vector3& torque, std::size_t body) {
  const StepInputs::BodyForce added{.body = body_of(*impl_, object, body),
                                    .torque = impl_->checked(torque, "a torque")};
  impl_->apply(StepInputs{.body_forces = {added}});
}

void Simulation::apply_impulse(std::string_view object, const Vector3& impulse,
                               std::optional<std::size_t> part,
                               const std::optional<Vector3>& point) {
  const Parts parts = parts_of(*impl_, object, part);
  const Vec3 total = impl_->checked(impulse, "an impulse");
  const Vec3 local_point = local_point_of(*impl_, parts, point);
  if (parts.particles.size() + parts.bodies.size() == 1) {
    PointRef on{.body = parts.bodies.empty() ? no_index : parts.bodies[0],
                .local_point = local_point};
    if (parts.bodies.empty()) on.particles.fill(parts.particles[0]);
    impl_->apply(Push{.point_ref = on, .impulse = total});
    return;
  }
  const Vec3 change = total / parts.mass(impl_->topology());
  SetVelocities set;
  for (const Index i : parts.particles)
    set.of_particles.emplace_back(i, impl_->state().velocity[i] + change);
  for (const Index i : parts.bodies)
    set.of_bodies.emplace_back(i, impl_->state().bodies[i].velocity + change);
  impl_->apply(std::move(set));
}

void Simulation::set_velocity(std::string_view object, const Vector3& velocity,
                              std::optional<std::size_t> part) {
  const Parts parts = parts_of(*impl_, object, part);
  const Vec3 value = impl_->checked(velocity, "a velocity");
  SetVelocities set;
  for (const Index i : parts.particles) set.of_particles.emplace_back(i, value);
  for (const Index i : parts.bodies) set.of_bodies.emplace_back(i, value);
  impl_->apply(std::move(set));
}

void Simulation::set_velocities(std::string_view object,
                                const std::vector<Vector3>& one_for_each_part) {
  const Object& found = impl_->object(object);
  const std::size_t count = found.particles.size() + found.bodies.size();
  if (one_for_each_part.size() != count) {
    throw impl_->error(fmt::format("{} needs {} velocities, not {}", json_string(object), count,
                                   one_for_each_part.size()));
  }
  const auto* next = one_for_each_part.data();
  SetVelocities set;
  for (const Index i : found.particles)
    set.of_particles.emplace_back(i, impl_->checked(*next++, "a velocity"));
  for (const Index i : found.bodies)
    set.of_bodies.emplace_back(i, impl_->checked(*next++, "a velocity"));
  impl_->apply(std::move(set));
}

void Simulation::set_angular_velocity(std::string_view object, const Vector3& angular_velocity,
                                      std::size_t body) {
  const std::pair set(body_of(*impl_, object, body),
                      impl_->checked(angular_velocity, "an angular velocity"));
  impl_->apply(SetVelocities{.angular = {set}});
}

void Simulation::move_pins(std::string_view object, const std::vector<std::size_t>& particles,
                           const std::vector<Vector3>& targets) {
  const Topology& topology = impl_->topology();
  const Object& found = impl_->object(object);
  if (particles.size() != targets.size())
    throw impl_->error(
        fmt::format("there are {} pins to move, but {} targets", particles.size(), targets.size()));
  StepInputs inputs;
  inputs.pins.reserve(particles.size());
  for (std::size_t k = 0; k < particles.size(); ++k) {
    const auto refusal = [&](std::string_view cause) {
      return impl_->error(
          fmt::format("particle {} of {} {}", particles[k], json_string(object), cause));
    };
    if (particles[k] >= found.particles.size())
      throw refusal(fmt::format("does not exist; it has {}", found.particles.size()));
    const Index pin = found.particles[particles[k]];
    if (!topology.particles[pin].pinned) throw refusal("is not among its pins");
    if (is_on_trajectory(topology, pin, no_index)) throw refusal("is moved by a path");
    inputs.pins.push_back({.particle = pin, .target = impl_->checked(targets[k], "a target")});
  }
  impl_->apply(std::move(inputs));
}

void Simulation::move_body(std::string_view object, const Vector3& position,
                           const std::optional<Quaternion>& orientation) {
  const Index body = body_of(*impl_, object, 0);
  if (is_on_trajectory(impl_->topology(), no_index, body))
    throw impl_->error(fmt::format("{} is moved by a path", json_string(object)));
  if (!impl_->topology().bodies[body].kinematic)
    throw impl_->error(
        fmt::format(R"({} cannot be moved unless it has "kinematic": true)", json_string(object)));
  Pose target{.position = impl_->checked(position, "a target"),
              .orientation = impl_->state().bodies[body].orientation};
  if (orientation) {
    const Quat given(orientation->w, orientation->x, orientation->y, orientation->z);
    if (!(std::abs(length(given) - 1) <= 0.01))
      throw impl_->error(
          fmt::format("an orientation must have the length 1, not {}", length(given)));
    target.orientation = normalize(given);
  }
  impl_->apply(StepInputs{.bodies = {{.body = body, .target = target}}});
}

}  // namespace taut
