#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "physics/geometry/hex_mesh.hpp"
#include "physics/math/simd.hpp"
#include "physics/matter/elastic_material.hpp"

namespace taut {

// A solid as its SIMD kernels have it. Each coordinate is an array over the whole lattice, so the
// same corner of neighbouring cells is one unaligned load, with no gather. It is in doubles, since
// steel under its own weight has strains of 10⁻⁷.

inline constexpr std::size_t cell_lanes = 8;  // doubles in the widest vector
using CellLanes = std::array<double, cell_lanes>;

// What plastic flow changes in a cell. With its modes m (hex_mesh.hpp), the deformation gradient is
// F = Σ mₖ·gradientₖᵀ over the three uniform modes, and an hourglass mode is m - Σ mₖ·hourglassₖ
// from rest.
template <typename Real>
struct RestShape {
  std::array<Triple<Real>, 3> gradient{};
  std::array<Triple<Real>, 4> hourglass{};
};

// The cells at consecutive sites of the lattice. A site with none has no volume.
struct alignas(64) CellBlock {
  RestShape<CellLanes> rest;
  CellLanes volume{};                       // m³
  std::array<CellLanes, 4> inverse_side{};  // 1/m: of the longest side that a mode varies along
};

// Where a block is in the lattice.
struct BlockSite {
  Index first_site = 0;
  // An earlier block that was built alike, or itself. Most of a lattice is a few blocks repeated,
  // and to read only those keeps them in the cache.
  Index twin = 0;
  bool is_affine = false;  // its cells were built as parallelepipeds, so rest.hourglass is zero
};

// The greatest of some cells. A stable substep has stiffness·h² + 2·viscosity·h < 4.
struct CellRates {
  double stiffness = 0;  // 1/s²: a bound on ω²
  double viscosity = 0;  // 1/s

  void include(const CellRates& other) {
    stiffness = std::max(stiffness, other.stiffness);
    viscosity = std::max(viscosity, other.viscosity);
  }
};

// A cell's forces are scaled down so that its stiffness·h² + 2·viscosity·h is at most this.
inline constexpr double max_cell_stability = 3.6;

// 1/h for such a cell, at three quarters of that limit. Error control takes a step again if it
// needed 15% more substeps, which is still within the limit.
inline double substep_rate(const CellRates& rates) {
  const auto [stiffness, viscosity] = rates;
  constexpr double target = 0.75 * max_cell_stability;
  return (viscosity + std::sqrt(viscosity * viscosity + target * stiffness)) / target;
}

struct SolidLattice {
  using Field = std::array<std::vector<double>, 3>;

  SolidLattice(const HexMesh& mesh, std::vector<CellBlock> cells, std::span<const BlockSite> places,
               const ElasticMaterial& of);

  // Copies the nodes' values to their sites.
  void load(std::span<const Vec3> values, Field& field) const;
  [[nodiscard]] Vec3 force_on(Index node) const {
    const Index site = sites[node];
    const auto& [low, high] = force;
    return {low[0][site] + high[0][site], low[1][site] + high[1][site],
            low[2][site] + high[2][site]};
  }

  // From `position` and `velocity`, finds `force`. To measure is to find `energy` instead of
  // viscosity and plastic flow.
  CellRates find_forces(double h, bool measure);

  ElasticMaterial material;
  std::span<const Index> sites;
  std::array<std::size_t, 8> corner_offsets{};
  std::vector<CellBlock> blocks;
  std::span<const BlockSite> block_sites;
  bool is_as_built = true;  // so that `twin` and `is_affine` hold
  Field position;
  Field velocity;  // only if it has damping
  // From the cells that a site is a low corner of along x, and a high one. Apart, the neighbours in
  // a vector never add to the same entry, so each sum has one order at any vector width.
  std::array<Field, 2> force;
  std::vector<CellLanes> energy;  // J, for each block

  // Consecutive blocks that span more sites than a cell does. So the even slabs share no site, nor
  // do the odd ones.
  struct Slab {
    std::size_t begin = 0;
    std::size_t end = 0;
    CellRates rates;
  };
  std::vector<Slab> slabs;
};

// The kernel, in solid_kernels.cpp. It adds to the lattice's forces.
void add_cell_forces(SolidLattice& lattice, SolidLattice::Slab& slab, double h, bool measure);

}  // namespace taut
