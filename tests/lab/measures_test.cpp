#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "io/files.hpp"
#include "io/text.hpp"
#include "lab/history.hpp"
#include "lab/sweep.hpp"
#include "scene/build.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using std::numbers::pi;
using testing::ElementsAre;
using testing::HasSubstr;

// 1 kg on a spring of 100 N/m and 1 m.
constexpr std::string_view spring = R"({"type": "rope", "from": [0, 0, 0], "to": [0, -1, 0],
    "particles": 2, "mass": 2, "stiffness": 100, "pins": [0]})";

double measure(const World& world, std::string_view path) {
  return take_readings(world)[find_measure(*world.topology, path)];
}

Series sampled(double seconds, double (*wave)(double)) {
  Series series;
  for (int step = 0; step <= seconds * 60; ++step)
    series.push_back({step / 60.0, wave(step / 60.0)});
  return series;
}

void record_steps(History& history, std::size_t objects, int steps) {
  Readings readings{.objects = std::vector<Reading>(objects)};
  for (int step = 0; step <= steps; ++step) {
    readings.world[Quantity::energy] = step;
    history.record({.steps = step, .timestep = 1}, readings);
  }
}

TEST(Measures, AreDeclaredInTheOrderOfTheirQuantities) {
  for (std::size_t i = 0; i < quantity_count; ++i)
    EXPECT_EQ(measure_of(static_cast<Quantity>(i)).quantity, static_cast<Quantity>(i));
}

TEST(Measures, AreAllInTheManual) {
  EXPECT_THAT(read_file(TAUT_SOURCE_DIR "/docs/measures.md", 1 << 20),
              HasSubstr(measures_reference()));
}

TEST(Measures, OfAHangingSpringFollowHookesLaw) {
  const World world = world_after(scene_of(spring, R"("damping": 4)"), 10);
  const double extension = g / 100;
  EXPECT_NEAR(measure(world, "rope.length"), 1 + extension, 1e-3);
  EXPECT_NEAR(measure(world, "rope.stretch"), extension, 1e-3);
  EXPECT_NEAR(measure(world, "rope.tension"), g, 0.05);
  EXPECT_NEAR(measure(world, "rope.elastic"), 50 * extension * extension, 0.01);
  EXPECT_NEAR(measure(world, "rope.height"), -(1 + extension) / 2, 1e-3);
  EXPECT_NEAR(measure(world, "world.energy"), 50 * extension * extension - g * (1 + extension),
              0.01);
}

TEST(Measures, OfTheWorldAddUpThoseOfItsObjects) {
  const World world = build_world(scene_of(R"(
      {"type": "box", "center": [0, 1, 0], "size": [1, 2, 3], "mass": 2, "velocity": [3, 0, 0]},
      {"type": "particles", "positions": [[4, 5, 6]], "mass": 2, "velocity": [0, 0, 4]})"));
  EXPECT_NEAR(measure(world, "box.volume"), 6, 1e-12);
  EXPECT_NEAR(measure(world, "box.area"), 22, 1e-12);
  EXPECT_DOUBLE_EQ(measure(world, "world.kinetic"), 9 + 16);
  EXPECT_DOUBLE_EQ(measure(world, "world.momentum"), 10);
  EXPECT_DOUBLE_EQ(measure(world, "world.height"), 3);
  EXPECT_DOUBLE_EQ(measure(world, "world.speed"), 4);
  EXPECT_DOUBLE_EQ(measure(world, "world.gravitational"), g * 12);
}

TEST(Measures, AClosedTorusHasAVolumeAndAnOpenOneHasNone) {
  // A square frame, 4 m across and 1 m high, round a hole 2 m across.
  const auto torus = [](int quads) {
    std::string positions;
    std::string triangles;
    for (const auto& [x, z] : {std::pair{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
      positions +=
          fmt::format("[{0},0,{1}],[{2},0,{3}],[{2},1,{3}],[{0},1,{1}],", x, z, 2 * x, 2 * z);
    }
    for (int a = 0; a < quads; ++a) {
      const int b = a / 4 * 4 + (a + 1) % 4;
      triangles += fmt::format("[{0},{1},{2}],[{0},{2},{3}],", a, b, (b + 4) % 16, (a + 4) % 16);
    }
    positions.pop_back();
    triangles.pop_back();
    return build_world(scene_of(fmt::format(
        R"({{"type": "particles", "positions": [{}], "triangles": [{}]}})", positions, triangles)));
  };
  EXPECT_NEAR(std::abs(measure(torus(16), "particles.volume")), 12, 1e-12);
  // This has the 2V − 4 triangles of a sphere.
  EXPECT_THAT(input_error_of([&] { measure(torus(14), "particles.volume"); }),
              HasSubstr("no measure"));
}

TEST(Measures, ACompressedLinkDoesNotOffsetAStretchedOne) {
  const World world = build_world(scene_of(R"({"type": "particles",
      "positions": [[0, 0, 0], [1.2, 0, 0], [1.7, 0, 0]],
      "links": [{"between": [0, 1], "length": 1}, {"between": [1, 2], "length": 1}]})"));
  EXPECT_NEAR(measure(world, "particles.stretch"), 0.1, 1e-12);
  EXPECT_NEAR(measure(world, "particles.worst_stretch"), 0.2, 1e-12);
}

TEST(Measures, ARingsPressureTimesItsAreaIsNRT) {
  const World world =
      build_world(scene_of(R"({"type": "ring", "moles": 0.01, "temperature": 300})"));
  EXPECT_NEAR(measure(world, "ring.pressure") * measure(world, "ring.area"), 3 * 8.3144621, 1e-9);
  EXPECT_EQ(measure_unit(*world.topology, find_measure(*world.topology, "ring.pressure")), "N/m");
}

TEST(Measures, AnUnknownPathGetsASuggestion) {
  const World world = build_world(scene_of(spring));
  EXPECT_THAT(input_error_of([&] { measure(world, "rope.lenght"); }), HasSubstr("\"length\""));
  EXPECT_THAT(input_error_of([&] { measure(world, "roap.length"); }), HasSubstr("\"rope\""));
  EXPECT_THAT(input_error_of([&] { measure(world, "rope.volume"); }), HasSubstr("no measure"));
  EXPECT_THAT(input_error_of([&] { measure(world, "energy"); }), HasSubstr("world.energy"));
}

TEST(Period, OfADampedWaveAboutAnyLevelIsFound) {
  const auto wave = [](double t) { return 50 + std::exp(-0.2 * t) * std::cos(2 * pi * t / 1.37); };
  EXPECT_NEAR(estimate_period(sampled(12, wave)).value().seconds, 1.37, 0.005);
}

TEST(Period, IsNotThatOfAStrongHarmonic) {
  const auto wave = [](double t) { return std::sin(pi * t) + 1.5 * std::sin(2 * pi * t + 1); };
  EXPECT_NEAR(estimate_period(sampled(20, wave)).value().seconds, 2, 0.002);
}

TEST(Period, IsTheLatestOneAfterAChange) {
  const auto wave = [](double t) { return std::sin(2 * pi * (t < 10 ? t : 10 + (t - 10) / 2)); };
  EXPECT_NEAR(estimate_period(sampled(20, wave)).value().seconds, 2, 0.005);
}

TEST(Period, IsAbsentFromWhatDoesNotRepeat) {
  EXPECT_FALSE(estimate_period(sampled(5, [](double t) { return t * t; })));
  EXPECT_FALSE(estimate_period(sampled(5, [](double t) { return 3 + 1e-14 * std::sin(9 * t); })));
  EXPECT_FALSE(estimate_period({}));
}

TEST(History, OfALongRunFitsItsBudgetAndStillSpansTheRun) {
  constexpr std::size_t budget = 1100 * sizeof(History::Row);
  History history(budget);
  record_steps(history, 1, 50'000);
  EXPECT_LE(history.bytes(), budget);
  const Series energy = history.series({whole_world, Quantity::energy});
  EXPECT_EQ(energy.front().time, 0);
  for (std::size_t i = 1; i < energy.size(); ++i)
    EXPECT_LE(energy[i].time - energy[i - 1].time, 512);
  EXPECT_EQ(history.series({whole_world, Quantity::energy}, 49'801).size(), 200);
}

TEST(History, OfAThousandObjectsKeepsThePrioritizedOnesWhole) {
  constexpr std::size_t budget = 22'000 * sizeof(History::Row);
  History history(budget);
  history.prioritize(500);
  record_steps(history, 1000, 200);
  EXPECT_LE(history.bytes(), budget);
  EXPECT_EQ(history.rows(500).size(), 201);
  EXPECT_EQ(history.rows(whole_world).size(), 201);
  EXPECT_EQ(history.rows(7).back().step, 200);
}

TEST(History, OfTenThousandObjectsKeepsOnlyThePrioritizedOnes) {
  History history(std::size_t{128} << 20);
  history.prioritize(500);
  record_steps(history, 10'000, 20);
  EXPECT_EQ(history.rows(500).size(), 21);
  EXPECT_TRUE(history.rows(7).empty());
}

TEST(Trails, KeepOnlyTheLatestPoints) {
  Trails trails;
  State state{.clock = {.timestep = 1}, .position = {Vec3{0}}};
  trails.follow(0, state);
  for (int step = 1; step <= 5000; ++step) {
    state.clock.tick(1);
    state.position[0].x = step;
    trails.record(state);
  }
  EXPECT_EQ(trails.path(0, state.clock, infinity).size(), Trails::max_points);
  EXPECT_THAT(trails.path(0, state.clock, 1), ElementsAre(Vec3(4999, 0, 0), Vec3(5000, 0, 0)));
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(CsvRow().text("=1+1").text("a,\"b\"").blank().number(-0.1).line(),
            "'=1+1,\"a,\"\"b\"\"\",,-0.1\n");
}

TEST(Range, IncludesItsEndDespiteRounding) {
  EXPECT_THAT(parse_range("0.1:0.4:0.1"), ElementsAre(0.1, 0.2, 0.3, 0.4));
  EXPECT_THAT(parse_range("0.3:-0.1:-0.1"), ElementsAre(0.3, 0.2, 0.1, 0, -0.1));
  EXPECT_THAT(parse_range("1:2:5"), ElementsAre(1));
}

TEST(Range, ThatIsMalformedOrTooLongIsRefused) {
  EXPECT_THAT(input_error_of([] { parse_range("1:2:0"); }), HasSubstr("zero"));
  EXPECT_THAT(input_error_of([] { parse_range("2:1:1"); }), HasSubstr("sign"));
  EXPECT_THAT(input_error_of([] { parse_range("0:1e300:1e-300"); }), HasSubstr("limit"));
  EXPECT_THAT(input_error_of([] { parse_range("1:two:1"); }), HasSubstr("two"));
}

TEST(Variation, TakesNumbersWordsAndVectors) {
  EXPECT_THAT(parse_variation("a.b=5, rigid,[0,1]").values,
              ElementsAre(Value(5), Value("rigid"), Value(Value::List{0, 1})));
}

TEST(Sweep, GivesEveryCombinationInOrder) {
  const Sweep sweep(scene_of(spring),
                    {parse_variation("rope.mass=2,4"), parse_variation("rope.to.y=-1:-3:-1")},
                    {"rope.length"}, {.steps = 0});
  std::string table = sweep.csv_header();
  sweep.run([&](const SweepRow& row) { table += sweep.csv_line(row); });
  EXPECT_EQ(table,
            "rope.mass,rope.to.y,rope.length\n2,-1,1\n2,-2,2\n2,-3,3\n4,-1,1\n4,-2,2\n4,-3,3\n");
}

}  // namespace
}  // namespace taut::test
