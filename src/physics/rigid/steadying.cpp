#include "physics/rigid/steadying.hpp"

#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "physics/rigid/body_motion.hpp"
#include "physics/rigid/joints/joint_rows.hpp"

namespace taut {
namespace {

// Where a joint's force acts on b, in b's own axes. All but a distance joint strike both bodies at
// a's origin, however far that has slid.
Vec3 arm_on_b(const Joint& joint, std::span<const BodyState> bodies) {
  if (joint.kind != JointKind::slider && joint.kind != JointKind::wheel) {
    return joint.frame_b.position;
  }
  const BodyState& a = bodies[joint.a];
  const BodyState& b = bodies[joint.b];
  return conjugate(b.orientation) *
         (a.position - b.position + a.orientation * joint.frame_a.position);
}

}  // namespace

void Steadying::begin_step(const World& world) {
  stiffness_.resize(world.state.bodies.size());
  tie_sums_.assign(world.state.ties.size(), Vec3(0));
  tie_forces_.clear();
  for (const TieState& tie : world.state.ties) tie_forces_.push_back(length(tie.force));
}

void Steadying::note_ties(const World& world) {
  for (std::size_t i = 0; i < tie_sums_.size(); ++i) {
    const Vec3& sum = world.state.ties[i].force;
    tie_forces_[i] = distance(sum, std::exchange(tie_sums_[i], sum)) * world.settings.substeps;
  }
}

// Only the part of an arm that lies across an axis swings with a turn about it.
void Steadying::load(Index body, const Vec3& arm, double force) {
  const Vec3 squares = arm * arm;
  stiffness_[body] +=
      force * sqrt(Vec3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y));
  loaded_.push_back(body);
}

void Steadying::weigh(const World& world, const JointSolver& joints, std::span<BodyYield> yields) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  const auto moves = [&](Index body) { return body != no_index && yields[body].inverse_mass > 0; };
  loaded_.clear();
  for (Index i = 0; i < topology.joints.size(); ++i) {
    const Joint& joint = topology.joints[i];
    if (state.joints[i].broken || (!moves(joint.a) && !moves(joint.b))) continue;
    const double force = length(joints.rows(i).force(state.joints[i]));
    if (moves(joint.a)) load(joint.a, joint.frame_a.position, force);
    if (moves(joint.b)) load(joint.b, arm_on_b(joint, state.bodies), force);
  }
  for (std::size_t i = 0; i < tie_forces_.size(); ++i) {
    const Tie& tie = topology.ties[i];
    if (moves(tie.body)) load(tie.body, tie.point, tie_forces_[i]);
  }

  const double h = world.settings.substep_length();
  steadied_.clear();
  for (const Index i : loaded_) {
    const Body& body = topology.bodies[i];
    const Vec3 inertia = max(body.inertia, h * h * std::exchange(stiffness_[i], Vec3(0)));
    if (inertia == body.inertia) continue;
    steadied_.push_back({.body = i, .inertia = inertia});
    yields[i] = yield_of(body.mass, inertia, state.bodies[i].orientation);
  }
}

void Steadying::damp(const BodySubstep& substep) const {
  for (const auto& [body, inertia] : steadied_) {
    BodyState& state = substep.bodies[body];
    const Vec3 kept = substep.topology.bodies[body].inertia / inertia;
    state.spin = state.orientation * (kept * (conjugate(state.orientation) * state.spin));
  }
}

}  // namespace taut
