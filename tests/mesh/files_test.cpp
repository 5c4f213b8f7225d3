#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/mesh/model.hpp"
#include "models.hpp"
#include "physics/queries.hpp"
#include "scene/asset_cache.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/scene_file.hpp"
#include "scene/textures.hpp"

namespace taut::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Model model_of(const std::string& bytes) {
  return read_model(bytes, "m", [](const std::string& name) -> std::string {
    throw InputError(name + " is missing");
  });
}

std::pair<double, double> volume_and_area(const Model& model) {
  std::pair<double, double> sums{0, 0};
  for (const auto& [i, j, k] : model.triangles) {
    const Vec3 normal = cross(model.points[j] - model.points[i], model.points[k] - model.points[i]);
    sums.first += dot(model.points[i], normal) / 6;
    sums.second += length(normal) / 2;
  }
  return sums;
}

TEST(MeshRepair, ACubeIsTheSameHoweverItWasExported) {
  const std::string cube = cube_obj();
  std::string classic_mac = cube;
  std::ranges::replace(classic_mac, '\n', '\r');
  for (const std::string& form :
       {cube, "\xEF\xBB\xBF" + cube, classic_mac, "mtllib gone.mtl\n" + cube + "v 9 9 9\nf 1 1 2\n",
        cube + "f 1 2 4 3\n", open_cube_obj() + "f 1 2 \\\n 4 3 # wound inward\n",
        open_cube_obj() + "v 0 0 1e-8\nv 0 1 0\nv 1 1 0\nv 1 0 0\nvt 0 0\nf -4/1 -3/1 -2/1 -1/1\n",
        "v 0 0 0\nv -1 0 0\nv 0 1 0\nv -1 1 0\nv 0 0 1\nv -1 0 1\nv 0 1 1\nv -1 1 1\n" +
            cube.substr(cube.find('f'))}) {
    const Model model = model_of(form);
    EXPECT_EQ(model.points.size(), 8) << form;
    EXPECT_EQ(model.triangles.size(), 12) << form;
    EXPECT_EQ(model.not_closed_reason, "") << form;
    EXPECT_NEAR(volume_and_area(model).first, 1, 1e-12) << form;
  }
  EXPECT_THAT(model_of(open_cube_obj() + "f 1 2 4 3\n").notes, Contains("flipped 2 triangles"));
}

TEST(MeshRepair, AConcaveFaceKeepsItsAreaWhereverItStarts) {
  const std::string comb =
      "v 0 0 0\nv 1 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
  for (int start = 0; start < 9; ++start) {
    std::string text = comb;
    for (int i = 0; i < 9; ++i) text += fmt::format(" {}", (start + i) % 9 + 1);
    const Model model = model_of(text);
    EXPECT_EQ(model.triangles.size(), 7);
    EXPECT_NEAR(volume_and_area(model).second, 5, 1e-12);
  }
  EXPECT_NEAR(volume_and_area(model_of("v 0 0 0\nv 2 9 0\nv 4 0 0\nv 2 1 0\nf 1 2 3 4")).second, 16,
              1e-12);
}

TEST(MeshRepair, DroppingASliverLeavesNoCrack) {
  const Model model = model_of(open_cube_obj() + "v 0.5 0 0\nf 1 3 4 2 9\nf 1 9 2\n");
  EXPECT_THAT(model.notes, Contains("dropped 1 face with no area"));
  EXPECT_EQ(model.not_closed_reason, "");
  EXPECT_NEAR(volume_and_area(model).first, 1, 1e-12);
}

TEST(MeshFiles, AnErrorNamesItsLine) {
  const auto error_of = [](const std::string& text) {
    return input_error_of([&] { model_of(text); });
  };
  EXPECT_THAT(error_of(cube_obj() + "f 1 2 99\n"), HasSubstr("m:15: a face names vertex 99"));
  EXPECT_THAT(error_of("v 0 0 0\nv 0,5 1 2\n"), HasSubstr("m:2: \"0,5\" is not a number"));
  EXPECT_THAT(error_of("v 0 0 0"), HasSubstr("no faces"));
  EXPECT_THAT(error_of(""), HasSubstr("empty, so it has no faces"));
  EXPECT_THAT(error_of("v 1 1 1\nv 2 2 2\nv 3 3 3\nf 1 2 3"), HasSubstr("any area"));
  EXPECT_THAT(error_of("glTF\2"), HasSubstr("truncated"));
}

// One triangle, in a node that is scaled and then moved.
std::string triangle_glb(int vertices) {
  std::string json = fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
    "nodes": [{{"translation": [0, 5, 0], "children": [1]}}, {{"mesh": 0, "scale": [2, 3, 1]}}],
    "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
    "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {}, "type": "VEC3"}}],
    "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"byteLength": 36}}]}})",
                                 vertices);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto bytes = [](const auto& data) {
    return std::string(reinterpret_cast<const char*>(&data), sizeof data);
  };
  const auto size = static_cast<std::uint32_t>(json.size());
  return "glTF" + bytes(std::array{2U, size + 64, size}) + "JSON" + json + bytes(36U) + "BIN" +
         '\0' + bytes(std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0});
}

TEST(MeshFiles, GltfNodeTransformsAreApplied) {
  EXPECT_THAT(model_of(triangle_glb(3)).points,
              testing::ElementsAre(Vec3(0, 5, 0), Vec3(2, 5, 0), Vec3(0, 8, 0)));
  EXPECT_THAT(input_error_of([] { model_of(triangle_glb(6)); }), HasSubstr("too short"));
  EXPECT_THAT(
      input_error_of([] { model_of(R"({"asset": {}, "nodes": [{"scale": [1, null, 1]}]})"); }),
      HasSubstr(":1: a node's scale must be 3 numbers"));
}

TEST(MeshObjects, UnitAndUpAxisConvertToMetresWithYUp) {
  const TemporaryFolder folder;
  const World world = build_world(scene_with(
      folder, cube_obj(), R"("unit": "cm", "up": "z", "scale": 2, "position": [1, 0, 0])"));
  EXPECT_LT(distance(world.state.position[2], Vec3(1, 0, -0.02)), 1e-12);
  EXPECT_LT(distance(world.state.position[4], Vec3(1, 0.02, 0)), 1e-12);
  EXPECT_EQ(world.topology->links.size(), 18);
}

TEST(MeshObjects, AnOpenMeshCannotBeABalloon) {
  const TemporaryFolder folder;
  EXPECT_THAT(input_error_of(
                  [&] { build_world(scene_with(folder, open_cube_obj(), R"("as": "balloon")")); }),
              HasSubstr("must be closed, and this mesh is not: 4 edges"));
}

TEST(MeshObjects, ABodyHasTheInertiaOfItsHull) {
  const TemporaryFolder folder;
  const World cube = build_world(scene_with(folder, cube_obj(), R"("as": "body", "mass": 6)"));
  EXPECT_LT(distance(cube.topology->bodies[0].inertia, Vec3(1)), 1e-9);
  EXPECT_LT(distance(cube.state.bodies[0].position, Vec3(0.5)), 1e-9);
}

TEST(MeshObjects, MassGoesByAreaAndNotByVertices) {
  const TemporaryFolder folder;
  const World world = build_world(scene_with(
      folder, "v 0 0 0\nv 0 0 1\nv 0.1 0 0\nv 0.1 0 1\nv 2 0 0\nv 2 0 1\nf 1 2 4 3\nf 3 4 6 5\n",
      R"("as": "cloth", "mass": 3)"));
  double moment = 0;
  for (const Particle& particle : world.topology->particles)
    moment += particle.mass * particle.rest_position.x;
  EXPECT_NEAR(moment / 3, 1, 1e-12);
}

TEST(MeshObjects, ALiveEditDoesNotReadTheFileAgain) {
  const TemporaryFolder folder;
  Sandbox sandbox(scene_with(folder, cube_obj(), R"("as": "cloth")"));
  std::filesystem::remove(folder.path() / "m.obj");
  sandbox.apply(Change{.path = "m.mass", .value = 16});
  double mass = 0;
  for (const Particle& particle : sandbox.world().topology->particles) mass += particle.mass;
  EXPECT_NEAR(mass, 16, 1e-12);
}

TEST(MeshObjects, ASceneSavedElsewhereStillFindsItsMesh) {
  const TemporaryFolder folder;
  const Scene scene = scene_with(folder, cube_obj(), R"("as": "cloth")");
  const std::filesystem::path elsewhere = folder.path() / "copies" / "s.json";
  std::filesystem::create_directory(elsewhere.parent_path());
  write_file(elsewhere, write_scene(scene, elsewhere));
  EXPECT_THAT(read_file(elsewhere, 1 << 20), HasSubstr(R"("../m.obj")"));
  EXPECT_EQ(hash_motion(build_world(read_scene_file(elsewhere)).state),
            hash_motion(build_world(scene).state));
}

TEST(Textures, TextureCoordinatesSurviveATear) {
  const Scene scene = scene_of(R"(
    {"type": "cloth", "origin": [0, 0, 0], "u": [0.7, 0, 0], "v": [0, -1.2, 0], "columns": 6,
     "rows": 6, "pins": [0, 5], "break_force": 3, "texture": "builtin:gingham.png"},
    {"type": "mesh", "file": "builtin:banner.obj", "position": [0.35, 0, 5], "pins": [0, 12],
     "break_force": 3})");
  const World world = world_after(scene, 0.5);
  const Topology& topology = *world.topology;
  for (const Index object : {0U, 1U}) {
    ASSERT_THAT(topology.tears, Contains(testing::Field(&Tear::object, object)));
    const Texture print = texture_of(scene, object);
    ASSERT_NE(print.image, nullptr);
    const std::vector<Index>& triangles = topology.objects[object].triangles;
    ASSERT_EQ(print.uvs.size(), 3 * triangles.size());
    for (std::size_t i = 0; i < print.uvs.size(); ++i) {
      const Vec3& rest =
          topology.particles[topology.triangles[triangles[i / 3]][i % 3]].rest_position;
      ASSERT_NEAR(print.uvs[i].x, rest.x / 0.7, 1e-3);
      ASSERT_NEAR(print.uvs[i].y, -rest.y / 1.2, 1e-3);
    }
  }
}

}  // namespace
}  // namespace taut::test
