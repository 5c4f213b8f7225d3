#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/geometry/bvh.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// A body's size and predicted motion, for conservative bounds on how far its surface moves.
struct SweptBody {
  double radius = 0;                              // m from its centre to its furthest point
  double inner_radius = 0;                        // m from its centre to its nearest side
  double margin = tolerances.contact_margin / 2;  // m: its half of a pair's contact margin

  Vec3 predicted{0};                     // of its centre, after this substep
  double surface_speed = 0;              // m/s at which rotation moves its surface; 0 for a sphere
  double rotation_travel = 0;            // m that rotation has moved its surface in this step
  double predicted_rotation_travel = 0;  // the same, after this substep
};

// Finds the overlapping pairs among boxes that move a little from call to call.
class OverlapFinder {
 public:
  // Every pair that overlaps and has at least one awake (not 0), in order of a and then b. The
  // answer depends on nothing but the arguments, and holds until the next call.
  std::span<const Pair> find_pairs(std::span<const Aabb> boxes,
                                   std::span<const std::uint8_t> awake);

 private:
  struct Volume {
    Aabb box;
    bool awake = false;  // whether anything in it is

    friend Volume merged(const Volume& a, const Volume& b) {
      return {merged(a.box, b.box), a.awake || b.awake};
    }
  };

  // Branches in a tree traversal are unpredictable, and comparing a few boxes too many is cheaper
  // than the mispredictions.
  static constexpr Index leaf_size = 8;
  using Tree = Bvh<Volume, leaf_size>;

  void rebuild(std::span<const Aabb> boxes);
  double refit(std::span<const Aabb> boxes, std::span<const std::uint8_t> awake);
  void compare_leaves(const Tree::Node& first, const Tree::Node& second,
                      std::vector<Pair>& found) const;
  void sort_pairs(std::span<const std::vector<Pair>> found);

  Tree tree_;
  std::vector<Tree::Item> items_;
  std::vector<Volume> volumes_;  // of the boxes, in the order of the leaves
  double built_cost_ = 0;
  int age_ = 0;                                           // calls since the tree was built
  std::vector<std::array<const Tree::Node*, 2>> leaves_;  // that overlap
  std::vector<std::vector<Pair>> found_;                  // a list for each task
  CompressedAdjacency by_first_;
  CompressedAdjacency by_second_;
  std::vector<Pair> pairs_;
};

// Finds the pairs that may collide before the step ends. Each body gets a fat AABB round its linear
// swept motion, and a new one if it leaves that.
class BroadPhase {
 public:
  void begin_step(const BodySubstep& substep, const State& state, std::span<const Plane> boundaries,
                  std::span<const SweptBody> swept_bodies);

  // The pairs of those `awake` bodies that have no fat AABB yet, or are about to leave it. The
  // first of a pair is never static; the second is numbered as in CachedContact. Sorted, and some
  // may have been returned before.
  std::span<const Pair> find(const BodySubstep& substep, std::span<const Index> awake,
                             std::span<const SweptBody> swept_bodies, double time_left);

 private:
  struct FatAabb {
    Aabb path;                   // of its swept centre
    double margin = -1;          // m that the surface may move beyond that; negative until set
    double rotation_travel = 0;  // SweptBody::rotation_travel when it was set
  };

  // A second bounding volume, which culls many pairs whose AABBs overlap only at their corners.
  struct BoundingSphere {
    Vec3 centre{0};
    double radius = 0;
    Index group = no_index;  // its object, if that does not collide with itself
    bool is_static = false;
  };

  [[nodiscard]] bool leaves_fat_aabb(Index body, const SweptBody& swept) const;
  void update_fat_aabb(const BodySubstep& substep, Index body, const SweptBody& swept,
                       double time_left);
  void pair_moved();
  void add_pair(Index a, Index b);
  void add_boundary_pairs(const Topology& topology, Index body);

  std::span<const Plane> boundaries_;
  std::vector<Pair> joined_;  // in order
  std::vector<Aabb> boxes_;
  std::vector<BoundingSphere> spheres_;
  std::vector<FatAabb> fat_aabbs_;
  std::vector<Index> moved_;
  std::vector<std::uint8_t> moved_flags_;
  std::vector<Pair> body_pairs_;
  std::vector<Pair> boundary_pairs_;
  std::vector<Pair> pairs_;
  OverlapFinder overlaps_;
};

}  // namespace taut
