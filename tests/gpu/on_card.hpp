#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>

#include "gpu/backend.hpp"
#include "lab/readings.hpp"
#include "physics/gpu_solver.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::test {

// With no card, these run under Mesa's llvmpipe. Its threads take longer to wake than a small
// kernel takes to run, so it gets none.
class Gpu : public testing::Test {
 protected:
  Gpu() {
    setenv("LP_NUM_THREADS", "0", 0);
    enable_gpu_backend();
  }

  // There is no air and no sleep, unless `world` says so.
  static Scene card_scene(std::string_view objects, std::string_view world = "") {
    Scene scene = scene_of(objects, world);
    change_scene(scene, {"world.backend", "gpu"});
    if (world.find("sleep") == std::string_view::npos) change_scene(scene, {"world.sleep", false});
    if (world.find("air_density") == std::string_view::npos)
      change_scene(scene, {"world.air_density", 0});
    return scene;
  }

  // It fails the test if a step leaves the card.
  static World on_card(const Scene& scene, double seconds,
                       const std::function<void(const World&)>& after_step = {}) {
    std::string fallback;
    const World last = world_after(scene, seconds, [&](const World& world) {
      if (fallback.empty()) fallback = gpu_fallback_reason(world);
      if (after_step) after_step(world);
    });
    EXPECT_EQ(fallback, "");
    return last;
  }

  static World on_processor(Scene scene, double seconds) {
    change_scene(scene, {"world.backend", "cpu"});
    return world_after(scene, seconds);
  }

  static double measure(const World& world, std::string_view path) {
    return take_readings(world)[find_measure(*world.topology, path)];
  }
};

}  // namespace taut::test
