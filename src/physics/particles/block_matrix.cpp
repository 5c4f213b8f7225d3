#include "physics/particles/block_matrix.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <iterator>
#include <queue>

namespace taut {

std::optional<BlockMatrix> BlockMatrix::with_pattern(std::vector<std::vector<Index>> neighbours,
                                                     std::size_t max_products) {
  const auto rows = static_cast<Index>(neighbours.size());
  using Candidate = std::pair<std::size_t, Index>;  // how many neighbours a row had, and the row
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
  for (Index row = 0; row < rows; ++row) queue.emplace(neighbours[row].size(), row);

  BlockMatrix matrix;
  matrix.turn_of_.assign(rows, no_index);
  std::size_t products = 0;
  std::vector<Index> merged;
  while (!queue.empty()) {
    const auto [count, row] = queue.top();
    queue.pop();
    if (matrix.turn_of_[row] != no_index || count != neighbours[row].size()) continue;
    products += count * count;
    if (products > max_products) return std::nullopt;

    matrix.turn_of_[row] = static_cast<Index>(matrix.order_.size());
    matrix.order_.push_back(row);
    for (const Index other : neighbours[row]) {
      const auto upper = static_cast<Index>(rows + 2 * matrix.couplings_.size());
      matrix.couplings_.push_back({.other = other, .upper = upper});
      merged.clear();
      std::ranges::set_union(neighbours[other], neighbours[row], std::back_inserter(merged));
      std::erase(merged, other);
      std::erase(merged, row);
      neighbours[other] = merged;
      queue.emplace(merged.size(), other);
    }
    matrix.starts_.push_back(static_cast<Index>(matrix.couplings_.size()));
  }
  matrix.blocks_.resize(rows + 2 * matrix.couplings_.size());
  matrix.plan_updates();
  return matrix;
}

void BlockMatrix::plan_updates() {
  for (std::size_t turn = 0; turn < order_.size(); ++turn) {
    for (const Coupling& row : couplings(turn)) {
      for (const Coupling& column : couplings(turn))
        updates_.push_back(place(row.other, column.other));
    }
  }
}

Index BlockMatrix::place(Index row, Index column) const {
  if (row == column) return row;
  const bool upper = turn_of_[row] < turn_of_[column];
  const std::span<const Coupling> later = couplings(turn_of_[upper ? row : column]);
  const auto found = std::ranges::lower_bound(later, upper ? column : row, {}, &Coupling::other);
  return found->upper + (upper ? 0 : 1);
}

void BlockMatrix::clear_off_diagonal() {
  std::ranges::fill(std::span(blocks_).subspan(order_.size()), Mat3(0));
}

void BlockMatrix::solve(std::span<Vec3> vector) {
  const Index* update = updates_.data();
  for (std::size_t turn = 0; turn < order_.size(); ++turn) {
    const Index pivot = order_[turn];
    const std::span<const Coupling> later = couplings(turn);
    const Mat3 inverse_pivot = inverse(blocks_[pivot]);
    vector[pivot] = inverse_pivot * vector[pivot];
    for (const Coupling& column : later) {
      blocks_[column.upper] = inverse_pivot * blocks_[column.upper];
    }
    for (const Coupling& row : later) {
      const Mat3& lower = blocks_[row.upper + 1];
      vector[row.other] -= lower * vector[pivot];
      for (const Coupling& column : later) blocks_[*update++] -= lower * blocks_[column.upper];
    }
  }
  for (std::size_t turn = order_.size(); turn-- > 0;) {
    for (const Coupling& column : couplings(turn)) {
      vector[order_[turn]] -= blocks_[column.upper] * vector[column.other];
    }
  }
}

}  // namespace taut
