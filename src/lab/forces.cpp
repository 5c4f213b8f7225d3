#include "lab/forces.hpp"

#include <algorithm>
#include <array>

#include "physics/forces/air.hpp"
#include "physics/forces/applied_forces.hpp"
#include "physics/forces/body_air.hpp"
#include "physics/forces/buoyancy.hpp"
#include "physics/queries.hpp"

namespace taut {
namespace {

class ForceFinder {
 public:
  ForceFinder(const World& world, const std::function<bool(Index)>& wanted,
              const std::function<void(const Force&)>& visit)
      : world_(world),
        topology_(*world.topology),
        state_(world.state),
        wanted_(wanted),
        visit_(visit) {}

  void find() {
    for (Index i = 0; i < topology_.objects.size(); ++i) {
      if (wanted_(i)) {
        for (const Index body : topology_.objects[i].bodies) add_fields(body);
        if (!topology_.objects[i].particles.empty()) add_particle_fields(i);
      }
      add_connecting_links(i);
    }
    std::ranges::for_each(state_.contacts, [&](const auto& each) { add_contact(each); });
    std::ranges::for_each(state_.contact_loads, [&](const auto& each) { add_contact(each); });
    add_joints();
    add_applied();
  }

 private:
  void on_body(ForceKind kind, Index body, Index source, const Vec3& point, const Vec3& newtons) {
    if (body >= topology_.bodies.size() || !wanted_(topology_.bodies[body].object)) return;
    visit_({kind, topology_.bodies[body].object, body, no_index, source, point, newtons});
  }

  void on_point(ForceKind kind, const PointRef& point, Index source, const Vec3& newtons) {
    if (point.body != no_index)
      return on_body(kind, point.body, source, point.position(state_), newtons);
    const Index particle = point.main_particle();
    const Index object = topology_.particles[particle].object;
    if (wanted_(object))
      visit_({kind, object, no_index, particle, source, point.position(state_), newtons});
  }

  [[nodiscard]] Index source_of(Index collider) const {
    return collider < topology_.bodies.size() ? topology_.bodies[collider].object
                                              : static_cast<Index>(topology_.objects.size());
  }

  [[nodiscard]] ForceKind kind_of(Index connector, ForceKind otherwise) const {
    return topology_.objects[connector].is_spring ? ForceKind::spring : otherwise;
  }

  // The part of a fluid's force that is along its flow.
  [[nodiscard]] Vec3 drag_in(const Vec3& force, const Vec3& at, const Vec3& velocity,
                             double submerged) const {
    if (force == Vec3(0)) return force;
    const Vec3 wind = Wind::during_step(world_.settings, state_.clock).at(at);
    const Vec3 flow = fluid_round(topology_, world_.settings, wind, submerged).velocity - velocity;
    return length_squared(flow) > 0 ? flow * (dot(force, flow) / length_squared(flow)) : Vec3(0);
  }

  void add_fields(Index index) {
    const Body& body = topology_.bodies[index];
    if (body.is_static) return;
    const BodyState& now = state_.bodies[index];
    on_body(ForceKind::weight, index, no_index, now.position, body.mass * world_.settings.gravity);
    double submerged = 0;
    if (topology_.pool) {
      const auto [volume, moment, wetted] = displacement_of(world_, index);
      submerged = wetted;
      if (volume > 0) {
        on_body(ForceKind::lift, index, no_index, now.position + moment / volume,
                {0, volume * specific_weight(*topology_.pool, world_.settings), 0});
      }
    }
    const Vec3 of_fluid = drag_on_body(world_, index, submerged);
    const Vec3 drag = drag_in(of_fluid, now.position, now.velocity, submerged);
    on_body(ForceKind::lift, index, no_index, now.position, of_fluid - drag);
    on_body(ForceKind::drag, index, no_index, now.position,
            drag - world_.settings.damping * body.mass * now.velocity);
  }

  void add_particle_fields(Index index) {
    const Object& object = topology_.objects[index];
    Moments moments;
    Vec3 momentum(0);
    for (const Index i : world_.present_particles(index)) {
      moments.add(topology_.particles[i].mass, state_.position[i]);
      momentum += topology_.particles[i].mass * state_.velocity[i];
    }
    if (moments.mass == 0) return;
    const Vec3 of_air = index < state_.drag.size() ? state_.drag[index] : Vec3(0);
    Vec3 of_pool(0);
    for (const Vec3& force : hydrostatic_forces(world_, object)) of_pool += force;

    Vec3 of_gas(0);
    if (object.chamber != no_index && topology_.chambers[object.chamber].hole_area == 0) {
      const Chamber& chamber = topology_.chambers[object.chamber];
      of_gas =
          world_.settings.gravity * (world_.settings.air_density * (chamber.relative_density - 1) *
                                     read_gas(world_, chamber).volume);
    }
    const Vec3 centre = moments.centre();
    const bool is_submerged = topology_.pool && centre.y < topology_.pool->level;
    const Vec3 drag = drag_in(of_air, centre, momentum / moments.mass, is_submerged ? 1 : 0);
    const auto add = [&](ForceKind kind, const Vec3& newtons) {
      visit_({.kind = kind, .object = index, .point = centre, .newtons = newtons});
    };
    add(ForceKind::weight, moments.mass * world_.settings.gravity);
    add(ForceKind::drag, drag - world_.settings.damping * momentum);
    add(ForceKind::lift, of_air - drag + of_gas + of_pool);
  }

  // Those of a tie or a spring.
  void add_connecting_links(Index index) {
    const Object& object = topology_.objects[index];
    if (!object.particles.empty() && !object.is_spring) return;
    for (const Index link : object.links) {
      for (const Index end : {topology_.links[link].a, topology_.links[link].b})
        on_point(kind_of(index, ForceKind::tension), {{end}}, index, link_force(world_, link, end));
    }
  }

  void add_contact(const CachedContact& contact) {
    double force = 0;
    Vec3 moment(0);
    for (const CachedContact::Point& point : contact.points) {
      force += point.normal_force;
      moment += point.normal_force * point.anchor;
    }
    if (!(force > 0)) return;
    const Vec3 point = PointRef{.body = contact.a, .local_point = moment / force}.position(state_);
    const Index boundary = contact.b < topology_.bodies.size() ? 0 : contact.b;
    for (const auto& [kind, newtons] : {std::pair(ForceKind::normal, force * contact.normal),
                                        std::pair(ForceKind::friction, contact.friction)}) {
      on_body(kind, contact.a, source_of(contact.b) + boundary, point, newtons);
      on_body(kind, contact.b, source_of(contact.a), point, -newtons);
    }
  }

  void add_contact(const ContactLoad& load) {
    const Index boundary = load.other < topology_.bodies.size() ? 0 : load.other;
    const Index source =
        load.other == no_index ? load.other_object : source_of(load.other) + boundary;
    // The pressure of a liquid on a thing is its lift, and the shear its drag.
    const auto named = [&](ForceKind kind, Index from) {
      if (from >= topology_.objects.size() || !topology_.objects[from].is(Matter::liquid))
        return kind;
      return kind == ForceKind::normal ? ForceKind::lift : ForceKind::drag;
    };
    for (const auto& [kind, newtons] : {std::pair(ForceKind::normal, load.normal_force),
                                        std::pair(ForceKind::friction, load.friction)}) {
      if (wanted_(load.object))
        visit_({named(kind, source), load.object, no_index, load.particle, source, load.point,
                newtons});
      on_body(named(kind, load.object), load.other, load.object, load.point, -newtons);
    }
  }

  void add_joints() {
    for (std::size_t i = 0; i < topology_.joints.size(); ++i) {
      const Joint& joint = topology_.joints[i];
      if (state_.joints[i].broken) continue;
      const ForceKind kind = kind_of(
          joint.object, joint.kind == JointKind::distance ? ForceKind::tension : ForceKind::joint);
      const Vec3& force = state_.joints[i].force;
      on_point(kind, {.body = joint.a, .local_point = joint.frame_a.position}, joint.object, force);
      if (joint.b != no_index)
        on_point(kind, {.body = joint.b, .local_point = joint.frame_b.position}, joint.object,
                 -force);
    }
    for (std::size_t i = 0; i < topology_.attachments.size(); ++i) {
      const auto& [particle, other, object, clamps] = topology_.attachments[i];
      const ForceKind kind = kind_of(object, ForceKind::tension);
      on_point(kind, {{particle}}, object, state_.attachments[i].force);
      on_point(kind, other, object, -state_.attachments[i].force);
    }
  }

  void add_applied() {
    for (const AppliedForce& applied : topology_.applied_forces) {
      if (!wanted_(applied.target)) continue;
      const Vec3 force = wrench_at(world_, applied, state_.clock.time()).force;
      if (applied.point) {
        on_point(ForceKind::applied, *applied.point, applied.object, force);
        continue;
      }
      const Object& target = topology_.objects[applied.target];
      const Moments moments = moments_of(world_, target);
      if (target.bodies.empty()) {
        visit_({ForceKind::applied, applied.target, no_index, no_index, applied.object,
                moments.centre(), force});
      }
      for (const Index i : target.bodies) {
        on_point(ForceKind::applied, {.body = i}, applied.object,
                 force * (topology_.bodies[i].mass / moments.mass));
      }
    }
    if (const auto& mouse = state_.mouse; mouse && mouse->grabbed.body != no_index) {
      on_point(ForceKind::applied, mouse->grabbed, no_index,
               {mouse->row_forces[0], mouse->row_forces[2], mouse->row_forces[4]});
    }
  }

  const World& world_;
  const Topology& topology_;
  const State& state_;
  const std::function<bool(Index)>& wanted_;
  const std::function<void(const Force&)>& visit_;
};

}  // namespace

Moments moments_of(const World& world, const Object& object) {
  Moments moments;
  for (const Index i : object.particles)
    moments.add(world.topology->particles[i].mass, world.state.position[i]);
  for (const Index i : object.bodies)
    moments.add(world.topology->bodies[i].mass, world.state.bodies[i].position);
  return moments;
}

std::vector<Vec3> hydrostatic_forces(const World& world, const Object& object) {
  if (!world.topology->pool || !is_watertight(*world.topology, object)) return {};
  std::vector<Vec3> forces(world.state.position.size(), Vec3(0));
  add_hydrostatic_forces(*world.topology, world.settings, object, world.state.position, forces);
  return forces;
}

std::string_view name_of(ForceKind kind) {
  constexpr std::array names{"weight", "normal", "friction", "tension", "spring",  "joint", "pin",
                             "drag",   "lift",   "applied",  "gas",     "bending", "net"};
  return names.at(static_cast<std::size_t>(kind));
}

Vec3 link_force(const World& world, Index link, Index end) {
  const std::vector<Vec3>& position = world.state.position;
  const Link& own = world.topology->links[link];
  const Vec3 along = position[end == own.a ? own.b : own.a] - position[end];
  const bool is_known = link < world.state.tension.size() && along != Vec3(0);
  return is_known ? normalize(along) * world.state.tension[link] : Vec3(0);
}

void for_each_force(const World& world, const std::function<bool(Index object)>& wanted,
                    const std::function<void(const Force&)>& visit) {
  ForceFinder(world, wanted, visit).find();
}

std::vector<Force> find_forces(const World& world,
                               const std::function<bool(Index object)>& wanted) {
  std::vector<Force> forces;
  for_each_force(world, wanted, [&](const Force& force) { forces.push_back(force); });
  return forces;
}

}  // namespace taut
