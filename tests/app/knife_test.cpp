#include <gmock/gmock.h>

#include "app/model/actions.hpp"
#include "app/model/settings_editor.hpp"
#include "gestures.hpp"
#include "lab/measures.hpp"
#include "lab/trace.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

using test::scene_of;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view curtain = R"({"type": "cloth", "origin": [0, 1, 0], "u": [1, 0, 0],
    "v": [0, -1, 0], "columns": 5, "rows": 5, "pins": [0, 4]})";

void cut(AppState& app, const Vec3& from, const Vec3& to) {
  drag(app, ToolKind::knife, from, to);
  app.tool(ToolKind::knife).release(app.session);
}

TEST(KnifeAndPush, EscOrAnotherToolAbandonsTheDrag) {
  for (const ToolKind tool : {ToolKind::knife, ToolKind::push}) {
    for (const ActionId interruption : {ActionId::deselect, ActionId::grab}) {
      AppState app(scene_of(curtain));
      app.tool_kind = tool;
      drag(app, tool, {0.5, 0.5, 0}, {1.2, 0.4, 0});
      const Pointer pointer = pointer_at(app, {1.2, 0.4, 0});
      ASSERT_FALSE(app.tool(tool).overlays(app.session, pointer).empty());
      perform(app, interruption);
      app.tool(tool).drag(app.session, pointer);
      EXPECT_TRUE(app.tool(tool).overlays(app.session, pointer).empty());
      app.tool(tool).release(app.session);
      EXPECT_TRUE(app.session.active_pane().sandbox().timeline().commands().empty());
    }
  }
}

TEST(KnifeTool, OneStrokeCutsEveryPaneHoweverFineItsCloth) {
  AppState app(scene_of(curtain, "", R"("compare": [{}, {"set": {"cloth.rows": 9}}])"));
  app.session.comparison.set_trail(24, true, 0);
  cut(app, {-0.2, 0.5, 0}, {1.2, 0.5, 0});
  play_steps(app, 30);
  for (const std::size_t pane : {0, 1}) {
    EXPECT_EQ(state_of(app, pane).position.size(), pane == 0 ? 30 : 50);
    EXPECT_LT(state_of(app, pane).position[pane == 0 ? 24 : 44].y, -1);
  }
  EXPECT_TRUE(app.session.comparison.pane(0).trails().follows(24));

  // A particle that the cut made has a counterpart in the other pane.
  app.session.comparison.apply(Pin{29}, 0);
  const Topology& other = *app.session.comparison.pane(1).world().topology;
  EXPECT_EQ(std::ranges::count(other.particles, true, &Particle::pinned), 3);
}

TEST(KnifeTool, AStrokeThatMissesSaysSo) {
  AppState app(scene_of(curtain));
  cut(app, {-0.3, 0.5, 0}, {-0.1, 0.5, 0});
  EXPECT_EQ(state_of(app).position.size(), 25);
  EXPECT_THAT(app.session.notices.current().value_or(Notice{}).text, HasSubstr("Nothing"));
}

TEST(KnifeTool, TheTraceListsTheNewPartsOnce) {
  AppState app(scene_of(curtain));
  Trace trace;
  const auto line = [&] { return trace.line(app.session.active_pane().world()); };
  line();
  cut(app, {-0.2, 0.5, 0}, {1.2, 0.5, 0});
  EXPECT_THAT(line(), AllOf(HasSubstr("mass"), HasSubstr("links"), HasSubstr("triangles")));
  play_steps(app, 1);
  EXPECT_THAT(line(), Not(HasSubstr("links")));
}

TEST(KnifeTool, ARopeWithNoLinkLeftCanStillBeMeasured) {
  AppState app(scene_of(R"({"type": "rope", "from": [0, 1, 0], "to": [0, 0, 0], "particles": 2})"));
  cut(app, {-0.2, 0.5, 0}, {0.2, 0.5, 0});
  const Topology& topology = *app.session.active_pane().world().topology;
  EXPECT_TRUE(topology.links.empty());
  EXPECT_NO_THROW(find_measure(topology, "rope.length"));
}

TEST(BreakForce, HasASliderOfItsOwnOnlyWhereSomethingCanTear) {
  AppState whole(scene_of(curtain));
  EXPECT_EQ(SettingsEditor(whole.session).break_force_path(), "");
  whole.session.comparison.apply(Change{"cloth.break_force", 5});
  EXPECT_EQ(SettingsEditor(whole.session).break_force_path(), "cloth.break_force");
}

}  // namespace
}  // namespace taut::app
