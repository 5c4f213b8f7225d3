#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "lab/readings.hpp"
#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "scene/scene_file.hpp"
#include "support/measurements.hpp"
#include "support/random.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

const std::string damped = R"("damping": 4)";

// A level square of 2 m and 1 kg.
std::string level_sheet(int side, std::string_view keys) {
  return fmt::format(R"({{"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0], "v": [0, 0, 2],
      "columns": {0}, "rows": {0}, "self_collision": false, {1}}})",
                     side, keys);
}

std::string hammock(int side, std::string_view keys = R"("mass": 1)") {
  return level_sheet(
      side, fmt::format(R"("pins": [0, {}, {}, -1], {})", side - 1, side * (side - 1), keys));
}

// A square metre, hung by its top row, at `tilt` rad from the vertical.
std::string hung_net(int side, double tilt, std::string_view keys) {
  std::vector<std::string> positions;
  std::vector<std::string> links;
  std::vector<int> pins;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const double down = 1.0 * row / side;
    positions.push_back(fmt::format("[{}, {}, {}]", 1.0 * (i % side) / side, -down * std::cos(tilt),
                                    down * std::sin(tilt) + 0.001 * (i % 7)));
    if (i % side > 0) links.push_back(fmt::format("[{}, {}]", i - 1, i));
    row > 0 ? links.push_back(fmt::format("[{}, {}]", i - side, i)) : pins.push_back(i);
  }
  return fmt::format(R"({{"type": "particles", "positions": [{}], "links": [{}], "pins": [{}],
                          "self_collision": false, {}}})",
                     fmt::join(positions, ", "), fmt::join(links, ", "), fmt::join(pins, ", "),
                     keys);
}

double reading_of(const World& world, Quantity quantity, Index object = whole_world) {
  return take_readings(world).of(object)[quantity];
}

double energy_of(const World& world) {
  return reading_of(world, Quantity::energy);
}

// The upward force of the pins' links on the rest.
double lift_at_pins(const World& world) {
  const Topology& topology = *world.topology;
  double lift = 0;
  for (Index i = 0; i < topology.links.size(); ++i) {
    const Link& link = topology.links[i];
    const bool a_pinned = topology.particles[link.a].pinned;
    if (a_pinned == topology.particles[link.b].pinned) continue;
    const Vec3 along = normalize(world.state.position[link.a] - world.state.position[link.b]);
    lift += world.state.tension[i] * (a_pinned ? along.y : -along.y);
  }
  return lift;
}

double hanging_weight(const World& world) {
  double weight = 0;
  for (const Particle& particle : world.topology->particles)
    weight += particle.pinned ? 0 : particle.mass * g;
  return weight;
}

bool is_direct(const World& world, Index object) {
  return object < world.state.control.objects.size() &&
         world.state.control.objects[object].is_direct();
}

TEST(ErrorControl, ABannerHangsTautAndItsPinsBearItsWeight) {
  const std::string banner = R"({"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0],
      "v": [0, -2, 0.1], "columns": 48, "rows": 48, "pins": [0, 47], "self_collision": false})";
  const World world = world_after(scene_of(banner, damped), 4);
  EXPECT_LT(reading_of(world, Quantity::worst_stretch), 0.0025);
  EXPECT_NEAR(lift_at_pins(world) / hanging_weight(world), 1, 0.005);

  const World rough = world_after(scene_of(banner, damped + R"(, "accuracy": 4)"), 4);
  EXPECT_LT(rough.substeps(), world.substeps());
  EXPECT_LT(reading_of(rough, Quantity::worst_stretch), 0.01);
}

TEST(ErrorControl, NoLinkOfASwingingSheetPassesThePeakBound) {
  world_after(scene_of(level_sheet(64, R"("pins": [0, 63])")), 1, [](const World& world) {
    ASSERT_LT(reading_of(world, Quantity::worst_stretch), 0.05);
  });
}

TEST(ErrorControl, SubstepsOrIterationsThatAreGivenAreObeyed) {
  const std::string loaded = hammock(15, R"("loads": [{"particle": 111, "mass": 50}])");
  for (const auto& [settings, substeps] : {std::pair(R"("substeps": 7)", 7),
                                           {R"("iterations": 1)", 20},
                                           {R"("solver": "verlet", "substeps": "auto")", 20}}) {
    const World world = world_after(scene_of(loaded, settings), 0.5);
    EXPECT_EQ(world.substeps(), substeps) << settings;
    EXPECT_GT(reading_of(world, Quantity::worst_stretch), 0.05) << settings;
  }
  const World world = world_after(scene_of(loaded, R"("iterations": 2, "substeps": "Auto")"), 0.5);
  EXPECT_LT(reading_of(world, Quantity::worst_stretch), 0.05);
  EXPECT_THAT(input_error_of([] { scene_of("", R"("substeps": "many")"); }),
              testing::HasSubstr(R"(a whole number, or "auto")"));
}

TEST(ErrorControl, AHammockOfSpringsCarriesTwentyTimesItsMassAsHookeSays) {
  const World world = world_after(
      scene_of(hammock(13, R"("stiffness": 1e5, "loads": [{"particle": 84, "mass": 20}])"), damped),
      5);
  EXPECT_NEAR(lift_at_pins(world) / hanging_weight(world), 1, 0.005);
  const auto tautest = std::ranges::max_element(world.state.tension);
  const Link& link = world.topology->links[tautest - world.state.tension.begin()];
  EXPECT_NEAR(*tautest / link.extension(link_length(world.state, link)), 1e5, 2e3);
}

TEST(ErrorControl, ARubberSheetSagsAsItsModulusSays) {
  constexpr int side = 16;
  std::vector<int> pins(side);
  std::iota(pins.begin(), pins.end(), 0);
  const World world = world_after(
      scene_of(fmt::format(R"({{"type": "cloth", "material": "rubber", "origin": [0, 0, 0],
          "u": [0.8, 0, 0], "v": [0, -2, 0], "columns": {}, "rows": 41, "pins": [{}],
          "self_collision": false}})",
                           side, fmt::join(pins, ", ")),
               damped),
      3);
  const double sag = -2 - world.state.position[side * 40 + side / 2].y;
  EXPECT_NEAR(sag / (0.95 * g * 2 * 2 / (2 * 1500)), 1, 0.03);
}

TEST(ErrorControl, ASwingingSheetKeepsItsEnergy) {
  const Scene scene = scene_of(R"({"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0],
      "v": [0, -1.732, 1], "columns": 6, "rows": 24, "pins": [0, 1, 2, 3, 4, 5],
      "self_collision": false})");
  const double start = energy_of(Sandbox(scene, 0).world());
  const double swing = g * (1 - 0.866);
  const World end = world_after(
      scene, 10, [&](const World& world) { ASSERT_LT(energy_of(world) - start, 0.01 * swing); });
  EXPECT_LT(start - energy_of(end), 0.1 * swing);
}

TEST(ErrorControl, ARigidBalloonKeepsItsPressureFromTheFirstStep) {
  for (const double mass : {1.0, 0.02}) {
    const std::string balloon = fmt::format(
        R"({{"type": "balloon", "subdivisions": 2, "mass": {}, "pressure": 2000}})", mass);
    const World end = world_after(scene_of(balloon, weightless), 0.5, [&](const World& world) {
      ASSERT_NEAR(reading_of(world, Quantity::pressure, 0), 2000, 25) << mass;
    });
    EXPECT_TRUE(is_direct(end, 0));
  }
}

// A hollow ball that rolls has the angular momentum ⅔·r·p.
TEST(ErrorControl, ARigidBalloonRollsWithoutSlipping) {
  const World world = world_after(scene_of(R"({"type": "plane", "friction": 1},
      {"type": "balloon", "center": [0, 0.505, 0], "subdivisions": 2, "friction": 1, "mass": 0.2})",
                                           R"("gravity": [3.355, -9.218, 0])"),
                                  1);
  ASSERT_TRUE(is_direct(world, 1));
  EXPECT_NEAR(
      -reading_of(world, Quantity::angular_momentum_z) / reading_of(world, Quantity::momentum_x),
      2.0 / 3 * 0.5, 0.02);
}

// The work is π·P·R·δ²/2, so the ball is squashed by δ = 9 cm, and the slab turns at 0.37 m.
TEST(ErrorControl, ABallTakesTheBlowOfASlabFiftyTimesItsMass) {
  double lowest = infinity;
  world_after(scene_of(R"({"type": "plane"},
      {"type": "balloon", "center": [0, 0.205, 0], "radius": 0.2, "subdivisions": 2, "mass": 0.1,
       "pressure": 20000, "stiffness": 50000},
      {"type": "body", "name": "slab", "size": [1, 0.1, 1], "position": [0, 1.46, 0], "mass": 5},
      {"type": "joint", "kind": "slider", "a": "slab", "axis": [0, 1, 0]})"),
              0.6, [&](const World& world) {
                lowest = std::min(lowest, world.state.bodies[0].position.y);
              });
  EXPECT_NEAR(lowest, 0.37, 0.04);
}

TEST(ErrorControl, ALargeNetHoldsEightyTimesItsMass) {
  const World world = world_after(
      scene_of(hung_net(30, 0, R"("loads": [{"particle": 885, "mass": 80}])"), damped), 3);
  EXPECT_LT(reading_of(world, Quantity::worst_stretch), 0.0025);
  EXPECT_NEAR(lift_at_pins(world) / hanging_weight(world), 1, 0.005);
}

TEST(ErrorControl, ASheetCatchesABallOfTwoHundredTimesItsMass) {
  const Scene scene = scene_of(hammock(21) + R"(,
      {"type": "body", "shape": "sphere", "radius": 0.2, "position": [1, 1, 1], "mass": 200})");
  const double start = energy_of(Sandbox(scene, 0).world());
  world_after(scene, 1, [&](const World& world) {
    ASSERT_GT(world.state.bodies[0].position.y, -0.2);
    ASSERT_LT(reading_of(world, Quantity::worst_stretch), 0.05);
    ASSERT_LT(energy_of(world), start + 1);
  });
}

TEST(ErrorControl, ALightSailFeelsItsWholeDrag) {
  constexpr int side = 10;
  std::vector<int> rim;
  for (int i = 0; i < side * side; ++i) {
    if (i / side % (side - 1) == 0 || i % side % (side - 1) == 0) rim.push_back(i);
  }
  const auto force = [&](double mass) {
    const std::string sail =
        level_sheet(side, fmt::format(R"("mass": {}, "drag": 1.2, "stiffness": 2e4, "pins": [{}])",
                                      mass, fmt::join(rim, ", ")));
    return lift_at_pins(world_after(
        scene_of(sail, weightless + R"(, "wind": [0, -15, 0], "air_density": 1.2, "damping": 4)"),
        2));
  };
  EXPECT_NEAR(force(0.05) / force(5), 1, 0.02);
}

TEST(ErrorControl, AStiffPlateDroopsAsBeamTheorySays) {
  const auto tip = [](double bending) {
    const std::string plate = fmt::format(R"({{"type": "cloth", "origin": [0, 0, 0], "u": [1, 0, 0],
        "v": [0, 0, 0.2], "columns": 11, "rows": 3, "pins": [0, 1, 11, 12, 22, 23], "mass": 0.02,
        "bending": {}}})",
                                          bending);
    return world_after(scene_of(plate, R"("damping": 40)"), 1).state.position[21].y;
  };
  // Twenty substeps resolve neither, and would soften both to the same stiffness.
  EXPECT_NEAR(tip(5) / tip(20), 4, 0.1);
}

TEST(ErrorControl, TheSolversOwnStretchHoldsNoElasticEnergy) {
  const Scene scene =
      scene_of(level_sheet(32, R"("pins": [0, 31], "stiffness": 1e6)"), R"("substeps": 3)");
  world_after(scene, 1, [](const World& world) { ASSERT_LT(energy_of(world), 0.5); });
}

// Gauss–Seidel in one direction only would shake it to pieces, the faster the more substeps it had.
TEST(ErrorControl, AShellLiesStillAtManySubsteps) {
  const World world =
      world_after(scene_of(R"({"type": "plane"}, {"type": "mesh",
      "file": "builtin:bowl.obj", "position": [0, 0.1, 0], "self_collision": false})",
                           R"("substeps": 300)"),
                  0.7, [](const World& now) { ASSERT_LT(max_particle_speed(now), 3); });
  EXPECT_LT(reading_of(world, Quantity::worst_stretch), 0.01);
}

TEST(ErrorControl, LinksThatCannotFitAreNamedAndHaveNoTension) {
  const std::string stretched = R"(, {"type": "path", "object": "it", "particles": [0],
      "points": [[-0.2, 0, 0]], "period": 0.2, "repeat": "once"})";
  for (const std::string object :
       {R"({"type": "rope", "name": "it", "from": [0, 0, 0], "to": [1, 0, 0], "pins": [0, -1]})",
        R"({"type": "cloth", "name": "it", "columns": 6, "rows": 6, "pins": [0, 5]})"}) {
    const World world = world_after(
        scene_of(R"({"type": "rope", "from": [9, 0, 0], "pins": [0]}, )" + object + stretched),
        2.5);
    const Readings readings = take_readings(world);
    ASSERT_EQ(readings.misses.size(), 1) << object;
    EXPECT_THAT(miss_message(*world.topology, readings.misses[0]),
                testing::HasSubstr(R"("it" cannot fit)"));
    EXPECT_TRUE(std::isnan(readings.objects[1][Quantity::tension]));
    EXPECT_GT(readings.objects[0][Quantity::tension], 0);
  }
}

TEST(ErrorControl, WindAndStretchedSpringsAreLoadsAndNotMisfits) {
  const auto has_no_miss = [](const World& world) {
    ASSERT_THAT(take_readings(world).misses, testing::IsEmpty());
  };
  const World sail =
      world_after(scene_of(hammock(9, R"("mass": 0.02, "drag": 1.2)"),
                           R"("wind": [0, -15, 0], "air_density": 1.2, "damping": 4)"),
                  2, has_no_miss);
  EXPECT_LT(reading_of(sail, Quantity::worst_stretch), 0.003);
  world_after(
      scene_of(level_sheet(9, R"("mass": 0.1, "stiffness": 1e4, "pins": [0, 8])") +
               R"(, {"type": "path", "object": "cloth", "particles": [0], "points": [[-0.5, 0, 0]],
            "period": 0.2, "repeat": "once"})"),
      1, has_no_miss);
}

TEST(ErrorControl, APlateTooStiffForAnySubstepsIsReported) {
  const World world =
      world_after(scene_of(level_sheet(4, R"("bending": 1e12, "pins": [0, 3])")), 0.3);
  EXPECT_THAT(take_readings(world).misses, testing::SizeIs(1));
  EXPECT_LT(max_particle_speed(world), 10);
}

TEST(ErrorControl, ChangingTheMethodUnderAGreatLoadAddsNoEnergy) {
  const std::string loaded =
      hammock(11, R"("mass": 0.1, "loads": [{"particle": 60, "mass": 200}])");
  for (const char* events : {"", R"({"at": 0.5, "set": "world.substeps", "value": 20},
                                    {"at": 1.5, "set": "world.substeps", "value": "auto"})"}) {
    world_after(scene_of(loaded, "", fmt::format(R"("events": [{}])", events)), 2.5,
                [&](const World& world) { ASSERT_LT(energy_of(world), 0.01 * 200 * g) << events; });
  }
}

// Its cracks run through it, so that its worst link is over the lasting bound most of the time.
TEST(ErrorControl, NoLinkOfAWhippingSheetIsStrainedForLong) {
  constexpr int window = 30;  // steps
  std::vector<double> means;
  double lasting = 0;
  double peak = 0;
  world_after(scene_of(R"({"type": "cloth", "origin": [0, 0, 0], "u": [2, 0, 0], "v": [0, 0, 2],
      "columns": 48, "rows": 48, "mass": 1, "pins": [0, 47], "self_collision": false})"),
              2, [&](const World& world) {
                const std::vector<Link>& links = world.topology->links;
                means.resize(links.size());
                for (std::size_t i = 0; i < links.size(); ++i) {
                  const double strain =
                      link_length(world.state, links[i]) / links[i].rest_length() - 1;
                  means[i] += std::abs(strain) / window;
                  peak = std::max(peak, std::abs(strain));
                }
                if (world.state.clock.steps % window != 0) return;
                lasting = std::max(lasting, std::ranges::max(means));
                means.clear();
              });
  EXPECT_LT(lasting, 2 * tolerances.lasting_strain) << "the substeps follow a growing load";
  EXPECT_LT(peak, tolerances.peak_strain);
}

TEST(LocalRelaxation, CutsTheWorstLinkAtALonePinAndKeepsTheLoadOnThePins) {
  const std::string banner = R"({"type": "cloth", "u": [2, 0, 0], "v": [0, -2, 0.1], "columns": 40,
      "rows": 40, "pins": [0, 39], "self_collision": false})";
  const auto at_rest = [&](double tolerance) {
    return world_after(
        scene_of(banner,
                 fmt::format(R"("substeps": 20, "damping": 5, "tolerance": {})", tolerance)),
        4);
  };
  const World plain = at_rest(0);
  const World relaxed = at_rest(0.005);
  EXPECT_LT(reading_of(relaxed, Quantity::worst_stretch),
            reading_of(plain, Quantity::worst_stretch) / 2);
  EXPECT_NEAR(lift_at_pins(relaxed) / hanging_weight(relaxed), 1, 0.02);
  EXPECT_LT(reading_of(relaxed, Quantity::speed), 0.01);
}

TEST(LocalRelaxation, LetsADampedBannerComeToRest) {
  for (const int side : {26, 29, 32, 40}) {
    const World world =
        world_after(scene_of(fmt::format(R"({{"type": "cloth", "u": [2, 0, 0], "v": [0, -2, 0.1],
        "columns": {0}, "rows": {0}, "pins": [0, {1}], "self_collision": false}})",
                                         side, side - 1),
                             damped),
                    8);
    EXPECT_LT(reading_of(world, Quantity::speed), 0.005) << side;
  }
}

TEST(ErrorControl, ALoadedTetrahedronWithFacesLandsDead) {
  bool landed = false;
  world_after(scene_of(R"({"type": "plane"}, {"type": "particles", "mass": 0.1, "edges": true,
      "positions": [[0, 1, 0], [0.4, 1, 0], [0.2, 1, 0.35], [0.2, 1.3, 0.12]], "loads": [{"particle": 3, "mass": 20}],
      "triangles": [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]})"),
              1, [&](const World& world) {
                const double height = world.state.position[3].y;
                ASSERT_TRUE(!landed || height < 0.32);
                landed = landed || height < 0.31;
              });
  EXPECT_TRUE(landed);
}

TEST(ErrorControl, ARopeThatIsTooShortForItsTiesCannotFit) {
  const World world = world_after(scene_of(R"(
      {"type": "rope", "from": [0, 0, 0], "to": [2, 0, 0], "particles": 8, "length": 1.9},
      {"type": "body", "name": "l", "fixed": true, "size": [0.1, 0.1, 0.1], "position": [-0.06, 0, 0]},
      {"type": "body", "name": "r", "fixed": true, "size": [0.1, 0.1, 0.1], "position": [2.06, 0, 0]},
      {"type": "tie", "object": "rope", "particle": 0, "to": "l"},
      {"type": "tie", "object": "rope", "particle": -1, "to": "r"})"),
                                  0.5);
  const std::vector<SolverMiss> misses = find_misses(world);
  ASSERT_EQ(misses.size(), 1);
  EXPECT_TRUE(misses[0].cannot_fit);
}

TEST(ErrorControl, AFastHeavyLoadKeepsItsEnergyOverThousandsOfSubsteps) {
  const std::string sheet =
      level_sheet(11, R"("mass": 0.09, "pins": [0, 10], "loads": [{"particle": 91, "mass": 73}])");
  world_after(scene_of(sheet, R"("substeps": 1500)"), 1.2,
              [](const World& world) { ASSERT_LT(energy_of(world), 0.01 * 73 * g); });
}

TEST(ErrorControl, ItContinuesBitForBitFromASaveAndOnAnyThreadsAndSimdWidth) {
  const Scene scene =
      scene_of(hammock(9, R"("stiffness": 1e4)") + R"(, {"type": "plane", "point": [0, -1, 0]},
      {"type": "body", "shape": "sphere", "radius": 0.2, "position": [1, 0.25, 1], "mass": 30},
      {"type": "balloon", "center": [4, -0.4, 0], "subdivisions": 2, "mass": 0.05, "velocity": [1, 0, 0]})");
  Sandbox sandbox(scene, 0);
  run_for(sandbox, 0.2);
  ASSERT_TRUE(is_direct(sandbox.world(), 3));
  ASSERT_FALSE(sandbox.world().state.link_offset.empty());
  const std::string saved = write_scene(sandbox.snapshot());
  run_for(sandbox, 0.2);
  for (const Execution::Limits limits :
       {Execution::Limits{.threads = 1, .simd = false}, {.threads = 3}}) {
    const Execution execution(limits);
    EXPECT_EQ(hash_motion(world_after(read_scene(saved, "saved"), 0.2).state),
              hash_motion(sandbox.world().state));
  }
}

// A sheet, a net or a balloon, rigid or stiff, under up to 2,000 times its mass.
std::string random_loaded_object(Random& random, bool rigid_links) {
  const double mass = std::pow(10, random.uniform(-1.3, 0.5));
  const double load = mass * std::pow(2000, random.uniform(0, 1));
  const int side = 6 + static_cast<int>(random.below(9));
  const std::string keys = fmt::format(
      R"("mass": {}, "stiffness": {})", mass,
      rigid_links ? R"("rigid")" : fmt::to_string(load * std::pow(10, random.uniform(4, 7))));
  const std::string loaded = fmt::format(R"({}, "loads": [{{"particle": {}, "mass": {}}}])", keys,
                                         side + random.below(side * (side - 1)), load);
  switch (random.below(4)) {
    case 0:
      return level_sheet(side, fmt::format(R"({}, "pins": [0, {}])", loaded, side - 1));
    case 1:
      return hung_net(2 * side, random.uniform(0, 1.5), loaded);
    case 2:
      return hammock(side, keys) + fmt::format(R"(, {{"type": "body", "shape": "sphere",
          "radius": 0.4, "mass": {}, "position": [{}, 0.8, 1]}})",
                                               load, random.uniform(0.7, 1.3));
    default:
      return fmt::format(R"({{"type": "plane", "point": [0, -1, 0]}},
          {{"type": "balloon", "center": [0, -0.4, 0], "subdivisions": 1, "pressure": {}, {}}},
          {{"type": "body", "size": [0.6, 0.1, 0.6], "position": [0, 0.3, 0], "mass": {}}},
          {{"type": "joint", "kind": "slider", "a": "body", "axis": [0, 1, 0]}})",
                         std::pow(10, random.uniform(3.3, 4.3)), keys, std::min(load, 10.0));
  }
}

TEST(ErrorControl, RandomLoadsGainNoEnergyPassThroughNothingAndStretchNoRigidLink) {
  const std::uint64_t first = env_or("TAUT_RANDOM_SEED", 1);
  for (std::uint64_t seed = first; seed < first + env_or("TAUT_RANDOM_CASES", 24); ++seed) {
    Random random(seed);
    const bool rigid_links = !random.one_in(3);
    const std::string objects = random_loaded_object(random, rigid_links);
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Sandbox sandbox(scene_of(objects), 0);
    const double start = energy_of(sandbox.world());
    double weight = hanging_weight(sandbox.world());
    for (const Body& body : sandbox.world().topology->bodies) weight += body.mass * g;
    double gain = 0;  // in m of lift
    double stretch = 0;
    double lowest = infinity;
    run_for(sandbox, 2, [&](const World& world) {
      gain = std::max(gain, (energy_of(world) - start) / weight);
      stretch = std::max(stretch, reading_of(world, Quantity::worst_stretch));
      for (const BodyState& body : world.state.bodies) lowest = std::min(lowest, body.position.y);
    });
    EXPECT_LT(gain, 0.01);
    EXPECT_LT(stretch, rigid_links ? 0.05 : 0.5);
    EXPECT_GT(lowest, -0.4);
  }
}

}  // namespace
}  // namespace taut::test
