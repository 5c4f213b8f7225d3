#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "physics/queries.hpp"
#include "pieces.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

constexpr std::array solvers{"xpbd", "verlet", "verlet-fast", "symplectic", "euler", "rk4"};

std::string rope(std::string_view keys = "") {
  return fmt::format(R"({{"type": "rope", "from": [0, 0, 0], "to": [0, -1, 0], "particles": 11,
                          "mass": 0.1, "pins": [0], {}}})",
                     keys);
}

std::string rope_under(double kg) {
  return rope(fmt::format(R"("break_force": 100, "loads": [{{"particle": -1, "mass": {}}}])", kg));
}

TEST(Breaking, ARopeHoldsJustUnderItsStrengthAndBreaksOnceJustOverIt) {
  EXPECT_EQ(world_after(scene_of(rope_under(10)), 1).topology->links.size(), 10);
  const World broken = world_after(scene_of(rope_under(10.2)), 1);
  EXPECT_EQ(broken.topology->links.size(), 9);
  EXPECT_EQ(broken.topology->links.front().a, 1);  // the top link carries the rope's weight too
  EXPECT_NEAR(broken.state.velocity.back().y, -g, 0.02);
}

TEST(Breaking, ASpringyRopeBreaksInOnePlace) {
  for (const double stiffness : {300.0, 3e3, 1e5}) {
    const std::string springy = rope(fmt::format(
        R"("stiffness": {}, "break_force": 150, "loads": [{{"particle": -1, "mass": 10}}])",
        stiffness));
    EXPECT_EQ(world_after(scene_of(springy), 3).topology->links.size(), 9) << stiffness;
  }
}

// A load that is let go on a spring at rest pulls with twice its weight at the bottom of its swing.
TEST(Breaking, ASpringBreaksAtHalfTheWeightUnderEverySolver) {
  for (const char* solver : solvers) {
    const auto links_left = [&](double strength) {
      const std::string spring = fmt::format(
          R"({{"type": "rope", "from": [0, 0, 0], "to": [0, -1, 0], "particles": 2, "mass": 2,
               "stiffness": 1000, "pins": [0], "break_force": {}}})",
          strength);
      return world_after(
                 scene_of(spring, fmt::format(R"("solver": "{}", "substeps": 100)", solver)), 0.15)
          .topology->links.size();
    };
    EXPECT_EQ(links_left(2.05 * g), 1) << solver;
    EXPECT_EQ(links_left(1.95 * g), 0) << solver;
  }
}

TEST(Breaking, EachObjectLosesOnlyItsMostOverloadedLinkInASubstep) {
  constexpr std::string_view three = R"({"type": "particles", "stiffness": 100, "break_force": 1,
      "positions": [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]], "pins": [0, 1, 2, 3],
      "links": [{"between": [0, 1], "length": 0.5}, {"between": [0, 2], "length": 0.5},
                {"between": [0, 3], "length": 2}]})";
  const std::string objects = fmt::format("{0}, {0}", three);
  const World one = world_after(scene_of(objects, R"("substeps": 1)"), 1.0 / 60);
  EXPECT_EQ(one.topology->tears, (std::vector<Tear>{{0, 1}, {1, 1}}));
  const World two = world_after(scene_of(objects, R"("substeps": 2)"), 1.0 / 60);
  ASSERT_EQ(two.topology->links.size(), 2);
  EXPECT_EQ(two.topology->links[0].b, 1);
  EXPECT_NEAR(two.state.tension[0], 50, 1e-3);  // the mean of a step that was torn twice
}

TEST(Breaking, ABodyOnARopeThatBreaksFallsFreely) {
  const World world = world_after(scene_of(rope(R"("break_force": 100)") + R"(,
      {"type": "body", "shape": "sphere", "radius": 0.1, "position": [0, -1.1, 0], "mass": 20},
      {"type": "tie", "object": "rope", "particle": -1, "to": "body"})"),
                                  0.5);
  EXPECT_EQ(count_pieces(world), 2);
  EXPECT_NEAR(world.state.bodies[0].velocity.y, -g / 2, 0.02);
}

TEST(Cut, NamesLinksAsTheyWereBuilt) {
  const World world = world_after(scene_of(rope(), "", R"("events": [
      {"at": 0, "cut": "rope", "link": 4}, {"at": 0.1, "cut": "rope", "link": 7},
      {"at": 0.2, "cut": "rope", "link": 4}, {"at": 0.2, "cut": "rope", "link": -1}])"),
                                  1);
  std::vector<Index> left;
  for (const Link& link : world.topology->links) left.push_back(link.a);
  EXPECT_EQ(left, (std::vector<Index>{0, 1, 2, 3, 5, 6, 8}));
  EXPECT_NEAR(world.state.position[4].y, -0.4, 1e-6);
  EXPECT_NEAR(world.state.position[10].y, -1 - g / 2, 0.01);
}

TEST(Cut, OfWhatIsNotThereIsRefusedBeforeTheRun) {
  const auto about = [](std::string_view event) {
    return input_error_of([&] {
      Sandbox(scene_of(rope() + R"(, {"type": "plane"})", "",
                       fmt::format(R"("events": [{{"at": 9, {}}}])", event)));
    });
  };
  EXPECT_THAT(about(R"("cut": "rope", "link": 10)"), HasSubstr("numbered 0 to 9"));
  EXPECT_THAT(about(R"("cut": "rop", "link": 1)"), HasSubstr(R"(did you mean "rope")"));
  EXPECT_THAT(about(R"("cut": "rope", "link": 1.5)"), HasSubstr("whole number"));
  EXPECT_THAT(about(R"("cut": "rope")"), HasSubstr("link: is missing"));
  EXPECT_THAT(about(R"("cut": "plane", "link": 0)"), HasSubstr("no links"));
}

TEST(Knife, ABoxCutInTwoLosesTheFacesBetweenAndItsHalvesSeparate) {
  Sandbox box(scene_of(R"({"type": "box", "center": [0, 0, 0], "pins": [2, 3, 6, 7]})"));
  box.apply(stroke(-2, 0, 2, 0));
  run_for(box, 1);
  EXPECT_EQ(count_pieces(box.world()), 2);
  EXPECT_EQ(box.world().topology->objects[0].triangles.size(), 4);
  EXPECT_NEAR(box.world().state.position[0].y, -0.5 - g / 2, 0.01);
}

TEST(Knife, ABodyThatLosesAStickOfItsParentsComesApartWithItsMomentum) {
  Sandbox sandbox(scene_of(R"({"type": "particles", "mass": 3, "velocity": [1, 0, 0],
      "positions": [[0, 0, 0], [2, 0, 0], [1.5, 0, 0]], "links": [[0, 1]],
      "carried": [{"particles": [2], "by": [0, 1]}]})",
                           R"("gravity": [0, 0, 0])"));
  sandbox.apply(stroke(1, 1, 1, -1));
  run_for(sandbox, 1);
  const World& world = sandbox.world();
  EXPECT_TRUE(world.topology->embedded.empty());
  double moment = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_GT(world.topology->particles[i].mass, 0);
    moment += world.topology->particles[i].mass * world.state.position[i].x;
  }
  EXPECT_NEAR(moment, 3 * (1 + 1), 1e-9);
}

std::string balloon(std::string_view keys) {
  return fmt::format(
      R"({{"type": "balloon", "center": [0, 0.41, 0], "radius": 0.4, "subdivisions": 2, {}}})",
      keys);
}

// The volume that leaves each second is 0.61·A·√(2·ΔP/ρ).
TEST(TornBalloon, LetsItsGasOutAtBernoullisRate) {
  for (const char* solver : {"xpbd", "verlet", "symplectic"}) {
    Sandbox sandbox(scene_of(
        balloon(R"("mass": 5, "stiffness": 300, "link_damping": 1, "pressure": 50000)"),
        fmt::format(R"("gravity": [0, 0, 0], "damping": 30, "substeps": 60, "solver": "{}")",
                    solver),
        R"("events": [{"at": 0.5, "cut": "balloon", "link": 100}])"));
    run_for(sandbox, 0.6);
    const Chamber chamber = sandbox.world().topology->chambers[0];
    const double first_volume = read_gas(sandbox.world(), chamber).volume;
    double expected = 0;
    run_for(sandbox, 0.2, [&](const World& world) {
      const double pressure = read_gas(world, chamber).pressure;
      expected += 0.61 * chamber.hole_area * std::sqrt(2 * pressure / 1.204) / 60;
    });
    EXPECT_GT(expected, 0.01) << solver;
    EXPECT_NEAR(first_volume - read_gas(sandbox.world(), chamber).volume, expected, 0.1 * expected)
        << solver;
  }
}

TEST(TornBalloon, GoesLimpAndLiesStill) {
  Sandbox sandbox(scene_of(R"({"type": "plane"}, )" + balloon(R"("mass": 1, "stiffness": 1000)"),
                           R"("damping": 1)"));
  sandbox.apply(stroke(0.03, 1, 0.03, 0.6));
  run_for(sandbox, 4);
  EXPECT_LT(particle_aabb(sandbox.world()).high.y, 0.15);
  EXPECT_LT(max_particle_speed(sandbox.world()), 0.1);
  EXPECT_GT(sandbox.world().state.escaped_gas[0], 0.8);
}

TEST(TornRing, LosesAllItsGas) {
  const World world = world_after(
      scene_of(R"({"type": "ring", "radius": 1, "moles": 0.01, "stiffness": 1000})",
               R"("gravity": [0, 0, 0])", R"("events": [{"at": 0, "cut": "ring", "link": 0}])"),
      1);
  EXPECT_LT(read_gas(world, world.topology->chambers[0]).pressure, 1e-6);
}

}  // namespace
}  // namespace taut::test
