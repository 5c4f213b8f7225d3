#include "physics/rigid/joints/joint_rows.hpp"

#include <algorithm>
#include <numbers>

namespace taut {
namespace {

// A quarter of a swing in each substep, 300 Hz by default, is as stiff as the iteration can follow.
constexpr double swings_per_substep = 0.25;
constexpr double damping_ratio = 2;

// How many times more easily a point may give by turning its body than by shifting it, before the
// joint is made stiffer to match. The end of a rod gives 3 times more easily.
constexpr double usual_leverage = 16;

// The share of a row's response below which the rows before it have already fixed it.
constexpr double redundant = 1e-12;

constexpr BodyYield world_yield;

}  // namespace

JointSoftness::JointSoftness(double h) {
  const double omega = 2 * std::numbers::pi * swings_per_substep / h;
  rate = omega / (2 * damping_ratio + h * omega);
  leak = 1 / (1 + h * omega * (2 * damping_ratio + h * omega));
}

void JointRows::clear(double h) {
  held_ = count_ = drive_count_ = slots_ = 0;
  if (h != h_) softness_ = JointSoftness(h);
  h_ = h;
}

void JointRows::hold(const Coordinate& coordinate) {
  rows_[count_++] = coordinate;
  slots_ = held_ = count_;
}

void JointRows::free(const Coordinate& coordinate) {
  // The one before need not be solved if nothing drives it.
  if (count_ > held_ && (drive_count_ == 0 || drives_[drive_count_ - 1].row + 1U < count_))
    --count_;
  rows_[count_++] = coordinate;
}

void JointRows::add(Drive drive) {
  drive.row = static_cast<std::uint8_t>(count_ - 1);
  drive.slot = static_cast<std::uint8_t>(slots_);
  drives_[drive_count_++] = drive;
}

void JointRows::spring(const JointSpring& spring) {
  if (spring.stiffness > 0 || spring.damping > 0) {
    add({.kind = Drive::Kind::spring,
         .speed = (spring.rest - rows_[count_ - 1].value) / h_,
         .stiffness = spring.stiffness,
         .damping = spring.damping});
  }
  ++slots_;
}

void JointRows::motor(const JointMotor& motor) {
  if (motor.effort > 0) add({.speed = motor.speed, .low = -motor.effort, .high = motor.effort});
  ++slots_;
}

void JointRows::stops(const JointLimits& limits) {
  const double value = rows_[count_ - 1].value;
  stop(value - limits.low, 1);
  stop(limits.high - value, -1);
}

// A stop pushes only toward `side`. While open, it lets the coordinate close the gap in one substep
// and no more, so nothing passes it however fast.
void JointRows::stop(double gap, double side) {
  if (gap < infinity) {
    const double fastest = fastest_on(rows_[count_ - 1]);
    add({.kind = gap > 0 ? Drive::Kind::open_stop : Drive::Kind::pressed_stop,
         .speed = side * (gap > 0 ? -gap / h_ : std::min(-gap * softness_.rate, fastest)),
         .low = side > 0 ? 0 : -infinity,
         .high = side > 0 ? infinity : 0});
  }
  ++slots_;
}

void JointRows::finish(const BodySubstep& substep, const Joint& joint, JointState& state) {
  count_ = drive_count_ == 0 ? held_ : drives_[drive_count_ - 1].row + 1U;

  const BodyYield& a = substep.yields[joint.a];
  const BodyYield& b = joint.b == no_index ? world_yield : substep.yields[joint.b];
  double most_yield = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    const Vec3 velocity = rows_[i].linear * (a.inverse_mass + b.inverse_mass);
    const Vec3 spin_a = a.inverse_inertia * rows_[i].turn_a;
    const Vec3 spin_b = b.inverse_inertia * rows_[i].turn_b;
    for (std::size_t j = 0; j <= i; ++j) {
      response_[i][j] = h_ * (dot(rows_[j].linear, velocity) + dot(rows_[j].turn_a, spin_a) +
                              dot(rows_[j].turn_b, spin_b));
    }
    if (rows_[i].linear != Vec3(0)) most_yield = std::max(most_yield, response_[i][i]);
  }
  // The softness goes with K, so a small body on a long arm would otherwise hardly be held.
  const double usual_yield = usual_leverage * h_ * (a.inverse_mass + b.inverse_mass);
  leak_ = softness_.leak * (most_yield > usual_yield ? usual_yield / most_yield : 1);
  lone_yield_ = a.inverse_mass > 0 && b.inverse_mass > 0 ? 0 : a.inverse_mass + b.inverse_mass;
  eliminate();

  // A drive that has been weakened or taken away must not start from what it once gave.
  std::size_t slot = held_;
  for (std::size_t i = 0; i < drive_count_; ++i, ++slot) {
    const Drive& drive = drives_[i];
    for (; slot < drive.slot; ++slot) state.impulses[slot] = 0;
    state.impulses[slot] = std::clamp(state.impulses[slot], drive.low, drive.high);
  }
  for (; slot < slots_; ++slot) state.impulses[slot] = 0;
}

void JointRows::eliminate() {
  for (std::size_t i = 0; i < count_; ++i) {
    Column& row = response_[i];
    const double whole = row[i];
    const std::size_t before = std::min(i, held_);
    Column scaled;  // this row of L·D
    for (std::size_t j = 0; j < before; ++j) {
      scaled[j] = row[j];
      for (std::size_t k = 0; k < j; ++k) scaled[j] -= scaled[k] * response_[j][k];
      row[j] = scaled[j] * inverse_pivot_[j];
    }
    for (std::size_t j = before; j <= i; ++j) {
      for (std::size_t k = 0; k < before; ++k) row[j] -= scaled[k] * response_[j][k];
      response_[j][i] = row[j];
    }
    inverse_pivot_[i] = row[i] > redundant * whole ? 1 / row[i] : 0;
  }
}

}  // namespace taut
