#include "physics/geometry/shapes.hpp"

#include <numbers>
#include <numeric>

#include "collision/random_shapes.hpp"
#include "physics/collision/broad_phase.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/graph.hpp"

namespace taut::test {
namespace {

using std::numbers::pi;

std::vector<Vec3> lattice(const Vec3& size, const Pose& pose) {
  std::vector<Vec3> points;
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 place(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    points.push_back(pose.position + pose.orientation * (size / 2.0 * Vec3(place)));
  }
  return points;
}

TEST(Hull, HoldsAllItsPointsAndObeysEuler) {
  check_property(200, [] {
    const double kind = random_between(0, 3);
    const Quat rotation = random_rotation();
    std::vector<Vec3> points(static_cast<std::size_t>(random_between(12, 60)));
    for (Vec3& point : points) {
      point = kind < 1 ? random_direction() : random_vector(-1, 1);
      if (kind > 2) point = round(rotation * round(2.0 * point) * 1e5) / 1e5;  // nearly flat faces
    }
    const std::optional<Hull> found = convex_hull(points);
    RC_ASSERT(found.has_value());
    const Hull hull = found.value_or(Hull());
    RC_ASSERT(hull.points.size() + hull.faces.size() == hull.edges.size() + 2);
    for (const Hull::Face& face : hull.faces) {
      for (const Vec3& point : points) RC_ASSERT(dot(face.normal, point) <= face.offset + 1e-3);
    }
  });
}

TEST(Hull, OfFlatPointsIsNone) {
  EXPECT_FALSE(convex_hull(lattice({1, 0, 1}, {.orientation = Quat(Vec3(1, 2, 3))})));
  EXPECT_FALSE(convex_hull(lattice({1, 0, 0}, {})));
  EXPECT_FALSE(convex_hull(lattice({0, 0, 0}, {})));
}

TEST(Mass, HullOfATurnedBrickIsThatBrick) {
  check_property(50, [] {
    const Vec3 size = random_vector(0.1, 2);
    const Pose pose{.position = random_vector(-50, 50), .orientation = random_rotation()};
    const Hull hull = convex_hull(lattice(size, pose)).value_or(Hull());
    RC_ASSERT(hull.faces.size() == 6U && hull.points.size() == 8U);
    const CentredHull centred = centre_hull(hull);
    RC_ASSERT(distance(centred.pose.position, pose.position) < 1e-9);
    const Vec3 axis = random_direction();
    const auto moment = [&](const Shape& shape, const Quat& rotation) {
      const Vec3 local = conjugate(rotation) * axis;
      return dot(local * local, inertia_of(shape, 3));
    };
    RC_ASSERT(std::abs(moment(centred.shape, centred.pose.orientation) -
                       moment(box_of(size), pose.orientation)) < 1e-9);
  });
}

TEST(Mass, RoundShapesHaveTheirTextbookInertia) {
  EXPECT_DOUBLE_EQ(inertia_of({.radius = 2}, 5).x, 8);
  const Shape cylinder{.kind = ShapeKind::cylinder, .radius = 2, .half_length = 3};
  EXPECT_EQ(inertia_of(cylinder, 1), Vec3(4, 2, 4));

  // Summed disc by disc.
  const Shape capsule{.kind = ShapeKind::capsule, .radius = 0.5, .half_length = 1};
  double volume = 0;
  Vec3 inertia(0);
  for (int i = 0; i < 3000; ++i) {
    const double y = (i + 0.5) / 1000 - 1.5;
    const double r2 = 0.25 - std::pow(std::max(std::abs(y) - 1, 0.0), 2);
    volume += pi * r2 / 1000;
    inertia += pi * r2 / 1000 * Vec3(r2 / 4 + y * y, r2 / 2, r2 / 4 + y * y);
  }
  EXPECT_LT(distance(inertia_of(capsule, volume), inertia), 1e-5);
}

TEST(Shapes, AabbTouchesTheSupportPoints) {
  check_property(100, [] {
    const Shape shape = random_shape();
    const Pose pose{.position = random_vector(-5, 5), .orientation = random_rotation()};
    const Aabb bounds = aabb_of(shape, pose);
    for (int i = 0; i < 6; ++i) {
      Vec3 direction(0);
      direction[i % 3] = i < 3 ? 1 : -1;
      const Vec3 arm =
          pose.orientation * support_point(shape, conjugate(pose.orientation) * direction);
      RC_ASSERT(std::abs((pose.position + arm - (i < 3 ? bounds.high : bounds.low))[i % 3]) < 1e-9);
      RC_ASSERT(length(arm) <= bounding_radius(shape) + 1e-12);
    }
  });
}

TEST(Rays, StopWhereAMarchFirstEntersTheShape) {
  check_property(300, [] {
    const Shape shape = random_shape();
    const Pose pose{.position = random_vector(-0.5, 0.5), .orientation = random_rotation()};
    const Vec3 direction = random_direction();
    const std::optional<RayHit> hit = cast_ray(-3.0 * direction, direction, shape, pose);
    const double end = hit ? hit->distance : 6;
    for (int i = 0; i < 100; ++i) {
      RC_ASSERT(outside(shape, pose, (end * i / 100 - 3) * direction) > 0);
    }
    if (!hit) return;
    const Vec3 point = (end - 3) * direction;
    RC_ASSERT(std::abs(outside(shape, pose, point + 1e-6 * hit->normal) - 1e-6) < 1e-9);
  });
}

TEST(Bvh, AgreesWithTryingEveryPairAsBoxesMove) {
  check_property(15, [] {
    std::vector<Aabb> boxes(static_cast<std::size_t>(random_between(0, 150)));
    std::vector<std::uint8_t> awake(boxes.size());
    for (Aabb& box : boxes) {
      box.low = random_vector(-4, 4);
      box.high = box.low + random_vector(0, 1) / random_between(0.01, 1);
    }
    OverlapFinder finder;
    for (int round = 0; round < 4; ++round) {
      for (std::size_t i = 0; i < boxes.size(); ++i) {
        const Vec3 move = random_vector(-1, 1) * (round == 2 ? 5 : 0.1);
        boxes[i] = {.low = boxes[i].low + move, .high = boxes[i].high + move};
        awake[i] = random_between(0, 1) < 0.6 ? 1 : 0;
      }
      if (round == 3 && !boxes.empty()) boxes[0].low.x = std::nan("");
      std::vector<Pair> expected;
      for (Index a = 0; a < boxes.size(); ++a) {
        for (Index b = a + 1; b < boxes.size(); ++b) {
          if (awake[a] + awake[b] > 0 && overlap(boxes[a], boxes[b])) expected.push_back({a, b});
        }
      }
      RC_ASSERT(std::ranges::equal(finder.find_pairs(boxes, awake), expected));
    }
  });
}

TEST(Closure, TellsABorderFromAFlippedFaceAndFromAnInnerWall) {
  const auto senses = [](const std::vector<Triangle>& triangles) {
    std::vector<Index> all(triangles.size());
    std::iota(all.begin(), all.end(), Index{0});
    const Closure closure = closure_of(triangles, all, [&](Index) { return std::span(all); });
    return std::array{closure.borderless, closure.manifold, closure.oriented};
  };
  std::vector<Triangle> faces{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}};
  EXPECT_EQ(senses(faces), (std::array{false, false, false}));
  faces.push_back({0, 2, 3});
  EXPECT_EQ(senses(faces), (std::array{true, true, false}));
  faces.back() = {2, 0, 3};
  EXPECT_EQ(senses(faces), (std::array{true, true, true}));
  faces.insert(faces.end(), {{1, 0, 4}, {2, 1, 4}, {0, 2, 4}});
  EXPECT_EQ(senses(faces), (std::array{true, false, false}));
}

TEST(GreedyColouring, GivesAHubEachColourOnceAndReusesOneThatIsReleased) {
  constexpr Index all = GreedyColouring::max_colours;
  GreedyColouring colouring(all + 2);
  for (Index i = 0; i <= all; ++i) EXPECT_EQ(colouring.add(std::array{Index{0}, i + 1}), i);
  const std::array<Index, 2> sixth{0, 6};
  colouring.release(sixth, 5);
  EXPECT_EQ(colouring.lowest_free(sixth), 5U);
  EXPECT_EQ(colouring.lowest_free(sixth, 32), all);
}

}  // namespace
}  // namespace taut::test
