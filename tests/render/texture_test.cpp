// Facts about the pixels of textured sheets.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/image.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "lab/comparison.hpp"
#include "render/framing.hpp"
#include "render/model/model_export.hpp"
#include "render/renderer.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

class TexturedSheet : public testing::Test {
 protected:
  // The image is red at its top left, and blue in its other three quarters.
  TexturedSheet() {
    write_file(
        folder.path() / "p.png",
        encode_png({.width = 2,
                    .height = 2,
                    .rgba = {255, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255}}));
  }

  [[nodiscard]] std::string path_of(const char* name) const {
    return json_string((folder.path() / name).string());
  }

  // A metre square, level, at a height of 1 m.
  [[nodiscard]] std::string cloth() const {
    return fmt::format(
        R"({{"type": "cloth", "origin": [-0.5, 1, -0.5], "u": [1, 0, 0], "v": [0, 0, 1],
        "columns": 4, "rows": 4, "texture": {}}})",
        path_of("p.png"));
  }

  // The same, with an image that has these options of MTL.
  [[nodiscard]] std::string mesh(std::string_view options) const {
    write_file(folder.path() / "m.mtl", fmt::format("newmtl a\nmap_Kd {} p.png", options));
    write_file(folder.path() / "m.obj",
               "mtllib m.mtl\nusemtl a\nv -0.5 1 -0.5\nv 0.5 1 -0.5\nv 0.5 1 0.5\nv -0.5 1 0.5\n"
               "vt 0 1\nvt 1 1\nvt 1 0\nvt 0 0\nf 4/4 3/3 2/2 1/1\n");
    return fmt::format(R"({{"type": "mesh", "file": {}}})", path_of("m.obj"));
  }

  // With points and lines hidden.
  Color seen_at(const std::string& objects, const Vec3& point,
                std::string_view view = R"("pitch": 80)") {
    const Comparison scene(scene_of(
        objects, "",
        fmt::format(
            R"("view": {{"target": [0, 0.5, 0], "distance": 4, "points": false, "lines": false, {}}})",
            view)));
    const Size pixels{400, 300};
    const Camera camera = read_camera(scene.scene().view, scene.pane(0).world());
    const Image image = offscreen.renderer().picture(Composer().compose(scene, camera, {}), pixels);
    const glm::ivec2 at(ViewProjection(camera, full_rect(pixels)).project(point).value());
    const std::size_t i = 4 * static_cast<std::size_t>(at.y * image.width + at.x);
    return {image.rgba.at(i), image.rgba.at(i + 1), image.rgba.at(i + 2), 255};
  }

  double redness(const std::string& objects, double x, double z) {
    const Color color = seen_at(objects, {x, 1, z});
    return color.r / static_cast<double>(color.r + color.b);
  }

  TemporaryFolder folder;
  OffscreenRenderer offscreen;
};

TEST_F(TexturedSheet, CastsAShadowWithItsPointsAndLinesHidden) {
  for (const std::string& sheet : {cloth(), mesh("")}) {
    const std::string objects = sheet + R"(, {"type": "plane"})";
    const Vec3 under(0.3, 0, -0.42);
    EXPECT_LT(seen_at(objects, under, R"("shadows": true)").g,
              seen_at(objects, under, R"("shadows": false)").g - 15);
  }
}

TEST_F(TexturedSheet, NoEdgeTakesColourFromTheOppositeOne) {
  for (const std::string_view options : {"cloth", "", "-o 1 -1"}) {
    const std::string sheet = options == "cloth" ? cloth() : mesh(options);
    EXPECT_GT(redness(sheet, -0.46, -0.46), 0.9) << options;
    EXPECT_LT(redness(sheet, 0.46, -0.46), 0.1) << options;
    EXPECT_LT(redness(sheet, -0.46, 0.46), 0.1) << options;
  }
}

TEST_F(TexturedSheet, PastItsEdgeAnImageRepeatsUnlessItsFileClampsIt) {
  EXPECT_GT(redness(mesh("-s 2 1"), 0.125, -0.46), 0.85);
  EXPECT_LT(redness(mesh("-s 2 1 -clamp on"), 0.125, -0.46), 0.1);
}

TEST_F(TexturedSheet, AnExportedOneIsClampedToo) {
  Comparison run(scene_of(cloth()));
  const RecordingSpec spec{.fps = 20, .to = 0.05};
  Recording recording(spec, open_glb(folder.path() / "a.glb", spec, run, {}));
  while (!recording.complete()) {
    if (!recording.add_due_frame(run)) run.step();
  }
  recording.finish();
  const Model model = read_model(read_file(folder.path() / "a.glb", max_model_bytes), "a.glb", {});
  ASSERT_NE(model.image, nullptr);
  EXPECT_THAT(model.image->wraps, testing::Each(Wrap::clamp));
}

}  // namespace
}  // namespace taut::test
