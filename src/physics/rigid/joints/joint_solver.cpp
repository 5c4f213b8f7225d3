#include "physics/rigid/joints/joint_solver.hpp"

#include "physics/rigid/joints/kinds.hpp"

namespace taut {
namespace {

void describe(const BodySubstep& substep, const Joint& joint, JointState& state, JointRows& rows) {
  const JointFrames frames(joint, substep.bodies[joint.a],
                           joint.b == no_index ? BodyState() : substep.bodies[joint.b]);
  rows.clear(substep.h);
  switch (joint.kind) {
    case JointKind::ball:
      describe_ball(joint, frames, rows);
      break;
    case JointKind::hinge:
      describe_hinge(joint, frames, state.impulses[angle_slot], rows);
      break;
    case JointKind::slider:
      describe_slider(joint, frames, rows);
      break;
    case JointKind::distance:
      describe_distance(joint, frames, rows);
      break;
    case JointKind::fixed:
      describe_fixed(frames, rows);
      break;
    case JointKind::wheel:
      describe_wheel(joint, frames, rows);
      break;
  }
  rows.finish(substep, joint, state);
}

// Of two twins, the later one looks after their axle.
bool carries_axle(const Joint& joint, Index index, const JointIsland& island) {
  return joint.twin < index && !island.states[joint.twin].broken;
}

}  // namespace

JointSolver::JointSolver() = default;
JointSolver::JointSolver(JointSolver&& other) noexcept = default;
JointSolver& JointSolver::operator=(JointSolver&& other) noexcept = default;
JointSolver::~JointSolver() = default;

void JointSolver::resize(std::size_t joint_count) {
  rows_.resize(joint_count);
}

const JointRows& JointSolver::rows(Index joint) const {
  return rows_[joint];
}

void JointSolver::begin_step(const BodySubstep& substep, const JointIsland& island) {
  for (const Index i : island.joints) {
    JointState& state = island.states[i];
    state.force = Vec3(0);
    if (!state.broken) describe(substep, substep.topology.joints[i], state, rows_[i]);
  }
}

void JointSolver::warm_start(const BodySubstep& substep, const JointIsland& island) const {
  for (const Index i : island.joints) {
    const Joint& joint = substep.topology.joints[i];
    const JointState& state = island.states[i];
    if (state.broken) continue;
    rows_[i].warm_start(substep, joint, state);
    if (carries_axle(joint, i, island)) warm_start_axle(substep, joint, state.impulses[axle_slot]);
  }
}

void JointSolver::solve(const BodySubstep& substep, const JointIsland& island, Pass pass) {
  for (const Index i : island.joints) {
    const Joint& joint = substep.topology.joints[i];
    JointState& state = island.states[i];
    if (state.broken) continue;
    // The bodies have just moved, and stay so through the next soft pass. Relaxing in the new pose
    // is also what keeps a pendulum's energy: half of the centripetal impulse comes before the move
    // and half after, as in the RATTLE integrator.
    if (pass == Pass::relax) {
      describe(substep, joint, state, rows_[i]);
      rows_[i].calm_if_wrenched(substep, joint, state);
    }
    rows_[i].solve(substep, joint, state, pass);
    if (carries_axle(joint, i, island)) solve_axle(substep, joint, state.impulses[axle_slot]);
  }
}

void JointSolver::hold_together(const BodySubstep& substep, const JointIsland& island) const {
  constexpr int most_sweeps = 8;
  bool any_opening = true;
  for (int sweep = 0; sweep < most_sweeps && any_opening; ++sweep) {
    any_opening = false;
    for (const Index i : island.joints) {
      const Joint& joint = substep.topology.joints[i];
      if (island.states[i].broken || !rows_[i].opening(substep, joint)) continue;
      rows_[i].solve(substep, joint, island.states[i], Pass::relax);
      any_opening = true;
    }
  }
}

bool JointSolver::end_substep(const BodySubstep& substep, const JointIsland& island) const {
  const double share = substep.h / substep.settings.timestep;
  bool any_broke = false;
  for (const Index i : island.joints) {
    JointState& state = island.states[i];
    if (state.broken) continue;
    const Vec3 force = rows_[i].force(state);
    const double strength = substep.topology.joints[i].break_force;
    state.force += share * force;
    state.broken = length_squared(force) > strength * strength;
    any_broke = any_broke || state.broken;
  }
  return any_broke;
}

}  // namespace taut
