// Benchmarks from profiles: two threads against one, and the timeline's share of a step.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "bench/scale.hpp"
#include "bench/workload.hpp"
#include "lab/tables.hpp"
#include "platform/parallel.hpp"
#include "sandbox/sandbox.hpp"
#include "scene/build.hpp"

namespace taut::bench {

namespace {

struct Trial {
  std::string_view name;
  std::string objects;
  int substeps = 20;
  int warm_up = 2;  // steps that are not timed
  int steps = 30;
};

std::array<Trial, 4> trials() {
  return {{{"256 × 256 cloth", square_cloth(256, "0, 255")},
           {"1,000 ropes of 20 particles", separate_ropes(1000), 4},
           {"pile", pile().objects, 4, 120, 60},
           {"21 × 21 cloth and a rope", square_cloth(21, "0, 20") + ", " + separate_ropes(1), 20, 2,
            300}}};
}

Scene scene_for(const Trial& trial) {
  Scene scene = scene_of(trial.objects);
  scene.world.set("substeps", trial.substeps);
  return scene;
}

// The same steps each time. The first builds the caches, which a copy starts without.
ProfileRow time_steps(World world, int steps, int threads) {
  const Execution execution({.threads = threads});
  step(world);
  Profile profile;
  const Profiler profiler(profile);
  for (int i = 0; i < steps; ++i) step(world);
  return step_section(profile).total;
}

void compare_threads(const Trial& trial) {
  World world = build_world(scene_for(trial));
  for (int i = 0; i < trial.warm_up; ++i) step(world);
  std::array<ProfileRow, 2> best{{{.seconds = infinity}, {.seconds = infinity}}};
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 2; ++i) {
      const ProfileRow total = time_steps(world, trial.steps, i + 1);
      if (total.seconds < best.at(i).seconds) best.at(i) = total;
    }
  }
  const auto& [one, two] = best;
  fmt::print("| {:<27} | {:>2} | {:>7.3f} | {:>7.3f} | {:.2f} | {:>3.0f}% | {:.2f} |\n", trial.name,
             trial.substeps, 1e3 * one.seconds, 1e3 * two.seconds, one.seconds / two.seconds,
             100 * one.parallel_fraction, 1 / (1 - one.parallel_fraction / 2));
  std::fflush(stdout);
}

void profile_timeline(const Trial& trial) {
  Sandbox sandbox(scene_for(trial));
  for (int i = 0; i < trial.warm_up; ++i) sandbox.step();
  Profile profile;
  const Profiler profiler(profile);
  for (int i = 0; i < 2 * trial.steps; ++i) sandbox.step();
  const double step_seconds = step_section(profile).total.seconds;
  const auto percent = [&](Phase phase) {
    return 100 * profile[phase].seconds / (step_seconds * static_cast<double>(profile.steps));
  };
  fmt::print("| {:<27} | {:>7.3f} | {:>4.1f}% | {:>4.1f}% |\n", trial.name, 1e3 * step_seconds,
             percent(Phase::timeline), percent(Phase::blow_up_guard));
  std::fflush(stdout);
}

}  // namespace

std::string separate_ropes(int count) {
  std::string objects;
  for (int i = 0; i < count; ++i) {
    const int row = i / 100;
    const double x = 3 + 2.5 * row;
    const double z = 0.25 * (i % 100);
    objects += fmt::format(R"({}{{"type": "rope", "from": [{}, 0, {}], "to": [{}, {}, {}],
        "particles": 20, "mass": 0.1, "pins": [0]}})",
                           i == 0 ? "" : ", ", x, z, x + 0.8, -0.3 - 0.05 * (i % 7), z);
  }
  return objects;
}

void report_threads() {
  fmt::print(
      "Two threads against one, by the wall clock.\n\n"
      "| scene | substeps | ms on one | ms on two | times as fast | parallel | at best |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const Trial& trial : trials()) compare_threads(trial);
  fmt::print("\n");
}

void report_timeline() {
  fmt::print(
      "The share of a step that goes to recording it, on all threads.\n\n"
      "| scene | ms a step | timeline | blow-up guard |\n"
      "| --- | ---: | ---: | ---: |\n");
  for (const Trial& trial : trials()) profile_timeline(trial);
  fmt::print("\n");
}

}  // namespace taut::bench
