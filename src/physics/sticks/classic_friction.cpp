#include "physics/sticks/classic_friction.hpp"

#include "physics/collision/wall_contacts.hpp"

namespace taut {

void rub_on_walls(const Substep& substep, const WallContacts& walls) {
  constexpr double touching = 1e-9;  // m
  for (const Index i : substep.moving) {
    const Support wall = walls.nearest(substep, i);
    const Vec3 velocity = substep.velocity[i];
    if (wall.gap + substep.h * dot(velocity, wall.normal) > touching) continue;
    substep.redirect(i, velocity + classic_friction(velocity, wall.normal));
  }
}

}  // namespace taut
