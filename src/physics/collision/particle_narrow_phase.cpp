#include "physics/collision/particle_narrow_phase.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/terrain.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

// The barycentric weights of the contact point on a pair's feature. None if that is on the
// feature's border, which has pairs of its own.
std::optional<Vec3> contact_weights(const ParticleBodyPair& pair, const PosedShape& posed_shape,
                                    std::span<const Vec3> position) {
  if (pair.count == 1) return Vec3(1, 0, 0);
  const Vec3& origin = position[pair.particles[0]];
  const Vec3 side = position[pair.particles[1]] - origin;
  if (pair.count == 2) {
    const PosedShape::Segment segment = posed_shape.edge(pair.body_feature);
    const double t = closest_points_on_segments(side, segment.start - origin, segment.along).first;
    return t > 0 && t < 1 ? std::optional(Vec3(1 - t, t, 0)) : std::nullopt;
  }
  const Vec3 weights = project_on_triangle(side, position[pair.particles[2]] - origin,
                                           posed_shape.vertex(pair.body_feature).start - origin);
  return is_inside_triangle(weights) ? std::optional(weights) : std::nullopt;
}

// From the body to that point.
//
// An edge–edge normal must be perpendicular to the link, or it would drive the link along. The
// shape's own normal is not, where straight edges only approximate a cylinder's rim.
SignedDistance separation_of(const ParticleBodyPair& pair, const PosedShape& posed_shape,
                             const Vec3& point) {
  const SignedDistance separation = posed_shape.signed_distance(point);
  if (pair.count == 1) return separation;
  const PosedShape::Segment segment =
      pair.count == 2 ? posed_shape.edge(pair.body_feature) : posed_shape.vertex(pair.body_feature);
  if (segment.radius > 0) return separation;
  const Vec3 offset = offset_from_segment(segment.along, point - segment.start);
  const double size = length(offset);
  if (size < 1e-12) return separation;
  // A vertex that has passed through a triangle must go back that way, though its sides are nearer.
  const double past_centre = dot(point - posed_shape.centre(), offset);
  if (pair.count == 3 && past_centre < 0 && separation.distance < size / 2) {
    return {.normal = offset / -size, .distance = -size};
  }
  return separation.distance > 0 ? SignedDistance{.normal = offset / size, .distance = size}
                                 : separation;
}

// In the collider's local frame, with distances from the triangle without its rounding.
std::optional<SignedDistance> separation_from_triangle(const TriangleMesh& mesh, Index triangle,
                                                       const Vec3& point, const Vec3& displacement,
                                                       double rest_distance) {
  const Vec3& a = mesh.points[mesh.triangles[triangle][0]];
  const Vec3 from_a = point - a;
  const double height = dot(from_a, mesh.normals[triangle]);
  const SignedDistance plane{
      .normal = height < 0 ? -mesh.normals[triangle] : mesh.normals[triangle],
      .distance = std::abs(height)};
  const double closing = -dot(displacement, plane.normal);
  const double contact_distance = (1 + 2 * tolerances.speculative_fraction) * rest_distance;
  if (plane.distance - std::max(closing, 0.0) > contact_distance) return std::nullopt;

  const Vec3 u = mesh.points[mesh.triangles[triangle][1]] - a;
  const Vec3 v = mesh.points[mesh.triangles[triangle][2]] - a;
  const Vec3 weights = closest_point_on_triangle(u, v, from_a);
  if (weights.x > 0 && weights.y > 0 && weights.z > 0) return plane;
  const Vec3 offset = from_a - weights.y * u - weights.z * v;
  const double offset_length = length(offset);
  if (offset_length < 1e-12) return plane;
  const SignedDistance border{.normal = offset / offset_length, .distance = offset_length};
  if (offset_length + dot(displacement, border.normal) > contact_distance) return std::nullopt;
  if (!mesh.occluding_neighbour(triangle, weights, border.normal)) return border;

  // It is over a neighbour, but may come down on this triangle.
  if (closing <= 0) return std::nullopt;
  const Vec3 landing = from_a + std::min(plane.distance / closing, 1.0) * displacement;
  const Vec3 projection = landing - dot(landing, plane.normal) * plane.normal;
  const double lateral_distance = length(offset_from_triangle(u, v, projection));
  const bool lands = lateral_distance <= std::min(rest_distance, length(displacement)) / 2 &&
                     plane.distance > rest_distance / 2;
  return lands ? std::optional(plane) : std::nullopt;
}

// From the crease between two points, or from a peak if they are the same.
std::optional<SignedDistance> separation_from_crease(const TriangleMesh& mesh, Index a, Index b,
                                                     const Vec3& point) {
  const Vec3 along = mesh.points[b] - mesh.points[a];
  const double t = closest_point_on_segment(along, point - mesh.points[a]);
  const Vec3 offset = point - mesh.points[a] - t * along;
  const double offset_length = length(offset);
  if (offset_length < 1e-12 ||
      mesh.occluding_neighbour(t == 1 ? b : a, t == 0 ? a : b, offset / offset_length)) {
    return std::nullopt;
  }
  return SignedDistance{.normal = offset / offset_length, .distance = offset_length};
}

// From a pair's collider feature to a point that is about to move by `displacement`, and that rests
// `rest_distance` off a surface. None if it stays clear, or another feature will stop it.
std::optional<SignedDistance> separation_from_mesh(const ParticleBodyPair& pair,
                                                   const PosedShape& posed_shape, const Vec3& point,
                                                   const Vec3& displacement, double rest_distance) {
  const TriangleMesh& mesh = *posed_shape.mesh();
  const double skin = std::max(mesh.convex_radius, tolerances.min_rest_distance - rest_distance);
  const Vec3 local = posed_shape.local_point(point);
  std::optional<SignedDistance> separation;
  if (pair.count == 1) {
    separation =
        separation_from_triangle(mesh, pair.body_feature, local,
                                 posed_shape.local_direction(displacement), rest_distance + skin);
  } else if (pair.count == 2) {
    const auto [a, b] = mesh.edges[pair.body_feature].ends;
    separation = separation_from_crease(mesh, a, b, local);
  } else {
    separation = separation_from_crease(mesh, pair.body_feature, pair.body_feature, local);
  }
  if (!separation) return std::nullopt;
  return SignedDistance{.normal = posed_shape.world_direction(separation->normal),
                        .distance = separation->distance - skin};
}

constexpr double max_lines = 32;  // of the grid that are tried along one feature, each way

// Visits the integers between two numbers, with a stride if there are more than max_lines.
template <typename Visit>
void for_each_line(double from, double to, const Visit& visit) {
  const double first = std::ceil(std::min(from, to));
  const double lines = std::floor(std::max(from, to)) - first + 1;
  if (from == to || !(lines < 1e9)) return;
  const auto stride = static_cast<int>(std::ceil(lines / max_lines));
  for (int i = 0; i < lines; i += stride) visit(first + i);
}

// The barycentric weights of a feature's lowest point over the terrain, unless that is a corner.
//
// An edge is lowest where it crosses a side of the terrain's triangles, and a triangle at a corner
// of one.
std::optional<Vec3> contact_weights(const ParticleBodyPair& pair, const Terrain& terrain,
                                    std::span<const Vec3> position) {
  const Vec3& a = position[pair.particles[0]];
  const Vec3& b = position[pair.particles[1]];
  const Vec3& c = position[pair.particles[2]];
  std::optional<Vec3> lowest;
  double min_separation = infinity;
  const auto consider = [&](const Vec3& weights) {
    const Vec3 point = a + weights.y * (b - a) + weights.z * (c - a);
    const Plane ground = plane_facing(terrain, point);
    const double separation = dot(point - ground.point, ground.normal);
    if (separation >= min_separation) return;
    min_separation = separation;
    lowest = weights;
  };
  const auto on_grid = [&](const Vec3& point) {
    return (Vec3(point.x, 0, point.z) / terrain.size + Vec3(0.5, 0, 0.5)) * (1.0 * terrain.cells);
  };
  const Vec3 p = on_grid(a);
  const Vec3 q = on_grid(b);
  const Vec3 r = on_grid(c);
  if (pair.count == 2) {
    for (const Vec3& across : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 0, -1)}) {
      for_each_line(dot(p, across), dot(q, across), [&](double line) {
        const double t = (line - dot(p, across)) / dot(q - p, across);
        if (t > 0 && t < 1) consider({1 - t, t, 0});
      });
    }
    return lowest;
  }
  const Vec3 low = min(p, min(q, r));
  const Vec3 high = max(p, max(q, r));
  for_each_line(low.x, high.x, [&](double x) {
    for_each_line(low.z, high.z, [&](double z) {
      const Vec3 weights = project_on_triangle(q - p, r - p, Vec3(x, 0, z) - p);
      if (is_inside_triangle(weights)) consider(weights);
    });
  });
  return lowest;
}

// From the terrain to that point. On a crest the normal is perpendicular to the feature.
SignedDistance separation_of(const ParticleBodyPair& pair, const Terrain& terrain,
                             const Vec3& point, std::span<const Vec3> position) {
  const Plane ground = plane_facing(terrain, point);
  const Vec3 side = position[pair.particles[1]] - position[pair.particles[0]];
  const Vec3 across = pair.count == 2 ? cross(ground.normal, side)
                                      : position[pair.particles[2]] - position[pair.particles[0]];
  const Vec3 normal = normalize(cross(side, across));
  const double facing = dot(normal, ground.normal);
  const double height = dot(point - ground.point, ground.normal);
  if (!(std::abs(facing) > 0.7)) return {ground.normal, height};
  return {facing > 0 ? normal : -normal, height};
}

}  // namespace

std::span<const ContactCandidate> FeatureNarrowPhase::find(const Substep& substep,
                                                           const ParticleBroadPhase& broad_phase) {
  candidates_.collect(filter.find_touching(substep, broad_phase),
                      [&](Index pair) { return test_pair(substep, broad_phase, pair); });
  return candidates_.all;
}

std::optional<ContactCandidate> FeatureNarrowPhase::test_pair(const Substep& substep,
                                                              const ParticleBroadPhase& broad_phase,
                                                              Index index) {
  const FeaturePair& pair = broad_phase.feature_pairs.pairs[index];
  std::array<Vec3, 4> start;
  for (int i = 0; i < 4; ++i) start[i] = substep.position[pair.particles[i]];
  FeatureDistance closest = feature_distance(pair, start);
  if (is_duplicate(pair, closest)) return std::nullopt;
  if (closest.distance < pair.clearance / 4)
    fix_flush_normal(substep, broad_phase.collision_mesh, pair, closest);
  Vec3 velocity(0);
  for (int i = 0; i < 4; ++i) velocity += closest.weights[i] * substep.velocity[pair.particles[i]];
  const double predicted = closest.distance + substep.h * dot(velocity, closest.normal);
  if (predicted > (1 + tolerances.speculative_fraction) * pair.clearance || is_diverging(velocity))
    return std::nullopt;
  filter.mark_touching(index);
  if (broad_phase.recovery.any() && broad_phase.recovery.suppresses(substep, pair, closest.normal))
    return std::nullopt;
  ContactCandidate candidate{
      .particles = pair.particles,
      .weights = closest.weights,
      .separation = {closest.normal, closest.distance - pair.clearance},
      .material = combine_materials(substep.topology.owner_of(pair.particles[0]).material,
                                    substep.topology.owner_of(pair.particles[3]).material)};
  if (predicted < pair.clearance && is_grazing(candidate.separation, substep.h * velocity)) {
    for (int i = 0; i < 4; ++i) start[i] += substep.h * substep.velocity[pair.particles[i]];
    const FeatureDistance at_end = feature_distance(pair, start);
    candidate.plane_offset = plane_offset_of(candidate.separation, predicted - pair.clearance,
                                             {at_end.normal, at_end.distance - pair.clearance});
  }
  return candidate;
}

void ParticleBodyNarrowPhase::begin_substep(const Substep& substep,
                                            const ConstrainedInverseMasses& inverse_masses,
                                            const ParticleBroadPhase& broad_phase,
                                            ParticleContactList& list) {
  substep_ = &substep;
  const BodySubstep& bodies = *substep.bodies;
  inverse_masses_ = &inverse_masses;
  broad_phase_ = &broad_phase;
  list_ = &list;
  reported_.assign(broad_phase.body_pairs.pairs.size(), 0);
  closest_.resize(reported_.size());
  posed_shapes_.resize(bodies.bodies.size());
  mass_index_of_.resize(bodies.bodies.size());
  spins_.resize(bodies.bodies.size());
  for (const Index i : broad_phase.body_pairs.near_bodies) {
    pose_parts(substep.topology.bodies[i].shape, bodies.bodies[i].pose(), posed_shapes_[i]);
    mass_index_of_[i] = no_index;
    spins_[i] = bodies.bodies[i].angular_velocity;
  }
}

void ParticleBodyNarrowPhase::find_closest_points() {
  parallel_each(closest_.size(), 512, [&](std::size_t i) {
    closest_[i].valid =
        reported_[i] == 0 && find_closest_point(broad_phase_->body_pairs.pairs[i], closest_[i]);
  });
}

bool ParticleBodyNarrowPhase::find_closest_point(const ParticleBodyPair& pair,
                                                 Closest& closest) const {
  const Substep& substep = *substep_;
  const Topology& topology = substep.topology;
  const bool on_body = pair.body < topology.bodies.size();
  const Terrain* terrain =
      on_body ? nullptr : &topology.terrains[pair.body - topology.bodies.size()];
  const std::optional<Vec3> weights =
      on_body ? contact_weights(pair, posed_shapes_[pair.body][pair.part], substep.position)
              : contact_weights(pair, *terrain, substep.position);
  if (!weights) return false;
  Vec3 point(0);
  Vec3 velocity(0);
  for (int i = 0; i < static_cast<int>(pair.count); ++i) {
    point += (*weights)[i] * substep.position[pair.particles[i]];
    velocity += (*weights)[i] * substep.velocity[pair.particles[i]];
  }
  std::optional<SignedDistance> separation;
  if (!on_body) {
    separation = separation_of(pair, *terrain, point, substep.position);
  } else if (const PosedShape& posed_shape = posed_shapes_[pair.body][pair.part];
             posed_shape.mesh() == nullptr) {
    separation = separation_of(pair, posed_shape, point);
  } else {
    const Vec3 displacement = substep.h * (velocity - substep_->bodies->bodies[pair.body].velocity);
    separation = separation_from_mesh(pair, posed_shape, point, displacement,
                                      substep.topology.owner_of(pair.particles[0]).thickness / 2);
  }
  if (!separation) return false;
  closest = {.weights = *weights, .point = point, .velocity = velocity, .separation = *separation};
  return true;
}

std::optional<ContactCandidate> ParticleBodyNarrowPhase::test_pair(const ParticleBodyPair& pair,
                                                                   const Closest& closest) {
  const Substep& substep = *substep_;
  const Topology& topology = substep.topology;
  const bool on_body = pair.body < topology.bodies.size();
  Vec3 velocity = closest.velocity;
  Vec3 kinematic_velocity(0);
  BodyContactPoint body_point;
  if (on_body) {
    const BodyState& body = substep_->bodies->bodies[pair.body];
    body_point = body_point_at(
        pair.body, closest.point - closest.separation.distance * closest.separation.normal);
    if (topology.bodies[pair.body].kinematic)
      kinematic_velocity = substep.bodies->velocity_at(pair.body, closest.point - body.position);
    if (body_point.mass_index != no_index) {
      // Its point moves along a chord of its arc, and so must what sticks to it.
      const Vec3& spin = spins_[pair.body];
      const Vec3 chord = substep.h / 2 * cross(spin, cross(spin, body_point.arm));
      kinematic_velocity =
          chord - closest.separation.normal * dot(chord, closest.separation.normal);
    }
    velocity -= kinematic_velocity;
    if (body_point.mass_index != no_index)
      velocity -= list_->inverse_masses[body_point.mass_index].velocity_at(body, body_point.arm);
  }
  const auto [a, b, c] = pair.particles;
  const Index owner = topology.particles[a].object;
  const Object& object = topology.objects[owner];
  const SignedDistance separation{.normal = closest.separation.normal,
                                  .distance = closest.separation.distance - object.thickness / 2};
  const Vec3 displacement = substep.h * velocity;
  const double predicted = separation.distance + dot(displacement, separation.normal);
  if (predicted >
          tolerances.speculative_fraction * broad_phase_->collision_mesh.clearances[owner] ||
      is_diverging(velocity))
    return std::nullopt;

  double plane_offset = 0;
  if (on_body && is_grazing(separation, displacement)) {
    SignedDistance at_end =
        posed_shapes_[pair.body][pair.part].signed_distance(closest.point + displacement);
    at_end.distance -= object.thickness / 2;
    plane_offset = plane_offset_of(separation, predicted, at_end);
  }
  const ContactMaterial& material =
      on_body ? topology.bodies[pair.body].material
              : topology.terrains[pair.body - topology.bodies.size()].material;
  return ContactCandidate{.particles = {a, b, c, c},
                          .weights = {closest.weights.x, closest.weights.y, closest.weights.z, 0},
                          .count = pair.count,
                          .separation = separation,
                          .material = combine_materials(material, object.material),
                          .body_point = body_point,
                          .kinematic_velocity = kinematic_velocity,
                          .plane_offset = plane_offset};
}

BodyContactPoint ParticleBodyNarrowPhase::body_point_at(Index body, const Vec3& point) {
  if (substep_->bodies->mass_data[body].inverse_mass == 0) return {};
  if (mass_index_of_[body] == no_index) {
    mass_index_of_[body] = static_cast<Index>(list_->inverse_masses.size());
    list_->inverse_masses.push_back(inverse_masses_->of(*substep_->bodies, body));
  }
  return {.mass_index = mass_index_of_[body],
          .arm = point - substep_->bodies->bodies[body].position};
}

}  // namespace taut
