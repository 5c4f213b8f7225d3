// Facts about the pixels of pictures drawn with no display.
#include <fmt/format.h>
#include <glad/gl.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <utility>

#include "lab/comparison.hpp"
#include "render/framing.hpp"
#include "render/renderer.hpp"
#include "render/view.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

constexpr Size size{400, 300};
constexpr std::string_view floor_and_cloth = R"({"type": "plane"}, {"type": "cloth",
    "origin": [-0.5, 1, -0.5], "u": [1, 0, 0], "v": [0, 0, 1], "columns": 4, "rows": 4, "mass": 1})";

Color pixel_at(const Image& image, Vec2 at) {
  const std::size_t i =
      4 * (static_cast<std::size_t>(at.y) * image.width + static_cast<std::size_t>(at.x));
  return {image.rgba.at(i), image.rgba.at(i + 1), image.rgba.at(i + 2), image.rgba.at(i + 3)};
}

int count_differences(const Image& a, const Image& b, int tolerance) {
  int count = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i)
    count += std::abs(a.rgba[i] - b.rgba.at(i)) > tolerance ? 1 : 0;
  return count;
}

Camera camera_of(const Comparison& comparison) {
  return read_camera(comparison.scene().view, comparison.pane(0).world());
}

class Picture : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }

  Image picture(const Comparison& comparison, Size pixels) {
    return offscreen.renderer().picture(
        Composer().compose(comparison, initial_camera(comparison.pane(0)), {}), pixels);
  }

  Color color_at(const Comparison& comparison, const Vec3& point) {
    return pixel_at(picture(comparison, size),
                    ViewProjection(camera_of(comparison), full_rect(size)).project(point).value());
  }

  OffscreenRenderer offscreen;
};

TEST_F(Picture, PaperHasBlackPointsAndRedLinesOnWhite) {
  const Comparison chain(
      scene_of(R"({"type": "rope", "from": [0, 0, 0], "to": [2, 1, 0], "particles": 3, "mass": 1})",
               "", R"("view": {"theme": "paper", "grid": false, "line_width": 2})"));
  EXPECT_EQ(color_at(chain, {1, 0.5, 0}), rgb(0x000000));
  EXPECT_EQ(color_at(chain, {0.5, 0.25, 0}), style_of(Theme::paper).series_color(0));
  EXPECT_EQ(color_at(chain, {0.5, 0.9, 0}), rgb(0xffffff));
}

TEST_F(Picture, SheetShadesTheGroundUnderIt) {
  Comparison scene(
      scene_of(floor_and_cloth, "", R"("view": {"target": [0, 0.4, 0], "distance": 5})"));
  const Vec3 under(0.3, 0, -0.4);
  const Color shaded = color_at(scene, under);
  scene.apply(Change{"view.shadows", false});
  EXPECT_LT(shaded.g, color_at(scene, under).g - 15);
}

TEST_F(Picture, TexturedSurfaceCastsTheSameShadowAsAPlainOne) {
  const Comparison scene(
      scene_of(floor_and_cloth, "", R"("view": {"target": [0, 0.4, 0], "distance": 5})"));
  Frame frame = Composer().compose(scene, camera_of(scene), {});
  DrawList& list = frame.panes.front().list;
  list.points.clear();
  list.lines.clear();
  const Vec2 under = ViewProjection(frame.camera, full_rect(size)).project({0.3, 0, -0.42}).value();
  const auto ground = [&] { return pixel_at(offscreen.renderer().picture(frame, size), under); };
  const Color shaded = ground();

  const Image texture{1, 1, {255, 255, 255, 255}};
  list.textured.push_back({std::exchange(list.opaque, {}), std::make_shared<const Image>(texture)});
  EXPECT_EQ(ground(), shaded);
  frame.view.shadows = false;
  EXPECT_LT(shaded.g, ground().g - 15);
}

TEST_F(Picture, BodyShadesTerrainAndAHugeStaticFloorAlike) {
  for (
      const std::string_view floor :
      {R"({"type": "terrain", "size": 500, "height": 0})",
       R"({"type": "body", "shape": "box", "size": [500, 2, 500], "position": [0, -1, 0], "fixed": true})"}) {
    Comparison scene(scene_of(
        fmt::format(
            R"({}, {{"type": "body", "shape": "sphere", "radius": 0.2, "position": [0, 1, 0]}})",
            floor),
        "", R"("view": {"target": [0, 0.4, 0], "distance": 5})"));
    const Vec3 under(0.3, 0, -0.42);
    const Color shaded = color_at(scene, under);
    scene.apply(Change{"view.shadows", false});
    EXPECT_LT(shaded.g, color_at(scene, under).g - 15) << floor;
  }
}

TEST_F(Picture, PlaneHidesWhatIsSunkInIt) {
  const auto picture_of = [this](std::string_view objects) {
    return picture(
        Comparison(scene_of(
            objects, "",
            R"("view": {"target": [0, 0, 0], "distance": 5, "pitch": 40, "shadows": false})")),
        size);
  };
  EXPECT_EQ(count_differences(picture_of(R"({"type": "plane"})"), picture_of(R"({"type": "plane"},
      {"type": "body", "shape": "sphere", "radius": 0.3, "position": [0, -0.4, 0], "fixed": true})"),
                              0),
            0);
}

TEST_F(Picture, SurfaceIsLitFromBothSides) {
  for (const int pitch : {60, -60}) {
    const Comparison scene(scene_of(
        floor_and_cloth, "", fmt::format(R"("view": {{"pitch": {}, "lines": false}})", pitch)));
    EXPECT_GT(color_at(scene, {0.05, 1, 0}).b, 120) << pitch;
  }
}

TEST_F(Picture, SceneLooksTheSameFarFromTheOrigin) {
  const auto picture_at = [this](double x) {
    return picture(
        Comparison(scene_of(
            fmt::format(
                R"({{"type": "plane"}}, {{"type": "box", "center": [{}, 0.1, 0], "size": [0.1, 0.1, 0.1], "mass": 1}})",
                x),
            "", R"("view": {"shadows": false})")),
        size);
  };
  EXPECT_EQ(count_differences(picture_at(0), picture_at(1e7), 24), 0);
}

TEST_F(Picture, OfOnePaneRepeatsExactly) {
  const auto render_png = [this] {
    Comparison scene(
        scene_of(floor_and_cloth, "", R"("view": {"color": "speed", "energy_bars": true})"));
    for (int i = 0; i < 10; ++i) scene.step();
    return encode_png(picture(scene, {333, 217}));
  };
  const std::string first = render_png();
  EXPECT_EQ(first.substr(1, 3), "PNG");
  EXPECT_TRUE(first == render_png());
}

TEST_F(Picture, TilesJoinWithoutASeam) {
  const Comparison scene(scene_of(floor_and_cloth, "", R"("view": {"color": "strain"})"));
  const Size wide{4096, 160};
  const Frame frame = Composer().compose(scene, camera_of(scene), {});
  RenderTarget target;
  target.resize(wide, 4);
  Frame unshaded = frame;  // the live view may use a coarser shadow map
  unshaded.view.shadows = false;
  offscreen.renderer().draw(unshaded, target, 1);
  EXPECT_LT(count_differences(target.read(), offscreen.renderer().picture(unshaded, wide, 1), 24),
            30);
}

TEST_F(Picture, SizeOutOfRangeIsRefusedAndATinyOneIsDrawn) {
  Comparison scene(scene_of(floor_and_cloth));
  scene.open_default_panes();
  EXPECT_NE(input_error_of([&] { picture(scene, {8193, 10}); }).find("8192"), std::string::npos);
  EXPECT_EQ(picture(scene, {1, 1}).rgba.size(), 4U);
  EXPECT_EQ(offscreen.renderer().picture(Plot{}, {1, 1}).rgba.size(), 4U);
}

TEST_F(Picture, EachInstanceIsDrawnWithItsTransformAndTint) {
  const auto triangle = std::make_shared<Mesh>(Mesh{{{{-1, -1, 0}, {0, 0, 1}, rgb(0xffffff)},
                                                     {{1, -1, 0}, {0, 0, 1}, rgb(0xffffff)},
                                                     {{0, 1, 0}, {0, 0, 1}, rgb(0xffffff)}},
                                                    {0, 1, 2}});
  InstancedMesh instanced{triangle,
                          {{glm::mat4x3(0.3F), rgb(0xff0000)}, {glm::mat4x3(0.3F), rgb(0x0000ff)}}};
  instanced.instances[1].transform[3] = {1, 0, 0};
  Frame frame{.panes = {{.list = {.instanced = {instanced}}}}};
  const Image image = offscreen.renderer().picture(frame, size);
  const ViewProjection projection(frame.camera, full_rect(size));
  EXPECT_GT(pixel_at(image, projection.project({0, 0, 0}).value()).r, 150);
  EXPECT_GT(pixel_at(image, projection.project({1, 0, 0}).value()).b, 150);
  EXPECT_LT(pixel_at(image, projection.project({1, 0, 0}).value()).r, 50);
}

TEST_F(Picture, PlotDrawsItsCurveWhereTheCursorWouldReadIt) {
  const Plot plot{.curves = {{"step", "m", {{0, 0}, {5, 0}, {5.001, 1}, {10, 1}}}}};
  const Image image = offscreen.renderer().picture(plot, size, 1);
  int found = 0;
  for (double x = 0.5; x < size.width; ++x) {
    if (pixel_at(image, {x, 150}).b < 200) continue;
    EXPECT_NEAR(plot_x_at(plot, size, 1, {x, 150}).value(), 5, 0.05);
    ++found;
  }
  EXPECT_GT(found, 0);
}

// Counts calls by intercepting glad's pointers to the functions that draw and upload.
template <auto& pointer>
struct Counted {
  static inline int calls = 0;
  static inline std::remove_reference_t<decltype(pointer)> real = nullptr;

  Counted() {
    real = pointer;
    pointer = [](auto... arguments) {
      ++calls;
      real(arguments...);
    };
    calls = 0;
  }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { pointer = real; }
};

TEST_F(Picture, CallsDoNotGrowWithTheScene) {
  const auto calls_for = [this](int boxes) {
    std::string objects(floor_and_cloth);
    for (int i = 0; i < boxes; ++i) {
      objects += fmt::format(
          R"(, {{"type": "box", "center": [{}, 1, 0], "size": [1, 1, 1], "mass": 1}})", i);
      objects += fmt::format(
          R"(, {{"type": "body", "shape": "box", "size": [1, 1, {0}], "position": [{0}, 3, 0]}},
          {{"type": "body", "shape": "hull", "position": [{0}, 5, 0],
            "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, {0}]]}})",
          1 + i * 0.01);
    }
    const Counted<glDrawArrays> arrays;
    const Counted<glDrawElementsInstanced> elements;
    const Counted<glBufferData> uploads;
    picture(Comparison(scene_of(objects, "", R"("view": {"distance": 8})")), size);
    return arrays.calls + elements.calls + uploads.calls;
  };
  const int few = calls_for(1);
  EXPECT_GT(few, 0);
  EXPECT_EQ(calls_for(200), few);
}

}  // namespace
}  // namespace taut::test
