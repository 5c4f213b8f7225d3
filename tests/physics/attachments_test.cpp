#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>

#include "scene/scene_file.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

std::string crate(std::string_view position) {
  return fmt::format(R"({{"type": "body", "name": "crate", "shape": "box", "size": [0.5, 0.5, 0.5],
                          "mass": 80, "position": {}}},)",
                     position);
}

// A thin rope from a pin to the crate.
std::string rope_to_crate(std::string_view name, std::string_view from, std::string_view to,
                          std::string_view more = "") {
  return fmt::format(
      R"({{"type": "tie", "object": "{0}", "particle": -1, "to": "crate"}},
         {{"type": "rope", "name": "{0}", "from": {1}, "to": {2}, "particles": 21, "mass": 0.2,
           "pins": [0], {3}}},)",
      name, from, to, more);
}

double energy_with_crate(const World& world) {
  const Body& body = world.topology->bodies[0];
  const BodyState& state = world.state.bodies[0];
  const Vec3 angular_velocity = conjugate(state.orientation) * state.angular_velocity;
  return particle_energy(world) + dot(angular_velocity, body.inertia * angular_velocity) / 2 +
         body.mass * (length_squared(state.velocity) / 2 + g * state.position.y);
}

double max_attachment_error(const World& world) {
  double max_error = 0;
  for (const Attachment& attachment : world.topology->attachments) {
    const BodyState& body = world.state.bodies[attachment.other.body];
    max_error = std::max(max_error,
                         distance(world.state.position[attachment.particle],
                                  body.position + body.orientation * attachment.other.local_point));
  }
  return max_error;
}

TEST(Attachments, OneTwoOrFourThinRopesSwingACrateWithoutStretching) {
  const std::string one = rope_to_crate("a", "[0, 0, 0]", "[2, 0, 0]");
  const std::string two = rope_to_crate("a", "[0, 0, 0.4]", "[2, 0, 0.2]") +
                          rope_to_crate("b", "[0, 0, -0.4]", "[2, 0, -0.2]");
  const std::string four = rope_to_crate("a", "[0, 0.2, 0.2]", "[2, 0.2, 0.2]") +
                           rope_to_crate("b", "[0, 0.2, -0.2]", "[2, 0.2, -0.2]") +
                           rope_to_crate("c", "[0, -0.2, 0.2]", "[2, -0.2, 0.2]") +
                           rope_to_crate("d", "[0, -0.2, -0.2]", "[2, -0.2, -0.2]");
  for (const std::string& ropes : {one, two, four}) {
    double min_energy = 0;
    double min_x = 0;
    world_after(scene_of(crate("[2.25, 0, 0]") + ropes), 5, [&](const World& world) {
      ASSERT_LT(total_strain(world), 1e-3) << ropes;
      ASSERT_LT(max_attachment_error(world), 1e-3) << ropes;
      ASSERT_LT(energy_with_crate(world), min_energy + 10) << ropes;
      min_energy = std::min(min_energy, energy_with_crate(world));
      min_x = std::min(min_x, world.state.bodies[0].position.x);
    });
    EXPECT_LT(min_x, -1.8) << ropes;
  }
}

TEST(Attachments, SwingingCrateGainsNoEnergyUnderTheClassicSolvers) {
  for (const char* solver : {"verlet", "symplectic", "rk4"}) {
    world_after(scene_of(crate("[2.25, 0, 0]") + rope_to_crate("a", "[0, 0, 0]", "[2, 0, 0]"),
                         fmt::format(R"("solver": "{}")", solver)),
                5, [&](const World& world) { ASSERT_LT(energy_with_crate(world), 10) << solver; });
  }
}

TEST(Attachments, FourRopesShareTheWeight) {
  std::string ropes;
  for (const auto& [x, z] : {std::pair{0.2, 0.2}, {0.2, -0.2}, {-0.2, 0.2}, {-0.2, -0.2}}) {
    ropes += rope_to_crate(fmt::format("at {} {}", x, z), fmt::format("[{}, 2, {}]", x, z),
                           fmt::format("[{}, 0.25, {}]", x, z));
  }
  const World world = world_after(scene_of(crate("[0, 0, 0]") + ropes, R"("damping": 1)"), 2);
  for (const AttachmentState& attachment : world.state.attachments)
    EXPECT_NEAR(attachment.force.y, -20 * g, 0.5);
}

TEST(Attachments, FrictionHoldsACrateAgainstARope) {
  Sandbox sandbox(scene_of(R"({"type": "plane"},)" + crate("[0, 0.25, 0]") +
                               rope_to_crate("a", "[-2.25, 0.25, 0]", "[-0.25, 0.25, 0]",
                                             R"("length": 1.8, "stiffness": 20000)"),
                           R"("damping": 0.5)"));
  run_for(sandbox, 2);
  const double x = sandbox.world().state.bodies[0].position.x;
  run_for(sandbox, 4);
  EXPECT_NEAR(sandbox.world().state.tension[0], 200, 10);
  EXPECT_NEAR(sandbox.world().state.bodies[0].position.x, x, 1e-3);
}

TEST(Attachments, MomentumIsConservedUnderEverySolver) {
  for (const char* solver : {"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"}) {
    const World world = world_after(
        scene_of(crate("[0, 0, 0]") + R"({"type": "cloth", "origin": [0.25, 0, 0], "rows": 9,
                     "columns": 9, "mass": 20, "velocity": [5, 0, 0]},
                     {"type": "tie", "object": "cloth", "particle": 0, "to": "crate"})",
                 fmt::format(R"("gravity": [0, 0, 0], "solver": "{}")", solver)),
        1);
    Vec3 momentum = 80.0 * world.state.bodies[0].velocity;
    EXPECT_GT(momentum.x, 20) << solver;
    for (const Vec3& velocity : world.state.velocity) momentum += velocity * (20.0 / 81);
    EXPECT_LT(distance(momentum, Vec3(100, 0, 0)), 0.01) << solver;
    EXPECT_LT(max_attachment_error(world), 1e-3) << solver;
  }
}

TEST(Attachments, TwoRopesAttachedEndToEndCarryALoadAsOne) {
  for (const double separation : {0.0, 0.3}) {
    const World world = world_after(
        scene_of(fmt::format(R"({{"type": "rope", "name": "a", "from": [0, 0, 0], "to": [1, 0, 0],
                                  "mass": 0.1, "pins": [0]}},
            {{"type": "rope", "name": "b", "from": [{}, 0, 0], "to": [2, 0, 0], "mass": 0.1,
              "loads": [{{"particle": -1, "mass": 100}}]}},
            {{"type": "tie", "object": "a", "particle": -1, "to": "b", "to_particle": 0}})",
                             1 + separation),
                 R"("damping": 3)"),
        8);
    EXPECT_NEAR(world.state.position.back().y, -2, 1e-4) << separation;
    EXPECT_NEAR(world.state.tension[0], 100.195 * g, 0.1) << separation;
  }
}

TEST(Attachments, MouseLiftsACrateByItsRope) {
  Sandbox sandbox(scene_of(crate("[0, -2.25, 0]") + rope_to_crate("a", "[0, 0, 0]", "[0, -2, 0]"),
                           R"("damping": 2)"));
  sandbox.apply(Grab{});
  sandbox.apply(Drag{.target = {0, 1, 0}});
  run_for(sandbox, 3);
  EXPECT_NEAR(sandbox.world().state.bodies[0].position.y, -1.25, 0.05);
}

TEST(Attachments, SavedSwingContinuesBitForBit) {
  Sandbox whole(scene_of(crate("[2.25, 0, 0]") + rope_to_crate("a", "[0, 0, 0]", "[2, 0.1, 0.1]")));
  run_for(whole, 0.5);
  Sandbox resumed(read_scene(write_scene(whole.snapshot()), "saved"));
  run_for(whole, 1);
  run_for(resumed, 1);
  EXPECT_EQ(hash_motion(resumed.world().state), hash_motion(whole.world().state));
}

TEST(Attachments, InvalidAttachmentIsRefusedWithItsCause) {
  const auto error_for = [](std::string_view keys) {
    return input_error_of([&] {
      const Sandbox sandbox(scene_of(
          crate("[0, 0, 0]") + fmt::format(R"({{"type": "rope"}}, {{"type": "tie", {}}})", keys)));
    });
  };
  EXPECT_THAT(error_for(R"("object": "rope", "particle": 0, "to": "crat")"),
              HasSubstr("\"crate\"?"));
  EXPECT_THAT(error_for(R"("object": "rope", "particle": 20, "to": "crate")"),
              HasSubstr("particle 20"));
  EXPECT_THAT(error_for(R"("object": "crate", "particle": 0, "to": "rope")"),
              HasSubstr("no particles"));
  EXPECT_THAT(error_for(R"("object": "rope", "particle": 0, "to": "rope")"),
              HasSubstr("to_particle"));
}

}  // namespace
}  // namespace taut::test
