#include <gmock/gmock.h>

#include "app/hooks.hpp"
#include "app/model/actions.hpp"
#include "app/model/readouts.hpp"
#include "app/model/relevance.hpp"
#include "app/model/settings_editor.hpp"
#include "gestures.hpp"
#include "physics/queries.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

using test::scene_of;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view side_view =
    R"("view": {"target": [0, 0, 0], "distance": 9, "yaw": 0, "pitch": 0})";
constexpr std::string_view light_and_heavy = R"(
    {"type": "body", "name": "light", "shape": "box", "size": [1, 1, 1], "position": [-1, 0, 0], "mass": 1},
    {"type": "body", "name": "heavy", "shape": "sphere", "radius": 0.5, "position": [1, 0, 0], "mass": 900})";
constexpr std::string_view car_on_road =
    R"({"type": "plane", "friction": 1}, {"type": "car", "speed": 3, "torque": 2000})";

AppState two_bodies() {
  return AppState(scene_of(light_and_heavy, test::weightless, side_view));
}

void drive(AppState& app, ArrowKeys arrows, int steps) {
  app.session.set_arrow_keys(arrows);
  play_steps(app, steps);
}

double speed_of(const AppState& app) {
  const auto [driver, car] = find_driven(app.session).value();
  return driver->speed(app.session.active_pane().world(), car);
}

double setting(const AppState& app, std::string_view path) {
  return app.session.comparison.shared_value(path).number();
}

void rewind_to(AppState& app, std::int64_t step) {
  app.session.playback.seek(app.session.comparison, step);
  settle(app);
}

std::vector<std::string_view> keys_of(const SettingGroup& group) {
  std::vector<std::string_view> keys;
  keys.reserve(group.settings.size());
  for (const Setting* each : group.settings) keys.push_back(each->key);
  return keys;
}

TEST(BodyTools, AHeavyBodyIsGrabbedAndThrown) {
  AppState app = two_bodies();
  drag(app, ToolKind::grab, {1, 0, 0.5}, {1, 2, 0.5});
  play_steps(app, 6);
  app.tool(ToolKind::grab).release(app.session);
  play_steps(app, 1);
  EXPECT_FALSE(state_of(app).mouse);
  EXPECT_GT(state_of(app).bodies[1].velocity.y, 1);
}

TEST(BodyTools, AClickSelectsABodyWhoseNumbersAndTrailCanBeShown) {
  AppState app = two_bodies();
  click(app, ToolKind::grab, {1, 0, 0.5});
  const Readout readout =
      readout_of(app.session.active_pane().world(), app.session.annotations.selected);
  EXPECT_EQ(readout.title, "heavy");
  EXPECT_EQ(readout.rows.at(0).second, "900 kg");
  perform(app, ActionId::trail);
  EXPECT_TRUE(app.session.active_pane().trails().follows(Trails::of_body(1)));
}

TEST(BodyTools, APushGivesLightAndHeavyTheSameSpeedAwayFromTheViewer) {
  AppState app = two_bodies();
  for (const double x : {-1, 1}) click(app, ToolKind::push, {x, 0, 0.5});
  const std::vector<BodyState>& bodies = state_of(app).bodies;
  EXPECT_LT(bodies[0].velocity.z, -1);
  EXPECT_NEAR(bodies[1].velocity.z, bodies[0].velocity.z, 1e-9);
}

TEST(BodyTools, ADragAimsThePush) {
  AppState app = two_bodies();
  drag(app, ToolKind::push, {1, 0, 0.5}, {1, 1, 0.5});
  app.tool(ToolKind::push).release(app.session);
  EXPECT_NEAR(normalize(state_of(app).bodies[1].velocity).y, 1, 1e-6);
}

TEST(BodyTools, ABlastBetweenTwoBodiesThrowsThemApartAndUp) {
  AppState app = two_bodies();
  click(app, ToolKind::blast, {0, 0, 0});
  const std::vector<BodyState>& bodies = state_of(app).bodies;
  EXPECT_LT(bodies[0].velocity.x, -1);
  EXPECT_GT(bodies[1].velocity.x, 1);
  EXPECT_GT(bodies[1].velocity.y, 0);
}

TEST(BodyTools, ThePinToolMakesAFallingBodyStaticAndFreesIt) {
  AppState app(scene_of(light_and_heavy, "", side_view));
  play_steps(app, 15);
  const Vec3 place = state_of(app).bodies[1].position;
  click(app, ToolKind::pin, place);
  play_steps(app, 5);
  EXPECT_EQ(state_of(app).bodies[1].position, place);
  click(app, ToolKind::pin, place);
  play_steps(app, 5);
  EXPECT_LT(state_of(app).bodies[1].position.y, place.y);
}

TEST(BodyInspector, HidesWhatAShapeLacksAndGroupsDottedKeys) {
  const Scene shapes = scene_of(light_and_heavy);
  const auto box = keys_of(group_settings(shapes.objects[0].settings, true).at(0));
  EXPECT_THAT(box, Contains("size"));
  EXPECT_THAT(box, Not(Contains("radius")));
  const SettingGroup group = group_settings(scene_of(car_on_road).objects[1].settings, true).at(1);
  EXPECT_EQ(group.name, "suspension");
  EXPECT_EQ(group.settings.size(), 5);
}

TEST(BodyInspector, UsesADeclaredLabelOrElseTheKey) {
  const Scene scene = scene_of(light_and_heavy);
  EXPECT_EQ(setting_label(setting_at(scene, "light.spin")), "Angular velocity");
  EXPECT_EQ(setting_label(setting_at(scene, "light.fixed")), "Static");
  EXPECT_EQ(setting_label({.key = "suspension.rest_length"}), "Rest length");
}

TEST(BodyInspector, SaysThatTheParticleSolverDoesNotMoveBodies) {
  const AppState app = two_bodies();
  Relevance relevance;
  for (const char* path : {"world.solver", "world.iterations"}) {
    EXPECT_THAT(relevance.note(app.session, path).text, HasSubstr("bodies have their own")) << path;
  }
  for (const char* path : {"world.gravity", "world.substeps", "light.friction"}) {
    EXPECT_EQ(relevance.note(app.session, path).text, "") << path;
  }
}

TEST(BodyInspector, FindsObjectsByNameOrType) {
  const Scene scene = scene_of(light_and_heavy);
  EXPECT_THAT(search_objects(scene, "EAV"), ElementsAre(1));
  EXPECT_THAT(search_objects(scene, "body"), ElementsAre(0, 1));
}

TEST(Driving, UpAcceleratesLettingGoCoastsAndDownBrakesAndThenReverses) {
  AppState app(scene_of(car_on_road));
  drive(app, {.up = true}, 120);
  const double reached = speed_of(app);
  EXPECT_GT(reached, 6);
  drive(app, {}, 30);
  EXPECT_NEAR(speed_of(app), reached, 0.3);
  drive(app, {.down = true}, 30);
  EXPECT_GT(setting(app, "car.brake"), 0);
  EXPECT_LT(speed_of(app), reached - 2);
  drive(app, {.down = true}, 120);
  EXPECT_EQ(setting(app, "car.brake"), 0);
  EXPECT_LT(speed_of(app), -2);
}

TEST(Driving, SteeringComesGraduallyLeavesTheMotorAloneAndIsLessAtSpeed) {
  AppState app(scene_of(car_on_road));
  drive(app, {.left = true}, 3);
  const double early = setting(app, "car.steering");
  drive(app, {.left = true}, 40);
  const double slow = setting(app, "car.steering");
  EXPECT_GT(early, 0);
  EXPECT_LT(early, slow / 4);
  EXPECT_EQ(setting(app, "car.speed"), 3);
  EXPECT_EQ(setting(app, "car.torque"), 2000);
  drive(app, {.up = true}, 200);
  EXPECT_EQ(setting(app, "car.steering"), 0);
  drive(app, {.up = true, .right = true}, 30);
  EXPECT_LT(setting(app, "car.steering"), 0);
  EXPECT_GT(setting(app, "car.steering"), -slow / 3);
}

TEST(Driving, ADriveReplaysBitForBit) {
  AppState app(scene_of(car_on_road));
  drive(app, {.up = true, .left = true}, 40);
  drive(app, {}, 40);
  const std::int64_t end = app.session.comparison.steps();
  const std::uint64_t hash = hash_motion(state_of(app));
  rewind_to(app, 10);
  play_steps(app, static_cast<int>(end) - 10);
  EXPECT_EQ(hash_motion(state_of(app)), hash);
}

TEST(Driving, BranchingTheTimelineDuringADriveReleasesTheKeys) {
  AppState app(scene_of(car_on_road));
  drive(app, {.up = true, .left = true}, 40);
  drive(app, {}, 40);
  rewind_to(app, 30);
  app.session.comparison.apply(Change{"world.damping", 0.01});
  play_steps(app, 40);
  EXPECT_EQ(setting(app, "car.torque"), 0);
  EXPECT_EQ(setting(app, "car.steering"), 0);
  drive(app, {.up = true}, 1);
  EXPECT_EQ(setting(app, "car.torque"), 2000);
}

TEST(Driving, TheTorqueSliderSetsThePowerAndARestartGivesTheSettingsBack) {
  AppState app(scene_of(car_on_road));
  drive(app, {.up = true}, 5);
  drive(app, {}, 5);
  app.session.comparison.apply(Change{"car.torque", 700});
  drive(app, {.up = true, .left = true}, 5);
  EXPECT_EQ(setting(app, "car.torque"), 700);
  app.session.restart();
  EXPECT_EQ(setting(app, "car.speed"), 3);
  EXPECT_EQ(setting(app, "car.torque"), 700);
  EXPECT_EQ(setting(app, "car.steering"), 0);
}

}  // namespace
}  // namespace taut::app
