#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sandbox/run.hpp"
#include "sandbox/timeline.hpp"

namespace taut {

struct BlowUp {
  std::string object;
  double time = 0;     // s
  std::string advice;  // a sentence that says what to change

  // `"rope" blew up at 1.25 s.`, then the advice.
  [[nodiscard]] std::string message() const;
};

inline constexpr std::size_t default_timeline_bytes = std::size_t{256} << 20;

// A running scene that takes commands and can be rewound. It has no window.
class Sandbox {
 public:
  // Resumes from the scene's first saved state, if it has any. Pass a budget of 0 to disable
  // rewinding. Throws InputError, also for an event that could not be carried out.
  explicit Sandbox(Scene scene, std::size_t timeline_bytes = default_timeline_bytes);
  // Continues from `running` as a Run does, with an empty timeline.
  Sandbox(Scene scene, const Sandbox& running, std::size_t timeline_bytes);
  // Continues from one instant, and cannot be rewound.
  explicit Sandbox(const Run& run);

  // The scene as it stands: the file, the user's changes and the events so far.
  [[nodiscard]] const Scene& scene() const { return run_.scene(); }
  // The same without what events did: what Save writes and Restart starts from.
  [[nodiscard]] const Scene& authored() const { return run_.authored(); }
  // The scene as it was opened.
  [[nodiscard]] const Scene& original() const { return original_; }
  // The authored scene with the current state, which continues bit for bit.
  [[nodiscard]] Scene snapshot() const;

  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] const World& world() const { return run_.world(); }
  [[nodiscard]] const FeatureValues& features() const { return run_.features(); }
  [[nodiscard]] std::int64_t steps() const { return world().state.clock.steps; }
  [[nodiscard]] double time() const { return world().state.clock.time(); }
  // Positions one step ago, for interpolation; the current ones after a seek or a rebuild.
  [[nodiscard]] std::span<const Vec3> previous_positions() const { return previous_.position; }
  [[nodiscard]] std::span<const BodyState> previous_bodies() const { return previous_.bodies; }
  // Wall-clock seconds that the physics of the last step took.
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  // For each object, the change in the velocity of its centre of mass in the last step, over the
  // step's length. Commands do not count. None if this sandbox has not taken that step.
  [[nodiscard]] const std::optional<std::vector<Vec3>>& accelerations() const {
    find_accelerations();
    return accelerations_;
  }

  // Takes effect at once. After a rewind it discards the later history; a change to the view does
  // not, and rewinding does not undo it. Throws InputError, leaving the sandbox unchanged.
  void apply(const Command& command);

  // Fires events and takes one step; after a rewind, it replays the recorded commands. After a
  // blow-up the world stays at its last good state. Throws InputError if the user's changes have
  // made an event impossible; that event is then skipped.
  std::optional<BlowUp> step(ImpulseLog* log = nullptr);

  // Takes the array of positions, and goes on with a copy. What pointed into it still does.
  std::vector<Vec3> release_positions();

  // Goes to a step, clamped to the timeline's range.
  void seek(std::int64_t step);
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  void set_timeline_budget(std::size_t bytes) { timeline_.set_budget(bytes, world().state.clock); }

  void restart() { start(authored()); }  // from time 0, keeping the user's changes
  void reset() { start(original_); }     // as it was opened

 private:
  void start(Scene scene);
  // They take a pass over the particles, so this waits until they are asked for, or until either
  // end of the step is about to change.
  void find_accelerations() const;
  void forget_accelerations();

  Scene original_;
  Run run_;
  Timeline timeline_;
  State previous_;
  double step_seconds_ = 0;
  mutable std::shared_ptr<const Topology> stepped_from_;  // set until the accelerations are found
  mutable std::optional<std::vector<Vec3>> accelerations_;
};

}  // namespace taut
