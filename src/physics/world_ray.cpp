#include "physics/world_ray.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <vector>

#include "physics/collision/boundaries.hpp"
#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/posed_shape.hpp"

namespace taut {
namespace {

// Keeps the nearest hit so far.
class RayCast {
 public:
  RayCast(const World& world, const Vec3& origin, const Vec3& direction, double max_distance)
      : world_(world), origin_(origin), direction_(direction), reach_(max_distance) {}

  [[nodiscard]] const std::optional<WorldHit>& nearest() const { return nearest_; }

  void test_ground() {
    Boundaries boundaries;
    boundaries.begin_step(*world_.topology, world_.settings);
    for (const Plane& plane : boundaries.planes()) {
      const double height = dot(origin_ - plane.point, plane.normal);
      const double descent = -dot(direction_, plane.normal);
      if (height >= 0 && descent > 0)
        keep(RayHit{height / descent, plane.normal}, {.object = plane.object});
    }
    for (const Terrain& terrain : world_.topology->terrains)
      keep(cast_ray(origin_, direction_, terrain), {.object = terrain.object});
  }

  void test_body(Index index) {
    const Body& body = world_.topology->bodies[index];
    keep(cast_ray(origin_, direction_, body.shape, world_.state.bodies[index].pose()),
         {.object = body.object, .body = index});
  }

  void test_particles(Index index) {
    const Topology& topology = *world_.topology;
    const Object& object = topology.objects[index];
    for (const Index id : object.triangles) test_triangle(index, topology.triangles[id]);
    if (!object.triangles.empty() || object.is_spring) return;
    for (const Index i : world_.present_particles(index)) test_capsule(index, {i, i});
    for (const Index id : object.particles.empty() ? std::span<const Index>() : object.links) {
      if (topology.links[id].solid)
        test_capsule(index, {topology.links[id].a, topology.links[id].b});
    }
  }

 private:
  void keep(const std::optional<RayHit>& hit, WorldHit found,
            std::span<const Index> particles = {}) {
    if (!hit || hit->distance >= reach_) return;
    found.distance = reach_ = hit->distance;
    found.normal = hit->normal;
    const auto distance_to = [&](Index i) {
      return distance(world_.state.position[i], origin_ + reach_ * direction_);
    };
    if (!particles.empty()) found.particle = std::ranges::min(particles, {}, distance_to);
    nearest_ = found;
  }

  void test_triangle(Index object, const Triangle& corners) {
    const std::vector<Vec3>& x = world_.state.position;
    const auto [a, b, c] = corners;
    const Vec3 normal = cross(x[b] - x[a], x[c] - x[a]);
    const double along =
        ray_triangle_distance(origin_, direction_, {x[a], x[b], x[c]}, normal, reach_);
    if (along < reach_)
      keep(RayHit{along, normalize(dot(normal, direction_) < 0 ? normal : -normal)},
           {.object = object}, corners);
  }

  void test_capsule(Index object, const std::array<Index, 2>& ends) {
    const Vec3& from = world_.state.position[ends[0]];
    const Vec3 side = world_.state.position[ends[1]] - from;
    const Shape capsule{.kind = side == Vec3(0) ? ShapeKind::sphere : ShapeKind::capsule,
                        .radius = world_.topology->objects[object].thickness / 2,
                        .half_length = length(side) / 2};
    Pose pose{.position = from + side / 2.0};
    if (length(cross(pose.position - origin_, direction_)) > capsule.radius + capsule.half_length)
      return;
    if (side != Vec3(0)) {
      const Vec3 y = normalize(side);
      const Vec3 x = perpendicular_to(y, {0, 1, 0}, 0.9);
      pose.orientation = quat_cast(Mat3(x, y, cross(x, y)));
    }
    keep(cast_ray(origin_, direction_, capsule, pose), {.object = object}, ends);
  }

  const World& world_;
  Vec3 origin_;
  Vec3 direction_;
  double reach_;
  std::optional<WorldHit> nearest_;
};

}  // namespace

std::optional<WorldHit> cast_ray(const World& world, const Vec3& origin, const Vec3& direction,
                                 double max_distance) {
  RayCast ray(world, origin, direction, max_distance);
  ray.test_ground();
  for (Index i = 0; i < world.topology->bodies.size(); ++i) ray.test_body(i);
  for (Index i = 0; i < world.topology->objects.size(); ++i) ray.test_particles(i);
  return ray.nearest();
}

}  // namespace taut
