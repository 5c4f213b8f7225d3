#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <sstream>

#include "render/model/model_export.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

// Exports a run at 20 frames/s, and reads the file back as a player would.
class Exported {
 public:
  Exported(Scene scene, double seconds) {
    const TemporaryFolder folder;
    Comparison run(std::move(scene));
    const RecordingSpec spec{.fps = 20, .to = seconds};
    Recording recording(spec, open_glb(folder.path() / "a.glb", spec, run, {}));
    while (!recording.complete()) {
      if (recording.add_due_frame(run)) {
        worlds.push_back(run.pane(0).world());
      } else {
        run.step();
      }
    }
    recording.finish();
    std::string error;
    std::string warning;
    EXPECT_TRUE(
        tinygltf::TinyGLTF().LoadBinaryFromFile(&gltf, &error, &warning, folder.path() / "a.glb"))
        << error;
  }

  template <typename T>
  [[nodiscard]] std::vector<T> read(int accessor) const {
    const tinygltf::BufferView& view = gltf.bufferViews.at(gltf.accessors.at(accessor).bufferView);
    std::vector<T> items(view.byteLength / sizeof(T));
    std::memcpy(static_cast<void*>(items.data()), &gltf.buffers[0].data[view.byteOffset],
                view.byteLength);
    return items;
  }

  [[nodiscard]] int node(std::string_view name) const {
    return static_cast<int>(std::ranges::find(gltf.nodes, name, &tinygltf::Node::name) -
                            gltf.nodes.begin());
  }

  template <typename T>
  [[nodiscard]] std::vector<T> keys(std::string_view name, std::string_view path) const {
    for (const tinygltf::AnimationChannel& channel : gltf.animations.at(0).channels) {
      if (channel.target_node == node(name) && channel.target_path == path)
        return read<T>(gltf.animations[0].samplers[channel.sampler].output);
    }
    return {};
  }

  // Of a node's first primitive.
  [[nodiscard]] std::vector<glm::vec3> vertices(std::string_view name, std::size_t frame) const {
    const auto& primitive = gltf.meshes.at(gltf.nodes.at(node(name)).mesh).primitives.at(0);
    std::vector<glm::vec3> points = read<glm::vec3>(primitive.attributes.at("POSITION"));
    const std::vector<float> weights = keys<float>(name, "weights");
    for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
      const std::vector<glm::vec3> displacements =
          read<glm::vec3>(primitive.targets[target].at("POSITION"));
      const float weight = weights.at(frame * primitive.targets.size() + target);
      for (std::size_t i = 0; i < points.size(); ++i) points[i] += weight * displacements[i];
    }
    return points;
  }

  tinygltf::Model gltf;
  std::vector<World> worlds;  // at each frame
};

double nearest(std::span<const glm::vec3> points, const Vec3& to) {
  double min_distance = infinity;
  for (const glm::vec3& point : points)
    min_distance = std::min(min_distance, distance(Vec3(point), to));
  return min_distance;
}

TEST(Gltf, TornClothHasItsFinalVerticesAndFollowsEveryTriangleThroughout) {
  const Exported file(scene_of(R"({"type": "cloth", "columns": 7, "rows": 7, "pins": [0, 6],
    "mass": 5, "stiffness": 500, "break_force": 12})"),
                      1);
  const Topology& last = *file.worlds.back().topology;
  ASSERT_GT(last.particles.size(), 49);
  for (std::size_t frame = 0; frame < file.worlds.size(); ++frame) {
    const World& world = file.worlds[frame];
    const std::vector<glm::vec3> vertices = file.vertices("cloth", frame);
    ASSERT_EQ(vertices.size(), last.particles.size());
    for (std::size_t i = 0; i < 3 * last.triangles.size(); ++i) {
      const Vec3& expected = world.state.position[world.topology->triangles[i / 3][i % 3]];
      ASSERT_LT(distance(Vec3(vertices[last.triangles[i / 3][i % 3]]), expected), 1e-5) << frame;
    }
  }
}

TEST(Gltf, ARopeIsATubeThatIsWholeUntilItIsCut) {
  const Exported file(
      scene_of(R"({"type": "rope", "from": [0, 0, 0], "to": [0, -10, 0], "particles": 11,
                   "thickness": 0.1, "pins": [0]})",
               "", R"("events": [{"at": 0.22, "cut": "rope", "link": 4}])"),
      0.5);
  for (const Vec3& particle : file.worlds.back().state.position)
    EXPECT_NEAR(nearest(file.vertices("rope", 10), particle), 0.05, 1e-5);
  EXPECT_NEAR(nearest(file.vertices("rope", 4), {0, -4.5, 0}), 0.05, 1e-3);
  EXPECT_GT(nearest(file.vertices("rope", 5), {0, -4.5, 0}), 0.4);
}

TEST(Gltf, ACompoundIsOneMeshOfItsPartsAndAConcaveModelIsItsOwn) {
  const Exported file(scene_of(R"({"type": "body", "name": "pair", "shape": "compound", "parts": [
        {"position": [-2, 0, 0]}, {"position": [2, 0, 0], "rotation": [90, 0, 0]}]},
      {"type": "mesh", "name": "ring", "file": "builtin:torus.obj", "as": "body", "concave": true,
       "scale": 2, "position": [0, 5, 0]})"),
                      0.05);
  EXPECT_NEAR(nearest(file.vertices("pair", 0), {2.5, 0.5, 0.5}), 0, 1e-6);
  EXPECT_NEAR(nearest(file.vertices("pair", 0), Vec3(0)), std::sqrt(2.75), 1e-6);
  EXPECT_NEAR(nearest(file.vertices("ring", 0), Vec3(0)), 0.28, 1e-3);
}

TEST(Gltf, ABodyFallsAsGravitySaysAndItsFastRotationIsKept) {
  const Exported file(
      scene_of(R"({"type": "body", "name": "top", "shape": "sphere", "position": [0, 0, 0],
                   "spin": [0, 150, 0]})",
               R"("air_density": 0)"),
      1);
  EXPECT_NEAR(file.keys<glm::vec3>("top", "translation").back().y, -g / 2, 0.01);
  const std::vector<glm::vec4> rotations = file.keys<glm::vec4>("top", "rotation");
  double angle = 0;
  for (std::size_t i = 1; i < rotations.size(); ++i)
    angle +=
        2 * std::asin(rotations[i].y * rotations[i - 1].w - rotations[i].w * rotations[i - 1].y);
  EXPECT_NEAR(angle, 150, 0.5);
}

TEST(Gltf, ASolidFollowsItsNodesAndWaterHasASurfaceForEachFrame) {
  const Exported file(
      scene_of(
          R"({"type": "solid", "name": "jelly", "size": [0.2, 0.2, 0.2], "spacing": 0.2, "center": [1, 0, 0]},
      {"type": "water", "name": "water", "size": [0.2, 0.2, 0.2], "center": [0, 0, 0]})"),
      0.3);
  const World& last = file.worlds.back();
  for (const Index node : last.topology->objects[0].particles)
    EXPECT_LT(nearest(file.vertices("jelly", 6), last.state.position[node]), 1e-5);
  EXPECT_LT(nearest(file.vertices("water 6", 6), {0, 0.1 - g * 0.09 / 2, 0}), 0.025);
  const std::vector<glm::vec3> scales = file.keys<glm::vec3>("water 3", "scale");
  EXPECT_EQ(std::ranges::count(scales, glm::vec3(1)), 1);
  EXPECT_EQ(scales.back(), glm::vec3(0));
}

TEST(Gltf, EveryKindOfObjectHasItsName) {
  const Exported file(scene_of(R"({"type": "plane", "point": [0, -5, 0]}, {"type": "car"},
    {"type": "terrain", "size": 20, "cells": 4}, {"type": "ragdoll", "position": [0, 3, 4]},
    {"type": "balloon", "center": [5, 5, 0], "subdivisions": 1},
    {"type": "ring", "center": [-5, 5, 0]}, {"type": "box", "center": [0, 8, 0]})"),
                      0.1);
  for (const char* name : {"plane", "terrain", "car chassis", "car rear left wheel", "ragdoll",
                           "balloon", "ring", "box"}) {
    EXPECT_GE(file.gltf.nodes.at(file.node(name)).mesh, 0) << name;
  }
  ASSERT_EQ(file.gltf.skins.size(), 1);
  EXPECT_THAT(file.gltf.skins[0].joints, testing::Contains(file.node("ragdoll left shin")));
}

TEST(Gltf, TooMuchIsRefusedBeforeAnyStepAndLeavesNoFile) {
  const TemporaryFolder folder;
  const auto error_of = [&](std::string_view object, double seconds) {
    const Comparison run(scene_of(object));
    return input_error_of([&] { open_glb(folder.path() / "a.glb", {.to = seconds}, run, {}); });
  };
  EXPECT_THAT(error_of(R"({"type": "rope"})", 100), HasSubstr("a.glb: 3001 frames are more than"));
  EXPECT_THAT(error_of(R"({"type": "cloth", "columns": 128, "rows": 128})", 60),
              HasSubstr("the limit is 500 MB"));
  EXPECT_EQ(error_of(R"({"type": "body"})", 100), "");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Obj, ABoxIsWhereItStandsAndFacesOutward) {
  const TemporaryFolder folder;
  const Comparison run(scene_of(R"({"type": "body", "name": "a crate", "shape": "box",
    "size": [1, 2, 3], "position": [10, 0, 0], "rotation": [20, 30, 40]})"));
  AtomicFile file(folder.path() / "a.obj");
  write_current_obj(run, {}, "a.obj", file);
  file.commit();
  const std::string text = read_file(folder.path() / "a.obj", 1 << 20);
  EXPECT_THAT(text, HasSubstr("\no a_crate\n"));
  std::istringstream words(text);
  std::vector<Vec3> points;
  double volume = 0;
  for (std::string word; words >> word;) {
    if (word == "v") {
      Vec3& point = points.emplace_back();
      words >> point.x >> point.y >> point.z;
      EXPECT_NEAR(distance(point, Vec3(10, 0, 0)), std::sqrt(14.0) / 2, 1e-5);
    } else if (word == "f") {
      glm::dmat3 corners;
      for (int i = 0; i < 3 && words >> word; ++i) corners[i] = points.at(std::stoul(word) - 1);
      volume += determinant(corners) / 6;
    }
  }
  EXPECT_NEAR(volume, 6, 1e-4);
}

}  // namespace
}  // namespace taut::test
