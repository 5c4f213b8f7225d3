#include <gmock/gmock.h>

#include <numbers>

#include "physics/geometry/posed_shape.hpp"
#include "scene/build.hpp"
#include "scene/objects/figure_parts.hpp"
#include "scene/objects/rope.hpp"
#include "strokes.hpp"
#include "support/random.hpp"

namespace taut::app {
namespace {

TEST(RopeThrough, StartsAlongItsPointsAndIsAsLongAsThey) {
  const World world =
      build_world(test::scene_of(R"({"type": "rope", "from": [0, 0, 0], "to": [1, 3, 0],
      "through": [[0, 0, 0], [1, 0, 0], [1, 0, 0]], "particles": 9, "material": "string"})"));
  EXPECT_EQ(world.state.position[2], Vec3(1, 0, 0));
  EXPECT_LT(distance(world.state.position[4], Vec3(1, 1, 0)), 1e-12);
  for (const Link& link : world.topology->links) EXPECT_DOUBLE_EQ(link.rest_length(), 0.5);
  EXPECT_NEAR(particle_mass(*world.topology, world.topology->objects[0]), 4 * 0.002, 1e-12);
}

TEST(RopeTool, FollowsASlackStrokeButNotATremblingHand) {
  AppState app(flat_scene(""));
  stroke(app, ToolKind::rope, {{-2, 2, 0}, {-2, 1, 0}, {-1, 1, 0}, {-1, 2, 0}});
  EXPECT_NEAR(polyline_length(rope_path(app.session.selected_object()->settings)), 3, 0.02);
  stroke(app, ToolKind::rope, {{0, 2, 0}, {0.5, 2.06, 0}, {1, 1.95, 0}, {2, 2, 0}});
  EXPECT_TRUE(at(app, "rope2.through").is_null());
}

TEST(RopeTool, ARoughStrokeOverADrumMakesAnAtwoodMachine) {
  // One stroke passes well outside the drum, and the other cuts through it.
  for (const double reach : {0.55, 0.15}) {
    AppState app(flat_scene(R"(
        {"type": "body", "shape": "cylinder", "radius": 0.3, "length": 0.16, "rotation": [90, 0, 0],
         "position": [0, 3, 0], "fixed": true, "friction": 0},
        {"type": "body", "name": "a", "size": [0.3, 0.3, 0.3], "position": [-0.306, 0.5, 0], "mass": 2},
        {"type": "body", "name": "b", "size": [0.3, 0.3, 0.3], "position": [0.306, 1, 0], "mass": 3})"));
    stroke(app, ToolKind::rope,
           {{-0.3, 0.5, 0},
            {-0.45, 2, 0},
            {-reach, 3 + reach, 0},
            {reach, 3 + reach, 0},
            {0.4, 2, 0},
            {0.3, 1, 0}});
    EXPECT_NEAR(polyline_length(rope_path(app.session.selected_object()->settings)),
                2.35 + 0.306 * std::numbers::pi + 1.85, 0.005);
    EXPECT_TRUE(at(app, "rope.pins").is_null());
    play_steps(app, 60);
    EXPECT_NEAR(1 - state_of(app).bodies[2].position.y, test::g / 5 / 2, 0.02) << reach;
  }
}

TEST(Tie, TakesThePartOfAFigureWhoseSurfaceItIsOn) {
  test::Random random(5);
  for (const char* figure : {R"({"type": "car"})", R"({"type": "ragdoll"})"}) {
    const World world = build_world(test::scene_of(figure));
    const Topology& topology = *world.topology;
    for (int i = 0; i < 200; ++i) {
      const Vec3 origin = 10.0 * normalize(random.in_cube(1));
      const Vec3 direction =
          normalize(random.choice(topology.bodies).initial_pose.position - origin);
      const auto hit_distance = [&](Index body) {
        const auto hit = cast_ray(origin, direction, topology.bodies[body].shape,
                                  topology.bodies[body].initial_pose);
        return hit ? hit->distance : infinity;
      };
      const Index first = std::ranges::min(topology.objects[0].bodies, {}, hit_distance);
      EXPECT_EQ(
          nearest_part(topology, topology.objects[0], origin + hit_distance(first) * direction),
          first);
    }
  }
}

TEST(Tie, TakesThePartThatItNames) {
  const auto build_with = [](const std::string& target, const std::string& part) {
    return build_world(test::scene_of(R"({"type": "ragdoll"}, {"type": "body"}, {"type": "rope"},
        {"type": "tie", "object": "rope", "particle": 0, "to": ")" +
                                      target + R"(", "part": ")" + part + "\"}"));
  };
  const World world = build_with("ragdoll", "Left Foot");
  EXPECT_EQ(world.topology->objects[0].figure->part_name(world.topology->attachments[0].other.body),
            "left foot");
  EXPECT_THAT(test::input_error_of([&] { build_with("ragdoll", "lef foot"); }),
              testing::AllOf(testing::HasSubstr("tie.part"), testing::HasSubstr("\"left foot\"")));
  EXPECT_THAT(test::input_error_of([&] { build_with("body", "head"); }),
              testing::HasSubstr("no parts"));
}

constexpr std::string_view caped_figure = R"({"type": "ragdoll"},
    {"type": "cloth", "name": "cape", "origin": [-0.3, 1.46, 0.2], "u": [0.6, 0, 0], "v": [0, -0.9, 0],
     "columns": 5, "rows": 4})";

TEST(JoinTool, NeverMovesAFigureToWhatIsTiedToIt) {
  for (const std::string figure : {"ragdoll", "car"}) {
    for (const std::string other : {"cloth", "rope", "balloon"}) {
      AppState app(flat_scene(R"({"type": ")" + figure + R"("}, {"type": ")" + other + "\"}"));
      const State before = state_of(app);
      connect_points(app.session, {.point = before.position[0], .object = 1, .particle = 0},
                     {.point = before.bodies[0].position, .object = 0, .body = 0});
      EXPECT_EQ(state_of(app).bodies[0].position, before.bodies[0].position);
      EXPECT_EQ(app.session.active_topology().attachments.size(), 1);
    }
  }
}

TEST(JoinTool, BrushesARowAndTiesItToTheFigureBehindIt) {
  AppState app(flat_scene(caped_figure));
  const State before = state_of(app);
  stroke(app, ToolKind::join, {{-0.15, 1.46, 0.2}, {0.15, 1.46, 0.2}});
  click(app, ToolKind::join, {0, 1.1, 0});
  EXPECT_EQ(app.session.active_topology().attachments.size(), 3);
  EXPECT_EQ(state_of(app).position, before.position);
  stroke(app, ToolKind::arrange, {{0, 1.68, 0}, {1, 1.68, 0}});
  EXPECT_EQ(at(app, "cape.origin"), vector(0.7, 1.46, 0.2)) << "it goes with the figure";
}

TEST(JoinTool, PinsABrushedRowToEmptySpace) {
  AppState app(flat_scene(caped_figure));
  stroke(app, ToolKind::join, {{-0.3, 1.46, 0.2}, {0.3, 1.46, 0.2}});
  click(app, ToolKind::join, {2, 2, 0});
  EXPECT_EQ(at(app, "cape.pins"), Value(Value::List{0, 1, 2, 3, 4}));
}

TEST(JoinTool, MakesEveryDeclaredKindOfJoint) {
  for (const Value& kind : joint_kind_setting().choices) {
    AppState app(flat_scene(
        R"({"type": "body", "name": "a"}, {"type": "body", "name": "b", "position": [2, 0, 0]})"));
    app.session.tool_options.joint_kind = "hinge";
    for (const double x : {0, 0, 2, 2}) click(app, ToolKind::join, {x, 0, 0});
    EXPECT_EQ(at(app, "joint2.anchor"), vector(2, 0, 0)) << "two clicks on a body give it an axle";
    app.session.tool_options.joint_kind = kind;
    stroke(app, ToolKind::join, {{0, 0, 0}, {2, 0, 0}});
    EXPECT_EQ(at(app, "joint3.kind"), kind);
  }
}

TEST(JoinTool, ASliderRunsAlongTheStroke) {
  AppState app(flat_scene(R"({"type": "body"})"));
  app.session.tool_options.joint_kind = "slider";
  stroke(app, ToolKind::join, {{0, 0, 0}, {1.2, 1.6, 0}});
  EXPECT_EQ(at(app, "joint.axis"), vector(0.6, 0.8, 0));
}

TEST(JoinTool, ASliderThatIsDrawnNearlyLevelIsLevel) {
  AppState app(flat_scene(R"({"type": "body"})"));
  app.session.tool_options.joint_kind = "slider";
  stroke(app, ToolKind::join, {{0, 0, 0}, {3, 0.1, 0}});
  EXPECT_EQ(at(app, "joint.axis"), vector(1, 0, 0));
}

}  // namespace
}  // namespace taut::app
