#include "physics/rigid/joints/joint_rows.hpp"

#include <algorithm>
#include <numbers>

namespace taut {
namespace {

// A quarter of a swing in each substep, 300 Hz by default, is as stiff as the iteration can follow.
constexpr double swings_per_substep = 0.25;
constexpr double damping_ratio = 2;

// A stop that finds itself passed, as when its slider is moved, pushes back no faster than this.
constexpr double fastest_push = 3;   // m/s
constexpr double fastest_turn = 30;  // rad/s

// How many times more easily a point may give by turning its body than by shifting it, before the
// joint is made stiffer to match. The end of a rod gives 3 times more easily.
constexpr double usual_leverage = 16;

// The share of a row's response below which the rows before it have already fixed it.
constexpr double redundant = 1e-12;

constexpr BodyState world_state;
constexpr BodyYield world_yield;

double fastest_on(const Coordinate& row) {
  return row.linear == Vec3(0) ? fastest_turn : fastest_push;
}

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

JointRows::Column JointRows::forces(const JointState& state) const {
  Column forces{};
  std::copy_n(state.impulses.begin(), held_, forces.begin());
  for (std::size_t i = 0; i < drive_count_; ++i) {
    forces[drives_[i].row] += state.impulses[drives_[i].slot];
  }
  return forces;
}

Vec3 JointRows::force(const JointState& state) const {
  const Column all = forces(state);
  Vec3 sum(0);
  for (std::size_t i = 0; i < count_; ++i) sum += all[i] * rows_[i].linear;
  return sum;
}

bool JointRows::opening(const BodySubstep& substep, const Joint& joint) const {
  constexpr double visible = 1e-3;   // m
  constexpr double widening = 5e-5;  // m in a substep
  const BodyState& a = substep.bodies[joint.a];
  const BodyState& b = joint.b == no_index ? world_state : substep.bodies[joint.b];
  return std::any_of(rows_.begin(), rows_.begin() + held_, [&](const Coordinate& row) {
    if (row.linear == Vec3(0)) return false;
    const double next = std::abs(row.value + h_ * row.rate(a, b));
    return next > std::max(visible, std::abs(row.value) + widening);
  });
}

void JointRows::apply(const BodySubstep& substep, const Joint& joint, const Column& forces) const {
  Vec3 force(0);
  Vec3 torque_a(0);
  Vec3 torque_b(0);
  for (std::size_t i = 0; i < count_; ++i) {
    force += forces[i] * rows_[i].linear;
    torque_a += forces[i] * rows_[i].turn_a;
    torque_b += forces[i] * rows_[i].turn_b;
  }
  const auto push = [&](Index body, const Vec3& torque, double time) {
    if (body == no_index || substep.yields[body].inverse_mass == 0) return;
    substep.bodies[body].velocity += time * substep.yields[body].inverse_mass * force;
    substep.bodies[body].spin += substep.yields[body].inverse_inertia * (time * torque);
  };
  push(joint.a, torque_a, h_);
  push(joint.b, torque_b, -h_);
}

void JointRows::warm_start(const BodySubstep& substep, const Joint& joint,
                           const JointState& state) const {
  apply(substep, joint, forces(state));
}

// A spring stretched by x gives f = -k·(x + θ·h·u) - c·u, with u the rate that f leaves. At rest
// that is Hooke's law at any h. θ = 0 loses no energy but is stable only for a slow spring, and
// θ = 1 is the reverse, so θ rises with (ωh)². The relaxing pass leaves a spring's work alone.
double JointRows::drive_change(const Drive& drive, double rate, double force, Pass pass) const {
  const double mass = inverse_pivot_[drive.row];
  if (drive.kind == Drive::Kind::spring) {
    if (pass == Pass::relax) return 0;
    const double response = response_[drive.row][drive.row];
    const double kh = drive.stiffness * h_;
    const double damping = damping_of(drive);
    return (kh * drive.speed - damping * rate - force) / (1 + damping * response);
  }
  if (drive.kind != Drive::Kind::pressed_stop) return mass * (drive.speed - rate);
  if (pass == Pass::relax) return -mass * rate;
  return (1 - softness_.leak) * mass * (drive.speed - rate) - softness_.leak * force;
}

double JointRows::damping_of(const Drive& spring) const {
  const double kh = spring.stiffness * h_;
  return spring.damping + kh * std::min(1.0, kh * response_[spring.row][spring.row]);
}

// A small body on a long arm turns thousands of times more easily about the arm than across it.
// Taken one at a time, a ball joint's three springs would overshoot each other and blow up.
// The held rows, being soft, answer only the share 1 - leak of the springs' change.
bool JointRows::solve_three_springs(JointState& state, double leak, Column& rate,
                                    Column& change) const {
  std::array<const Drive*, 3> springs{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < drive_count_ && count < 3; ++i) {
    if (drives_[i].kind == Drive::Kind::spring) springs[count++] = &drives_[i];
  }
  if (count < 3) return false;
  const auto response = [&](std::size_t i, std::size_t j) {
    double unanswered = 0;
    for (std::size_t k = 0; k < held_; ++k) {
      unanswered += response_[i][k] * response_[k][k] * response_[j][k];
    }
    return response_[i][j] + leak * unanswered;
  };
  glm::dmat3 coupling(1);
  Vec3 wanted(0);
  for (int i = 0; i < 3; ++i) {
    const Drive& spring = *springs[i];
    const double damping = damping_of(spring);
    wanted[i] = spring.stiffness * h_ * spring.speed - damping * rate[spring.row] -
                state.impulses[spring.slot];
    for (int j = 0; j < 3; ++j) coupling[j][i] += damping * response(spring.row, springs[j]->row);
  }
  const Vec3 more = inverse(coupling) * wanted;
  for (int i = 0; i < 3; ++i) {
    const Drive& spring = *springs[i];
    state.impulses[spring.slot] += more[i];
    change[spring.row] += more[i];
    for (std::size_t j = held_; j < count_; ++j) rate[j] += response(spring.row, j) * more[i];
    for (std::size_t k = 0; k < held_; ++k) {
      rate[k] -= leak * response_[spring.row][k] * response_[k][k] * more[i];
    }
  }
  return true;
}

// A rope takes a body that is joined to something fixed to be held firmly, and may hang tonnes on a
// pulley of a few grams. Such a joint waits on no other, so it can stiffen, and sags 1 cm at most.
double JointRows::leak_under_load(const BodyState& a, const BodyState& b,
                                  const JointState& state) const {
  if (lone_yield_ == 0) return leak_;
  double load = 0;  // m/s that it has to take away
  for (std::size_t i = 0; i < held_; ++i) {
    if (rows_[i].linear == Vec3(0)) continue;
    load = std::max(load, std::abs(rows_[i].rate(a, b) - h_ * lone_yield_ * state.impulses[i]));
  }
  return std::min(leak_, fastest_push / std::max(load, fastest_push));
}

// leak·D·Lᵀ·f, which L turns into leak·K·f.
JointRows::Column JointRows::leaked_rates(const JointState& state, double leak) const {
  Column leaked{};
  for (std::size_t i = 0; leak > 0 && i < held_; ++i) {
    for (std::size_t j = i + 1; j < held_; ++j) leaked[i] += response_[j][i] * state.impulses[j];
    leaked[i] = leak * (leaked[i] + state.impulses[i]) * response_[i][i];
  }
  return leaked;
}

// What its load does not account for, as after an edit, closes at a limited speed.
JointRows::Column JointRows::mending_rates(const Column& leaked, double leak) const {
  Column rates{};
  for (std::size_t i = 0; i < held_; ++i) {
    rates[i] = softness_.rate * rows_[i].value;
    const double fastest = 10 * fastest_on(rows_[i]);
    if (std::abs(rates[i]) < fastest) continue;
    double load = leaked[i];
    for (std::size_t j = 0; j < i; ++j) load += response_[i][j] * leaked[j];
    const double most = fastest + std::abs(load) / (1 - leak);
    rates[i] = std::clamp(rates[i], -most, most);
  }
  return rates;
}

void JointRows::solve(const BodySubstep& substep, const Joint& joint, JointState& state,
                      Pass pass) const {
  const BodyState& a = substep.bodies[joint.a];
  const BodyState& b = joint.b == no_index ? world_state : substep.bodies[joint.b];
  const double leak = pass == Pass::soft ? leak_under_load(a, b, state) : 0;
  const Column leaked = leaked_rates(state, leak);
  const Column mending = pass == Pass::soft ? mending_rates(leaked, leak) : Column{};

  // Forward: each row's rate, once the held rows before it have been met.
  Column rate;
  for (std::size_t i = 0; i < count_; ++i) {
    rate[i] = rows_[i].rate(a, b);
    if (i < held_) rate[i] = (1 - leak) * (rate[i] + mending[i]);
  }
  for (std::size_t i = 0; i < held_; ++i) {
    for (std::size_t j = i + 1; j < held_; ++j) rate[j] -= response_[j][i] * rate[i];
    rate[i] += leaked[i];
    for (std::size_t j = held_; j < count_; ++j) rate[j] -= response_[j][i] * rate[i];
  }

  Column change{};
  const bool springs_done = pass != Pass::relax && solve_three_springs(state, leak, rate, change);
  for (std::size_t i = 0; i < drive_count_; ++i) {
    const Drive& drive = drives_[i];
    if (springs_done && drive.kind == Drive::Kind::spring) continue;
    double& force = state.impulses[drive.slot];
    const double old = force;
    force =
        std::clamp(old + drive_change(drive, rate[drive.row], old, pass), drive.low, drive.high);
    change[drive.row] += force - old;
    for (std::size_t j = held_; j < count_; ++j) rate[j] += response_[drive.row][j] * (force - old);
  }

  // Backward: the held rows answer both their own errors and the drives.
  for (std::size_t i = held_; i-- > 0;) {
    change[i] = -rate[i] * inverse_pivot_[i];
    for (std::size_t j = i + 1; j < count_; ++j) change[i] -= response_[j][i] * change[j];
    state.impulses[i] += change[i];
  }
  apply(substep, joint, change);
}

}  // namespace taut
