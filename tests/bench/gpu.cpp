// The graphics card beside one thread of the processor, on the same steps.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "bench/scale.hpp"
#include "gpu/backend.hpp"
#include "gpu/device.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/queries.hpp"
#include "platform/opengl.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"
#include "scene/build.hpp"
#include "scene/scene_file.hpp"

namespace taut::bench {
namespace {

struct GpuWorkload {
  std::string name;
  std::string scene;
  int lead_in = 0;  // steps on the card, before those that are timed
  double target_ms = 0;
};

// `scale` divides the particles along each side.
std::array<GpuWorkload, 3> gpu_workloads(int scale) {
  const int side = 1000 / scale;
  std::vector<int> top_row(static_cast<std::size_t>(side));
  std::iota(top_row.begin(), top_row.end(), 0);
  return {{{.name = "hanging cloth",
            .scene = fmt::format(
                R"({{"world": {{"substeps": 20, "air_density": 0, "sleep": false}}, "objects": [
              {{"type": "cloth", "origin": [0, 2, 0], "u": [2, 0, 0], "v": [0, -2, 0.1], "columns": {0}, "rows": {0},
                "self_collision": false, "pins": [{1}]}}]}})",
                side, fmt::join(top_row, ", ")),
            .lead_in = 30,
            .target_ms = 8},
           {.name = "drape",
            .scene = fmt::format(
                R"({{"world": {{"substeps": 20, "air_density": 0, "sleep": false}}, "objects": [
              {{"type": "plane"}},
              {{"type": "body", "shape": "sphere", "radius": 0.4, "position": [0, 0.4, 0], "fixed": true}},
              {{"type": "cloth", "origin": [-0.9, 0.85, -0.9], "u": [1.8, 0, 0], "v": [0, 0, 1.8], "columns": {0},
                "rows": {0}, "shear": 15, "thickness": {1}}}]}})",
                512 / scale, 0.0015 * scale),
            .lead_in = 45,
            .target_ms = 16},
           {.name = "water",
            .scene = fmt::format(
                R"({{"world": {{"bounds": [[0, 0, 0], [10, 4, 5]], "sleep": false}}, "objects": [
              {{"type": "water", "size": [5, 1.28, 5], "center": [2.5, 0.64, 2.5], "spacing": {}}}]}})",
                0.04 * scale),
            .lead_in = 30,
            .target_ms = 16}}};
}

// The worst strain of a rigid link, or the mean compression of the water.
double error_of(const World& world) {
  const Topology& topology = *world.topology;
  double worst = 0;
  for (Index i = 0; i < topology.links.size(); ++i) {
    if (topology.is_rigid(i)) worst = std::max(worst, link_strain(world.state, topology.links[i]));
  }
  if (!topology.objects[0].is(Matter::liquid)) return worst;
  double sum = 0;
  for (std::size_t i = 0; i < topology.particles.size(); ++i)
    sum += world.state.internal[0][Liquid::variables_of(i) + Liquid::compression];
  return sum / static_cast<double>(topology.particles.size());
}

// The first step builds the solver, and is not timed.
double milliseconds_a_step(World& world) {
  constexpr int steps = 5;
  step(world);
  const Stopwatch stopwatch;
  for (int i = 0; i < steps; ++i) step(world);
  return 1e3 * stopwatch.seconds() / steps;
}

// GB/s that the card reaches in the simplest kernel, which reads 40 bytes of a particle and
// writes 24.
double streaming_bandwidth(std::size_t particles) {
  constexpr int passes = 50;
  gpu::Device device;
  double seconds = 0;
  gpu::on_card([&] {
    fmt::print("The card is {}.\n", renderer_name());
    device.begin({});
    device.reserve("position", particles * sizeof(Vec3));
    device.reserve("velocity", particles * sizeof(glm::vec4));
    std::array<double, 1> first{};
    for (const int count : {1, passes}) {
      const Stopwatch stopwatch;
      for (int i = 0; i < count; ++i) device.run("motion/integrate", particles);
      device.download("position", first);
      seconds = stopwatch.seconds();
    }
  });
  return 64e-9 * passes * static_cast<double>(particles) / seconds;
}

// GB that a step of a cloth with no contact must move: 148 bytes in each of two sweeps over a link,
// and 92 for a particle.
double cloth_traffic(const World& world) {
  return 1e-9 * world.substeps() *
         static_cast<double>(2 * 148 * world.topology->links.size() +
                             92 * world.topology->particles.size());
}

}  // namespace

void report_gpu() {
  enable_gpu_backend();
  const char* given = std::getenv("TAUT_GPU_SCALE");
  const int scale = given != nullptr ? std::clamp(std::atoi(given), 1, 16) : 1;
  const double bandwidth = streaming_bandwidth(4'000'000 / static_cast<std::size_t>(scale * scale));
  fmt::print("{:<14} {:>10} {:>9} {:>9} {:>7} {:>8} {:>10} {:>6} {:>8}\n", "workload", "particles",
             "substeps", "card, ms", "target", "error", "thread, ms", "ratio", "error");
  double share = 0;
  for (const GpuWorkload& workload : gpu_workloads(scale)) {
    World on_card = build_world(read_scene(workload.scene, workload.name));
    on_card.settings.backend = Backend::gpu;
    for (int i = 0; i < workload.lead_in; ++i) step(on_card);
    World on_processor = on_card;
    on_processor.settings.backend = Backend::cpu;
    const double card_ms = milliseconds_a_step(on_card);
    if (const std::string reason = gpu_fallback_reason(on_card); !reason.empty()) {
      fmt::print("{:<14} did not run on the card: {}\n", workload.name, reason);
      continue;
    }
    const Execution one_thread({.threads = 1});
    const double thread_ms = milliseconds_a_step(on_processor);
    fmt::print("{:<14} {:>10} {:>9} {:>9.1f} {:>7} {:>7.2f}% {:>10.1f} {:>6.2f} {:>7.2f}%\n",
               workload.name, on_card.state.position.size(), on_card.substeps(), card_ms,
               workload.target_ms, 100 * error_of(on_card), thread_ms, thread_ms / card_ms,
               100 * error_of(on_processor));
    if (workload.name == "hanging cloth")
      share = 1e3 * cloth_traffic(on_card) / card_ms / bandwidth;
  }
  fmt::print(
      "The target ratio is 30. The card streams {:.0f} GB/s, and the hanging cloth reaches {:.0f}% "
      "of that.\n",
      bandwidth, 100 * share);
}

}  // namespace taut::bench
