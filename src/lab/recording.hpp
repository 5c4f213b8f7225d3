#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>

#include "io/errors.hpp"
#include "lab/comparison.hpp"

namespace taut {

// Writes evenly spaced frames of a run to a file: a video or an animation. If it is destroyed
// before finish(), it leaves no file.
class FrameWriter {
 public:
  FrameWriter() = default;
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  virtual ~FrameWriter() = default;

  // The frame lies `alpha` of the way from the comparison's previous step to its current one: see
  // Comparison::interpolation_alpha(). It is shown `time` seconds after the first.
  virtual void add(const Comparison& comparison, double alpha, double time) = 0;
  // Commits the file under its final name.
  virtual void finish() = 0;

  // A video frame lasts until the next, so one second at 25 frames/s has 25. An animation's
  // keyframes are instants, so it needs a 26th at the very end.
  [[nodiscard]] virtual bool needs_closing_frame() const { return false; }
};

struct RecordingSpec {
  double fps = 30;
  double speed = 1;      // simulated seconds in each second of the result
  double from = 0;       // s, by the scene's clock
  double to = infinity;  // until it is stopped
};

// Feeds frames to a writer as a run advances. Frame k shows the time from + k·speed/fps,
// interpolated between steps, so the result is independent of the wall clock.
class Recording {
 public:
  Recording(const RecordingSpec& spec, std::unique_ptr<FrameWriter> writer)
      : spec_(spec), writer_(std::move(writer)) {}

  // Writes the next frame if the run has reached it, and returns whether it did. Call it until it
  // returns false, before every step.
  bool add_due_frame(const Comparison& comparison) {
    constexpr double epsilon = 1e-6;
    const double steps_ago = (comparison.time() - spec_.from - elapsed()) / comparison.timestep();
    if (complete() || steps_ago < -epsilon) return false;
    writer_->add(comparison, steps_ago < epsilon ? 1 : std::max(1 - steps_ago, 0.0), seconds());
    ++frames_;
    return true;
  }
  // After a jump in time, makes `time` that of the next frame.
  void cut_to(double time) { spec_.from = time - elapsed(); }
  void end_at(double time) { spec_.to = time; }
  void finish() { writer_->finish(); }

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] double seconds() const { return static_cast<double>(frames_) / spec_.fps; }
  [[nodiscard]] bool complete() const { return static_cast<double>(frames_) >= total_frames(); }
  [[nodiscard]] double progress() const { return static_cast<double>(frames_) / total_frames(); }

 private:
  [[nodiscard]] double total_frames() const {
    constexpr double epsilon = 1e-6;
    const double periods = (spec_.to - spec_.from) * spec_.fps / spec_.speed;
    return std::max(1.0, writer_->needs_closing_frame() ? std::floor(periods + epsilon) + 1
                                                        : std::ceil(periods - epsilon));
  }
  [[nodiscard]] double elapsed() const { return seconds() * spec_.speed; }

  RecordingSpec spec_;
  std::unique_ptr<FrameWriter> writer_;
  std::int64_t frames_ = 0;
};

// Replays part of a run for a recording, with the user's commands, and simulates past the
// timeline's end if the recording goes further. It works incrementally, on a copy.
class Replay {
 public:
  // It starts a step early, since the first frame may lie between two.
  Replay(Comparison comparison, double from) : comparison_(std::move(comparison)) {
    const ClockLog& clocks = comparison_.clocks();
    comparison_.seek(clocks.first_step_at(from) - 1);
  }

  // Writes a frame or takes a step. Throws InputError if the run blows up.
  void advance(Recording& recording) {
    if (recording.add_due_frame(comparison_)) return;
    if (!past_timeline_ && comparison_.steps() == comparison_.latest().steps) {
      past_timeline_ = true;
      if (comparison_.pane(0).world().state.mouse) comparison_.apply(Release{});
      // The copy is never rewound, so its timeline need not grow.
      MemoryBudget memory = comparison_.memory();
      memory.timeline_bytes = std::min(memory.timeline_bytes, 2 * comparison_.timeline_bytes());
      comparison_.set_memory(memory);
    }
    if (const std::optional<BlowUp> blow_up = comparison_.step()) {
      throw InputError(blow_up->message());
    }
  }

 private:
  Comparison comparison_;
  bool past_timeline_ = false;
};

}  // namespace taut
