#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "physics/fracture/tearer.hpp"
#include "physics/queries.hpp"
#include "pieces.hpp"
#include "platform/parallel.hpp"
#include "scene/build.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

// 9 × 9 particles, 10 cm apart, from (0, 0) down to (0.8, -0.8), hung by the top row.
std::string curtain(std::string_view keys = "") {
  return fmt::format(R"({{"type": "cloth", "origin": [0, 0, 0], "u": [0.8, 0, 0], "v": [0, -0.8, 0],
      "columns": 9, "rows": 9, "mass": 0.81, "pins": [0, 1, 2, 3, 4, 5, 6, 7, 8], {}}})",
                     keys);
}

// Cuts the links that hang from the first particles of row 3.
std::string notch(int links, double at) {
  std::string events;
  for (int column = 0; column < links; ++column) {
    events += fmt::format(R"({{"at": {}, "cut": "cloth", "link": {}}},)", at, 72 + 27 + column);
  }
  return R"("events": [)" + events + "]";
}

Scene running_tear() {
  return scene_of(curtain(R"("stiffness": 2000, "break_force": 2.2)") + R"(,
      {"type": "balloon", "center": [2, 0, 0], "subdivisions": 1, "stiffness": 100},
      {"type": "rope", "from": [3, 0, 0], "to": [3, -1, 0], "pins": [0]})",
                  R"("damping": 5)", notch(5, 0.2));
}

struct Totals {
  double mass = 0;
  Vec3 momentum{0};
  double elastic = 0;
  double area = 0;
};

Totals totals_of(const World& world) {
  const Topology& topology = *world.topology;
  const std::vector<Vec3>& x = world.state.position;
  Totals sum;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum.mass += topology.particles[i].mass;
    sum.momentum += topology.particles[i].mass * world.state.velocity[i];
  }
  for (const Link& link : topology.links) {
    const double extension = link.extension(link_length(world.state, link));
    sum.elastic += topology.materials[link.material].stiffness * extension * extension / 2;
  }
  for (const auto& [a, b, c] : topology.triangles) {
    sum.area += length(cross(x[b] - x[a], x[c] - x[a])) / 2;
  }
  return sum;
}

// Every edge of a triangle has a link, every link is an edge, and every bend has its two triangles.
void expect_clean_edges(const Topology& topology) {
  std::map<std::pair<Index, Index>, int> links;
  for (const Link& link : topology.links) links[std::minmax(link.a, link.b)] = 0;
  for (const Triangle& corners : topology.triangles) {
    for (std::size_t i = 0; i < 3; ++i) ++links.at(std::minmax(corners[i], corners[(i + 1) % 3]));
  }
  for (const auto& [ends, triangles] : links) EXPECT_GT(triangles, 0);
  for (const Bend& bend : topology.bends) {
    const auto [a, b, first_opposite, second_opposite] = bend.particles;
    EXPECT_EQ(links.at(std::minmax(a, b)), 2);
    for (const Index opposite : {first_opposite, second_opposite}) {
      EXPECT_TRUE(links.contains(std::minmax(a, opposite)) &&
                  links.contains(std::minmax(b, opposite)));
    }
  }
  for (const Particle& particle : topology.particles) EXPECT_GT(particle.mass, 0);
}

TEST(Sheet, HoweverItIsTornItKeepsItsMassMomentumEnergyAndArea) {
  for (const std::string& object :
       {curtain(R"("stiffness": 50, "bending": 0.001, "loads": [{"particle": 40, "mass": 1}])"),
        std::string(R"({"type": "balloon", "subdivisions": 1, "stiffness": 50})")}) {
    const Scene scene = scene_of(object, R"("gravity": [1, -9, 3])");
    World world = world_after(scene, 0.1);
    const Totals before = totals_of(world);
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same tears in every run
    for (int round = 0; round < 400; ++round) {
      Tearer tearer(world);
      const auto link = static_cast<Index>(random() % world.topology->links.size());
      round % 2 == 0 ? tearer.sever(0, link) : tearer.slit(0, link);
      tearer.finish();
      if (round % 20 == 0) expect_clean_edges(*world.topology);
    }
    const Totals after = totals_of(world);
    EXPECT_GT(count_pieces(world), 20);
    EXPECT_NEAR(after.mass, before.mass, 1e-12);
    EXPECT_LT(distance(after.momentum, before.momentum), 1e-12);
    EXPECT_LE(after.elastic, before.elastic * (1 + 1e-12));
    EXPECT_EQ(after.area, before.area);

    World replayed = build_world(scene);
    replay_tears(replayed, world.topology->tears);
    EXPECT_EQ(replayed.topology->triangles, world.topology->triangles);
    EXPECT_EQ(replayed.topology->tears, world.topology->tears);
  }
}

TEST(Sheet, CuttingEveryThreadOfARowPartsItAlongThatRow) {
  const World world = world_after(scene_of(curtain(), "", notch(9, 0)), 0.5);
  EXPECT_EQ(count_pieces(world), 2);
  EXPECT_EQ(world.topology->particles.size(), 81 + 9);
  EXPECT_NEAR(world.state.position[80].y, -0.8 - g / 8, 0.01);
  EXPECT_NEAR(world.state.position[27].y, -0.3, 0.001);
}

TEST(Sheet, ALoadThatItBearsIntactPropagatesANotchAcrossIt) {
  Sandbox sandbox(running_tear());
  run_for(sandbox, 0.19);
  EXPECT_TRUE(sandbox.world().topology->tears.empty());
  run_for(sandbox, 1.5);
  EXPECT_LT(sandbox.world().state.position[80].y, -2);
}

TEST(Sheet, ALoadStaysWithItsParticle) {
  Sandbox sandbox(scene_of(curtain(R"("loads": [{"particle": 40, "mass": 5}])")));
  sandbox.apply(stroke(-1, -0.41, 2, -0.41));
  EXPECT_NEAR(sandbox.world().topology->particles[40].mass, 5.005, 0.003);
}

TEST(Knife, CutsAClothInTwoAtAnyAngleAndOnlyAsFarAsItIsDrawn) {
  for (int degrees = 0; degrees < 180; degrees += 7) {
    const double x = std::cos(glm::radians(1.0 * degrees));
    const double y = std::sin(glm::radians(1.0 * degrees));
    Sandbox sandbox(scene_of(curtain()));
    sandbox.apply(stroke(0.42 - x, -0.37 - y, 0.42, -0.37));
    EXPECT_EQ(count_pieces(sandbox.world()), 1) << degrees;
    sandbox.apply(stroke(0.42 + x, -0.37 + y, 0.42, -0.37));
    EXPECT_EQ(count_pieces(sandbox.world()), 2) << degrees;
    for (const Particle& particle : sandbox.world().topology->particles) {
      if (particle.split_from == no_index) continue;
      EXPECT_LT(
          std::abs((particle.rest_position.x - 0.42) * y - (particle.rest_position.y + 0.37) * x),
          0.071);
    }
  }
}

TEST(Knife, NoSupportStickStitchesTheCutShut) {
  const World grid = build_world(scene_of(curtain()));
  std::string points;
  std::string triangles;
  for (const Vec3& p : grid.state.position) points += fmt::format("[{}, {}, 0],", p.x, p.y);
  for (const auto& [a, b, c] : grid.topology->triangles) {
    triangles += fmt::format("[{}, {}, {}],", a, b, c);
  }
  const Scene plant = scene_of(fmt::format(
      R"({{"type": "particles", "positions": [{}], "triangles": [{}], "edges": true, "supports": true}})",
      points, triangles));
  for (int degrees = 0; degrees < 180; degrees += 9) {
    const double x = std::cos(glm::radians(1.0 * degrees));
    const double y = std::sin(glm::radians(1.0 * degrees));
    Sandbox sandbox(plant);
    sandbox.apply(stroke(0.42 - x, -0.37 - y, 0.42 + x, -0.37 + y));
    EXPECT_EQ(count_pieces(sandbox.world()), 2) << degrees;
  }
}

TEST(Knife, TheMouseStaysOnThePieceThatItHolds) {
  for (const PointRef& grip :
       {PointRef{{40, 49, 50}, {0.25, 0.25, 0.5}}, PointRef{{40, 30, 31}, {0.25, 0.25, 0.5}}}) {
    Sandbox sandbox(scene_of(curtain()));
    sandbox.apply(Grab{grip});
    sandbox.apply(stroke(-1, -0.4, 2, -0.4));
    const auto held = sandbox.world().state.mouse.value_or(MouseConstraint{}).grabbed.particles;
    EXPECT_THAT(sandbox.world().topology->triangles,
                testing::Contains(testing::UnorderedElementsAre(held[0], held[1], held[2])));
  }
}

// While the tear is running, the balloon leaks, and a particle that the tear made is pinned.
Sandbox in_mid_tear() {
  Sandbox sandbox(running_tear());
  run_for(sandbox, 0.1);
  sandbox.apply(stroke(2.05, 1, 2.05, 0.1));
  sandbox.apply(stroke(2.8, -0.5, 3.2, -0.5));
  run_for(sandbox, 0.12);
  sandbox.apply(Pin{static_cast<Index>(sandbox.world().state.position.size() - 1)});
  return sandbox;
}

TEST(Tears, ASavedRunGoesOnTearingBitForBit) {
  Sandbox first = in_mid_tear();
  Sandbox second(read_scene(write_scene(first.snapshot()), "saved"));
  const std::size_t tears = first.world().topology->tears.size();
  run_for(first, 0.5);
  const Execution plain({.threads = 1, .simd = false});
  run_for(second, 0.5);
  EXPECT_GT(first.world().topology->tears.size(), tears);
  EXPECT_EQ(hash_motion(first.world().state), hash_motion(second.world().state));
}

TEST(Tears, RewindingUndoesThemAndPlayingOnMakesThemAgain) {
  Sandbox sandbox = in_mid_tear();
  run_for(sandbox, 0.5);
  const std::uint64_t hash = hash_motion(sandbox.world().state);
  const std::int64_t end = sandbox.steps();
  sandbox.seek(3);
  EXPECT_EQ(count_pieces(sandbox.world()), 3);
  EXPECT_TRUE(sandbox.world().topology->tears.empty());
  while (sandbox.steps() < end) sandbox.step();
  EXPECT_EQ(hash_motion(sandbox.world().state), hash);
}

TEST(Tears, OutliveALiveEditButNotAFreshStart) {
  Sandbox edited = in_mid_tear();
  Sandbox untouched = in_mid_tear();
  edited.apply(Change{"*.friction", 0.9});
  run_for(edited, 0.2);
  run_for(untouched, 0.2);
  EXPECT_EQ(hash_motion(edited.world().state), hash_motion(untouched.world().state));

  const double mass = totals_of(edited.world()).mass;
  edited.apply(Change{"cloth.mass", 1.81});
  EXPECT_NEAR(totals_of(edited.world()).mass, mass + 1, 1e-12);
  edited.apply(Change{"cloth.rows", 8});
  const Topology& topology = *edited.world().topology;
  EXPECT_EQ(topology.objects[0].particles.size(), 72);
  EXPECT_EQ(topology.objects[1].particles.size(),
            untouched.world().topology->objects[1].particles.size());
}

TEST(Tears, ASavedTearThatCannotHaveHappenedIsRefused) {
  Scene saved = in_mid_tear().snapshot();
  SavedState saved_state = *saved.saved_states[0];
  saved_state.tears = {{.object = 7, .link = 0}, {.object = 0, .link = 100'000}};
  saved.saved_states[0] = std::make_shared<const SavedState>(saved_state);
  EXPECT_THAT(input_error_of([&] { Sandbox{saved}; }), testing::HasSubstr("remove \"state\""));
}

}  // namespace
}  // namespace taut::test
