#include <gtest/gtest.h>

#include <random>
#include <set>

#include "contact/contact_support.hpp"
#include "physics/collision/feature_pairs.hpp"
#include "physics/geometry/closest_points.hpp"
#include "physics/workspace.hpp"
#include "platform/parallel.hpp"
#include "scene/build.hpp"

namespace taut::test {
namespace {

using Corners = std::array<Index, 4>;

constexpr double time_ahead = 0.01;  // s

// Two cloths, one just over the other, with every particle shaken out of place and moving.
World crumpled(unsigned seed, const Vec3& offset = Vec3(0)) {
  World world = build_world(scene_of(level_cloth(12, 0) + "," + level_cloth(9, 0.03), weightless));
  std::mt19937 random(seed);
  const auto random_vector = [&] {
    Vec3 v;
    for (int i = 0; i < 3; ++i) v[i] = static_cast<double>(random() % 2001) / 1000 - 1;
    return v;
  };
  for (Vec3& position : world.state.position) position += offset + 0.05 * random_vector();
  for (Vec3& velocity : world.state.velocity) velocity = random_vector();
  return world;
}

// With a triangle's in order, and a second edge's reversed, so that the two kinds differ.
Corners corners_of(const FeaturePair& pair) {
  Corners corners = pair.particles;
  std::ranges::sort(std::span(corners).subspan(pair.first_count));
  if (pair.first_count == 2) std::swap(corners[2], corners[3]);
  return corners;
}

struct Searcher {
  explicit Searcher(World world)
      : collision_mesh(Workspace::of(world).substep_of(world)),
        paths(*world.topology, collision_mesh) {}

  std::vector<Corners> search(World world) {
    Substep substep = Workspace::of(world).substep_of(world);
    substep.h = time_ahead;
    paths.predict(substep, collision_mesh, 1);
    bvh.update(*world.topology, paths, collision_mesh.awake);
    found.find(*world.topology, collision_mesh, paths, bvh, true);
    std::vector<Corners> corners(found.pairs.size());
    std::ranges::transform(found.pairs, corners.begin(), corners_of);
    return corners;
  }

  CollisionMesh collision_mesh;
  SweptPaths paths;
  SweptBvh bvh;
  FeaturePairs found;
};

double distance_at(const World& world, const FeaturePair& pair, double fraction) {
  std::array<Vec3, 4> corners;
  for (int i = 0; i < 4; ++i) {
    const Index particle = pair.particles[i];
    corners[i] =
        world.state.position[particle] + fraction * time_ahead * world.state.velocity[particle];
  }
  return feature_distance(pair, corners).distance;
}

// Every particle and triangle, and every two edges.
std::vector<FeaturePair> every_pair(const Topology& topology, const CollisionMesh& collision_mesh) {
  std::vector<FeaturePair> pairs;
  for (Index i = 0; i < topology.particles.size(); ++i) {
    for (const auto [a, b, c] : topology.triangles) pairs.push_back({.particles = {i, a, b, c}});
  }
  for (const CollisionEdge& one : collision_mesh.edges) {
    for (const CollisionEdge& other : collision_mesh.edges) {
      if (one.ends[0] >= other.ends[0]) continue;
      pairs.push_back({.particles = {one.ends[0], one.ends[1], other.ends[0], other.ends[1]},
                       .first_count = 2});
    }
  }
  return pairs;
}

TEST(Search, FindsEachPairThatWillTouchOnceEvenFarFromTheOrigin) {
  for (const double far : {0.0, 1e6}) {
    const World world = crumpled(1, Vec3(far));
    Searcher searcher(world);
    const std::vector<Corners> found = searcher.search(world);
    const double contact_distance = searcher.collision_mesh.min_clearance;
    int count = 0;
    for (const FeaturePair& pair : every_pair(*world.topology, searcher.collision_mesh)) {
      const auto object_at = [&](int i) {
        return world.topology->particles[pair.particles[i]].object;
      };
      if (object_at(0) == object_at(3) ||
          std::min(distance_at(world, pair, 0), distance_at(world, pair, 1)) > contact_distance)
        continue;
      ++count;
      EXPECT_EQ(std::ranges::count(found, corners_of(pair)), 1);
    }
    EXPECT_GT(count, 100);
  }
}

TEST(Patches, HoldEachVertexEdgeAndTriangleOnce) {
  World world = build_world(scene_of(R"({"type": "cloth"}, {"type": "balloon"}, {"type": "rope"},
      {"type": "box"}, {"type": "particles", "positions": [[5, 0, 0], [6, 0, 0]]})"));
  const Topology& topology = *world.topology;
  const CollisionMesh collision_mesh(Workspace::of(world).substep_of(world));
  using Features = std::multiset<std::multiset<Index>>;
  Features wanted;
  for (Index i = 0; i < topology.particles.size(); ++i) wanted.insert(std::multiset{i});
  for (const CollisionEdge& edge : collision_mesh.edges)
    wanted.emplace(edge.ends.begin(), edge.ends.end());
  for (const Triangle& triangle : topology.triangles)
    wanted.emplace(triangle.begin(), triangle.end());

  Features held;
  for (const Patch& patch : Patches(topology, collision_mesh).all) {
    const auto add = [&](unsigned feature, const std::multiset<Index>& corners) {
      if ((patch.features & feature) != 0) held.insert(corners);
    };
    const Corners& at = patch.corners;
    add(Patch::vertex, {at[0]});
    for (const int k : {1, 2, 3}) add(Patch::edge(k), {at[0], at[k]});
    for (const int k : {1, 2}) add(Patch::triangle(k), {at[0], at[k], at[k + 1]});
  }
  EXPECT_EQ(held, wanted);
}

// A pleat, whose layers slide over each other.
TEST(Search, FindsEachPairOfOneSheetThatWillTouchAndNoneThatShareAParticle) {
  World world = build_world(scene_of(level_cloth(14, 0), weightless));
  std::mt19937 random(6);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same pleat each time
  const auto jitter = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  for (Index i = 0; i < world.state.position.size(); ++i) {
    Vec3& position = world.state.position[i];
    const double along = std::abs(position.x + 0.3 * position.z);
    world.state.velocity[i] = Vec3(0, 0, position.x);
    position = {along + 0.01 * jitter(), 0.03 * position.x, position.z + 0.01 * jitter()};
  }
  Searcher searcher(world);
  const std::vector<Corners> found = searcher.search(world);
  const auto shares = [](const Corners& corners) {
    return std::set(corners.begin(), corners.end()).size() < 4;
  };
  EXPECT_TRUE(std::ranges::none_of(found, shares));
  int count = 0;
  for (const FeaturePair& pair : every_pair(*world.topology, searcher.collision_mesh)) {
    if (shares(pair.particles) ||
        distance_at(world, pair, 1) > searcher.collision_mesh.min_clearance)
      continue;
    ++count;
    EXPECT_EQ(std::ranges::count(found, corners_of(pair)), 1);
  }
  EXPECT_GT(count, 100);
}

TEST(Search, FindsEachEdgeThatPassesThroughATriangle) {
  const World world = crumpled(5);
  Searcher searcher(world);
  searcher.search(world);
  const Topology& topology = *world.topology;
  const std::span<const Vec3> at = world.state.position;
  const auto object_of = [&](Index i) { return topology.particles[i].object; };
  int wanted = 0;
  for (const CollisionEdge& edge : searcher.collision_mesh.edges) {
    const auto [p, q] = edge.ends;
    for (const auto [a, b, c] : topology.triangles) {
      const double along = ray_triangle_distance(at[p], at[q] - at[p], {at[a], at[b], at[c]},
                                                 cross(at[b] - at[a], at[c] - at[a]), 1);
      wanted += object_of(p) != object_of(a) && along < 1 ? 1 : 0;
    }
  }
  EXPECT_GT(wanted, 100);
  EXPECT_EQ(std::ranges::count_if(searcher.found.intersections,
                                  [&](const EdgeTriangleIntersection& each) {
                                    return object_of(each.ends[0]) != object_of(each.triangle[0]);
                                  }),
            wanted);
}

TEST(Search, NoPairComesCloserThanItsDistanceBound) {
  const World world = crumpled(2);
  Searcher searcher(world);
  ASSERT_FALSE(searcher.search(world).empty());
  for (const FeaturePair& pair : searcher.found.pairs) {
    for (const double fraction : {0.0, 0.5, 1.0}) {
      EXPECT_LT(pair.bound_at_start + fraction * (pair.bound_at_end - pair.bound_at_start),
                distance_at(world, pair, fraction) + 1e-6);
    }
  }
}

TEST(Search, FindsTheSameWithATreeOfAnyAgeAndWithoutSimd) {
  const World world = crumpled(3);
  const std::vector<Corners> fresh = Searcher(world).search(world);
  Searcher used(world);
  used.search(crumpled(4));
  const Execution plain({.threads = 1, .simd = false});
  EXPECT_EQ(used.search(world), fresh);
}

TEST(Search, ASmoothClothPairsNoneOfItsOwnFeatures) {
  const World world = build_world(scene_of(level_cloth(40, 0), weightless));
  EXPECT_TRUE(Searcher(world).search(world).empty());
}

}  // namespace
}  // namespace taut::test
