#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/geometry/quickhull.hpp"
#include "physics/geometry/shapes.hpp"

namespace taut {

// The space between a concave shape and its convex hull, as a grid of cells. A flood fill from the
// openings that are under water tells which of it is dry, as the inside of a boat is.
//
// A flooded cell stays so until it is above the level. To empty it any lower would take the work
// ρ·g·V·depth, which nothing supplies. So flooding loses energy, and draining neither gains nor
// loses any. No air is trapped in a hollow that is upside down.
class Hollows {
 public:
  Hollows(const Shape& shape, const Polytope& hull);

  // Of the hollows below a level.
  struct DryPart {
    double fraction = 0;
    Vec3 shift{0};  // from the centre of them all to that of the dry ones
  };
  using Flooded = std::vector<std::uint8_t>;  // a flag for each cell

  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }

  // Brings `flooded` up to date. The level is `depth` along the unit vector `up`, in the shape's
  // axes.
  DryPart flood(const Vec3& up, double depth, Flooded& flooded) const;

 private:
  static constexpr Index sealed = no_index;
  static constexpr Index open = no_index - 1;

  struct Cell {
    Vec3 centre{0};  // in the grid's axes
    Vec3 size{0};
    // Toward -x, +x, -y and so on: a cell, or `sealed` by a wall however thin, or `open`.
    std::array<Index, 6> neighbours{};
    std::array<float, 6> steps{};  // m to each, along its axis
  };

  Quat axes_;  // of the grid, in the shape's
  std::vector<Cell> cells_;
  mutable std::vector<double> submerged_;  // these two are scratch space
  mutable std::vector<Index> stack_;
};

}  // namespace taut
