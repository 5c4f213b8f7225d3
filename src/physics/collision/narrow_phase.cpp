#include "physics/collision/narrow_phase.hpp"

#include <algorithm>
#include <cmath>

#include "physics/geometry/shapes.hpp"

namespace taut {
namespace {

// How far a body may move before its contacts are out of date.
double contact_motion_bound(const SweptBody& swept) {
  return std::max(swept.margin, 0.1 * swept.inner_radius);
}

constexpr double advancement_tolerance = 0.02;  // of the graze depth

Manifold translated(Manifold manifold, const Vec3& shift) {
  for (Manifold::Point& point : manifold.contacts()) {
    point.position += shift;
    point.separation += dot(shift, manifold.normal);
  }
  return manifold;
}

// Whether a manifold, taken as a plane, would stop a from moving by `displacement` relative to b.
bool blocks_motion(const Manifold& manifold, const Vec3& displacement, double graze_depth) {
  return -dot(displacement, manifold.normal) >
         std::max(min_separation(manifold), 0.0) + advancement_tolerance * graze_depth;
}

// Two shapes that are near each other. A speculative contact is an infinite plane, so the one
// between their closest points can stop a shape that would have passed by, or slid over a seam: a
// ghost collision.
struct ConservativeAdvancement {
  // Any separating plane keeps two convex shapes apart. This finds the one that suits a translation
  // of a by `displacement`: at the time of impact or, if there is none, at the closest approach.
  // The points are where they are now. `closest` is the shapes' present manifold.
  //
  // Conservative advancement (Mirtich 1996). The separation d is a convex function of the fraction
  // t of the displacement Δx, and each manifold gives a tangent to it. So Newton's step
  //   t ← t + (d + 2·graze_depth)/(-Δx·n)
  // never passes an impact. It may pass the closest approach of a miss, which is then found by
  // bisection.
  [[nodiscard]] Manifold manifold_along(const Vec3& displacement, const Manifold& closest,
                                        double margin) const {
    const auto plane_at = [&](double t) {
      const Pose pose{pose_a.position + t * displacement, pose_a.orientation};
      return translated(collide(a, pose, b, pose_b, margin + length(displacement)),
                        -t * displacement);
    };
    double separation = min_separation(closest);
    if (separation < -graze_depth) return closest;
    double closing = -dot(displacement, closest.normal);
    double before = 0;  // the last fraction at which they were closing
    double after = infinity;
    constexpr int max_iterations = 16;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
      const double t = after <= 1
                           ? (before + after) / 2
                           : std::min(before + (separation + 2 * graze_depth) / closing, 1.0);
      const Manifold plane = plane_at(t);
      if (plane.count == 0) break;
      closing = -dot(displacement, plane.normal);
      separation = min_separation(plane) - t * closing;
      if (separation < -graze_depth) {
        // They collide. One step back finds the normal at the time of impact.
        if (closing * t <= -separation) break;
        const Manifold first = plane_at(t + separation / closing);
        return first.count > 0 ? first : plane;
      }
      const double lower_bound =
          min_separation(plane) - std::max(closing, 0.0);  // anywhere on the way
      if (lower_bound >= std::min(separation, 0.0) - advancement_tolerance * graze_depth)
        return plane;
      (closing > 0 ? before : after) = t;
    }
    return closest;
  }

  // Whether `closest` is with the side of b although a stands level with b's flat top.
  [[nodiscard]] bool at_seam(const Manifold& closest, const Vec3& up) const {
    constexpr double cos_60 = 0.5;  // the cosine of 60°
    if (dot(closest.normal, up) > cos_60) return false;
    const SupportFeature top = Convex(b, pose_b).support_feature(up, level_tolerance);
    if (top.count < 3 || dot(top.normal, up) < cos_60) return false;
    if (std::abs(dot(closest.normal, top.normal)) > cos_60) return false;
    const Convex solid(a, pose_a);
    const double height =
        dot(solid.support(-top.normal) - top.vertices[0], top.normal) - solid.convex_radius;
    return std::abs(height) <= graze_depth;
  }

  const Shape& a;
  Pose pose_a;
  const Shape& b;
  Pose pose_b;
  double graze_depth;  // m of overlap that is no impact: a resting body penetrates slightly
};

}  // namespace

double NarrowPhase::run(double time_left, std::vector<Manifold>& manifolds) const {
  manifolds.clear();
  const auto [a, b] = pair;
  const bool two_bodies = b < swept_bodies.size();
  const Vec3 velocity =
      substep.bodies[a].velocity - (two_bodies ? substep.bodies[b].velocity : Vec3(0));
  const double speed = length(velocity) + swept_bodies[a].surface_speed +
                       (two_bodies ? swept_bodies[b].surface_speed : 0);
  const double contact_margin =
      swept_bodies[a].margin + swept_bodies[b_is_dynamic() ? b : a].margin;
  // Only what may be reached in this substep is a contact. The plane of one that is further off
  // would stop a body that is about to pass it by.
  const double speculative_distance = contact_margin + substep.h * speed;

  double touching_bound = contact_motion_bound(swept_bodies[a]);
  bool on_mesh = false;
  if (two_bodies) {
    const double apart = distance(substep.bodies[a].position, substep.bodies[b].position) -
                         swept_bodies[a].radius - swept_bodies[b].radius;
    if (apart > speculative_distance) return apart - contact_margin / 2;
    if (b_is_dynamic())
      touching_bound = std::min(touching_bound, contact_motion_bound(swept_bodies[b]));
    on_mesh = mesh_of(substep.topology.bodies[b].shape) != nullptr;
  }
  // A mesh query costs in proportion to the triangles in range, so the range is kept short.
  const double query_range = on_mesh ? touching_bound + 2 * substep.h * speed : infinity;
  const double margin = contact_margin + std::min(time_left * speed, query_range);
  find_manifolds(margin, substep.h * velocity, manifolds);

  double motion_bound = margin;
  std::erase_if(manifolds, [&](const Manifold& manifold) {
    const double separation = min_separation(manifold);
    const bool near = separation <= speculative_distance;
    motion_bound = std::min(motion_bound, near ? touching_bound : separation - contact_margin / 2);
    return !near;
  });
  if (two_bodies && !on_mesh && !manifolds.empty()) {
    // The plane lasts until the next narrow phase, and acts a substep or two ahead.
    const double duration =
        (speed * time_left > touching_bound ? touching_bound / speed : time_left) + 2 * substep.h;
    motion_bound =
        std::min(motion_bound, avoid_ghost_collision(duration * velocity, margin, manifolds));
    add_inner_sphere_contacts(substep.h * length(velocity), manifolds);
  }
  return motion_bound;
}

void NarrowPhase::find_manifolds(double margin, const Vec3& displacement,
                                 std::vector<Manifold>& manifolds) const {
  const Topology& topology = substep.topology;
  const Pose pose = substep.bodies[pair.a].pose();
  const Shape& shape = topology.bodies[pair.a].shape;
  const auto keep = [&](const Manifold& manifold) {
    if (manifold.count > 0) manifolds.push_back(manifold);
  };
  if (pair.b < swept_bodies.size()) {
    const Shape& other = topology.bodies[pair.b].shape;
    const Pose other_pose = substep.bodies[pair.b].pose();
    if (const TriangleMesh* mesh = mesh_of(other)) {
      collide(shape, pose, *mesh, other_pose, margin, displacement, manifolds, load_bias);
    } else {
      keep(collide(shape, pose, other, other_pose, margin, load_bias));
    }
  } else if (const std::size_t boundary = pair.b - swept_bodies.size();
             boundary < boundaries.size()) {
    keep(collide(shape, pose, boundaries[boundary], margin, load_bias));
  } else {
    collide(shape, pose, topology.terrains[boundary - boundaries.size()], margin, manifolds,
            load_bias);
  }
}

ContactMaterial NarrowPhase::material() const {
  const Topology& topology = substep.topology;
  const ContactMaterial& own = topology.bodies[pair.a].material;
  if (pair.b < swept_bodies.size()) return combine_materials(own, topology.bodies[pair.b].material);
  const std::size_t boundary = pair.b - swept_bodies.size();
  return combine_materials(own, boundary < boundaries.size()
                                    ? boundaries[boundary].material
                                    : topology.terrains[boundary - boundaries.size()].material);
}

bool NarrowPhase::b_is_dynamic() const {
  return pair.b < swept_bodies.size() && !substep.topology.bodies[pair.b].is_static;
}

double NarrowPhase::thickness() const {
  return 2 * std::min(swept_bodies[pair.a].inner_radius,
                      swept_bodies[b_is_dynamic() ? pair.b : pair.a].inner_radius);
}

ContactKey NarrowPhase::key(const Manifold& manifold) const {
  const Body* other = pair.b < swept_bodies.size() ? &substep.topology.bodies[pair.b] : nullptr;
  const Vec3& gravity = substep.settings.gravity;
  const double up = -dot(manifold.normal, gravity);
  const bool steep = 4 * up * up <= length_squared(gravity);
  return {.a = pair.a,
          .b = pair.b,
          .b_dynamic = b_is_dynamic(),
          .b_kinematic = other != nullptr && other->kinematic,
          .a_on_b = !steep && up > 0,
          .b_on_a = !steep && up < 0};
}

// Prevents a ghost collision, in which a speculative contact stops a body that would pass by.
// Returns how far the two may move before this must be checked again.
double NarrowPhase::avoid_ghost_collision(const Vec3& displacement, double margin,
                                          std::vector<Manifold>& manifolds) const {
  Manifold& manifold = manifolds.front();
  const bool is_static = substep.topology.bodies[pair.b].is_static;
  const double inner_radius =
      std::min(swept_bodies[pair.a].inner_radius, swept_bodies[pair.b].inner_radius);
  const double graze_depth = tolerances.max_graze_depth * length_scale(2 * inner_radius);
  const bool blocked = blocks_motion(manifold, displacement, graze_depth);
  if (!is_static && !blocked) return infinity;

  const double rotation_travel =
      substep.h * (swept_bodies[pair.a].surface_speed + swept_bodies[pair.b].surface_speed);
  const ConservativeAdvancement advancement{.a = substep.topology.bodies[pair.a].shape,
                                            .pose_a = substep.bodies[pair.a].pose(),
                                            .b = substep.topology.bodies[pair.b].shape,
                                            .pose_b = substep.bodies[pair.b].pose(),
                                            .graze_depth = graze_depth};

  // What starts from rest at a seam has no path yet to tell the next box's side from a wall.
  const Vec3& gravity = substep.settings.gravity;
  const bool slow =
      substep.h * length(substep.bodies[pair.a].velocity) + rotation_travel < graze_depth / 2;
  if (is_static && slow && gravity != Vec3(0) &&
      advancement.at_seam(manifold, -normalize(gravity))) {
    manifolds.clear();
    return graze_depth;
  }

  // A straight path says too little about a body that rotates fast.
  if (!blocked || rotation_travel > 0.25 * inner_radius) return infinity;
  const Manifold ahead = advancement.manifold_along(displacement, manifold, margin);
  const bool collides = blocks_motion(ahead, displacement, graze_depth);
  // An impact between two dynamic bodies must act on one line through both, as they stand now.
  if (is_static || !collides) manifold = ahead;
  // Something else, such as the floor before a seam, may yet deflect it.
  return is_static && collides ? 0 : infinity;
}

// A flat body that is hit on its rim may rotate so fast that the contact there, which linearises
// the rotation, lets its centre through a thin wall. Its inscribed sphere is unaffected by
// rotation, so that gets a contact of its own.
void NarrowPhase::add_inner_sphere_contacts(double travel, std::vector<Manifold>& manifolds) const {
  for (const Index rotating : {pair.a, pair.b}) {
    const SweptBody& swept = swept_bodies[rotating];
    if (substep.h * swept.surface_speed < 0.25 * swept.radius) continue;
    const Shape sphere{.kind = ShapeKind::sphere, .radius = swept.inner_radius};
    const auto shape_of = [&](Index i) {
      return i == rotating ? &sphere : &substep.topology.bodies[i].shape;
    };
    Manifold manifold = collide(*shape_of(pair.a), substep.bodies[pair.a].pose(), *shape_of(pair.b),
                                substep.bodies[pair.b].pose(), travel);
    manifold.part = rotating == pair.a ? 1 : 2;
    if (manifold.count > 0) manifolds.push_back(manifold);
  }
}

}  // namespace taut
