#include "physics/constraints/joints/joint_rows.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace taut {
namespace {

double correction_speed(bool angular) {
  return angular ? tolerances.joint_angular_stabilisation_speed
                 : tolerances.joint_stabilisation_speed;
}

// J₁·M⁻¹·J₂ᵀ
double response(const JacobianRow& first, const JacobianRow& second, const BodyMassData& a,
                const BodyMassData& b) {
  const auto of = [](const BodyMassData& body, const Vec6& u, const Vec6& v) {
    return body.inverse_mass * dot(u.linear(), v.linear()) +
           dot(u.angular(), body.inverse_inertia * v.angular());
  };
  return of(a, first.a, second.a) + of(b, first.b, second.b);
}

// How much of an error a row may push against. A limit pushes one way only.
double correctable_error(const ConstraintRow& row, double error) {
  return std::max(row.low < 0 ? error : 0, row.high > 0 ? -error : 0);
}

}  // namespace

void JointRows::reset(double h, const Regularisation& regularisation, const BodyMassData& of_a,
                      const BodyMassData& of_b) {
  h_ = h;
  inverse_h_ = 1 / h;
  regularisation_ = regularisation;
  mass_a_ = &of_a;
  mass_b_ = &of_b;
  declared_ = 0;
  released_ = false;
  has_slack_ = true;
  rows_.clear();
  models_.clear();
}

void JointRows::declare(const RowModel& model, double low, double high) {
  ++declared_;
  models_.emplace_back(model).slot = static_cast<std::uint8_t>(slot_);
  rows_.push_back({.compliance = rigid_compliance(model), .low = low, .high = high});
}

void JointRows::declare_equality(bool angular, double speed) {
  declare({.kind = RowModel::Kind::equality,
           .angular = angular,
           .weight = 1,
           .correction_speed = speed > 0 ? speed : correction_speed(angular)});
}

void JointRows::declare_limit(bool angular, Side side) {
  declare({.kind = RowModel::Kind::limit,
           .angular = angular,
           .weight = 1,
           .correction_speed = correction_speed(angular)},
          side == Side::above ? 0 : -infinity, side == Side::above ? infinity : 0);
}

void JointRows::declare_spring(bool angular, const JointSpring& spring) {
  declare({.kind = RowModel::Kind::spring,
           .angular = angular,
           .stiffness = spring.stiffness,
           .damping = spring.damping,
           .theta = 1});
}

// A motor's angle is not followed: it may turn too far in a substep to be told from the pose.
void JointRows::declare_motor(bool angular, const JointMotor& motor) {
  declare({.kind = RowModel::Kind::motor,
           .angular = angular,
           .weight = angular ? 0.0 : 1.0,
           .speed = motor.speed},
          -motor.effort, motor.effort);
  rows_.back().force_slack = motor.effort;
  rows_.back().rate_slack =
      angular ? tolerances.joint_sticking_speed : tolerances.joint_sticking_speed / 10;
}

// Friction opposes the rotation as a whole, with f = -effort·rate/speed on each axis. That is
// explicit while it could not stop the joint in a substep, which spares the factorisation three
// rows. Slower than that it is implicit, a damper, until the joint sticks.
void JointRows::set_shared_friction(ConstraintRow& row, double effort, double rate,
                                    double speed) const {
  if (speed >
      tolerances.joint_sticking_speed + 2 * effort * regularisation_.angular_velocity_per_torque) {
    row.low = row.high = -effort * rate / speed;
    row.set_bound(Bound::low);
    return;
  }
  if (speed > tolerances.joint_sticking_speed || row.low == row.high) row.set_bound(Bound::none);
  row.low = -effort;
  row.high = effort;
  row.compliance =
      regularisation_.angular + (speed > tolerances.joint_sticking_speed ? speed / effort : 0);
}

void JointRows::load(std::span<const double> forces) {
  for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].warm_start(forces[models_[i].slot]);
}

void JointRows::store(std::span<double> forces) const {
  for (std::size_t i = 0; i < rows_.size(); ++i) forces[models_[i].slot] = rows_[i].force;
}

void JointRows::save_forces() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    models_[i].saved_force = rows_[i].force;
    models_[i].saved_bound = rows_[i].bound;
    models_[i].saved_compliance = rows_[i].compliance;
  }
}

void JointRows::restore_forces() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (models_[i].kind != RowModel::Kind::across_rod && !released_) {
      rows_[i].force = models_[i].saved_force;
      rows_[i].compliance = models_[i].saved_compliance;
      rows_[i].set_bound(models_[i].saved_bound);
    } else {
      rows_[i].force = 0;
    }
  }
}

// At rest a spring obeys Hooke's law whatever θ is. θ = 0 loses no energy but is stable only for a
// slow spring, and θ = 1 is the reverse, so θ rises with (ωh)² = k·h²·w. Here w is the coordinate's
// inverse mass with the joint's equalities holding: a door's about its hinge, not about its centre.
void JointRows::choose_theta() {
  if (std::ranges::find(models_, RowModel::Kind::spring, &RowModel::kind) == models_.end()) return;
  // Made orthogonal by Gram–Schmidt, each with its w.
  std::array<std::pair<JacobianRow, double>, 6> equalities;
  std::size_t count = 0;
  constexpr double max_strictness = 1000;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    RowModel& model = models_[i];
    if (model.kind != RowModel::Kind::equality && model.kind != RowModel::Kind::spring) continue;
    JacobianRow own = rows_[i].jacobian;
    for (const auto& [other, other_w] : std::span(equalities).first(count)) {
      const double projection = response(own, other, *mass_a_, *mass_b_) / other_w;
      own = {own.a - projection * other.a, own.b - projection * other.b};
    }
    const double w = response(own, own, *mass_a_, *mass_b_);
    if (model.kind == RowModel::Kind::equality) {
      equalities[count++] = {own, w + rows_[i].compliance * inverse_h_};
      continue;
    }
    model.theta = std::min(1.0, model.stiffness * h_ * h_ * w);
    if (model.weight > 0) model.weight = model.theta;
    // An error C puts the energy ½k·C² into it.
    model.strictness = std::clamp(h_ * std::sqrt(model.stiffness * w), 1.0, max_strictness);
    rows_[i].compliance =
        rigid_compliance(model) + 1 / (model.damping + model.theta * model.stiffness * h_);
  }
}

// A rod's tension T resists its rotation, with the geometric stiffness T/l between its ends. A rod
// has no inertia for GeometricStiffness to raise, so what h²·T/l has over the mass at its ends
// becomes a damper across it (Andrews, Teichmann and Kry 2017).
bool JointRows::raise_rod_damping(double margin) {
  if (released_ || models_.back().kind != RowModel::Kind::across_rod) return false;
  const std::span across = std::span(rows_).last(3);
  double tension = 0;
  for (const ConstraintRow& row : std::span(rows_).first(rows_.size() - 3)) tension += row.force;
  double w = 0;
  for (const ConstraintRow& row : across)
    w += response(row.jacobian, row.jacobian, *mass_a_, *mass_b_);
  const double of_mass = inverse_h_ / w;  // N·s/m
  const double needed = std::max(h_ * std::abs(tension) / models_.back().value, of_mass);
  if (needed <= margin * (of_mass + models_.back().damping)) return false;
  const double damping = models_.back().damping = needed - of_mass;
  for (ConstraintRow& row : across) {
    row.high = damping > 0 ? infinity : 0;
    row.low = -row.high;
    row.set_bound(damping > 0 ? Bound::none : Bound::low);
    row.compliance = regularisation_.linear + (damping > 0 ? 1 / damping : 0);
  }
  return true;
}

void JointRows::update_rod_damping() {
  if (!raise_rod_damping(0)) return;
  // A damper needs no warm start.
  for (ConstraintRow& row : std::span(rows_).last(3)) row.force = 0;
}

void JointRows::release() {
  released_ = true;
  for (ConstraintRow& row : rows_) {
    row.low = row.high = 0;
    row.set_bound(Bound::low);
  }
}

Vec6 JointRows::wrench() const {
  Vec3 force(0);
  Vec3 moment(0);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const ConstraintRow& row = rows_[i];
    if (models_[i].angular) {
      moment += row.force * row.jacobian.a.angular();
    } else {
      force += row.force * row.jacobian.a.linear();
    }
  }
  return {force, moment};
}

// A limit is speculative: until it is reached, it lets its coordinate close the gap in one substep
// and no more. So nothing passes it, however fast.
inline void JointRows::set_target(RowModel& model, ConstraintRow& row) const {
  if (model.kind == RowModel::Kind::equality || model.kind == RowModel::Kind::limit) {
    const double max_correction = h_ * model.correction_speed;
    const double correction =
        std::min(std::max(model.value, row.high > 0 ? -max_correction : -infinity),
                 row.low < 0 ? max_correction : infinity);
    model.target_value = model.value - correction;
    row.target = -correction * inverse_h_ - model.curvature;
  } else if (model.kind == RowModel::Kind::spring) {
    row.target = -model.stiffness * (model.value + model.theta * h_ * model.curvature) /
                 (model.damping + model.theta * model.stiffness * h_);
  } else {
    row.target = model.speed - model.curvature;
  }
}

double JointRows::set_predicted_targets(const Vec6& a, const Vec6& b, double size) {
  const double per_size = 1 / size;
  double largest = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    RowModel& model = models_[i];
    ConstraintRow& row = rows_[i];
    if (model.weight > 0) {
      const double curvature =
          (model.predicted - model.value) * inverse_h_ - row.jacobian.rate(a, b);
      const double change = std::abs(curvature - std::exchange(model.curvature, curvature));
      if (row.active() ||
          (model.kind == RowModel::Kind::limit && correctable_error(row, model.predicted) > 0)) {
        largest = std::max(largest, model.weight * change * (model.angular ? 1 : per_size));
      }
    } else {
      model.curvature = 0;
    }
    set_target(model, row);
  }
  return h_ * largest;
}

void JointRows::set_linear_targets() {
  for (RowModel& model : models_) model.curvature = 0;
  set_targets();
}

double JointRows::bias(std::size_t row) const {
  const RowModel& model = models_[row];
  if (model.kind == RowModel::Kind::motor) return -model.curvature;
  if (model.kind != RowModel::Kind::equality && model.kind != RowModel::Kind::limit) return 0;
  return (model.target_value - model.value) * inverse_h_ - model.curvature;
}

// A limit whose force passes smoothly through zero may pull for one substep before it releases.
void JointRows::before_integration(const Vec6& a, const Vec6& b) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    RowModel& model = models_[i];
    ConstraintRow& row = rows_[i];
    if (model.kind == RowModel::Kind::limit && has_slack_) row.force_slack = std::abs(row.force);
    if (model.weight == 0 && model.kind != RowModel::Kind::spring) continue;
    const double rate = row.jacobian.rate(a, b);
    model.extrapolated = model.value + h_ * rate;
    if (model.kind == RowModel::Kind::motor)
      model.target_value = model.extrapolated + h_ * model.curvature;
    if (model.kind != RowModel::Kind::spring) continue;
    model.rate = rate;
    if (model.theta == 0) continue;
    // Where its force law would give the force that was found.
    model.target_value =
        model.value -
        (model.value + (row.force + model.damping * rate) / model.stiffness) / model.theta;
  }
}

// The deflection of a spring or a motor is no error.
void JointRows::record_correction(const Vec6& a, const Vec6& b, double fraction) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    RowModel& model = models_[i];
    if (model.kind != RowModel::Kind::spring && model.kind != RowModel::Kind::motor) continue;
    model.target_value = model.value + h_ * rows_[i].jacobian.rate(a, b) -
                         (1 - fraction) * (model.value - model.target_value);
  }
}

void JointRows::update_curvature() {
  for (RowModel& model : models_)
    model.curvature = model.weight > 0 ? (model.value - model.extrapolated) * inverse_h_ : 0;
}

void JointRows::set_targets() {
  for (std::size_t i = 0; i < rows_.size(); ++i) set_target(models_[i], rows_[i]);
}

bool JointRows::has_error(double tolerance, double size) const {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const RowModel& model = models_[i];
    if (model.correction_speed > 0 &&
        correctable_error(rows_[i], model.value) > tolerance * (model.angular ? 1 : size)) {
      return true;
    }
  }
  return false;
}

void JointRows::drop_slack() {
  has_slack_ = false;
  for (ConstraintRow& row : rows_) row.force_slack = row.rate_slack = 0;
}

// A saturated motor has no target position.
inline double JointRows::position_error(const RowModel& model, const ConstraintRow& row) {
  return model.kind == RowModel::Kind::motor && !row.active()
             ? 0
             : model.weight * (model.value - model.target_value);
}

double JointRows::error(double size) const {
  constexpr double max_excess = 1e-4;  // so that a large error counts as what it is
  double linear = 0;
  double angular = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const RowModel& model = models_[i];
    const double error = correctable_error(rows_[i], position_error(model, rows_[i]));
    const double counted = std::min(model.strictness * error, error + max_excess);
    double& largest = model.angular ? angular : linear;
    largest = std::max(largest, counted);
  }
  return std::max(angular, linear / size);
}

// A stiff spring hardly deflects here, since that would add energy.
void JointRows::set_correction_targets(const Vec6& a, const Vec6& b, double fraction) {
  // Of its compliance, so that it still deflects before a joint does.
  constexpr double min_kept = 1e-3;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    ConstraintRow& row = rows_[i];
    if (models_[i].kind == RowModel::Kind::motor && !row.active()) {
      row.force = row.bounded_force();
      row.target = row.bound == Bound::low ? -infinity : infinity;  // so that it stays at its bound
    } else {
      if (models_[i].kind == RowModel::Kind::spring) {
        const double kept = std::max(1 - models_[i].weight, min_kept);
        row.compliance = std::max(rigid_compliance(models_[i]), kept * row.compliance);
      }
      row.target = row.jacobian.rate(a, b) + row.compliance * row.force -
                   fraction * position_error(models_[i], row) * inverse_h_;
    }
  }
}

// Only the change of force meets a rigid row's compliance here, so a steady load makes nothing
// creep. A spring has done its work, and resists what changes the rate that it left; in an impact,
// any rate.
void JointRows::set_velocity_targets(bool impact) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const RowModel& model = models_[i];
    ConstraintRow& row = rows_[i];
    if (model.kind == RowModel::Kind::spring) {
      row.target = (impact ? 0 : model.rate) + row.compliance * row.force;
      continue;
    }
    double rate = model.kind == RowModel::Kind::motor ? model.speed : 0;
    if (model.kind == RowModel::Kind::limit && correctable_error(row, model.value) <= 0)
      rate = -model.value * inverse_h_;
    row.target = rate + rigid_compliance(model) * row.force;
  }
}

}  // namespace taut
