#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <utility>
#include <vector>

#include "physics/math/math.hpp"
#include "platform/parallel.hpp"

namespace taut {

struct Pair {
  Index a = 0;  // the lower
  Index b = 0;

  auto operator<=>(const Pair&) const = default;
};

// A bounding volume hierarchy (Ericson 2005), built top-down by median split, and refitted as its
// items move. `merged(a, b)` must give the Volume that holds two. It allocates only while it grows.
template <typename Volume, Index leaf_size>
class Bvh {
 public:
  // Each node is followed by those under it.
  struct Node {
    Volume bounds;
    Index first = 0;  // of its items, in the order of the leaves
    Index count = 0;
    Index escape = 0;  // the next node that is not under it

    [[nodiscard]] bool is_leaf() const { return count <= leaf_size; }
  };

  struct Item {
    Vec3 centre{0};  // NaN cannot be sorted
    Index index = 0;
  };

  // Reorders the items. The root parts them at `first_split`,
  // if that is given. The nodes have no bounds until refit().
  void build(std::span<Item> items, Index first_split = 0) {
    nodes_.clear();
    if (!items.empty()) split(items, 0, first_split);
    // A SIMD kernel may read the last leaf as if it were full.
    order_.assign(items.size() + leaf_size - 1, 0);
    std::ranges::transform(items, order_.begin(), &Item::index);
  }

  // `bounds_of(leaf)` may be called on any thread.
  template <typename BoundsOf>
  void refit(const BoundsOf& bounds_of) {
    parallel_each(nodes_.size(), 256, [&](std::size_t i) {
      if (nodes_[i].is_leaf()) nodes_[i].bounds = bounds_of(nodes_[i]);
    });
    for (auto i = static_cast<Index>(nodes_.size()); i-- > 0;) {
      if (nodes_[i].is_leaf()) continue;
      nodes_[i].bounds = merged(nodes_[i + 1].bounds, nodes_[second_child(i)].bounds);
    }
  }

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] Index second_child(Index node) const { return nodes_[node + 1].escape; }
  [[nodiscard]] std::span<const Index> items_of(const Node& node) const {
    return std::span(order_).subspan(node.first, node.count);
  }

  // Calls visit(item) in each leaf whose bounds, and all above them, pass `test`.
  template <typename Test, typename Visit>
  void query(const Test& test, const Visit& visit) const {
    for (Index i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool passes = test(node.bounds);
      if (passes && node.is_leaf()) {
        for (const Index item : items_of(node)) visit(item);
      }
      i = passes ? i + 1 : node.escape;
    }
  }

  // Calls visit(leaf, leaf) for the pairs whose lowest common ancestor is `node`, and whose bounds,
  // and all above them, pass `test`. A leaf is paired with itself.
  template <typename Test, typename Visit>
  void query_pairs(Index node, const Test& test, const Visit& visit) const {
    const Node& here = nodes_[node];
    here.is_leaf() ? visit(here, here)
                   : descend(&here + 1, &nodes_[second_child(node)], test, visit);
  }

 private:
  void split(std::span<Item> items, Index first, Index half) {
    const std::size_t node = nodes_.size();
    const auto count = static_cast<Index>(items.size());
    nodes_.push_back({.first = first, .count = count});
    if (count > leaf_size) {
      if (half == 0) half = partition(items);
      split(items.first(half), first, 0);
      split(items.subspan(half), first + half, 0);
    }
    nodes_[node].escape = static_cast<Index>(nodes_.size());
  }

  // Halves the items across the widest spread of their centres, so that the leaves are full. Ties
  // go by index, so the leaves do not depend on the standard library.
  static Index partition(std::span<Item> items) {
    Aabb spread{items[0].centre, items[0].centre};
    for (const Item& item : items) spread = merged(spread, {item.centre, item.centre});
    const int axis = greatest_axis(spread.high - spread.low);
    const Index half =
        static_cast<Index>(items.size() + leaf_size - 1) / (2 * leaf_size) * leaf_size;
    std::ranges::nth_element(items, items.begin() + half, [axis](const Item& a, const Item& b) {
      return a.centre[axis] != b.centre[axis] ? a.centre[axis] < b.centre[axis] : a.index < b.index;
    });
    return half;
  }

  // Into the node that has more items.
  template <typename Test, typename Visit>
  void descend(const Node* a, const Node* b, const Test& test, const Visit& visit) const {
    if (a->count < b->count) std::swap(a, b);
    if (!test(a->bounds, b->bounds)) return;
    if (a->is_leaf()) {
      visit(*a, *b);
      return;
    }
    descend(a + 1, b, test, visit);
    descend(&nodes_[a[1].escape], b, test, visit);
  }

  std::vector<Node> nodes_;
  std::vector<Index> order_;  // the items' indices, leaf by leaf
};

}  // namespace taut
