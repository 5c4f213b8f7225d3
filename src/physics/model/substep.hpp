#pragma once

#include <cmath>
#include <glm/mat3x3.hpp>
#include <span>

#include "physics/math/elementary.hpp"
#include "physics/model/tolerances.hpp"
#include "physics/model/world.hpp"

namespace taut {

// The compliance, in m/N, that one XPBD iteration in a substep of length h typically gives a rigid
// link, whose ends have this sum of inverse masses.
inline double iteration_compliance(double inverse_mass, double h) {
  return inverse_mass * h * h / 4;
}

struct BodySubstep;
class JointedBodies;

// What each phase of a substep works on. Constraints are position based (Müller et al. 2007), but
// are applied to velocities: a particle's predicted position is x + h·v, so to correct the
// prediction by Δ is to add Δ/h to its velocity. That way every kind of constraint sees what every
// other has done. integrate_positions() follows them. Before it, positions change only through
// set_final_velocity(), depenetration, and the impact or reset of a hexahedron.
struct Substep {
  const WorldSettings& settings;
  const Topology& topology;
  std::span<Vec3> position;
  std::span<Vec3> velocity;
  std::span<double> tension;               // accumulates the step's mean
  std::span<AttachmentState> attachments;  // likewise
  std::span<const double> inverse_mass;    // 0 for a pinned particle
  std::span<const Index> moving;           // the particles to advance
  const std::optional<MouseConstraint>& mouse;
  double h;                                 // s
  int count = 1;                            // of substeps in the step
  int index = 0;                            // of this one
  std::span<const ObjectControl> controls;  // empty if error control has made no object direct
  std::span<const double> link_offset;
  std::span<const std::uint8_t> sleeping_objects;  // a flag for each; empty if none sleeps
  std::span<Vec3> torques;                         // N·m in this substep, for each applied force
  ImpulseLog* log = nullptr;                       // null unless one is kept
  const BodySubstep* bodies = nullptr;             // null outside a step
  double offset_scale = 1;  // what is left of those offsets at the end of this substep

  [[nodiscard]] bool is_asleep(Index object) const {
    return !sleeping_objects.empty() && sleeping_objects[object] != 0;
  }

  // Whether it is a particle that a tap has yet to pour, or any other of a liquid that sleeps.
  [[nodiscard]] bool is_absent(Index particle) const {
    return inverse_mass[particle] == 0 && !topology.particles[particle].pinned &&
           topology.owner_of(particle).is(Matter::liquid);
  }

  [[nodiscard]] Link link_with_offset(Index id) const {
    Link link = topology.links[id];
    if (link_offset.empty()) return link;
    const double offset = offset_scale * link_offset[id];
    if (link.min_length > 0) link.min_length += offset;
    link.max_length += offset;
    return link;
  }

  // From a's predicted position to b's. Subtracting first keeps precision far from the origin.
  [[nodiscard]] Vec3 predicted_offset(Index a, Index b) const {
    return position[b] - position[a] + h * (velocity[b] - velocity[a]);
  }

  // Moves a particle's predicted position by w·correction. `correction` is an impulse × h, in kg·m.
  void apply_correction(Index particle, const Vec3& correction) const {
    velocity[particle] += correction * (inverse_mass[particle] / h);
  }

  // Changes a particle's velocity, but not its predicted position.
  void set_final_velocity(Index particle, const Vec3& new_velocity) const {
    position[particle] += h * (velocity[particle] - new_velocity);
    velocity[particle] = new_velocity;
  }

  // Records the force in a link during this substep.
  void report_tension(Index link, double newtons) const { tension[link] += newtons / count; }

  // The factor by which damping scales a velocity in one substep.
  [[nodiscard]] double decay() const { return portable::exp(-settings.damping * h); }
};

// A body's linear and angular velocity, or the difference of two bodies'.
struct Motion {
  Vec3 velocity{0};
  Vec3 angular_velocity{0};
};

// A body's inverse mass and inertia in this substep. All zero if it is static or asleep.
struct BodyMassData {
  double inverse_mass = 0;
  glm::dmat3 inverse_inertia{0};  // in the world's axes
  // Only if it has an attachment: its motion before the warm start of the joints and contacts,
  // which can take it far from any value that it will really have.
  Motion unconstrained;
  Index joint_count = 0;  // likewise: how many its articulation has
};

// What the rigid phases of a substep work on. Like the particles' phases, they change velocities.
struct BodySubstep {
  const WorldSettings& settings;
  const Topology& topology;
  std::span<BodyState> bodies;
  std::span<const BodyMassData> mass_data;
  double h;       // s
  int count = 1;  // of substeps in the step
  JointedBodies* joints = nullptr;
  ImpulseLog* log = nullptr;  // as in Substep

  // `arm` runs from the centre of mass, in the world's axes.
  [[nodiscard]] Vec3 velocity_at(Index body, const Vec3& arm) const {
    return bodies[body].velocity + cross(bodies[body].angular_velocity, arm);
  }

  void apply_impulse(Index body, const Vec3& arm, const Vec3& impulse) const {
    if (mass_data[body].inverse_mass == 0) return;  // several threads may share a static body
    bodies[body].velocity += mass_data[body].inverse_mass * impulse;
    bodies[body].angular_velocity += mass_data[body].inverse_inertia * cross(arm, impulse);
  }
};

}  // namespace taut
