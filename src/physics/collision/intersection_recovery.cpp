#include "physics/collision/intersection_recovery.hpp"

#include <algorithm>

#include "physics/geometry/closest_points.hpp"

namespace taut {
namespace {

// The direction that shortens the intersection contour (Volino and Magnenat-Thalmann 2006). Each
// face at the edge e cuts the triangle's plane, of normal n, along a line that leaves the
// intersection in a direction r. Moving the edge by d moves the intersection by d - e·(n·d)/(n·e),
// and so shortens that line by d·(r - n·(e·r)/(e·n)). The sum over the faces is clamped to unit
// length.
Vec3 contour_descent(const Substep& substep, const CollisionMesh& collision_mesh,
                     const CollisionEdge& edge, const Vec3& normal) {
  const auto [a, b] = edge.ends;
  const Vec3 along = substep.position[b] - substep.position[a];
  Vec3 direction(0);
  for (const Index face : collision_mesh.triangles_at[a]) {
    const Index opposite = opposite_vertex(substep.topology.triangles[face], edge);
    if (opposite == no_index) continue;
    const Vec3 face_normal = cross(along, substep.position[opposite] - substep.position[a]);
    Vec3 line = cross(normal, face_normal);
    if (line == Vec3(0)) continue;
    line = normalize(dot(line, cross(face_normal, along)) > 0 ? line : -line);
    direction += line - normal * (dot(along, line) / dot(along, normal));
  }
  return length_squared(direction) > 1 ? normalize(direction) : direction;
}

Vec3 particle_centroid(const Substep& substep, Index object) {
  return centroid_of(substep.position, substep.topology.objects[object].particles);
}

// Of the triangles that hold the point with these weights, away from their object's centre:
// outward, unless that part of it is hollow.
void for_each_face_normal(const Substep& substep, const CollisionMesh& collision_mesh,
                          std::span<const Index> corners, std::span<const double> weights,
                          const Vec3& centre, const auto& visit) {
  constexpr double negligible = 0.05;
  const std::span<const Vec3> position = substep.position;
  const auto heaviest = std::ranges::max_element(weights, {}, [](double w) { return std::abs(w); });
  for (const Index id : collision_mesh.triangles_at[corners[heaviest - weights.begin()]]) {
    const Triangle& triangle = substep.topology.triangles[id];
    bool holds = true;
    for (std::size_t i = 0; i < corners.size(); ++i)
      holds = holds && (std::abs(weights[i]) < negligible || has_corner(triangle, corners[i]));
    if (!holds) continue;
    const auto [a, b, c] = triangle;
    const Vec3 area = cross(position[b] - position[a], position[c] - position[a]);
    visit(area / std::copysign(length(area), dot(area, position[a] - centre)));
  }
}

}  // namespace

void fix_flush_normal(const Substep& substep, const CollisionMesh& collision_mesh,
                      const FeaturePair& pair, FeatureDistance& closest) {
  const Index first = substep.topology.particles[pair.particles[0]].object;
  const Index second = substep.topology.particles[pair.particles[3]].object;
  if (first == second || !collision_mesh.closed[first] || !collision_mesh.closed[second]) return;
  const std::span<const Index> all = pair.particles;
  const std::span<const double> weights = closest.weights;
  Vec3& normal = closest.normal;
  const Vec3 first_centre = particle_centroid(substep, first);
  const Vec3 second_centre = particle_centroid(substep, second);
  constexpr double opposite_cosine = -0.95;
  Vec3 sum(0);
  const auto add_opposite = [&](const Vec3& own) {
    const auto add = [&](const Vec3& other) {
      if (dot(own, other) < opposite_cosine) sum += other - own;
    };
    for_each_face_normal(substep, collision_mesh, all.subspan(pair.first_count),
                         weights.subspan(pair.first_count), second_centre, add);
  };
  for_each_face_normal(substep, collision_mesh, all.first(pair.first_count),
                       weights.first(pair.first_count), first_centre, add_opposite);
  const Vec3 apart = first_centre - second_centre;
  if (length_squared(sum) > 1) {
    normal = normalize(sum);
  } else if (dot(normal, apart) < length(apart) / 2) {
    normal = normalize(apart);
  }
}

void IntersectionRecovery::begin_step(const Substep& substep, const CollisionMesh& collision_mesh,
                                      const FeaturePairs& found) {
  contour_contacts_.clear();
  overlaps_.clear();
  particles_.clear();
  find_ring_overlaps(substep, collision_mesh, found.pairs);
  if (found.intersections.empty() && overlaps_.empty()) return;
  const Topology& topology = substep.topology;
  intersects_.assign(topology.particles.size(), false);
  for (const EdgeTriangleIntersection& intersection : found.intersections) {
    const CollisionEdge edge{.ends = intersection.ends};
    const auto [a, b] = edge.ends;
    const auto [p, q, r] = intersection.triangle;
    const auto at = [&, origin = p](Index i) {
      return substep.position[i] - substep.position[origin];
    };
    const Vec3 normal = cross(at(q), at(r));
    const double t = dot(at(a), normal) / dot(at(a) - at(b), normal);
    const Vec3 point = mix(at(a), at(b), t);
    const Vec3 barycentric = project_on_triangle(at(q), at(r), point);
    ContourContact contour{.particles = {a, b, p, q, r},
                           .weights = {1 - t, t, -barycentric.x, -barycentric.y, -barycentric.z}};
    for (const Index i : contour.particles) {
      intersects_[i] = true;
      particles_.push_back(i);
    }
    const Index first = topology.particles[a].object;
    const Index second = topology.particles[p].object;
    if (first != second && (collision_mesh.closed[first] || collision_mesh.closed[second])) {
      add_overlap(collision_mesh, first, second, point + substep.position[p]);
      continue;
    }
    contour.direction = contour_descent(substep, collision_mesh, edge, normal);
    if (length_squared(contour.direction) > 0.01) contour_contacts_.push_back(contour);
  }
  for (Overlap& overlap : overlaps_) choose_direction(substep, overlap);
  sort_distinct(particles_);
}

// Rings have no triangles to pass through. Two overlap where their edges meet.
void IntersectionRecovery::find_ring_overlaps(const Substep& substep,
                                              const CollisionMesh& collision_mesh,
                                              std::span<const FeaturePair> pairs) {
  const Topology& topology = substep.topology;
  const auto planar = [&](const Chamber& chamber) {
    return topology.objects[chamber.object].planar;
  };
  if (std::ranges::count_if(topology.chambers, planar) < 2) return;
  for (const FeaturePair& pair : pairs) {
    const Index first = topology.particles[pair.particles[0]].object;
    const Index second = topology.particles[pair.particles[3]].object;
    if (first == second || !topology.objects[first].planar || !topology.objects[second].planar)
      continue;
    std::array<Vec3, 4> corners;
    for (int i = 0; i < 4; ++i) corners[i] = substep.position[pair.particles[i]];
    if (feature_distance(pair, corners).distance < pair.clearance / 10)
      add_overlap(collision_mesh, first, second, corners[0]);
  }
}

void IntersectionRecovery::add_overlap(const CollisionMesh& collision_mesh, Index a, Index b,
                                       const Vec3& point) {
  if (!collision_mesh.closed[a] || (collision_mesh.closed[b] && b < a)) std::swap(a, b);
  auto existing = std::ranges::find_if(
      overlaps_, [&](const Overlap& overlap) { return overlap.closed == a && overlap.other == b; });
  if (existing == overlaps_.end()) {
    existing = overlaps_.insert(existing,
                                {.closed = a, .other = b, .both_closed = collision_mesh.closed[b]});
  }
  ++existing->count;
  existing->mean_intersection += (point - existing->mean_intersection) / existing->count;
}

void IntersectionRecovery::choose_direction(const Substep& substep, Overlap& overlap) {
  overlap.centre = particle_centroid(substep, overlap.closed);
  const Vec3 away =
      overlap.centre -
      (overlap.both_closed ? particle_centroid(substep, overlap.other) : overlap.mean_intersection);
  overlap.direction = length_squared(away) > 1e-12 ? normalize(away) : normalize(Vec3(0.3, 1, 0.2));
  for (const Index object : {overlap.closed, overlap.other}) {
    const std::vector<Index>& particles = substep.topology.objects[object].particles;
    particles_.insert(particles_.end(), particles.begin(), particles.end());
  }
}

bool IntersectionRecovery::suppresses(const Substep& substep, const FeaturePair& pair,
                                      const Vec3& normal) const {
  const std::span<const Index> all = pair.particles;
  const auto intersects = [&](Index i) { return intersects_[i]; };
  if (std::ranges::any_of(all.first(pair.first_count), intersects) &&
      std::ranges::any_of(all.subspan(pair.first_count), intersects)) {
    return true;
  }
  // A contact that pushes something further into a closed object is dropped too.
  const Index first = substep.topology.particles[all[0]].object;
  const Index second = substep.topology.particles[all[3]].object;
  return std::ranges::any_of(overlaps_, [&](const Overlap& overlap) {
    if (std::minmax(first, second) != std::minmax(overlap.closed, overlap.other)) return false;
    if (overlap.both_closed) return true;
    const bool closed_first = first == overlap.closed;
    const Vec3 outward = substep.position[all[closed_first ? 0 : 3]] - overlap.centre;
    return dot(closed_first ? -normal : normal, outward) < 0;
  });
}

void IntersectionRecovery::add_contacts(const Substep& substep, ParticleContactList& list,
                                        std::vector<Index>& added) const {
  const auto end_contact = [&](const Vec3& direction) {
    list.contacts.push_back(
        {.normal = normalize(direction),
         .target_velocity = tolerances.unrelaxed_depenetration_speed * length(direction)});
    const Index contact = list.end_contact();
    if (contact != no_index) added.push_back(contact);
  };
  for (const ContourContact& contour : contour_contacts_) {
    for (std::size_t i = 0; i < contour.particles.size(); ++i) {
      list.add_term(contour.particles[i], contour.weights[i]);
    }
    end_contact(contour.direction);
  }
  const Topology& topology = substep.topology;
  for (const Overlap& overlap : overlaps_) {
    for (const Index object : {overlap.closed, overlap.other}) {
      const double weight_per_kg =
          (object == overlap.closed ? 1 : -1) / particle_mass(topology, topology.objects[object]);
      for (const Index i : topology.objects[object].particles) {
        list.add_term(i, weight_per_kg * topology.particles[i].mass);
      }
    }
    end_contact(overlap.direction);
  }
}

}  // namespace taut
