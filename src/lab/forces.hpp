#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "physics/geometry/mass_properties.hpp"
#include "physics/model/world.hpp"

namespace taut {

enum class ForceKind : std::uint8_t {
  weight,
  normal,
  friction,
  tension,  // of a link, a tie or a rod
  spring,
  joint,
  pin,
  drag,  // along the flow, with the world's damping
  lift,  // buoyancy, and the air's force across the flow
  applied,
  gas,
  bending,
  net,
};

std::string_view name_of(ForceKind kind);

// One force on one object, as it was in the last step.
struct Force {
  ForceKind kind = ForceKind::weight;
  Index object = 0;
  Index body = no_index;
  Index particle = no_index;  // if neither is given, it is spread over the object
  // What exerts it: an object, or past those, a boundary. Gravity, the air and the pool have none.
  Index source = no_index;
  Vec3 point{0};
  Vec3 newtons{0};
};

// Visits the forces on the objects that are wanted, but for those of their own links and pins. A
// contact's is that of the last substep, and so leaves out an impact.
void for_each_force(const World& world, const std::function<bool(Index object)>& wanted,
                    const std::function<void(const Force&)>& visit);
std::vector<Force> find_forces(const World& world, const std::function<bool(Index object)>& wanted);

Moments moments_of(const World& world, const Object& object);

// The pool's pressure on an object, for each particle of the world; empty if it has none.
std::vector<Vec3> hydrostatic_forces(const World& world, const Object& object);

// The pull of a link on the particle at one of its ends.
Vec3 link_force(const World& world, Index link, Index end);

}  // namespace taut
