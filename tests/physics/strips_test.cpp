#include "physics/constraints/strips.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <set>

#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

StripPartition strips_of(const Topology& topology) {
  std::vector<Index> links(topology.links.size());
  std::iota(links.begin(), links.end(), 0);
  return find_strips(topology, links);
}

double max_link_strain(const World& world) {
  double worst = 0;
  for (const Link& link : world.topology->links) {
    worst = std::max(worst, link_length(world.state, link) / link.rest_length() - 1);
  }
  return worst;
}

// kg that the links at the pins hold up.
double mass_on_pins(const World& world) {
  const Topology& topology = *world.topology;
  double lift = 0;
  for (std::size_t i = 0; i < topology.links.size(); ++i) {
    const Link& link = topology.links[i];
    const int to_pin = static_cast<int>(topology.particles[link.a].pinned) -
                       static_cast<int>(topology.particles[link.b].pinned);
    const Vec3 along = normalize(world.state.position[link.a] - world.state.position[link.b]);
    lift += to_pin * world.state.tension[i] * along.y;
  }
  return lift / g;
}

TEST(Strips, AreTheRowsColumnsAndDiagonalsOfACloth) {
  const Sandbox sandbox(scene_of(R"({"type": "cloth", "columns": 9, "rows": 9})"), 0);
  const StripPartition partition = strips_of(*sandbox.world().topology);
  std::size_t full_length = 0;
  for (const std::vector<Strip>& colour : partition.colours) {
    for (const Strip& strip : colour) full_length += strip.links.size() == 8 ? 1 : 0;
  }
  EXPECT_EQ(full_length, 9 + 9 + 1);
  EXPECT_EQ(partition.unassigned.size(), 2);  // the diagonals that cut off a corner
}

TEST(Strips, UseEachLinkOnceAndShareNoParticleWithinAColour) {
  const Sandbox sandbox(
      scene_of(R"({"type": "cloth"}, {"type": "balloon"}, {"type": "ring"}, {"type": "box"})"), 0);
  const Topology& topology = *sandbox.world().topology;
  const StripPartition partition = strips_of(topology);
  std::multiset<Index> used(partition.unassigned.begin(), partition.unassigned.end());
  for (const std::vector<Strip>& colour : partition.colours) {
    std::set<Index> taken;
    for (const Strip& strip : colour) {
      for (const Index particle : strip.particles) EXPECT_TRUE(taken.insert(particle).second);
      for (std::size_t i = 0; i < strip.links.size(); ++i) {
        const Link& link = topology.links[strip.links[i]];
        EXPECT_EQ(std::minmax(link.a, link.b),
                  std::minmax(strip.particles[i], strip.particles[i + 1]));
        used.insert(strip.links[i]);
      }
    }
  }
  for (Index link = 0; link < topology.links.size(); ++link) EXPECT_EQ(used.count(link), 1);
}

TEST(Strips, KeepNothingOfAStepThatBlewUp) {
  World world = world_after(scene_of(R"({"type": "cloth", "pins": [0]})", R"("substeps": 4)"), 0.1);
  World copy = world;
  world.state.velocity[30].x = std::nan("");
  step(world);
  world.state = copy.state;
  step(world);
  step(copy);
  EXPECT_EQ(world.state.position, copy.state.position);
}

TEST(TautCloth, HangsFromTwoCorners) {
  const World world = world_after(scene_of(R"({"type": "cloth", "columns": 64, "rows": 64,
      "u": [2, 0, 0], "v": [0, -2, 0.04], "mass": 1, "pins": [0, 63]})",
                                           R"("damping": 3)"),
                                  3);
  EXPECT_LT(max_link_strain(world), 0.05);
  EXPECT_NEAR(mass_on_pins(world), 1, 0.02);
  EXPECT_LT(max_particle_speed(world), 0.05);
}

TEST(TautCloth, CarriesACrateOfTwentyTimesItsMass) {
  std::string rim;
  for (int i = 0; i < 21 * 21; ++i) {
    if (i / 21 % 20 == 0 || i % 21 % 20 == 0) rim += fmt::format("{},", i);
  }
  const World world =
      world_after(scene_of(fmt::format(R"({{"type": "cloth", "columns": 21, "rows": 21, "mass": 0.5,
          "origin": [-0.5, 1, -0.5], "u": [1, 0, 0], "v": [0, 0, 1], "pins": [{}]}},
          {{"type": "body", "shape": "box", "size": [0.3, 0.3, 0.3], "mass": 10,
          "position": [0.02, 1.2, 0.01], "rotation": [0, 20, 0]}})",
                                       rim),
                           R"("damping": 3)"),
                  4);
  EXPECT_LT(max_link_strain(world), 0.05);
  EXPECT_NEAR(mass_on_pins(world), 10 + 0.5 * 19 * 19 / (21 * 21), 0.1);
  EXPECT_LT(max_particle_speed(world), 0.05);
}

}  // namespace
}  // namespace taut::test
