#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/image.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "io/mesh/raw_model.hpp"
#include "scene/build.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  text.reserve(piece.size() * times);
  for (std::size_t i = 0; i < times; ++i) text += piece;
  return text;
}

std::string json_refusal(const std::string& text) {
  return input_error_of(
      [&] { parse_json(text, "s", {{.key = "items", .depth = 1, .max_items = 2}}); });
}

std::string model_refusal(const std::string& bytes) {
  return input_error_of([&] { read_model(bytes, "m", {}); });
}

// Each is one past its limit. The scene starts with a key given twice, which only building its
// values would find, and both end in a syntax error, which only reading on would find.
std::string too_many_objects() {
  return R"({"a": 1, "a": 1, "objects": [)" + repeated("{},", max_objects + 1) + "?";
}
std::string too_many_triangles() {
  return "v 0 0 0\n" + repeated("f" + repeated(" 1", 1002) + "\n", 1000) + "f 1 2 3\nv ?";
}

TEST(Limits, OnlyTheItemsOfALimitedListAreCounted) {
  EXPECT_EQ(json_refusal(R"({"items": [{"a": [[], []]}, [{}],], "other": [{}, {}, {}]})"), "");
  EXPECT_EQ(json_refusal(R"({"a": {"items": [[], [], []]}, "b": ["items", [[], [], []]]})"), "");
  EXPECT_EQ(json_refusal(R"({"items": 1, "other": [{}, {}, {}]})"), "");
  EXPECT_EQ(json_refusal("{\"items\": [\"\\\"{{{\", // {{{\n /* {{{ **/ {}, {}]}"), "");
  EXPECT_EQ(json_refusal("{\"Items\" /**/ :\n[{}, {},\n{}]}"),
            "s:3: items: there are more than the limit of 2");
  EXPECT_EQ(json_refusal(std::string(max_json_depth, '[') + std::string(max_json_depth, ']')), "");
  EXPECT_THAT(json_refusal(std::string(max_json_depth + 1, '[')), HasSubstr("nested more than 32"));
}

TEST(Limits, AFileIsRefusedAsSoonAsItPassesALimit) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "big";
  const auto error_message = [&] { return input_error_of([&] { read_scene_file(file); }); };
  write_file(file, too_many_objects());
  EXPECT_THAT(error_message(), HasSubstr("objects: there are more than the limit of 200000"));
  write_file(file, "?");
  std::filesystem::resize_file(file, max_scene_bytes + 1);
  EXPECT_THAT(error_message(), HasSubstr("larger than the limit of 1024 MB"));
  write_file(file, "film");
  std::filesystem::resize_file(file, max_scene_bytes);
  EXPECT_THAT(error_message(), HasSubstr("not JSON: it has zero bytes in it"));
  EXPECT_THAT(input_error_of([] { read_scene_file("/dev/zero"); }), HasSubstr("limit of 64 MB"));

  EXPECT_EQ(model_refusal(too_many_triangles()),
            "m:1002: there are more than the limit of 1000000 triangles");
  const std::string picture =
      encode_png({.width = 8193, .height = 1, .rgba = std::vector<std::uint8_t>(32772)});
  EXPECT_THAT(input_error_of([&] { decode_image(picture.substr(0, 45), "p"); }),
              HasSubstr("8193 × 1 pixels"));
}

TEST(Limits, WideTextHasTheSameLimits) {
  for (const auto& layout : {std::pair{2U, 0U}, {2U, 1U}, {4U, 0U}, {4U, 3U}}) {
    const auto widened = [&](std::string_view text) {
      const auto [width, place] = layout;  // of a unit, and of its low byte
      std::string wide(width * (text.size() + 1), '\0');
      wide[place] = '\xFF';
      wide[place == 0 ? 1 : place - 1] = '\xFE';
      for (std::size_t i = 0; i < text.size(); ++i) wide[width * (i + 1) + place] = text[i];
      return wide;
    };
    EXPECT_THAT(input_error_of([&] { read_scene(widened(too_many_objects()), "s"); }),
                HasSubstr("the limit of 200000"));
    EXPECT_THAT(model_refusal(widened(too_many_triangles())), HasSubstr("m:1002: there are"));
  }
}

// Its accessor has no buffer, and so stands for zeros.
std::string gltf_refusal(int vertices, std::string_view nodes_shown) {
  const std::string json =
      fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [{}]}}],
      "nodes": [{{"mesh": 0}}, {{"mesh": 0}}, {{"children": [1]}}],
      "accessors": [{{"count": {}, "componentType": 5126, "type": "VEC3"}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]}})",
                  nodes_shown, vertices);
  return input_error_of([&] { parse_gltf(json, "m", {}); });
}

TEST(Limits, AGltfIsCountedByItsAccessors) {
  EXPECT_EQ(gltf_refusal(3'000'000, "0"), "");
  EXPECT_THAT(gltf_refusal(3'000'003, "0"), HasSubstr("past the limit of 1000000 triangles"));
}

TEST(Limits, AGltfMeshCountsAsOftenAsItIsShown) {
  EXPECT_THAT(gltf_refusal(3'000'000, "0, 2"), HasSubstr("past the limit of 1000000 triangles"));
}

TEST(Limits, AGltfMeshCountsOnceForEachInstance) {
  EXPECT_THAT(model_refusal(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0,
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
      "accessors": [{"count": 1800, "componentType": 5126, "type": "VEC3"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})"),
              HasSubstr("past the limit of 1000000 triangles"));
}

TEST(Limits, AnStlHasTheSameLimitOnTriangles) {
  const auto count = static_cast<std::uint32_t>(max_model_triangles + 1);
  std::string binary(84 + std::size_t{50} * count, '\0');
  binary.replace(80, 4, reinterpret_cast<const char*>(&count), 4);
  EXPECT_EQ(model_refusal(binary), "m: there are more than the limit of 1000000 triangles");
  const std::string facet = repeated("vertex 0 0 0 ", 1002) + "endfacet\n";
  EXPECT_EQ(model_refusal("solid\n" + repeated(facet, 1001) + "?"),
            "m:1002: there are more than the limit of 1000000 triangles");
}

// Its buffer may be too short for its view, which only decoding it would find.
TEST(Limits, AGltfIsCountedBeforeItsInlineBufferIsDecoded) {
  const auto error_message = [](int vertices, std::size_t buffer_bytes) {
    const std::string json = fmt::format(
        R"({{"buffers": [{{"byteLength": {}, "uri": "data:application/octet-stream;base64,{}"}}],
        "asset": {{"version": "2.0"}}, "bufferViews": [{{"buffer": 0, "byteLength": 90000}}],
        "accessors": [{{"bufferView": 0, "count": {}, "componentType": 5126, "type": "VEC3"}},
                      {{"count": 9000000, "componentType": 5126, "type": "VEC3"}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]}})",
        buffer_bytes, std::string(buffer_bytes / 3 * 4, 'A'), vertices);
    return input_error_of([&] { parse_gltf(json, "m", {}); });
  };
  EXPECT_EQ(error_message(7500, 90'000), "");
  EXPECT_THAT(error_message(7500, 60'000), HasSubstr("m: buffer 0 has 60000 bytes"));
  EXPECT_THAT(error_message(3'000'003, 60'000), HasSubstr("m: it is past the limit of 1000000"));
}

// Line 1 has exactly the limit, and a syntax error that only the parser would find.
TEST(Limits, ValuesAreCountedBeforeParsing) {
  std::string zeros = repeated(repeated(",0", 1000), max_json_values / 1000);
  zeros.replace(0, 10, R"([?, [], {}, ",[" /* , */)");  // five values for five
  EXPECT_EQ(json_refusal(zeros += ",\n0]"),
            "s:2: there are more than the limit of 100000000 values");
}

// The first object cannot be built, so the message shows that nothing was.
TEST(Limits, PartsAreCountedBeforeAnyIsBuilt) {
  const auto error_message = [](const std::string& objects) {
    return input_error_of(
        [&] { build_world(scene_of(R"({"type": "rope", "pins": [99]})" + objects)); });
  };
  EXPECT_THAT(error_message(R"(, {"type": "rope", "particles": 3999979},
                           {"type": "mesh", "file": "builtin:gem.obj"})"),
              HasSubstr("particles, past the limit of 4000000"));
  EXPECT_THAT(error_message(repeated(R"(, {"type": "terrain"})", 9)),
              HasSubstr("9 terrains, past the limit of 8"));
}

}  // namespace
}  // namespace taut::test
