#include <fmt/format.h>
#include <gmock/gmock.h>

#include "driver.hpp"
#include "io/files.hpp"
#include "io/mesh/model.hpp"
#include "scene/setting.hpp"

namespace taut::test {
namespace {

// A curtain 120 cm square with a fold in it, from its bottom row to its top, with z up.
std::string curtain_obj() {
  std::string text;
  for (int row = 0; row < 7; ++row) {
    for (int column = 0; column < 7; ++column) {
      text += fmt::format("v {} {} {}\n", 20 * column, 8 * std::abs(column - 3), 20 * row);
      if (row > 0 && column > 0) text += "f -1 -2 -9 -8\n";
    }
  }
  return text;
}

TEST(Window, TheMouseAloneHangsAMeshInTheWindAndExportsIt) {
  Driver window("{}");
  write_file(window.home() / "curtain.obj", curtain_obj());
  window.click_each({"File", "New scene", "File", "Import mesh…", "Home", "curtain.obj", "Open",
                     "Cloth", "cm", "Z", "Import"});
  EXPECT_THAT(window.notice_after("Imported "),
              testing::StartsWith("49 vertices, 72 triangles, open, 1.2 × 1.2 × 0.24 m"));

  // The last particle is at one end of the top edge.
  window.click("Pin");
  const Vec3 corner = to_vector(window.probe_pane(0, "position"));
  const double top = window.probe_pane(0, "pixel").list()[1].number();
  window.drag({window.locate("stage", 0.02).x, top - 15},
              {window.locate("stage", 0.98).x, top + 15});
  EXPECT_EQ(window.notice_after("Pinned "), "7 particles.");

  window.click("World");
  window.drag(window.locate("wind_speed", 0.05), window.locate("wind_speed", 0.5));
  window.click("Play or pause");
  window.wait_until("a second has passed", [&] { return window.probe("steps").number() > 60; });
  window.click("Play or pause");
  EXPECT_EQ(to_vector(window.probe_pane(0, "position")), corner);

  window.click_each({"Export…", "glTF", "Export range"});
  const std::string glb = read_file(window.notice_after("Saved "), 1 << 26);
  EXPECT_GE(read_model(glb, "the export", {}).triangles.size(), 72);
  EXPECT_THAT(glb, testing::HasSubstr("\"targets\""));
  EXPECT_GT(window.probe_pane(0, "wind").list()[0].number(), 1);
  EXPECT_EQ(window.probe("gl_errors").number(), 0);
}

}  // namespace
}  // namespace taut::test
