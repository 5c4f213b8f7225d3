#include "bench/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "physics/queries.hpp"
#include "scene/build.hpp"

namespace taut::bench {

namespace {

constexpr int steps_between_inspections = 2;

// This thread's CPU time, which excludes time that another process has the core.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

std::string describe(const Violations& violations) {
  return fmt::format("{} crossings, {} particles penetrating", violations.crossings,
                     violations.penetrating);
}

// Doubles the substeps until the bound is met, then bisects to within 4%.
std::optional<RunResult> find_fewest_substeps(const Workload& workload, MakeEngine make,
                                              SolverSettings settings, int max_substeps) {
  std::optional<RunResult> best;
  int too_few = 0;
  int enough = max_substeps + 1;
  for (int substeps = settings.substeps; too_few + 1 + (best ? enough / 25 : 0) < enough;) {
    settings.substeps = substeps;
    const RunResult result = run(workload, make, settings, OnViolation::stop);
    if (result.accuracy.within_bound) {
      best = result;
      enough = substeps;
    } else {
      too_few = substeps;
    }
    substeps = best ? (too_few + enough) / 2 : std::min(2 * substeps, max_substeps);
  }
  return best;
}

}  // namespace

RunResult run(const Workload& workload, MakeEngine make, SolverSettings settings,
              OnViolation on_violation) {
  const std::unique_ptr<Engine> engine = make(build_world(scene_of(workload.objects)), settings);
  std::vector<Reading> readings{take_readings(engine->world()).world};
  double seconds = 0;
  Violations worst;
  const auto violated = [&] { return worst.crossings > 0 || worst.penetrating > 0; };
  for (int step = 1; step <= workload.steps; ++step) {
    const double start = thread_seconds();
    engine->step();
    seconds += thread_seconds() - start;
    const World& world = engine->world();
    if (find_blown_up_particle(world.state) || find_blown_up_body(world.state)) {
      return {settings, seconds / step, {false, "blew up"}};
    }
    if (workload.evaluate != nullptr) readings.push_back(take_readings(world).world);
    if (workload.count_violations == nullptr || step % steps_between_inspections != 0) continue;
    const Violations now = workload.count_violations(world);
    worst = {std::max(worst.crossings, now.crossings),
             std::max(worst.penetrating, now.penetrating)};
    if (violated() && on_violation == OnViolation::stop) {
      return {
          settings, seconds / step, {false, fmt::format("{} by step {}", describe(worst), step)}};
    }
  }
  Accuracy accuracy = workload.evaluate != nullptr ? workload.evaluate(readings)
                                                   : workload.evaluate_bodies(engine->world());
  if (workload.count_violations != nullptr) {
    accuracy = {accuracy.within_bound && !violated(), describe(worst) + ", " + accuracy.error};
  }
  return {settings, seconds / workload.steps, accuracy};
}

std::optional<RunResult> find_cheapest(const Workload& workload, MakeEngine make,
                                       const SearchRange& search) {
  std::optional<RunResult> best;
  for (int iterations = search.first.iterations; iterations <= search.max.iterations;
       iterations *= 2) {
    // With more iterations, only fewer substeps could be quicker.
    const int max_substeps = best ? best->settings.substeps - 1 : search.max.substeps;
    const std::optional<RunResult> found =
        find_fewest_substeps(workload, make,
                             {best ? (3 * max_substeps + 3) / 4 : search.first.substeps, iterations,
                              search.first.tolerance},
                             max_substeps);
    if (best && (!found || found->step_seconds >= best->step_seconds)) break;
    if (found) best = found;
  }
  return best;
}

}  // namespace taut::bench
