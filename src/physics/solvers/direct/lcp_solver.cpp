#include "physics/solvers/direct/lcp_solver.hpp"

#include <algorithm>
#include <utility>

namespace taut {
namespace {

constexpr double lcp_tolerance = 1e-9;  // m/s or rad/s

Vec6 velocity_from(const BodyMassData& body, const Vec6& impulse) {
  return {body.inverse_mass * impulse.linear(), body.inverse_inertia * impulse.angular()};
}

}  // namespace

void LcpSolver::analyse(const Topology& topology, std::span<const Constraint> constraints) {
  kkt_.analyse(topology, constraints);
  velocities_.resize(kkt_.bodies().size());
  changes_.resize(kkt_.bodies().size());
  invalidate();
}

void LcpSolver::read_velocities(const BodySubstep& substep, std::span<Vec6> nodes) const {
  for (Index i = 0; i < nodes.size(); ++i) nodes[i] = velocity_of(substep, kkt_.bodies()[i]);
}

void LcpSolver::warm_start(const BodySubstep& substep) {
  std::ranges::fill(changes_, Vec6());
  for (const Edge& edge : kkt_.edges()) {
    JacobianRow loads{changes_[edge.a], changes_[edge.b]};
    for (ConstraintRow& row : edge.rows) {
      if (std::exchange(row.bound, row.next_bound) != row.next_bound) kkt_.invalidate(edge);
      const double force = row.force = row.bounded_force();
      if (force != 0) loads = {loads.a + force * row.jacobian.a, loads.b + force * row.jacobian.b};
    }
    changes_[edge.a] = loads.a;
    changes_[edge.b] = loads.b;
  }
  for (std::size_t node = 0; node < kkt_.moving().size(); ++node) {
    const Index body = kkt_.moving()[node];
    const Vec6 delta = velocity_from(substep.mass_data[body], substep.h * changes_[node]);
    set_velocity(substep.bodies[body], velocity_of(substep, body) + delta);
  }
}

std::span<const Vec6> LcpSolver::project(const BodySubstep& substep) {
  kkt_.factorise(substep);
  std::ranges::fill(changes_, Vec6());
  kkt_.solve(changes_);
  return changes_;
}

Mat6 LcpSolver::inverse_mass(const BodySubstep& substep, Index node, Index loaded) {
  kkt_.factorise(substep);
  for_each_row([](const Edge& /*edge*/, ConstraintRow& row) { row.residual = 0; });
  Mat6 result;
  const Mat3 forces(1 / substep.h);  // that give a unit impulse
  for (int i = 0; i < 6; ++i) {
    std::ranges::fill(changes_, Vec6());
    changes_[loaded] = i < 3 ? Vec6(forces[i], Vec3(0)) : Vec6(Vec3(0), forces[i - 3]);
    kkt_.solve(changes_);
    result[i] = changes_[node];
  }
  return result;
}

void LcpSolver::move_to_bound(const BodySubstep& substep, const Edge& edge, ConstraintRow& row) {
  const double impulse = substep.h * (row.bounded_force() - row.force);
  row.force = row.bounded_force();
  const auto apply = [&](Index node, const Vec6& along) {
    if (node >= kkt_.moving().size()) return;
    velocities_[node] += velocity_from(substep.mass_data[kkt_.bodies()[node]], impulse * along);
  };
  apply(edge.a, row.jacobian.a);
  apply(edge.b, row.jacobian.b);
}

// An inactive row that is not yet at its bound is put there, which changes the others' residuals.
void LcpSolver::find_residuals(const BodySubstep& substep) {
  for (bool moved = true; std::exchange(moved, false);) {
    for_each_row([&](const Edge& edge, ConstraintRow& row) {
      if (row.active()) {
        row.residual = residual(edge, row);
      } else if (row.force != row.bounded_force()) {
        move_to_bound(substep, edge, row);
        moved = true;
      }
    });
  }
}

// Steps 1 and 2. Returns whether the solution was reached. A greedy round also makes inactive all
// the other rows that were headed past their bounds.
bool LcpSolver::advance(const BodySubstep& substep, bool greedy) {
  find_residuals(substep);
  project(substep);

  double step = 1;
  const ConstraintRow* first = nullptr;
  const auto violated = [](const ConstraintRow& row) {
    return row.violated_bound(row.force + row.force_change, row.force_slack);
  };
  for_each_row([&](const Edge& /*edge*/, const ConstraintRow& row) {
    if (!row.active() || violated(row) == Bound::none) return;
    const double room = (violated(row) == Bound::low ? row.low : row.high) - row.force;
    const double ratio = room * row.force_change > 0 ? std::min(room / row.force_change, 1.0) : 0;
    if (first != nullptr && ratio >= step) return;
    step = ratio;
    first = &row;
  });
  for (std::size_t node = 0; node < velocities_.size(); ++node) {
    velocities_[node] += step * changes_[node];
  }
  const bool reached = first == nullptr;
  for_each_row([&](const Edge& edge, ConstraintRow& row) {
    if (!row.active()) return;
    if (&row == first || (!reached && greedy)) row.set_bound(violated(row));
    if (!row.active()) kkt_.invalidate(edge);
    row.force += step * row.force_change;
    if (reached) row.next_bound = row.violated_bound(row.force);
  });
  return reached;
}

// Step 3.
bool LcpSolver::activate() {
  bool any = false;
  for_each_row([&](const Edge& edge, ConstraintRow& row) {
    if (row.active() || row.low == row.high) return;
    const double inward = (row.bound == Bound::low ? 1 : -1) * residual(edge, row) - lcp_tolerance;
    row.next_bound = inward > 0 ? Bound::none : row.bound;
    if (inward > row.rate_slack) row.bound = Bound::none;
    if (row.active()) kkt_.invalidate(edge);
    any = any || row.active();
  });
  return any;
}

// An impact changes dozens of rows, and greedy rounds get there much sooner, but they can cycle.
// The plain method cannot, since each of its steps lowers the same convex function. In case
// rounding should keep it going, rows may in the end only leave the active set.
void LcpSolver::solve(const BodySubstep& substep) {
  constexpr int greedy_rounds = 48;
  constexpr int max_rounds = 128;
  read_velocities(substep, velocities_);
  for (int round = 0;; ++round) {
    const bool final_rounds = round >= max_rounds;
    if (advance(substep, round < greedy_rounds || final_rounds) && (final_rounds || !activate()))
      break;
  }
  for (std::size_t node = 0; node < kkt_.moving().size(); ++node) {
    set_velocity(substep.bodies[kkt_.moving()[node]], velocities_[node]);
  }
}

}  // namespace taut
