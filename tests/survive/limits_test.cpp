#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json.hpp"
#include "io/json_survey.hpp"
#include "io/mesh/survey.hpp"
#include "io/png.hpp"
#include "io/text_blocks.hpp"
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

// Spaces make it long enough to be surveyed.
std::string survey_of(const std::string& text) {
  return complaint([&] {
    survey_json(text + std::string(1 << 20, ' '), "s", {{.key = "items", .depth = 1, .most = 2}});
  });
}

TEST(Limits, TheSurveyCountsOnlyWhatIsThere) {
  EXPECT_EQ(survey_of(R"({"items": [{"a": [[], []]}, [{}],], "other": [{}, {}, {}]})"), "");
  EXPECT_EQ(survey_of(R"({"a": {"items": [[], [], []]}, "b": ["items", [[], [], []]]})"), "");
  EXPECT_EQ(survey_of("{\"items\": [\"\\\"{{{\", // {{{\n /* {{{ **/ {}, {}]}"), "");
  EXPECT_EQ(survey_of("{\"Items\" /**/ :\n[{}, {},\n{}]}"),
            "s:3: items: there are more than the limit of 2");
  EXPECT_EQ(survey_of(std::string(max_json_depth, '[')), "");
  EXPECT_THAT(survey_of(std::string(max_json_depth + 1, '[')), HasSubstr("nested more than 32"));
}

// Each file is broken at its start too, so the message shows that nothing was parsed.
TEST(Limits, AFileIsRefusedBeforeItIsParsed) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "big";
  const auto refusal = [&] { return complaint([&] { read_scene_file(file); }); };
  write_file(file, "{? \"objects\": [" + repeated("{},    ", max_objects + 1));
  EXPECT_THAT(refusal(), HasSubstr("objects: there are more than the limit of 200000"));
  write_file(file, "?");
  std::filesystem::resize_file(file, max_scene_bytes + 1);
  EXPECT_THAT(refusal(), HasSubstr("larger than the limit of 1024 MB"));
  write_file(file, "film");
  std::filesystem::resize_file(file, max_scene_bytes);
  EXPECT_THAT(refusal(), HasSubstr("not JSON, nor any other text"));
  EXPECT_THAT(complaint([] { read_scene_file("/dev/zero"); }), HasSubstr("limit of 64 MB"));

  write_file(file, "v ?\n" + repeated("f" + repeated(" 1", 1002) + "\n", 1000) + "f 1 2 3\n");
  EXPECT_EQ(complaint([&] { survey_model_file(file, "m"); }),
            "m:1002: there are more than the limit of 1000000 triangles");
  std::string picture =
      encode_png({.width = 8193, .height = 1, .rgba = std::vector<std::uint8_t>(32772)});
  write_file(file, picture.substr(0, 45));
  EXPECT_THAT(complaint([&] { survey_picture_file(file, "p"); }), HasSubstr("8193 × 1 pixels"));
}

TEST(Limits, WideTextIsRefusedBeforeItIsParsed) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "wide";
  for (const auto& layout : {std::pair{2U, 0U}, {2U, 1U}, {4U, 0U}, {4U, 3U}}) {
    const auto write_wide = [&](std::string_view text) {
      const auto [width, place] = layout;  // of a unit, and of its low byte
      std::string wide(width * (text.size() + 1), '\0');
      wide[place] = '\xFF';
      wide[place == 0 ? 1 : place - 1] = '\xFE';
      for (std::size_t i = 0; i < text.size(); ++i) wide[width * (i + 1) + place] = text[i];
      write_file(file, wide);
    };
    write_wide("{? \"objects\": [" + repeated("{},", max_objects + 1));
    EXPECT_THAT(complaint([&] { read_scene_file(file); }), HasSubstr("the limit of 200000"));
    write_wide("v ?\n" + repeated("f" + repeated(" 1", 1002) + "\n", 1000) + "f 1 2 3");
    EXPECT_THAT(complaint([&] { survey_model_file(file, "m"); }), HasSubstr("m:1002: there are"));
  }
  // U+7B7B, whose bytes are both brackets.
  EXPECT_EQ(narrowed(std::string_view("{{a\0", 4), "UTF-16LE"), "?a");
}

TEST(Limits, AGltfIsCountedWithoutTheBuffersInIt) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "m.gltf";
  const auto refusal = [&](int vertices) {
    write_file(file, fmt::format(R"({{"buffers": [{{"uri": "data:;base64,{}"}}],
        "accessors": [{{"count": {}}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]}})",
                                 std::string(9 << 20, 'A'), vertices));
    return complaint([&] { survey_model_file(file, "m"); });
  };
  EXPECT_EQ(refusal(3'000'000), "");
  EXPECT_THAT(refusal(3'000'003), HasSubstr("past the limit of 1000000 triangles"));
}

TEST(Limits, AGltfMeshCountsAsOftenAsItIsShown) {
  const auto refusal = [](std::string_view shown) {
    const std::string json = fmt::format(R"({{"scenes": [{{"nodes": [{}]}}],
        "nodes": [{{"mesh": 0}}, {{"mesh": 0}}, {{"children": [1]}}], "accessors": [{{"count": 3000000}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]}})",
                                         shown);
    return complaint([&] { survey_gltf(parse_json(json, "m"), "m"); });
  };
  EXPECT_EQ(refusal("0"), "");
  EXPECT_THAT(refusal("0, 2"), HasSubstr("past the limit of 1000000 triangles"));
}

// The first object cannot be built, so the message shows that nothing was.
TEST(Limits, PartsAreCountedBeforeAnyIsBuilt) {
  const auto refusal = [](const std::string& objects) {
    return complaint([&] { build_world(scene_of(R"({"type": "rope", "pins": [99]})" + objects)); });
  };
  EXPECT_THAT(refusal(R"(, {"type": "rope", "particles": 3999979},
                           {"type": "mesh", "file": "builtin:gem.obj"})"),
              HasSubstr("particles, past the limit of 4000000"));
  EXPECT_THAT(refusal(repeated(R"(, {"type": "terrain"})", 9)),
              HasSubstr("9 terrains, past the limit of 8"));
}

}  // namespace
}  // namespace taut::test
