#include "sandbox/carry_motion.hpp"

#include <fmt/core.h>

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

}  // namespace

void carry_motion(const World& old, World& rebuilt,
                  const std::function<bool(Index object)>& starts_afresh) {
  const State& before = old.state;
  State& after = rebuilt.state;
  after.clock = before.clock;
  after.filling_pressure = before.filling_pressure;
  if (!before.chain_tension.empty()) after.chain_tension.assign(after.tension.size(), 0);
  if (before.position.size() == after.position.size()) after.hand = before.hand;

  for (Index i = 0; i < rebuilt.topology->objects.size(); ++i) {
    const Object& from = old.topology->objects[i];
    const Object& to = rebuilt.topology->objects[i];
    if (starts_afresh(i) || from.particles.size() != to.particles.size()) continue;
    copy_each(before.position, from.particles, after.position, to.particles);
    copy_each(before.velocity, from.particles, after.velocity, to.particles);
    copy_each(before.tension, from.links, after.tension, to.links);
    copy_each(before.chain_tension, from.links, after.chain_tension, to.links);
  }
  stop_pinned_particles(rebuilt);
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
}

}  // namespace taut
