#include "physics/collision/manifold.hpp"

#include <set>

#include "collision/random_shapes.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/geometry/terrain.hpp"

namespace taut::test {
namespace {

struct Placed {
  Shape shape;
  Pose pose;

  [[nodiscard]] Vec3 support(const Vec3& direction) const {
    return pose.position +
           pose.orientation * support_point(shape, conjugate(pose.orientation) * direction);
  }
};

double separation_along(const Placed& a, const Placed& b, const Vec3& normal) {
  return dot(a.support(-normal) - b.support(normal), normal);
}

std::span<const Manifold::Point> points_of(const Manifold& manifold) {
  return std::span(manifold.points).first(manifold.count);
}

double min_separation_of(const Manifold& manifold) {
  double minimum = infinity;
  for (const Manifold::Point& point : points_of(manifold))
    minimum = std::min(minimum, point.separation);
  return minimum;
}

std::set<std::uint32_t> features_of(const Manifold& manifold) {
  std::set<std::uint32_t> features;
  for (const Manifold::Point& point : points_of(manifold)) features.insert(point.feature);
  return features;
}

const Shape wheel{.kind = ShapeKind::cylinder, .radius = 0.4, .half_length = 0.1};
const Quat on_its_side(Vec3(glm::half_pi<double>(), 0, 0));

// Two points, one on each surface, that are as far apart as the solids are along the line between
// them, are the closest there are. So this is a proof, and needs no second method.
TEST(Manifold, OfSolidsApartJoinsTheirClosestPoints) {
  check_property(3000, [] {
    const Placed b{random_shape(), {.orientation = random_rotation()}};
    Placed a{random_shape(), {.orientation = random_rotation()}};
    const Vec3 direction = random_direction();
    a.pose.position =
        direction * (std::pow(10, random_between(-4, 0.5)) - separation_along(a, b, direction));
    const Manifold manifold = collide(a.shape, a.pose, b.shape, b.pose, 10);
    RC_ASSERT(manifold.count > 0U && features_of(manifold).size() == manifold.count);
    const double separation = separation_along(a, b, manifold.normal);
    RC_ASSERT(std::abs(min_separation_of(manifold) - separation) < 2e-3);
    for (const Manifold::Point& point : points_of(manifold)) {
      if (point.separation > separation + 1e-4) continue;
      RC_ASSERT(std::abs(outside(a.shape, a.pose, point.position)) < 1e-3);
      RC_ASSERT(std::abs(outside(b.shape, b.pose,
                                 point.position - point.separation * manifold.normal)) < 5e-3);
    }
    RC_ASSERT(collide(a.shape, a.pose, b.shape, b.pose, separation - 1e-3).count == 0U);
  });
}

TEST(Manifold, OfSolidsPressedTogetherIsNoDeeperThanTheyWerePressed) {
  check_property(3000, [] {
    const Placed b{random_shape(), {.orientation = random_rotation()}};
    Placed a{random_shape(),
             {.position = 4.0 * random_direction(), .orientation = random_rotation()}};
    const Vec3 normal = collide(a.shape, a.pose, b.shape, b.pose, 10).normal;
    const double depth = random_between(0, 1) < 0.2 ? 0 : std::pow(10, random_between(-7, -1.7));
    a.pose.position -= normal * (separation_along(a, b, normal) + depth);
    const Manifold manifold = collide(a.shape, a.pose, b.shape, b.pose, 0.008);
    RC_ASSERT(manifold.count > 0U);
    RC_ASSERT(separation_along(a, b, manifold.normal) > -1.1 * depth - 5e-3);
    RC_ASSERT(std::abs(min_separation_of(manifold) - separation_along(a, b, manifold.normal)) <
              2e-3);
  });
}

TEST(Manifold, OfSolidsInsideEachOtherHasASeparatingNormal) {
  check_property(500, [] {
    const Placed b{random_shape(), {.orientation = random_rotation()}};
    const Placed a{
        random_shape(),
        {.position = round(random_vector(-1, 1)) * 0.02, .orientation = random_rotation()}};
    const Manifold manifold = collide(a.shape, a.pose, b.shape, b.pose, 0);
    RC_ASSERT(min_separation_of(manifold) < 0);
    RC_ASSERT(std::abs(length(manifold.normal) - 1) < 1e-9);
    RC_ASSERT(std::abs(min_separation_of(manifold) - separation_along(a, b, manifold.normal)) <
              2e-3);
  });
}

TEST(Manifold, OfAStackKeepsItsFourFeatureIdsWhileItJitters) {
  for (const Shape& shape : {box_of({0.8, 0.2, 0.8}), wheel}) {
    const auto ids = features_of(collide(shape, {.position = {0, 0.2, 0}}, shape, {}, 0.008));
    EXPECT_EQ(ids.size(), 4U);
    check_property(100, [&] {
      const Pose pose{.position = Vec3(0, 0.2, 0) + random_vector(-1e-4, 1e-4),
                      .orientation = Quat(random_vector(-2e-5, 2e-5))};
      RC_ASSERT(features_of(collide(shape, pose, shape, {}, 0.008)) == ids);
    });
  }
}

TEST(Manifold, WheelTouchesRightUnderItsAxleHoweverItIsTurned) {
  const Terrain flat = generate_terrain(4, 16, 0, 1);
  check_property(200, [&] {
    const Pose pose{.position = {random_between(-1.99, 1.99), 0.4, random_between(-1.8, 1.8)},
                    .orientation = Quat(Vec3(0, 0, random_between(0, 7))) * on_its_side};
    std::vector<Manifold> manifolds = {
        collide(wheel, pose, Plane(), 0.2),
        collide(wheel, pose, box_of({4, 1, 4}), {.position = {0, -0.5, 0}}, 0.2)};
    collide(wheel, pose, flat, 0.2, manifolds);
    RC_ASSERT(manifolds.size() == 3U);
    for (const Manifold& manifold : manifolds) {
      RC_ASSERT(manifold.count == 2U && manifold.normal.y > 1 - 1e-12);
      for (const Manifold::Point& point : points_of(manifold)) {
        RC_ASSERT(std::abs(point.position.x - pose.position.x) + std::abs(point.separation) < 1e-9);
      }
    }
  });
}

TEST(Terrain, IsTheSameForASeedAndAsHighAsAsked) {
  const Terrain terrain = generate_terrain(100, 100, 0.3, 1);
  EXPECT_EQ(*terrain.heights, *generate_terrain(100, 100, 0.3, 1).heights);
  EXPECT_NE(*terrain.heights, *generate_terrain(100, 100, 0.3, 2).heights);
  const auto [low, high] = std::ranges::minmax(*terrain.heights);
  EXPECT_DOUBLE_EQ(std::max(-low, high), 0.3);
  int tops = 0;
  for (Index row = 0; row < 100; ++row) {
    for (Index column = 1; column < 100; ++column) {
      const auto y = [&](Index c) { return grid_point(terrain, c, row).y; };
      tops += y(column) > std::max(y(column - 1), y(column + 1)) ? 1 : 0;
    }
  }
  EXPECT_NEAR(100.0 * 100 / tops, 8, 3);
}

TEST(Terrain, RaysLandOnIt) {
  const Terrain terrain = generate_terrain(60, 37, 1, 3);
  check_property(200, [&] {
    const Vec3 origin = round(random_vector(-10, 10)) * Vec3(1, 0, 1) + Vec3(0, 3, 0);
    const Vec3 direction = normalize(round(random_vector(-3, 3)) * Vec3(1, 0, 1) - Vec3(0, 1, 0));
    const RayHit hit = cast_ray(origin, direction, terrain).value_or(RayHit());
    const Vec3 point = origin + hit.distance * direction;
    RC_ASSERT(std::abs(point.y - height_at(terrain, point.x, point.z)) < 1e-9);
  });
}

TEST(Terrain, CollidesWithAShapeOnlyWhereTheyTouchAndAlongTheGroundsOwnSlopes) {
  const Terrain terrain = generate_terrain(30, 40, 0.8, 5);
  check_property(400, [&] {
    Placed a{random_shape(),
             {.position = random_vector(-10, 10), .orientation = random_rotation()}};
    a.pose.position.y = 3;
    std::vector<Manifold> manifolds;
    const auto separation = [&](double margin) {
      manifolds.clear();
      collide(a.shape, a.pose, terrain, margin, manifolds);
      double minimum = margin;
      for (const Manifold& manifold : manifolds)
        minimum = std::min(minimum, min_separation_of(manifold));
      return minimum;
    };
    for (int i = 0; i < 20; ++i) a.pose.position.y -= separation(0.5) + 1e-3;
    RC_ASSERT(std::abs(separation(0.008) + 1e-3) < 1e-4);
    RC_ASSERT(std::ranges::is_sorted(manifolds, std::less_equal(), &Manifold::part));
    for (const Manifold& manifold : manifolds) {
      RC_ASSERT(manifold.normal.y > 0.8);
      for (const Manifold::Point& point : points_of(manifold)) {
        const Vec3& p = point.position;
        RC_ASSERT(std::abs(p.y - height_at(terrain, p.x, p.z)) < 0.012);
      }
    }
    for (int i = 0; i < 20; ++i) {
      const Vec3 p = a.support(random_direction() - Vec3(0, 2, 0));
      RC_ASSERT(p.y - height_at(terrain, p.x, p.z) > -4e-3);
    }
  });
}

TEST(Terrain, IsSolidBelowAndHasSides) {
  const Terrain terrain = generate_terrain(30, 30, 0.2, 5);
  std::vector<Manifold> manifolds;
  collide(wheel, {.position = {1, -5, 1}}, terrain, 0, manifolds);
  collide(wheel, {.position = {15.39, -5, 1}}, terrain, 0, manifolds);
  collide(wheel, {.position = {15.41, -5, 1}}, terrain, 0, manifolds);
  ASSERT_EQ(manifolds.size(), 2U);
  EXPECT_GT(manifolds[0].normal.y, 0.9);
  EXPECT_LT(min_separation_of(manifolds[0]), -4.5);
  EXPECT_EQ(manifolds[1].normal, Vec3(1, 0, 0));
}

}  // namespace
}  // namespace taut::test
