#include <gmock/gmock.h>

#include "matter/matter_support.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/queries.hpp"
#include "platform/parallel.hpp"
#include "sandbox/world_edits.hpp"
#include "scene/scene_file.hpp"
#include "support/random.hpp"

namespace taut::test {
namespace {

std::string as_json(const Vec3& v) {
  return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

double log_uniform(Random& random, double low, double high) {
  return std::exp(random.uniform(std::log(low), std::log(high)));
}

std::string random_solid(Random& random, const Vec3& at) {
  const std::array shapes{
      fmt::format(R"("type": "solid", "size": {}, "center")", as_json(random.in_cube(0.08) + 0.14)),
      std::string(R"("type": "solid", "shape": "sphere", "radius": 0.12, "center")"),
      std::string(
          R"("type": "mesh", "as": "solid", "file": "builtin:torus.obj", "scale": 0.3, "position")")};
  const double young = log_uniform(random, 5e3, 3e6);
  std::string keys = fmt::format(R"({}: {}, "spacing": 0.06, "young": {})", random.choice(shapes),
                                 as_json(at), young);
  keys += fmt::format(R"(, "poisson": {})", random.choice(std::array{0.0, 0.3, 0.49}));
  keys += fmt::format(R"(, "rotation": {})", as_json(random.in_cube(90)));
  keys += fmt::format(R"(, "spin": {})", as_json(random.in_cube(5)));
  if (random.one_in(3)) keys += R"(, "damping": 0.001)";
  if (random.one_in(4)) keys += fmt::format(R"(, "yield_stress": {})", 0.03 * young);
  return "{" + keys + "}";
}

// It may be tied or clamped to a body, and that hinged to another.
std::string random_rod(Random& random, const Vec3& at) {
  const long level = std::lround(4 * at.y);
  const auto place = [&](double x, double z) { return as_json(at + Vec3(x, 0, z)); };
  std::string text = fmt::format(R"({{"type": "rod", "name": "r{}", "from": {}, "to": {})", level,
                                 place(-0.25, 0), place(0.25, 0));
  text += fmt::format(R"(, "radius": {})", log_uniform(random, 0.001, 0.01));
  text += fmt::format(R"(, "young": {})", log_uniform(random, 1e6, 2e11));
  text += random.one_in(2) ? R"(, "clamps": [0]})" : "}";
  if (random.one_in(3)) return text;
  text += fmt::format(
      R"(, {{"type": "body", "name": "a{}", "size": [0.08, 0.08, 0.08], "position": {}, "mass": {}}})",
      level, place(0.3, 0), log_uniform(random, 0.01, 10));
  text += fmt::format(
      R"(, {{"type": "tie", "object": "r{0}", "particle": -1, "to": "a{0}", "clamp": {1}}})", level,
      !random.one_in(3));
  if (random.one_in(2)) return text;
  return text +
         fmt::format(
             R"(, {{"type": "body", "name": "b{0}", "size": [0.06, 0.06, 0.06], "position": {1}, "mass": {2}}},
      {{"type": "joint", "kind": "hinge", "a": "a{0}", "b": "b{0}", "anchor": {3}, "axis": [1, 0, 0]}})",
             level, place(0.3, 0.12), log_uniform(random, 0.1, 3), place(0.3, 0.06));
}

std::string random_water(Random& random, const Vec3& at) {
  const std::string_view material = random.choice(std::array{"water", "oil", "honey"});
  return fmt::format(
      R"({{"type": "water", "center": {}, "size": [0.3, 0.2, 0.3], "spacing": 0.05, "material": "{}", "velocity": {}}})",
      as_json(at), material, as_json(random.in_cube(2)));
}

std::string random_other(Random& random, const Vec3& at) {
  const double mass = log_uniform(random, 0.05, 10);
  const std::array others{
      fmt::format(R"({{"type": "body", "size": [0.2, 0.1, 0.15], "position": {}, "mass": {}}})",
                  as_json(at), mass),
      fmt::format(
          R"({{"type": "balloon", "center": {}, "radius": 0.15, "subdivisions": 1, "mass": 0.3, "stiffness": 1000}})",
          as_json(at)),
      fmt::format(
          R"({{"type": "cloth", "origin": {}, "u": [0.6, 0, 0], "v": [0, 0, 0.6], "columns": 9, "rows": 9,
          "mass": 0.3, "stiffness": 300, "pins": [0, 8, 72, 80]}})",
          as_json(at - Vec3(0.3, 0, 0.3)))};
  return random.choice(others);
}

TEST(Matter, RandomScenesGainNoEnergyAndNothingPassesThrough) {
  constexpr std::array makers{random_solid, random_rod, random_water, random_other};
  for (std::uint64_t seed = 1; seed <= env_or("TAUT_RANDOM_CASES", 24); ++seed) {
    Random random(seed);
    std::string objects;
    for (int i = 0; i < 3; ++i) {
      const Vec3 at = random.in_cube(0.05) * Vec3(1, 0, 1) + Vec3(0, 1 + 2 * i, 0) / 4.0;
      objects += (i > 0 ? ", " : "") + makers.at(random.below(i == 0 ? 3 : 4))(random, at);
    }
    const Scene scene = scene_of(objects, R"("bounds": [[-0.45, 0, -0.4], [0.45, 3, 0.4]])");
    const double start = energy_of(build_world(scene));
    double most = start;
    const World end = world_after(
        scene, 1.5, [&](const World& world) { most = std::max(most, energy_of(world)); });
    EXPECT_LT(most, 1.01 * start) << seed << objects;
    for (const Object& solid : end.topology->objects) {
      if (!solid.is(Matter::solid)) continue;
      std::vector<Triangle> triangles;
      triangles.reserve(solid.triangles.size());
      for (const Index i : solid.triangles) triangles.push_back(end.topology->triangles[i]);
      const TriangleMesh surface(end.state.position, triangles, 0);
      for (Index i = 0; i < end.state.position.size(); ++i)
        ASSERT_FALSE(&end.topology->owner_of(i) != &solid &&
                     surface.encloses(end.state.position[i]))
            << seed << objects;
    }
    for (const Vec3& position : end.state.position) ASSERT_GT(position.y, -1e-6) << seed;
  }
}

const std::string everything = R"(
    {"type": "solid", "name": "clay", "material": "clay", "size": [0.2, 0.2, 0.2], "center": [0.2, 0.3, 0],
     "spacing": 0.07, "velocity": [0, -3, 0], "rotation": [10, 0, 20]},
    {"type": "rod", "name": "rod", "from": [-0.3, 0.5, 0], "to": [0.1, 0.5, 0], "particles": 11, "clamps": [0], "young": 1e8},
    {"type": "body", "name": "bob", "shape": "sphere", "radius": 0.04, "position": [0.15, 0.5, 0], "mass": 0.1},
    {"type": "tie", "object": "rod", "particle": -1, "to": "bob", "clamp": true},
    {"type": "water", "name": "water", "size": [0.4, 0.4, 0.4], "center": [-0.2, 0.2, 0], "spacing": 0.04},
    {"type": "tap", "name": "tap", "position": [0, 0.8, 0], "volume": 0.003, "spacing": 0.04, "speed": 2, "radius": 0.04, "recycle": true})";
const std::string walls = R"("bounds": [[-0.4, 0, -0.2], [0.4, 2, 0.2]])";

TEST(Matter, ThreadsVectorWidthAndCachesChangeNoBit) {
  const auto hash = [](Execution::Limits limits, bool drops_caches) {
    const Execution execution(limits);
    World world = build_world(scene_of(everything, walls));
    for (int i = 0; i < 40; ++i) {
      if (drops_caches) world.caches = Caches();
      step(world);
    }
    return hash_motion(world.state);
  };
  EXPECT_EQ(hash({.threads = 2}, false), hash({.threads = 1, .simd = false}, true));
}

TEST(Matter, ASavedRunGoesOnBitForBit) {
  Sandbox sandbox(scene_of(everything, walls));
  run_for(sandbox, 0.3);
  Scene saved = scene_of(everything, walls);
  saved.saved_states.push_back(std::make_shared<SavedState>(sandbox.run().saved_state()));
  Sandbox resumed(read_scene(write_scene(saved), "saved.json"));
  run_for(sandbox, 0.3);
  run_for(resumed, 0.3);
  EXPECT_EQ(hash_motion(resumed.world().state), hash_motion(sandbox.world().state));
}

TEST(Matter, ALiveChangeKeepsTheDentTheTwistAndTheWaterThatIsPoured) {
  Sandbox sandbox(scene_of(everything, walls));
  run_for(sandbox, 0.3);
  const State before = sandbox.world().state;
  for (const char* path : {"clay.friction", "rod.friction", "water.viscosity", "tap.speed"})
    sandbox.apply(Change{path, 0.9});
  sandbox.apply(Change{"clay.material", "jelly"});  // which cannot yield
  EXPECT_EQ(sandbox.world().state.internal, before.internal);
  EXPECT_EQ(sandbox.world().state.position, before.position);
}

TEST(Matter, InternalVariablesThatMakeNoSenseAreRefused) {
  const Scene scene = scene_of(everything, walls);
  for (const Index object : {0, 1, 4}) {
    World world = build_world(scene);
    State saved = world.state;
    std::ranges::fill(saved.internal[object], 1e30);
    EXPECT_THAT(input_error_of([&] { restore_state(saved, world); }),
                testing::HasSubstr("variables do not fit"));
  }
}

TEST(Matter, BadSettingsAreRefusedByName) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {R"({"type": "solid", "spacing": 0.001})", "spacing: makes a lattice of"},
      {R"({"type": "water", "spacing": 0.001})", "past the limit"},
      {R"({"type": "mesh", "as": "solid", "file": "builtin:banner.obj"})",
       "a solid must be closed"},
      {R"({"type": "mesh", "as": "solid", "file": "builtin:gem.obj", "material": "silk"})",
       "no material"},
      {R"({"type": "rod", "clamps": [3]})", "only an end"},
      {R"({"type": "rod", "points": [[0, 0, 0], [0, 0, 0]]})", "are the same"},
      {R"({"type": "rope", "name": "r"}, {"type": "body", "name": "b"},
          {"type": "tie", "object": "r", "particle": 0, "to": "b", "clamp": true})",
       "needs a rod"}};
  for (const auto& [objects, message] : cases) {
    const std::string_view text = objects;
    EXPECT_THAT(input_error_of([&] { build_world(scene_of(text)); }),
                testing::HasSubstr(std::string(message)));
  }
}

}  // namespace
}  // namespace taut::test
