#include "bench/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "sandbox/sandbox.hpp"
#include "scene/presets.hpp"

namespace taut::bench {

namespace {

constexpr int seconds = 10;  // of each preset's own time

struct Timing {
  double total = 0;  // s on the wall clock
  int steps = 0;

  [[nodiscard]] double mean() const { return total / std::max(steps, 1); }
};

// As the window steps it: with its events, and with a timeline to rewind.
void report(const Preset& preset) {
  Sandbox sandbox(read_preset(preset));
  const double timestep = sandbox.world().settings.timestep;
  Timing all;
  double worst = 0;
  bool blew_up = false;
  for (int i = 0; i < seconds && !blew_up; ++i) {
    Timing second;
    const auto start = std::chrono::steady_clock::now();
    for (; (second.steps + 0.5) * timestep < 1 && !blew_up; ++second.steps) {
      blew_up = sandbox.step().has_value();
    }
    second.total = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    all = {all.total + second.total, all.steps + second.steps};
    worst = std::max(worst, second.mean());
  }
  const char* const real_time = worst <= timestep ? "yes" : "no";
  fmt::print("| {:<22} | {:>6.2f} | {:>7.3f} | {:>7.3f} | {}{} |\n", preset.name, 1e3 * timestep,
             1e3 * all.mean(), 1e3 * worst, real_time,
             blew_up ? fmt::format(", until it blows up at {:.1f} s", sandbox.time()) : "");
  std::fflush(stdout);
}

}  // namespace

void report_presets() {
  fmt::print(
      "The first {} s of each preset, on {} threads, by the wall clock.\n\n"
      "| preset | timestep, ms | mean ms a step | in its worst second | real time |\n"
      "| --- | ---: | ---: | ---: | --- |\n",
      seconds, std::thread::hardware_concurrency());
  for (const Preset& preset : presets()) {
    if (!preset.needs_gpu()) report(preset);
  }
  fmt::print("\n");
}

}  // namespace taut::bench
