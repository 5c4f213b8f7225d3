#include "sandbox/carry_motion.hpp"

#include <fmt/core.h>

#include "physics/rigid/body_motion.hpp"
#include "sandbox/carry_bodies.hpp"
#include "scene/fault.hpp"

namespace taut {
namespace {

template <typename T>
void copy_each(const std::vector<T>& source, const std::vector<Index>& from,
               std::vector<T>& destination, const std::vector<Index>& to) {
  if (source.empty() || from.size() != to.size()) return;
  for (std::size_t i = 0; i < from.size(); ++i) destination[to[i]] = source[from[i]];
}

void stop_pinned_particles(World& world) {
  for (std::size_t i = 0; i < world.state.velocity.size(); ++i) {
    if (world.topology->particles[i].pinned) world.state.velocity[i] = Vec3(0);
  }
}

std::vector<Fate> settle_fates(const Topology& old, const Topology& rebuilt,
                               const std::function<Fate(Index object)>& fate_of) {
  std::vector<Fate> fates;
  for (Index i = 0; i < rebuilt.objects.size(); ++i) {
    const Object& from = old.objects[i];
    const Object& to = rebuilt.objects[i];
    const bool same_parts =
        from.particles.size() == to.particles.size() && from.bodies.size() == to.bodies.size();
    fates.push_back(same_parts ? fate_of(i) : Fate::starts_afresh);
  }
  spread_fresh_starts(rebuilt, fates);
  return fates;
}

}  // namespace

void carry_motion(const World& old, World& rebuilt,
                  const std::function<Fate(Index object)>& fate_of) {
  const State& before = old.state;
  State& after = rebuilt.state;
  after.clock = before.clock;
  after.filling_pressure = before.filling_pressure;
  if (!before.chain_tension.empty()) after.chain_tension.assign(after.tension.size(), 0);
  if (before.position.size() == after.position.size() &&
      before.bodies.size() == after.bodies.size()) {
    after.hand = before.hand;
  }

  const std::vector<Fate> fates = settle_fates(*old.topology, *rebuilt.topology, fate_of);
  for (Index i = 0; i < fates.size(); ++i) {
    if (fates[i] == Fate::starts_afresh) continue;
    const Object& from = old.topology->objects[i];
    const Object& to = rebuilt.topology->objects[i];
    copy_each(before.position, from.particles, after.position, to.particles);
    copy_each(before.velocity, from.particles, after.velocity, to.particles);
    copy_each(before.tension, from.links, after.tension, to.links);
    copy_each(before.chain_tension, from.links, after.chain_tension, to.links);
  }
  stop_pinned_particles(rebuilt);
  carry_bodies(old, rebuilt, fates);
}

void launch(const State& fresh, World& world, Index object, bool spins) {
  const Object& parts = world.topology->objects[object];
  copy_each(fresh.velocity, parts.particles, world.state.velocity, parts.particles);
  const auto motion = spins ? &BodyState::spin : &BodyState::velocity;
  for (const Index i : parts.bodies) {
    world.state.bodies[i].*motion = fresh.bodies[i].*motion;
    wake(world.state.bodies[i]);
  }
}

void restore_motion(const State& saved, World& world) {
  const std::size_t particles = world.topology->particles.size();
  if (saved.position.size() != particles || saved.velocity.size() != particles) {
    throw Fault("state", {},
                fmt::format("it holds {} positions and {} velocities, but the objects have {} "
                            "particles; remove \"state\" to start from the beginning",
                            saved.position.size(), saved.velocity.size(), particles));
  }
  world.state = saved;
  // Links may have been edited since; their tensions are only results and first guesses.
  const std::size_t links = world.topology->links.size();
  if (saved.tension.size() != links) world.state.tension.assign(links, 0);
  if (saved.chain_tension.size() != links) world.state.chain_tension.clear();
  world.state.hand.reset();
  stop_pinned_particles(world);
  fit_saved_bodies(world);
}

}  // namespace taut
