#include "physics/particles/cells.hpp"

#include <bit>

namespace taut {
namespace {

constexpr double least_share = 0.1;  // of its rest volume that a corner keeps

// A corner's three edges span the signed volume V = e₀·(e₁ × e₂). The gradient of V at the far end
// of each edge is the cross product of the other two.
void keep_corner_open(const Substep& substep, Index corner, const std::array<Index, 3>& ends,
                      double least_volume) {
  std::array<Vec3, 3> edges{};
  for (std::size_t i = 0; i < 3; ++i) edges[i] = substep.predicted_between(corner, ends[i]);
  const std::array gradient = {cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                               cross(edges[0], edges[1])};
  const double shortfall = least_volume - dot(edges[0], gradient[0]);
  if (shortfall <= 0) return;

  // V is linear in each end, so moving only the end that has least far to go fixes it exactly.
  // Moving all three along the gradient would shrink a mirrored box instead of turning it back.
  std::size_t nearest = 0;
  for (std::size_t i = 1; i < 3; ++i) {
    if (length_squared(gradient[i]) > length_squared(gradient[nearest])) nearest = i;
  }
  const double yield = (substep.inverse_mass[corner] + substep.inverse_mass[ends[nearest]]) *
                       length_squared(gradient[nearest]);
  if (yield <= 0) return;
  const Vec3 push = gradient[nearest] * (shortfall / yield);
  substep.push(ends[nearest], push);
  substep.push(corner, -push);
}

}  // namespace

void keep_cells_right_way_out(const Substep& substep) {
  for (const Cell& cell : substep.topology.cells) {
    for (Index i = 0; i < 8; ++i) {
      std::array ends = {cell.corners[i ^ 1U], cell.corners[i ^ 2U], cell.corners[i ^ 4U]};
      if (std::popcount(i) % 2 == 1) std::swap(ends[0], ends[1]);  // each step across is a mirror
      keep_corner_open(substep, cell.corners[i], ends, least_share * cell.rest_volume);
    }
  }
}

}  // namespace taut
