#pragma once

#include <cstdint>
#include <optional>

namespace taut {

// How long to run: a number of steps, or else of seconds.
struct Duration {
  static constexpr double max_steps = 1e12;

  double seconds = 0;
  std::optional<std::int64_t> steps;

  // Seconds are rounded to whole steps. Throws InputError.
  [[nodiscard]] std::int64_t count_steps(double timestep) const;
};

}  // namespace taut
