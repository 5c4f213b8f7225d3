#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "io/files.hpp"
#include "physics/queries.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string error_in(std::string_view objects, std::string_view world = "",
                     std::string_view more = "") {
  return input_error_of([&] { const Sandbox sandbox(scene_of(objects, world, more)); });
}

TEST(SceneFile, ErrorsNameTheFileTheLineTheKeyAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"\n\"mass\": -1", "test.json:2: rope.mass: must be from 1e-09 to 1e+09 kg, not -1"},
      {R"("stifness": 5)", R"(rope: unknown key "stifness"; did you mean "stiffness"?)"},
      {"\"particles\": 5, \"pins\": [0,\n\n5]", "test.json:3: rope.pins: there is no particle 5"},
      {R"("particles": 2000000000)", "rope.particles: must be from 2 to 4000000"},
      {R"("particles": 2.5)", "rope.particles: must be a whole number"},
      {R"("from": [0, 0, "up"])", "rope.from: must be three numbers"},
      {R"("loads": [{"particle": 1}])", "rope.loads.0.mass: is missing"},
      {R"("length": 1, "pins": [0, -1])", "rope.length: too short"},
      {R"("name": "world")", "has a meaning in paths"},
  };
  for (const auto& [keys, message] : cases) {
    EXPECT_THAT(error_in(fmt::format(R"({{"type": "rope", {}}})", keys)), HasSubstr(message));
  }
  EXPECT_THAT(error_in(R"({"type": "roap"})"), HasSubstr(R"(did you mean "rope"?)"));
  EXPECT_THAT(error_in(R"({"type": "particles"})"), HasSubstr("particles.positions: must list"));
  EXPECT_THAT(error_in(R"({"type": "cloth", "rows": 3000, "columns": 3000})"), HasSubstr("limit"));
  EXPECT_THAT(error_in("", R"("solver": "verlay")"), HasSubstr(R"(world.solver: unknown choice)"));
  EXPECT_THAT(input_error_of([] { read_scene(R"({"format": 99, "new": 1})", "a"); }),
              HasSubstr("newer"));
}

TEST(SceneFile, EventsAreCheckedBeforeTheyAreDue) {
  const auto event_error = [](std::string_view event) {
    return error_in(R"({"type": "rope"})", "",
                    fmt::format(R"("events": [{{"at": 9, {}}}])", event));
  };
  EXPECT_THAT(event_error(R"("set": "ropo.mass", "value": 1)"),
              HasSubstr(R"(did you mean "rope"?)"));
  EXPECT_THAT(event_error(R"("set": "rope.mass", "value": 0)"),
              HasSubstr("rope.mass: must be from"));
  EXPECT_THAT(event_error(R"("set": "rope.pins", "value": [99])"), HasSubstr("no particle 99"));
  EXPECT_THAT(event_error(R"("set": "rope.mass")"), HasSubstr("value: is missing"));
}

TEST(SceneFile, UnnamedObjectsAreNumberedAroundTheNamesGiven) {
  const Scene scene =
      scene_of(R"({"type": "rope"}, {"type": "rope"}, {"type": "box", "name": "rope2"})");
  EXPECT_EQ(scene.objects[0].name, "rope");
  EXPECT_EQ(scene.objects[1].name, "rope3");
  EXPECT_THAT(error_in(R"({"type": "box", "name": "a"}, {"type": "box", "name": "a"})"),
              HasSubstr("already named"));
}

TEST(SceneFile, SampleOfFormatOneOpensAndResumes) {
  Sandbox sandbox(read_scene_file(fs::path(TAUT_SOURCE_DIR) / "tests/scene/samples/format-1.json"));
  EXPECT_EQ(sandbox.time(), 0.5);
  EXPECT_EQ(sandbox.world().settings.gravity, Vec3(0, -5, 0));  // an event before the save
  EXPECT_EQ(sandbox.scene().compare.size(), 2);
  EXPECT_LT(sandbox.world().state.bodies[1].position.y, 1.5);  // the bob has fallen from 2 m
  const Object& falling = sandbox.world().topology->objects.back();
  const Index particle = falling.particles.front();
  run_for(sandbox, 0.5);
  EXPECT_NEAR(sandbox.world().state.velocity[particle].y, -0.25 * g - 0.75 * 5, 1e-9);
}

TEST(Paths, ReachIntoVectorsListsAndEveryObject) {
  Scene scene = scene_of(R"({"type": "plane"}, {"type": "box", "name": "a.b"},
                            {"type": "rope", "loads": [{"particle": -1, "mass": 1}]})");
  for (const char* assignment : {"world.gravity.y=-1.62", "rope.loads.0.mass=7", "*.stiffness=50",
                                 "a.b.mass=3", "world.solver=RK4"}) {
    change_scene(scene, parse_change(assignment));
  }
  EXPECT_EQ(scene.world.vector("gravity"), Vec3(0, -1.62, 0));
  EXPECT_EQ(scene.world.text("solver"), "rk4");
  EXPECT_EQ(value_at(scene, "rope.loads.0.mass"), Value(7));
  EXPECT_EQ(scene.objects[1].settings.number("mass"), 3);
  EXPECT_EQ(scene.objects[1].settings.number("stiffness"), 50);
  EXPECT_EQ(scene.objects[2].settings.number("stiffness"), 50);
  EXPECT_THAT(input_error_of([&] { change_scene(scene, parse_change("rope.loads.1.mass=1")); }),
              HasSubstr("has no item"));
}

TEST(Objects, SlackRopeStartsAsAnArcWithItsLinksAtRest) {
  const World level = build_world(scene_of(R"({"type": "rope", "length": 5, "particles": 30})"));
  for (const Link& link : level.topology->links)
    EXPECT_NEAR(link_strain(level.state, link), 0, 1e-9);
  EXPECT_LT(particle_aabb(level).low.y, 1);
  const World upright = build_world(scene_of(R"({"type": "rope", "to": [0, 1, 0], "length": 2})"));
  EXPECT_GT(particle_aabb(upright).high.x, 0.5);
}

TEST(Objects, BoxRotatesAboutXThenYThenZ) {
  const World world = build_world(scene_of(
      R"({"type": "box", "center": [0, 0, 0], "size": [2, 4, 6], "rotation": [90, 90, 0]})"));
  EXPECT_LT(distance(world.state.position[7], Vec3(2, -3, -1)), 1e-12);
}

TEST(Objects, BalloonIsAClosedIcosphereFacingOutward) {
  const World world = build_world(scene_of(R"({"type": "balloon", "radius": 1})"));
  EXPECT_EQ(world.topology->particles.size(), 642);
  EXPECT_EQ(world.topology->links.size(), 1920);
  const GasReading gas = read_gas(world, world.topology->chambers[0]);
  EXPECT_NEAR(gas.volume, 4.189, 0.05);
  EXPECT_NEAR(gas.pressure, 1000, 1e-6);
}

TEST(Presets, EachRunsAndSurvivesBeingSaved) {
  std::set<std::string> files;
  for (const auto& entry : fs::directory_iterator(fs::path(TAUT_SOURCE_DIR) / "assets/scenes")) {
    files.insert(entry.path().stem());
  }
  for (const Preset& preset : presets()) {
    EXPECT_EQ(files.erase(preset.name), 1) << preset.name;
    const Scene scene = read_preset(preset);
    EXPECT_FALSE(scene.title.empty() || scene.about.empty()) << preset.name;
    const Scene again = read_scene(write_scene(scene), "again");
    EXPECT_EQ(write_scene(again), write_scene(scene));
    if (preset.needs_gpu()) continue;
    const World world = world_after(scene, 1);
    EXPECT_EQ(hash_motion(world_after(again, 1).state), hash_motion(world.state)) << preset.name;
    EXPECT_LT(max_particle_speed(world), 100) << preset.name;
  }
  EXPECT_THAT(files, testing::IsEmpty()) << "these are not in assets/gallery.json";
}

TEST(Presets, EachMainSliderMovesTheOpeningScene) {
  const auto hem = [](const char* assignment) {
    Scene scene = read_preset(presets().front());
    change_scene(scene, parse_change("world.damping=3"));
    change_scene(scene, parse_change(assignment));
    const World world = world_after(scene, 3);
    const Object& cloth =
        world.topology->objects[find_object(*world.topology, "cloth").value_or(0)];
    constexpr std::size_t middle_of_hem = 32 * 45 + 22;
    return world.state.position[cloth.particles.at(middle_of_hem)].y;
  };
  const double baseline = hem("world.iterations=1");
  EXPECT_GT(hem("world.iterations=30"), baseline + 0.1);
  EXPECT_LT(hem("*.stiffness=5"), baseline - 0.1);
  EXPECT_GT(hem("world.gravity.y=-1"), baseline + 0.1);
}

TEST(Reference, PageInTheDocsIsUpToDate) {
  EXPECT_EQ(read_file(fs::path(TAUT_SOURCE_DIR) / "docs/settings.md", 1 << 20),
            settings_reference())
      << "run: build/taut settings > docs/settings.md";
}

}  // namespace
}  // namespace taut::test
