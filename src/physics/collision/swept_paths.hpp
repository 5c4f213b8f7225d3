#pragma once

#include <algorithm>
#include <vector>

#include "physics/collision/collision_mesh.hpp"
#include "physics/collision/feature_kernels.hpp"
#include "physics/geometry/bvh.hpp"
#include "physics/math/simd.hpp"
#include "physics/model/substep.hpp"
#include "platform/short_vector.hpp"

namespace taut {

// A particle's predicted motion: a straight line.
struct SweptPath {
  Vec3 start{0};
  Vec3 displacement{0};
  // Every point of a triangle or an edge is within this radius r of one of its corners. Moreover,
  // if two features are d apart, two of their corners are within √(r₁² + r₂² + d²). So a search
  // among particles alone finds all the features that are close.
  double radius_squared = 0;
  double max_drift = 0;  // m from the path, beyond which the search is out of date
  double margin = 0;     // that, and half its clearance
  float rest_radius_squared = 0;

  // For deciding whether a mesh is so fine that its particles' contacts are enough. The answer must
  // not change as a contact deforms it a little, or it would never come to rest.
  [[nodiscard]] double steady_radius_squared() const {
    return std::max<double>(rest_radius_squared, radius_squared / 2);
  }
};

inline void set_path(SimdSweptPath& path, const Vec3& start, const Vec3& displacement) {
  const SplitVec split = split_for_floats(start);
  path.start = split.leading;
  path.remainder = split.remainder;
  path.displacement = glm::vec3(displacement);
}

// The path of every particle, and a copy in floats for the SIMD kernels.
class SweptPaths {
 public:
  SweptPaths(const Topology& topology, const CollisionMesh& collision_mesh);

  // Predicts up to so many substeps ahead, and returns how many. A straight line is no guide once
  // an edge has turned through a radian, and longer paths would only make more pairs.
  int predict(const Substep& substep, const CollisionMesh& collision_mesh, int max_substeps);

  [[nodiscard]] double clearance_of(Index particle) const { return clearance_[particle]; }

  std::vector<SweptPath> exact;
  std::vector<SimdSweptPath> simd;

 private:
  void find_radii(const Topology& topology, const CollisionMesh& collision_mesh,
                  const auto& position_of);
  // The greatest rate at which an edge turns or stretches, in 1/s.
  [[nodiscard]] double max_turn_rate(const Substep& substep,
                                     const CollisionMesh& collision_mesh) const;

  std::vector<double> clearance_;  // for each particle
};

// x, y, z and 0, which the compiler adds or compares in one instruction.
using PaddedVec3 = FourFloats;

// A BVH over the particles' swept paths. It is refitted for each search, and rebuilt once its
// leaves have grown by half; the pairs found do not depend on when that was.
class SweptBvh {
 public:
  // The paths must outlive the searches that follow.
  void update(const Topology& topology, const SweptPaths& paths, std::span<const Index> particles);

  [[nodiscard]] std::size_t node_count() const { return tree_.nodes().size(); }

  // Adds the pairs of particles whose features may touch, and whose lowest common ancestor is this
  // node. They come in no particular order. It stops soon after there are too many.
  void add_pairs(Index node, std::vector<Pair>& pairs) const;

  // Only a blow-up, or a heap of objects built in one place, makes more. Their pairs of features
  // would not fit in memory.
  [[nodiscard]] std::size_t max_pairs() const { return 2'000'000 + 100 * particle_count_; }

  // The particles that may have a feature which touches a box, in increasing order.
  void query(const Aabb& box, std::vector<Index>& particles) const;

 private:
  // AABBs at both ends of the paths. One box round the whole paths would make every part of a
  // falling cloth overlap every other.
  struct SweptAabb {
    PaddedVec3 start_low{}, start_high{};
    PaddedVec3 end_low{}, end_high{};
    float radius_squared = 0;
    float margin = 0;  // allows for rounding, so that no pair depends on the tree's shape
    Index sole_object = no_index;  // its only object, if that has no self-collision

    friend SweptAabb merged(const SweptAabb& a, const SweptAabb& b) {
      return {.start_low = lesser(a.start_low, b.start_low),
              .start_high = greater(a.start_high, b.start_high),
              .end_low = lesser(a.end_low, b.end_low),
              .end_high = greater(a.end_high, b.end_high),
              .radius_squared = std::max(a.radius_squared, b.radius_squared),
              .margin = std::max(a.margin, b.margin),
              .sole_object = a.sole_object == b.sole_object ? a.sole_object : no_index};
    }
  };
  using Tree = Bvh<SweptAabb, simd_width>;

  static SweptAabb box_of(const SimdSweptPath& path);
  static bool may_overlap(const SweptAabb& a, const SweptAabb& b);

  double refit(const Topology& topology);
  void test_leaves(const Tree::Node& a, const Tree::Node& b, std::vector<Pair>& pairs) const;

  const SimdSweptPath* paths_ = nullptr;
  Tree tree_;
  std::size_t particle_count_ = 0;
  double built_size_ = 0;
};

}  // namespace taut
