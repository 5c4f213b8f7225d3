#include "render/pick.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/vector_relational.hpp>
#include <vector>

#include "physics/geometry/posed_shape.hpp"
#include "render/draw_mode.hpp"

namespace taut {
namespace {

double cross_2d(Vec2 a, Vec2 b) {
  return a.x * b.y - a.y * b.x;
}

// Searches in screen space, since the pick radius is in pixels.
class Picker {
 public:
  Picker(const World& world, const ViewProjection& projection, Vec2 pixel)
      : world_(world), projection_(projection) {
    screen_positions_.reserve(world.state.position.size());
    for (const Vec3& position : world.state.position)
      screen_positions_.push_back(projection.project(position).value_or(Vec2(NAN)) - pixel);
  }

  // The nearest triangle under the pointer, among objects of one draw mode.
  [[nodiscard]] std::optional<Pick> triangle(DrawMode mode) const {
    std::optional<Pick> best;
    for (const Object& object : topology().objects) {
      if (draw_mode_of(topology(), object) != mode) continue;
      for (const Index index : object.triangles) {
        const auto [a, b, c] = topology().triangles[index];
        Vec3 weights{cross_2d(screen_positions_[b], screen_positions_[c]),
                     cross_2d(screen_positions_[c], screen_positions_[a]),
                     cross_2d(screen_positions_[a], screen_positions_[b])};
        weights /= weights.x + weights.y + weights.z;
        if (!all(greaterThanEqual(weights, Vec3(0)))) continue;
        const Pick hit =
            make_pick(Pick::Part::triangle, {{a, b, c}, {weights.x, weights.y, weights.z}});
        if (!best || hit.depth < best->depth) best = hit;
      }
    }
    return best;
  }

  [[nodiscard]] std::optional<Pick> particle(double pick_radius, double max_depth) const {
    std::optional<Pick> best;
    double best_distance = pick_radius;
    for (Index i = 0; i < screen_positions_.size(); ++i) {
      // What is in water is seen through it, and is picked first.
      if (max_depth < infinity && topology().owner_of(i).is(Matter::liquid)) continue;
      const double pixel_distance = length(screen_positions_[i]) - radius_at(i);
      if (!(pixel_distance < best_distance) ||
          projection_.depth(world_.state.position[i]) > max_depth)
        continue;
      best_distance = pixel_distance;
      best = make_pick(Pick::Part::particle, {{i, i, i}, {1, 0, 0}});
    }
    return best;
  }

  [[nodiscard]] std::optional<Pick> link(const Object& object, double pick_radius, double max_depth,
                                         double& best_distance) const {
    std::optional<Pick> best;
    for (const Index index : object.links) {
      const Link& link = topology().links[index];
      const Vec2 along = screen_positions_[link.b] - screen_positions_[link.a];
      const double t = std::clamp(
          -dot(screen_positions_[link.a], along) / (dot(along, along) + 1e-12), 0.0, 1.0);
      const double pixel_distance =
          length(screen_positions_[link.a] + along * t) - radius_at(link.a);
      if (!(pixel_distance < std::min(pick_radius, best_distance))) continue;
      Pick hit = make_pick(Pick::Part::link, {{link.a, link.b, link.b}, {1 - t, t, 0}});
      if (hit.depth > max_depth) continue;
      hit.link = index;
      best_distance = pixel_distance;
      best = hit;
    }
    return best;
  }

  // The even-odd rule: whether a ray from the pointer crosses the object's links an odd number of
  // times.
  [[nodiscard]] bool inside(const Object& polygon) const {
    bool odd = false;
    for (const Index index : polygon.links) {
      const Vec2 a = screen_positions_[topology().links[index].a];
      const Vec2 b = screen_positions_[topology().links[index].b];
      if ((a.y > 0) != (b.y > 0) && a.x + (b.x - a.x) * a.y / (a.y - b.y) > 0) odd = !odd;
    }
    return odd;
  }

  // The length on the screen of the picked link.
  [[nodiscard]] double screen_length(const Pick& link) const {
    return distance(screen_positions_[link.point_ref.particles[0]],
                    screen_positions_[link.point_ref.particles[1]]);
  }

 private:
  [[nodiscard]] const Topology& topology() const { return *world_.topology; }

  [[nodiscard]] double metres_per_pixel(Index particle) const {
    return projection_.metres_per_pixel(projection_.depth(world_.state.position[particle]));
  }

  [[nodiscard]] double radius_at(Index particle) const {
    const Object& object = topology().objects[topology().particles[particle].object];
    return object.thickness / 2 / metres_per_pixel(particle);
  }

  // Takes screen-space barycentric weights, and makes them perspective-correct:
  //   wᵢ ← (wᵢ/zᵢ) / Σ(wⱼ/zⱼ), for depths z. In the flat view they do not change.
  [[nodiscard]] Pick make_pick(Pick::Part part, PointRef point_ref) const {
    for (int i = 0; i < 3; ++i) point_ref.weights[i] /= metres_per_pixel(point_ref.particles[i]);
    const double sum = point_ref.weights[0] + point_ref.weights[1] + point_ref.weights[2];
    for (double& weight : point_ref.weights) weight /= sum;
    const Index particle = point_ref.main_particle();
    const Vec3 point = point_ref.position(world_.state);
    return {.part = part,
            .point_ref = point_ref,
            .object = topology().particles[particle].object,
            .particle = particle,
            .point = point,
            .depth = projection_.depth(point)};
  }

  const World& world_;
  const ViewProjection& projection_;
  std::vector<Vec2> screen_positions_;  // from the pointer to each particle; NaN behind the camera
};

// The first body along the ray under a pixel, unless terrain is in the way.
std::optional<Pick> body_under(const World& world, const ViewProjection& projection, Vec2 pixel) {
  Ray ray = projection.ray(pixel);
  if (projection.camera().orthographic)
    ray.origin -= ray.direction * (100 * projection.camera().distance);
  double nearest = infinity;
  for (const Terrain& terrain : world.topology->terrains) {
    if (const auto hit = cast_ray(ray.origin, ray.direction, terrain))
      nearest = std::min(nearest, hit->distance);
  }
  std::optional<Pick> best;
  for (Index i = 0; i < world.state.bodies.size(); ++i) {
    const Body& body = world.topology->bodies[i];
    const Pose pose = world.state.bodies[i].pose();
    const std::optional<RayHit> hit = cast_ray(ray.origin, ray.direction, body.shape, pose);
    if (!hit || hit->distance >= nearest) continue;
    nearest = hit->distance;
    const Vec3 point = ray.origin + ray.direction * nearest;
    best = Pick{.part = Pick::Part::body,
                .point_ref = {.body = i,
                              .local_point = conjugate(pose.orientation) * (point - pose.position)},
                .object = body.object,
                .particle = no_index,
                .point = point,
                .depth = projection.depth(point)};
  }
  return best;
}

// A thin limb or a small ball is hard to hit, so a near miss of a dynamic body counts too.
std::optional<Pick> body_near(const World& world, const ViewProjection& projection, Vec2 pixel,
                              double pick_radius) {
  const auto is_dynamic = [&world](const std::optional<Pick>& hit) {
    return hit && !world.topology->bodies[hit->point_ref.body].is_static;
  };
  const std::optional<Pick> under = body_under(world, projection, pixel);
  if (is_dynamic(under)) return under;
  for (const Vec2 direction : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
    const std::optional<Pick> beside =
        body_under(world, projection, pixel + direction * (pick_radius / 2));
    if (is_dynamic(beside)) return beside;
  }
  return under;
}

}  // namespace

std::optional<Pick> pick(const World& world, const ViewProjection& projection, Vec2 pixel,
                         double pick_radius) {
  const Picker picker(world, projection, pixel);
  std::optional<Pick> surface = picker.triangle(DrawMode::surface);
  const std::optional<Pick> body = body_near(world, projection, pixel, pick_radius);
  if (body && (!surface || body->depth < surface->depth)) surface = body;
  // Parts of the surface itself, seen at a slant, lie a little deeper than the point under the
  // pointer.
  const double max_depth =
      surface ? surface->depth + 3 * pick_radius * projection.metres_per_pixel(surface->depth)
              : infinity;

  std::optional<Pick> link;
  double pixel_distance = infinity;
  for (const Object& object : world.topology->objects) {
    const double link_radius = surface && draw_mode_of(*world.topology, object) == DrawMode::surface
                                   ? pick_radius / 3
                                   : pick_radius;
    if (auto hit = picker.link(object, link_radius, max_depth, pixel_distance)) link = hit;
  }

  // Where particles are close together, the middle of a link must still be left to the link.
  if (const auto particle = picker.particle(pick_radius, max_depth)) {
    const Particle& picked = world.topology->particles[particle->particle];
    const bool on_middle = link && link->object == particle->object && !picked.pinned &&
                           picker.screen_length(*link) > pick_radius &&
                           std::abs(link->point_ref.weights[0] - 0.5) < 0.17;
    if (!on_middle) return particle;
  }
  if (link) return link;

  const std::optional<Pick> face = picker.triangle(DrawMode::wireframe);
  if (face && (!surface || face->depth < surface->depth)) return face;
  if (surface && surface->part != Pick::Part::body) return surface;
  for (const Object& object : world.topology->objects) {
    if (draw_mode_of(*world.topology, object) != DrawMode::polygon || !picker.inside(object))
      continue;
    if (auto hit = picker.link(object, infinity, max_depth, pixel_distance)) return hit;
  }
  return surface;
}

}  // namespace taut
