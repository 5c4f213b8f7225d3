#include <gmock/gmock.h>

#include "driver.hpp"
#include "scene/scene_file.hpp"

namespace taut::test {
namespace {

constexpr std::string_view one_box = R"({
  "world": {"gravity": [0, 0, 0]},
  "view": {"projection": "flat", "target": [0, 0, 0], "distance": 8, "energy_bars": true},
  "objects": [{"type": "body", "name": "crate"}]})";

Rect rect_of(Driver& window, std::string_view control) {
  window.locate(control);
  const Value::List& sides = window.probe("controls").member(control).list();
  return {sides[0].number(), sides[1].number(), sides[2].number(), sides[3].number()};
}

TEST(WindowEditor, ALessonIsSetUpByPointingAlone) {
  Driver window(one_box);
  window.click("stage", 3);
  window.click_each({"Label", "label.color", "teal", "crate", "crate.mass star", "Measures",
                     "crate.energy star", "Title and key sliders…", "scene title"});
  window.type("Crate");
  window.click("Done");
  window.key("ctrl+s");
  const Scene saved = read_scene_file(window.notice_after("Saved "));
  EXPECT_EQ(saved.title, "Crate");
  EXPECT_EQ(saved.objects.at(1).settings.text("object"), "crate");
  EXPECT_EQ(saved.objects.at(1).settings.text("color"), "teal");
  EXPECT_EQ(saved.view.value("sliders"), Value(Value::List{"crate.mass"}));
  EXPECT_EQ(saved.view.value("readouts"), Value(Value::List{"crate.energy"}));
  EXPECT_EQ(window.quit(), 0);
}

TEST(WindowEditor, AtAnyTextSizeTheSelectionsMassIsInViewAndNothingCoversTheScene) {
  Driver window(one_box);
  window.click("crate");
  for (int size = 0; size < 3; ++size) {
    const double before = rect_of(window, "File").height;
    for (int i = 0; i < 4 && size > 0; ++i) window.key("ctrl+equal");
    window.wait_until("the text has its size",
                      [&] { return size == 0 || rect_of(window, "File").height > 1.3 * before; });
    window.locate("crate.mass");
    const Rect stage = rect_of(window, "stage");
    EXPECT_LE(rect_of(window, "cards").bottom(), stage.y);
    EXPECT_GE(rect_of(window, "messages").y, stage.bottom());
  }
}

TEST(WindowEditor, WithTheLargestTextTheDrawerStillOpens) {
  Driver window(one_box);
  const double before = rect_of(window, "File").height;
  for (int i = 0; i < 8; ++i) window.key("ctrl+equal");
  window.wait_until("the text is doubled",
                    [&] { return rect_of(window, "File").height == 2 * before; });
  window.click_each({"Plots", "drawer tab", "Events"});
  EXPECT_LE(rect_of(window, "Collapse").right(), rect_of(window, "World").x);
}

TEST(WindowEditor, LoadsAndPinsAreEditedWithNoJson) {
  Driver window(R"({"objects": [{"type": "rope", "name": "rope", "pins": [0]}]})");
  window.click("rope");
  window.click_each({"rope.loads add", "rope.loads add", "rope.loads.0 remove", "rope.loads.0 kg"});
  window.type("3");
  window.click("rope.pins");
  window.type("0, 2");
  window.key("ctrl+s");
  const Settings saved = read_scene_file(window.notice_after("Saved ")).objects.at(0).settings;
  EXPECT_EQ(saved.value("loads"), Value(Value::List{Value::Map{{"particle", -1}, {"mass", 3}}}));
  EXPECT_EQ(saved.value("pins"), Value(Value::List{0, 2}));
}

TEST(WindowEditor, TheBlowUpNoteAndTheThrowsFiguresAreAboveTheScene) {
  Driver window(R"({"world": {"solver": "euler", "substeps": 1}, "objects": [
      {"type": "launcher"},
      {"type": "rope", "from": [0, 2, 0], "to": [2, 2, 0], "stiffness": 1e6, "pins": [0]}]})");
  const Rect note = rect_of(window, "note");
  const Rect summary = rect_of(window, "summary");
  EXPECT_LE(note.bottom(), summary.y);
  EXPECT_LE(summary.bottom(), rect_of(window, "stage").y);
}

TEST(WindowEditor, ATitleIsUnsavedWorkAsSoonAsItIsTyped) {
  Driver window(one_box);
  window.click_each({"Title and key sliders…", "scene title"});
  window.type("Crate");
  window.locate("Crate");  // in the side panel, behind the dialog
}

TEST(WindowEditor, TheGalleryIsSearchedAndTheManualIsRead) {
  Driver window(one_box);
  window.click("All scenes…");
  window.type("double pend");
  window.wait_until("it opens",
                    [&] { return window.probe("scene").string() == "double-pendulum"; });
  window.click_each({"Help", "Manual", "editor.md"});
  window.locate("#building-a-scene");
  window.click("Back");
  window.locate("#the-taut-manual");
}

}  // namespace
}  // namespace taut::test
