#include "physics/collision/swept_paths.hpp"

#include <cmath>

#include "platform/parallel.hpp"

namespace taut {
namespace {

// A bound on a float's rounding error, as a fraction of a point's distance from the origin.
constexpr float float_rounding_error = 3e-7F;

inline PaddedVec3 to_padded(const glm::vec3& v) {
  return PaddedVec3{v.x, v.y, v.z, 0};
}

inline PaddedVec3 padded_abs(PaddedVec3 a) {
  return greater(a, -a);
}

inline float padded_length_squared(PaddedVec3 a) {
  const PaddedVec3 squares = a * a;
  return squares[0] + squares[1] + squares[2];
}

// Of the smallest ball round the triangle 0, u, v. If that is acute, R = abc/4A; otherwise its
// longest side is a diameter.
double enclosing_radius_squared(const Vec3& u, const Vec3& v) {
  const double uu = dot(u, u);
  const double uv = dot(u, v);
  const double vv = dot(v, v);
  const double determinant = uu * vv - uv * uv;
  const bool is_acute = std::min({uv, uu - uv, vv - uv, determinant}) > 0;
  return is_acute ? uu * vv * (uu + vv - 2 * uv) / (4 * determinant)
                  : std::max({uu, vv, uu + vv - 2 * uv}) / 4;
}

float l1_norm(const glm::vec3& v) {
  return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}

}  // namespace

// Each particle takes the largest radius of the smallest balls round its edges and triangles.
void SweptPaths::find_radii(const Topology& topology, const CollisionMesh& collision_mesh,
                            const auto& position_of) {
  for (SweptPath& path : exact) path.radius_squared = 0;
  const auto cover = [&](Index i, double radius_squared) {
    exact[i].radius_squared = std::max(exact[i].radius_squared, radius_squared);
  };
  for (const auto [a, b, c] : topology.triangles) {
    const double squared =
        enclosing_radius_squared(position_of(b) - position_of(a), position_of(c) - position_of(a));
    cover(a, squared);
    cover(b, squared);
    cover(c, squared);
  }
  for (const CollisionEdge& edge : collision_mesh.edges) {
    if (edge.on_sheet) continue;  // its triangle's ball holds it
    const auto [a, b] = edge.ends;
    for (const Index end : edge.ends)
      cover(end, length_squared(position_of(b) - position_of(a)) / 4);
  }
}

SweptPaths::SweptPaths(const Topology& topology, const CollisionMesh& collision_mesh)
    : exact(topology.particles.size()), simd(exact.size()), clearance_(exact.size()) {
  find_radii(topology, collision_mesh,
             [&](Index i) { return topology.particles[i].rest_position; });
  for (Index i = 0; i < exact.size(); ++i) {
    exact[i].rest_radius_squared = static_cast<float>(exact[i].radius_squared);
    const Particle& particle = topology.particles[i];
    const Object& object = topology.objects[particle.object];
    clearance_[i] = collision_mesh.clearances[particle.object];
    // All liquids count as one object, since they meet through their pressure.
    simd[i].object = object.is(Matter::liquid) ? -1 : static_cast<float>(particle.object);
    simd[i].rest_exclusion = static_cast<float>(rest_exclusion_factor * clearance_[i]);
    if (!object.self_collision) continue;
    const Vec3& origin = topology.particles[object.particles.front()].rest_position;
    simd[i].rest =
        glm::vec3((particle.rest_position - origin) * collision_mesh.rest_scale[particle.object]);
  }
}

int SweptPaths::predict(const Substep& substep, const CollisionMesh& collision_mesh,
                        int max_substeps) {
  find_radii(substep.topology, collision_mesh, [&](Index i) { return substep.position[i]; });
  const double turn = substep.h * max_turn_rate(substep, collision_mesh);
  const int substeps =
      turn * max_substeps > 1 ? std::max(static_cast<int>(1 / turn), 1) : max_substeps;
  const double time = substeps * substep.h;
  // Links and contacts can pass any particle's speed on to any other. Where all are slow, a narrow
  // margin is enough, and makes far fewer pairs.
  constexpr double resting_share = 0.3;
  double max_speed_squared = 0;
  for (const Vec3& velocity : substep.velocity)
    max_speed_squared = std::max(max_speed_squared, length_squared(velocity));
  const double of_motion = 0.4 * time * std::sqrt(max_speed_squared);
  parallel_each(exact.size(), 2048, [&](std::size_t i) {
    SweptPath& path = exact[i];
    path.start = substep.position[i];
    path.displacement = time * substep.velocity[i];

    const double most = std::max(0.22 * std::sqrt(path.radius_squared), clearance_[i] * (1.0 / 3));
    path.max_drift = std::min(most, resting_share * most + of_motion);
    path.margin = path.max_drift + clearance_[i] / 2;

    SimdSweptPath& copy = simd[i];
    set_path(copy, path.start, path.displacement);
    copy.radius_squared = static_cast<float>(path.radius_squared);
    copy.margin = static_cast<float>(path.margin);
  });
  return substeps;
}

double SweptPaths::max_turn_rate(const Substep& substep,
                                 const CollisionMesh& collision_mesh) const {
  double max_rate_squared = 0;
  for (const CollisionEdge& edge : collision_mesh.edges) {
    const auto [a, b] = edge.ends;
    const double size_squared =
        length_squared(substep.position[b] - substep.position[a]) + clearance_[a] * clearance_[a];
    const double speed_squared = length_squared(substep.velocity[b] - substep.velocity[a]);
    if (speed_squared > max_rate_squared * size_squared)
      max_rate_squared = speed_squared / size_squared;
  }
  return std::sqrt(max_rate_squared);
}

void SweptBvh::update(const Topology& topology, const SweptPaths& paths,
                      std::span<const Index> particles) {
  paths_ = paths.simd.data();
  particle_count_ = particles.size();
  if (node_count() > 0 && !(refit(topology) > 1.5 * built_size_)) return;
  std::vector<Tree::Item> items;
  items.reserve(particles.size());
  for (const Index i : particles) {
    const glm::vec3& start = paths_[i].start;
    items.push_back({.centre = std::isnan(l1_norm(start)) ? Vec3(0) : Vec3(start), .index = i});
  }
  tree_.build(items);
  built_size_ = refit(topology);
}

inline SweptBvh::SweptAabb SweptBvh::box_of(const SimdSweptPath& path) {
  const PaddedVec3 start = to_padded(path.start);
  const PaddedVec3 end = start + to_padded(path.displacement);
  const PaddedVec3 sizes = padded_abs(start) + 3 * padded_abs(to_padded(path.displacement));
  const float size = sizes[0] + sizes[1] + sizes[2];
  return {start, start, end, end, path.radius_squared, path.margin + float_rounding_error * size};
}

// Returns the sum of the leaves' sizes.
double SweptBvh::refit(const Topology& topology) {
  tree_.refit([&](const Tree::Node& leaf) {
    const std::span<const Index> particles = tree_.items_of(leaf);
    SweptAabb box = box_of(paths_[particles[0]]);
    for (const Index k : particles.subspan(1)) box = merged(box, box_of(paths_[k]));
    const Index object = topology.particles[particles[0]].object;
    const auto in_object = [&](Index k) { return paths_[k].object == paths_[particles[0]].object; };
    if (!topology.objects[object].self_collision && std::ranges::all_of(particles, in_object))
      box.sole_object = object;
    return box;
  });
  double total = 0;
  for (const Tree::Node& node : tree_.nodes()) {
    if (node.is_leaf())
      total += std::sqrt(padded_length_squared(node.bounds.start_high - node.bounds.start_low));
  }
  return total;
}

// On straight paths, the separation of two boxes along an axis is at least the lesser of its values
// at the two ends.
inline bool SweptBvh::may_overlap(const SweptAabb& a, const SweptAabb& b) {
  const PaddedVec3 a_below = lesser(b.start_low - a.start_high, b.end_low - a.end_high);
  const PaddedVec3 b_below = lesser(a.start_low - b.start_high, a.end_low - b.end_high);
  const PaddedVec3 separation = greater(greater(a_below, b_below), PaddedVec3{});
  const float margin = a.margin + b.margin;
  return padded_length_squared(separation) <
         1.001F * (a.radius_squared + b.radius_squared + margin * margin);
}

void SweptBvh::add_pairs(Index node, std::vector<Pair>& pairs) const {
  if (tree_.nodes()[node].bounds.sole_object != no_index) return;
  const std::size_t limit = max_pairs();
  const auto may_collide = [&](const SweptAabb& a, const SweptAabb& b) {
    return (a.sole_object == no_index || a.sole_object != b.sole_object) && may_overlap(a, b) &&
           pairs.size() <= limit;
  };
  tree_.query_pairs(node, may_collide,
                    [&](const Tree::Node& a, const Tree::Node& b) { test_leaves(a, b, pairs); });
}

// Of the first leaf, only the particles along its border with the second are tried.
void SweptBvh::test_leaves(const Tree::Node& a, const Tree::Node& b,
                           std::vector<Pair>& pairs) const {
  if (&a == &b) {
    add_close_pairs(paths_, tree_.items_of(a), tree_.items_of(a), true, pairs);
    return;
  }
  IndexBatch near{};
  std::size_t count = 0;
  for (const Index particle : tree_.items_of(a)) {
    const PaddedVec3 start = to_padded(paths_[particle].start);
    const PaddedVec3 end = start + to_padded(paths_[particle].displacement);
    near[count] = particle;
    count +=
        may_overlap({start, start, end, end, a.bounds.radius_squared, a.bounds.margin}, b.bounds)
            ? 1
            : 0;
  }
  if (count == 0) return;
  add_close_pairs(paths_, std::span(near).first(count), tree_.items_of(b), false, pairs);
}

void SweptBvh::query(const Aabb& box, std::vector<Index>& particles) const {
  particles.clear();
  const PaddedVec3 low = to_padded(box.low);
  const PaddedVec3 high = to_padded(box.high);
  const float size = l1_norm(box.low) + l1_norm(box.high);
  const SweptAabb swept{low, high, low, high, 0, float_rounding_error * size};
  const auto overlaps = [&](const SweptAabb& bounds) { return may_overlap(bounds, swept); };
  tree_.query(overlaps, [&](Index particle) {
    if (overlaps(box_of(paths_[particle]))) particles.push_back(particle);
  });
  std::ranges::sort(particles);
}

}  // namespace taut
