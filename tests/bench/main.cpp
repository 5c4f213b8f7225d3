// Times Taut beside Bullet at equal accuracy, and prints Markdown. docs/performance.md has the
// method.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include "bench/presets.hpp"
#include "bench/scale.hpp"
#include "bench/search.hpp"
#include "io/text.hpp"
#include "platform/parallel.hpp"

namespace taut::bench {

namespace {

constexpr int rounds = 3;

struct EngineEntry {
  std::string_view name;
  MakeEngine make;
  SolverSettings defaults;
  SearchRange search;
  RunResult result;
};

// Taut's bodies have no iterations. Bullet's have 10 unless told otherwise. Self-collision is
// slow, so its search range is smaller.
std::array<EngineEntry, 2> entries_for(const Workload& workload) {
  const SolverSettings taut_defaults{.substeps = 0};
  if (workload.count_violations != nullptr) {
    return {{{"Bullet", make_bullet, {1, 1}, {.first = {2, 1}, .max = {8, 4}}},
             {"Taut", make_taut, taut_defaults, {.first = {4, 1}, .max = {64, 1}}}}};
  }
  if (workload.evaluate_bodies == nullptr) {
    return {{{"Bullet", make_bullet, workload.fallback.value_or(SolverSettings{1, 1})},
             {"Taut", make_taut, taut_defaults}}};
  }
  return {{{"Bullet", make_bullet_bodies, {1, 10}, {.first = {1, 5}, .max = {4, 40}}},
           {"Taut", make_taut, taut_defaults, {.first = {1, 1}, .max = {32, 1}}}}};
}

void print_row(const Workload& workload, const EngineEntry& entry, const RunResult& result,
               std::string_view ratio, std::string_view remark) {
  fmt::print("| {:<15} | {:<6} | {:>4} × {} | {:>8.4f} | {:>7} | {}{}{} |\n", workload.name,
             entry.name,
             result.settings.substeps > 0 ? std::to_string(result.settings.substeps) : "auto",
             result.settings.iterations, 1e3 * result.step_seconds, ratio, result.accuracy.error,
             result.settings.tolerance > 0 ? "; tolerance 5%" : "", remark);
  std::fflush(stdout);
}

// An engine that misses the bound gets a second row, to show by how much at its best.
void print_rows(const Workload& workload, const EngineEntry& entry, std::string_view ratio) {
  if (entry.result.accuracy.within_bound) {
    print_row(workload, entry, entry.result, ratio, "");
    return;
  }
  print_row(workload, entry, entry.result, ratio,
            workload.fallback ? "; no setting meets the bound"
                              : "; its defaults, as no setting meets the bound");
  print_row(workload, entry, run(workload, entry.make, entry.search.max, OnViolation::stop), "",
            "; the highest setting tried");
}

// The engines alternate, so that background load affects both; each keeps its best time.
void report(const Workload& workload) {
  std::array<EngineEntry, 2> entries = entries_for(workload);
  for (EngineEntry& entry : entries) {
    entry.result = find_cheapest(workload, entry.make, entry.search)
                       .value_or(RunResult{entry.defaults, infinity});
    if (entry.make != make_taut || workload.evaluate != evaluate_stretch ||
        workload.count_violations != nullptr)
      continue;
    entry.search.first.tolerance = 0.05;  // the bound on the worst link
    const std::optional<RunResult> found = find_cheapest(workload, entry.make, entry.search);
    if (found && found->step_seconds < entry.result.step_seconds) entry.result = *found;
  }
  // One round will do where it takes so long that a passing load averages out.
  constexpr double long_round = 20;  // s
  const double seconds = entries[0].result.step_seconds * workload.steps;
  for (int round = 0; round < (seconds > long_round && seconds < infinity ? 1 : rounds); ++round) {
    for (EngineEntry& entry : entries) {
      const RunResult result = run(workload, entry.make, entry.result.settings);
      if (result.step_seconds < entry.result.step_seconds) entry.result = result;
    }
  }
  const auto& [bullet, taut] = entries;
  const double ratio = bullet.result.step_seconds / taut.result.step_seconds;
  const bool equal = bullet.result.accuracy.within_bound && taut.result.accuracy.within_bound;
  print_rows(workload, bullet, "");
  print_rows(workload, taut, equal ? fmt::format("{:.2f}", ratio) : fmt::format("({:.2f})", ratio));
  if (workload.evaluate != nullptr && taut.result.settings.substeps > 0) {
    print_row(workload, taut, run(workload, taut.make, taut.defaults), "", "; its defaults");
  }
}

void report_all(std::span<const Workload> workloads) {
  const Execution one_thread({.threads = 1});
  fmt::print(
      "One thread, {}.\n\n"
      "| workload | engine | substeps × iterations | ms a step | times Bullet's speed | error |\n"
      "| --- | --- | ---: | ---: | ---: | --- |\n",
      simd_instruction_set());
  std::fflush(stdout);
  for (const Workload& workload : workloads) report(workload);
  fmt::print("\nA ratio in brackets is not at equal accuracy. The bounds:\n\n");
  for (const Workload& workload : workloads)
    fmt::print("- {}: {}\n", workload.name, workload.bound);
  fmt::print("\n");
}

int run_benchmarks(std::span<const std::string_view> chosen) {
  std::vector<Workload> workloads{cloth_edge(), cloth_corners(), cloth_irregular(),
                                  rope(),       balloon(),       pyramid(),
                                  pile(),       drape()};
  std::vector<std::string_view> names{"memory",   "growth",  "launch",   "threads",
                                      "timeline", "presets", "defaults", "solid",
                                      "water",    "gpu",     "pins",     "empty-step"};
  for (const Workload& workload : workloads) names.push_back(workload.name);
  for (const std::string_view name : chosen) {
    if (std::ranges::find(names, name) != names.end()) continue;
    fmt::print(stderr, "no workload is called \"{}\"; {}\n", name, suggest(name, names));
    return 2;
  }
  const auto wanted = [&](std::string_view name) {
    return chosen.empty() || std::ranges::find(chosen, name) != chosen.end();
  };
  std::erase_if(workloads, [&](const Workload& workload) { return !wanted(workload.name); });

  if (wanted("memory")) report_memory();
  if (wanted("growth")) report_growth();
  if (wanted("water")) report_water();
  if (wanted("launch")) report_launch();
  if (!workloads.empty()) report_all(workloads);
  if (wanted("defaults")) report_defaults();
  if (wanted("solid")) report_solid();
  if (wanted("threads")) report_threads();
  if (wanted("timeline")) report_timeline();
  if (wanted("presets")) report_presets();
  if (wanted("pins")) report_moving_pins();
  if (chosen.empty()) return 0;  // the rest are only for when they are named
  if (wanted("gpu")) report_gpu();
  if (wanted("empty-step")) report_empty_step();
  return 0;
}

}  // namespace

}  // namespace taut::bench

int main(int count, char** arguments) {
  return taut::bench::run_benchmarks(
      std::vector<std::string_view>(arguments + 1, arguments + count));
}
