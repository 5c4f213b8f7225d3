#pragma once

#include <optional>
#include <span>
#include <vector>

namespace taut {

struct Sample {
  double time = 0;  // s
  double value = 0;
};

// In order of time.
using Series = std::vector<Sample>;

struct Period {
  double seconds = 0;
  int cycles = 0;  // how many it is the mean of
};

// The period of the latest steady oscillation; none if the series does not repeat.
std::optional<Period> estimate_period(std::span<const Sample> series);

}  // namespace taut
