// Vectors in SIMD lanes, with a register for each coordinate (SoA), and their gathering from and
// scattering to memory, where a particle is four floats in a row (AoS). Included once for each
// instruction set, hence the guard.
#if defined(TAUT_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUT_SIMD_LANES_INL
#undef TAUT_SIMD_LANES_INL
#else
#define TAUT_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

#include "physics/math/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, simd_width>;
using Floats = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using Vec3Lanes = Triple<Floats>;

template <typename Real>
HWY_INLINE Triple<Real> operator+(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <typename Real>
HWY_INLINE Triple<Real> operator-(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <typename Real>
HWY_INLINE Triple<Real> operator*(const Real& scale, const Triple<Real>& v) {
  return {scale * v.x, scale * v.y, scale * v.z};
}

template <typename Real>
HWY_INLINE void operator+=(Triple<Real>& a, const Triple<Real>& b) {
  a.x = a.x + b.x;
  a.y = a.y + b.y;
  a.z = a.z + b.z;
}

template <typename Real>
HWY_INLINE void operator-=(Triple<Real>& a, const Triple<Real>& b) {
  a.x = a.x - b.x;
  a.y = a.y - b.y;
  a.z = a.z - b.z;
}

template <typename Real>
HWY_INLINE Real dot(const Triple<Real>& a, const Triple<Real>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename Real>
HWY_INLINE Triple<Real> cross(const Triple<Real>& a, const Triple<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Floats length_squared(const Vec3Lanes& a) {
  return dot(a, a);
}

// A Float4 in each lane.
struct Points {
  Floats x, y, z, w;
};

HWY_INLINE Vec3Lanes xyz(const Points& points) {
  return {points.x, points.y, points.z};
}

HWY_INLINE Floats splat(float value) {
  return hn::Set(Tag(), value);
}

HWY_INLINE Floats load(const Lanes<float>& lanes, std::size_t first) {
  return hn::Load(Tag(), &lanes[first]);
}

HWY_INLINE Vec3Lanes load(const Triple<Lanes<float>>& lanes, std::size_t first) {
  return {load(lanes.x, first), load(lanes.y, first), load(lanes.z, first)};
}

HWY_INLINE void store(Floats values, Lanes<float>& lanes, std::size_t first) {
  hn::Store(values, Tag(), &lanes[first]);
}

HWY_INLINE float* floats_of(ParticleBlock& block) {
  return block.particles[0].data();
}

HWY_INLINE Points with_w(const Vec3Lanes& v, Floats w) {
  return {v.x, v.y, v.z, w};
}

struct Separation {
  Vec3Lanes vector;
  Floats length;
};

// From a to b. Ends that coincide have no direction, so they are given one.
template <typename Batch>
HWY_INLINE Separation separation(const Batch& batch, std::size_t lane, const Points& a,
                                 const Points& b) {
  constexpr float tiny = 1e-12F;
  const Floats x = load(batch.dx, lane) + (b.x - a.x);
  const Floats y = load(batch.dy, lane) + (b.y - a.y);
  const Floats z = load(batch.dz, lane) + (b.z - a.z);
  const Floats squared = x * x + y * y + z * z;
  const Mask coincide = squared < splat(tiny * tiny);
  return {.vector = {hn::IfThenElse(coincide, splat(tiny), x), y, z},
          .length = hn::Sqrt(hn::IfThenElse(coincide, splat(tiny * tiny), squared))};
}

#if HWY_TARGET == HWY_SCALAR

template <std::size_t Stride = 4>
HWY_INLINE Points gather(const float* points, const Index* indices) {
  const float* point = points + Stride * *indices;
  return {.x = hn::Load(Tag(), point),
          .y = hn::Load(Tag(), point + 1),
          .z = hn::Load(Tag(), point + 2),
          .w = hn::Load(Tag(), point + 3)};
}

template <std::size_t Stride = 4>
HWY_INLINE void scatter(const Points& lanes, float* points, const Index* indices) {
  float* point = points + Stride * *indices;
  hn::Store(lanes.x, Tag(), point);
  hn::Store(lanes.y, Tag(), point + 1);
  hn::Store(lanes.z, Tag(), point + 2);
}

#else

// Fills the 128-bit blocks of a vector with particles which[0], which[4], which[8] and so on.
template <std::size_t Stride, typename D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const float* points, const Index* indices) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::Load(tag, points + Stride * *indices);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_blocks<Stride>(half, points, indices + hn::Lanes(half)),
                       load_blocks<Stride>(half, points, indices));
  }
}

template <std::size_t Stride, typename D>
HWY_INLINE void store_blocks(D tag, hn::Vec<D> blocks, float* points, const Index* indices) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::Store(blocks, tag, points + Stride * *indices);
  } else {
    const hn::Half<D> half;
    store_blocks<Stride>(half, hn::LowerHalf(half, blocks), points, indices);
    store_blocks<Stride>(half, hn::UpperHalf(half, blocks), points, indices + hn::Lanes(half));
  }
}

// Transposes the 4 × 4 matrix in each 128-bit block of four vectors.
HWY_INLINE Points transpose(const Points& rows) {
  const Floats low_02 = hn::InterleaveLower(Tag(), rows.x, rows.z);
  const Floats low_13 = hn::InterleaveLower(Tag(), rows.y, rows.w);
  const Floats high_02 = hn::InterleaveUpper(Tag(), rows.x, rows.z);
  const Floats high_13 = hn::InterleaveUpper(Tag(), rows.y, rows.w);
  return {.x = hn::InterleaveLower(Tag(), low_02, low_13),
          .y = hn::InterleaveUpper(Tag(), low_02, low_13),
          .z = hn::InterleaveLower(Tag(), high_02, high_13),
          .w = hn::InterleaveUpper(Tag(), high_02, high_13)};
}

// `Stride` is the number of floats that an index counts in.
template <std::size_t Stride = 4>
HWY_INLINE Points gather(const float* points, const Index* indices) {
  return transpose({.x = load_blocks<Stride>(Tag(), points, indices),
                    .y = load_blocks<Stride>(Tag(), points, indices + 1),
                    .z = load_blocks<Stride>(Tag(), points, indices + 2),
                    .w = load_blocks<Stride>(Tag(), points, indices + 3)});
}

template <std::size_t Stride = 4>
HWY_INLINE void scatter(const Points& lanes, float* points, const Index* indices) {
  const Points rows = transpose(lanes);
  store_blocks<Stride>(Tag(), rows.x, points, indices);
  store_blocks<Stride>(Tag(), rows.y, points, indices + 1);
  store_blocks<Stride>(Tag(), rows.z, points, indices + 2);
  store_blocks<Stride>(Tag(), rows.w, points, indices + 3);
}

#endif

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
