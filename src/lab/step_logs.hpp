#pragma once

#include <cstdint>
#include <deque>
#include <variant>
#include <vector>

#include "physics/model/state.hpp"
#include "scene/scene.hpp"

// A comparison's clock and shared scene at any step, for seeking.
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

// The scene that the panes of a comparison share, and what each pane changes in it, at any step.
// The panes' own timelines cannot give this: a pane never receives a change that it overrides.
class SceneLog {
 public:
  explicit SceneLog(const Scene& scene) : oldest_(scene), current_(scene) {}

  [[nodiscard]] const Scene& current() const { return current_; }

  struct PaneEdit {
    std::size_t pane = 0;
    PaneSpec spec;
  };
  using Edit = std::variant<Change, PaneEdit>;

  // Discards the recorded future. A Change must be valid.
  void record(std::int64_t step, const Edit& edit);
  void discard_future() { entries_.resize(applied_); }

  // These hold at all times: a rewind does not undo them.
  void set_view(const Change& change);
  void set_plots(const std::vector<PlotSpec>& plots);

  // Sets current() to the scene with all changes up to and including `step` applied.
  void seek(std::int64_t step);
  void discard_before(std::int64_t step);

 private:
  struct Entry {
    std::int64_t step = 0;
    Edit edit;
  };

  static void apply(Scene& scene, const Edit& edit);

  Scene oldest_;
  Scene current_;
  std::deque<Entry> entries_;
  std::size_t applied_ = 0;  // how many entries lead from the oldest scene to the current
};

}  // namespace taut
