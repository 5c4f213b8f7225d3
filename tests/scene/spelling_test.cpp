#include <gmock/gmock.h>

#include "io/files.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

const std::string clean = R"({
  "title": "True // or /* not */,]",
  "world": {"sleep": false, "solver": "verlet"},
  "view": {"sliders": ["world.gravity"]},
  "objects": [{"type": "rope", "name": "Line", "pins": [0], "stiffness": "rigid"}],
  "events": [{"at": 1, "set": "world.gravity.y", "value": 0}],
  "compare": [{}, {"set": {"Line.mass": 2}}],
  "plots": [{"measures": ["Line.length"]}]
})";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string widened(std::string_view byte_order_mark, std::size_t zeros_before,
                    std::size_t zeros_after) {
  std::string bytes(byte_order_mark);
  for (const char c : clean)
    bytes.append(zeros_before, '\0').append(1, c).append(zeros_after, '\0');
  return bytes;
}

TEST(Spelling, ASceneIsTheSameHoweverItWasSaved) {
  const std::string commented = "// \"mine\n" + replaced(clean, "[0]", "[0, /* ] */ // x\n]");
  const std::vector<std::string> forms = {
      "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n"),
      commented,
      replaced(commented, "\n", "\r"),
      widened("\xFF\xFE", 0, 1),
      widened("\xFE\xFF", 1, 0),
      widened({"\xFF\xFE\0\0", 4}, 0, 3),
      widened({"\0\0\xFE\xFF", 4}, 3, 0),
      replaced(clean, "}]", "},]"),
      replaced(clean, "  ", "\xC2\xA0"),
      replaced(clean, "false", "False"),
      replaced(replaced(clean, "rope", "ROPE"), "rigid", "Rigid"),
      replaced(replaced(clean, "world", "World"), "gravity", "GRAVITY"),
      replaced(replaced(clean, ".mass", ".Mass"), ".length", ".Length"),
      replaced(clean, "\"title\"", R"("$schema": "scene.schema.json", "Title")")};
  const std::string expected = write_scene(read_scene(clean, "s"));
  EXPECT_THAT(expected, HasSubstr("True // or /* not */,]"));
  for (const std::string& form : forms)
    EXPECT_EQ(write_scene(read_scene(form, "s")), expected) << form;
}

TEST(Spelling, AmbiguousInputIsRejectedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\"title\": \"a\",\n\"title\": \"b\"}",
       "s:2: the key \"title\" is given twice, first on line 1"},
      {R"({"world": {"damping": 1, "Damping": 2}})",
       R"("damping" and "Damping", which differ only)"},
      {R"({"compare": [{}, {"set": {"world.damping": 1, "World.damping": 2}}]})", "letter case"},
      {R"({"objects": [{"type": "car", "suspension.rest": 0, "suspension": {}}]})", "beside"},
      {R"({"world": {"damping": 0,5}})", "decimal point"},
      {"{\"title\": \"caf\xE9\"}", "UTF-8"},
      {widened("", 0, 1), "save it as UTF-8"},
      {widened("", 1, 0), "save it as UTF-8"},
      {R"({“title”: 1})", "straight double quotes"},
      {R"({"title": "C:\models"})", "backslash"},
      {R"({title: "a"})", "double quotes"},
      {"# mine\n{}", "starts with //"},
      {"```json\n{}\n```", "Markdown"},
      {R"({"world": {"damping": NaN}})", "finite"},
      {R"({"format": "1"})", "no quotes"},
      {" \r\n", "empty"}};
  for (const auto& each : cases) {
    EXPECT_THAT(input_error_of([&] { read_scene(each.first, "s"); }), HasSubstr(each.second));
  }
}

TEST(Schema, FileInTheDocsIsUpToDate) {
  const auto file = std::filesystem::path(TAUT_SOURCE_DIR) / "docs/scene.schema.json";
  EXPECT_TRUE(read_file(file, 1 << 22) == scene_schema())
      << "run: build/taut schema > docs/scene.schema.json";
}

}  // namespace
}  // namespace taut::test
