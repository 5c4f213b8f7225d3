// How bodies are picked, framed, followed and turned into meshes. None of it needs OpenGL.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <numbers>

#include "features/ragdoll/render/skin.hpp"
#include "features/ragdoll/scene/skeleton.hpp"
#include "lab/comparison.hpp"
#include "render/frame.hpp"
#include "render/framing.hpp"
#include "render/pick.hpp"
#include "scene/build.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr Rect whole_pane{0, 0, 800, 600};
constexpr double pi = std::numbers::pi;
const Camera from_the_front{.target = {0, 1, 0}, .yaw = 0, .pitch = 0};
constexpr std::string_view hanging_ball = R"({"type": "body", "name": "ball", "shape": "sphere",
    "radius": 0.1, "mass": 2, "position": [0, 1, 0]},
    {"type": "joint", "name": "hook", "kind": "ball", "a": "ball", "anchor": [0, 2, 0]})";

PaneFrame pane_of(const Comparison& comparison, const Composer::Options& options = {}) {
  return Composer().compose(comparison, from_the_front, options).panes.front();
}

void run(Comparison& comparison, int steps) {
  for (int i = 0; i < steps; ++i) ASSERT_FALSE(comparison.step());
}

// Positive only if the triangles face outward.
double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto at = [&](std::size_t corner) {
      return Vec3(mesh.vertices[mesh.indices[i + corner]].position);
    };
    volume += dot(at(0), cross(at(1), at(2))) / 6;
  }
  return volume;
}

std::vector<Pose> bind_pose() {
  std::vector<Pose> poses;
  for (const Bone& bone : skeleton()) poses.push_back(bone.pose);
  return poses;
}

Mesh skinned(const Skin& skin, const std::vector<Pose>& poses) {
  const std::vector<Color> colors(poses.size());
  Mesh mesh;
  add_skin(skin, poses, colors, 1, mesh);
  return mesh;
}

TEST(Primitives, HaveTheVolumesOfTheirShapes) {
  EXPECT_NEAR(volume_of(make_primitive(Primitive::box, Detail::fine)), 8, 1e-6);
  EXPECT_NEAR(volume_of(make_primitive(Primitive::sphere, Detail::fine)), 4 * pi / 3, 0.04);
  EXPECT_NEAR(volume_of(make_primitive(Primitive::cylinder, Detail::fine)), 2 * pi, 0.03);
}

TEST(Skin, IsOneClosedSurfaceWithNoWebBetweenTheLimbs) {
  const Skin skin = make_skin(Detail::fine);
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
  for (std::size_t i = 0; i < skin.indices.size(); ++i) {
    const std::uint32_t from = skin.indices[i];
    const std::uint32_t to = skin.indices[i % 3 == 2 ? i - 2 : i + 1];
    edges[std::minmax(from, to)] += from < to ? 1 : -1;
  }
  EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
  // Euler's formula for a surface with no handles.
  EXPECT_EQ(skin.vertices.size() + skin.indices.size() / 3, edges.size() + 2);
}

TEST(Skin, HasTheVolumeOfAPersonOfItsMassAndKeepsItWhenAKneeBends) {
  const Skin skin = make_skin(Detail::fine);
  std::vector<Pose> poses = bind_pose();
  const double straight = volume_of(skinned(skin, poses));
  EXPECT_NEAR(straight, skeleton_mass / 1000, 0.015);

  constexpr std::size_t shin = 8;
  const Vec3 knee = skeleton()[shin].joint.point;
  const Quat bend = angleAxis(pi / 2, Vec3(1, 0, 0));
  for (const std::size_t i : {shin, shin + 1})
    poses[i] = {knee + bend * (poses[i].position - knee), bend * poses[i].orientation};
  const Mesh bent = skinned(skin, poses);
  EXPECT_NEAR(volume_of(bent), straight, 1e-4);
  const auto z = [](const MeshVertex& vertex) { return vertex.position.z; };
  EXPECT_NEAR(z(std::ranges::min(bent.vertices, {}, z)), -knee.y, 0.02);  // the sole
}

TEST(Ragdoll, ShowsSkinAndSkeletonEachOnItsOwn) {
  Comparison ragdoll(scene_of(R"({"type": "ragdoll", "height": 0.9, "position": [0, 1, 0]})"));
  const DrawList skin = pane_of(ragdoll).list;
  const auto y = [](const MeshVertex& vertex) { return vertex.position.y; };
  EXPECT_NEAR(y(std::ranges::max(skin.closed.vertices, {}, y)), 0.9, 0.01);
  EXPECT_TRUE(skin.points.empty());

  ragdoll.apply(Change{"view.skeleton", true});
  EXPECT_FALSE(pane_of(ragdoll).list.translucent.vertices.empty());
  ragdoll.apply(Change{"view.skin", false});
  const DrawList bones = pane_of(ragdoll).list;
  EXPECT_EQ(bones.points.size(), skeleton().size() - 1);
  EXPECT_TRUE(bones.closed.vertices.empty() && bones.translucent.vertices.empty());
}

TEST(Bodies, AreDrawnBetweenSteps) {
  Comparison thrown(scene_of(R"({"type": "body", "shape": "box", "size": [2, 2, 2],
      "velocity": [6, 0, 0], "spin": [0, 0, 60]})",
                             R"("gravity": [0, 0, 0], "timestep": 0.01)"));
  run(thrown, 1);
  const glm::mat4x3 half_way =
      pane_of(thrown, {.interpolation_alpha = 0.5}).list.instanced.at(0).instances.at(0).transform;
  EXPECT_NEAR(half_way[3].x, 0.03, 1e-6);
  EXPECT_NEAR(std::atan2(half_way[0].y, half_way[0].x), 0.3, 1e-3);
}

TEST(Bodies, ThePickedPointIsInTheNearestBodysLocalFrame) {
  const World world = build_world(scene_of(R"(
      {"type": "body", "shape": "sphere", "radius": 1, "position": [0, 1, -3]},
      {"type": "body", "shape": "box", "size": [1, 1, 1], "position": [0, 1, 0], "rotation": [0, 90, 0]})"));
  const ViewProjection projection(from_the_front, whole_pane);
  const Pick hit = pick(world, projection, projection.project({0.2, 1.1, 0.5}).value()).value();
  EXPECT_EQ(hit.part, Pick::Part::body);
  EXPECT_EQ(hit.point_ref.body, 1U);
  EXPECT_LT(distance(hit.point_ref.local_point, Vec3(-0.5, 0.1, 0.2)), 1e-9);
  EXPECT_FALSE(pick(world, projection, {5, 5}));
}

TEST(Bodies, AHangingOneShowsItsWeightAndAnEqualJointForce) {
  Comparison scene(scene_of(hanging_ball));
  run(scene, 20);
  const DrawList list =
      pane_of(scene, {.annotations = {.selected = {.object = 0, .body = 0}}}).list;
  std::vector<std::string> labels(list.labels.size());
  std::ranges::transform(list.labels, labels.begin(), &Label::text);
  EXPECT_THAT(labels, testing::UnorderedElementsAre("weight 19.6 N", "joint 19.6 N"));
  const auto arrow_height = [&](std::size_t i) {
    return list.top_arrows.at(i).to.y - list.top_arrows.at(i).from.y;
  };
  EXPECT_NEAR(arrow_height(0), -arrow_height(1), 0.01);
}

TEST(Bodies, ABrokenJointIsNotDrawnAndTheFallingBodyLeavesATrail) {
  Comparison scene(scene_of(hanging_ball, "", R"("view": {"trails": 2})"));
  start_view_trails(scene);
  EXPECT_EQ(pane_of(scene).list.lines.size(), 1U);
  scene.apply(Change{"hook.break_force", 1});
  run(scene, 30);
  const DrawList list = pane_of(scene).list;
  EXPECT_TRUE(list.lines.empty() && list.points.empty());
  ASSERT_FALSE(list.wires.empty());
  EXPECT_EQ(list.wires.back().to, list.instanced.at(0).instances.at(0).transform[3]);
}

TEST(Framing, FollowsWhatMovesAndNotAWideFloor) {
  const World world = build_world(scene_of(R"({"type": "terrain", "size": 400, "height": 0},
      {"type": "body", "shape": "box", "size": [200, 1, 200], "position": [0, 0.5, 0], "fixed": true},
      {"type": "body", "shape": "box", "size": [1, 1, 1], "position": [7, 4, 0]})"));
  const Aabb box = predicted_bounds(world);
  EXPECT_LT(distance(box.low, Vec3(6.5, 1, -0.5)), 1e-9);  // where it will land
  EXPECT_LT(distance(box.high, Vec3(7.5, 4.5, 0.5)), 1e-9);
  EXPECT_FALSE(is_planar(world));
  EXPECT_TRUE(is_planar(build_world(scene_of(hanging_ball))));
}

TEST(FollowCamera, StaysBehindACarWhicheverWayItFaces) {
  const Comparison scene(
      scene_of(R"({"type": "car", "name": "car", "position": [30, 0, 40], "rotation": [0, 90, 0]})",
               "", R"("view": {"follow": "car"})"));
  const Camera behind{.yaw = -90, .pitch = 0, .distance = 10};
  const Vec3 eye =
      ViewProjection(Composer().compose(scene, behind, {}).panes[0].camera, whole_pane).eye();
  EXPECT_NEAR(eye.x, 30, 1e-6);
  EXPECT_NEAR(eye.z, 50, 1e-6);  // the car faces -z
}

TEST(FollowCamera, AnUnknownObjectIsRefused) {
  const auto has_message = testing::HasSubstr(R"(view.follow: there is no object named "bal")");
  EXPECT_THAT(input_error_of([] { scene_of(hanging_ball, "", R"("view": {"follow": "bal"})"); }),
              has_message);
  Comparison scene(scene_of(hanging_ball));
  EXPECT_THAT(input_error_of([&] { scene.apply(Change{"view.follow", "bal"}); }), has_message);
}

TEST(Terrain, TakesNoMoreTrianglesForBeingHuge) {
  const Comparison scene(scene_of(R"({"type": "terrain", "size": 500, "cells": 1000})"));
  EXPECT_THAT(pane_of(scene).list.terrain.indices.size() / 3,
              testing::AllOf(testing::Gt(1000), testing::Lt(30'000)));
}

}  // namespace
}  // namespace taut::test
