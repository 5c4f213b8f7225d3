#include "physics/constraints/link_batches.hpp"

#include "platform/parallel.hpp"

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/constraints/link_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {

HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
  return hn::Min(hn::Max(value, low), high);
}

// The XPBD distance constraint (Macklin et al. 2016), C = |b - a| - rest. With compliance α = 1/k,
// an iteration in a substep of length h changes the Lagrange multiplier by
//   Δλ = (C - λ·α/h²) / (w_a + w_b + α/h²),
// which moves each end toward the other by w·Δλ. Our λ has the opposite sign to the paper's, so
// λ/h² is the tension in newtons. It starts each substep at 0, and its term keeps a spring's
// stiffness independent of the number of iterations.
HWY_INLINE void solve_links(LinkBatch& batch, std::size_t lane, Floats offset_scale,
                            float* predicted) {
  const Points a = gather<1>(predicted, &batch.a[lane]);
  const Points b = gather<1>(predicted, &batch.b[lane]);
  const Separation d = separation(batch, lane, a, b);

  const Floats previous = load(batch.multiplier, lane);
  const Floats free_length =
      d.length + ((a.w + b.w) * previous - offset_scale * load(batch.offset, lane));
  const Floats rest =
      clamp(free_length, load(batch.min_length, lane), load(batch.max_length, lane));
  const Floats total = (free_length - rest) * load(batch.effective_mass, lane);
  const Floats multiplier = total - previous;
  store(total, batch.multiplier, lane);
  store(load(batch.total_multiplier, lane) + multiplier, batch.total_multiplier, lane);

  const Floats scale = multiplier / d.length;
  scatter<1>(with_w(xyz(a) + a.w * scale * d.vector, a.w), predicted, &batch.a[lane]);
  scatter<1>(with_w(xyz(b) - b.w * scale * d.vector, b.w), predicted, &batch.b[lane]);
}

void solve_link_batches(std::span<LinkBatch> batches, float offset_scale,
                        ParticleBlock* predicted) {
  for (LinkBatch& batch : batches) {
    for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag()))
      solve_links(batch, lane, splat(offset_scale), floats_of(*predicted));
  }
}

// The velocity takes only the constraints' correction from the positions. Finding all of it from
// them, as (x' - x)/h, would round away most of what gravity adds in a short substep.
void integrate_simd_particles(const SimdParticles& particles, const SimdMotion& motion,
                              bool finish) {
  const Floats h = splat(motion.h);
  const Floats inverse_h = splat(1 / motion.h);
  const Floats decay = splat(motion.decay);
  ParticleBlock velocity_changes;
  velocity_changes.particles.fill(motion.velocity_change);
  for (std::size_t i = 0; i < particles.offset.size(); ++i) {
    for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
      Floats x = hn::Load(Tag(), floats_of(particles.offset[i]) + lane);
      Floats v = hn::Load(Tag(), floats_of(particles.velocity[i]) + lane);
      if (finish) {
        const Floats corrected = hn::Load(Tag(), floats_of(particles.predicted[i]) + lane);
        v = v + (corrected - (x + h * v)) * inverse_h;
        x = corrected;
        hn::Store(x, Tag(), floats_of(particles.offset[i]) + lane);
      }
      v = v * decay + hn::Load(Tag(), floats_of(velocity_changes) + lane);
      hn::Store(v, Tag(), floats_of(particles.velocity[i]) + lane);
      hn::Store(x + h * v, Tag(), floats_of(particles.predicted[i]) + lane);
    }
  }
}

bool any_has_drifted(std::span<const PathBatch> paths, const ParticleBlock* predicted,
                     float fraction) {
  const float* point = predicted->particles[0].data();
  Floats worst = splat(0);
  for (const PathBatch& path : paths) {
    for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
      Points p;
      hn::LoadInterleaved4(Tag(), point, p.x, p.y, p.z, p.w);
      point += 4 * hn::Lanes(Tag());
      const Vec3Lanes drift =
          xyz(p) - load(path.start, lane) - splat(fraction) * load(path.displacement, lane);
      worst = hn::Max(length_squared(drift) - load(path.max_drift_squared, lane), worst);
    }
  }
  return !hn::AllFalse(Tag(), worst > splat(0));
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(any_has_drifted);
HWY_EXPORT(integrate_simd_particles);
HWY_EXPORT(solve_link_batches);
HWY_EXPORT(target_name);

void integrate_simd_particles(const SimdParticles& particles, const SimdMotion& motion,
                              bool finish) {
  HWY_DYNAMIC_DISPATCH(integrate_simd_particles)(particles, motion, finish);
}

void solve_link_batches(std::span<LinkBatch> batches, float offset_scale,
                        ParticleBlock* predicted) {
  HWY_DYNAMIC_DISPATCH(solve_link_batches)(batches, offset_scale, predicted);
}

bool any_has_drifted(std::span<const PathBatch> paths, const ParticleBlock* predicted,
                     float fraction) {
  return HWY_DYNAMIC_DISPATCH(any_has_drifted)(paths, predicted, fraction);
}

std::string simd_instruction_set() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace taut
#endif
