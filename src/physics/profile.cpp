#include "physics/profile.hpp"

#include <utility>

namespace taut {

Profiler::Profiler(Profile& profile) : profile_(profile), outer_(std::exchange(active, this)) {}

Profiler::~Profiler() {
  active = outer_;
}

Profiler::Doing Profiler::change_to(Doing next) {
  const auto now = std::chrono::steady_clock::now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(since_, now)).count();
  if (doing_.phase != Phase::none) {
    Profile::Time& time = profile_.phases[static_cast<std::size_t>(doing_.phase)];
    time.seconds += seconds;
    if (doing_.parallel) time.parallel_seconds += seconds;
  }
  return std::exchange(doing_, next);
}

}  // namespace taut
