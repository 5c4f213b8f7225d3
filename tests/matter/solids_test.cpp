#include <gmock/gmock.h>

#include "matter/matter_support.hpp"
#include "physics/matter/solid.hpp"

namespace taut::test {
namespace {

std::string solid(std::string_view keys) {
  return fmt::format(R"({{"type": "solid", "name": "solid", {}}})", keys);
}

constexpr std::string_view cantilever = R"("center": [0.5, 0, 0], "size": [1, 0.1, 0.1],
    "young": 1e8, "poisson": 0, "pin_box": [[-1, -1, -1], [0.001, 1, 1]])";

TEST(Solids, AHangingBarStretchesByItsModulusFromRubberToSteel) {
  for (const auto& [spacing, young] : {std::pair(0.1, 1e6), {0.05, 1e6}, {0.2, 2e11}}) {
    const World end = world_after(
        scene_of(solid(fmt::format(R"("center": [0, -0.5, 0], "size": [0.2, 1, 0.2], "spacing": {},
            "young": {}, "poisson": 0, "pin_box": [[-1, -0.001, -1], [1, 1, 1]])",
                                   spacing, young)),
                 R"("damping": 20)"),
        3);  // by when it is asleep
    EXPECT_NEAR(-shift_of_face(end, 1, -1).y / (1000 * g / 2 / young), 1, 0.01) << young;
    EXPECT_NEAR(force_on(end, {0}, ForceKind::pin).y, 40 * g, 0.5) << young;
  }
}

TEST(Solids, ACantileverSagsAsABeamEvenIfItIsOneCellThick) {
  for (const double spacing : {0.1, 0.05}) {
    const World end =
        world_after(scene_of(solid(fmt::format(R"({}, "spacing": {})", cantilever, spacing)),
                             R"("damping": 10)"),
                    2);
    const double load = 1000 * g * 0.01;
    EXPECT_NEAR(-shift_of_face(end, 0, 1).y / (load / (8 * 1e8 * 1e-4 / 12)), 1, 0.02) << spacing;
    // M·c/I, at the middle of the first cell.
    const double arm = 1 - spacing / 2;
    EXPECT_NEAR(measure(end, 0, Quantity::stress) / (load * arm * arm / 2 * 6 / 1e-3), 1, 0.03);
  }
}

TEST(Solids, ABarRingsAtTheSpeedOfSoundAndKeepsItsEnergy) {
  const Scene scene = scene_of(solid(R"("center": [1, 0, 0], "size": [2, 0.2, 0.2], "spacing": 0.1,
      "young": 1e5, "poisson": 0, "pin_box": [[-1, -1, -1], [0.001, 1, 1]], "velocity": [0.05, 0, 0])"),
                               weightless);
  const double start = energy_of(build_world(scene));
  const auto tip = [&](const World& world) {
    EXPECT_NEAR(energy_of(world) / start, 1, 1e-4);
    return shift_of_face(world, 0, 2).x;
  };
  EXPECT_NEAR(period_of(scene, 4, tip), 0.8, 0.004);
}

TEST(Solids, DampingGivesTheRatioOfKelvinAndVoigt) {
  const Scene scene =
      scene_of(solid(fmt::format(R"({}, "spacing": 0.1, "damping": 0.004)", cantilever)));
  const double omega = 3.516 * std::sqrt(1e8 * 1e-4 / 12 / 10);
  std::array<double, 2> peaks{};
  world_after(scene, 1.6, [&](const World& world) {
    const double time = world.state.clock.time();
    if (std::fmod(time, 1.0) < 0.4) return;
    double& peak = peaks.at(time < 1 ? 0 : 1);
    peak = std::max(peak,
                    measure(world, 0, Quantity::kinetic) * std::exp(omega * omega * 0.004 * time));
  });
  EXPECT_NEAR(peaks[1] / peaks[0], 1, 0.15);  // the energy itself has fallen 60 times
}

TEST(Solids, RubberUnderAPlateKeepsItsVolume) {
  const World end = world_after(scene_of(solid(R"("center": [0, 0.1, 0], "size": [0.2, 0.2, 0.2],
      "spacing": 0.05, "young": 1e6, "poisson": 0.49, "friction": 0, "thickness": 0)") +
                                             R"(,
      {"type": "plane", "friction": 0},
      {"type": "body", "name": "plate", "size": [0.5, 0.1, 0.5], "position": [0, 0.25, 0], "mass": 200},
      {"type": "joint", "kind": "slider", "a": "plate", "axis": [0, 1, 0]})",
                                         R"("damping": 10)"),
                                2);
  EXPECT_NEAR((0.25 - end.state.bodies[0].position.y) / 0.2 / (204 * g / 0.04 / 1e6), 1, 0.06);
  EXPECT_NEAR(measure(end, 0, Quantity::volume) / 0.008, 0.999, 3e-4);
}

TEST(Solids, ASpinningJellyKeepsItsMomentaThoughItIsDamped) {
  const Scene scene = scene_of(solid(R"("material": "jelly", "center": [0, 0, 0],
      "size": [0.4, 0.2, 0.1], "spacing": 0.05, "spin": [1, 2, 6])"),
                               weightless);
  const Reading start = take_readings(build_world(scene)).world;
  const Reading end = take_readings(world_after(scene, 3)).world;
  for (const Quantity each :
       {Quantity::angular_momentum_x, Quantity::angular_momentum_z, Quantity::momentum})
    EXPECT_NEAR(end[each], start[each], 1e-9);
}

TEST(Solids, AJellyThatIsCrushedOrInvertedComesBack) {
  const std::string jelly =
      solid(R"("center": [0, 0.5, 0], "size": [0.3, 0.3, 0.3], "spacing": 0.06,
      "young": 1e5, "poisson": 0.45, "velocity": [0, -40, 0], "rotation": [20, 0, 30])");
  const std::string settings = weightless + R"(, "damping": 2)";
  EXPECT_NEAR(measure(world_after(scene_of(jelly + R"(, {"type": "plane"})", settings), 4), 0,
                      Quantity::volume) /
                  0.027,
              1, 0.005);
  // To turn back, its surface must pass through itself.
  for (const double scale : {0.0, -1.0}) {
    World world = build_world(scene_of(solid(R"("material": "jelly", "center": [0, 0, 0],
        "size": [0.3, 0.3, 0.3], "spacing": 0.075, "self_collision": false)"),
                                       settings));
    for (Vec3& position : world.state.position) position.y *= scale;
    for (int i = 0; i < 240; ++i) step(world);
    EXPECT_NEAR(measure(world, 0, Quantity::volume) / 0.027, 1, 0.005) << scale;
    EXPECT_LT(measure(world, 0, Quantity::elastic), 0.01) << scale;
  }
}

// It stops when σ·A·shortening has taken the plate's energy.
TEST(Solids, ADentStaysAndHasTheDepthThatTheYieldStressGives) {
  const World end = world_after(scene_of(solid(R"("center": [0, 0.1, 0], "size": [0.2, 0.2, 0.2],
      "spacing": 0.05, "young": 2e7, "yield_stress": 1e5, "friction": 0, "thickness": 0)") +
                                             R"(,
      {"type": "plane", "friction": 0},
      {"type": "body", "size": [0.5, 0.1, 0.5], "position": [0, 0.25, 0], "mass": 200, "velocity": [0, -0.7, 0]})",
                                         weightless),
                                0.5);
  const double elastic = 1e10 / (2 * 2e7) * 0.008;
  const double height = 0.2 + shift_of_face(end, 1, 0.2).y - shift_of_face(end, 1, 0).y;
  EXPECT_NEAR(std::log(0.2 / height) / ((49 - elastic) / (1e5 * 0.008)), 1, 0.08);
  EXPECT_NEAR(measure(end, 0, Quantity::volume) / 0.008, 1, 0.003);
}

TEST(Solids, ABallAndAMeshHaveTheirTrueMassesAndTheMeshItsOwnSkin) {
  const World ball = build_world(scene_of(solid(R"("shape": "sphere", "radius": 0.2)")));
  EXPECT_NEAR(moving_mass(*ball.topology), 4000 * pi / 3 * 0.008, 1e-9);
  EXPECT_NEAR(measure(ball, 0, Quantity::volume), 4 * pi / 3 * 0.008, 1e-12);

  const auto torus = [](std::string_view use) {
    return build_world(scene_of(
        fmt::format(R"({{"type": "mesh", "file": "builtin:torus.obj", "as": "{}"}})", use)));
  };
  const World model = torus("balloon");
  const World world = torus("solid");
  const double volume = measure(model, 0, Quantity::volume);
  EXPECT_NEAR(moving_mass(*world.topology), 1000 * volume, 1e-9);
  EXPECT_NEAR(measure(world, 0, Quantity::volume) / volume, 1, 0.12);
  const HexMesh& mesh = *world.topology->objects[0].as<Solid>()->mesh;
  ASSERT_EQ(mesh.skin.size(), model.topology->triangles.size());
  for (std::size_t i = 0; i < mesh.skin.size(); ++i) {
    const Vec3 point = mesh.interpolate(mesh.skin_points[mesh.skin[i][0]],
                                        [&](Index node) { return world.state.position[node]; });
    EXPECT_LT(distance(point, model.state.position[model.topology->triangles[i][0]]), 1e-6);
  }
}

TEST(Solids, TooFewSubstepsSoftenItAndSaySo) {
  const World end = world_after(
      scene_of(solid(R"("material": "steel")") + R"(, {"type": "plane"})", R"("substeps": 20)"), 1);
  const std::vector<SolverMiss> misses = take_readings(end).misses;
  ASSERT_EQ(misses.size(), 1);
  EXPECT_THAT(miss_message(*end.topology, misses[0]), testing::HasSubstr("times too soft"));
}

}  // namespace
}  // namespace taut::test
