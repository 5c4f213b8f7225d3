#include <gmock/gmock.h>

#include "driver.hpp"
#include "io/files.hpp"

namespace taut::test {
namespace {

constexpr std::string_view swinging_rope = R"({"format": 1,
  "objects": [{"type": "rope", "from": [0, 2, 0], "to": [2, 2, 0], "particles": 6, "pins": [0]}]})";

// The file that the window says it has saved.
std::string saved_file(Driver& window) {
  constexpr std::string_view saved = "Saved ";
  window.wait_until("it has saved",
                    [&] { return window.fact("notice").text().starts_with(saved); });
  return read_file(window.fact("notice").text().substr(saved.size()), 1 << 26);
}

TEST(Window, TheMouseAloneRecordsAGif) {
  Driver window(swinging_rope);
  window.click("Record");
  window.wait_until("it records", [&] { return window.shows("Stop and save"); });
  window.click("Stop and save");
  EXPECT_TRUE(saved_file(window).starts_with("GIF89a"));
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, TheMouseAloneExportsGltfAndObj) {
  Driver window(swinging_rope);
  window.click("Scenes panel");
  for (const char* control : {"Export…", "glTF", "Export range"}) window.click(control);
  EXPECT_TRUE(saved_file(window).starts_with("glTF"));
  window.click("Dismiss");
  window.wait_until("the notice goes", [&] { return window.fact("notice").text().empty(); });
  for (const char* control : {"Export…", "OBJ", "Export now"}) window.click(control);
  EXPECT_THAT(saved_file(window), testing::HasSubstr("\no rope\n"));
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, APictureWithThePanelsLeavesTheWindowWorking) {
  Driver window(swinging_rope);
  window.click("Scenes panel");
  for (const char* control : {"Export…", "PNG", "With the panels", "Export now"})
    window.click(control);
  EXPECT_TRUE(saved_file(window).starts_with("\x89PNG"));
  window.click("Dismiss");
  window.wait_until("the notice goes", [&] { return window.fact("notice").text().empty(); });
  EXPECT_EQ(window.quit(), 0);
}

}  // namespace
}  // namespace taut::test
