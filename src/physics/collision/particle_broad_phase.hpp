#pragma once

#include <vector>

#include "physics/collision/feature_pairs.hpp"
#include "physics/collision/intersection_recovery.hpp"
#include "physics/geometry/posed_shape.hpp"

namespace taut {

// A particle, an edge or a triangle that may touch a body or a terrain before the next search.
struct ParticleBodyPair {
  std::array<Index, 3> particles{};
  Index count = 1;
  Index body = 0;          // or, past the bodies, a terrain
  Index body_feature = 0;  // the body's edge (against an edge) or vertex (against a triangle)
  Index part = 0;          // of a compound
};

// Finds those pairs for the bodies.
class ParticleBodyPairs {
 public:
  void find(const Substep& substep, std::span<const BodyState> bodies,
            const CollisionMesh& collision_mesh, std::span<const SweptPath> paths,
            const SweptBvh& bvh, double time);

  // Whether a body will be too far from its path at `elapsed` seconds after the search.
  [[nodiscard]] bool has_drifted(const Topology& topology, std::span<const BodyState> bodies,
                                 double elapsed, double h) const;

  std::vector<ParticleBodyPair> pairs;
  std::vector<Index> near_bodies;  // that have particles near them

 private:
  struct BodyPath {
    Pose start;
    Vec3 velocity{0};
    double rotation_travel = 0;  // m that its surface is expected to move by turning
    double max_drift = 0;
  };
  class Search;

  std::vector<BodyPath> paths_;
  std::vector<Index> near_;
  std::vector<std::array<Index, 3>> features_;  // particle count, feature, body feature
  std::vector<PosedShape::Segment> body_edges_;
  std::vector<PosedShape::Segment> body_vertices_;
};

// Particles collide with terrain as with any boundary. These pairs are for the edges and triangles
// that are long enough to lie across a crest with their corners clear.
class TerrainPairs {
 public:
  explicit TerrainPairs(const Topology& topology);

  // Appends to `pairs`.
  void find(const Topology& topology, const CollisionMesh& collision_mesh,
            std::span<const SweptPath> paths, std::vector<ParticleBodyPair>& pairs);

 private:
  std::vector<double> slope_changes_;  // for each terrain, the greatest at a grid line
  std::vector<bool> near_;
};

// The broad phase: every pair that may touch in the next few substeps, if everything stays close to
// a straight path. It is searched at the start of each step, and again as soon as something drifts
// too far from its path.
class ParticleBroadPhase {
 public:
  explicit ParticleBroadPhase(const Substep& substep)
      : collision_mesh(substep),
        terrain_pairs_(substep.topology),
        paths_(substep.topology, collision_mesh) {}

  // Every particle's position must be up to date. `substeps_done` counts those of this step.
  void search(const Substep& substep, std::span<const BodyState> bodies, int substeps_done,
              bool with_intersections);

  // Call before each substep.
  // Whether the paths have run out, or a body is about to leave its own.
  [[nodiscard]] bool out_of_date(const Substep& substep, std::span<const BodyState> bodies,
                                 int substeps_done);

  [[nodiscard]] std::size_t search_count() const { return search_count_; }

  [[nodiscard]] bool has_drifted(const Substep& substep) const;  // any particle in `substep.moving`
  [[nodiscard]] double clearance_of(Index particle) const { return paths_.clearance_of(particle); }

  // The fraction of the paths that is covered by the end of this substep.
  [[nodiscard]] double path_fraction() const { return path_fraction_; }

  // From the point on its path to a particle's predicted position.
  [[nodiscard]] Vec3 drift(const Substep& substep, Index particle) const {
    const SweptPath& path = paths_.exact[particle];
    return substep.position[particle] - path.start + substep.h * substep.velocity[particle] -
           path_fraction_ * path.displacement;
  }

  [[nodiscard]] std::span<const SweptPath> paths() const { return paths_.exact; }

  // The particles that are in feature pairs.
  [[nodiscard]] std::span<const Index> paired() const { return paired_; }

  // Whether a particle is in a pair.
  [[nodiscard]] bool may_touch(Index particle) const { return watched_[particle] != 0; }
  [[nodiscard]] bool empty() const {
    return feature_pairs.pairs.empty() && body_pairs.pairs.empty() && !recovery.any();
  }

  CollisionMesh collision_mesh;
  FeaturePairs feature_pairs;
  ParticleBodyPairs body_pairs;
  IntersectionRecovery recovery;

 private:
  TerrainPairs terrain_pairs_;
  SweptPaths paths_;
  SweptBvh bvh_;
  std::vector<std::uint8_t> watched_;
  std::vector<Index> paired_;
  double path_fraction_ = 0;
  std::size_t search_count_ = 0;
  int horizon_ = 1;      // substeps that the paths cover
  int searched_at_ = 0;  // substeps into the step
};

}  // namespace taut
