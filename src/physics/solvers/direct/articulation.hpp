#pragma once

#include <vector>
#include "physics/constraints/geometric_stiffness.hpp"
#include "physics/constraints/joints/connection.hpp"
#include "physics/model/jointed_bodies.hpp"
#include "physics/solvers/direct/lcp_solver.hpp"
#include "platform/parallel.hpp"

namespace taut {

// Dynamic bodies that joints connect, such as a ragdoll or a car. All their rows are solved
// together, and advanced by the SHAKE integrator (Ryckaert, Ciccotti and Berendsen 1977): it finds
// the forces f for which V' = V + h·M⁻¹·Jᵀ·f leads to a pose with C = 0. It is symplectic, so a
// pendulum keeps its energy. A substep calls
//
//   warm_start           the last forces again, for the particles and contacts to work against
//   solve_velocities     forces along the present Jacobians, such that C = 0 after integration
//   before_integration
//   [the bodies are integrated]
//   project_positions    Newton's method removes the position error that is left
//   end_substep          at the end of a step, the velocities are projected onto the joints too, as
//                        in RATTLE (Andersen 1983); within it, the next solve does that anyway
//
// Only JointState and the mouse constraint's forces outlast a step.
class Articulation {
 public:
  Articulation(const Topology& topology, std::span<const ConnectionId> ids);

  void begin_step(const BodySubstep& substep, State& state, GeometricStiffness& stiffness);
  void warm_start(const BodySubstep& substep, bool ends_step);
  void set_targets(const BodySubstep& substep);  // as the next solve will first have them
  void solve_velocities(const BodySubstep& substep);
  void before_integration(const BodySubstep& substep);
  // Adds its corrections, over h, to `integrated`.
  void project_positions(const BodySubstep& substep, std::span<Motion> integrated);
  void end_substep(const BodySubstep& substep, bool ends_step);

  // An impact calls solve() between these. The substep does not repeat its forces.
  void begin_impact();
  void end_impact(const BodySubstep& substep);

  // Meets the rows' present targets, without the joints that this would break.
  void solve(const BodySubstep& substep);

  // These two are for JointedBodies. The first breaks no joint, as more loads are to come.
  void hold_joints(const BodySubstep& substep);
  Mat6 inverse_mass(const BodySubstep& substep, Index body, Index loaded);

  // Breaks the joint that is furthest past its strength, if any.
  bool break_weakest(const Topology& topology);
  [[nodiscard]] Index broken_count() const { return broken_count_; }

  // Its rows may be solved together with others. Call rows_changed() afterwards.
  [[nodiscard]] std::span<const Constraint> constraints() const { return constraints_; }
  void rows_changed();

  [[nodiscard]] std::span<const Index> bodies() const { return bodies_; }
  [[nodiscard]] double mass() const { return scale_.mass; }
  [[nodiscard]] Index joint_count() const { return joint_count_; }

 private:
  // Calls visit(connection, a, b) with the nodes of its two bodies.
  template <typename Visit>
  void for_each(const Visit& visit) {
    const std::span<const KktSolver::Edge> edges = solver_.system().edges();
    for (std::size_t i = 0; i < edges.size(); ++i) visit(connections_[i], edges[i].a, edges[i].b);
  }

  [[nodiscard]] std::span<const Index> moving() const { return solver_.system().moving(); }

  void linearise(const BodySubstep& substep);

  void iterate_velocities(const BodySubstep& substep);
  [[nodiscard]] bool has_error() const;
  double set_predicted_targets(const BodySubstep& substep);
  void drop_unreachable_bias(const BodySubstep& substep);
  [[nodiscard]] double curvature_change(const BodySubstep& substep, bool from_last_substep) const;
  [[nodiscard]] double position_error() const;
  bool find_correction(const BodySubstep& substep, double fraction);
  void apply_correction(const BodySubstep& substep, double fraction, std::span<Motion> integrated);

  void measure_loads();
  bool raise_inertia(const BodySubstep& substep);
  void update_inertia(const BodySubstep& substep);

  std::vector<Index> bodies_;
  std::vector<Connection> connections_;
  std::vector<Constraint> constraints_;  // for each connection; empty until the first step
  Connection::Scale scale_;
  Index joint_count_ = 0;
  bool has_loops_ = false;
  LcpSolver solver_;

  GeometricStiffness* stiffness_ = nullptr;
  Index broken_count_ = 0;
  bool first_substep_ = true;
  bool on_target_ = true;    // whether the last integration needed no correction
  bool correcting_ = false;  // whether this substep began with an error, as when a limit is edited

  // For each node.
  std::vector<Vec6> velocities_;
  std::vector<BodyState> predicted_;
  std::vector<Vec3> load_stiffness_;  // the geometric stiffness that the latest forces give it
  std::vector<Vec3> saved_stiffness_;
};

// Sorts a world's joints into articulations, and runs those that are awake, on several threads.
// A body with a mouse constraint is one even with no joint.
class Articulations final : public JointedBodies {
 public:
  void solve_joints(const BodySubstep& substep, Index body) override;
  Mat6 inverse_mass(const BodySubstep& substep, Index body, Index loaded) override;

  void begin_step(const Topology& topology, State& state);

  // Takes on those whose bodies have woken since the last call.
  void start_awake(const BodySubstep& substep, State& state, GeometricStiffness& stiffness);

  [[nodiscard]] bool any_awake() const { return !awake_.empty(); }

  // Null for a body that is in none, or is asleep. `body` may be any number.
  [[nodiscard]] Articulation* of(Index body) const {
    return body < of_body_.size() ? of_body_[body] : nullptr;
  }

  template <typename Visit>
  void for_each(const Visit& visit) {
    constexpr std::size_t joint_grain = 32;
    const std::size_t grain = 1 + all_.size() * joint_grain / (1 + connections_.size());
    parallel_each(awake_.size(), grain, [&](std::size_t i) { visit(*awake_[i]); });
  }

 private:
  void assemble(const Topology& topology);

  std::vector<ConnectionId> connections_;  // those that `all_` was made from
  std::vector<ConnectionId> found_;
  std::vector<Articulation> all_;
  std::vector<Articulation*> asleep_;
  std::vector<Articulation*> awake_;
  std::vector<Articulation*> of_body_;
};

}  // namespace taut
