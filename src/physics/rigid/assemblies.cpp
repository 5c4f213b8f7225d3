#include "physics/rigid/assemblies.hpp"

#include <algorithm>

#include "physics/parallel.hpp"

namespace taut {
namespace {

bool moves(const Topology& topology, Index body) {
  return body != no_index && !topology.bodies[body].fixed;
}

Index moving_body(const Topology& topology, const Joint& joint) {
  return moves(topology, joint.a) ? joint.a : joint.b;
}

}  // namespace

void Assemblies::begin_step(const BodySubstep& substep, State& state) {
  const Topology& topology = substep.topology;
  sets_.reset(topology.bodies.size());
  solver_.resize(topology.joints.size());
  joints_.clear();
  for (Index i = 0; i < topology.joints.size(); ++i) {
    const Joint& joint = topology.joints[i];
    if (state.joints[i].broken) state.joints[i].force = Vec3(0);
    const Index body = moving_body(topology, joint);
    if (state.joints[i].broken || !moves(topology, body)) continue;
    joints_.push_back(i);
    if (moves(topology, joint.b)) sets_.join(body, joint.b);
    if (joint.twin != no_index) sets_.join(body, topology.joints[joint.twin].a);
  }

  const auto set_of = [&](Index joint) {
    return sets_.find(moving_body(topology, topology.joints[joint]));
  };
  std::ranges::sort(joints_, {}, [&](Index joint) { return std::pair(set_of(joint), joint); });
  waiting_.clear();
  started_.clear();
  for (auto first = joints_.begin(); first != joints_.end();) {
    const Index set = set_of(*first);
    const auto last =
        std::find_if(first, joints_.end(), [&](Index joint) { return set_of(joint) != set; });
    waiting_.push_back({.body = set, .island = {.joints = {first, last}, .states = state.joints}});
    first = last;
  }
}

void Assemblies::start_awake(const BodySubstep& substep) {
  std::erase_if(waiting_, [&](const Assembly& assembly) {
    if (substep.bodies[assembly.body].asleep) return false;
    started_.push_back(assembly.island);
    solver_.begin_step(substep, assembly.island);
    return true;
  });
}

double Assemblies::mass_with(const Topology& topology, Index body) {
  double mass = 0;
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (sets_.find(i) == sets_.find(body)) mass += topology.bodies[i].mass;
  }
  return mass;
}

template <typename Visit>
void Assemblies::for_each_started(const Visit& visit) {
  constexpr std::size_t joints_worth_a_thread = 128;
  const std::size_t grain =
      1 + (waiting_.size() + started_.size()) * joints_worth_a_thread / (1 + joints_.size());
  parallel_each(started_.size(), grain, [&](std::size_t i) { visit(started_[i]); });
}

void Assemblies::describe_again(const BodySubstep& substep) {
  for_each_started([&](const JointIsland& island) { solver_.begin_step(substep, island); });
}

void Assemblies::warm_start(const BodySubstep& substep) {
  for_each_started([&](const JointIsland& island) { solver_.warm_start(substep, island); });
}

void Assemblies::solve(const BodySubstep& substep) {
  for_each_started([&](const JointIsland& island) { solver_.solve(substep, island, Pass::soft); });
}

void Assemblies::hold_together(const BodySubstep& substep) {
  for_each_started([&](const JointIsland& island) { solver_.hold_together(substep, island); });
}

void Assemblies::relax(const BodySubstep& substep) {
  for_each_started([&](const JointIsland& island) {
    solver_.solve(substep, island, Pass::relax);
    solver_.end_substep(substep, island);
  });
}

}  // namespace taut
