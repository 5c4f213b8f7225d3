#include <gmock/gmock.h>

#include <algorithm>

#include "app/model/editing.hpp"
#include "app/model/measure_groups.hpp"
#include "app/model/plotting.hpp"
#include "app/model/scene_details.hpp"
#include "app/model/settings_editor.hpp"
#include "app/model/sweeper.hpp"
#include "gestures.hpp"
#include "render/measure_plots.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

constexpr std::string_view lone_crate = R"({"type": "body", "name": "crate"})";

TEST(MeasureGroups, HoldEachMeasureOnceAndNoneIsLong) {
  const World world = build_world(test::scene_of(R"(
      {"type": "balloon"}, {"type": "ragdoll", "position": [3, 0, 0]},
      {"type": "rope", "from": [6, 0, 0], "to": [7, 0, 0]}, {"type": "solid"})"));
  std::vector<bool> listed(quantity_count);
  for (const Index object : {Index{0}, Index{1}, Index{2}, Index{3}, whole_world}) {
    std::vector<MeasureId> all;
    for (const MeasureGroup& group : group_measures(*world.topology, object)) {
      EXPECT_LE(group.measures.size(), 11) << group.title;
      all.insert(all.end(), group.measures.begin(), group.measures.end());
    }
    EXPECT_TRUE(std::ranges::is_permutation(all, measures_of(*world.topology, object)));
    for (const MeasureId id : all) listed[static_cast<std::size_t>(id.quantity)] = true;
  }
  EXPECT_EQ(std::ranges::count(listed, false), 0);
}

TEST(Periods, APendulumNeverShowsHalfOfItsOwn) {
  AppState app(test::scene_of(R"(
      {"type": "body", "name": "bob", "shape": "sphere", "radius": 0.05, "position": [0.6, -0.8, 0]},
      {"type": "joint", "name": "pivot", "kind": "hinge", "a": "bob", "anchor": [0, 0, 0], "axis": [0, 0, 1]})"));
  for (int moment = 0; moment < 30; ++moment) {
    play_steps(app, 15);
    for (const char* path : {"bob.x", "bob.height", "pivot.force", "world.kinetic"}) {
      const auto shown = repetition_of(app.session.active_pane(), {{path}});
      EXPECT_NEAR(shown ? shown->period.seconds : 2.06, 2.06, 0.02) << path << ' ' << moment;
      EXPECT_TRUE(shown || moment < 20) << path;
    }
  }
  toggle_key_item(app.session, KeyList::readouts, "pivot.force");
  edit_key_item(app.session, KeyList::readouts, 0, "period", true);
  EXPECT_THAT(key_readings(app.session).at(0).values.at(0), testing::StartsWith("twice every 2.0"));
}

TEST(Shots, LeaveThePlotsAndStayOutOfASweep) {
  AppState app(
      test::scene_of(lone_crate, test::weightless, R"("plots": [{"measures": ["crate.x"]}])"));
  play_steps(app, 20);
  click(app, ToolKind::shoot, Vec3(0));
  const Comparison& comparison = app.session.comparison;
  EXPECT_EQ(make_plot(comparison, comparison.plots().at(0)).curves.at(0).points.size(), 21);

  Sweeper sweeper(app.session, {.path = "crate.mass",
                                .range = {1, 2},
                                .runs = 2,
                                .measure = {"world.kinetic"},
                                .seconds = 0.1});
  sweeper.wait();
  EXPECT_EQ(sweeper.csv({}), "crate.mass,world.kinetic\n1,0\n2,0\n");
  EXPECT_EQ(sweeper.theory_note("crate.mass"), "");
  EXPECT_NE(sweeper.theory_note("1 / (crate.mass - 2)"), "");
}

TEST(Shots, AnObjectThatTakesTheNameOfOneIsStillSaved) {
  AppState app(test::scene_of(lone_crate));
  click(app, ToolKind::shoot, Vec3(0));
  undo_edit(app.session);
  app.session.select({.object = 0});
  rename_selection(app.session, "shot");
  EXPECT_EQ(app.session.without_shots().objects.size(), 1);
}

TEST(Document, ATheoryLineTypedOnAPresetIsUnsavedWork) {
  AppState app(load_scene("pendulum"));
  show_only_measure(app.session, 0, {0, Quantity::speed});
  EXPECT_FALSE(has_unsaved_changes(app));
  set_theory(app.session, 0, 0, "", "sqrt(g * pendulum.length)");
  EXPECT_TRUE(has_unsaved_changes(app));
}

TEST(Sweeper, TheDrivenOscillatorReachesItsResonantAmplitudeAndStaysInLine) {
  const AppState app(load_scene("driven-spring"));
  SweepForm form = suggested_sweep(app.session);
  form.range = {0.5, 1.5};
  form.runs = 3;
  form.seconds = 25;
  form.measure = {"cart.x", SeriesStatistic::amplitude};
  Sweeper sweeper(app.session, form);
  sweeper.wait();
  const Plot plot = sweeper.plot(
      "drive.force / sqrt((spring.stiffness - (2 * pi * drive.frequency)^2)^2 + "
      "(spring.damping * 2 * pi * drive.frequency)^2)");
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_NEAR(plot.curves.at(0).points.at(i).y / plot.curves.at(1).points.at(i).y, 1, 0.02);
}

TEST(Sweeper, EveryPresetSuggestsAValidSweep) {
  for (const Preset& preset : test::processor_presets()) {
    const Session session(read_preset(preset));
    const SweepForm form = suggested_sweep(session);
    EXPECT_EQ(test::input_error_of([&] {
                Sweep(session.comparison.scene(), {{form.path, form.values()}}, {form.measure.path},
                      {});
              }),
              "")
        << preset.name;
  }
}

TEST(Plots, ATheoryLineOffAnyScaleLeavesTheSvgValid) {
  const Plot plot{.curves = {{.points = {{0, 0}, {1, 1}}}}, .theory = {{"", 1e308}, {"", -1e308}}};
  EXPECT_THAT(plot_svg(plot, {400, 300}),
              testing::Not(testing::AnyOf(testing::HasSubstr("inf"), testing::HasSubstr("nan"))));
}

}  // namespace
}  // namespace taut::app
