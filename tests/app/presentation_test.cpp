#include <gmock/gmock.h>

#include "app/model/actions.hpp"
#include "app/model/editing.hpp"
#include "app/model/readouts.hpp"
#include "app/model/settings_editor.hpp"
#include "gestures.hpp"
#include "io/errors.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/view_settings.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A pendulum of 1 m, let go at 3°.
Scene lesson(const std::string& view = "") {
  return read_scene(R"({"format": 1, "view": {)" + view + R"(}, "objects": [
    {"type": "rope", "from": [0, 0, 0], "to": [0.052336, -0.99863, 0], "particles": 2,
     "pins": [0], "loads": [{"particle": 1, "mass": 2}]}]})",
                    "lesson.json");
}

std::string source(const AppState& app) {
  return app.session.comparison.scene().source;
}

TEST(Presentation, EscOrItsOwnKeyGivesThePanelsBackAsTheyWere) {
  for (const char* key : {"Esc", "F5"}) {
    AppState app(lesson());
    for (const char* before : {"F2", "Ctrl+=", "C", "F5"}) press_shortcut(app, before);
    ASSERT_TRUE(app.presentation);
    EXPECT_TRUE(app.panel_state.library);
    for (const char* during : {"F3", "Ctrl+-", "L", key}) press_shortcut(app, during);
    EXPECT_FALSE(app.presentation);
    EXPECT_FALSE(app.panel_state.library);
    EXPECT_TRUE(app.panel_state.controls);
    EXPECT_TRUE(app.shows(DrawerTab::compare));
    EXPECT_EQ(app.zoom, 1.125F);
  }
}

TEST(Presentation, GivesTheProjectileLabItsResultsBack) {
  AppState app(load_scene("projectile"));
  for (const char* key : {"F5", "Esc"}) press_shortcut(app, key);
  EXPECT_TRUE(app.shows(DrawerTab::experiments));
}

TEST(Presentation, EscClosesADialogFirst) {
  AppState app(lesson());
  for (const char* key : {"F5", "F1", "Esc"}) press_shortcut(app, key);
  EXPECT_FALSE(app.help_open);
  EXPECT_TRUE(app.presentation);
}

TEST(Presentation, ChangesNeitherTheMotionNorTheSavedScene) {
  AppState plain(lesson());
  AppState shown(lesson());
  press_shortcut(shown, "F5");
  play_steps(plain, 30);
  play_steps(shown, 30);
  EXPECT_EQ(write_scene(shown.session.comparison.snapshot()),
            write_scene(plain.session.comparison.snapshot()));
}

TEST(Presentation, PagesFollowTheGalleryAndStopAtItsEnds) {
  AppState app(read_preset(presets().front()));
  press_shortcut(app, "Page Down");
  EXPECT_EQ(source(app), presets().front().name) << "pages turn only in a presentation";
  press_shortcut(app, "F5");
  press_shortcut(app, "Page Up");
  for (const Preset& preset : presets()) {
    ASSERT_EQ(source(app), preset.name);
    press_shortcut(app, "Page Down");
  }
  EXPECT_EQ(current_page(app).index + 1, current_page(app).count);
  press_shortcut(app, "Page Up");
  EXPECT_EQ(source(app), presets()[presets().size() - 2].name);
}

TEST(Presentation, ASceneFromAFileIsThePageBeforeTheGalleryAndPagingAsksAboutChanges) {
  AppState app(lesson());
  press_shortcut(app, "F5");
  SettingsEditor(app.session).set_magnitude("world.gravity", 1.62);
  press_shortcut(app, "Page Down");
  EXPECT_EQ(source(app), "lesson.json");
  app.answer("Don't save");
  EXPECT_EQ(source(app), presets().front().name);
  EXPECT_EQ(current_page(app).index, 1U);
  press_shortcut(app, "Page Up");
  EXPECT_EQ(source(app), "lesson.json");
  EXPECT_EQ(SettingsEditor(app.session).read_magnitude("world.gravity").value, Value(9.81));
}

TEST(Presentation, APresetsPageTurnsAtOnceAfterItsSlidersHaveMoved) {
  AppState app(read_preset(presets().front()));
  press_shortcut(app, "F5");
  SettingsEditor(app.session).set_magnitude("world.gravity", 1.62);
  press_shortcut(app, "Page Down");
  EXPECT_FALSE(app.question);
  EXPECT_EQ(source(app), presets()[1].name);
}

TEST(Presentation, APresetsPageAsksAboutEarlierWorkAndAboutWhatWasBuilt) {
  AppState tuned(read_preset(presets().front()));
  insert_event(tuned.session, EventKind::blast);
  for (const char* key : {"F5", "Page Down"}) press_shortcut(tuned, key);
  EXPECT_TRUE(tuned.question);

  AppState built(read_preset(presets().front()));
  press_shortcut(built, "F5");
  built.session.select({.object = 1});
  for (const char* key : {"Ctrl+D", "Page Down"}) press_shortcut(built, key);
  EXPECT_TRUE(built.question);
}

TEST(KeyControls, TheWindowRepeatsNoneOfItsMainSlidersAmongAScenesOwn) {
  AppState plain(lesson());
  EXPECT_THAT(custom_controls(plain.session), ElementsAre());
  AppState app(lesson(R"("sliders": ["world.gravity", "rope.mass", "*.stiffness"])"));
  EXPECT_THAT(custom_controls(app.session), ElementsAre(Field(&KeyControl::path, "rope.mass")));
}

TEST(Presentation, ItsPartsCoverAnyScreenAndLeaveTheSceneTheLargest) {
  for (const auto& [width, height] : {std::pair{1024, 768}, {1280, 720}, {3840, 2160}}) {
    const double scale = presentation_scale(width, height, 1);
    EXPECT_GE(16 * scale, height / 40.0) << "the height of the text";
    const Layout parts = compute_presentation_layout(width, height, scale, 1e6, {.drawer = true});
    const auto area = [](const Rect& part) { return part.width * part.height; };
    double covered = area(parts.viewport);
    for (const Rect& part : {parts.toolbar, parts.controls, parts.drawer, parts.transport}) {
      EXPECT_TRUE(has_area(part));
      EXPECT_LT(area(part), area(parts.viewport));
      covered += area(part);
    }
    EXPECT_EQ(covered, width * height);
  }
}

TEST(KeySliders, AreStiffnessAndGravityUnlessTheSceneSays) {
  AppState app(lesson());
  EXPECT_THAT(key_controls(app.session), ElementsAre(Field(&KeyControl::label, "Stiffness"),
                                                     Field(&KeyControl::label, "Gravity")));
}

TEST(KeySliders, OneCanReachIntoAListRestartTheSceneAndBeReset) {
  AppState app(
      lesson(R"("sliders": [{"set": "rope.loads.0.mass", "range": [1, 5], "restart": true}])"));
  play_steps(app, 5);
  const KeyControl load = key_controls(app.session).at(0);
  EXPECT_EQ(load.setting.kind, Kind::number);
  EXPECT_EQ(load.setting.slider.high, 5);
  set_key_control(app.session, load, Value(4));
  EXPECT_EQ(app.session.comparison.steps(), 0);
  EXPECT_EQ(key_controls(app.session).at(0).state.value, Value(4));
  set_key_control(app.session, load, std::nullopt);
  EXPECT_EQ(key_controls(app.session).at(0).state.value, Value(2));
  SettingsEditor(app.session).set("rope.loads", Value::List{});
  EXPECT_TRUE(key_controls(app.session).empty());
}

TEST(KeyReadouts, ShowThatAQuarterOfTheGravityDoublesThePeriod) {
  AppState app(lesson(R"("sliders": ["world.gravity"],
                      "readouts": [{"measure": "rope.x", "period": true}])"));
  perform(app, ActionId::compare);
  app.session.edited_pane = 1;
  set_key_control(app.session, key_controls(app.session).at(0), Value(9.81 / 4));
  play_steps(app, 900);
  const KeyReading reading = key_readings(app.session).at(0);
  EXPECT_EQ(reading.label, "Period of rope");
  EXPECT_NEAR(std::stod(reading.values.at(0)), 2.006, 0.01);
  EXPECT_NEAR(std::stod(reading.values.at(1)), 4.012, 0.02);
}

TEST(KeySliders, AMistakeIsRefusedWithItsPlaceAndCause) {
  for (const auto& [view, words] : {
           std::pair{R"("sliders": ["rope.mas"])", "lesson.json:1: view.sliders.0: rope: unknown"},
           {R"("sliders": [3])", "view.sliders.0"},
           {R"("sliders": [{"set": "rope.mass", "range": [2, 2]}])", "low below high"},
           {R"("sliders": [{"set": "rope.mass", "range": [-1, 2]}])", "must lie within"},
           {R"("readouts": ["rope.colour"])", "lesson.json: view.readouts"},
       }) {
    const std::string text = view;
    EXPECT_THAT([&] { const AppState app(lesson(text)); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  }
}

TEST(KeySliders, EveryPresetHasSomeAndEachTakesBothItsEnds) {
  for (const Preset& preset : test::processor_presets()) {
    SCOPED_TRACE(preset.name);
    AppState app(read_preset(preset));
    const std::vector<KeyControl> controls = key_controls(app.session);
    EXPECT_GE(controls.size(), 2U);
    EXPECT_EQ(controls.size(), key_sliders(app.session.comparison.scene().view).size());
    for (const KeyControl& control : controls) {
      if (control.setting.kind == Kind::flag || !control.setting.choices.empty()) continue;
      for (const double end : {0.0, 1.0}) {
        const Value value = SliderScale(control.setting).value(end);
        EXPECT_NO_THROW(set_key_control(app.session, control, value)) << control.path;
      }
    }
  }
}

}  // namespace
}  // namespace taut::app
