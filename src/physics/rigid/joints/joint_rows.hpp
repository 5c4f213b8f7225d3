#pragma once

#include <array>
#include <cstdint>

#include "physics/rigid/body_substep.hpp"
#include "physics/rigid/joints/joint_frames.hpp"

namespace taut {

// JointState::impulses holds each row's impulse divided by h, a force, so that it still suits when
// h changes. The last two places are kept for other uses.
inline constexpr std::size_t axle_slot = 16;   // the torque in a solid axle
inline constexpr std::size_t angle_slot = 17;  // a hinge's angle, with its whole turns

// A constraint made a stiff, damped spring of frequency ω and damping ratio ζ, whatever its mass m
// (Catto 2024). With s = hω(2ζ + hω), an error C and a rate u, its impulse λ changes by
//   Δλ = -(1 - leak)·m·(u + rate·C) - leak·λ,     rate = ω/(2ζ + hω),     leak = 1/(1 + s).
struct JointSoftness {
  explicit JointSoftness(double h);

  double rate;  // 1/s
  double leak;
};

// The equations of one joint in one pose. Each coordinate is either held at zero or left free, to
// be acted on by drives: springs, motors and stops.
//
// They are solved together. With J the coordinates' rates and M the bodies' masses, impulses change
// the rates by K·Δλ, where K = J·M⁻¹·Jᵀ. Gaussian elimination of the held rows satisfies those
// exactly, and leaves in the rest of K the mass that each free coordinate has *with the joint
// holding*: a door's about its hinge, not about its centre. The drives are relaxed against that.
class JointRows {
 public:
  // Describing: clear; hold, all before the first free; free, each followed by its drives; finish.
  // A joint must make the same calls in every pose, since their order gives each its slot.
  void clear(double h);
  void hold(const Coordinate& coordinate);
  void free(const Coordinate& coordinate);
  void spring(const JointSpring& spring);
  void motor(const JointMotor& motor);
  void friction(double effort) { motor({.speed = 0, .effort = effort}); }
  void stops(const JointLimits& limits);
  void finish(const BodySubstep& substep, const Joint& joint, JointState& state);

  // The error that the soft pass mends at `speed`.
  [[nodiscard]] double error_at(double speed) const { return speed / softness_.rate; }

  void warm_start(const BodySubstep& substep, const Joint& joint, const JointState& state) const;
  void solve(const BodySubstep& substep, const Joint& joint, JointState& state, Pass pass) const;
  void calm_if_wrenched(const BodySubstep& substep, const Joint& joint, JointState& state) const;
  // Whether the joint is visibly apart, or about to be, and still widening.
  [[nodiscard]] bool opening(const BodySubstep& substep, const Joint& joint) const;
  [[nodiscard]] Vec3 force(const JointState& state) const;  // N on a

 private:
  static constexpr std::size_t max_rows = 8;
  static constexpr std::size_t max_drives = 10;
  using Column = std::array<double, max_rows>;

  // A stop that finds itself passed, as when its slider is moved, pushes back no faster than this.
  static constexpr double fastest_push = 3;   // m/s
  static constexpr double fastest_turn = 30;  // rad/s
  static double fastest_on(const Coordinate& row) {
    return row.linear == Vec3(0) ? fastest_turn : fastest_push;
  }

  // Strives for the rate `speed` with a force in [low, high]. For a spring, that is the rate which
  // would bring it to rest in one substep.
  struct Drive {
    enum class Kind : std::uint8_t { spring, motor, open_stop, pressed_stop };

    Kind kind = Kind::motor;
    std::uint8_t row = 0;
    std::uint8_t slot = 0;
    double speed = 0;
    double low = -infinity;
    double high = infinity;
    double stiffness = 0;  // of a spring
    double damping = 0;
  };

  void add(Drive drive);
  void stop(double gap, double side);
  void eliminate();
  [[nodiscard]] Column forces(const JointState& state) const;
  [[nodiscard]] double drive_change(const Drive& drive, double rate, double force, Pass pass) const;
  [[nodiscard]] double damping_of(const Drive& spring) const;
  [[nodiscard]] double leak_under_load(const BodyState& a, const BodyState& b,
                                       const JointState& state) const;
  [[nodiscard]] Column leaked_rates(const JointState& state, double leak) const;
  [[nodiscard]] Column mending_rates(const Column& leaked, double leak) const;
  // Returns whether there were three.
  bool solve_three_springs(JointState& state, double leak, Column& rate, Column& change) const;
  void apply(const BodySubstep& substep, const Joint& joint, const Column& forces) const;

  std::size_t held_ = 0;
  std::size_t count_ = 0;
  std::size_t drive_count_ = 0;
  std::size_t slots_ = 0;
  double h_ = 1;
  JointSoftness softness_{1};
  double leak_ = 0;        // of the held rows
  double lone_yield_ = 0;  // 1/kg, if only one of the bodies moves
  std::array<Coordinate, max_rows> rows_{};
  std::array<Drive, max_drives> drives_{};
  // h·K, the rates that forces add in a substep. Once eliminated, the held columns are those of L
  // in L·D·Lᵀ, with D on the diagonal, and the free block is what is left.
  std::array<Column, max_rows> response_{};
  Column inverse_pivot_{};  // 0 for a row that nothing can move
};

}  // namespace taut
