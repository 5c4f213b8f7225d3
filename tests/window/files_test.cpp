#include <gmock/gmock.h>

#include "driver.hpp"
#include "io/files.hpp"

namespace taut::test {
namespace {

TEST(WindowFiles, AFileChangedOnDiskReloadsOrAsksIfThereIsUnsavedWork) {
  Driver window(R"({"objects": [{"type": "rope", "pins": [0]}]})");
  const auto gravity_is = [&](double y) {
    window.wait_until("gravity follows",
                      [&] { return window.pane_fact(0, "gravity").list()[1] == Value(y); });
  };
  const std::filesystem::path file = window.home() / "scene.json";
  write_file(file, R"({"world": {"gravity": [0, -2, 0]}, "objects": [{"type": "rope"}]})");
  gravity_is(-2);

  window.drag(window.place_on("gravity", 0.33), window.place_on("gravity", -0.02));
  gravity_is(0);
  write_file(file, R"({"world": {"gravity": [0, -1.5, 0]}, "objects": [{"type": "rope"}]})");
  window.click("Reload");
  gravity_is(-1.5);
  EXPECT_EQ(window.quit(), 0);
}

}  // namespace
}  // namespace taut::test
