#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "physics/model/world.hpp"

namespace taut {

// How a figure moves its limbs while a trajectory carries its root.
class Gait {
 public:
  virtual ~Gait() = default;

  Vec3 forward{0, 0, 1};  // the way that it faces at the start

  struct Progress {
    double distance = 0;  // m covered
    double pace = 0;      // from 0, standing, to 1, in full stride
  };

  // How far its root is below the trajectory, in m.
  [[nodiscard]] virtual double sinking(const Progress& progress) const = 0;

  // Sets its joints' poses for a substep of length h.
  virtual void pose(const Progress& from, const Progress& to, double h,
                    std::span<JointState> joints) const = 0;
};

// Moves pins or a static body kinematically along a smooth curve, whatever is in the way. Their
// position is a function of time alone: where they were built, plus offset_at().
struct KinematicTrajectory {
  enum class Repeat : std::uint8_t { back_and_forth, loop, once };

  // The curve starts at no offset, and passes through each of `offsets`.
  KinematicTrajectory(std::span<const Vec3> offsets, Repeat repeat);

  std::vector<Index> particles;
  Index body = no_index;
  Index object = 0;
  // If there is one, the body also turns about y to face the way that it goes.
  std::shared_ptr<const Gait> gait;

  // A cycle is a round trip, or the one way of `once`.
  [[nodiscard]] Vec3 offset_at(double cycles) const;
  [[nodiscard]] double distance_at(double cycles) const;   // m covered in all, along the chords
  [[nodiscard]] Vec3 offset_along(double fraction) const;  // from 0 to 1, over the whole curve
  [[nodiscard]] double max_speed(const Topology& topology) const;  // m/s, an upper bound

 private:
  struct Knot {
    Vec3 offset{0};
    Vec3 tangent{0};
    double distance = 0;  // m, along the chords
  };

  std::vector<Knot> knots_;
  Repeat repeat_;
};

// Whether a trajectory moves anything in the coming step.
bool moves_in_step(const World& world, const KinematicTrajectory& trajectory);

// Calls visit(particle) for each pin that a trajectory or the step's inputs move.
void for_each_kinematic_pin(const Topology& topology, const State& state, const auto& visit) {
  for (const auto& trajectory : topology.trajectories) {
    for (const Index pin : trajectory->particles) visit(pin);
  }
  for (const StepInputs::PinMove& move : state.inputs.pins) visit(move.particle);
}

// Whether one moves a particle or a body. The other is no_index.
bool is_on_trajectory(const Topology& topology, Index particle, Index body);

// m/s: a bound for any point of a kinematic body in this step, once it has its velocity.
double kinematic_speed(const Topology& topology, Index body, const BodyState& state);

// Gives each kinematic particle and body the velocity that puts it on its trajectory, or on the way
// to its target, at the end of the substep after `substeps_done`. Its contacts and attachments read
// that velocity.
void set_kinematic_velocities(World& world, int substeps_done);

// Integrates their positions with that velocity, as the solvers do for the rest.
void integrate_kinematic(World& world);

// Wakes the bodies that a moving kinematic body may hit in this step, or is jointed to.
void wake_around_kinematic(World& world);

}  // namespace taut
