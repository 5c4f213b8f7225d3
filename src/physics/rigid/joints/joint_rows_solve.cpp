// The passes over a joint's equations, once joint_rows.cpp has set them up.

#include <algorithm>

#include "physics/rigid/joints/joint_rows.hpp"

namespace taut {
namespace {

constexpr BodyState world_state;

}  // namespace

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

// The equations take each turn in a substep to be small. Once a blow has both torn a joint open and
// set a body whirling, their forces point anywhere, and would feed the whirl.
void JointRows::calm_if_wrenched(const BodySubstep& substep, const Joint& joint,
                                 JointState& state) const {
  constexpr double wide = 0.05;      // m
  constexpr double most_turn = 0.5;  // rad in a substep
  const auto open = [](const Coordinate& row) {
    return std::abs(row.value) > wide && row.linear != Vec3(0);
  };
  if (std::none_of(rows_.begin(), rows_.begin() + held_, open)) return;
  for (const Index body : {joint.a, joint.b}) {
    if (body == no_index || substep.yields[body].inverse_mass == 0) continue;
    Vec3& spin = substep.bodies[body].spin;
    const double turn = h_ * length(spin);
    if (turn <= most_turn) continue;
    spin *= most_turn / turn;
    std::fill_n(state.impulses.begin(), slots_, 0.0);
  }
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
