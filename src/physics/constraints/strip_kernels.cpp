// Solves all the distance constraints of a strip at once, a strip in each SIMD lane.
//
// Under Gauss–Seidel a link passes its error to the next, and a load takes many iterations to reach
// a pin. But a link of a strip is coupled only with the one before it and the one after, so the
// system is tridiagonal (Han and Harada 2013), and the Thomas algorithm solves it.
//
// 1. The multipliers. Link i runs along dᵢ, and moves its ends together by μᵢ·dᵢ times their
//    inverse masses w. With the compliance αᵢ, its linearised constraint is
//      (wᵢ + wᵢ₊₁ + αᵢ)·|dᵢ|²·μᵢ - wᵢ·(dᵢ·dᵢ₋₁)·μᵢ₋₁ - wᵢ₊₁·(dᵢ·dᵢ₊₁)·μᵢ₊₁ = |dᵢ|·(|dᵢ| - restᵢ).
//    Its tension is λᵢ/h², with λᵢ = μᵢ·|dᵢ|.
// 2. The displacements. Such multipliers can be far larger than one link would find. Along the old
//    directions they would flip and amplify a kink, until the cloth blew up. So each acts along
//    the link's new direction, which is geometric stiffness (Tournier et al. 2015). With the force
//    density νᵢ = λᵢ over its new length, particle i moves by
//      δᵢ = wᵢ·(Fᵢ - Fᵢ₋₁),   Fᵢ = νᵢ·(dᵢ + δᵢ₊₁ - δᵢ).
//    That is tridiagonal again, and under any tension it only smooths a kink.
//
// The first system is eliminated forward and the second backward, so that the first's substitution
// and the second's elimination are one pass.

#include "physics/constraints/strips.hpp"

#include <vector>

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/constraints/strip_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {

// A whole strip can push far harder than one link, and would buckle violently. So in one iteration
// a link pushes no harder than it would alone, if it were too short by this fraction of its length.
constexpr float max_strip_compression = 0.25F;

// A straight strip between two pins cannot be shortened, and its system is singular. So each link
// gets extra compliance: this fraction of its inverse effective mass.
constexpr float strip_regularisation = 1e-3F;

// The Thomas algorithm's intermediate values, for a particle and the link after it.
struct ThomasEntry {
  Points point;
  Vec3Lanes vector;    // d; later δ, if the particle before it did not move
  Floats length;       // |d|
  Floats density;      // μ, if the next link's were 0
  Floats coefficient;  // of its μ in the link before's; later of the δ before in its own
};

// What a link's length should be under a multiplier λ of this iteration: target + compliance·λ.
struct LinkLaw {
  Floats target, compliance;
};

HWY_INLINE LinkLaw link_law(const StripBatch& batch, std::size_t i, std::size_t lane,
                            Floats inverse_effective_mass) {
  Floats target = load(batch.rows[i].rest_length, lane);
  Floats compliance = splat(strip_regularisation) * inverse_effective_mass;
  if (batch.offsets != nullptr)
    target = target + splat(batch.offset_scale) * load(batch.offsets[i].offset, lane);
  if (batch.springs != nullptr) {  // with XPBD's α·λ term, from the earlier iterations
    const Floats own = load(batch.springs[i].compliance, lane);
    target = target + own * load(batch.springs[i].multiplier, lane);
    compliance = compliance + own;
  }
  return {target, compliance};
}

HWY_INLINE void add_to(Lanes<float>& sums, std::size_t lane, Floats values) {
  store(load(sums, lane) + values, sums, lane);
}

// Forward elimination: takes each link's μ out of the next link's equation.
HWY_INLINE void eliminate_multipliers(const StripBatch& batch, std::size_t lane,
                                      const float* predicted, ThomasEntry* entries) {
  const std::span<const StripRow> rows = batch.rows;
  const Floats zero = hn::Zero(Tag());
  Points a = gather<1>(predicted, &rows[0].particle[lane]);
  Vec3Lanes before{zero, zero, zero};
  Floats inverse_pivot = zero;
  Floats density = zero;
  for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
    const Points b = gather<1>(predicted, &rows[i + 1].particle[lane]);
    const auto [d, length] = separation(rows[i], lane, a, b);
    const LinkLaw law = link_law(batch, i, lane, a.w + b.w);
    const Floats diagonal = (a.w + b.w + law.compliance) * (length * length);
    const Floats coupling = a.w * dot(d, before);
    const Floats coefficient = coupling * inverse_pivot;
    inverse_pivot = hn::IfThenElseZero(load(rows[i].rest_length, lane) > zero,
                                       splat(1) / (diagonal - coupling * coefficient));
    density = (length * (length - law.target) + coupling * density) * inverse_pivot;
    entries[i] = {{a.x, a.y, a.z, a.w}, {d.x, d.y, d.z}, length, density, coefficient};
    before = {d.x, d.y, d.z};  // g++ would copy a whole struct through memory
    a = {b.x, b.y, b.z, b.w};
  }
  entries[rows.size() - 1].point = {a.x, a.y, a.z, a.w};
  entries[rows.size() - 1].coefficient = zero;
}

// Back substitution: finds link i's μ from the next link's, in `density`. Sums its λ, and returns
// its ν.
HWY_INLINE Floats substitute_multiplier(const StripBatch& batch, std::size_t i, std::size_t lane,
                                        const ThomasEntry* entries, Floats& density) {
  const ThomasEntry& link = entries[i];
  const Floats inverse_effective_mass = link.point.w + entries[i + 1].point.w;
  const Floats min_density = splat(-max_strip_compression) * load(batch.rows[i].rest_length, lane) /
                             hn::Max(inverse_effective_mass * link.length, splat(1e-30F));
  density = hn::Max(link.density + entries[i + 1].coefficient * density, min_density);
  const Floats multiplier = density * link.length;
  const LinkLaw law = link_law(batch, i, lane, inverse_effective_mass);
  add_to(batch.rows[i].total_multiplier, lane, multiplier);
  if (batch.springs != nullptr) add_to(batch.springs[i].multiplier, lane, multiplier);

  // Compression acts along the link's old direction, and so a compressed strip buckles.
  return hn::IfThenElse(multiplier > hn::Zero(Tag()),
                        multiplier / (law.target + law.compliance * multiplier), density);
}

// From the last particle to the first, takes each one's δ out of the equation of the one before.
HWY_INLINE void eliminate_displacements(const StripBatch& batch, std::size_t lane,
                                        ThomasEntry* entries) {
  const Floats zero = hn::Zero(Tag());
  const Floats one = splat(1);
  Floats density = zero;
  Points after{zero, zero, zero, zero};  // the next link's F is x, y, z, less w × this δ
  for (std::size_t i = batch.rows.size(); i-- > 0;) {
    Points force{zero, zero, zero, zero};  // ν·d of the link before; in w, ν under tension
    if (i > 0) {
      const Floats nu = substitute_multiplier(batch, i - 1, lane, entries, density);
      force = with_w(nu * entries[i - 1].vector, hn::Max(nu, zero));
    }
    ThomasEntry& here = entries[i];
    const Floats diagonal = one + here.point.w * after.w;
    const Floats inverse_pivot = one / (diagonal + here.point.w * force.w);
    const Floats mobility = here.point.w * inverse_pivot;
    here.vector = mobility * (xyz(after) - xyz(force));
    here.coefficient = mobility * force.w;
    after = with_w(xyz(force) + force.w * here.vector, force.w * diagonal * inverse_pivot);
  }
}

// Finds each δ, from the first particle to the last.
HWY_INLINE void substitute_displacements(std::span<const StripRow> rows, std::size_t lane,
                                         const ThomasEntry* entries, float* predicted) {
  Vec3Lanes delta{splat(0), splat(0), splat(0)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const ThomasEntry& here = entries[i];
    delta = here.vector + here.coefficient * delta;
    scatter<1>(with_w(xyz(here.point) + delta, here.point.w), predicted, &rows[i].particle[lane]);
  }
}

// The batch is a copy, since a vector store may alias anything that is behind a reference.
void solve_strips(const StripBatch batch, ParticleBlock* predicted) {
  static_assert(sizeof(ThomasEntry) <= sizeof(WidestThomasEntry));
  auto* const entries = static_cast<ThomasEntry*>(thomas_scratch(batch.rows.size()));
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    eliminate_multipliers(batch, lane, floats_of(*predicted), entries);
    eliminate_displacements(batch, lane, entries);
    substitute_displacements(batch.rows, lane, entries, floats_of(*predicted));
  }
}

void measure_strips(std::span<StripRow> rows, const ParticleBlock* coarse,
                    const ParticleBlock* fine) {
  const float* const coarse_floats = coarse->particles[0].data();
  const float* const fine_floats = fine->particles[0].data();
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    Points a = gather<1>(coarse_floats, &rows[0].particle[lane]);
    Points a_fine = gather<1>(fine_floats, &rows[0].particle[lane]);
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
      const Points b = gather<1>(coarse_floats, &rows[i + 1].particle[lane]);
      const Points b_fine = gather<1>(fine_floats, &rows[i + 1].particle[lane]);
      store((b.x - a.x) + (b_fine.x - a_fine.x), rows[i].dx, lane);
      store((b.y - a.y) + (b_fine.y - a_fine.y), rows[i].dy, lane);
      store((b.z - a.z) + (b_fine.z - a_fine.z), rows[i].dz, lane);
      a = b;
      a_fine = b_fine;
    }
  }
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(measure_strips);
HWY_EXPORT(solve_strips);

void* thomas_scratch(std::size_t count) {
  thread_local std::vector<WidestThomasEntry> scratch;
  if (scratch.size() < count) scratch.resize(count);
  return scratch.data();
}

void measure_strips(std::span<StripRow> rows, const ParticleBlock* coarse,
                    const ParticleBlock* fine) {
  HWY_DYNAMIC_DISPATCH(measure_strips)(rows, coarse, fine);
}

void solve_strips(const StripBatch& batch, ParticleBlock* predicted) {
  HWY_DYNAMIC_DISPATCH(solve_strips)(batch, predicted);
}

}  // namespace taut
#endif
