#pragma once

#include <span>
#include <vector>

#include "physics/rigid/body_substep.hpp"

namespace taut {

class JointRows;

// The joints of one island, and the states of all the world's joints.
struct JointIsland {
  std::span<const Index> joints;
  std::span<JointState> states;
};

// Holds joints together by impulses. A step calls, for each island,
//
//   begin_step
//   in each substep: warm_start, solve(soft), hold_together, [the bodies move], solve(relax),
//   end_substep
//
// The poses and yields of the bodies are read in begin_step and in solve(relax). Islands may run on
// different threads at once. Broken joints are passed over. Only JointState outlasts a step.
class JointSolver {
 public:
  JointSolver();
  JointSolver(JointSolver&& other) noexcept;
  JointSolver& operator=(JointSolver&& other) noexcept;
  ~JointSolver();

  // Makes room for a world's joints, before any island begins.
  void resize(std::size_t joint_count);

  void begin_step(const BodySubstep& substep, const JointIsland& island);
  void warm_start(const BodySubstep& substep, const JointIsland& island) const;
  void solve(const BodySubstep& substep, const JointIsland& island, Pass pass);

  // A contact can stop a light hand in one impulse, but its joint needs many to stop the arm behind
  // it. So, after the contacts, joints that are being pulled open are given the last word.
  void hold_together(const BodySubstep& substep, const JointIsland& island) const;

  // Adds this substep's share to each joint's mean force, and breaks those that bore too much.
  // Returns whether any broke.
  bool end_substep(const BodySubstep& substep, const JointIsland& island) const;

  // The equations of a joint whose island has begun, in its present pose.
  [[nodiscard]] const JointRows& rows(Index joint) const;

 private:
  std::vector<JointRows> rows_;
};

}  // namespace taut
