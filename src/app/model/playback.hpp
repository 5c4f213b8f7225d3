#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "lab/comparison.hpp"
#include "platform/profile.hpp"
#include "sandbox/pacer.hpp"

namespace taut::app {

// Playback control of a comparison: play at some speed, pause, single-step and seek.
class Playback {
 public:
  double speed = 1;  // simulated seconds per real second

  [[nodiscard]] bool paused() const { return paused_; }
  void play() {
    paused_ = false;
    blow_up_.reset();
  }
  void pause() { paused_ = true; }

  // Each pauses, and takes effect in advance().
  void step_forward() {
    pause();
    step_pending_ = true;
  }
  void step_back(const Comparison& comparison) { seek(comparison, playhead(comparison) - 1); }
  void seek(const Comparison& comparison, std::int64_t step) {
    pause();
    blow_up_.reset();
    pending_seek_ =
        std::max(comparison.earliest().steps, std::min(step, comparison.latest().steps));
  }
  void seek_time(const Comparison& comparison, double time) {
    const Clock latest = comparison.latest();
    seek(comparison, latest.steps - std::llround((latest.time() - time) / comparison.timestep()));
  }

  // Call it when the comparison has restarted.
  void reset() {
    Playback fresh;
    fresh.speed = speed;
    fresh.paused_ = paused_ && !blow_up_;
    *this = fresh;
  }

  // Does about a frame's work, `seconds` after the last call.
  void advance(Comparison& comparison, double seconds, const std::function<void()>& before_step) {
    if (pending_seek_ || seek_target_) {
      continue_seek(comparison);
    } else if (std::exchange(step_pending_, false)) {
      before_step();
      step(comparison);
    } else if (!paused_) {
      const Stopwatch timer;
      pacer_.add_time(seconds * speed, comparison.timestep());
      while (pacer_.take_step(comparison.timestep(), timer.seconds(),
                              seconds - last_advance_seconds_)) {
        before_step();
        if (!step(comparison)) break;
      }
      last_advance_seconds_ = timer.seconds();
    }
  }

  // A long seek takes several frames, and the states in between are not drawn.
  [[nodiscard]] bool seeking() const { return seek_target_.has_value(); }
  [[nodiscard]] bool busy() const {
    return !paused_ || pending_seek_ || seek_target_ || step_pending_;
  }
  // The step that the timeline should show.
  [[nodiscard]] std::int64_t playhead(const Comparison& comparison) const {
    return pending_seek_.value_or(seek_target_.value_or(comparison.steps()));
  }

  [[nodiscard]] double interpolation_alpha(const Comparison& comparison) const {
    return paused_ ? 1 : pacer_.interpolation_alpha(comparison.timestep());
  }
  // The fraction of `speed` that the simulation achieves.
  [[nodiscard]] double speed_fraction() const { return paused_ ? 1 : pacer_.simulated_fraction(); }
  // Whether one step takes so long that the user's input should come first.
  [[nodiscard]] bool steps_are_slow() const { return last_step_seconds_ > 0.1; }

  // Why it paused by itself.
  [[nodiscard]] const std::optional<BlowUp>& blow_up() const { return blow_up_; }
  void dismiss_blow_up() { blow_up_.reset(); }

 private:
  // A step at or before `step` that a seek reaches without replaying anything.
  static std::int64_t keyframe_step(const Comparison& comparison, std::int64_t step) {
    const Timeline& timeline = comparison.pane(0).sandbox().timeline();
    if (timeline.empty() || step < timeline.earliest().steps) return step;
    const std::int64_t keyframe = timeline.keyframe_before(step).world().state.clock.steps;
    return std::clamp(keyframe, std::min(comparison.earliest().steps, step), step);
  }

  bool step(Comparison& comparison) {
    const Stopwatch timer;
    blow_up_ = comparison.step();
    last_step_seconds_ = timer.seconds();
    if (blow_up_) pause();
    return !blow_up_;
  }
  void continue_seek(Comparison& comparison) {
    const Stopwatch timer;
    if (!seek_target_) {
      seek_target_ = std::exchange(pending_seek_, std::nullopt);
      const std::int64_t keyframe = keyframe_step(comparison, *seek_target_);
      const std::int64_t now = comparison.steps();
      if (now > *seek_target_ || now < keyframe) comparison.seek(keyframe);
    }
    // A change during the seek truncates the timeline, possibly before the target.
    const std::int64_t target = std::min(*seek_target_, comparison.latest().steps);
    while (comparison.steps() < target) {
      if (!step(comparison)) break;
      if (comparison.steps() < target && timer.seconds() > Pacer::step_budget) return;
    }
    seek_target_.reset();
  }

  Pacer pacer_;
  double last_advance_seconds_ = 0;  // s that the steps of the last frame took
  bool paused_ = false;
  bool step_pending_ = false;
  std::optional<std::int64_t> pending_seek_;  // queued until the current seek ends
  std::optional<std::int64_t> seek_target_;
  double last_step_seconds_ = 0;
  std::optional<BlowUp> blow_up_;
};

}  // namespace taut::app
