#pragma once

namespace taut {

// Turns the uneven time between frames into a whole number of fixed steps.
//
//   pacer.add_time(frame_seconds * speed, timestep);
//   while (pacer.take_step(timestep, seconds_spent_stepping)) sandbox.step();
//   draw(previous_positions, positions, pacer.blend(timestep));
//
// A scene that cannot keep up would owe more steps after each frame than before it. The debt is
// dropped instead, so the scene runs in slow motion and the window stays alive.
class Pacer {
 public:
  static constexpr double max_backlog = 0.25;  // simulated seconds that one frame may catch up
  static constexpr double max_work = 0.03;     // wall-clock seconds after which it takes no step
  static constexpr double most_work = 0.1;     // the same, where drawing is that slow

  void add_time(double simulated_seconds, double timestep);
  // Where drawing is slow, the steps get as long as it took. Or it would starve a scene that costs
  // little, for hardly any gain in frames.
  bool take_step(double timestep, double seconds_spent, double seconds_drawing = 0);

  // How far the moment to draw lies between the last two steps, from 0 to 1.
  [[nodiscard]] double blend(double timestep) const;

  // The share of the time asked for that was lately simulated: 1 when the scene keeps up.
  [[nodiscard]] double pace() const { return asked_ > 0 ? 1 - dropped_ / asked_ : 1; }

 private:
  void drop_to(double owed);

  double owed_ = 0;
  double asked_ = 0;    // a fading sum
  double dropped_ = 0;  // likewise
};

}  // namespace taut
