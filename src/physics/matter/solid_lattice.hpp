#pragma once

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

  // Results. A stable substep has stiffness·h² + 2·viscosity·h < 4.
  CellLanes stiffness{};  // 1/s²: a bound on ω²
  CellLanes viscosity{};  // 1/s
  CellLanes energy{};     // J, only when it is measured
  Index first_site = 0;
};

// A cell's forces are scaled down so that its stiffness·h² + 2·viscosity·h is at most this.
inline constexpr double max_cell_stability = 3.6;

// 1/h for such a cell, at three quarters of that limit. Error control takes a step again if it
// needed 15% more substeps, which is still within the limit.
inline double substep_rate(double stiffness, double viscosity) {
  constexpr double target = 0.75 * max_cell_stability;
  return (viscosity + std::sqrt(viscosity * viscosity + target * stiffness)) / target;
}

struct SolidLattice {
  using Field = std::array<std::vector<double>, 3>;

  SolidLattice(const HexMesh& mesh, std::vector<CellBlock> cells, const ElasticMaterial& of);

  // Copies the nodes' values to their sites.
  void load(std::span<const Vec3> values, Field& field) const;
  [[nodiscard]] Vec3 force_on(Index node) const {
    const Index site = sites[node];
    return {force[0][site], force[1][site], force[2][site]};
  }

  // From `position` and `velocity`, finds `force`. To measure is to find the energy instead of
  // viscosity and plastic flow.
  void find_forces(double h, bool measure);

  ElasticMaterial material;
  std::span<const Index> sites;
  std::array<std::size_t, 8> corner_offsets{};
  std::vector<CellBlock> blocks;
  Field position;
  Field velocity;  // only if it has damping
  Field force;
  // What each cell puts on each of its corners, at that corner's site. No two cells share an entry,
  // so they can be solved in any order.
  std::array<Field, 8> corner_force;
};

// The kernels, in solid_kernels.cpp. The second takes sites in multiples of cell_lanes.
void find_corner_forces(SolidLattice& lattice, std::span<CellBlock> blocks, double h, bool measure);
void sum_corner_forces(SolidLattice& lattice, std::size_t begin, std::size_t end);

}  // namespace taut
