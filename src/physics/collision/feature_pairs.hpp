#pragma once

#include <optional>
#include <vector>

#include "physics/collision/patches.hpp"
#include "physics/collision/swept_paths.hpp"

namespace taut {

// A vertex–triangle or edge–edge pair (Bridson et al. 2002) that may touch before the next search.
struct FeaturePair {
  std::array<Index, 4> particles{};  // the first feature's, then the second's
  // Lower bounds, in m, on their distance, at the start and end of their paths.
  float bound_at_start = 0;
  float bound_at_end = 0;
  double clearance = 0;          // m
  std::uint8_t first_count = 1;  // how many particles the first has
  // A bit for each edge end whose contacts this pair owns. Other pairs own those of the other ends.
  std::uint8_t owned_ends = 0;
};

// The closest points of a pair: Σ weights[i] × position[particles[i]] runs from the second's to the
// first's, so the second's weights are negative.
struct FeatureDistance {
  std::array<double, 4> weights{};
  Vec3 normal{0};
  double distance = 0;
};

FeatureDistance feature_distance(const FeaturePair& pair, const std::array<Vec3, 4>& corners);

// Whether the closest points are at an end that another pair owns.
bool is_duplicate(const FeaturePair& pair, const FeatureDistance& closest);

// An edge that passes through a triangle.
struct EdgeTriangleIntersection {
  std::array<Index, 2> ends{};
  Triangle triangle{};
};

// Finds the close pairs of particles, and from them the close pairs of features.
class FeaturePairs {
 public:
  void find(const Topology& topology, const CollisionMesh& collision_mesh, const SweptPaths& paths,
            const SweptBvh& bvh, bool with_intersections);

  std::vector<FeaturePair> pairs;
  // If there were too many close particles to pair: the one that has the most.
  std::optional<Index> crowded;
  std::vector<EdgeTriangleIntersection> intersections;  // from the last search that asked for them

 private:
  class Search;

  struct Chunk {
    std::array<std::vector<FeaturePair>, 2> pairs;  // vertex–triangle, and edge–edge
    std::vector<Index> patches;                     // scratch space
    std::vector<EdgeTriangleIntersection> intersections;
  };

  void find_close_particles(const CollisionMesh& collision_mesh, const SweptPaths& paths,
                            const SweptBvh& bvh);

  std::vector<Pair> close_pairs_;
  CompressedAdjacency unsorted_;
  CompressedAdjacency neighbours_;      // a folded pair may be there twice
  std::optional<Patches> patches_;      // once any particles have been close
  std::vector<Index> with_neighbours_;  // the patches that have a corner with any
  std::vector<Chunk> chunks_;
};

}  // namespace taut
