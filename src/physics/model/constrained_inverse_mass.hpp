#pragma once

#include <span>
#include <vector>

#include "physics/model/substep.hpp"

namespace taut {

// A body's inverse mass as a rope or a cloth sees it in one substep.
//
// Joints are solved after particles. If a rope took a light pulley for a free body, the pulley
// would seem to move with it, and a heavy load would fall. So the inverse mass of a body that is
// joined to the world or to a static body is restricted to the motion that the joint allows. The
// joint then bears the rest.
struct ConstrainedInverseMass {
  Index body = 0;
  bool joined = false;
  Vec3 pivot{0};          // from the centre of mass
  glm::dmat3 linear{0};   // the pivot's velocity for each unit of impulse
  glm::dmat3 angular{0};  // the angular velocity for each unit of angular impulse about the pivot
  double mass = 0;
  glm::dmat3 inertia{0};  // about the centre of mass, in the world's axes; only with a joint
  Vec3 base_velocity{0};  // of what it is joined to, if that is kinematic

  // Arms run from the centre of mass.
  [[nodiscard]] Vec3 velocity_at(const BodyState& state, const Vec3& arm) const {
    if (!joined) return state.velocity + cross(state.angular_velocity, arm);
    const Vec3 momentum = mass * (state.velocity - base_velocity);
    return base_velocity + linear * momentum +
           cross(angular * (inertia * state.angular_velocity - cross(pivot, momentum)),
                 arm - pivot);
  }

  // The speed that a point gains along a direction n from a unit impulse along it:
  //   w = n·linear·n + j·angular·j,   where j = (arm - pivot) × n.
  [[nodiscard]] double inverse_effective_mass(const Vec3& arm, const Vec3& direction) const {
    const Vec3 moment = cross(arm - pivot, direction);
    return dot(direction, linear * direction) + dot(moment, angular * moment);
  }
};

class ConstrainedInverseMasses {
 public:
  void begin_step(const Topology& topology, std::span<const JointState> joints);

  [[nodiscard]] ConstrainedInverseMass of(const BodySubstep& substep, Index body) const;

 private:
  std::vector<Index> joint_of_;  // for each body, the one that holds it to something static
};

}  // namespace taut
