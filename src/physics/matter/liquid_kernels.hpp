#pragma once

#include "physics/matter/liquid_grid.hpp"

namespace taut {

// The sums of smoothed particle hydrodynamics (Monaghan 2005), over the neighbours of one batch.
// The kernel is the quartic spline (Price 2012), which reaches R = 2.35 spacings:
//   W(q) ∝ max(R - q, 0)⁴ - 5·max(0.6·R - q, 0)⁴ + 10·max(0.2·R - q, 0)⁴.
// It is scaled so that it sums to 1 over a cubic lattice. At that radius the sum hardly depends on
// how the particles are packed. With the usual cubic spline it does, so that under a pressure p
// they resist shear with a modulus of about p/20, and a tank sloshes 10% too fast.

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
struct LiquidForces {
  Triple<Lanes<float>> force{};
  // The mean of (pᵢ + pⱼ)/2, with the same weights. A pressure that alternates from one particle to
  // the next gives no force, and this leaves it out.
  Lanes<float> pressure{};
};
LiquidForces sum_forces(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch);

}  // namespace taut
