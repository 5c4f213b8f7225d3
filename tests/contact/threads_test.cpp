#include <fmt/format.h>
#include <gtest/gtest.h>

#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

// One sheet is thrown at another that lies on the floor, with a ball over both, and a row of ropes
// is thrown after it. All is large enough for its loops to be shared out.
Scene crowded_scene() {
  std::string objects = R"({"type": "plane"},
      {"type": "cloth", "origin": [0, 0.006, 0], "columns": 66, "rows": 66, "drag": 1,
       "u": [3, 0, 0], "v": [0, 0, 3]},
      {"type": "cloth", "origin": [0.11, 0.03, 0.12], "u": [1, 0.05, 0], "columns": 24, "rows": 24,
       "velocity": [0.5, -1, 0]},
      {"type": "body", "shape": "box", "size": [1, 0.2, 1], "position": [2, 0.115, 2]})";
  for (int i = 0; i < 40; ++i) {
    objects += fmt::format(R"(, {{"type": "rope", "from": [0, 0.07, {0}], "to": [1, 0.1, {0}],
                                  "particles": 12, "velocity": [0, -1, 0]}})",
                           0.05 * i);
  }
  return scene_of(objects, R"("substeps": 4, "wind": [2, 0, 0], "gusts": 0.3)");
}

std::uint64_t crowded_hash(Execution::Limits limits) {
  const Execution execution(limits);
  return hash_motion(world_after(crowded_scene(), 0.1).state);
}

TEST(ContactThreads, CrowdedSceneHasTheSameBitsOnAnyThreadsAndVectorWidth) {
  Profile profile;
  const Profiler profiler(profile);
  const std::uint64_t alone = crowded_hash({.threads = 1});
  for (const Phase phase : {Phase::broad_phase, Phase::narrow_phase, Phase::direct, Phase::air,
                            Phase::boundaries, Phase::integration}) {
    EXPECT_GT(profile[phase].parallel_seconds, 0) << static_cast<int>(phase);
  }
  EXPECT_EQ(crowded_hash({.threads = 4}), alone);
  EXPECT_EQ(crowded_hash({.threads = 2, .simd = false}), alone);
}

}  // namespace
}  // namespace taut::test
