#include <algorithm>

#include "physics/particles/chain.hpp"

namespace taut {
namespace {

// A rope needs one product for each link, a ladder about 25, a net of 12 × 12 knots about 100.
std::size_t affordable_products(std::size_t strands) {
  return 40'000 + 40 * strands;
}

void sort_without_repeats(std::vector<Index>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

// The knots of one group of strands, and which strands meet at each.
class Knots {
 public:
  struct End {
    Index row = 0;
    double sign = 1;  // - for a strand's first end
  };

  Knots(const Strands& graph, std::span<const Index> strands) {
    for (const Index strand : strands) {
      for (const Index end : graph.ends(strand)) sorted.push_back(end);
    }
    sort_without_repeats(sorted);
    ends_at_.resize(sorted.size());
    for (Index row = 0; row < strands.size(); ++row) {
      const auto [a, b] = graph.ends(strands[row]);
      if (graph.moves(a)) ends_at_[place_of(a)].push_back({.row = row, .sign = -1});
      if (graph.moves(b)) ends_at_[place_of(b)].push_back({.row = row, .sign = 1});
    }
  }

  [[nodiscard]] Index place_of(Index knot) const {
    return static_cast<Index>(std::ranges::lower_bound(sorted, knot) - sorted.begin());
  }

  // Strands are coupled where they meet at a knot that can move. Each meets itself, too.
  template <typename Visit>
  void for_each_meeting(const Visit& visit) const {
    for (Index place = 0; place < ends_at_.size(); ++place) {
      for (const End& row : ends_at_[place]) {
        for (const End& column : ends_at_[place]) visit(place, row, column);
      }
    }
  }

  std::vector<Index> sorted;

 private:
  std::vector<std::vector<End>> ends_at_;
};

}  // namespace

std::optional<Chain> Chain::of(const Strands& graph, std::span<const Index> strands,
                               const std::vector<bool>& on_loop) {
  using End = Knots::End;
  if (strands.front() >= graph.links()) return std::nullopt;  // ties alone are no chain
  const Knots knots(graph, strands);
  std::vector<std::vector<Index>> neighbours(strands.size());
  knots.for_each_meeting([&](Index /*place*/, const End& row, const End& column) {
    if (row.row != column.row) neighbours[row.row].push_back(column.row);
  });
  for (std::vector<Index>& list : neighbours) sort_without_repeats(list);
  auto matrix =
      BlockMatrix::with_pattern(std::move(neighbours), affordable_products(strands.size()));
  if (!matrix) return std::nullopt;

  Chain chain(std::move(*matrix));
  const Index particles = chain.particle_count_ = knots.place_of(graph.particles());
  for (Index i = 0; i < particles; ++i) chain.nodes_.push_back({.particle = knots.sorted[i]});
  for (const Index strand : strands) {
    const Index a = knots.place_of(graph.ends(strand)[0]);
    Index b = knots.place_of(graph.ends(strand)[1]);
    if (strand < graph.links()) {
      chain.links_.emplace_back(strand, a, b, on_loop[strand]);
      continue;
    }
    if (b >= particles) {
      b = static_cast<Index>(chain.nodes_.size());
      chain.nodes_.push_back({.particle = no_index});
    }
    chain.ties_.push_back({.id = strand - graph.links(), .a = a, .b = b});
  }
  const auto links = static_cast<Index>(chain.links_.size());
  knots.for_each_meeting([&](Index knot, const End& row, const End& column) {
    const Index place = chain.matrix_.place(row.row, column.row);
    if (knot < particles) {
      chain.meetings_.push_back(
          {.row = row.row, .node = knot, .place = place, .sign = row.sign * column.sign});
    } else {
      chain.body_meetings_.push_back(
          {.tie = row.row - links, .pulling_tie = column.row - links, .place = place});
    }
  });
  chain.responses_.resize(strands.size());
  chain.pulls_.resize(strands.size());
  return chain;
}

}  // namespace taut
