// The camera, picking, the draw list and the layout of plots: all that needs no OpenGL.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "lab/comparison.hpp"
#include "render/frame.hpp"
#include "render/framing.hpp"
#include "render/measure_plots.hpp"
#include "render/pick.hpp"
#include "render/plot.hpp"
#include "render/view.hpp"
#include "scene/build.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr Rect pane{40, 20, 800, 600};
constexpr std::string_view rope = R"({"type": "rope", "from": [0, 2, 0], "to": [0, 0, 0],
    "particles": 3, "mass": 3, "pins": [0], "loads": [{"particle": -1, "mass": 9}]})";
constexpr std::string_view cloth = R"({"type": "cloth", "origin": [-1, 2, 0.5], "u": [2, 0, 0],
    "v": [0, -2, 0], "columns": 2, "rows": 2, "mass": 1})";
const Camera front{.target = {0, 1, 0}, .yaw = 0, .pitch = 0};

Frame frame_of(const Comparison& comparison, const Composer::Options& options = {}) {
  return Composer().compose(comparison, front, options);
}

template <typename Item>
std::vector<std::string> texts(const std::vector<Item>& items) {
  std::vector<std::string> found(items.size());
  std::ranges::transform(items, found.begin(), &Item::text);
  return found;
}

TEST(Camera, RayThroughAProjectedPointHitsIt) {
  for (const bool orthographic : {false, true}) {
    const ViewProjection projection(
        {.target = {1e6, 2, 3}, .yaw = 70, .pitch = -20, .orthographic = orthographic}, pane);
    const Vec3 point(1e6 + 0.7, 1.6, 3.4);
    const Vec2 pixel = projection.project(point).value();
    EXPECT_LT(length(cross(point - projection.ray(pixel).origin, projection.ray(pixel).direction)),
              1e-8);
    EXPECT_LT(distance(projection.unproject(pixel, projection.depth(point)), point), 1e-8);
  }
}

TEST(Camera, PointBehindTheEyeHasNoPixel) {
  EXPECT_FALSE(ViewProjection(front, pane).project({0, 1, 6}));
}

TEST(Camera, FramedBoxFillsAPaneOfAnyShape) {
  for (const Vec3& size : {Vec3(0.1), Vec3(100, 1, 1), Vec3(1, 50, 0)}) {
    for (const Rect& area : {pane, Rect{0, 0, 200, 900}, Rect{0, 0, 900, 500}}) {
      Camera camera;
      camera.frame({Vec3(0), size});
      double max_fraction = 0;
      for (int i = 0; i < 8; ++i) {
        const Vec2 pixel =
            ViewProjection(camera, area).project(size * Vec3(i & 1, i >> 1 & 1, i >> 2)).value();
        EXPECT_TRUE(area.contains(pixel));
        const Vec2 fraction = abs(pixel - area.center()) / Vec2(area.width, area.height);
        max_fraction = std::max({max_fraction, fraction.x, fraction.y});
      }
      EXPECT_GT(max_fraction, 0.35);
    }
  }
}

TEST(Camera, PanFollowsTheMouseAndZoomHoldsWhatIsUnderIt) {
  Camera camera;
  const Vec2 pixel(200, 100);
  const Vec3 point = ViewProjection(camera, pane).unproject(pixel, camera.distance);
  camera.zoom(0.5, pixel, pane);
  camera.pan({30, -10}, pane);
  EXPECT_LT(distance(ViewProjection(camera, pane).project(point).value(), Vec2(230, 90)), 1e-6);
}

TEST(Camera, ComesBackFromItsSettings) {
  Scene scene = scene_of(rope);
  Camera camera{.target = {1, 2, 3}, .aspect = 1.5};
  camera.orbit(1000, 1000);
  camera.zoom(1e-30, {0, 0}, pane);
  for (const Change& change : camera_changes(camera)) change_scene(scene, change);
  EXPECT_EQ(read_camera(scene.view, build_world(scene)), camera);
}

TEST(Camera, IsFlatOnlyForAPlanarScene) {
  const auto is_flat = [](const Scene& scene) {
    return read_camera(scene.view, build_world(scene)).orthographic;
  };
  EXPECT_TRUE(is_flat(scene_of(rope)));
  EXPECT_FALSE(is_flat(scene_of(rope, R"("gravity": [0, -9, 1])")));
  EXPECT_FALSE(is_flat(scene_of(rope, "", R"("view": {"yaw": 40})")));
}

TEST(Camera, LeavesRoomForALevelRopeToSwing) {
  const Aabb box = predicted_bounds(build_world(scene_of(
      R"({"type": "rope", "from": [0, 0, 0], "to": [2, 0, 0], "particles": 5, "mass": 1, "pins": [0]})")));
  EXPECT_DOUBLE_EQ(box.low.x, -2);
  EXPECT_DOUBLE_EQ(box.low.y, -2);
}

TEST(Camera, LeavesRoomForAFoldedChainToStraighten) {
  const Aabb box = predicted_bounds(build_world(scene_of(R"({"type": "particles", "mass": 1,
      "positions": [[0, 0, 0], [1, 0, 0], [1, 1, 0]], "links": [[0, 1], [1, 2]], "pins": [0]})")));
  EXPECT_DOUBLE_EQ(box.high.x, 2);
  EXPECT_DOUBLE_EQ(box.low.y, -2);
}

TEST(Pick, FindsAParticleALinkOrNothing) {
  const World world = build_world(scene_of(rope));
  const ViewProjection projection({.target = {0, 1, 0}, .pitch = 50}, pane);
  const auto at = [&](const Vec3& point) {
    return pick(world, projection, projection.project(point).value());
  };
  EXPECT_EQ(at({0.02, 1, 0}).value().part, Pick::Part::particle);
  EXPECT_EQ(at({0.02, 1, 0}).value().particle, 1U);
  EXPECT_EQ(at({0, 0.3, 0}).value().link, 1U);
  EXPECT_NEAR(at({0, 0.3, 0}).value().point.y, 0.3, 1e-9);
  EXPECT_FALSE(at({0.5, 1, 0}));
}

TEST(Pick, SurfaceHidesWhatIsBehindIt) {
  const World world = build_world(scene_of(std::string(rope) + "," + std::string(cloth)));
  const ViewProjection projection(front, pane);
  const Pick hit = pick(world, projection, projection.project({0, 0.5, 0}).value()).value();
  EXPECT_EQ(hit.part, Pick::Part::triangle);
  EXPECT_EQ(hit.object, 1U);
  EXPECT_NEAR(hit.depth, 4.5, 1e-9);
}

TEST(Pick, RingIsGrabbedByItsInside) {
  const World world = build_world(scene_of(
      R"({"type": "ring", "center": [0, 1, 0], "radius": 1, "particles": 12, "mass": 1, "moles": 1})"));
  EXPECT_EQ(pick(world, ViewProjection(front, pane), pane.center()).value().part, Pick::Part::link);
}

TEST(DrawList, LoadIsDrawnLargerAndPinsShowWithPointsOff) {
  Comparison comparison(scene_of(rope));
  const std::vector<Stroke> points = frame_of(comparison).panes[0].list.points;
  ASSERT_EQ(points.size(), 3U);
  EXPECT_GT(points[2].radius.pixels, 1.5 * points[1].radius.pixels);

  comparison.apply(Change{"view.points", false});
  const std::vector<Stroke> pins = frame_of(comparison).panes[0].list.points;
  ASSERT_EQ(pins.size(), 1U);
  EXPECT_EQ(pins[0].from, Offset(0, 1, 0));
}

TEST(DrawList, BoxHasBoldEdgesAndFineBraces) {
  const Comparison comparison(
      scene_of(R"({"type": "box", "center": [0, 1, 0], "size": [1, 2, 3], "mass": 1})"));
  const DrawList list = frame_of(comparison).panes[0].list;
  ASSERT_EQ(list.lines.size(), 28U);
  const float bold = list.lines[0].radius.pixels;
  EXPECT_EQ(std::ranges::count_if(list.lines,
                                  [&](const Stroke& line) { return line.radius.pixels < bold; }),
            16);
  EXPECT_TRUE(list.opaque.indices.empty());
}

TEST(DrawList, PositionsLieBetweenTwoSteps) {
  Comparison comparison(scene_of(
      R"({"type": "particles", "positions": [[0, 1, 0]], "mass": 1, "velocity": [60, 0, 0]})"));
  comparison.step();
  EXPECT_NEAR(frame_of(comparison, {.interpolation_alpha = 0.25}).panes[0].list.points.at(0).from.x,
              0.25, 1e-6);
}

TEST(DrawList, SelectedParticleShowsItsForcesAndRulerItsLength) {
  Comparison comparison(scene_of(rope));
  for (int i = 0; i < 60; ++i) comparison.step();
  const Annotations annotations{.selected = {.object = 0, .particle = 2},
                                .ruler = Ruler{{{0, 0, 0}}, {{0.3, 0.4, 0}}}};
  EXPECT_THAT(texts(frame_of(comparison, {.annotations = annotations}).panes[0].list.labels),
              UnorderedElementsAre("weight 98.1 N", "tension 98.1 N", "50.0 cm"));
}

TEST(DrawList, AnnotationsOfAnotherWorldAreIgnored) {
  const Annotations stale{.hovered = {9, 99, 99},
                          .selected = {9, 99, no_index},
                          .ruler = Ruler{{.point_ref = PointRef{{99, 0, 0}}}, {}}};
  const DrawList list = frame_of(Comparison(scene_of(rope)), {.annotations = stale}).panes[0].list;
  EXPECT_TRUE(list.labels.empty() && list.markers.empty() && list.top_lines.empty());
}

TEST(DrawList, LinkTakesTheLegendsColourForItsTension) {
  Comparison comparison(scene_of(rope, "", R"("view": {"color": "tension", "color_max": 100})"));
  for (int i = 0; i < 60; ++i) comparison.step();
  const Frame frame = frame_of(comparison);
  EXPECT_NEAR(frame.panes[0].list.lines.at(1).from_color.g, color_ramp(frame.view, 0.981).g, 1);
  EXPECT_EQ(frame.panes[0].list.lines.at(0).from_color, color_ramp(frame.view, 1));
}

TEST(DrawList, TrailFollowsTheLoad) {
  Comparison comparison(scene_of(rope, R"("gravity": [9, 0, 0])", R"("view": {"trails": 2})"));
  start_view_trails(comparison);
  for (int i = 0; i < 30; ++i) comparison.step();
  const DrawList list = frame_of(comparison).panes[0].list;
  ASSERT_GT(list.wires.size(), 5U);
  EXPECT_EQ(list.wires.back().to, list.points.back().from);
}

TEST(Scales, LimitRisesAtOnceAndFallsLater) {
  PeakHold limit;
  EXPECT_EQ(limit.update(7, 0), 8);
  EXPECT_EQ(limit.update(17, 0.1), 20);
  EXPECT_EQ(limit.update(2.5, 1), 20);
  EXPECT_EQ(limit.update(1, 5), 3);
}

TEST(Panes, TileTheAreaAndStackForAWideSubject) {
  EXPECT_THAT(layout_panes(2, pane, {}),
              ElementsAre(Rect{40, 20, 400, 600}, Rect{440, 20, 400, 600}));
  EXPECT_EQ(layout_panes(2, pane, {.aspect = 3})[1], (Rect{40, 320, 800, 300}));
  EXPECT_EQ(layout_panes(4, pane, {})[3], (Rect{440, 320, 400, 300}));
  EXPECT_EQ(layout_panes(4, pane, {}, {.top = 10, .bottom = 20}, 2)[3], (Rect{440, 320, 400, 260}));
}

TEST(Numbers, ReadAsPeopleWriteThem) {
  EXPECT_EQ(format_quantity(0.0042, "m"), "4.20 mm");
  EXPECT_EQ(format_quantity(-12345, "N"), "−12.3 kN");
  EXPECT_EQ(format_quantity(9.9999, "%"), "10.0%");
  EXPECT_EQ(format_number(1.5e-7), "1.50e−7");
  EXPECT_THAT(texts(nice_ticks({-0.21, 0.45}, 4)), ElementsAre("−0.2", "0", "0.2", "0.4"));
  EXPECT_THAT(texts(nice_ticks({1000.001, 1000.0035}, 3)),
              ElementsAre("1000.001", "1000.002", "1000.003"));
}

TEST(PlotLayout, EachUnitGetsAChartAndTheoryStaysInView) {
  const Plot plot{
      .curves = {{"a", "J", {{0, 1}, {4, 2}}}, {"b", "m", {{0, 5}, {4, 5}}}, {"c", "J", {}}},
      .theory = {{"limit", 10}}};
  const PlotLayout layout = lay_out_plot(plot, pane);
  ASSERT_EQ(layout.charts.size(), 2U);
  EXPECT_THAT(layout.charts[0].curves, ElementsAre(0, 2));
  EXPECT_GT(layout.charts[0].y.range.high, 10);
  EXPECT_LT(layout.charts[0].area.bottom(), layout.charts[1].area.y);
  EXPECT_NEAR(layout.x_at(layout.to_canvas(layout.charts[1], {3, 5})).value(), 3, 1e-9);
}

TEST(PlotLayout, DecimationKeepsASpike) {
  std::vector<Vec2> points(100'000);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {i, i == 54'321 ? 50 : std::sin(i)};
  const std::vector<Vec2> decimated = decimate_curve(points, {0, 1e5}, 200);
  EXPECT_LE(decimated.size(), 400U);
  EXPECT_THAT(decimated, testing::Contains(Vec2(54'321, 50)));
}

TEST(PlotLayout, PanesAreOverlaidAndARewindIsMarked) {
  Comparison comparison(scene_of(rope));
  comparison.open_default_panes();
  for (int i = 0; i < 30; ++i) comparison.step();
  comparison.seek(15);
  const Plot plot = make_plot(comparison, {{"rope.stretch"}, {{"limit", 0.005}}});
  ASSERT_EQ(plot.curves.size(), 2U);
  EXPECT_EQ(plot.curves[1].label, comparison.label(1));
  EXPECT_EQ(plot.curves[1].unit, "%");
  EXPECT_DOUBLE_EQ(plot.theory[0].value, 0.5);
  EXPECT_DOUBLE_EQ(plot.now.value(), 0.25);
}

}  // namespace
}  // namespace taut::test
