#include "sandbox/world_edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/json.hpp"
#include "physics/fracture/tearer.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/model/step_inputs.hpp"
#include "physics/queries.hpp"
#include "scene/checks.hpp"

namespace taut {
namespace {

// Stops the pinned particles and the static bodies.
void stop_static_parts(World& world) {
  for (std::size_t i = 0; i < world.state.velocity.size(); ++i) {
    if (world.topology->particles[i].pinned) world.state.velocity[i] = Vec3(0);
  }
  for (std::size_t i = 0; i < world.state.bodies.size(); ++i) {
    BodyState& body = world.state.bodies[i];
    if (world.topology->bodies[i].is_static) body = {body.position, body.orientation};
  }
}

void transfer_attachments(const World& old, World& rebuilt, std::span<const EditEffect> effects) {
  const std::vector<Attachment>& attachments = rebuilt.topology->attachments;
  if (attachments.size() != old.state.attachments.size()) return;
  for (std::size_t i = 0; i < attachments.size(); ++i) {
    if (effects[attachments[i].object] != EditEffect::restarted)
      rebuilt.state.attachments[i] = old.state.attachments[i];
  }
}

// Those of what has restarted are dropped.
void transfer_inputs(const World& old, World& rebuilt, std::span<const EditEffect> effects) {
  if (old.state.inputs.empty()) return;
  const auto new_indices = [&](std::vector<Index> Object::* parts, std::size_t count) {
    std::vector<Index> indices(count, no_index);
    for (Index i = 0; i < effects.size(); ++i) {
      const std::vector<Index>& from = old.topology->objects[i].*parts;
      for (std::size_t k = 0; k < from.size() && effects[i] != EditEffect::restarted; ++k)
        indices[from[k]] = (rebuilt.topology->objects[i].*parts)[k];
    }
    return indices;
  };
  const std::vector<Index> particles = new_indices(&Object::particles, old.state.position.size());
  const std::vector<Index> bodies = new_indices(&Object::bodies, old.state.bodies.size());
  StepInputs inputs = old.state.inputs;
  for (auto& each : inputs.pins) each.particle = particles[each.particle];
  for (auto& each : inputs.particle_forces) each.particle = particles[each.particle];
  for (auto& each : inputs.bodies) each.body = bodies[each.body];
  for (auto& each : inputs.body_forces) each.body = bodies[each.body];
  add_inputs(rebuilt, inputs);
}

// A cycle whose period has changed goes on from where it is.
void transfer_phases(const World& old, World& rebuilt, std::span<const EditEffect> effects) {
  const double now = old.state.clock.time();
  for (Index i = 0; i < effects.size(); ++i) {
    const std::optional<Cycle>& from = old.topology->objects[i].cycle;
    const std::optional<Cycle>& to = rebuilt.topology->objects[i].cycle;
    if (effects[i] == EditEffect::restarted || !from || !to || from->start != to->start) continue;
    const double phase = (old.state.phase.empty() ? 0 : old.state.phase[i]) +
                         (from->count_at(now) - to->count_at(now));
    if (phase == 0) continue;
    rebuilt.state.phase.resize(effects.size());
    rebuilt.state.phase[i] = phase;
  }
}

// False if its continuum does not accept them, and keeps its initial ones.
bool transfer_internal(std::span<const double> variables, World& world, Index object) {
  if (variables.empty()) return true;
  const auto& continuum = world.topology->objects[object].continuum;
  if (continuum && !continuum->accepts(variables, world.state.internal_of(object).size()))
    return false;
  world.state.internal.resize(world.topology->objects.size());
  world.state.internal[object].assign(variables.begin(), variables.end());
  return true;
}

// A cached force is a valid warm start only for the mass that it supported; on a far lighter body
// it would act as an impact.
void transfer_warm_starts(const World& old, World& rebuilt, std::span<const EditEffect> effects) {
  const Topology& topology = *rebuilt.topology;
  if (topology.bodies.size() != old.topology->bodies.size()) return;
  const auto warm_start_valid = [&](Index body) {
    return body >= topology.bodies.size() ||
           (old.topology->bodies[body].mass == topology.bodies[body].mass &&
            effects[topology.bodies[body].object] != EditEffect::restarted);
  };
  for (const CachedContact& contact : old.state.contacts) {
    if (warm_start_valid(contact.a) && warm_start_valid(contact.b))
      rebuilt.state.contacts.push_back(contact);
  }
  for (std::size_t i = 0; i < topology.joints.size(); ++i) {
    const Joint& joint = topology.joints[i];
    if (warm_start_valid(joint.a) && warm_start_valid(joint.b)) continue;
    rebuilt.state.joints[i].row_forces = {};
  }
}

// Waking a body wakes everything in contact with it. That does not spread from static geometry or
// from a body that is gone, so those cases wake every body.
void wake_disturbed(World& world, std::span<const EditEffect> effects) {
  const Topology& topology = *world.topology;
  const auto is_static = [&](Index body) { return topology.bodies[body].is_static; };
  for (Index i = 0; i < effects.size(); ++i) {
    if (effects[i] == EditEffect::unchanged) continue;
    const Object& object = topology.objects[i];
    if (effects[i] == EditEffect::restarted || object.bodies.empty() ||
        std::ranges::any_of(object.bodies, is_static)) {
      std::ranges::for_each(world.state.bodies, wake);
      return;
    }
    for (const Index body : object.bodies) wake(world.state.bodies[body]);
  }
}

// Joints and attachments are built from the initial poses, so the objects that they connect must
// restart together.
void propagate_restarts(const Topology& topology, std::span<EditEffect> effects) {
  DisjointSets components(effects.size());
  const auto join_body = [&](Index object, Index body) {
    if (body == no_index) return;
    const Index owner = topology.bodies[body].object;
    // A static body does not connect the things attached to it, unless it restarts itself, or a
    // program may have moved it.
    const bool is_steered =
        topology.bodies[body].kinematic && !is_on_trajectory(topology, no_index, body);
    if (!topology.bodies[body].is_static || is_steered || effects[owner] == EditEffect::restarted) {
      components.join(object, owner);
    }
  };
  for (const Joint& joint : topology.joints) {
    join_body(joint.object, joint.a);
    join_body(joint.object, joint.b);
  }
  for (const Attachment& attachment : topology.attachments) {
    components.join(attachment.object, topology.object_of(attachment.other));
    components.join(attachment.object, topology.particles[attachment.particle].object);
  }
  for (Index i = 0; i < effects.size(); ++i) {
    if (effects[i] == EditEffect::restarted) effects[components.find(i)] = EditEffect::restarted;
  }
  for (Index i = 0; i < effects.size(); ++i) {
    if (effects[components.find(i)] == EditEffect::restarted) effects[i] = EditEffect::restarted;
  }
}

// Checks the rigid-body parts of a newly loaded state against its world, and drops stale warm
// starts. Throws SceneError.
void reconcile_saved_bodies(World& world) {
  const Topology& topology = *world.topology;
  State& state = world.state;
  const std::size_t bodies = topology.bodies.size();
  if (state.bodies.size() != bodies) {
    throw SceneError("state", {},
                     fmt::format("it holds {} bodies, but the objects have {}; remove \"state\" to "
                                 "start from the beginning",
                                 state.bodies.size(), bodies));
  }
  // Joints, attachments and static geometry may have been edited since. Their forces are only warm
  // starts, so they can be dropped.
  const std::size_t collider_count =
      bodies + topology.planes.size() + (world.settings.bounds ? 6 : 0) + topology.terrains.size();
  const auto stale = [&](const CachedContact& each) {
    return each.a >= bodies || each.b >= collider_count;
  };
  std::erase_if(state.contacts, stale);
  for (const CachedContact& contact : state.contacts) {
    if (contact.normal == Vec3(0)) wake(state.bodies[contact.a]);  // so that it is found
  }
  if (state.joints.size() != topology.joints.size()) {
    state.joints.assign(topology.joints.size(), {});
  }
  if (state.attachments.size() != topology.attachments.size())
    state.attachments.assign(topology.attachments.size(), {});
}

template <typename T>
void copy_each(const std::vector<T>& source, const std::vector<Index>& from,
               std::vector<T>& destination, const std::vector<Index>& to) {
  if (source.empty() || from.size() != to.size()) return;
  for (std::size_t i = 0; i < from.size(); ++i) destination[to[i]] = source[from[i]];
}

std::vector<EditEffect> resolve_effects(const Topology& old, const Topology& rebuilt,
                                        const std::function<EditEffect(Index object)>& effect_of) {
  std::vector<EditEffect> effects;
  for (Index i = 0; i < rebuilt.objects.size(); ++i) {
    const Object& from = old.objects[i];
    const Object& to = rebuilt.objects[i];
    const bool same_parts = count_built_particles(old, from) == to.particles.size() &&
                            from.bodies.size() == to.bodies.size();
    effects.push_back(same_parts ? effect_of(i) : EditEffect::restarted);
  }
  propagate_restarts(rebuilt, effects);
  return effects;
}

// Replays the tears of `old` on `rebuilt`. An object whose links or triangles have been edited may
// split differently; it then restarts.
void transfer_tears(const World& old, World& rebuilt, std::span<EditEffect> effects) {
  if (old.topology->tears.empty()) return;
  const World untorn = rebuilt;
  for (bool consistent = false; !consistent;) {
    std::vector<Tear> tears = old.topology->tears;
    std::erase_if(tears,
                  [&](const Tear& tear) { return effects[tear.object] == EditEffect::restarted; });
    rebuilt = untorn;
    replay_tears(rebuilt, tears);
    consistent = true;
    for (Index i = 0; i < effects.size(); ++i) {
      if (effects[i] == EditEffect::restarted ||
          old.topology->objects[i].particles.size() ==
              rebuilt.topology->objects[i].particles.size()) {
        continue;
      }
      effects[i] = EditEffect::restarted;
      consistent = false;
    }
    propagate_restarts(*rebuilt.topology, effects);
  }

  std::vector<Index> pins;
  for (Index i = 0; i < effects.size(); ++i) {
    if (effects[i] == EditEffect::restarted) continue;
    const Object& from = old.topology->objects[i];
    const Object& to = rebuilt.topology->objects[i];
    for (std::size_t k = count_built_particles(*old.topology, from); k < to.particles.size(); ++k) {
      if (old.topology->particles[from.particles[k]].pinned) pins.push_back(to.particles[k]);
    }
    if (from.chamber < old.state.escaped_gas.size() &&
        to.chamber < rebuilt.state.escaped_gas.size()) {
      rebuilt.state.escaped_gas[to.chamber] = old.state.escaped_gas[from.chamber];
    }
  }
  pin_split_particles(rebuilt, pins);
}

}  // namespace

void transfer_state(const World& old, World& rebuilt,
                    const std::function<EditEffect(Index object)>& effect_of) {
  std::vector<EditEffect> effects = resolve_effects(*old.topology, *rebuilt.topology, effect_of);
  transfer_tears(old, rebuilt, effects);

  const State& before = old.state;
  State& after = rebuilt.state;
  after.clock = before.clock;
  after.filling_pressure = before.filling_pressure;
  for (const auto member : State::link_members) {
    if (!(before.*member).empty()) (after.*member).assign(rebuilt.topology->links.size(), 0);
  }
  after.control.substeps = before.control.substeps;
  if (!before.control.objects.empty()) after.control.objects.resize(effects.size());
  if (before.position.size() == after.position.size() &&
      before.bodies.size() == after.bodies.size()) {
    after.mouse = before.mouse;
    after.particle_contacts = before.particle_contacts;
    after.contact_loads = before.contact_loads;
  }

  for (Index i = 0; i < effects.size(); ++i) {
    if (effects[i] == EditEffect::restarted) continue;
    const Object& from = old.topology->objects[i];
    const Object& to = rebuilt.topology->objects[i];
    copy_each(before.position, from.particles, after.position, to.particles);
    copy_each(before.velocity, from.particles, after.velocity, to.particles);
    copy_each(before.bodies, from.bodies, after.bodies, to.bodies);
    copy_each(before.joints, from.joints, after.joints, to.joints);
    for (const auto member : State::link_members)
      copy_each(before.*member, from.links, after.*member, to.links);
    if (!before.control.objects.empty()) after.control.objects[i] = before.control.objects[i];
    transfer_internal(before.internal_of(i), rebuilt, i);
  }
  for (JointState& joint : after.joints) joint.pose = Vec3(0);  // a gait that remains sets it again
  transfer_inputs(old, rebuilt, effects);
  transfer_phases(old, rebuilt, effects);
  transfer_attachments(old, rebuilt, effects);
  transfer_warm_starts(old, rebuilt, effects);
  stop_static_parts(rebuilt);
  wake_disturbed(rebuilt, effects);
}

void apply_initial_velocity(const State& initial, World& world, Index object, bool angular) {
  const Object& parts = world.topology->objects[object];
  for (const Index i : parts.particles) {
    const Particle& particle = world.topology->particles[i];
    const Index built = particle.split_from == no_index ? i : particle.split_from;
    world.state.velocity[i] = particle.pinned ? Vec3(0) : initial.velocity[built];
  }
  const auto field = angular ? &BodyState::angular_velocity : &BodyState::velocity;
  for (const Index i : parts.bodies) {
    world.state.bodies[i].*field = initial.bodies[i].*field;
    wake(world.state.bodies[i]);
  }
}

void restore_state(const State& saved, World& world) {
  const std::size_t particles = world.topology->particles.size();
  if (saved.position.size() != particles || saved.velocity.size() != particles) {
    throw SceneError("state", {},
                     fmt::format("it holds {} positions and {} velocities, but the objects have {} "
                                 "particles; remove \"state\" to start from the beginning",
                                 saved.position.size(), saved.velocity.size(), particles));
  }
  const bool leaks = !world.state.escaped_gas.empty();
  auto initial_variables = std::move(world.state.internal);
  world.state = saved;
  world.state.internal = std::move(initial_variables);
  world.state.escaped_gas.resize(leaks ? world.topology->chambers.size() : 0);
  // Links may have been edited since; their tensions are only outputs and warm starts.
  const std::size_t links = world.topology->links.size();
  for (const auto member : State::link_members) {
    if ((saved.*member).size() != links) (world.state.*member).clear();
  }
  world.state.tension.resize(links);
  for (std::size_t i = 0; i < world.state.link_offset.size(); ++i) {
    double& offset = world.state.link_offset[i];
    if (!(offset > -2 * world.topology->links[i].rest_length())) offset = 0;  // past any collapse
  }
  if (saved.control.objects.size() != world.topology->objects.size())
    world.state.control.objects.clear();
  if (saved.sleep.size() != world.topology->objects.size()) world.state.sleep.clear();
  std::erase_if(world.state.particle_contacts, [&](const CachedParticleContact& contact) {
    return contact.particles[0] >= particles;  // the only one that is used as an index
  });
  const std::size_t objects = world.topology->objects.size();
  if (saved.phase.size() != objects) world.state.phase.clear();
  for (Index i = 0; saved.internal.size() == objects && i < objects; ++i) {
    if (transfer_internal(saved.internal[i], world, i)) continue;
    throw SceneError("state", {},
                     fmt::format("its \"internal\" variables do not fit {}; remove \"state\" to "
                                 "start from the beginning",
                                 json_string(world.topology->objects[i].name)));
  }
  std::erase_if(world.state.contact_loads, [&](const ContactLoad& load) {
    if (load.particle == no_index) return load.object >= objects;
    return load.particle >= particles ||
           world.topology->particles[load.particle].object != load.object;
  });
  world.state.mouse.reset();
  reconcile_saved_bodies(world);
  world.state.inputs = {};
  add_inputs(world, saved.inputs);
  stop_static_parts(world);
}

const Link& link_to_cut(const Topology& built, const Cut& cut) {
  const std::vector<Index>& links =
      built.objects.at(find_object(built, cut.object).value_or(no_index)).links;
  const auto count = static_cast<double>(links.size());
  const double number = cut.link.number();
  if (number >= count || number < -count) {
    const std::string name = json_string(cut.object);
    throw SceneError("link", cut.link,
                     links.empty()
                         ? fmt::format("{} has no links to cut", name)
                         : fmt::format("{} has no link {}; they are numbered 0 to {}, or -{} to -1",
                                       name, number, count - 1, count))
        .nested_in("events");
  }
  return built.links[links[static_cast<std::size_t>(number < 0 ? number + count : number)]];
}

void cut_links(World& world, const Topology& built, std::span<const Cut> cuts) {
  for (const Cut& cut : cuts) link_to_cut(built, cut);
  Tearer tearer(world);
  for (const Cut& cut : cuts) {
    const Link& wanted = link_to_cut(built, cut);
    const Index object = find_object(built, cut.object).value_or(no_index);
    const std::vector<Index>& links = tearer.topology().objects[object].links;
    const auto found = std::ranges::find_if(links, [&](Index id) {
      const Link& link = tearer.topology().links[id];
      return link.a == wanted.a && link.b == wanted.b && link.rest_length() == wanted.rest_length();
    });
    if (found != links.end()) tearer.sever(object, *found);
  }
  tearer.finish();
}

std::vector<Index> find_split_pins(const Topology& topology) {
  std::vector<Index> pins;
  for (Index i = 0; !topology.tears.empty() && i < topology.particles.size(); ++i) {
    const Particle& particle = topology.particles[i];
    if (particle.pinned && particle.split_from != no_index) pins.push_back(i);
  }
  return pins;
}

void pin_split_particles(World& world, std::span<const Index> particles, bool pinned) {
  if (particles.empty()) return;
  auto topology = std::make_shared<Topology>(*world.topology);
  for (const Index i : particles) {
    if (i >= topology->particles.size() || topology->particles[i].split_from == no_index) continue;
    topology->particles[i].pinned = pinned;
    if (pinned) world.state.velocity[i] = Vec3(0);
  }
  world.topology = std::move(topology);
}

}  // namespace taut
