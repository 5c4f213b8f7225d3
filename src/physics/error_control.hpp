#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/solver_error.hpp"
#include "physics/workspace.hpp"

namespace taut {

// How the next step is to be solved.
struct SolverPlan {
  int substeps = default_substeps;
  std::vector<double> equivalent;  // for each object, as in ObjectControl; 0 if it is iterated
};

// The cheapest plan that gives each object the substeps that it asks for, or else a direct solve.
// Past a budget for a step it gives fewer. It also records what the last step's direct solves cost.
// Costs are counted and not timed, so that a run repeats.
void find_cheapest_plan(World& world, Workspace& work, std::span<const double> demands,
                        double min_substeps, SolverPlan& plan);

// For when the direct solve has given up: as many substeps as its objects need, within the budget.
// It records a cost that rules the direct solve out for a few seconds.
void plan_without_direct_solves(World& world, Workspace& work, SolverPlan& plan);

// False if the iterated links use up the budget at the default substeps.
bool can_afford_more_substeps(const Workspace& work);

// Chooses the substeps, and the objects that are solved directly, from the error that each step
// leaves, as an ODE solver chooses its step size (Hairer, Nørsett and Wanner 1993).
//
// One XPBD iteration makes a link of tension T too long by about T·h²/m, for particles of mass m.
// So an object whose error is r times its bound after n substeps needs n·√r. Where that would cost
// more than a direct solve at fewer substeps, the object is handed over to that.
class ErrorControl {
 public:
  void begin_step(World& world);

  // Measures the step just taken, and plans the next. If its error was past the bound for a peak,
  // and more work would help, this instead restores its start with a new plan, and returns true.
  bool rejects_step(World& world);

 private:
  // Returns whether the step has missed the bound for a peak.
  bool update_needs(World& world);

  // Returns whether the plan makes anything stiffer.
  bool plan_next_step(World& world, Workspace& work, double min_substeps);
  void restart(World& world);

  std::shared_ptr<const Topology> start_topology_;  // null if the step cannot be taken again
  State start_;
  int attempts_ = 0;

  // For each object.
  std::vector<ObjectError> errors_;
  std::vector<double> demands_;  // the substeps that it asks for
  SolverPlan plan_;
};

}  // namespace taut
