#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/math.hpp"

namespace taut {

struct Pair {
  Index a = 0;  // the lower
  Index b = 0;

  auto operator<=>(const Pair&) const = default;
};

// Finds the boxes that overlap, with a tree of bounds. It allocates only while its lists grow.
class PairFinder {
 public:
  // Every pair that overlaps and has at least one awake (not 0), in order of a and then b. The
  // answer depends on nothing but the arguments, and holds until the next call.
  std::span<const Pair> find(std::span<const Bounds> boxes, std::span<const std::uint8_t> awake);

 private:
  struct Node {
    Bounds bounds;
    Index second = 0;  // child; the first follows its parent. 0 in a leaf.
    Index box = 0;     // of a leaf
    bool awake = false;
  };

  struct Item {
    Vec3 centre{0};
    Index box = 0;
  };

  void rebuild(std::span<const Bounds> boxes);
  void split(std::span<Item> items);
  double refit(std::span<const Bounds> boxes, std::span<const std::uint8_t> awake);
  void cross(Index first, Index second);
  void sort_pairs(std::size_t boxes);

  std::vector<Node> nodes_;
  std::vector<Item> items_;
  double built_cost_ = 0;
  int age_ = 0;  // calls since the tree was built
  std::vector<Pair> found_;
  std::vector<Pair> pairs_;
  std::vector<Index> starts_;
};

}  // namespace taut
