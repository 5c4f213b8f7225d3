#pragma once

#include <span>
#include <vector>

#include "physics/rigid/body_substep.hpp"
#include "physics/rigid/joints/joint_solver.hpp"

namespace taut {

// A force F on an arm r turns a body back into line, as a spring of F·r for each radian would. That
// is its geometric stiffness, and the solvers see it one substep late. Where F·r·h² is several
// times the body's inertia I, as in the hand by which a falling ragdoll is caught, each swing back
// overshoots further than the last.
//
// So what F·r·h² has over I, call it D, becomes a damper on the body's spin, taken by backward
// Euler:  (I + D)·ω' = I·ω + the moments of this substep's impulses.  (After Andrews, Teichmann and
// Kry 2017.) Under ordinary loads D is zero, and nothing changes.
class Steadying {
 public:
  // Takes the ties' forces of the last step as those of the last substep.
  void begin_step(const World& world);

  // Notes what the ties have added to their forces in this substep.
  void note_ties(const World& world);

  // Finds D for the latest forces, and adds it to the yields.
  void weigh(const World& world, const JointSolver& joints, std::span<BodyYield> yields);

  [[nodiscard]] bool any() const { return !steadied_.empty(); }
  void damp(const BodySubstep& substep) const;

 private:
  struct Steadied {
    Index body = 0;
    Vec3 inertia{0};  // I + D, about its own axes
  };

  void load(Index body, const Vec3& arm, double force);

  std::vector<Vec3> tie_sums_;
  std::vector<double> tie_forces_;  // N
  std::vector<Vec3> stiffness_;     // N·m/rad, for each body about its own axes; zero between calls
  std::vector<Index> loaded_;       // it may name a body several times
  std::vector<Steadied> steadied_;
};

}  // namespace taut
