#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "physics/constraints/constraint_row.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// One coordinate C of a joint, in m or rad, with its Jacobian row.
struct JointCoordinate {
  double value = 0;
  JacobianRow jacobian;
  bool angular = false;
  bool exact = true;  // whether J·V is the rate of `value`, or nearly
};

// The rows of one joint, and the model of each: the condition on its coordinate C over a substep.
//
//   equality   C ends at zero
//   limit      C ends on its own side of zero, and the force only pushes
//   spring     f = -k·(C + θ·ΔC) - c·J·V
//   motor      ΔC = h·speed, with a bounded force; friction is a motor at no speed
//
// Over a substep ΔC = h·(J·V + curvature), where the curvature is what the linear estimate misses.
// For a bob on an arm r it is h·v²/2r.
//
// `a` and `b` below are the two bodies' velocities. An error is returned in rad, or in m over
// `size`.
class JointRows {
 public:
  // The compliances of rigid rows, in (m/s)/N and (rad/s)/(N·m).
  struct Regularisation {
    double linear = 0;
    double angular = 0;
    // The most that a torque adds to the joint's ω in a substep.
    double angular_velocity_per_torque = 0;
  };

  enum class Side : std::uint8_t { above, below };

  // Forgets all rows. The two bodies' mass data must stay where they are until the next call.
  void reset(double h, const Regularisation& regularisation, const BodyMassData& of_a,
             const BodyMassData& of_b);

  // To describe a pose: rewind, and then make the same calls as in every other pose, equalities
  // first. Their order gives each row its slot in the saved forces. Of a predicted pose only the
  // values are kept; these calls are inlined so that its Jacobians are not even worked out.
  void rewind(std::size_t first_slot, bool predicting) {
    next_ = 0;
    slot_ = first_slot;
    predicting_ = predicting;
  }

  // An error that a substep starts with is corrected no faster than `speed`.
  [[gnu::always_inline]] void equality(const JointCoordinate& coordinate, double speed = 0) {
    if (is_new()) declare_equality(coordinate.angular, speed);
    update(coordinate, 0);
  }

  [[gnu::always_inline]] void limit(const JointCoordinate& coordinate, double at, Side side) {
    if (std::abs(at) == infinity) return skip(1);
    if (is_new()) declare_limit(coordinate.angular, side);
    update(coordinate, at);
  }

  [[gnu::always_inline]] void limits(const JointCoordinate& coordinate, const JointLimits& limits) {
    limit(coordinate, limits.low, Side::above);
    limit(coordinate, limits.high, Side::below);
  }

  [[gnu::always_inline]] void spring(const JointCoordinate& coordinate, const JointSpring& spring) {
    if (spring.stiffness == 0 && spring.damping == 0) return skip(1);
    if (is_new()) declare_spring(coordinate.angular, spring);
    models_[next_].weight = coordinate.exact ? models_[next_].theta : 0;
    update(coordinate, spring.rest);
  }

  [[gnu::always_inline]] void motor(const JointCoordinate& coordinate, const JointMotor& motor) {
    if (motor.effort == 0) return skip(1);
    if (is_new()) declare_motor(coordinate.angular, motor);
    update(coordinate, 0);
  }

  [[gnu::always_inline]] void friction(const JointCoordinate& coordinate, double effort) {
    motor(coordinate, {.speed = 0, .effort = effort});
  }

  // On one of three axes: the joint rotates at `rate` about this one, and at `speed` in all.
  [[gnu::always_inline]] void shared_friction(const JointCoordinate& coordinate, double effort,
                                              double rate, double speed) {
    friction(coordinate, effort);
    if (effort > 0 && !predicting_) set_shared_friction(rows_[next_ - 1], effort, rate, speed);
  }

  // One of the three last rows of a rod of this length: see raise_rod_damping().
  [[gnu::always_inline]] void across_rod(const JacobianRow& jacobian, double length) {
    if (is_new()) declare({.kind = RowModel::Kind::across_rod}, 0, 0);
    update({.value = length, .jacobian = jacobian}, 0);
  }

  void skip(std::size_t slots) { slot_ += slots; }

  // The warm start, by slot.
  void load(std::span<const double> forces);
  void store(std::span<double> forces) const;

  // For a solve whose forces are not to be kept.
  void save_forces();
  void restore_forces();

  // Sets the springs' θ for the bodies' masses.
  void choose_theta();

  // Raises a rod's geometric stiffness to suit its tension, if that is more than `margin` times as
  // much. Returns whether it did.
  bool raise_rod_damping(double margin);
  // The same, up or down, between solves.
  void update_rod_damping();

  // Before integration, the targets are those of the models: with the curvature of the last
  // substep; with that of the pose which `a` and `b` were predicted to give, returning how much
  // that changed a target; or with none.
  void set_targets();
  double set_predicted_targets(const Vec6& a, const Vec6& b, double size);
  void set_linear_targets();

  // The part of a row's target that corrects position.
  [[nodiscard]] double bias(std::size_t row) const;

  // Call these before and after integration.
  void before_integration(const Vec6& a, const Vec6& b);
  void update_curvature();

  // Whether an equality or a limit is in error by more than that, in its present pose.
  [[nodiscard]] bool has_error(double tolerance, double size) const;

  // From now on no change of the active set may wait: a step's end forgets those that do.
  void drop_slack();

  // After integration: how far a coordinate is from its target value; the targets that would
  // correct `fraction` of that in one more substep; and a record of the velocity that was found for
  // it.
  [[nodiscard]] double error(double size) const;
  void set_correction_targets(const Vec6& a, const Vec6& b, double fraction);
  void record_correction(const Vec6& a, const Vec6& b, double fraction);

  // Targets that move nothing further than the models allow, and correct no error.
  void set_velocity_targets(bool impact);

  // Disables all rows permanently. The next solve removes their forces.
  void release();
  [[nodiscard]] bool released() const { return released_; }

  // N on a, and N·m on a about the anchor.
  [[nodiscard]] Vec6 wrench() const;

  [[nodiscard]] std::span<ConstraintRow> rows() { return rows_; }

 private:
  struct RowModel {
    enum class Kind : std::uint8_t { equality, limit, spring, motor, across_rod };

    Kind kind = Kind::equality;
    bool angular = false;
    std::uint8_t slot = 0;
    double weight = 0;  // how much an error in C counts: 1, a spring's θ, or 0 if only rates matter
    double correction_speed = 0;  // of an equality or a limit
    double speed = 0;             // of a motor
    double stiffness = 0;         // these five of a spring
    double damping = 0;
    double theta = 0;
    double strictness = 1;  // how many times smaller than others its errors must be
    double rate = 0;        // in the last integration

    double value = 0;         // C
    double predicted = 0;     // C in the predicted pose
    double extrapolated = 0;  // C + h·J·V, before integration
    double target_value = 0;  // where C is meant to end
    double curvature = 0;

    double saved_force = 0;
    double saved_compliance = 0;
    Bound saved_bound = Bound::none;
  };

  [[nodiscard]] bool is_new() const { return next_ == declared_; }
  void declare(const RowModel& model, double low = -infinity, double high = infinity);
  void declare_equality(bool angular, double speed);
  void declare_limit(bool angular, Side side);
  void declare_spring(bool angular, const JointSpring& spring);
  void declare_motor(bool angular, const JointMotor& motor);

  [[gnu::always_inline]] void update(const JointCoordinate& coordinate, double zero) {
    if (predicting_) {
      models_[next_].predicted = coordinate.value - zero;
    } else {
      models_[next_].value = coordinate.value - zero;
      rows_[next_].jacobian = coordinate.jacobian;
    }
    ++next_;
    ++slot_;
  }

  void set_shared_friction(ConstraintRow& row, double effort, double rate, double speed) const;
  void set_target(RowModel& model, ConstraintRow& row) const;
  [[nodiscard]] static double position_error(const RowModel& model, const ConstraintRow& row);
  [[nodiscard]] double rigid_compliance(const RowModel& model) const {
    return model.angular ? regularisation_.angular : regularisation_.linear;
  }

  double h_ = 1;
  double inverse_h_ = 1;
  Regularisation regularisation_;
  const BodyMassData* mass_a_ = nullptr;
  const BodyMassData* mass_b_ = nullptr;
  std::size_t declared_ = 0;
  std::size_t next_ = 0;
  std::size_t slot_ = 0;
  bool predicting_ = false;
  bool released_ = false;
  bool has_slack_ = true;
  std::vector<ConstraintRow> rows_;
  std::vector<RowModel> models_;  // for each row
};

}  // namespace taut
