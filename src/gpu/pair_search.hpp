#pragma once

#include <vector>

#include "gpu/colliders.hpp"

namespace taut::gpu {

// The broad phase (pair_search.comp). A search takes each node to keep its velocity until a
// horizon, and lists the pairs that could touch while no node strays from that path by more than
// its margin.
class PairSearch {
 public:
  PairSearch(Device& device, const Substep& substep, Colliders colliders);

  [[nodiscard]] bool is_needed() const { return leaf_count_ > 0; }
  [[nodiscard]] std::size_t node_count() const { return node_count_; }
  [[nodiscard]] std::size_t pair_count() const { return pair_count_; }

  // Must follow any change of the bodies on the card.
  void place_body_nodes() const;

  // At the start of a substep. A step's first always searches, so that no result depends on when
  // the last search was.
  void begin_substep(const Substep& substep);
  // From the present velocities.
  void search(const Substep& substep);
  void end_substep();

  // For each particle of liquid, within `reach`.
  void find_nearest_faces(double reach) const;

  double cost = 0;  // ns: each search adds about what it takes

 private:
  Device& device_;
  std::size_t particle_count_;
  std::size_t node_count_;
  Index first_leaf_ = 1;
  Index particle_leaves_ = 0;  // those of bodies follow
  Index leaf_count_ = 0;
  Index element_count_ = 0;  // with those of liquids
  Index capacity_ = 0;       // of the list of pairs
  std::size_t pair_count_ = 0;
  int age_ = 0;  // these two in substeps, from the last search
  int horizon_ = 0;
};

}  // namespace taut::gpu
