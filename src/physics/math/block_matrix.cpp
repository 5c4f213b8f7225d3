#include "physics/math/block_matrix.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>

namespace taut {

bool MinimumDegree::eliminate(std::span<std::vector<Index>> neighbours, std::size_t max_products) {
  const auto enqueue = [&](Index node) {
    heap_.emplace_back(neighbours[node].size(), node);
    std::ranges::push_heap(heap_, std::greater());
  };
  heap_.clear();
  order_.clear();
  ranks_.assign(neighbours.size(), no_index);
  for (Index node = 0; node < neighbours.size(); ++node) enqueue(node);

  std::size_t products = 0;
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, std::greater());
    const auto [degree, node] = heap_.back();
    heap_.pop_back();
    if (ranks_[node] != no_index || degree != neighbours[node].size()) continue;
    products += degree * degree;
    if (products > max_products) return false;

    ranks_[node] = static_cast<Index>(order_.size());
    order_.push_back(node);
    for (const Index other : neighbours[node]) {
      if (other >= neighbours.size()) break;
      merged_.clear();
      std::ranges::set_union(neighbours[other], neighbours[node], std::back_inserter(merged_));
      std::erase(merged_, other);
      std::erase(merged_, node);
      neighbours[other] = merged_;
      enqueue(other);
    }
  }
  return true;
}

std::optional<BlockMatrix> BlockMatrix::with_pattern(std::vector<std::vector<Index>> neighbours,
                                                     Index dense_rows, std::size_t max_products) {
  MinimumDegree elimination;
  if (!elimination.eliminate(neighbours, max_products)) return std::nullopt;

  BlockMatrix matrix;
  matrix.order_ = elimination.order();
  matrix.rank_of_ = elimination.ranks();
  const auto rows = static_cast<Index>(neighbours.size() + dense_rows);
  for (auto row = static_cast<Index>(neighbours.size()); row < rows; ++row) {
    matrix.order_.push_back(row);
    matrix.rank_of_.push_back(row);
    neighbours.emplace_back(rows - row - 1);
    std::iota(neighbours.back().begin(), neighbours.back().end(), row + 1);
  }

  BlockFactors& factors = matrix.factors_;
  factors.earlier_starts.resize(rows + 1);
  for (const Index row : matrix.order_) {
    for (const Index other : neighbours[row]) {
      factors.later.push_back(matrix.rank_of_[other]);
      ++factors.earlier_starts[factors.later.back() + 1];
    }
    matrix.products_ += neighbours[row].size() * neighbours[row].size();
    std::sort(factors.later.begin() + factors.starts.back(), factors.later.end());
    factors.starts.push_back(static_cast<Index>(factors.later.size()));
  }
  std::partial_sum(factors.earlier_starts.begin(), factors.earlier_starts.end(),
                   factors.earlier_starts.begin());
  factors.earlier.resize(factors.later.size());
  factors.coupling_of = factors.earlier_starts;
  for (Index rank = 0; rank < rows; ++rank) {
    for (Index i = factors.starts[rank]; i < factors.starts[rank + 1]; ++i)
      factors.earlier[factors.coupling_of[factors.later[i]]++] = {i, factors.starts[rank + 1]};
  }
  factors.blocks.resize(rows + 2 * factors.later.size() + 1);
  factors.pivots.resize(rows);
  factors.vector.resize(rows);
  return matrix;
}

Index BlockMatrix::block_index(Index row, Index column) const {
  if (row == column) return rank_of_[row];
  const auto [first, second] = std::minmax(rank_of_[row], rank_of_[column]);
  const auto later = factors_.later.begin();
  const auto found =
      std::lower_bound(later + factors_.starts[first], later + factors_.starts[first + 1], second);
  const std::size_t upper = first == rank_of_[row] ? factors_.later.size() : 0;
  return static_cast<Index>(order_.size() + upper + static_cast<std::size_t>(found - later));
}

void BlockMatrix::solve(std::span<Vec3> vector) {
  for (std::size_t rank = 0; rank < order_.size(); ++rank) {
    const Vec3& from = vector[order_[rank]];
    factors_.vector[rank] = {{from.x, from.y, from.z, 0}};
  }
  substitute_blocks(factors_);
  for (std::size_t rank = 0; rank < order_.size(); ++rank) {
    const BlockColumn& from = factors_.vector[rank];
    vector[order_[rank]] = {from[0], from[1], from[2]};
  }
}

}  // namespace taut
