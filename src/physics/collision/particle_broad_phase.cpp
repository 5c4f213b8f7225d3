#include "physics/collision/particle_broad_phase.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/terrain.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/integration.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr double min_watch_distance = 0.05;  // m round a body, in which particles are sought
constexpr double near_body_drift = 4e-3;     // m

bool is_stationary(const Body& body) {
  return body.is_static && !body.kinematic;
}

// How far a body's surface has moved by turning, or a little less for a large turn.
double surface_travel(const Shape& shape, const Quat& from, const Quat& to) {
  if (shape.kind == ShapeKind::sphere) return 0;
  const Vec3 axis(0, 1, 0);
  const Quat rotation = to * conjugate(from);
  const bool axisymmetric = shape.kind == ShapeKind::capsule || shape.kind == ShapeKind::cylinder;
  return bounding_radius(shape) * (axisymmetric
                                       ? distance(from * axis, to * axis)
                                       : 2 * length(Vec3(rotation.x, rotation.y, rotation.z)));
}

double max_slope_change(const Terrain& terrain) {
  const auto height = [&](Index column, Index row) { return grid_point(terrain, column, row).y; };
  double max_change = 0;
  for (Index row = 1; row < terrain.cells; ++row) {
    for (Index column = 1; column < terrain.cells; ++column) {
      const double twice = 2 * height(column, row);
      max_change =
          std::max({max_change, std::abs(twice - height(column - 1, row) - height(column + 1, row)),
                    std::abs(twice - height(column, row - 1) - height(column, row + 1))});
    }
  }
  return max_change * terrain.cells / terrain.size;
}

}  // namespace

// One convex part of a body, or a collider, against the particles near it, seen from the body.
class ParticleBodyPairs::Search {
 public:
  ParticleBodyPairs& owner;
  const Topology& topology;
  const CollisionMesh& collision_mesh;
  std::span<const SweptPath> paths;
  Index body;
  Index part;
  Vec3 displacement;
  double margin;

  void run(const PosedShape& posed_shape) const {
    owner.features_.clear();
    if (posed_shape.mesh() != nullptr) {
      for (const Index i : owner.near_) search_mesh(posed_shape, i);
    } else {
      search_convex(posed_shape);
    }
    sort_distinct(owner.features_);
    for (const auto [count, feature, body_feature] : owner.features_) {
      test_pair(count, feature, body_feature,
                count == 2 ? posed_shape.edge(body_feature) : posed_shape.vertex(body_feature),
                posed_shape.mesh() != nullptr ? posed_shape.mesh()->convex_radius : 0);
    }
  }

 private:
  void search_convex(const PosedShape& posed_shape) const {
    owner.body_edges_.clear();
    owner.body_vertices_.clear();
    const auto [vertices, edges] = posed_shape.feature_counts();
    for (Index i = 0; i < edges; ++i) owner.body_edges_.push_back(posed_shape.edge(i));
    for (Index i = 0; i < vertices; ++i) owner.body_vertices_.push_back(posed_shape.vertex(i));
    for (const Index i : owner.near_) {
      const SweptPath& path = paths[i];
      // The distance to a convex shape is convex along a line, so its tangent is a lower bound.
      const SignedDistance separation = posed_shape.signed_distance(path.start);
      const double distance_bound =
          separation.distance +
          std::min(dot(path.displacement - displacement, separation.normal), 0.0) - path.margin -
          margin;
      if (distance_bound < 0) add({.particles = {i, i, i}});
      if (distance_bound > 0 && distance_bound * distance_bound > path.radius_squared) continue;
      add_features(i, 2, owner.body_edges_, collision_mesh.edges_at[i]);
      add_features(i, 3, owner.body_vertices_, collision_mesh.triangles_at[i]);
    }
  }

  // A triangle mesh may be concave, so a particle has a pair for each triangle near it, whose index
  // is the pair's `body_feature`. The mesh's creases and points serve as its edges and vertices.
  void search_mesh(const PosedShape& posed_shape, Index particle) const {
    const TriangleMesh& mesh = *posed_shape.mesh();
    const SweptPath& path = paths[particle];
    const Vec3 relative_motion = posed_shape.local_direction(path.displacement - displacement);
    const Vec3 start = posed_shape.local_point(path.start);
    const Vec3 middle = start + relative_motion / 2.0;
    const double max_distance =
        path.margin + margin + mesh.convex_radius + tolerances.min_rest_distance;
    const double path_radius = max_distance + length(relative_motion) / 2;  // holds all the path

    // Where a fine cloth lies on a gentle curve, its particles are enough.
    const double radius = std::sqrt(path.steady_radius_squared());
    const double thickness = topology.owner_of(particle).thickness;
    const auto protrudes = [&](const TriangleMesh::Curvature& fold) {
      return fold.sag(radius) > std::max(thickness / 4, tolerances.min_rest_distance / 2);
    };
    const double squared = path_radius * path_radius;
    const double feature_radius =
        length(relative_motion) / 2 + std::sqrt(path.radius_squared + max_distance * max_distance);
    const double query_radius_squared =
        protrudes(mesh.max_curvature) ? feature_radius * feature_radius : squared;
    const bool collides = !collision_mesh.excludes({&particle, 1}, body);

    const auto visit = [&](Index triangle) {
      const auto [a, b, c] = mesh.corners(triangle);
      const double from = dot(start - a, mesh.normals[triangle]);
      const double to = from + dot(relative_motion, mesh.normals[triangle]);
      if (collides && std::min(from, to) < max_distance && std::max(from, to) > -max_distance) {
        if (length_squared(offset_from_triangle(b - a, c - a, middle - a)) <= squared) {
          owner.pairs.push_back({.particles = {particle, particle, particle},
                                 .body = body,
                                 .body_feature = triangle});
        }
      }
      for (const Index index : mesh.triangle_edges[triangle]) {
        const TriangleMesh::Edge& crease = mesh.edges[index];
        if (!protrudes(crease.bend)) continue;
        const Vec3& end = mesh.points[crease.ends[0]];
        if (segment_distance_squared(relative_motion, end - start,
                                     mesh.points[crease.ends[1]] - end) >
            path.radius_squared + max_distance * max_distance) {
          continue;
        }
        for (const Index edge : collision_mesh.edges_at[particle])
          owner.features_.push_back({2, edge, index});
      }
      for (const Index vertex : mesh.triangles[triangle]) {
        if (!protrudes(mesh.vertex_curvatures[vertex]) ||
            length_squared(mesh.points[vertex] - middle) > query_radius_squared)
          continue;
        for (const Index face : collision_mesh.triangles_at[particle])
          owner.features_.push_back({3, face, vertex});
      }
    };
    mesh.bvh.query(
        [&](const Aabb& box) { return squared_distance(box, middle) <= query_radius_squared; },
        visit);
  }

  void add_features(Index particle, Index count, std::span<const PosedShape::Segment> segments,
                    std::span<const Index> features) const {
    const SweptPath& path = paths[particle];
    const double thickness = topology.owner_of(particle).thickness;
    for (Index body_feature = 0; !features.empty() && body_feature < segments.size();
         ++body_feature) {
      const PosedShape::Segment& segment = segments[body_feature];
      // On a curve of radius R, a mesh sags by radius²/2R between its particles. If that stays well
      // within its thickness, particle contacts are enough.
      if (path.steady_radius_squared() <= segment.radius * thickness / 2) continue;
      const double max_distance = segment.radius + path.margin + margin;
      if (segment_distance_squared(path.displacement - displacement, segment.start - path.start,
                                   segment.along) >
          path.radius_squared + max_distance * max_distance) {
        continue;
      }
      for (const Index feature : features)
        owner.features_.push_back({count, feature, body_feature});
    }
  }

  void test_pair(Index count, Index feature, Index body_feature, const PosedShape::Segment& segment,
                 double skin) const {
    ParticleBodyPair pair{.count = count, .body_feature = body_feature};
    if (count == 2) {
      const auto [a, b] = collision_mesh.edges[feature].ends;
      pair.particles = {a, b, b};
    } else {
      pair.particles = topology.triangles[feature];
    }
    const SweptPath& first = paths[pair.particles[0]];
    const Vec3 u = paths[pair.particles[1]].start - first.start;
    const Vec3 v = paths[pair.particles[2]].start - first.start;
    const Vec3 start = segment.start - first.start;
    const double squared = count == 2 ? segment_distance_squared(u, start, segment.along)
                                      : length_squared(offset_from_triangle(u, v, start));
    double relative_motion = 0;
    for (const Index i : pair.particles)
      relative_motion = std::max(relative_motion, distance(paths[i].displacement, displacement));
    if (std::sqrt(squared) < segment.radius + skin + first.margin + margin + relative_motion)
      add(pair);
  }

  void add(ParticleBodyPair pair) const {
    pair.body = body;
    pair.part = part;
    if (!collision_mesh.excludes(pair.particles, body)) owner.pairs.push_back(pair);
  }
};

// Particles are looked for much further out than they are paired, and a body with none near it may
// drift as far: boxes that tumble in a heap do not force new searches for a distant flag.
void ParticleBodyPairs::find(const Substep& substep, std::span<const BodyState> bodies,
                             const CollisionMesh& collision_mesh, std::span<const SweptPath> paths,
                             const SweptBvh& bvh, double time) {
  pairs.clear();
  near_bodies.clear();
  paths_.resize(bodies.size());
  double max_displacement_squared = 0;
  for (std::size_t i = 0; !bodies.empty() && i < paths.size(); ++i) {
    max_displacement_squared =
        std::max(max_displacement_squared, length_squared(paths[i].displacement));
  }
  for (Index i = 0; i < bodies.size(); ++i) {
    const Shape& shape = substep.topology.bodies[i].shape;
    const BodyState& body = bodies[i];
    const Vec3 displacement = time * body.velocity;
    BodyPath& path = paths_[i];
    path = {.start = body.pose(),
            .velocity = body.velocity,
            .rotation_travel = time * max_surface_speed(shape, body, bounding_radius(shape))};
    path.max_drift = min_watch_distance + length(displacement) + path.rotation_travel;
    const double watch_distance =
        path.max_drift + path.rotation_travel + std::sqrt(max_displacement_squared);
    const auto find_near = [&](const Aabb& box) {
      bvh.query({.low = box.low + min(displacement, Vec3(0)) - watch_distance,
                 .high = box.high + max(displacement, Vec3(0)) + watch_distance},
                near_);
    };
    find_near(aabb_of(shape, path.start));
    if (near_.empty()) continue;
    near_bodies.push_back(i);
    path.max_drift =
        is_stationary(substep.topology.bodies[i]) ? 0 : near_body_drift + length(displacement) / 8;
    Index part = 0;
    for_each_part(shape, path.start, [&](const Shape& convex, const Pose& pose, double /*share*/) {
      if (shape.kind == ShapeKind::compound) find_near(aabb_of(convex, pose));
      const PosedShape posed_shape(convex, pose);
      // A vertex that is deep through a sheet is that far from it, so the margin grows.
      double max_depth = 0;
      for (const Index k : near_)
        max_depth = std::max(max_depth, -posed_shape.signed_distance(paths[k].start).distance);
      const double margin =
          path.max_drift + path.rotation_travel + std::min(max_depth, min_watch_distance);
      Search{*this, substep.topology, collision_mesh, paths, i, part++, displacement, margin}.run(
          posed_shape);
    });
  }
}

bool ParticleBodyPairs::has_drifted(const Topology& topology, std::span<const BodyState> bodies,
                                    double elapsed, double h) const {
  for (Index i = 0; i < bodies.size(); ++i) {
    const BodyState& body = bodies[i];
    if (body.asleep || is_stationary(topology.bodies[i])) continue;
    const BodyPath& path = paths_[i];
    const double drift = distance(body.position + h * body.velocity,
                                  path.start.position + (elapsed + h) * path.velocity);
    const double rotation_travel =
        surface_travel(topology.bodies[i].shape, path.start.orientation, body.orientation);
    if (drift + std::max(rotation_travel - path.rotation_travel, 0.0) > path.max_drift) return true;
  }
  return false;
}

TerrainPairs::TerrainPairs(const Topology& topology) {
  for (const Terrain& terrain : topology.terrains)
    slope_changes_.push_back(max_slope_change(terrain));
}

void TerrainPairs::find(const Topology& topology, const CollisionMesh& collision_mesh,
                        std::span<const SweptPath> paths, std::vector<ParticleBodyPair>& pairs) {
  for (Index t = 0; t < slope_changes_.size(); ++t) {
    const Terrain& terrain = topology.terrains[t];
    near_.assign(paths.size(), false);
    bool any = false;
    for (const Index i : collision_mesh.awake) {
      const SweptPath& path = paths[i];
      const double radius = std::sqrt(path.radius_squared);
      const double to_border =
          terrain.size / 2 - std::max(std::abs(path.start.x), std::abs(path.start.z));
      const double crest =
          slope_changes_[t] * radius * std::max(1.0, radius * terrain.cells / terrain.size);
      const double thickness = topology.owner_of(i).thickness;
      if (crest <= thickness / 2 && std::abs(to_border) > 2 * radius) continue;
      const Plane ground = plane_facing(terrain, path.start);
      near_[i] = dot(path.start - ground.point, ground.normal) <
                 2 * radius + path.margin + length(path.displacement);
      any = any || near_[i];
    }
    if (!any) continue;
    const auto body = static_cast<Index>(topology.bodies.size() + t);
    for (const CollisionEdge& edge : collision_mesh.edges) {
      const auto [a, b] = edge.ends;
      if (near_[a] || near_[b]) pairs.push_back({.particles = {a, b, b}, .count = 2, .body = body});
    }
    for (const Object& object : topology.objects) {
      for (const Index index : object.triangles) {
        const Triangle& triangle = topology.triangles[index];
        if (std::ranges::none_of(triangle, [&](Index i) { return near_[i]; })) continue;
        pairs.push_back({.particles = triangle, .count = 3, .body = body});
      }
    }
  }
}

void ParticleBroadPhase::search(const Substep& substep, std::span<const BodyState> bodies,
                                int substeps_done, bool with_intersections) {
  const Topology& topology = substep.topology;

  searched_at_ = substeps_done;
  ++search_count_;
  horizon_ = paths_.predict(substep, collision_mesh, substep.count - substeps_done);
  path_fraction_ = 1.0 / horizon_;
  const double time = horizon_ * substep.h;
  bvh_.update(topology, paths_, collision_mesh.awake);
  feature_pairs.find(topology, collision_mesh, paths_, bvh_, with_intersections);
  if (with_intersections) recovery.begin_step(substep, collision_mesh, feature_pairs);
  body_pairs.find(substep, bodies, collision_mesh, paths_.exact, bvh_, time);
  terrain_pairs_.find(topology, collision_mesh, paths_.exact, body_pairs.pairs);

  watched_.assign(paths_.exact.size(), 0);
  const auto watch = [&](std::span<const Index> particles) {
    for (const Index i : particles) watched_[i] = 1;
  };
  for (const FeaturePair& pair : feature_pairs.pairs) watch(pair.particles);
  paired_.clear();
  for (Index i = 0; !feature_pairs.pairs.empty() && i < paths_.exact.size(); ++i) {
    if (may_touch(i)) paired_.push_back(i);
  }
  for (const ParticleBodyPair& pair : body_pairs.pairs) watch(pair.particles);
  watch(recovery.particles());
}

bool ParticleBroadPhase::out_of_date(const Substep& substep, std::span<const BodyState> bodies,
                                     int substeps_done) {
  const int since = substeps_done - searched_at_;
  path_fraction_ = (since + 1.0) / horizon_;
  return since >= horizon_ ||
         body_pairs.has_drifted(substep.topology, bodies, since * substep.h, substep.h);
}

bool ParticleBroadPhase::has_drifted(const Substep& substep) const {
  return parallel_any(substep.moving.size(), 4096, [&](std::size_t k) {
    const Index i = substep.moving[k];
    const double max_drift = paths_.exact[i].max_drift;
    return length_squared(drift(substep, i)) > max_drift * max_drift;
  });
}

}  // namespace taut
