#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <set>

#include "app/model/actions.hpp"
#include "app/model/layout.hpp"
#include "app/model/readouts.hpp"
#include "app/model/relevance.hpp"
#include "app/model/session.hpp"
#include "app/model/settings_editor.hpp"
#include "io/files.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

using test::input_error_of;
using test::scene_of;
using testing::HasSubstr;

constexpr std::string_view two_ropes = R"(
  {"type": "rope", "name": "soft", "pins": [0], "stiffness": 50},
  {"type": "rope", "name": "hard", "pins": [0]})";

double overlap(const Rect& a, const Rect& b) {
  return std::max(0.0, std::min(a.right(), b.right()) - std::max(a.x, b.x)) *
         std::max(0.0, std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y));
}

TEST(Layout, PanelsCoverAWindowOfAnySizeAndNeverOverlap) {
  for (const double scale : {1.0, 1.5, 2.0}) {
    for (const double width : {0, 1, 200, 640, 1280, 3840}) {
      for (const double height : {0, 1, 90, 360, 720, 2160}) {
        const Layout l =
            compute_layout(width, height, scale, {.drawer = true, .drawer_height = 900});
        const std::array parts{l.toolbar,  l.library,   l.viewport, l.drawer,
                               l.controls, l.transport, l.status};
        double covered = 0;
        for (const Rect& part : parts) {
          EXPECT_TRUE(part.width >= 0 && part.height >= 0);
          covered += overlap(part, {0, 0, width, height});
          for (const Rect& other : parts) EXPECT_TRUE(&other == &part || overlap(part, other) == 0);
        }
        EXPECT_EQ(covered, width * height);
      }
    }
  }
}

TEST(Layout, EveryPanelFitsASmallScreenAndA4kOne) {
  for (const Layout& l : {compute_layout(1280, 720, 1, {.drawer = true}),
                          compute_layout(3840, 2160, 2, {.drawer = true})}) {
    EXPECT_TRUE(has_area(l.library) && has_area(l.controls) && has_area(l.drawer));
    EXPECT_GT(l.viewport.width, l.library.width + l.controls.width);
    EXPECT_GT(l.viewport.height, l.drawer.height);
  }
}

TEST(Layout, CollapsedPanelsGiveTheirRoomToTheViewport) {
  EXPECT_EQ(compute_layout(1280, 720, 1, {.library = false, .controls = false}).viewport.width,
            1280);
}

TEST(Slider, StiffnessIsLogarithmicWithRigidAsItsTopStop) {
  const SliderScale scale({.kind = Kind::stiffness, .slider = {1, 1e6}});
  EXPECT_EQ(scale.value(0), Value(1));
  EXPECT_EQ(scale.value(1), Value("rigid"));
  EXPECT_EQ(scale.position(infinity), 1);
  EXPECT_EQ(scale.value(scale.position(1e6)), Value(1e6));
  EXPECT_NEAR(scale.position(1000), scale.position(1e6) / 2, 1e-12);
}

TEST(Slider, GivesRoundNumbers) {
  EXPECT_EQ(SliderScale({.slider = {0, 30}}).value(0.3271), Value(9.8));
  EXPECT_EQ(
      SliderScale({.kind = Kind::integer, .slider = {1, 100}, .logarithmic = true}).value(0.51),
      Value(10));
}

TEST(Slider, EveryPlaceOnEverySliderIsAValidValue) {
  std::vector<std::span<const Setting>> groups{world_settings(), view_settings()};
  for (const ObjectType* type : object_types()) groups.emplace_back(type->settings);
  for (const auto group : groups) {
    for (const Setting& setting : group) {
      const bool slides = setting.kind >= Kind::number && setting.kind <= Kind::stiffness;
      if (!slides || !setting.choices.empty()) continue;
      for (int i = -1; i <= 21; ++i) {
        EXPECT_NO_THROW(Settings(group).set(setting.key, SliderScale(setting).value(i / 20.0)))
            << setting.key;
      }
    }
  }
}

TEST(Slider, ReadsNumbersAsPeopleTypeThem) {
  EXPECT_EQ(parse_typed_value("0,5", "kg"), Value(0.5));
  EXPECT_EQ(parse_typed_value("0,125", "kg"), Value(0.125));
  EXPECT_EQ(parse_typed_value(" 2 kg", "kg"), Value(2));
  EXPECT_EQ(parse_typed_value(number_text(101325), "Pa"), Value(101325));
  EXPECT_EQ(parse_typed_value("1/60", "s"), Value(1.0 / 60));
  EXPECT_EQ(parse_typed_value("Rigid", "N/m"), Value("rigid"));
  EXPECT_EQ(parse_typed_value("1/0", ""), Value("1/0"));
}

TEST(SettingsEditing, StiffnessActsOnTheSelectionOrElseOnEverything) {
  Session session(scene_of(two_ropes));
  const SettingsEditor editor(session);
  EXPECT_TRUE(editor.read(editor.stiffness_path()).mixed);
  editor.set(editor.stiffness_path(), 200);
  session.select({.object = 1});
  editor.set(editor.stiffness_path(), 300);
  EXPECT_EQ(value_at(session.comparison.scene(), "soft.stiffness"), Value(200));
  EXPECT_EQ(value_at(session.comparison.scene(), "hard.stiffness"), Value(300));
}

TEST(SettingsEditing, ResettingGivesEachObjectItsOwnStiffnessBack) {
  Session session(scene_of(two_ropes));
  const SettingsEditor editor(session);
  editor.set("*.stiffness", 50);
  EXPECT_TRUE(editor.read("*.stiffness").changed);
  editor.reset("*.stiffness");
  EXPECT_FALSE(editor.read("*.stiffness").changed);
  EXPECT_EQ(value_at(session.comparison.scene(), "hard.stiffness"), Value("rigid"));
}

TEST(SettingsEditing, ShowsWhatAMaterialSuppliesAndResetsToIt) {
  Session session(scene_of(R"({"type": "cloth", "material": "denim"})"));
  const SettingsEditor editor(session);
  EXPECT_EQ(editor.read("cloth.mass").value, Value(0.45));
  editor.set("cloth.mass", 2);
  EXPECT_TRUE(editor.read("cloth.mass").changed);
  editor.reset("cloth.mass");
  editor.set("cloth.material", "silk");
  EXPECT_EQ(editor.read("cloth.mass").value, Value(0.05));
  EXPECT_FALSE(editor.read("cloth.mass").changed);

  EXPECT_EQ(Relevance().note(session, "cloth.bending").text, "");
  editor.set("cloth.bending", 1);
  EXPECT_THAT(Relevance().note(session, "cloth.bending").text, HasSubstr("substeps"));
}

TEST(SettingsEditing, GravityKeepsItsDirectionThroughZero) {
  Session session(scene_of(two_ropes, R"("gravity": [3, -4, 0])"));
  const SettingsEditor editor(session);
  editor.set_magnitude("world.gravity", 0);
  editor.set_magnitude("world.gravity", 10);
  EXPECT_LT(distance(session.active_pane().world().settings.gravity, Vec3(6, -8, 0)), 1e-12);
  EXPECT_TRUE(editor.read_magnitude("world.gravity").changed);
  EXPECT_THAT(input_error_of([&] { editor.set_magnitude("world.gravity", "lots"); }),
              HasSubstr("not lots"));
}

TEST(SettingsEditing, WindKeepsItsDirectionThroughACalm) {
  Session session(scene_of(two_ropes, R"("wind": [3, 0, -4])"));
  SettingsEditor(session).set_magnitude("world.wind", 0);
  SettingsEditor(session).set_magnitude("world.wind", 10);
  EXPECT_LT(distance(session.active_pane().world().settings.wind, Vec3(6, 0, -8)), 1e-12);
  EXPECT_EQ(Relevance().note(session, "world.wind").text, "No effect: nothing has drag.");
  EXPECT_TRUE(Relevance().note(session, "world.wind").inactive);
}

TEST(SettingsEditing, ANewWindDoesNotBlowAlongAFlatSheet) {
  Session session(scene_of(R"({"type": "cloth", "u": [1, 0, 0], "v": [0, -1, 0]})"));
  SettingsEditor(session).set_magnitude("world.wind", 10);
  EXPECT_LT(distance(session.active_pane().world().settings.wind, Vec3(8, 0, -6)), 1e-12);
}

TEST(SettingsEditing, RestartKeepsTheSlidersAndResetPutsThemBack) {
  Session session(scene_of(two_ropes));
  const SettingsEditor editor(session);
  editor.set("world.substeps", 7);
  session.restart();
  EXPECT_EQ(editor.read("world.substeps").value, Value(7));
  session.reset();
  EXPECT_FALSE(editor.read("world.substeps").changed);
}

TEST(SettingsEditing, AChosenPaneChangesAlone) {
  Session session(scene_of(two_ropes));
  toggle_comparison(session);
  session.edited_pane = 1;
  SettingsEditor(session).set_magnitude("world.gravity", 1.62);
  EXPECT_EQ(session.comparison.pane(0).world().settings.gravity.y, -9.81);
  EXPECT_EQ(session.comparison.pane(1).world().settings.gravity.y, -1.62);
  session.edited_pane.reset();
  EXPECT_EQ(Relevance().note(session, "world.gravity").text, "Pane 2 has its own.");
  EXPECT_FALSE(Relevance().note(session, "world.gravity").inactive);
  SettingsEditor(session, 1).reset("world.gravity");
  EXPECT_EQ(session.comparison.pane(1).world().settings.gravity.y, -9.81);
}

TEST(Relevance, IterationsSayWhyTheyDoNothing) {
  Relevance relevance;
  Session session(scene_of(two_ropes));
  EXPECT_THAT(relevance.note(session, "world.iterations").text, HasSubstr("solved exactly"));
  SettingsEditor(session).set("world.solver", "rk4");
  EXPECT_THAT(relevance.note(session, "world.iterations").text, HasSubstr("forces"));
  SettingsEditor(session).set("world.solver", "verlet");
  EXPECT_EQ(relevance.note(session, "world.iterations").text, "");
  session.open(scene_of(R"({"type": "cloth"})"));
  EXPECT_EQ(relevance.note(session, "world.iterations").text, "");
}

TEST(Actions, EachHasItsOwnShortcutAndIsInTheManual) {
  const std::string manual = read_file(TAUT_SOURCE_DIR "/docs/controls.md", 1 << 20);
  std::set<std::string_view> shortcuts;
  for (const Action& item : actions()) {
    EXPECT_TRUE(shortcuts.insert(item.shortcut).second) << item.shortcut;
    EXPECT_THAT(manual, HasSubstr("`" + std::string(item.shortcut) + "`"));
  }
}

}  // namespace
}  // namespace taut::app
