#include "lab/duration.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/errors.hpp"

namespace taut {

std::int64_t Duration::count_steps(double timestep) const {
  const double count = steps ? static_cast<double>(*steps) : std::round(seconds / timestep);
  if (count >= 0 && count <= max_steps) return static_cast<std::int64_t>(count);
  throw InputError(fmt::format("a run takes from 0 to {:g} steps, not {:g}", max_steps, count));
}

}  // namespace taut
