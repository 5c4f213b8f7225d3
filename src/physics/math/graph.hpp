#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "physics/math/math.hpp"

namespace taut {

// A list of indices for each of many owners, all in one array (compressed sparse row form).
class CompressedAdjacency {
 public:
  // `entries(add)` must call add(owner, item) for every entry. It is called twice.
  template <typename Entries>
  void build(std::size_t owners, const Entries& entries) {
    starts_.assign(owners + 2, 0);
    entries([&](Index owner, Index /*item*/) { ++starts_[owner + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    entries([&](Index owner, Index item) { items_[starts_[owner + 1]++] = item; });
  }

  [[nodiscard]] std::span<const Index> operator[](Index owner) const {
    return {items_.data() + starts_[owner], items_.data() + starts_[owner + 1]};
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 2; }  // of owners, once built

  // All the lists, one after another.
  [[nodiscard]] std::vector<Index> flattened() && {
    items_.resize(starts_.back());
    return std::move(items_);
  }

  // Sorts each list, and drops its repeats.
  void sort_unique() {
    auto out = items_.begin();
    auto begin = items_.begin();
    for (std::size_t owner = 1; owner < starts_.size(); ++owner) {
      const auto end = items_.begin() + starts_[owner];
      std::sort(begin, end);
      const auto kept = std::unique(begin, end);
      out = out == begin ? kept : std::copy(begin, kept, out);
      begin = end;
      starts_[owner] = static_cast<Index>(out - items_.begin());
    }
  }

 private:
  std::vector<Index> starts_;
  std::vector<Index> items_;
};

// Union-find with path halving. A set's root is its lowest member, whatever the order of joins.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) { reset(count); }

  void reset(std::size_t count) {
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), Index{0});
  }

  Index find(Index member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<Index> parent_;
};

// Greedy graph colouring: each constraint takes the lowest colour that none of its particles or
// bodies has yet. The constraints of a colour can then be solved in any order, or all at once, with
// the same result.
class GreedyColouring {
 public:
  static constexpr Index max_colours = 64;

  explicit GreedyColouring(std::size_t vertices = 0) : used_(vertices) {}
  void reset(std::size_t vertices) { used_.assign(vertices, 0); }

  // From `first` on; max_colours if all are taken.
  [[nodiscard]] Index lowest_free(std::span<const Index> vertices, Index first = 0) const {
    std::uint64_t used = 0;
    for (const Index i : vertices) used |= used_[i];
    return first + static_cast<Index>(std::countr_one(used >> first));
  }

  void take(std::span<const Index> vertices, Index colour) {
    for (const Index i : vertices) used_[i] |= std::uint64_t{1} << colour;
  }

  void release(std::span<const Index> vertices, Index colour) {
    for (const Index i : vertices) used_[i] &= ~(std::uint64_t{1} << colour);
  }

  // Takes the lowest free colour, unless that is max_colours, and returns it.
  Index add(std::span<const Index> vertices) {
    const Index colour = lowest_free(vertices);
    if (colour < max_colours) take(vertices, colour);
    return colour;
  }

 private:
  std::vector<std::uint64_t> used_;  // for each vertex, a bit for each colour
};

}  // namespace taut
