#pragma once

#include <cstdint>
#include <memory>

#include "lab/comparison.hpp"

namespace taut {

// Makes a file out of evenly spaced moments of a run: a film, or an animation. If it is destroyed
// before finish(), it leaves nothing behind.
class FrameWriter {
 public:
  FrameWriter() = default;
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  virtual ~FrameWriter() = default;

  // The moment lies `blend` of the way from the comparison's previous step to its present one: see
  // Comparison::blend(). It is to be shown `time` seconds after the first.
  virtual void add(const Comparison& comparison, double blend, double time) = 0;
  // Gives the file its name.
  virtual void finish() = 0;

  // A film's frame lasts until the next, so one second at 25 frames/s has 25. An animation's keys
  // are instants, and it needs a 26th at the very end.
  [[nodiscard]] virtual bool needs_closing_frame() const { return false; }
};

struct TakeSpec {
  double fps = 30;
  double speed = 1;      // simulated seconds in each second of the result
  double from = 0;       // s, by the scene's clock
  double to = infinity;  // until it is stopped
};

// Gives a writer its frames as a run goes by. Frame k shows the time from + k·speed/fps, between
// two steps if need be, so the wall clock has no say in the result.
class Take {
 public:
  Take(const TakeSpec& spec, std::unique_ptr<FrameWriter> writer);

  // Writes the next frame if the run has reached it, and returns whether it did. Call it until it
  // returns false, before every step.
  bool add_due_frame(const Comparison& comparison);
  // After a jump in time, makes the present the next frame.
  void cut_to(double time);
  void end_at(double time) { spec_.to = time; }
  void finish() { writer_->finish(); }

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] double seconds() const { return static_cast<double>(frames_) / spec_.fps; }
  [[nodiscard]] bool complete() const { return static_cast<double>(frames_) >= frames_wanted(); }
  [[nodiscard]] double progress() const { return static_cast<double>(frames_) / frames_wanted(); }

 private:
  [[nodiscard]] double frames_wanted() const;
  [[nodiscard]] double elapsed() const { return seconds() * spec_.speed; }

  TakeSpec spec_;
  std::unique_ptr<FrameWriter> writer_;
  std::int64_t frames_ = 0;
};

// Plays a stretch of a run again for a take, with all that the user did in it, and goes on past the
// timeline's end if the take does. It works on a copy, a little at a time.
class Replay {
 public:
  Replay(Comparison comparison, double from);

  // Writes a frame or takes a step. Throws InputError if the run blows up.
  void advance(Take& take);

 private:
  Comparison comparison_;
  bool past_the_timeline_ = false;
};

}  // namespace taut
