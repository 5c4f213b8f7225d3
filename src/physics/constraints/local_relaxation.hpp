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
class LocalRelaxation {
 public:
  // Selects among `links`, by their present strain. With no tolerance or error control there are
  // none.
  void begin_step(const Substep& substep, ParticleSlots slots, std::span<const Index> links,
                  State& state);
  void begin_substep(const Substep& substep) { batches_.begin_substep(substep); }
  void solve(std::span<ParticleBlock> predicted);
  void report_tensions(const Substep& substep);

 private:
  int iterations_ = 0;
  std::span<double> active_;  // State::local_iterations
  std::vector<Index> selected_;
  std::vector<Index> batched_;
  LinkBatches batches_;
};

}  // namespace taut
