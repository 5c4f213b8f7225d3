// The card as a backend: what it takes, what it leaves to the processor, and that its runs repeat.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <thread>
#include <vector>

#include "gpu/device.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "on_card.hpp"
#include "physics/model/impulse_log.hpp"
#include "physics/queries.hpp"
#include "scene/scene_file.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

constexpr const char* small_cloth =
    R"({"type": "cloth", "origin": [0, 1, 0], "u": [1, 0, 0], "v": [0, 0, 1],
  "columns": 6, "rows": 6, "pins": [0, 5])";

// Every kind of kernel has a part in it.
constexpr const char* mixed_objects = R"({"type": "plane"},
  {"type": "cloth", "origin": [-0.3, 0.12, -0.3], "u": [0.6, 0, 0], "v": [0, 0, 0.6], "columns": 8, "rows": 8,
   "mass": 0.2, "shear": 20, "bending": 0.0001, "drag": 1, "link_damping": 0.01},
  {"type": "solid", "center": [0.15, 0.06, 0], "size": [0.1, 0.1, 0.1], "spacing": 0.05, "young": 2e4, "yield_stress": 300},
  {"type": "balloon", "center": [-0.15, 0.25, 0], "radius": 0.08, "subdivisions": 1, "mass": 0.1, "stiffness": 50, "pressure": 100},
  {"type": "body", "size": [0.16, 0.05, 0.16], "position": [0.1, 0.2, 0.15], "mass": 0.3},
  {"type": "water", "center": [0.1, 0.25, -0.12], "size": [0.15, 0.15, 0.15], "spacing": 0.05})";

std::string reason_after_a_step(const Scene& scene) {
  Sandbox sandbox(scene);
  sandbox.step();
  return gpu_fallback_reason(sandbox.world());
}

TEST_F(Gpu, EveryKernelThatIsLaunchedPassesGlslang) {
  const TemporaryFolder folder;
  const std::regex launch(R"re("([a-z_]+/[a-z_]+)")re");
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TAUT_SOURCE_DIR "/src/gpu")) {
    const std::string text =
        entry.path().extension() == ".cpp" ? read_file(entry.path(), 1U << 20U) : "";
    for (std::sregex_iterator found(text.begin(), text.end(), launch), end; found != end; ++found)
      write_file(folder.path() / fmt::format("{}.comp", ++count),
                 gpu::kernel_source((*found)[1].str()));
  }
  EXPECT_GT(count, 50);
  // Linking finds a kernel that has no definition.
  const std::string command = fmt::format(
      R"(cd '{}' && for file in *.comp; do glslangValidator --quiet -l "$file" || exit 1; done)",
      folder.path().string());
  EXPECT_EQ(std::system(command.c_str()), 0);
}

TEST_F(Gpu, ARunRepeatsBitForBitAfterARewindOrASaveAndOnAnotherThread) {
  const Scene scene = card_scene(
      mixed_objects, R"("substeps": 20, "air_density": 1.2, "wind": [1, 0, 0], "gusts": 0.3)");
  Sandbox sandbox(scene);
  run_for(sandbox, 0.3);
  const std::string saved = write_scene(sandbox.snapshot());
  run_for(sandbox, 0.1);
  ASSERT_EQ(gpu_fallback_reason(sandbox.world()), "");
  ASSERT_GE(sandbox.world().state.contact_loads.size(), 5U);
  const std::uint64_t hash = hash_motion(sandbox.world().state);

  sandbox.seek(16);
  sandbox.seek(24);
  EXPECT_EQ(hash_motion(sandbox.world().state), hash);
  std::thread([&] {
    EXPECT_EQ(hash_motion(on_card(read_scene(saved, "saved"), 0.1).state), hash);
  }).join();
  EXPECT_NE(hash_motion(on_processor(read_scene(saved, "saved"), 0.1).state), hash);
}

TEST_F(Gpu, WhatItCannotDoRunsOnTheProcessorAndSaysWhy) {
  const std::string cloth = std::string(small_cloth) + "}";
  EXPECT_EQ(reason_after_a_step(card_scene(cloth)), "");
  EXPECT_THAT(reason_after_a_step(card_scene(cloth, R"("solver": "verlet")")), HasSubstr("xpbd"));
  EXPECT_THAT(reason_after_a_step(card_scene(R"({"type": "rope"})")), HasSubstr("no cloth"));
  EXPECT_EQ(reason_after_a_step(card_scene(cloth + R"(, {"type": "rod"})")), R"("rod" is a rod)");
  const Scene tearing = card_scene(std::string(small_cloth) + R"(, "break_force": 5})");
  EXPECT_EQ(reason_after_a_step(tearing), R"("cloth" can tear)");
  EXPECT_EQ(hash_motion(world_after(tearing, 0.3).state),
            hash_motion(on_processor(tearing, 0.3).state));
}

TEST_F(Gpu, ALoadThatItCannotAffordGoesToTheDirectSolve) {
  Sandbox sandbox(card_scene(
      R"({"type": "cloth", "origin": [0, 1, 0], "u": [1, 0, 0], "v": [0, -1, 0], "columns": 5,
    "rows": 5, "mass": 0.001, "pins": [0, 4], "loads": [{"particle": 22, "mass": 500}], "self_collision": false})"));
  run_for(sandbox, 0.2);
  EXPECT_THAT(gpu_fallback_reason(sandbox.world()), HasSubstr("direct solve"));
  EXPECT_LT(measure(sandbox.world(), "cloth.worst_stretch"), 0.05);
}

TEST_F(Gpu, ABufferThatIsTooLargeIsAMessage) {
  gpu::Device device;
  EXPECT_THAT([&] { gpu::on_card([&] { device.reserve("position", std::size_t{1} << 50U); }); },
              testing::ThrowsMessage<SystemError>(HasSubstr("MB")));
}

TEST_F(Gpu, AFailureWithinAStepLeavesThatStepToTheProcessor) {
  // Far more particles of water in one cell than the card's grid takes.
  const Scene scene = card_scene(R"({"type": "water", "size": [0.7, 0.7, 0.7], "spacing": 0.05},
    {"type": "body", "position": [5, 0, 0]})",
                                 R"("substeps": 1)");
  const auto crowded = [&](Backend backend) {
    World world = Sandbox(scene).world();
    world.settings.backend = backend;
    for (Vec3& position : world.state.position) position *= 1e-3;
    world.state.position[0] += 0.1;  // or the middle would be a corner of eight cells
    step(world);
    const std::pair result(hash_motion(world.state), gpu_fallback_reason(world));
    world.state = Sandbox(scene).world().state;
    step(world);
    EXPECT_EQ(gpu_fallback_reason(world), "");
    return result;
  };
  EXPECT_THAT(crowded(Backend::gpu),
              testing::Pair(crowded(Backend::cpu).first, HasSubstr("too many particles")));
}

TEST_F(Gpu, TheMousePinsAndSlidersActAsOnTheProcessor) {
  const auto play = [](const char* backend) {
    Sandbox sandbox(
        card_scene(std::string(small_cloth) + R"(, "stiffness": 500})", R"("damping": 6)"));
    sandbox.apply(Change{"world.backend", backend});
    sandbox.apply(Grab{{.particles = {35, 34, 34, 34}, .weights = {0.7, 0.3, 0, 0}}});
    sandbox.apply(Drag{{0.9, 1.3, 0.7}});
    run_for(sandbox, 0.7);
    sandbox.apply(Pin{.particle = 35});
    sandbox.apply(Release{});
    sandbox.apply(Change{"world.gravity.y", -3});
    for (int i = 1; i <= 90; ++i) {
      sandbox.apply(StepInputs{.pins = {{0, {0, 1 + 0.002 * std::min(i, 30), 0}}},
                               .particle_forces = {{30, {0, 0, 1}}}});
      sandbox.step();
    }
    EXPECT_EQ(gpu_fallback_reason(sandbox.world()), "");
    return sandbox.world().state.position;
  };
  const std::vector<Vec3> card = play("gpu");
  const std::vector<Vec3> processor = play("cpu");
  EXPECT_EQ(card[0], Vec3(0, 1.06, 0));
  EXPECT_GT(card[35].y, 1.2);
  for (const std::size_t i : {15, 30, 35}) EXPECT_LT(distance(card[i], processor[i]), 0.01) << i;
}

TEST_F(Gpu, TheLogHasTheImpulseOfALanding) {
  Sandbox sandbox(
      card_scene(R"({"type": "plane"}, {"type": "cloth", "origin": [0, 0.1, 0], "u": [1, 0, 0],
    "v": [0, 0, 1], "columns": 4, "rows": 4, "mass": 2})"));
  double impulse = 0;
  for (int i = 0; i < 20; ++i) {
    ImpulseLog log;
    sandbox.step(&log);
    for (const auto& [sides, sum] : log.sums()) impulse -= sum.normal.y;  // on the plane
  }
  EXPECT_NEAR(impulse, 2 * g * sandbox.time(), 1e-3);
}

TEST_F(Gpu, WhatLiesStillFallsAsleep) {
  const World world =
      on_card(card_scene(R"({"type": "plane"}, {"type": "cloth", "origin": [0, 0.02, 0],
    "u": [1, 0, 0], "v": [0, 0, 1], "columns": 5, "rows": 5})",
                         R"("sleep": true)"),
              1.5);
  EXPECT_TRUE(world.state.is_asleep(1));
}

}  // namespace
}  // namespace taut::test
