#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/constraints/link_batches.hpp"

namespace taut {

// Extra iterations for the few rigid links whose strain stands out, as round a lone pin (local
// relaxation; Bai and Brandt 1987). There k iterations cut the error k times, for which the whole
// sheet would need √k times the substeps. Tension falls as 1/r from a pin, so each link has a k of
// its own, a power of two, and is solved in every (greatest k)/k-th sweep.
//
// They solve the inequality |strain| ≤ s, for half the world's tolerance, or a third of error
// control's bound: with more, that would never lower the substeps. A link is selected well before
// it reaches s. From then on its k follows its multiplier λ, as
//   k ∝ λ·(w_a + w_b) / (s·rest),
// which is the strain that it has been spared, over s. The state keeps that with hysteresis: it
// falls only once it is four times too great, or a sheet at rest would tremble.
class LocalLinks {
 public:
  // Selects among `candidates`. With no tolerance or error control there are none. The sweeps solve
  // at most `max_solves` links in all.
  void select(const Substep& substep, std::span<const Index> candidates, double max_solves,
              State& state);

  // Records a selected link's mean multiplier, for the next selection.
  void note_multiplier(const Substep& substep, Index link, double multiplier) const;

  [[nodiscard]] std::span<const Index> links() const { return links_; }  // the greatest k first
  [[nodiscard]] unsigned sweeps() const { return sweeps_; }
  // A selected link is solved in the sweeps that are multiples of this, counted from 1.
  [[nodiscard]] unsigned period(Index link) const;
  [[nodiscard]] double slack() const { return slack_; }  // s

 private:
  void find_wanting(const Substep& substep, std::span<const Index> candidates);

  std::vector<Index> links_;
  std::vector<Index> found_;
  std::span<double> wanted_;  // State::local_iterations
  int cut_ = 0;               // the levels by which the budget lowers every k
  unsigned sweeps_ = 0;
  double slack_ = 0;
};

class LocalRelaxation {
 public:
  void begin_step(const Substep& substep, ParticleSlots slots, std::span<const Index> links,
                  State& state);
  void begin_substep(const Substep& substep) { batches_.begin_substep(substep); }
  void solve(std::span<ParticleBlock> predicted);
  void report_tensions(const Substep& substep);

 private:
  void select(const Substep& substep, ParticleSlots slots, std::span<const Index> links,
              State& state);

  LocalLinks selected_;
  std::optional<int> selected_at_;  // the substep: a tear makes a new solver in mid-step
  std::vector<Index> batched_;
  LinkBatches batches_;
  std::vector<unsigned> periods_;  // for each batch, the least of its links'
  std::vector<float> sums_;        // for each lane, of its multipliers in this step
};

}  // namespace taut
