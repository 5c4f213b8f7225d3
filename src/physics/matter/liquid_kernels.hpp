#pragma once

#include "physics/matter/liquid_grid.hpp"

namespace taut {

// The sums of smoothed particle hydrodynamics (Monaghan 2005), over the neighbours of one batch. The
// kernel is the cubic spline, which reaches two spacings:
//   W(q) ∝ max(2 - q, 0)³/4 - max(1 - q, 0)³.
// It is scaled so that it sums to 1 over a cubic lattice.

// Four floats for each slot, and for the padding after them.
struct LiquidFields {
  std::vector<ParticleBlock> points;   // x, y and z in spacings; the viscosity over the spacing
  std::vector<ParticleBlock> motions;  // the velocity; the pressure

  static Float4& at(std::vector<ParticleBlock>& field, std::size_t slot) {
    return field[slot / 4].particles[slot % 4];
  }
};

// The share of space that is filled, δᵢ = Σⱼ W. Unlike a sum of masses, it has no jump where two
// liquids meet (Solenthaler and Pajarola 2008).
Lanes<float> sum_fill(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch);

// The force over spacing², of the pressure and of the viscosity (Morris, Fox and Zhu 1997):
//   Σⱼ |W′|/q·((pᵢ + pⱼ)·(xᵢ - xⱼ) + (μᵢ + μⱼ)/spacing·(vⱼ - vᵢ)).
Triple<Lanes<float>> sum_forces(const LiquidGrid& grid, const LiquidFields& fields,
                                std::size_t batch);

}  // namespace taut
