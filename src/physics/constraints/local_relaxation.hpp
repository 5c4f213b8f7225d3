#pragma once

#include <span>
#include <vector>

#include "physics/constraints/link_batches.hpp"

namespace taut {

// Extra iterations for the few rigid links whose strain stands out, as round a lone pin, where
// tension falls as 1/r (local relaxation; Bai and Brandt 1987). There k iterations cut the error
// k times, for which the whole sheet would need √k times the substeps.
//
// They solve the inequality |strain| ≤ s, for half the world's tolerance, or a third of error
// control's bound: with more, that would never lower the substeps. A link is selected well before
// it reaches s. The selection and the number of iterations have hysteresis, which the state keeps,
// or a sheet at rest would tremble.
struct LocalLinks {
  // Selects among `candidates`, by their present strain. With no tolerance or error control there
  // are none. The iterations solve at most `max_solves` links in all.
  void select(const Substep& substep, std::span<const Index> candidates, double max_solves,
              State& state);

  std::vector<Index> links;
  int iterations = 0;
  double slack = 0;  // s
};

class LocalRelaxation {
 public:
  void begin_step(const Substep& substep, ParticleSlots slots, std::span<const Index> links,
                  State& state);
  void begin_substep(const Substep& substep) { batches_.begin_substep(substep); }
  void solve(std::span<ParticleBlock> predicted);
  void report_tensions(const Substep& substep);

 private:
  LocalLinks selected_;
  std::span<double> active_;  // State::local_iterations
  std::vector<Index> batched_;
  LinkBatches batches_;
};

}  // namespace taut
