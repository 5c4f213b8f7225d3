#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/pane.hpp"
#include "lab/throw/experiments.hpp"
#include "scene/shot.hpp"

namespace taut {

// In the order of the choices of `view.experiment`.
enum class Experiment : std::uint8_t { flight, speeds, angles, misses, aim, farthest };

struct FanCurve {
  std::string label;
  Trial trial;
};

// What the projectile lab has to say of one launcher of a scene, in that launcher's axes.
struct Forecast {
  Index launcher = 0;
  Firing firing;
  Launch launch;
  Index target_object = no_index;
  ThrowTarget target;  // means nothing without the object

  std::optional<Trial> prediction;
  std::optional<Flight> vacuum;  // only if air changes the flight
  std::string caveat;            // what the prediction leaves out, or why there is none

  Experiment experiment = Experiment::flight;
  std::vector<FanCurve> fan;
  std::string finding;  // what the experiment shows, in a sentence or two

  [[nodiscard]] bool has_target() const { return target_object != no_index; }
};

// It is worked out again only when the pane's scene has changed. The result is shared, so that it
// outlives such a change.
std::shared_ptr<const Forecast> forecast_of(const Pane& pane, Index launcher);

// With `view.hide_predictions`, only once the launcher has been fired as it now stands.
bool shows_prediction(const Pane& pane, const Forecast& forecast);

// Fills in the fan and the finding. Throws InputError.
void run_experiment(Forecast& forecast);

// A box around the launcher, the target, and those curves that are shown.
Bounds throw_bounds(const Pane& pane, const Forecast& forecast);

}  // namespace taut
