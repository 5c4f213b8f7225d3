#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/history.hpp"
#include "lab/step_preview.hpp"
#include "sandbox/sandbox.hpp"

namespace taut {

// Converts between step numbers and times, over a run whose timestep may have changed.
class ClockLog {
 public:
  explicit ClockLog(const Clock& start) : epochs_{start} {}

  void record(const Clock& now);
  void discard_after(std::int64_t step);

  [[nodiscard]] const Clock& latest() const { return epochs_.back(); }
  [[nodiscard]] Clock at(std::int64_t step) const;

  // The first step that is not before `time`, or the latest if all are.
  [[nodiscard]] std::int64_t first_step_at(double time) const;

 private:
  std::vector<Clock> epochs_;  // the last clock value under each timestep
};

// Whether the clock is earlier than `time` by more than a rounding error.
bool is_before(const Clock& clock, double time);

// The bytes that a run may use for its timeline and its measure history.
struct MemoryBudget {
  std::size_t timeline_bytes = default_timeline_bytes;
  std::size_t history_bytes = default_history_bytes;
};
inline constexpr MemoryBudget zero_memory_budget{0, 0};

// A pane's statistics, smoothed over about a second for display.
struct PaneStats {
  double step_seconds = 0;  // wall-clock time for each step of the comparison's clock
  double stretch = 0;
  double worst_stretch = 0;
  double energy = 0;         // J, at the current step
  double energy_change = 0;  // J, since the pane began
};

// One running variant of a scene, with its measure history and trails.
class Pane {
 public:
  Pane(Sandbox sandbox, MemoryBudget memory);

  [[nodiscard]] const Sandbox& sandbox() const { return sandbox_; }
  [[nodiscard]] const Scene& scene() const { return sandbox_.scene(); }
  [[nodiscard]] const World& world() const { return sandbox_.world(); }
  // The same, to read forces from: before the pane's first step, it has those of a StepPreview.
  [[nodiscard]] const World& measured_world() const;
  [[nodiscard]] const Readings& readings() const;  // at the current step
  // For each object that has had one since the last command, at its greatest strain.
  [[nodiscard]] std::vector<SolverMiss> worst_misses() const;
  // Why it has taken a step on the processor, since the last command, although it asks for the
  // graphics card; empty if it has not.
  [[nodiscard]] const std::string& gpu_fallback() const { return gpu_fallback_; }
  [[nodiscard]] const History& history() const;
  [[nodiscard]] const Trails& trails() const { return trails_; }
  [[nodiscard]] PaneStats stats() const;
  // For what features compute from the pane, and keep until its inputs change.
  [[nodiscard]] FeatureValues& cache() const { return cache_; }

  // Set while the pane is stopped at its last good state.
  [[nodiscard]] const std::optional<BlowUp>& blow_up() const { return blow_up_; }

 private:
  friend class Comparison;  // keeps its panes in sync, so it alone may step them

  [[nodiscard]] const Clock& clock() const { return world().state.clock; }
  void step();
  void advance_to(double time, double tick);
  void seek_to(double time);
  void apply(const Command& command);
  void discard_future();
  void set_memory(MemoryBudget memory);
  void record();
  void record_first_sample() const;
  void forget_readings();
  [[nodiscard]] const StepPreview& preview() const;

  Sandbox sandbox_;
  ClockLog clocks_;
  mutable History history_;
  // The sample before the first step needs a preview, and every edit there changes it, so it waits
  // until it is wanted.
  mutable bool first_sample_due_ = true;
  Trails trails_;
  mutable std::optional<Readings> readings_;    // computed lazily
  mutable std::optional<StepPreview> preview_;  // likewise
  mutable FeatureValues cache_;
  std::optional<BlowUp> blow_up_;
  std::vector<SolverMiss> misses_;
  std::string gpu_fallback_;
  mutable double initial_energy_ = 0;
  double step_seconds_ = 0;
  int steps_timed_ = 0;
  double steps_per_tick_ = 1;
};

}  // namespace taut
