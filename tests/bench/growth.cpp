// The memory and scaling benchmarks. Peak memory is per process, so each run is a child process.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <functional>
#include <stdexcept>

#include "bench/scale.hpp"
#include "bench/workload.hpp"
#include "platform/parallel.hpp"
#include "sandbox/sandbox.hpp"

namespace taut::bench {

namespace {

using Objects = std::function<std::string()>;

struct Cost {
  double build_seconds = 0;  // to read the scene and build its world
  double first_seconds = 0;  // of the first step, which builds the caches
  double step_seconds = 0;   // of each later one
  double megabytes = 0;      // resident at the peak
  double added_megabytes = 0;
};

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

double cpu_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

Cost cost_here(const Objects& objects, int substeps, int steps) {
  const Execution one_thread({.threads = 1});
  const double before = peak_megabytes();
  std::optional<Sandbox> sandbox;
  Cost cost;
  cost.build_seconds = cpu_seconds([&] {
    Scene scene = scene_of(objects());
    if (substeps > 0) scene.world.set("substeps", substeps);
    sandbox.emplace(std::move(scene), 0);
  });
  const auto one_step = [&] { sandbox->step(); };
  cost.first_seconds = cpu_seconds(one_step);
  for (int i = 0; i < steps; ++i) cost.step_seconds += cpu_seconds(one_step) / steps;
  cost.megabytes = peak_megabytes();
  cost.added_megabytes = cost.megabytes - before;
  return cost;
}

Cost cost_in_child(const Objects& objects, int substeps, int steps) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  std::fflush(stdout);
  const pid_t child = fork();
  Cost cost;
  if (child == 0) {
    cost = cost_here(objects, substeps, steps);
    _exit(write(ends[1], &cost, sizeof cost) == sizeof cost ? 0 : 1);
  }
  close(ends[1]);
  const bool answered = read(ends[0], &cost, sizeof cost) == sizeof cost;
  close(ends[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  if (!answered) throw std::runtime_error("a measuring process failed");
  return cost;
}

// Its spacing is 2 cm at any size, so a larger one is more of the same.
std::string hung_cloth(int side, bool self_collision) {
  return fmt::format(R"({{"type": "cloth", "origin": [0, 0, 0], "u": [{0}, 0, 0], "v": [0, 0, {0}],
      "columns": {1}, "rows": {1}, "mass": {2}, "self_collision": {3}, "pins": [0, {4}]}})",
                     0.02 * side, side, 1e-4 * side * side, self_collision, side - 1);
}

std::string box_stacks(int stacks) {
  std::string objects = R"({"type": "plane"})";
  for (int i = 0; i < 5 * stacks; ++i) {
    const int stack = i / 5;
    const int row = stack / 40;
    objects += fmt::format(
        R"(, {{"type": "body", "shape": "box", "size": [1, 1, 1], "position": [{}, {}, {}]}})",
        2 * (stack % 40), 0.5 + i % 5, 2 * row);
  }
  return objects;
}

// They stand far enough apart to fall over without touching.
std::string separate_ragdolls(int count) {
  std::string objects = R"({"type": "plane"})";
  for (int i = 0; i < count; ++i) {
    const int row = i / 20;
    objects +=
        fmt::format(R"(, {{"type": "ragdoll", "position": [{}, 0, {}]}})", 4 * (i % 20), 4 * row);
  }
  return objects;
}

// A dam of 25 × 20 particles in section, between two walls.
std::string dam(int across, double spacing) {
  return fmt::format(
      R"({{"type": "water", "size": [{0}, {1}, {2}], "center": [{3}, {4}, {5}], "spacing": {6}}},
      {{"type": "plane"}}, {{"type": "plane", "normal": [1, 0, 0]}}, {{"type": "plane", "normal": [0, 0, 1]}},
      {{"type": "plane", "normal": [0, 0, -1], "point": [0, 0, {2}]}})",
      0.625, 0.5, 0.025 * across, 0.3125, 0.25, 0.0125 * across, spacing);
}

// The sizes alternate, and each keeps its quickest run.
void compare_sizes(std::string_view name, int substeps, const Objects& small,
                   const Objects& large) {
  std::array<Cost, 2> best{{{.step_seconds = infinity}, {.step_seconds = infinity}}};
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Cost cost = cost_in_child(attempt % 2 == 0 ? small : large, substeps, 10);
    if (cost.step_seconds < best.at(attempt % 2).step_seconds) best.at(attempt % 2) = cost;
  }
  const auto& [few, many] = best;
  fmt::print("| {:<42} | {:>2} | {:.2f} → {:.1f} | {:>4.1f} | {:.0f} → {:.0f} | {:>4.1f} |\n", name,
             substeps > 0 ? std::to_string(substeps) : "auto", 1e3 * few.step_seconds,
             1e3 * many.step_seconds, many.step_seconds / few.step_seconds, few.added_megabytes,
             many.added_megabytes, many.added_megabytes / few.added_megabytes);
}

}  // namespace

void report_memory() {
  fmt::print(
      "Large cloths, on one thread, with no timeline.\n\n"
      "| cloth | self-collision | s to build | s for the first step | s a step | peak MB |\n"
      "| --- | --- | ---: | ---: | ---: | ---: |\n");
  for (const auto& row : {std::pair(512, false), {1000, false}, {1000, true}}) {
    const Cost cost = cost_in_child([&] { return hung_cloth(row.first, row.second); }, 20, 2);
    fmt::print("| {0} × {0} | {1} | {2:.2f} | {3:.2f} | {4:.2f} | {5:.0f} |\n", row.first,
               row.second ? "on" : "off", cost.build_seconds, cost.first_seconds, cost.step_seconds,
               cost.megabytes);
  }
  fmt::print("\n");
}

void report_water() {
  fmt::print(
      "Ten times the water, on one thread.\n\n"
      "| scene | substeps | ms a step | times | MB added | times |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  const auto small = [] { return dam(20, 0.025); };
  compare_sizes("a dam, 10,000 → 100,000 particles, wider", 0, small,
                [] { return dam(200, 0.025); });
  compare_sizes("the same, finer", 0, small, [] { return dam(20, 0.0116); });
  fmt::print("\n");
}

void report_growth() {
  fmt::print(
      "Ten times the work, on one thread.\n\n"
      "| scene | substeps | ms a step | times | MB added | times |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  const auto cloth = [](int side, bool self_collision) {
    return [=] { return hung_cloth(side, self_collision); };
  };
  compare_sizes("cloth, 16,384 → 164,025 particles", 20, cloth(128, false), cloth(405, false));
  compare_sizes("the same with self-collision", 20, cloth(128, true), cloth(405, true));
  compare_sizes(
      "200 → 2,000 ropes of 20 particles", 4, [] { return separate_ropes(200); },
      [] { return separate_ropes(2000); });
  compare_sizes(
      "20 → 200 ragdolls", 4, [] { return separate_ragdolls(20); },
      [] { return separate_ragdolls(200); });
  compare_sizes(
      "1,000 → 10,000 boxes in stacks of five", 4, [] { return box_stacks(200); },
      [] { return box_stacks(2000); });
  fmt::print("\n");
}

}  // namespace taut::bench
