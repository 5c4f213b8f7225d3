#pragma once

#include <vector>

#include "physics/solvers/direct/kkt_solver.hpp"

namespace taut {

// Finds the forces of all rows at once, and gives the bodies the velocities that follow. With the
// rows' bounds that is a linear complementarity problem (LCP), solved by an active-set method:
//
//   1. Solve the active rows as equations, and move their forces toward that solution.
//   2. If a force meets a bound on the way, stop there, make that row inactive, and go to 1.
//   3. Make active each row whose force would now move off its bound. If there was any, go to 1.
//
// It starts from the last active set, so one round is usually enough.
class LcpSolver {
 public:
  void analyse(const Topology& topology, std::span<const Constraint> constraints);

  // Call when a mass, a Jacobian, a compliance or the active set has been changed from outside.
  void invalidate() { kkt_.invalidate(); }

  // Begins a substep: gives the bodies the forces that the rows hold.
  void warm_start(const BodySubstep& substep);

  void solve(const BodySubstep& substep);

  // The least change of velocities, weighted by mass, that changes each active row's rate by its
  // `residual`. It is returned for each node, and not applied.
  std::span<const Vec6> project(const BodySubstep& substep);

  // The inverse mass between two moving nodes, with the active rows holding.
  Mat6 inverse_mass(const BodySubstep& substep, Index node, Index loaded);

  [[nodiscard]] const KktSolver& system() const { return kkt_; }
  void read_velocities(const BodySubstep& substep, std::span<Vec6> nodes) const;

 private:
  using Edge = KktSolver::Edge;

  [[nodiscard]] double residual(const Edge& edge, const ConstraintRow& row) const {
    return row.target - row.compliance * row.force -
           row.jacobian.rate(velocities_[edge.a], velocities_[edge.b]);
  }

  template <typename Visit>
  void for_each_row(const Visit& visit) {
    for (const Edge& edge : kkt_.edges()) {
      for (ConstraintRow& row : edge.rows) visit(edge, row);
    }
  }

  void move_to_bound(const BodySubstep& substep, const Edge& edge, ConstraintRow& row);
  void find_residuals(const BodySubstep& substep);
  bool advance(const BodySubstep& substep, bool greedy);
  bool activate();

  KktSolver kkt_;
  std::vector<Vec6> velocities_;  // for each node
  std::vector<Vec6> changes_;
};

// Of a body, or of the world for no_index.
inline Vec6 velocity_of(const BodySubstep& substep, Index body) {
  if (body == no_index) return {};
  return {substep.bodies[body].velocity, substep.bodies[body].angular_velocity};
}

inline void set_velocity(BodyState& body, const Vec6& velocity) {
  body.velocity = velocity.linear();
  body.angular_velocity = velocity.angular();
}

}  // namespace taut
