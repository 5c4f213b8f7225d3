#pragma once

#include <optional>
#include <string>

#include "lab/forecast.hpp"

namespace taut {

// What a real ball did, read from its path, up to its landing. Lengths are in its launcher's axes.
// What has not happened yet is missing.
struct ShotReading {
  std::optional<double> apex;
  std::optional<double> apex_time;
  std::optional<double> range;
  std::optional<double> flight_time;
  std::optional<double> closest;  // so far
  std::optional<Outcome> outcome;
};

// The ball has landed once it is down at the level of the foot, or something has stopped its fall.
ShotReading read_shot(const Shot& shot, const Pane& pane, const Forecast& forecast);

// The same figures for a flight that was worked out.
ShotReading read_trial(const Trial& trial, const Forecast& forecast);

// "3: 15 m/s, 45°", and what else sets it apart from `other`.
std::string shot_label(const Shot& shot, const Firing& other);

}  // namespace taut
