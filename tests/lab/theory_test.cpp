// Formulas, the statistics of a series, and the sweeps that use them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "lab/comparison.hpp"
#include "lab/formula.hpp"
#include "lab/sweep.hpp"
#include "lab/tables.hpp"
#include "scene/plot_paths.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

// 1 kg on a spring of 100 N/m and 1 m.
constexpr std::string_view coil = R"({"type": "rope", "name": "coil", "from": [0, 0, 0],
    "to": [0, -1, 0], "particles": 2, "mass": 2, "stiffness": 100, "pins": [0]})";

template <typename Wave>
Series series_of(double seconds, const Wave& wave) {
  Series series;
  for (int step = 0; step <= seconds * 60; ++step)
    series.push_back({step / 60.0, wave(step / 60.0)});
  return series;
}

TEST(Formula, ReadsSettingsByTheirPaths) {
  const Scene scene = scene_of(R"({"type": "rope", "name": "left-rope", "velocity": [3, 0, 4],
      "loads": [{"particle": -1, "mass": 7}]}, {"type": "rope", "name": "b", "mass": 2})",
                               R"("gravity": [0, -2, 0])");
  const auto value = [&](const char* formula) { return evaluate_formula(formula, scene); };
  EXPECT_DOUBLE_EQ(value("{left-rope.loads.0.mass}-b.mass*g"), 3);
  EXPECT_DOUBLE_EQ(value("{left-rope.velocity} + world.gravity.y"), 3);
  EXPECT_DOUBLE_EQ(value("-b.MASS^2 + 1.5e1 + .5"), 11.5);
  EXPECT_NEAR(value("cos(60) + asin(1) / 90 + pi"), 1.5 + std::numbers::pi, 1e-12);
  EXPECT_NEAR(value("asinhc(sinh(1.3) / 1.3)"), 1.3, 1e-9);
  EXPECT_EQ(value("1 / b.stiffness"), 0);  // it is rigid
  EXPECT_TRUE(std::isnan(value("b.length")));
  EXPECT_TRUE(std::isnan(value("b.loads.0.mass")));
}

TEST(Formula, ThatCannotBeReadIsRefusedWithItsPlaceAndCause) {
  for (const auto& [formula, cause] : {std::pair{"coil.mas * g", R"(did you mean "mass")"},
                                       {"coli.mass", R"("coil")"},
                                       {"m * g", R"("m" is unexpected)"},
                                       {"2 coil.mass", "before coil.mass"},
                                       {"(1 + 2", "not closed"},
                                       {"1 +", "ends too soon"},
                                       {"1,5", "not a comma"},
                                       {"sqrt(1, 2)", "arguments"},
                                       {"{coil.mass", "unexpected"},
                                       {"", "cannot read"}}) {
    const std::string plots = fmt::format(
        R"("plots": [{{"measures": ["coil.length"], "theory": [{{"value": "{}"}}]}}])", formula);
    EXPECT_THAT(input_error_of([&] { const Comparison opened(scene_of(coil, "", plots)); }),
                testing::AllOf(testing::ContainsRegex("test.json:[0-9]+: plots.0.theory.0.value"),
                               testing::HasSubstr(cause)));
  }
}

TEST(Formula, IsSavedAsWrittenBesidePlainNumbers) {
  const Scene scene = scene_of(coil, "", R"("plots": [{"measures": ["coil.tension"],
      "against": "coil.length", "theory": [{"value": 2}, {"value": "coil.mass * g"}]}])");
  EXPECT_EQ(scene.plots.at(0),
            (PlotSpec{{"coil.tension"}, {{"", 2}, {"", "coil.mass * g"}}, "coil.length"}));
  EXPECT_EQ(read_scene(write_scene(scene), "saved").plots, scene.plots);
}

TEST(Formula, FollowsARenameAndGoesWithItsObject) {
  PlotSpec plot{{"a.x"}, {{"", "a.mass*b.mass"}, {"", "2.5 * a.mass"}}, "b.x"};
  EXPECT_TRUE(update_plot_paths(plot, [](std::string& path) {
    if (path.starts_with("a.")) path.replace(0, 1, "my rope");
    return !path.starts_with("b.");
  }));
  EXPECT_EQ(plot, (PlotSpec{{"my rope.x"}, {{"", "2.5 * {my rope.mass}"}}, ""}));
}

TEST(Formula, OfEachPresetMatchesItsCurveWhenTheSlidersHaveMoved) {
  struct Case {
    const char* preset;
    std::vector<const char*> changes;
    SeriesStatistic statistic;
    double seconds;
    std::size_t line = 0;
  };
  using enum SeriesStatistic;
  const std::vector<Case> cases{
      {"pendulum",
       {"pendulum.loads.0.mass=3", "pendulum.length=0.6", "world.gravity.y=-4"},
       max,
       1},
      {"catenary", {"rope.length=5.6", "rope.mass=3", "world.gravity.y=-12"}, last, 8},
      {"heavy-load", {"rope.length=3.5"}, last, 0.2},
      {"incline", {"world.gravity.y=-15"}, max, 2},
      {"incline", {"world.gravity.y=-15"}, max, 2, 1},
      {"incline", {"world.gravity.y=-15"}, max, 2, 2},
      {"integrators", {"spring.stiffness=30"}, min, 0.2},
      {"newtons-cradle", {"world.gravity.y=-3"}, max, 0.8},
      {"spring-chain", {"chain.stiffness=300", "world.damping=1", "world.gravity.y=-5"}, last, 30}};
  for (const auto& [preset, changes, statistic, seconds, line] : cases) {
    Scene scene = load_scene(preset);
    for (const char* change : changes) change_scene(scene, parse_change(change));
    const PlotSpec& plot = scene.plots.at(0);
    const std::string measure =
        fmt::format("{}:{}", plot.measures.at(line), kind_of(statistic).key);
    const double measured =
        Sweep(scene, {}, {measure}, {.seconds = seconds}).run_one(0).values.at(0);
    EXPECT_NEAR(evaluate_formula(plot.theory.at(line).value, scene) / measured, 1, 0.015)
        << measure;
  }
  for (const Preset& preset : presets()) {
    for (const PlotSpec& plot : read_preset(preset).plots) {
      for (const auto& theory : plot.theory) EXPECT_TRUE(theory.value.is_string()) << preset.name;
    }
  }
}

TEST(Statistics, OfAWaveThatSettles) {
  const Series series = series_of(
      40, [](double t) { return 5 + (2 + 6 * std::exp(-t)) * std::cos(2 * std::numbers::pi * t); });
  EXPECT_DOUBLE_EQ(statistic_of(series, SeriesStatistic::max), 13);
  EXPECT_NEAR(statistic_of(series, SeriesStatistic::min), 3 - 6 * std::exp(-0.5), 0.05);
  EXPECT_NEAR(statistic_of(series, SeriesStatistic::mean), 5, 0.005);
  EXPECT_NEAR(statistic_of(series, SeriesStatistic::amplitude), 2, 1e-9);
  EXPECT_NEAR(statistic_of(series, SeriesStatistic::period), 1, 0.002);
  EXPECT_EQ(statistic_of(Series{{0, std::nan("")}, {1, 4}}, SeriesStatistic::min), 4);
}

TEST(Statistics, ALineThatIsDrawnFlatHasNoPeriod) {
  const auto has_period = [](const auto& wave) {
    return estimate_period(series_of(20, wave)).has_value();
  };
  EXPECT_FALSE(has_period([](double t) { return 3 + 3e-5 * std::sin(9 * t); }));
  EXPECT_FALSE(has_period([](double t) { return 1e-9 * std::sin(9 * t); }));
  EXPECT_FALSE(has_period([](double t) { return t < 1 ? 1 - t : 1e-5 * std::sin(9 * t); }));
  EXPECT_FALSE(has_period([](double t) { return t < 14 ? std::sin(9 * t) : 0; }));
  EXPECT_TRUE(has_period([](double t) { return 3 + 1e-3 * std::sin(9 * t); }));
  EXPECT_TRUE(has_period([](double t) { return 1e-5 * std::sin(9 * t); }));
}

TEST(SweepStatistics, GiveASpringsPeriodAmplitudeAndExtremes) {
  const Sweep sweep(scene_of(coil), {parse_variation("coil.stiffness=40,90")},
                    {"coil.length:period", "coil.length:amplitude", "coil.length:min",
                     "coil.length:max", "coil.length:mean", "coil.x:period"},
                    {.seconds = 10});
  sweep.run([](const SweepRow& row) {
    const double k = row.changes.at(0).value.number();
    EXPECT_NEAR(row.values.at(0), 2 * std::numbers::pi / std::sqrt(k), 0.001);
    EXPECT_NEAR(row.values.at(1), g / k, 0.03 * g / k);
    EXPECT_NEAR(row.values.at(2), 1, 1e-5);
    EXPECT_NEAR(row.values.at(3), 1 + 2 * g / k, 0.002);
    EXPECT_NEAR(row.values.at(4), 1 + g / k, 0.003);
    EXPECT_TRUE(std::isnan(row.values.at(5)));
    EXPECT_THAT(row.message(), testing::HasSubstr("coil.x has no period"));
  });
  EXPECT_THAT(sweep.csv_header({.units = true, .decimal_comma = true}),
              testing::StartsWith(
                  "coil.stiffness (N/m);coil.length:period (s);coil.length:amplitude (m);"));
  EXPECT_THAT(input_error_of([] { parse_sweep_measure("coil.x:perod"); }),
              testing::HasSubstr(R"("period")"));
  EXPECT_EQ(parse_sweep_measure("a:b.x").path, "a:b.x");
}

TEST(SweepStatistics, TheStepTimeIsTheMeanOfTheRun) {
  const Sweep sweep(scene_of(coil), {},
                    {"world.step_time", "world.step_time:mean", "world.step_time:min"},
                    {.steps = 30});
  const std::vector<double> times = sweep.run_one(0).values;
  EXPECT_EQ(times.at(0), times.at(1));
  EXPECT_GE(times.at(0), times.at(2));
}

TEST(TimingNote, AppearsWhereOnlySomePanesAreVectorised) {
  Comparison comparison(scene_of(coil));
  comparison.open_default_panes();
  EXPECT_THAT(comparison_table(comparison), testing::HasSubstr("Only XPBD is vectorised"));
  comparison.change_pane(0, {"world.solver", "rk4"});
  EXPECT_EQ(timing_note(comparison), "");
}

}  // namespace
}  // namespace taut::test
