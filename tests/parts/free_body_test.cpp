#include "parts/part_support.hpp"

namespace taut::test {
namespace {

TEST(FreeBody, ABlockOnASlopeHasTheForcesOfTheTextbookAsleepOrAwake) {
  for (const char* kind : {R"("body", "position")", R"("box", "thickness": 0, "center")"}) {
    for (const double degrees : {15.0, 35.0}) {
      const double along = 2 * g * std::sin(degrees * pi / 180);
      const double into = 2 * g * std::cos(degrees * pi / 180);
      const World end = world_after(
          scene_of(
              fmt::format(
                  R"({{"type": "plane"}}, {{"type": {}: [0, 0.1, 0], "size": [0.4, 0.2, 0.4], "mass": 2}})",
                  kind),
              fmt::format(R"("gravity": [{}, {}, 0])", along / 2, -into / 2)),
          2);
      EXPECT_NEAR(force_on(end, {1}, ForceKind::normal).y, into, 0.02) << kind;
      EXPECT_NEAR(force_on(end, {1}, ForceKind::friction).x, -std::min(along, into / 2), 0.02)
          << kind;
      EXPECT_NEAR(length(force_on(end, {1}, ForceKind::net)), std::max(along - into / 2, 0.0), 0.03)
          << kind;
      EXPECT_EQ(end.state.bodies.empty() ? end.state.is_asleep(1) : end.state.bodies[0].asleep,
                degrees < 20);
    }
  }
}

TEST(FreeBody, TheForcesOnWhatIsAtRestAddUpToNothing) {
  const std::array scenes{
      R"({"type": "body", "size": [0.3, 0.3, 0.3], "position": [0, 0.15, 0]}, {"type": "body", "size": [0.2, 0.2, 0.2], "position": [0, 0.4, 0], "mass": 3})",
      R"({"type": "body", "size": [0.3, 0.3, 0.3], "position": [0, 0.17, 0], "mass": 5},
         {"type": "cloth", "origin": [-0.3, 0.006, -0.3], "u": [0.6, 0, 0], "v": [0, 0, 0.6], "columns": 9, "rows": 9, "mass": 0.2})",
      R"({"type": "body", "shape": "sphere", "radius": 0.15, "position": [0, 1.16, 0], "mass": 5},
         {"type": "cloth", "origin": [-0.5, 1, -0.5], "u": [1, 0, 0], "v": [0, 0, 1], "columns": 9, "rows": 9, "mass": 0.3, "stiffness": 500, "pins": [0, 8, 72, 80]})",
      R"({"type": "body", "name": "b", "position": [0, 1, 0], "size": [0.2, 0.2, 0.2], "mass": 4},
         {"type": "rope", "name": "r", "from": [0, 2, 0], "to": [0, 1.1, 0], "pins": [0]}, {"type": "tie", "object": "r", "particle": -1, "to": "b"})",
      R"({"type": "body", "name": "b", "position": [0.5, 0.3, 0], "size": [1, 0.05, 0.2]}, {"type": "joint", "kind": "hinge", "a": "b", "anchor": [0, 0.3, 0]},
         {"type": "force", "object": "b", "force": [1, -2, 0], "at": [0.8, 0.3, 0]})",
      R"({"type": "ragdoll", "muscle": 1})"};
  for (const char* objects : scenes) {
    const World end = world_after(
        scene_of(fmt::format(R"({{"type": "plane"}}, {})", objects), R"("damping": 4)"), 4);
    for (Index i = 1; i < end.topology->objects.size(); ++i) {
      const double load = length(force_on(end, {1}, ForceKind::weight));
      EXPECT_LT(length(force_on(end, {i}, ForceKind::net)), 0.02 * load) << objects << i;
    }
  }
}

TEST(FreeBody, APendulumsBobFeelsItsWeightAndTheTension) {
  const World end = world_after(
      scene_of(
          R"({"type": "rope", "from": [0, 2, 0], "to": [0, 1, 0], "mass": 0.01, "pins": [0], "loads": [{"particle": -1, "mass": 2}]})"),
      0.5);
  const std::vector<FreeBody> parts = free_bodies_of(*end.topology, 0);
  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(parts[0].particle, end.state.position.size() - 1);
  EXPECT_NEAR(force_on(end, parts[0], ForceKind::tension).y, 2 * g, 0.02);
  EXPECT_LT(length(force_on(end, parts[0], ForceKind::net)), 0.01);
}

TEST(FreeBody, TheMeasuresGiveTheSizesOfTheForces) {
  const World end = world_after(
      scene_of(
          R"({"type": "plane"}, {"type": "body", "name": "b", "size": [0.4, 0.2, 0.4], "position": [0, 0.1, 0], "mass": 2},
      {"type": "force", "object": "b", "force": [3, 0, 0]}, {"type": "spring", "a": "b", "stiffness": 10, "length": 0.5},
      {"type": "cloth", "origin": [5, 1e3, 0], "columns": 5, "rows": 5, "mass": 0.1, "drag": 1.2})"),
      2);
  const Readings readings = take_readings(end);
  const Reading& block = readings.objects[1];
  EXPECT_NEAR(block[Quantity::weight], 2 * g, 1e-9);
  EXPECT_NEAR(block[Quantity::applied_force], 3, 1e-9);
  EXPECT_NEAR(block[Quantity::spring_force], 5, 0.01);
  EXPECT_NEAR(block[Quantity::normal_force], 2 * g - 5, 0.01);
  EXPECT_NEAR(block[Quantity::friction_force], 3, 0.01);
  EXPECT_NEAR(readings.objects[3][Quantity::length], 1, 1e-3);
  EXPECT_NEAR(readings.objects[4][Quantity::drag_force], 0.1 * g, 0.02);
}

TEST(FreeBody, ATieBetweenParticlesThatAreApartPullsOnBoth) {
  const World end =
      world_after(scene_of(R"({"type": "particles", "name": "a", "positions": [[0, 0, 0]]},
      {"type": "particles", "name": "b", "positions": [[0, 1, 0]], "pins": [0]},
      {"type": "tie", "object": "a", "particle": 0, "to": "b", "to_particle": 0})"),
                  0.2);
  EXPECT_NEAR(take_readings(end).objects[0][Quantity::tension_force], g, 0.01);
  EXPECT_NEAR(force_on(end, {1}, ForceKind::pin).y, 2 * g, 0.01);
}

TEST(FreeBody, DragIsAlongTheFlowAndLiftAcrossIt) {
  const World start = world_after(
      scene_of(
          R"({"type": "body", "size": [1, 0.001, 1], "rotation": [0, 0, -30], "mass": 1e6, "drag": 1})",
          R"("gravity": [0, 0, 0], "wind": [10, 0, 0])"),
      0.02);
  const double pressure = 1.204 * 100 / 2 * std::sin(pi / 6);
  EXPECT_LT(distance(force_on(start, {0}, ForceKind::drag), Vec3(pressure / 2, 0, 0)), 0.1);
  EXPECT_LT(
      distance(force_on(start, {0}, ForceKind::lift), Vec3(0, pressure * std::cos(pi / 6), 0)),
      0.1);
}

TEST(FreeBody, PinsCarryTheWeightThatBendingOrGasBringsToThem) {
  for (
      const char* object :
      {R"("type": "rope", "from": [0, 0, 0], "to": [1, 0, 0], "particles": 11, "bending": 20, "pins": [0, 1])",
       R"("type": "cloth", "origin": [0, 0, 0], "u": [0, 0, 0.4], "v": [0.5, 0, 0], "columns": 3, "rows": 6, "bending": 5, "pins": [0, 1, 2, 3, 4, 5])",
       R"("type": "balloon", "subdivisions": 1, "pressure": 200, "stiffness": 5000, "pins": [0])"}) {
    const World end = world_after(scene_of(fmt::format(R"({{{}, "mass": 1}})", object),
                                           R"("damping": 5, "air_density": 0, "sleep": false)"),
                                  8);
    EXPECT_NEAR(distance(force_on(end, {0}, ForceKind::pin), Vec3(0, g, 0)), 0, 0.03 * g) << object;
  }
}

}  // namespace
}  // namespace taut::test
