#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numbers>
#include <set>

#include "physics/model/link_colouring.hpp"
#include "platform/parallel.hpp"
#include "support/measurements.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

// Pinned along its first row.
std::string sheet(int side, std::string_view keys) {
  std::string pins;
  for (int i = 0; i < side; ++i) pins += fmt::format("{},", i);
  return fmt::format(R"({{"type": "cloth", "columns": {0}, "rows": {0}, "pins": [{1}], {2}}})",
                     side, pins, keys);
}

std::string ring(double moles) {
  return fmt::format(R"({{"type": "ring", "center": [0, 20, 0], "radius": 10, "particles": 20,
      "mass": 10, "stiffness": 200, "link_damping": 1, "moles": {}}})",
                     moles);
}

GasReading gas_in(const World& world) {
  return read_gas(world, world.topology->chambers.front());
}

TEST(Cloth, SwingsWithoutStretchingOrGainingEnergy) {
  Sandbox sandbox(scene_of(sheet(64, R"("u": [2, 0, 0], "v": [0, 0, 2])")), 0);
  const double start = particle_energy(sandbox.world());
  double lowest = infinity;
  double mean_stretch = 0;  // over the second second
  run_for(sandbox, 2, [&](const World& world) {
    lowest = std::min(lowest, particle_aabb(world).low.y);
    if (world.state.clock.time() > 1) mean_stretch += total_strain(world) / 60;
    ASSERT_LT(particle_energy(world), start + 0.01);
  });
  EXPECT_LT(lowest, 0.1);
  EXPECT_LT(mean_stretch, 0.01);
}

TEST(Cloth, FallsTheSameFarFromTheOrigin) {
  for (const int substeps : {20, 100}) {
    const World world = world_after(scene_of(R"({"type": "cloth", "origin": [1000, 1000, 1000]})",
                                             fmt::format(R"("substeps": {})", substeps)),
                                    1);
    EXPECT_NEAR(1000 - mean_position(world).y, g / 2 * (1 + 1.0 / (60 * substeps)), 1e-3);
    EXPECT_NEAR(total_strain(world), 0, 1e-6);
  }
}

TEST(Cloth, PinsCarryItsWeightAtAnyResolutionAndIterations) {
  for (const auto& [side, iterations] : {std::pair<Index, int>{11, 1}, {11, 5}, {41, 1}}) {
    const World world =
        world_after(scene_of(sheet(static_cast<int>(side), R"("v": [0, -1, 0], "mass": 0.2)"),
                             fmt::format(R"("damping": 4, "iterations": {})", iterations)),
                    4);
    double lift = 0;
    for (std::size_t i = 0; i < world.topology->links.size(); ++i) {
      const Link& link = world.topology->links[i];
      if (link.a >= side || link.b < side) continue;
      const Vec3 up = world.state.position[link.a] - world.state.position[link.b];
      lift += world.state.tension[i] * normalize(up).y;
    }
    EXPECT_NEAR(lift, 0.2 * g * (side - 1) / side, 0.01) << side;
  }
}

TEST(Cloth, DampersDoNotChangeWhereItComesToRest) {
  const auto stretch = [](double damping) {
    const std::string keys = fmt::format(
        R"("v": [0, -1, 0], "mass": 0.2, "stiffness": 100, "link_damping": {})", damping);
    return total_strain(world_after(scene_of(sheet(15, keys), R"("damping": 4)"), 5));
  };
  EXPECT_NEAR(stretch(20) / stretch(0), 1, 0.02);
}

TEST(Cloth, NoTwoLinksOfAColourShareAParticle) {
  std::string star = R"({"type": "particles", "positions": [[0, 0, 0])";
  std::string spokes;
  for (int i = 1; i <= 100; ++i) {
    star += fmt::format(", [{}, 1, 0]", i);
    spokes += fmt::format("[0, {}],", i);
  }
  const Sandbox sandbox(scene_of(star + R"(], "links": [)" + spokes +
                                 R"(]}, {"type": "cloth"}, {"type": "balloon"})"));
  const Topology& topology = *sandbox.world().topology;
  std::vector<Index> links;
  for (const Object& object : topology.objects) {
    links.insert(links.end(), object.links.begin(), object.links.end());
  }
  const std::vector<Index> coloured = colour_links(topology, links).flattened();
  EXPECT_EQ(std::set(coloured.begin(), coloured.end()).size(), links.size());
  const CompressedAdjacency colouring = colour_links(topology, links);
  for (Index c = 0; c < colouring.size(); ++c) {
    std::set<Index> ends;
    for (const Index link : colouring[c]) {
      ends.insert({topology.links[link].a, topology.links[link].b});
    }
    EXPECT_EQ(ends.size(), 2 * colouring[c].size());
  }
}

TEST(Determinism, ThreadsAndSimdWidthChangeNoBit) {
  std::string objects = sheet(180, R"("origin": [0, 0.05, 0], "shear": 50, "link_damping": 0.01)") +
                        R"(, {"type": "plane"}, {"type": "balloon"}, {"type": "box"})";
  for (int i = 0; i < 30; ++i) objects += R"(, {"type": "rope", "pins": [0]})";
  for (const char* setting : {R"("substeps": 4)", R"("substeps": 2, "iterations": 2)"}) {
    const Scene scene = scene_of(objects, setting);
    const auto hash = [&](Execution::Limits limits) {
      const Execution execution(limits);
      return hash_motion(world_after(scene, 0.15).state);
    };
    const std::uint64_t reference = hash({.threads = 1, .simd = false});
    EXPECT_EQ(hash({.threads = 2}), reference);
    EXPECT_EQ(hash({.threads = 5}), reference);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(simd_instruction_set(), hwy::TargetName(target));
      EXPECT_EQ(hash({.threads = 1}), reference) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Determinism, TurningSimdOffPicksTheScalarKernels) {
  simd_instruction_set();
  const Execution execution({.simd = false});
  EXPECT_TRUE(simd_instruction_set() == "SCALAR" || simd_instruction_set() == "EMU128");
}

TEST(Gas, RingBalancesItsSprings) {
  const double rest = 20 * std::sin(std::numbers::pi / 20);
  for (const char* solver : {"xpbd", "verlet", "symplectic", "rk4"}) {
    for (const double moles : {0.8, 7.0}) {
      const World world = world_after(
          scene_of(ring(moles),
                   fmt::format(R"("gravity": [0, 0, 0], "damping": 2, "solver": "{}")", solver)),
          15);
      const double side =
          (rest + std::sqrt(rest * rest + 8 * moles * 8.3144621 * 293.15 / 4000)) / 2;
      EXPECT_NEAR(rest * (1 + total_strain(world)), side, 0.002 * side) << solver;
    }
  }
}

TEST(Gas, RingRestsOnTheFloorAndStaysInItsPlane) {
  const World world = world_after(
      scene_of(R"({"type": "plane"}, )" + ring(2), R"("gravity": [0, -9.8, 3], "damping": 0.5)"),
      20);
  EXPECT_NEAR(gas_in(world).volume, 430, 6);
  EXPECT_NEAR(particle_aabb(world).low.y, 0.005, 1e-6);
  EXPECT_EQ(particle_aabb(world).high.z, 0);
}

TEST(Gas, CrushedRingRecoversWithoutInverting) {
  const World world = world_after(scene_of(R"({"type": "plane"}, {"type": "ring", "stiffness": 200,
      "velocity": [3, -200, 0]})",
                                           R"("damping": 1)"),
                                  8);
  EXPECT_GT(gas_in(world).volume, std::numbers::pi);
}

TEST(Gas, BalloonObeysBoyle) {
  for (const double ambient : {0.0, 101325.0}) {
    const World world = world_after(
        scene_of(
            R"({"type": "balloon", "subdivisions": 2, "mass": 10, "stiffness": 300, "pressure": 2000})",
            fmt::format(R"("gravity": [0, 0, 0], "damping": 3, "air_pressure": {})", ambient)),
        8);
    // At rest, the sum of tension × length over a closed membrane is 3 × pressure × volume.
    double virial = 0;
    for (const Link& link : world.topology->links) {
      const double current_length = link_length(world.state, link);
      virial += 300 * link.extension(current_length) * current_length;
    }
    const double volume = gas_in(world).volume;
    const double boyle = (ambient + 2000) * world.topology->chambers[0].initial_volume / volume;
    EXPECT_NEAR(virial / (3 * volume), boyle - ambient, 2);
  }
}

TEST(Gas, PartyBalloonLeftAloneStaysStill) {
  const World world = world_after(scene_of(R"({"type": "balloon", "radius": 0.15, "subdivisions": 2,
      "mass": 0.003, "stiffness": 200})",
                                           R"("gravity": [0, 0, 0])"),
                                  6);
  EXPECT_LT(max_particle_speed(world), 1e-3);
  EXPECT_LT(distance(mean_position(world), Vec3(0, 1, 0)), 1e-3);
}

TEST(Gas, BalloonSwellsWhenTheAirIsPumpedAway) {
  const World world = world_after(
      scene_of(R"({"type": "balloon", "subdivisions": 1, "stiffness": 1e5, "mass": 10})",
               R"("gravity": [0, 0, 0], "damping": 3)",
               R"("events": [{"at": 0.5, "set": "world.air_pressure", "value": 0}])"),
      4);
  const double initial_volume = world.topology->chambers[0].initial_volume;
  EXPECT_GT(gas_in(world).volume, 1.1 * initial_volume);
  EXPECT_NEAR(gas_in(world).pressure * gas_in(world).volume, 102325 * initial_volume, 1e-6);
}

}  // namespace
}  // namespace taut::test
