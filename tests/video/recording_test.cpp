#include <gmock/gmock.h>

#include "app/gestures.hpp"
#include "io/files.hpp"
#include "physics/queries.hpp"
#include "render/renderer.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

namespace fs = std::filesystem;
using app::AppState;
using app::Exporter;

Scene rope_scene() {
  return scene_of(
      R"({"type": "plane"},
         {"type": "rope", "from": [0, 3, 0], "to": [0, 1, 0], "particles": 9, "pins": [0]})",
      "", R"("view": {"target": [0, 1.5, 0], "distance": 7})");
}

// Notes the simulated time of each frame.
class TimeLogWriter final : public FrameWriter {
 public:
  TimeLogWriter(std::vector<double>& times, bool closing) : times_(&times), closing_(closing) {}
  void add(const Comparison& comparison, double alpha, double /*time*/) override {
    times_->push_back(comparison.time() - (1 - alpha) * comparison.timestep());
  }
  void finish() override {}
  [[nodiscard]] bool needs_closing_frame() const override { return closing_; }

 private:
  std::vector<double>* times_;
  bool closing_;
};

TEST(Recording, FramesAreEvenlySpacedInSimulatedTime) {
  for (const double fps : {25.0, 60.0, 100.0}) {
    for (const bool closing : {false, true}) {
      std::vector<double> times;
      Recording recording({.fps = fps, .speed = 0.5, .from = 0.21, .to = 0.71},
                          std::make_unique<TimeLogWriter>(times, closing));
      Replay replay(Comparison(rope_scene()), 0.21);
      while (!recording.complete()) replay.advance(recording);
      ASSERT_EQ(times.size(), fps + (closing ? 1 : 0));
      for (std::size_t k = 0; k < times.size(); ++k)
        EXPECT_NEAR(times[k], 0.21 + 0.5 * static_cast<double>(k) / fps, 1e-7);
    }
  }
}

class Exporting : public testing::Test {
 protected:
  void choose(std::string_view format, const std::string& name) {
    const auto formats = app::export_formats();
    exporter.set_format(std::ranges::find(formats, format, &app::ExportFormat::label) -
                        formats.begin());
    exporter.size() = {96, 64};
    exporter.choices.path = folder.path() / name;
  }
  void work() { exporter.update(desk.session, offscreen.renderer(), nullptr); }
  void export_range(const std::string& name, Range range) {
    choose("GIF", name);
    exporter.choices.range = range;
    exporter.start(Exporter::Source::timeline);
    while (exporter.busy()) work();
  }
  // As the window does, with `steps` in each of its frames.
  void play(int frames, int steps) {
    for (int frame = 0; frame < frames; ++frame) {
      const std::int64_t goal = desk.session.comparison.steps() + steps;
      while (desk.session.comparison.steps() < goal)
        desk.session.update(1.0 / 60, [&] { exporter.capture(desk.session); });
      work();
    }
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return read_file(folder.path() / name, 1 << 26);
  }

  OffscreenRenderer offscreen;
  TemporaryFolder folder;
  AppState desk{rope_scene()};
  Exporter& exporter = desk.exporter;
};

TEST_F(Exporting, ALiveRecordingOfAGrabEqualsALaterExportFromTheTimeline) {
  choose("GIF", "live.gif");
  exporter.choices.fps = 10;
  exporter.start(Exporter::Source::live);
  work();
  play(1, 2);
  app::drag(desk, app::ToolKind::grab, {0, 1, 0}, {1, 1.5, 0});
  play(2, 7);
  desk.tool(app::ToolKind::grab).release(desk.session);
  play(11, 1);
  exporter.stop(desk.session);

  const auto before = hash_motion(app::state_of(desk));
  export_range("later.gif", {0, 0.5});
  EXPECT_TRUE(read("live.gif") == read("later.gif"));
  EXPECT_EQ(hash_motion(app::state_of(desk)), before);

  exporter.choices.image.pointer = false;
  export_range("bare.gif", {0, 0.5});
  EXPECT_TRUE(read("bare.gif") != read("later.gif"));
}

TEST_F(Exporting, AVideoShowsTheSelectionOnlyIfAsked) {
  export_range("plain.gif", {0, 0.1});
  desk.session.select({.object = 1, .particle = 8});
  export_range("selected.gif", {0, 0.1});
  EXPECT_TRUE(read("selected.gif") == read("plain.gif"));
  exporter.choices.image.selection = true;
  export_range("marked.gif", {0, 0.1});
  EXPECT_TRUE(read("marked.gif") != read("plain.gif"));
}

TEST_F(Exporting, TheKnifesStrokeIsShownWhereItCutAndThenFades) {
  app::drag(desk, app::ToolKind::knife, {-1, 2.1, 0}, {1, 2.1, 0});
  desk.tool(app::ToolKind::knife).release(desk.session);
  const auto gesture = [&] {
    const Sandbox& sandbox = desk.session.comparison.pane(0).sandbox();
    return gesture_at(sandbox, sandbox.time(), desk.session.camera.target);
  };
  play(1, 6);
  const ViewProjection projection(desk.session.camera, {0, 0, 800, 600});
  EXPECT_LT(distance(projection.project(gesture().value().cut_from.value()).value(),
                     projection.project({-1, 2.1, 0}).value()),
            1e-6);
  play(1, 60);
  EXPECT_FALSE(gesture());
}

TEST_F(Exporting, ARestartIsACutAndTheRecordingGoesOn) {
  choose("Frames", "frames");
  exporter.choices.fps = 10;
  exporter.start(Exporter::Source::live);
  work();
  play(1, 15);
  desk.session.restart();
  play(1, 15);
  exporter.stop(desk.session);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path() / "frames"), {}), 6);
}

TEST_F(Exporting, CancellingKeepsTheOldFile) {
  write_file(folder.path() / "old.gif", "precious");
  choose("GIF", "old.gif");
  exporter.choices.range = {0, 1e6};
  exporter.start(Exporter::Source::timeline);
  work();
  ASSERT_TRUE(exporter.busy());
  exporter.cancel();
  EXPECT_EQ(read("old.gif"), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Exporting, APictureOpensAtTheMomentAndTheViewThatMadeIt) {
  app::drag(desk, app::ToolKind::grab, {0, 1, 0}, {1, 1.5, 0});
  play(1, 10);
  desk.tool(app::ToolKind::grab).release(desk.session);
  desk.session.camera.yaw = 70;
  choose("PNG", "a.png");
  exporter.start(Exporter::Source::timeline);
  work();
  const AppState opened(read_scene_file(folder.path() / "a.png"));
  EXPECT_EQ(hash_motion(app::state_of(opened)), hash_motion(app::state_of(desk)));
  EXPECT_NEAR(opened.session.camera.yaw, 70, 1e-9);
}

TEST_F(Exporting, ATransparentPictureHasTheSceneAndNoBackground) {
  Composer composer;
  const Image image = draw_picture(offscreen.renderer(), composer, desk.session.comparison,
                                   desk.session.camera, {.size = {400, 300}, .transparent = true});
  const auto alpha_at = [&](const Vec3& point) {
    const Vec2 at = ViewProjection(desk.session.camera, {0, 0, 400, 300}).project(point).value();
    return image.rgba.at(4 * (400 * static_cast<int>(at.y) + static_cast<int>(at.x)) + 3);
  };
  EXPECT_GT(alpha_at({0, 2, 0}), 200);
  EXPECT_EQ(alpha_at({1, 2, 0}), 0);
  EXPECT_EQ(alpha_at({-1.5, 0, 0}), 0);
}

}  // namespace
}  // namespace taut::test
