#include "physics/collision/pair_finder.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "physics/collision/shapes.hpp"

namespace taut {
namespace {

constexpr int longest_life = 64;  // calls, after which a tree is rebuilt however good it seems

double girth(const Bounds& bounds) {
  const Vec3 size = bounds.high - bounds.low;
  return size.x + size.y + size.z;
}

// A box that is not a number overlaps nothing, and must not spread to those above it in the tree.
Bounds tamed(const Bounds& bounds) {
  return std::isnan(girth(bounds)) ? Bounds{.low = Vec3(infinity), .high = Vec3(-infinity)}
                                   : bounds;
}

}  // namespace

std::span<const Pair> PairFinder::find(std::span<const Bounds> boxes,
                                       std::span<const std::uint8_t> awake) {
  if (boxes.size() < 2) return {};
  // Things move little in a step, so the old tree serves until its boxes have grown slack.
  if (items_.size() != boxes.size() || ++age_ > longest_life ||
      refit(boxes, awake) > 1.2 * built_cost_) {
    rebuild(boxes);
    built_cost_ = refit(boxes, awake);
  }
  found_.clear();
  for (Index i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].second != 0) cross(i + 1, nodes_[i].second);
  }
  sort_pairs(boxes.size());
  return pairs_;
}

void PairFinder::rebuild(std::span<const Bounds> boxes) {
  age_ = 0;
  items_.resize(boxes.size());
  for (Index i = 0; i < boxes.size(); ++i) {
    const Vec3 centre = (boxes[i].low + boxes[i].high) / 2.0;
    items_[i] = {.centre = std::isfinite(length_squared(centre)) ? centre : Vec3(0), .box = i};
  }
  nodes_.clear();
  // A floor or wall would widen every node above it, so the large boxes get a branch of their own.
  const auto size = [&](const Item& item) { return girth(tamed(boxes[item.box])); };
  const auto middle = items_.begin() + std::ssize(items_) / 2;
  std::ranges::nth_element(items_, middle, {}, size);
  const double large = 8 * size(*middle);
  const auto rest = std::partition(middle + 1, items_.end(),
                                   [&](const Item& item) { return size(item) <= large; });
  if (rest == items_.end()) {
    split(items_);
    return;
  }
  nodes_.emplace_back();
  split({items_.begin(), rest});
  nodes_[0].second = static_cast<Index>(nodes_.size());
  split({rest, items_.end()});
}

// Halves the items across the axis along which their centres are spread widest.
void PairFinder::split(std::span<Item> items) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({.box = items.front().box});
  if (items.size() == 1) return;
  Bounds spread{.low = items.front().centre, .high = items.front().centre};
  for (const Item& item : items) {
    spread = {.low = min(spread.low, item.centre), .high = max(spread.high, item.centre)};
  }
  const Vec3 size = spread.high - spread.low;
  int axis = size.x >= size.y ? 0 : 1;
  if (size.z > size[axis]) axis = 2;
  std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                           [axis](const Item& item) { return item.centre[axis]; });
  split(items.first(items.size() / 2));
  nodes_[node].second = static_cast<Index>(nodes_.size());
  split(items.subspan(items.size() / 2));
}

// Returns a measure of how much work the tree makes.
double PairFinder::refit(std::span<const Bounds> boxes, std::span<const std::uint8_t> awake) {
  double cost = 0;
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    if (node.second == 0) {
      node.bounds = tamed(boxes[node.box]);
      node.awake = awake[node.box] != 0;
      continue;
    }
    const Node& first = nodes_[i + 1];
    const Node& second = nodes_[node.second];
    node.bounds = {.low = min(first.bounds.low, second.bounds.low),
                   .high = max(first.bounds.high, second.bounds.high)};
    node.awake = first.awake || second.awake;
    cost += girth(node.bounds);
  }
  return cost;
}

// Finds the pairs with one box under each of two nodes.
void PairFinder::cross(Index first, Index second) {
  const Node& a = nodes_[first];
  const Node& b = nodes_[second];
  if (!(a.awake || b.awake) || !overlap(a.bounds, b.bounds)) return;
  if (a.second == 0 && b.second == 0) {
    found_.push_back({.a = std::min(a.box, b.box), .b = std::max(a.box, b.box)});
  } else if (b.second == 0 || (a.second != 0 && girth(a.bounds) > girth(b.bounds))) {
    cross(first + 1, second);
    cross(a.second, second);
  } else {
    cross(first, second + 1);
    cross(first, b.second);
  }
}

// The order of finding depends on the tree's history, which is no part of a world's state. Two
// counting sorts, by b and then by a, remove it in linear time.
void PairFinder::sort_pairs(std::size_t boxes) {
  for (const auto key : {&Pair::b, &Pair::a}) {
    starts_.assign(boxes + 1, 0);
    for (const Pair& pair : found_) ++starts_[pair.*key + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    pairs_.resize(found_.size());
    for (const Pair& pair : found_) pairs_[starts_[pair.*key]++] = pair;
    pairs_.swap(found_);
  }
  pairs_.swap(found_);
}

}  // namespace taut
