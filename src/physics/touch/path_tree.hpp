#pragma once

#include <span>
#include <vector>

#include "physics/touch/paths.hpp"

namespace taut {

// x, y, z and 0, which the compiler adds or compares in one instruction.
using Corner [[gnu::vector_size(16)]] = float;

// A tree of bounds over the paths of all the particles. It is kept from step to step, and built
// anew when it has grown loose; what it finds does not depend on when that was.
class PathTree {
 public:
  // The paths must outlive the searches that follow.
  void fit(const Topology& topology, const Paths& paths);

  [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }

  // Adds the pairs of particles that may have features which touch, and that this node is the
  // smallest to hold. They come in no particular order. It stops soon after there are too many.
  void add_pairs(Index node, std::vector<Pair>& pairs) const;

  // Only a blow-up, or a heap of objects in one place, makes more. Pairing all of their features
  // would take minutes.
  [[nodiscard]] std::size_t most_pairs() const {
    return 200'000 + 16 * std::size_t{nodes_[0].count};
  }

  // The particles that may have a feature which touches a box, in increasing order.
  void find_near(const Bounds& box, std::vector<Index>& particles) const;

 private:
  // Bounds at both ends of the paths. One box round all of them would make every part of a falling
  // cloth overlap every other.
  struct Span {
    Corner start_low{}, start_high{};
    Corner end_low{}, end_high{};
    float reach_squared = 0;
    float margin = 0;  // with room for rounding, so that no pair hangs on the shape of the tree
  };

  struct Node {
    Span span;
    Index first = 0;            // of its packs; a leaf has one
    Index count = 0;            // particles
    Index second = 0;           // child; the first follows its parent. 0 in a leaf.
    Index aloof_in = no_index;  // the one object that it holds, if that does not meet itself
  };

  struct Item {
    glm::vec3 place{0};
    Index particle = 0;
  };

  static Span span_of(const WidePath& path);
  static bool may_meet(const Span& a, const Span& b);

  [[nodiscard]] std::span<const Index> particles_of(const Node& leaf) const {
    return std::span(packs_[leaf.first]).first(leaf.count);
  }

  void split(const Topology& topology, std::span<Item> items);
  double refit();
  void cross(Index a, Index b, std::vector<Pair>& pairs) const;
  void cross_leaves(const Node& a, const Node& b, std::vector<Pair>& pairs) const;
  void collect(Index node, const Span& box, std::vector<Index>& particles) const;

  const WidePath* paths_ = nullptr;
  std::vector<IndexPack> packs_;
  std::vector<Node> nodes_;
  double built_size_ = 0;
};

}  // namespace taut
