#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <numeric>
#include <vector>

#include "bench/scale.hpp"
#include "bench/search.hpp"
#include "platform/parallel.hpp"

namespace taut::bench {

namespace {

// 30 × 30 nodes and 1 kg, hung by its top row, with 80 kg in the middle of its bottom one.
std::string loaded_net() {
  constexpr int side = 30;
  std::vector<std::string> positions;
  std::vector<std::string> links;
  std::vector<int> pins;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    positions.push_back(fmt::format("[{}, {}, {}]", 0.1 * (i % side), -0.1 * row, 0.001 * (i % 7)));
    if (i % side > 0) links.push_back(fmt::format("[{}, {}]", i - 1, i));
    row > 0 ? links.push_back(fmt::format("[{}, {}]", i - side, i)) : pins.push_back(i);
  }
  return fmt::format(R"({{"type": "particles", "positions": [{}], "links": [{}], "pins": [{}],
      "mass": 1, "loads": [{{"particle": {}, "mass": 80}}], "self_collision": false}})",
                     fmt::join(positions, ", "), fmt::join(links, ", "), fmt::join(pins, ", "),
                     side * side - side / 2);
}

Workload stretch_workload(std::string_view name, std::string objects) {
  return {.name = name, .objects = std::move(objects), .steps = 120, .evaluate = evaluate_stretch};
}

}  // namespace

void report_defaults() {
  constexpr int side = 64;
  std::vector<int> edge(side);
  std::iota(edge.begin(), edge.end(), 0);
  const std::array workloads{
      stretch_workload("64 × 64 cloth, swinging by an edge",
                       square_cloth(side, fmt::format("{}", fmt::join(edge, ", ")))),
      stretch_workload("64 × 64 cloth, hanging by two corners", R"({"type": "cloth", "u": [2, 0, 0],
          "v": [0, -2, 0.1], "columns": 64, "rows": 64, "pins": [0, 63], "self_collision": false})"),
      stretch_workload("64 × 64 cloth, swinging by two corners", square_cloth(side, "0, 63")),
      stretch_workload("30 × 30 net with 80 kg", loaded_net())};
  const Execution one_thread({.threads = 1});
  fmt::print(
      "Taut's default settings on one thread, against Bullet's time for a 64 × 64 cloth at 20 "
      "substeps.\n\n"
      "| workload | ms a step | Bullet's ms | ratio | Taut's error |\n"
      "| --- | ---: | ---: | ---: | --- |\n");
  for (const Workload& workload : workloads) {
    RunResult taut{.step_seconds = infinity};
    double bullet_seconds = infinity;
    for (int round = 0; round < 2; ++round) {
      bullet_seconds =
          std::min(bullet_seconds, run(workloads[0], make_bullet, {.substeps = 20}).step_seconds);
      const RunResult result = run(workload, make_taut, {.substeps = 0});
      if (result.step_seconds < taut.step_seconds) taut = result;
    }
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {} |\n", workload.name, 1e3 * taut.step_seconds,
               1e3 * bullet_seconds, taut.step_seconds / bullet_seconds, taut.accuracy.error);
  }
  fmt::print("\n");
}

}  // namespace taut::bench
