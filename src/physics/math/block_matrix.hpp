#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "physics/math/math.hpp"

namespace taut {

// Minimum-degree ordering for sparse Gaussian elimination (Tinney and Walker 1967). Eliminating a
// node couples all its remaining neighbours with each other (fill-in), so the node with the fewest
// goes next. A tree then has no fill-in, and a loop has one edge of it for each node.
class MinimumDegree {
 public:
  // `neighbours[i]` lists the neighbours of node i in increasing order. An entry past the last node
  // counts as a neighbour, but is never eliminated. On return, each list holds the neighbours that
  // its node had when it was eliminated.
  //
  // Returns false, and stops, once the squares of those lists' sizes add up to over `max_products`.
  bool eliminate(std::span<std::vector<Index>> neighbours, std::size_t max_products);

  [[nodiscard]] const std::vector<Index>& order() const { return order_; }  // the node of each rank
  [[nodiscard]] const std::vector<Index>& ranks() const { return ranks_; }  // the rank of each node

 private:
  std::vector<Index> order_;
  std::vector<Index> ranks_;
  std::vector<std::pair<std::size_t, Index>> heap_;  // a degree that a node once had, and the node
  std::vector<Index> merged_;
};

// A vector or a column, padded to fill a SIMD register.
struct alignas(32) BlockColumn : std::array<double, 4> {};
using Block = std::array<BlockColumn, 3>;

// A diagonal block as L·U, with its rows and columns both taken in `order`. Its explicit inverse
// would not do: a stiff link makes its condition number 10⁸, and an inverse squares that.
struct BlockPivot {
  std::array<std::uint8_t, 3> order{};
  std::array<double, 3> inverse_diagonal{};  // of U
  std::array<double, 3> lower{};             // L₁₀, L₂₀, L₂₁
  std::array<double, 3> upper{};             // U₀₁, U₀₂, U₁₂
};

// The storage of a BlockMatrix. Rows are numbered by their rank in the elimination. A coupling is a
// pair of blocks between a row and a later one.
struct BlockFactors {
  std::vector<Index> starts{0};  // for each row, its first coupling
  std::vector<Index> later;      // for each coupling, the later row; increasing within a row
  // The couplings by their later row: where each row's list starts, the coupling, and the end of
  // the couplings of its earlier row.
  std::vector<Index> earlier_starts;
  std::vector<std::array<Index, 2>> earlier;

  // The diagonal blocks; the couplings' lower blocks; their upper ones, transposed; and a spare.
  std::vector<Block> blocks;
  std::vector<BlockPivot> pivots;
  std::vector<Index> coupling_of;  // scratch space, for each row
  std::vector<BlockColumn> vector;
};

// The kernels, in block_kernels.cpp. The second solves in place, in `factors.vector`.
void factorise_blocks(BlockFactors& factors);
void substitute_blocks(BlockFactors& factors);

// A sparse square matrix of 3 × 3 blocks, solved by LU factorisation with no pivoting between
// blocks. Its pattern is symmetric and fixed; its values need be neither. Rows go in minimum-degree
// order, so a rope or a tree costs linear time (as in Baraff 1996), and a sheet of n rows n^1.5.
class BlockMatrix {
 public:
  // `neighbours[i]` lists the other columns that row i has, in increasing order. They may include
  // `dense_rows` further rows, which are eliminated last. Returns nothing if a factorisation would
  // take more than `max_products` products of blocks.
  static std::optional<BlockMatrix> with_pattern(std::vector<std::vector<Index>> neighbours,
                                                 Index dense_rows, std::size_t max_products);

  // Where a block of the pattern is kept, and a place whose contents are ignored.
  [[nodiscard]] Index block_index(Index row, Index column) const;
  [[nodiscard]] Index spare_index() const { return static_cast<Index>(factors_.blocks.size() - 1); }

  [[nodiscard]] std::size_t products() const { return products_; }

  void clear() { std::ranges::fill(factors_.blocks, Block{}); }
  void add(Index index, const Mat3& block) {
    const bool transposed = index >= order_.size() + factors_.later.size();
    for (int column = 0; column < 3; ++column) {
      for (int row = 0; row < 3; ++row)
        factors_.blocks[index][column][row] += transposed ? block[row][column] : block[column][row];
    }
  }

  // Overwrites the blocks with their factors, which then serve any number of solves.
  void factorise() { factorise_blocks(factors_); }
  // Replaces the right-hand side with the solution.
  void solve(std::span<Vec3> vector);

 private:
  std::vector<Index> order_;    // the row of each rank in the elimination
  std::vector<Index> rank_of_;  // the rank of each row
  std::size_t products_ = 0;
  BlockFactors factors_;
};

}  // namespace taut
