// Arithmetic that reads the same for a double and for a SIMD vector of floats. Included once for
// each instruction set.
#if defined(TAUT_SIMD_REAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAUT_SIMD_REAL_INL
#undef TAUT_SIMD_REAL_INL
#else
#define TAUT_SIMD_REAL_INL
#endif

#include <hwy/highway.h>

#include <cmath>

#include "physics/math/simd_lanes-inl.hpp"
#include "physics/math/symmetric_matrix.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE::reals {

// A float in each lane.
struct SimdReal {
  SimdReal() = default;
  HWY_INLINE SimdReal(Floats each) : lanes(each) {}
  HWY_INLINE SimdReal(double all) : lanes(hn::Set(Tag(), static_cast<float>(all))) {}

  Floats lanes;
};

// A bool in each lane.
struct SimdBool {
  hn::Mask<Tag> lanes;
};

// clang-format off
HWY_INLINE SimdReal operator+(SimdReal a, SimdReal b) { return a.lanes + b.lanes; }
HWY_INLINE SimdReal operator-(SimdReal a, SimdReal b) { return a.lanes - b.lanes; }
HWY_INLINE SimdReal operator*(SimdReal a, SimdReal b) { return a.lanes * b.lanes; }
HWY_INLINE SimdReal operator/(SimdReal a, SimdReal b) { return a.lanes / b.lanes; }
HWY_INLINE SimdReal operator-(SimdReal a) { return hn::Neg(a.lanes); }
HWY_INLINE void operator+=(SimdReal& a, SimdReal b) { a = a + b; }
HWY_INLINE SimdBool operator<(SimdReal a, SimdReal b) { return {a.lanes < b.lanes}; }
HWY_INLINE SimdBool operator>(SimdReal a, SimdReal b) { return {a.lanes > b.lanes}; }
HWY_INLINE SimdBool operator!(SimdBool a) { return {hn::Not(a.lanes)}; }
HWY_INLINE SimdBool operator!=(SimdReal a, SimdReal b) { return !SimdBool{a.lanes == b.lanes}; }
HWY_INLINE SimdBool operator&&(SimdBool a, SimdBool b) { return {hn::And(a.lanes, b.lanes)}; }
HWY_INLINE SimdBool operator||(SimdBool a, SimdBool b) { return {hn::Or(a.lanes, b.lanes)}; }

HWY_INLINE bool any(SimdBool mask) { return !hn::AllFalse(Tag(), mask.lanes); }
HWY_INLINE SimdReal select(SimdBool mask, SimdReal yes, SimdReal no) {
  return hn::IfThenElse(mask.lanes, yes.lanes, no.lanes);
}
HWY_INLINE SimdReal min(SimdReal a, SimdReal b) { return hn::Min(a.lanes, b.lanes); }
HWY_INLINE SimdReal max(SimdReal a, SimdReal b) { return hn::Max(a.lanes, b.lanes); }
HWY_INLINE SimdReal sqrt(SimdReal a) { return hn::Sqrt(a.lanes); }

HWY_INLINE bool any(bool mask) { return mask; }
HWY_INLINE double select(bool mask, double yes, double no) { return mask ? yes : no; }
HWY_INLINE double min(double a, double b) { return a < b ? a : b; }
HWY_INLINE double max(double a, double b) { return a > b ? a : b; }
HWY_INLINE double sqrt(double a) { return std::sqrt(a); }
// clang-format on

// Those above would hide Triple's.
using HWY_NAMESPACE::operator+;
using HWY_NAMESPACE::operator-;
using HWY_NAMESPACE::operator*;
using HWY_NAMESPACE::operator+=;

template <typename Bool, typename Real>
HWY_INLINE Triple<Real> select(Bool mask, const Triple<Real>& yes, const Triple<Real>& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <typename Real>
HWY_INLINE Triple<Real> operator*(const Symmetric<Real>& m, const Triple<Real>& v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

}  // namespace taut::HWY_NAMESPACE::reals
HWY_AFTER_NAMESPACE();

#endif
