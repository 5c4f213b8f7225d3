#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "app/model/actions.hpp"
#include "app/model/add_objects.hpp"
#include "render/draw/draw_context.hpp"
#include "scene/object_transform.hpp"
#include "strokes.hpp"

namespace taut::app {
namespace {

void add_part(AppState& app, std::string_view label, const std::optional<Place>& place = {}) {
  add_catalogue_item(app.session, *std::ranges::find(catalogue(), label, &CatalogueItem::label),
                     place);
}

void select_named(AppState& app, const std::vector<std::string>& names) {
  std::vector<Index> objects;
  for (Index i = 0; i < app.session.active_topology().objects.size(); ++i) {
    if (std::ranges::count(names, app.session.active_topology().objects[i].name) > 0)
      objects.push_back(i);
  }
  ASSERT_EQ(objects.size(), names.size());
  app.session.select_objects(objects);
}

std::string listed(const AppState& app) {
  std::string names;
  for (const SceneObject& object : app.session.comparison.scene().objects)
    names += (names.empty() ? "" : " ") + object.name;
  return names;
}

constexpr std::string_view small_bob = R"(
    {"type": "body", "name": "bob", "size": [0.4, 0.4, 0.4], "position": [0, 1, 0], "mass": 2})";

// Springs to the world, to a body and to a particle, and a force of each kind.
constexpr std::string_view sprung_box = R"(
    {"type": "body", "name": "box", "size": [0.6, 0.6, 0.6], "position": [0, 1, 0]},
    {"type": "body", "name": "other", "size": [0.4, 0.4, 0.4], "position": [-3, 1, 0]},
    {"type": "rope", "from": [3, 1, 0], "to": [3, 2, 0], "particles": 3},
    {"type": "spring", "name": "up", "a": "box", "from": [0, 1.3, 0], "to": [0, 3, 0]},
    {"type": "spring", "name": "left", "a": "other", "b": "box", "to": [-0.3, 1, 0]},
    {"type": "spring", "name": "right", "a": "box", "b": "rope", "from": [0.3, 1, 0], "to": [3, 1, 0]},
    {"type": "force", "name": "pull", "object": "box", "force": [0, -1, 0], "at": [0.2, 0.7, 0]},
    {"type": "force", "name": "jet", "object": "box", "force": [0, -1, 0], "at": [-0.2, 0.7, 0],
     "local": true, "frequency": 1})";

TEST(SpringTool, ARoughStrokeEitherWayHangsABobThatSwingsWithTheTextbooksPeriod) {
  for (const bool upward : {true, false}) {
    AppState app(flat_scene(small_bob));
    const Vec3 bob(0.03, 1.02, 0);
    const Vec3 hook(0.05, 2.5, 0);
    stroke(app, ToolKind::spring, {upward ? bob : hook, upward ? hook : bob});
    EXPECT_EQ(at(app, "spring.a"), Value("bob"));
    EXPECT_EQ(at(app, "spring.to"), vector(0, 2.5, 0));
    const double k = at(app, "spring.stiffness").number();
    play_steps(app, 20);
    const double phase = std::sqrt(k / 2) * app.session.comparison.time();
    EXPECT_NEAR(state_of(app).bodies[0].position.y, 1 - 2 * test::g / k * (1 - std::cos(phase)),
                0.005);
  }
}

TEST(SpringTool, JoinsBodiesAndParticlesButNeedsOneOfThem) {
  AppState app(flat_scene(sprung_box));
  stroke(app, ToolKind::spring, {{3, 2, 0}, {-3, 1, 0}});
  EXPECT_EQ(at(app, "spring.a"), Value("rope"));
  EXPECT_EQ(at(app, "spring.from"), vector(3, 2, 0));
  EXPECT_EQ(at(app, "spring.b"), Value("other"));
  EXPECT_THAT(
      test::input_error_of([&] { stroke(app, ToolKind::spring, {{-2, -1, 0}, {2, -1, 0}}); }),
      testing::HasSubstr("on a body or a particle"));
}

TEST(AddedParts, ActOnWhatIsPointedAtOrSelectedOrNearest) {
  AppState app(flat_scene(""));
  EXPECT_THAT(test::input_error_of([&] { add_part(app, "Thruster"); }),
              testing::HasSubstr("First add"));
  add_part(app, "Box", Place{{-2, 1, 0}});
  add_part(app, "Ball", Place{{2, 1, 0}});
  add_part(app, "Steady force");
  add_part(app, "Thruster", Place{{-2.1, 1.1, 0}, 0});
  add_part(app, "Spring", Place{{-2, 3, 0}});
  EXPECT_EQ(at(app, "force.object"), Value("ball"));
  EXPECT_EQ(at(app, "thruster.object"), Value("box"));
  EXPECT_EQ(at(app, "spring.a"), Value("box"));
  EXPECT_EQ(at(app, "spring.to"), vector(-2, 3, 0));
  play_steps(app, 60);
  EXPECT_NEAR(state_of(app).bodies[1].velocity.x, 6, 1e-6);
  EXPECT_LT(length(state_of(app).bodies[0].angular_velocity), 1e-9);
}

TEST(AddedParts, APoolIsAboveTheFloorAndGivesDragToWhatHasNone) {
  AppState app(flat_scene(R"({"type": "plane"}, {"type": "body", "name": "kept", "drag": 0.1})"));
  add_part(app, "Box");
  EXPECT_EQ(at(app, "box.drag"), Value(0));
  add_part(app, "Pool", Place{{0, -1, 0}});
  add_part(app, "Ball");
  EXPECT_GT(at(app, "pool.level").number(), 0.5);
  EXPECT_EQ(at(app, "box.drag"), Value(1.05));
  EXPECT_EQ(at(app, "ball.drag"), Value(0.47));
  EXPECT_EQ(at(app, "kept.drag"), Value(0.1));
}

TEST(PickedParts, AClickSelectsASpringAForceOrThePoolButNotThroughABody) {
  for (const ToolKind tool : {ToolKind::grab, ToolKind::arrange}) {
    AppState app(flat_scene(std::string(sprung_box) + R"(, {"type": "pool", "level": -1})"));
    const double tip = 0.7 - 45 * nominal_pixel_of(app.session.camera);
    const std::vector<std::pair<Vec3, std::string>> clicks{
        {{0.05, 2, 0}, "up"},    {{-1.5, 1, 0}, "left"},  {{1.5, 1, 0}, "right"},
        {{0.2, tip, 0}, "pull"}, {{-0.2, tip, 0}, "jet"}, {{-2.9, 1, 0}, "other"},
        {{2, -1, 0}, "pool"}};
    for (const auto& [point, name] : clicks) {
      app.session.select({});
      click(app, tool, point);
      ASSERT_NE(app.session.selected_object(), nullptr) << name;
      EXPECT_EQ(app.session.selected_object()->name, name);
    }
  }
}

TEST(PickedParts, TheirDotsMoveASpringsEndAndAForcesPoint) {
  AppState app(flat_scene(sprung_box));
  select_named(app, {"right"});
  stroke(app, ToolKind::arrange, {{0.3, 1, 0}, {0.3, 1.2, 0}});
  EXPECT_EQ(at(app, "right.from"), vector(0.3, 1.2, 0));
  select_named(app, {"left"});
  stroke(app, ToolKind::arrange, {{-3, 1, 0}, {-2.8, 1, 0}});
  EXPECT_EQ(at(app, "left.from"), vector(-2.8, 1, 0));
  select_named(app, {"pull"});
  stroke(app, ToolKind::arrange, {{0.2, 0.7, 0}, {0, 0.7, 0}});
  EXPECT_EQ(at(app, "pull.at"), vector(0, 0.7, 0));
}

TEST(CarriedParts, OnlyTheEndsOnAMovedBodyMoveAndOnlyAThrusterTurns) {
  Scene scene = flat_scene(sprung_box);
  const World world = Session(scene).active_pane().world();
  transform_with_attachments(scene, *world.topology, 0,
                             {.pivot = {0, 1, 0},
                              .translation = {0, 1, 0},
                              .rotation = angleAxis(std::numbers::pi / 2, Vec3(0, 0, 1))});
  const AppState app(scene);
  EXPECT_EQ(at(app, "up.from"), vector(-0.3, 2, 0));
  EXPECT_EQ(at(app, "up.to"), vector(0, 3, 0));
  EXPECT_EQ(at(app, "left.to"), vector(0, 1.7, 0));
  EXPECT_EQ(at(app, "right.from"), vector(0, 2.3, 0));
  EXPECT_EQ(at(app, "right.to"), vector(3, 1, 0));
  EXPECT_EQ(at(app, "rope.from"), vector(3, 1, 0));
  EXPECT_EQ(at(app, "pull.at"), vector(0.3, 2.2, 0));
  EXPECT_EQ(at(app, "pull.force"), vector(0, -1, 0));
  EXPECT_EQ(at(app, "jet.force"), vector(1, 0, 0));
}

TEST(CarriedParts, AreCopiedAndDeletedWithTheirBody) {
  AppState app(flat_scene(sprung_box));
  select_named(app, {"box"});
  perform(app, ActionId::duplicate);
  const Vec3 moved = to_vector(at(app, "box2.position")) - Vec3(0, 1, 0);
  EXPECT_EQ(at(app, "jet2.object"), Value("box2"));
  EXPECT_LT(distance(to_vector(at(app, "up2.to")), Vec3(0, 3, 0) + moved), 1e-6);
  EXPECT_LT(distance(to_vector(at(app, "pull2.at")), Vec3(0.2, 0.7, 0) + moved), 1e-6);
  select_named(app, {"box"});
  perform(app, ActionId::delete_object);
  EXPECT_EQ(listed(app), "other rope box2 up2 pull2 jet2");
}

TEST(Combine, MakesOneBodyOnWhichSpringsAndForcesStayWhereTheyWere) {
  AppState app(flat_scene(std::string(small_bob) + R"(,
      {"type": "body", "name": "ball", "shape": "sphere", "radius": 0.2, "position": [1, 1, 0]},
      {"type": "spring", "name": "between", "a": "bob", "b": "ball"},
      {"type": "spring", "a": "ball", "to": [1, 3, 0]},
      {"type": "force", "object": "bob", "force": [0, 1, 0]})"));
  perform(app, ActionId::combine);
  EXPECT_TRUE(app.session.notices.current()->error);
  perform(app, ActionId::select_all);
  perform(app, ActionId::combine);
  EXPECT_EQ(listed(app), "bob spring force");
  EXPECT_EQ(at(app, "bob.mass"), Value(3));
  EXPECT_EQ(at(app, "spring.from"), vector(1, 1, 0));
  EXPECT_EQ(at(app, "force.at"), vector(0, 1, 0));
}

TEST(GearTool, HingesLooseWheelsAndTurnsThemAsIfTheyRolled) {
  AppState app(flat_scene(R"(
      {"type": "body", "shape": "cylinder", "radius": 0.3, "rotation": [90, 0, 0], "spin": [0, 0, 3]},
      {"type": "body", "shape": "cylinder", "radius": 0.6, "rotation": [90, 0, 0], "position": [0.9, 0, 0]})"));
  app.session.tool_options.joint_kind = "gear";
  stroke(app, ToolKind::join, {{0, 0, 0}, {0.9, 0, 0}});
  play_steps(app, 20);
  const std::vector<BodyState>& bodies = state_of(app).bodies;
  EXPECT_NEAR(bodies[1].angular_velocity.z / bodies[0].angular_velocity.z, -0.5, 1e-3);
  EXPECT_LT(length(bodies[0].position), 1e-3);
}

TEST(Gears, GoWithEitherOfTheirMountsButNotWithAnotherHinge) {
  for (const char* label : {"Pair of gears", "Rack and pinion"}) {
    AppState app(flat_scene(small_bob));
    add_part(app, label);
    app.session.tool_options.joint_kind = "hinge";
    connect_points(app.session, {.point = {0, 1, 0}, .object = 0, .body = 0},
                   {.point = state_of(app).bodies[1].position, .object = 1, .body = 1});
    delete_selection(app.session);
    end_undo_step(app.session);
    for (const Index mount : {3, 4}) {
      ASSERT_THAT(listed(app), testing::EndsWith("gear"));
      app.session.select({.object = mount});
      delete_selection(app.session);
      EXPECT_EQ(app.session.comparison.scene().objects.size(), 4);
      undo_edit(app.session);
    }
    app.session.select_objects(std::vector<Index>{1, 2});
    duplicate_selection(app.session);
    EXPECT_THAT(listed(app), testing::EndsWith("gear2"));
  }
}

TEST(JoinTool, ARowThatIsTiedToSomethingLosesItsPins) {
  AppState app(flat_scene(std::string(small_bob) + R"(,
      {"type": "rope", "from": [-1, 2, 0], "to": [1, 2, 0], "particles": 5, "pins": [0, -1]})"));
  stroke(app, ToolKind::join, {{0, 2, 0}, {1, 2, 0}});
  click(app, ToolKind::join, {0, 1, 0});
  EXPECT_EQ(at(app, "rope.pins"), Value(Value::List{0}));
}

TEST(AddedParts, AWalkerStandsOnTheFloorAtAnyHeight) {
  AppState app(flat_scene(R"({"type": "plane", "point": [0, -1, 0]})"));
  add_part(app, "Walking ragdoll", Place{{1, 2, 0}});
  EXPECT_LT(distance(to_vector(at(app, "ragdoll.position")), Vec3(1, -1, 0)), 0.01);
}

TEST(JoinTool, ARowIsTiedToTheOnePartThatWasClicked) {
  AppState app(flat_scene(R"({"type": "ragdoll"},
      {"type": "rope", "from": [-0.4, 1.44, 0.2], "to": [0.4, 1.44, 0.2], "particles": 9})"));
  stroke(app, ToolKind::join, {{-0.4, 1.44, 0}, {0.4, 1.44, 0}});
  click(app, ToolKind::join, {0, 1.25, 0});
  const std::vector<Attachment>& ties = app.session.active_topology().attachments;
  ASSERT_EQ(ties.size(), 9);
  for (const Attachment& tie : ties) EXPECT_EQ(tie.other.body, ties[4].other.body);
}

TEST(AddedParts, AChosenMaterialReplacesTheMassThatTheEditorGave) {
  AppState app(flat_scene(""));
  add_part(app, "Cloth");
  set_from_control(app.session, "cloth.material", "denim");
  EXPECT_NEAR(mass_of_object(app.session.active_topology(), 0), 0.45 * 1.5 * 1.5, 0.01);
}

TEST(AddedParts, PinsLoadsAndTiesStayInPlaceWhenTheResolutionChanges) {
  AppState app(flat_scene(R"({"type": "cloth", "name": "cloth", "columns": 3, "rows": 3,
      "pins": [0, 1, 2], "loads": [{"particle": 4, "mass": 1}]},
      {"type": "rope", "name": "rope", "particles": 5, "from": [1, 2, 1], "to": [1, 1, 1]},
      {"type": "tie", "name": "tie", "object": "rope", "particle": -1, "to": "cloth", "to_particle": 8})"));
  set_from_control(app.session, "cloth.columns", 5);
  set_from_control(app.session, "rope.particles", 9);
  EXPECT_EQ(at(app, "cloth.pins"), Value(Value::List{0, 2, 4, 1, 3}));
  EXPECT_EQ(at(app, "cloth.loads.0.particle"), Value(7));
  EXPECT_EQ(at(app, "tie.to_particle"), Value(14));
  EXPECT_EQ(at(app, "tie.particle"), Value(-1));
}

TEST(AddedParts, ClampsAndAPinnedFaceStayWhenTheResolutionChanges) {
  AppState app(flat_scene(R"({"type": "rod", "name": "rod", "particles": 11, "clamps": [0, 10]},
      {"type": "solid", "name": "solid", "size": [0.2, 0.2, 0.2], "spacing": 0.2, "pins": [0, 1, 2, 3]})"));
  set_from_control(app.session, "rod.particles", 21);
  set_from_control(app.session, "solid.spacing", 0.1);
  EXPECT_EQ(at(app, "rod.clamps"), Value(Value::List{0, 20}));
  EXPECT_EQ(at(app, "solid.pins").list().size(), 9);
}

TEST(PathTool, ARagdollWalksOnTheLevelAndASecondStrokeReplacesTheFirst) {
  AppState app(flat_scene(R"({"type": "plane"}, {"type": "ragdoll"})"));
  stroke(app, ToolKind::path, {{0, 1.3, 0}, {-1, 1.3, 0}});
  stroke(app, ToolKind::path, {{0, 1.3, 0}, {1, 1.8, 0}, {3, 2, 0}});
  EXPECT_EQ(listed(app), "plane ragdoll path");
  EXPECT_EQ(at(app, "path.points"), Value(Value::List{vector(3, 0, 0)}));
  EXPECT_EQ(at(app, "path.period"), Value(5));
}

}  // namespace
}  // namespace taut::app
