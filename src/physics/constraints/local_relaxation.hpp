#pragma once

#include <span>
#include <vector>

#include "physics/constraints/link_batches.hpp"

namespace taut {

// Extra iterations for the few rigid links whose strain stands out, as round a lone pin, where
// tension falls as 1/r (local relaxation; Bai and Brandt 1987). There k iterations cut the error
// k times, for which the whole sheet would need √k times the substeps.
//
// They solve the inequality |strain| ≤ s, for half the strain that is allowed. A link is selected
// well before it reaches s, so its force does not jump.
class LocalRelaxation {
 public:
  LocalRelaxation() = default;
  LocalRelaxation(const Topology& topology, std::span<const Index> links);

  // Selects the links, by their present strain. With no tolerance or error control there are none.
  void begin_step(const Substep& substep, ParticleSlots slots);
  void begin_substep(const Substep& substep) { batches_.begin_substep(substep); }
  void solve(std::span<ParticleBlock> predicted);
  void report_tensions(const Substep& substep) { batches_.report_tensions(substep); }

 private:
  std::vector<Index> rigid_links_;
  std::size_t iterations_ = 0;
  std::vector<Index> selected_;
  std::vector<Index> batched_;
  LinkBatches batches_;
};

}  // namespace taut
