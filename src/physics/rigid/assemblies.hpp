#pragma once

#include <vector>

#include "physics/disjoint_sets.hpp"
#include "physics/rigid/joints/joint_solver.hpp"

namespace taut {

// An assembly is a set of moving bodies that joints connect: a ragdoll, a car. Its joints are
// solved in order, and different assemblies on different threads.
class Assemblies {
 public:
  void begin_step(const BodySubstep& substep, State& state);

  // Takes on those assemblies whose bodies have woken since the last call.
  void start_awake(const BodySubstep& substep);

  // For when the yields have changed before the first substep.
  void describe_again(const BodySubstep& substep);

  // The mass of a body and all that is joined to it, in kg.
  double mass_with(const Topology& topology, Index body);

  [[nodiscard]] const JointSolver& solver() const { return solver_; }

  void warm_start(const BodySubstep& substep);
  void solve(const BodySubstep& substep);
  void hold_together(const BodySubstep& substep);

  // Also breaks the joints that bore too much.
  void relax(const BodySubstep& substep);

 private:
  struct Assembly {
    Index body = 0;  // any of its own
    JointIsland island;
  };

  template <typename Visit>
  void for_each_started(const Visit& visit);

  DisjointSets sets_;
  std::vector<Index> joints_;  // assembly by assembly
  std::vector<Assembly> waiting_;
  std::vector<JointIsland> started_;
  JointSolver solver_;
};

}  // namespace taut
