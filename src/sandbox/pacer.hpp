#pragma once

#include <algorithm>

namespace taut {

// Fixed-timestep accumulator (Fiedler 2004): turns variable frame times into whole steps.
//
//   pacer.add_time(frame_seconds * speed, timestep);
//   while (pacer.take_step(timestep, seconds_spent_stepping)) sandbox.step();
//   draw(previous_positions, positions, pacer.interpolation_alpha(timestep));
//
// If a scene cannot keep up, its backlog would grow with every frame. The backlog is dropped
// instead, so the scene runs in slow motion and the window stays responsive.
class Pacer {
 public:
  static constexpr double max_backlog = 0.25;     // simulated seconds that one frame may catch up
  static constexpr double step_budget = 0.03;     // wall-clock seconds of stepping in one frame
  static constexpr double max_step_budget = 0.1;  // its upper limit when drawing is slow

  void add_time(double simulated_seconds, double timestep) {
    // The sums decay over about 20 frames, or over a second if frames are slow.
    const double decay = std::min(0.95, 1 / (1 + simulated_seconds));
    requested_ = decay * requested_ + simulated_seconds;
    dropped_ *= decay;
    accumulator_ += simulated_seconds;
    clamp_accumulator(max_backlog + timestep);
  }
  // When drawing is slow, the step budget grows to the drawing time. Otherwise a cheap scene would
  // be starved of steps for hardly any gain in frame rate.
  bool take_step(double timestep, double seconds_spent, double seconds_drawing = 0) {
    if (accumulator_ < timestep) return false;
    if (seconds_spent > std::clamp(seconds_drawing, step_budget, max_step_budget)) {
      clamp_accumulator(timestep);
      return false;
    }
    accumulator_ -= timestep;
    return true;
  }

  // α = accumulator / timestep, from 0 to 1: where to draw between the last two steps.
  [[nodiscard]] double interpolation_alpha(double timestep) const {
    return std::min(accumulator_ / timestep, 1.0);
  }

  // The fraction of the recently requested time that was simulated: 1 when the scene keeps up.
  [[nodiscard]] double simulated_fraction() const {
    return requested_ > 0 ? 1 - dropped_ / requested_ : 1;
  }

 private:
  void clamp_accumulator(double limit) {
    if (accumulator_ <= limit) return;
    dropped_ = std::min(dropped_ + accumulator_ - limit, requested_);
    accumulator_ = limit;
  }

  double accumulator_ = 0;
  double requested_ = 0;  // an exponentially decaying sum
  double dropped_ = 0;    // likewise
};

}  // namespace taut
