// The pose and the texture that the glTF 2.0 specification and its extensions give a mesh.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "io/json.hpp"
#include "model_files.hpp"

namespace taut::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A triangle whose corners, (0, 0), (1, 0) and (0, 1), are also its texture coordinates.
class GltfTriangle : public testing::Test {
 protected:
  GltfTriangle() {
    accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    accessor("VEC2", {0, 0, 1, 0, 0, 1});
  }

  // The first that a test adds is number 2.
  void accessor(const std::string& type, const std::vector<float>& numbers) {
    const int width = type == "MAT4" ? 16 : type.back() - '0';
    accessors_.emplace_back(Value::Map{{"bufferView", 0},
                                       {"byteOffset", static_cast<int>(data.size())},
                                       {"componentType", 5126},
                                       {"count", static_cast<int>(numbers.size()) / width},
                                       {"type", type}});
    data += bytes_of(numbers);
  }

  // `members` replace those of the plain document.
  [[nodiscard]] std::string json(const std::string& members) const {
    Value document = parse_json(fmt::format(R"({{"asset": {{"version": "2.0"}},
        "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "material": 0}}]}}],
        "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}],
        "textures": [{{"source": 0}}, {{"source": 1}}], "images": [{{"uri": "1.png"}}, {{"uri": "2.png"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {0}}}],
        "buffers": [{{"uri": "m.bin", "byteLength": {0}}}]}})",
                                            data.size()),
                                "")
                         .with("accessors", accessors_);
    const Value changes = parse_json("{" + members + "}", "");
    for (const auto& [key, value] : changes.map()) document = document.with(key, value);
    return to_json(document);
  }

  [[nodiscard]] Model read(const std::string& members) const {
    return model_among("m.gltf", json(members),
                       {{"m.bin", data}, {"1.png", png_of_width(1)}, {"2.png", png_of_width(2)}});
  }

  [[nodiscard]] std::string refusal(const std::string& members) const {
    return input_error_of([&] { static_cast<void>(read(members)); });
  }

  static void expect_points(const Model& model, const std::vector<Vec3>& points) {
    ASSERT_EQ(model.points.size(), points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      EXPECT_LT(distance(model.points[i], points[i]), 1e-6) << "point " << i;
    }
  }

  static double facing(const Model& model, std::size_t triangle) {
    const auto [a, b, c] = model.triangles.at(triangle);
    return cross(model.points[b] - model.points[a], model.points[c] - model.points[a]).z;
  }

  std::string data;

 private:
  Value::List accessors_;
};

constexpr const char* skinned_mesh = R"("meshes": [{"primitives": [{"attributes":
    {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}}]}], )";

TEST_F(GltfTriangle, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  accessor("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 9, 0, 0});
  accessor("VEC4", {1, 0, 0, 0, 0.75, 0.25, 0, 0, 1, 0, 0, 0});
  accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                    1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  const std::string rig = std::string(skinned_mesh) + R"("nodes": [
      {"mesh": 0, "skin": 0, "scale": [0.01, 0.01, -0.01], "translation": [7, 7, 7]},
      {"translation": [0, 0, 2], "children": [2]}, {"translation": [0, 1, 0], "rotation": [0, 0, 1, 0]}], )";
  const std::string skin = R"("skins": [{"joints": [1, 2], "inverseBindMatrices": 4}])";
  // The second joint has made half a turn about (0, 1). The skeleton need not be in the scene.
  for (const char* scenes : {R"(, "scenes": [{"nodes": [0, 1]}])", "", R"(, "scenes": null)"}) {
    expect_points(read(rig + skin + scenes), {{0, 0, 2}, {0.5, 0.5, 2}, {0, 1, 2}});
  }
}

TEST_F(GltfTriangle, AllSetsOfJointsCountAndTheirWeightsAreNormalised) {
  accessor("VEC4", std::vector<float>(12, 0));
  accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0});
  accessor("VEC4", std::vector<float>(12, 1));
  accessor("VEC4", {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0});
  const std::string rig = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0,
      "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5}}]}],
      "nodes": [{"mesh": 0, "skin": 0}, {"translation": [0, 0, 1]}, {"translation": [0, 0, 5]}], )";
  expect_points(read(rig + R"("skins": [{"joints": [1, 2]}])"), {{0, 0, 1}, {1, 0, 4}, {0, 1, 1}});
  EXPECT_THAT(refusal(rig + R"("skins": [{"joints": [1]}])"),
              HasSubstr("names joint 1, but its skin has only 1"));
  EXPECT_THAT(refusal(rig + R"("skins": [{"joints": [1, 8]}])"), HasSubstr("there is no node 8"));
}

TEST_F(GltfTriangle, AMeshIsMorphedBeforeItIsSkinnedAndKeepsItsFrontWhenMirrored) {
  accessor("VEC4", std::vector<float>(12, 0));
  accessor("VEC4", std::vector<float>(12, 0.25));
  accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 0});
  const Model model =
      read(R"("meshes": [{"weights": [1], "primitives": [{"targets": [{"POSITION": 4}],
      "attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}}]}], "skins": [{"joints": [1]}],
      "nodes": [{"mesh": 0, "skin": 0}, {"scale": [-3, 1, 1]}])");
  expect_points(model, {{0, 0, 0}, {-6, 0, 0}, {0, 1, 0}});
  EXPECT_GT(facing(model, 0), 0);
}

TEST_F(GltfTriangle, MorphTargetsTakeTheNodesWeightsOrElseTheMeshs) {
  accessor("VEC3", {0, 0, 0, 0, 0, 0, 0, 2, 0});
  accessor("VEC3", {0, 0, 4, 0, 0, 4, 0, 0, 4});
  accessor("VEC3", {0, 0, 0});
  const auto mesh = [](std::string_view weights, int last = 3) {
    return fmt::format(
        R"("meshes": [{{"weights": {}, "primitives": [{{"attributes": {{"POSITION": 0}},
        "targets": [{{"POSITION": 2}}, {{"NORMAL": 2}}, {{"POSITION": {}}}]}}]}}])",
        weights, last);
  };
  expect_points(read(mesh("null")), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  expect_points(read(mesh("[0.5, 1, -0.25]")), {{0, 0, -1}, {1, 0, -1}, {0, 2, -1}});
  expect_points(read(mesh("[0.5, 1, -0.25]") + R"(, "nodes": [{"mesh": 0, "weights": [1, 0, 0]}])"),
                {{0, 0, 0}, {1, 0, 0}, {0, 3, 0}});
  EXPECT_THAT(refusal(mesh("[1, 1, 1]", 4)), HasSubstr("accessor 4 has 1 elements, and needs 3"));
  EXPECT_THAT(refusal(mesh(R"(["1"])")), HasSubstr("a mesh's weights must be a list of numbers"));
}

TEST_F(GltfTriangle, EachInstanceIsTransformedInsideItsNode) {
  accessor("VEC3", {0, 0, 0, 0, 0, 1});
  accessor("VEC4", {0, 0, 0, 1, 0, 0, std::sqrt(0.5F), std::sqrt(0.5F)});
  accessor("VEC3", {1, 1, 1, -3, 1, 1});
  const Model model =
      read(R"("extensionsRequired": ["EXT_mesh_gpu_instancing"], "nodes": [{"mesh": 0,
      "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing":
      {"attributes": {"TRANSLATION": 2, "ROTATION": 3, "SCALE": 4}}}}])");
  expect_points(model, {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {0, -6, 2}, {-2, 0, 2}});
  EXPECT_GT(facing(model, 1), 0);
  EXPECT_THAT(model.notes, IsEmpty());
}

TEST_F(GltfTriangle, AHiddenNodeHidesItsChildren) {
  EXPECT_EQ(read(R"("nodes": [{"mesh": 0, "children": [1]},
      {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "translation": [5, 0, 0]}])")
                .triangles.size(),
            1);
}

TEST_F(GltfTriangle, ATextureTransformScalesThenTurnsThenOffsets) {
  const auto material = [](std::string_view transform) {
    return fmt::format(
        R"("meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_1": 1}},
        "material": 0}}]}}], "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0,
        "extensions": {{"KHR_texture_transform": {{{}}}}}}}}}}}])",
        transform);
  };
  const Model model = read(material(
      fmt::format(R"("texCoord": 1, "offset": [0.125, 1], "scale": [0.5, 0.25], "rotation": {})",
                  std::numbers::pi / 2)));
  EXPECT_THAT(model.uvs,
              ElementsAre(glm::vec2(0.125, 1), glm::vec2(0.125, 0.5), glm::vec2(0.375, 1)));
  EXPECT_THAT(refusal(material(R"("texCoord": 1, "scale": [2])")), HasSubstr("must be 2 numbers"));
  EXPECT_THAT(read(material("")).notes, ElementsAre(HasSubstr("no TEXCOORD_0")));
}

TEST_F(GltfTriangle, ADiffuseTextureIsShownWithItsFactorAndItsSampler) {
  const Model model =
      read(R"("materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
      "extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseTexture": {"index": 1}, "diffuseFactor": [1, 0.5, 0, 1]}}}],
      "textures": [{"source": 0}, {"source": 1, "sampler": 0}], "samplers": [{"wrapS": 33648, "wrapT": 33071}])");
  ASSERT_EQ(image_width(model), 2);
  EXPECT_THAT(model.image->rgba, ElementsAre(255, 186, 0, 255, 255, 186, 0, 255));
  EXPECT_THAT(model.image->wraps, ElementsAre(Wrap::mirror, Wrap::clamp));
}

TEST_F(GltfTriangle, ARequiredExtensionWorksOrIsRefusedByName) {
  for (const char* name : {"KHR_texture_transform", "KHR_mesh_quantization", "KHR_materials_unlit",
                           "KHR_materials_pbrSpecularGlossiness", "KHR_lights_punctual"}) {
    EXPECT_THAT(
        read(fmt::format(R"("extensionsRequired": ["{0}"], "extensionsUsed": ["{0}"])", name))
            .notes,
        IsEmpty());
  }
  for (const char* name :
       {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_texture_basisu",
        "EXT_texture_webp", "KHR_materials_new", "ACME_{}"}) {
    EXPECT_THAT(refusal(fmt::format(R"("extensionsRequired": ["{}"])", name)), HasSubstr(name));
    EXPECT_THAT(read(fmt::format(R"("extensionsUsed": ["{}"])", name)).notes,
                ElementsAre(HasSubstr(name)));
  }
  EXPECT_THAT(refusal(R"("asset": {"version": "1.0"})"), HasSubstr("this is glTF 1.0"));
}

TEST_F(GltfTriangle, WhatIsNotShownIsListed) {
  EXPECT_THAT(
      read(R"("animations": [{}], "scenes": [{"nodes": [0]}, {}], "images": [{"uri": "gone.png"}],
      "materials": [{"normalTexture": {"index": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 1},
      {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 0}, "material": 0}]}])")
          .notes,
      ElementsAre("skipped its vertex colours", "skipped its normalTexture", HasSubstr("gone.png"),
                  "skipped 1 set of points or lines", "skipped 1 animation",
                  "skipped 1 other scene"));
  EXPECT_THAT(read(R"("images": [{"uri": "data:image/webp;base64,UklGRg=="}])").notes,
              Contains(HasSubstr("neither a PNG nor a JPEG")));
  EXPECT_THAT(read(R"("textures": [{"source": 0, "sampler": -1}])").notes, IsEmpty());
}

TEST_F(GltfTriangle, AUriNamesItsFileInAGltfAndInAGlb) {
  for (const auto& [uri, file] :
       std::vector<std::pair<std::string, std::string>>{{"rock+moss", "rock+moss"},
                                                        {"rock%2bmoss", "rock+moss"},
                                                        {"a%20b+c", "a b+c"},
                                                        {"a b", "a b"},
                                                        {"caf%C3%A9", "café"},
                                                        {"100%25", "100%"},
                                                        {"50% off", "50% off"},
                                                        {"a%20b", "a%20b"},
                                                        {"old+oak", "old oak"},
                                                        {"Maps%5COak", "maps/oak"}}) {
    std::string text = json(fmt::format(R"("buffers": [{{"uri": "{0}.bin", "byteLength": {1}}}],
        "images": [{{"uri": "{0}.png"}}])",
                                        uri, data.size()));
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(text.size());
    const std::string glb = "glTF" + bytes_of<std::uint32_t>({2, size + 20, size}) + "JSON" + text;
    for (const std::string& bytes : {text, glb}) {
      const Files files{{file + ".bin", data + "padding"},
                        {file + ".png", png_of_width(3)},
                        {"rock moss.png", png_of_width(1)}};
      EXPECT_EQ(image_width(model_among("m", bytes, files)), 3) << uri;
    }
  }
  EXPECT_THAT(refusal(R"("buffers": [{"uri": "a+b.bin"}])"), HasSubstr("a+b.bin: cannot read it"));
}

}  // namespace
}  // namespace taut::test
