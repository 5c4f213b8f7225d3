// Hexahedra with one point of integration and hourglass control (Flanagan and Belytschko 1981).
// They lock neither in bending nor as ν nears ½. docs/theory/solids.md derives what is here.

#include <utility>

#include "physics/matter/solid_lattice.hpp"

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/matter/solid_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {
namespace {

using CellTag = hn::CappedTag<double, cell_lanes>;
using Real = hn::Vec<CellTag>;
using Vector = Triple<Real>;
using Matrix = std::array<Vector, 3>;  // columns
using Modes = std::array<Vector, 8>;

HWY_INLINE Real real(double value) {
  return hn::Set(CellTag(), value);
}
HWY_INLINE Real read(const double& first) {
  return hn::LoadU(CellTag(), &first);
}
HWY_INLINE void write(Real value, double& first) {
  hn::StoreU(value, CellTag(), &first);
}
HWY_INLINE Vector read(const Triple<CellLanes>& vectors, std::size_t lane) {
  return {read(vectors.x[lane]), read(vectors.y[lane]), read(vectors.z[lane])};
}
HWY_INLINE void write(const Vector& value, Triple<CellLanes>& vectors, std::size_t lane) {
  write(value.x, vectors.x[lane]);
  write(value.y, vectors.y[lane]);
  write(value.z, vectors.z[lane]);
}

HWY_INLINE Vector times(const Matrix& m, const Vector& v) {
  return v.x * m[0] + v.y * m[1] + v.z * m[2];
}
HWY_INLINE Matrix times(const Matrix& a, const Matrix& b) {
  return {times(a, b[0]), times(a, b[1]), times(a, b[2])};
}
HWY_INLINE Matrix transposed(const Matrix& m) {
  return {{{m[0].x, m[1].x, m[2].x}, {m[0].y, m[1].y, m[2].y}, {m[0].z, m[1].z, m[2].z}}};
}
HWY_INLINE Matrix cofactors(const Matrix& m) {
  return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
}
HWY_INLINE Real squared_norm(const Matrix& m) {
  return dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]);
}
HWY_INLINE Real trace(const Matrix& m) {
  return m[0].x + m[1].y + m[2].z;
}
// a·m + b·I
HWY_INLINE Matrix shifted(Real a, const Matrix& m, Real b) {
  Matrix result{a * m[0], a * m[1], a * m[2]};
  result[0].x = result[0].x + b;
  result[1].y = result[1].y + b;
  result[2].z = result[2].z + b;
  return result;
}
HWY_INLINE Matrix deviator(const Matrix& m) {
  return shifted(real(1), m, real(-1.0 / 3) * trace(m));
}
// mᵀ·m
HWY_INLINE Matrix gram(const Matrix& m) {
  const Real xy = dot(m[0], m[1]);
  const Real xz = dot(m[0], m[2]);
  const Real yz = dot(m[1], m[2]);
  return {{{dot(m[0], m[0]), xy, xz}, {xy, dot(m[1], m[1]), yz}, {xz, yz, dot(m[2], m[2])}}};
}
// Gershgorin's bound.
HWY_INLINE Real row_sum(const Vector& row) {
  return hn::Abs(row.x) + hn::Abs(row.y) + hn::Abs(row.z);
}
HWY_INLINE Real max_eigenvalue(const Matrix& symmetric) {
  return hn::Max(hn::Max(row_sum(symmetric[0]), row_sum(symmetric[1])), row_sum(symmetric[2]));
}

// One stage of the Walsh–Hadamard transform, or of its transpose, which takes the forces on the
// modes to those on the corners.
template <std::size_t bit, bool to_corners>
HWY_INLINE void butterflies(Modes& m) {
  HWY_UNROLL(4)
  for (std::size_t k = 0; k < 4; ++k) {
    const std::size_t i = k / bit * 2 * bit + k % bit;
    const Vector sum = m[i] + m[i + bit];
    const Vector difference = to_corners ? m[i] - m[i + bit] : m[i + bit] - m[i];
    m[i] = to_corners ? difference : sum;
    m[i + bit] = to_corners ? sum : difference;
  }
}

// A deformation, or its rate.
struct Deformation {
  Matrix uniform;   // modes
  Matrix gradient;  // F
  std::array<Vector, 4> hourglass;
};

// A material's constants, found once for many cells.
struct Moduli {
  explicit Moduli(const ElasticMaterial& of)
      : shear(of.shear_modulus()),
        bulk(of.lame() + shear),
        per_mass(64 / of.density),
        bending(of.young / 48) {}

  double shear;  // μ
  double bulk;   // λ + μ
  double per_mass;
  double bending;
};

HWY_INLINE Matrix gradients_of(const CellBlock& block, std::size_t lane) {
  return {read(block.rest.gradient[0], lane), read(block.rest.gradient[1], lane),
          read(block.rest.gradient[2], lane)};
}

// What follows from a block's rest gradients G alone.
struct RestTerms {
  CellLanes determinant{};
  CellLanes sharpness{};  // a bound on the eigenvalues of Gᵀ·G

  HWY_INLINE void find(const CellBlock& block) {
    for (std::size_t lane = 0; lane < cell_lanes; lane += hn::Lanes(CellTag())) {
      const Matrix gradients = gradients_of(block, lane);
      write(dot(gradients[0], cross(gradients[1], gradients[2])), determinant[lane]);
      write(max_eigenvalue(gram(gradients)), sharpness[lane]);
    }
  }
};

// The cells in the lanes of one vector.
class Cells {
 public:
  HWY_INLINE Cells(SolidLattice& lattice, CellBlock& block, std::size_t index, std::size_t lane)
      : lattice_(lattice),
        block_(block),
        index_(index),
        lane_(lane),
        site_(lattice.block_sites[index].first_site + lane),
        is_affine_(lattice.is_as_built && lattice.block_sites[index].is_affine),
        gradients_(gradients_of(block, lane)),
        now_(deformation_in(lattice.position)),
        cauchy_green_(gram(now_.gradient)) {}

  // The stable neo-Hookean energy (Smith, de Goes and Kim 2018) for each m³ is
  //   Ψ = μ/2·(|F|² - 3) - μ·(J - 1) + (λ + μ)/2·(J - 1)² + 2μ·max(1 - J, 0)⁴,   where J = det F,
  // so its stress is P = μ·F + p·cof F, where p = ∂Ψ/∂J. The last term is ours: without it, a cell
  // of small λ that is crushed to a point has no more energy than at rest.
  // With the uniform modes U, F = U·Gᵀ. Their forces are -V·P·G, where cof F·G = det G·cof U.
  HWY_INLINE void find_forces(const Moduli& moduli, const RestTerms& rest, double h, bool measure,
                              Real& max_stiffness, Real& max_viscosity) {
    const ElasticMaterial& material = lattice_.material;
    const Real mu = real(moduli.shear);
    const Real bulk = real(moduli.bulk);
    const Matrix cofactor = cofactors(now_.uniform);
    const Real determinant = read(rest.determinant[lane_]);
    const Real growth = determinant * dot(now_.uniform[0], cofactor[0]) - real(1);
    const Real crush = hn::Max(hn::Neg(growth), real(0));
    const Real crush_term = mu * crush * crush;
    const Real pressure = bulk * growth - mu - real(8) * crush_term * crush;
    Matrix stress{mu * now_.gradient[0], mu * now_.gradient[1],
                  mu * now_.gradient[2]};  // but for p

    // Its highest frequency, from the norm of ∂²Ψ/∂F². At rest, ω² = 4·(3λ + 2μ)/(ρ·side²).
    const Real per_mass = real(moduli.per_mass);
    const Real sharpness = per_mass * read(rest.sharpness[lane_]);
    const Real stretch_squared = max_eigenvalue(cauchy_green_);
    const Real stiffness = sharpness * (mu + hn::Abs(pressure) * hn::Sqrt(stretch_squared)) +
                           per_mass * (bulk - mu + real(24) * crush_term) *
                               (determinant * determinant * squared_norm(cofactor));
    const Real viscosity = real(2 * material.damping) * mu * sharpness * stretch_squared;
    max_stiffness = hn::IfThenElse(stiffness > max_stiffness, stiffness, max_stiffness);
    max_viscosity = hn::IfThenElse(viscosity > max_viscosity, viscosity, max_viscosity);
    const Real limit = real(max_cell_stability);
    const Real volume = read(block_.volume[lane_]) * limit /
                        hn::Max(real(h * h) * stiffness + real(2 * h) * viscosity, limit);

    // An hourglass mode is as stiff as the bending that it stands for: k = 4·E·V/(3·side²).
    std::array<Vector, 4> hourglass_stress{};
    Real hourglass_energy = real(0);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      const Real inverse_side = read(block_.inverse_side[i][lane_]);
      hourglass_stress[i] = real(moduli.bending) * inverse_side * inverse_side * now_.hourglass[i];
      hourglass_energy = hourglass_energy + real(0.5) * dot(hourglass_stress[i], now_.hourglass[i]);
    }
    if (measure) {
      const Real density = mu * (real(0.5) * (trace(cauchy_green_) - real(3)) - growth) +
                           real(0.5) * bulk * growth * growth +
                           real(2) * crush_term * crush * crush;
      write(volume * (density + hourglass_energy), lattice_.energy[index_][lane_]);
    } else if (material.damping > 0) {
      add_viscosity(moduli, stress, hourglass_stress, hourglass_energy);
    }
    Matrix uniform = times(stress, gradients_);
    HWY_UNROLL(3)
    for (std::size_t k = 0; k < 3; ++k) uniform[k] += (pressure * determinant) * cofactor[k];
    add_forces(uniform, hourglass_stress, volume);
  }

  // Perfect plasticity by radial return (Wilkins 1964). The von Mises stress is √(3/2)·μ·|dev C|.
  // If a fraction γ of it is past the yield stress, the rest shape takes up that fraction of the
  // shear:
  //   F ← F·(I - γ·dev C/(2·tr C/3)),   scaled to keep its volume.
  HWY_INLINE void flow() const {
    const ElasticMaterial& material = lattice_.material;
    const Matrix shear = deviator(cauchy_green_);
    const Real size = hn::Sqrt(real(1.5) * squared_norm(shear));
    const Real allowed = real(material.yield_stress / material.shear_modulus());
    const Real excess = hn::Min(size - hn::Min(size, allowed), real(0.1) * trace(cauchy_green_));
    const Real rate = real(-1.5) * excess / (size * trace(cauchy_green_) + real(1e-100));
    const Matrix step = shifted(rate, shear, real(1));
    const Real growth = dot(step[0], cross(step[1], step[2])) - real(1);
    const Real scale = real(1) - growth * (real(1.0 / 3) - real(2.0 / 9) * growth);
    HWY_UNROLL(3)
    for (std::size_t k = 0; k < 3; ++k)
      write(scale * times(step, gradients_[k]), block_.rest.gradient[k], lane_);

    // A mode q bends the cell to a strain of q/(4·side) at its faces. A rectangular section is all
    // plastic at 3/2 of the yield strain. A crushed cell has no axes to keep a bend in.
    const Matrix inverse_rows = cofactors(now_.uniform);
    const Real determinant = dot(now_.uniform[0], inverse_rows[0]);
    const auto is_whole =
        dot(now_.gradient[0], cross(now_.gradient[1], now_.gradient[2])) > real(0.2);
    const Real inverse = hn::IfThenElseZero(is_whole, real(1) / determinant);
    const Real max_bend = real(6 * material.yield_stress / material.young);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      const Vector& mode = now_.hourglass[i];
      const Real bend = hn::Sqrt(dot(mode, mode)) * read(block_.inverse_side[i][lane_]);
      const Real past = real(1) - max_bend / hn::Max(bend, max_bend);
      write(read(block_.rest.hourglass[i], lane_) +
                (past * inverse) * times(transposed(inverse_rows), mode),
            block_.rest.hourglass[i], lane_);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Deformation deformation_in(const SolidLattice::Field& field) const {
    Modes m{};
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t site = site_ + lattice_.corner_offsets[i];
      m[i] = {read(field[0][site]), read(field[1][site]), read(field[2][site])};
    }
    butterflies<1, false>(m);
    butterflies<2, false>(m);
    butterflies<4, false>(m);
    Deformation result{};
    result.uniform = {m[1], m[2], m[4]};
    result.gradient = times(result.uniform, transposed(gradients_));
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      result.hourglass[i] = m[hourglass_modes[i]];
      if (!is_affine_)
        result.hourglass[i] -= times(result.uniform, read(block_.rest.hourglass[i], lane_));
    }
    return result;
  }

  // Shear viscosity: P += F·μ·τ·dev(Ċ), with C = Fᵀ·F. The hourglass modes are damped by the rate
  // of their energy. Rotation changes neither, so it keeps its speed.
  HWY_INLINE void add_viscosity(const Moduli& moduli, Matrix& stress,
                                std::array<Vector, 4>& hourglass_stress,
                                Real hourglass_energy) const {
    const ElasticMaterial& material = lattice_.material;
    const Deformation rate = deformation_in(lattice_.velocity);
    const Matrix half = times(transposed(now_.gradient), rate.gradient);
    const Matrix other = transposed(half);
    const Matrix viscous = times(
        now_.gradient, deviator({half[0] + other[0], half[1] + other[1], half[2] + other[2]}));
    HWY_UNROLL(3)
    for (std::size_t k = 0; k < 3; ++k)
      stress[k] += real(moduli.shear * material.damping) * viscous[k];
    Real power = real(0);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) power = power + dot(hourglass_stress[i], rate.hourglass[i]);
    const Real factor =
        real(1) + real(material.damping / 2) * power / (hourglass_energy + real(1e-100));
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) hourglass_stress[i] = factor * hourglass_stress[i];
  }

  HWY_INLINE void add_forces(Matrix& uniform, const std::array<Vector, 4>& hourglass_stress,
                             Real volume) const {
    const Real scale = hn::Neg(volume);
    Modes m{};
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      m[hourglass_modes[i]] = scale * hourglass_stress[i];
      if (is_affine_) continue;
      const Vector share = read(block_.rest.hourglass[i], lane_);
      uniform[0] -= share.x * hourglass_stress[i];
      uniform[1] -= share.y * hourglass_stress[i];
      uniform[2] -= share.z * hourglass_stress[i];
    }
    m[0] = {real(0), real(0), real(0)};
    m[1] = scale * uniform[0];
    m[2] = scale * uniform[1];
    m[4] = scale * uniform[2];
    butterflies<1, true>(m);
    butterflies<2, true>(m);
    butterflies<4, true>(m);
    // From the last corner, so that a site takes its cells in their order.
    HWY_UNROLL(8)
    for (std::size_t i = 8; i-- > 0;) {
      const std::size_t site = site_ + lattice_.corner_offsets[i];
      auto& [x, y, z] = lattice_.force[i % 2];
      write(read(x[site]) + m[i].x, x[site]);
      write(read(y[site]) + m[i].y, y[site]);
      write(read(z[site]) + m[i].z, z[site]);
    }
  }

  SolidLattice& lattice_;
  CellBlock& block_;
  std::size_t index_;
  std::size_t lane_;
  std::size_t site_;
  bool is_affine_;
  Matrix gradients_;
  Deformation now_;
  Matrix cauchy_green_;
};

}  // namespace

void add_cell_forces(SolidLattice& lattice, SolidLattice::Slab& slab, double h, bool measure) {
  const Moduli moduli(lattice.material);
  const bool flows = !measure && lattice.material.yield_stress < infinity;
  Real stiffness = real(0);
  Real viscosity = real(0);
  RestTerms rest;
  const CellBlock* last = nullptr;
  for (std::size_t i = slab.begin; i < slab.end; ++i) {
    CellBlock& block = lattice.blocks[lattice.is_as_built ? lattice.block_sites[i].twin : i];
    for (std::size_t lane = 0; flows && lane < cell_lanes; lane += hn::Lanes(CellTag()))
      Cells(lattice, block, i, lane).flow();
    if (std::exchange(last, &block) != &block) rest.find(block);
    for (std::size_t lane = 0; lane < cell_lanes; lane += hn::Lanes(CellTag()))
      Cells(lattice, block, i, lane).find_forces(moduli, rest, h, measure, stiffness, viscosity);
  }
  slab.rates = {hn::GetLane(hn::MaxOfLanes(CellTag(), stiffness)),
                hn::GetLane(hn::MaxOfLanes(CellTag(), viscosity))};
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(add_cell_forces);

void add_cell_forces(SolidLattice& lattice, SolidLattice::Slab& slab, double h, bool measure) {
  HWY_DYNAMIC_DISPATCH(add_cell_forces)(lattice, slab, h, measure);
}

}  // namespace taut
#endif
