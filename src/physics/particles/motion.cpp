#include "physics/particles/motion.hpp"

#include "physics/parallel.hpp"
#include "physics/profile.hpp"

namespace taut {
namespace {

template <typename Change>
void change_each_moving(const Substep& substep, const Change& change) {
  constexpr std::size_t worth_a_thread = 4096;
  parallel_each(substep.moving.size(), worth_a_thread,
                [&](std::size_t k) { change(substep.moving[k]); });
}

}  // namespace

void damp_particles(const Substep& substep) {
  if (substep.settings.damping == 0) return;
  const Timed timed(Phase::motion);
  const double decay = substep.decay();
  change_each_moving(substep, [&](Index i) { substep.velocity[i] *= decay; });
}

void apply_gravity(const Substep& substep) {
  const Timed timed(Phase::motion);
  const Vec3 kick = substep.h * substep.settings.gravity;
  change_each_moving(substep, [&](Index i) { substep.velocity[i] += kick; });
}

void move_particles(const Substep& substep) {
  const Timed timed(Phase::motion);
  hold_in_planes(substep);
  const double h = substep.h;
  change_each_moving(substep, [&](Index i) { substep.position[i] += h * substep.velocity[i]; });
}

void hold_in_planes(const Substep& substep) {
  for (const Chamber& chamber : substep.topology.chambers) {
    const Object& object = substep.topology.objects[chamber.object];
    if (!object.planar) continue;
    for (const Index i : object.particles) substep.velocity[i].z = 0;
  }
}

}  // namespace taut
