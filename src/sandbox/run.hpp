#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "physics/model/world.hpp"
#include "sandbox/command.hpp"
#include "sandbox/hooks.hpp"
#include "scene/scene.hpp"

namespace taut {

// A running scene at one instant, with no history. A value type: only the state is costly to copy.
class Run {
 public:
  // Starts from the scene's first saved state, if it has any. Throws InputError.
  explicit Run(Scene scene);
  // Continues from `running`, a run of this scene before an edit. Objects that the edit did not
  // change keep their state.
  Run(Scene scene, const Run& running);

  [[nodiscard]] const Scene& authored() const { return *authored_; }
  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] SavedState saved_state() const;
  [[nodiscard]] const FeatureValues& features() const { return features_; }

  // Throws InputError, leaving the run unchanged.
  void apply(const Command& command);

  // Fires the events that are due. Before the first step, it also relaxes rigid links that were
  // built away from their rest length.
  void prepare_step();

  // Lets the features record and place their objects.
  void finish_step();

  // Replaces the user's view settings. Those that events have set still override them.
  void set_view(const Settings& view);

 private:
  void perform(const Change& change);
  void perform(const Grab& grab);
  void perform(const Drag& drag);
  void perform(const Release& release);
  void perform(const Pin& pin);
  void perform(const Push& push);
  void perform(const Blast& blast);
  void perform(const Slice& stroke);
  void perform(const Fire& fire);
  void perform(const Reload& reload);
  void perform(const SetVelocities& velocities);
  void perform(const StepInputs& inputs);
  void find_hooked_objects();
  // For each object that has the hook, or for only one.
  void call(SandboxHooks::Hook SandboxHooks::* hook, Index only = no_index);
  void fire_cuts(double now);
  void apply_change(const Change& change);

  std::shared_ptr<const Scene> authored_;  // the file, and what the user has changed since
  std::shared_ptr<const Scene> scene_;     // that, and what events have changed
  std::vector<Change> event_changes_;
  std::size_t events_fired_ = 0;
  std::vector<std::pair<Index, const SandboxHooks*>> hooked_objects_;
  bool has_given_motion_ = false;  // so that even its start is more than its scene
  FeatureValues features_;
  World world_;
};

// Throws InputError if a command names a particle that the world lacks.
void check_particle(const World& world, Index particle);
void check_point_ref(const World& world, const PointRef& point_ref);

// Reading a file checks each event's value; only building shows whether it fits its object.
// Cuts before `now` are skipped, as the objects may have been edited since. Throws InputError.
void check_events(const Scene& scene, double now);

// Throws InputError if the commands would make an event impossible, since the scene could then be
// saved, but not opened again.
void check_events_stay_valid(const Run& run, std::span<const Command> commands);

}  // namespace taut
