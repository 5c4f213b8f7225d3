#include "physics/collision/feature_kernels.hpp"

#include <algorithm>
#include <bit>

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/collision/feature_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {

constexpr std::size_t lane_count = hn::MaxLanes(Tag());

// These five are as in closest_points.hpp, with a pair of features in each lane.

HWY_INLINE Vec3Lanes shorter(const Vec3Lanes& a, const Vec3Lanes& b) {
  const Mask first = length_squared(a) < length_squared(b);
  return {.x = hn::IfThenElse(first, a.x, b.x),
          .y = hn::IfThenElse(first, a.y, b.y),
          .z = hn::IfThenElse(first, a.z, b.z)};
}

// By a reciprocal, which need not wait for the numerator.
HWY_INLINE Floats clamped_ratio(Floats numerator, Floats denominator) {
  const Floats inverse = splat(1) / hn::Max(denominator, splat(1e-30F));
  return hn::Min(hn::Max(numerator * inverse, splat(0)), splat(1));
}

// To a point, from the nearest on the segment between the origin and `edge`.
HWY_INLINE Vec3Lanes offset_from_segment(const Vec3Lanes& edge, const Vec3Lanes& point) {
  return point - clamped_ratio(dot(point, edge), length_squared(edge)) * edge;
}

struct SegmentParameterLanes {
  Floats first, second;
};

// Of the segment between the origin and `a`, and the one between `start` and `start + b`.
HWY_INLINE SegmentParameterLanes closest_points_on_segments(const Vec3Lanes& a,
                                                            const Vec3Lanes& start,
                                                            const Vec3Lanes& b) {
  const Floats aa = length_squared(a);
  const Floats ab = dot(a, b);
  const Floats bb = length_squared(b);
  const Floats sa = dot(start, a);
  const Floats sb = dot(start, b);
  const Floats determinant = aa * bb - ab * ab;
  const Mask skew = determinant > splat(1e-6F) * aa * bb;
  const Floats on_line =
      clamped_ratio(hn::IfThenElse(skew, sa * bb - sb * ab, sa + splat(0.5F) * ab),
                    hn::IfThenElse(skew, determinant, aa));
  const Floats second = clamped_ratio(on_line * ab - sb, bb);
  return {.first = clamped_ratio(sa + second * ab, aa), .second = second};
}

// To a point, from the nearest on the triangle with corners 0, `u` and `v`.
HWY_INLINE Vec3Lanes offset_from_triangle(const Vec3Lanes& u, const Vec3Lanes& v,
                                          const Vec3Lanes& point) {
  const Floats uu = length_squared(u);
  const Floats uv = dot(u, v);
  const Floats vv = length_squared(v);
  const Floats area = uu * vv - uv * uv;
  // The point's projection, clamped into the triangle.
  const Floats s = clamped_ratio(dot(point, u) * vv - dot(point, v) * uv, area);
  const Floats t =
      hn::Min(clamped_ratio(dot(point, v) * uu - dot(point, u) * uv, area), splat(1) - s);
  return shorter(shorter(point - s * u - t * v, offset_from_segment(v - u, point - u)),
                 shorter(offset_from_segment(u, point), offset_from_segment(v, point)));
}

// A SimdSweptPath in each lane.
struct PathLanes {
  Vec3Lanes start, remainder, displacement, rest;
  Floats margin, rest_exclusion, radius_squared, object;
};

HWY_INLINE Vec3Lanes splat_vec3(const glm::vec3& one) {
  return {.x = splat(one.x), .y = splat(one.y), .z = splat(one.z)};
}

HWY_INLINE PathLanes gather_paths(const SimdSweptPath* paths, const Index* indices) {
  constexpr std::size_t floats = sizeof(SimdSweptPath) / sizeof(float);
  const Points start = gather<floats>(&paths->start.x, indices);
  const Points remainder = gather<floats>(&paths->remainder.x, indices);
  const Points displacement = gather<floats>(&paths->displacement.x, indices);
  const Points rest = gather<floats>(&paths->rest.x, indices);
  return {xyz(start), xyz(remainder), xyz(displacement), xyz(rest),
          start.w,    remainder.w,    displacement.w,    rest.w};
}

HWY_INLINE PathLanes splat_path(const SimdSweptPath& path) {
  return {splat_vec3(path.start),     splat_vec3(path.remainder), splat_vec3(path.displacement),
          splat_vec3(path.rest),      splat(path.margin),         splat(path.rest_exclusion),
          splat(path.radius_squared), splat(path.object)};
}

// From one particle to another: now, at the ends of their paths, and at rest.
struct Offsets {
  Vec3Lanes now, at_end, rest;
};

HWY_INLINE Offsets offsets_between(const PathLanes& from, const PathLanes& to) {
  const Vec3Lanes now = (to.start - from.start) + (to.remainder - from.remainder);
  return {.now = {.x = now.x, .y = now.y, .z = now.z},  // g++ would copy it whole through memory
          .at_end = now + (to.displacement - from.displacement),
          .rest = to.rest - from.rest};
}

HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0] | unsigned{bytes[1]} << 8U;
}

// Whether the least of |offset + t·relative displacement|² over t in [0, 1] is below r₁² + r₂² +
// margin² (see SweptPath). It is bit-identical with a and b swapped, so it does not depend on the
// tree's shape.
HWY_INLINE Mask come_close(const PathLanes& a, const PathLanes& b) {
  // Two features of one object can only collide by coming much closer than in the rest shape. This
  // culls each particle's neighbours in a smooth cloth.
  constexpr float max_rest_fraction = 0.8F;
  const Offsets offset = offsets_between(a, b);
  const Floats margin = a.margin + b.margin;
  const Floats max_distance_squared = a.radius_squared + b.radius_squared + margin * margin;
  const Floats limit =
      hn::IfThenElse(a.object == b.object,
                     hn::Min(max_distance_squared, splat(max_rest_fraction * max_rest_fraction) *
                                                       length_squared(offset.rest)),
                     max_distance_squared);
  // The squared distance is convex in t, so its tangent is a lower bound, which rejects most.
  const Vec3Lanes closing = a.displacement - b.displacement;
  const Mask possible =
      length_squared(offset.now) - splat(2) * hn::Max(dot(offset.now, closing), splat(0)) < limit;
  if (hn::AllFalse(Tag(), possible)) return possible;
  return hn::And(possible, length_squared(offset_from_segment(closing, offset.now)) < limit);
}

void add_close_pairs(const SimdSweptPath* paths, std::span<const Index> particles,
                     std::span<const Index> others, bool same_list, std::vector<Pair>& pairs) {
  const std::size_t count = others.size();
  for (std::size_t first = 0; first < count; first += lane_count) {
    const PathLanes lanes = gather_paths(paths, &others[first]);
    const std::size_t end = std::min(first + lane_count, count);
    for (std::size_t i = 0; i < (same_list ? end : particles.size()); ++i) {
      unsigned bits = bits_of(come_close(splat_path(paths[particles[i]]), lanes));
      for (; bits != 0; bits &= bits - 1) {
        const std::size_t k = first + std::countr_zero(bits);
        if (k < count && (!same_list || k > i)) pairs.push_back({particles[i], others[k]});
      }
    }
  }
}

// As fold_measure in collision_mesh.cpp.
HWY_INLINE Floats fold_measure(const Vec3Lanes& side, const Vec3Lanes& first,
                               const Vec3Lanes& second) {
  return dot(first, second) - dot(side, first) * dot(side, second) / length_squared(side);
}

void add_folded_pairs(const SimdSweptPath* paths, std::span<const TrianglePairBatch> triangle_pairs,
                      std::vector<Pair>& pairs) {
  for (const TrianglePairBatch& batch : triangle_pairs) {
    for (std::size_t first = 0; first < simd_width; first += lane_count) {
      const PathLanes origin = gather_paths(paths, &batch.particles[0][first]);
      const Offsets b = offsets_between(origin, gather_paths(paths, &batch.particles[1][first]));
      const Offsets c = offsets_between(origin, gather_paths(paths, &batch.particles[2][first]));
      const Offsets d = offsets_between(origin, gather_paths(paths, &batch.particles[3][first]));
      const Floats fold_threshold = load(batch.fold_threshold, first);
      unsigned bits = bits_of(hn::Or(fold_measure(b.now, c.now, d.now) > fold_threshold,
                                     fold_measure(b.at_end, c.at_end, d.at_end) > fold_threshold));
      for (; bits != 0; bits &= bits - 1) {
        const std::size_t k = first + std::countr_zero(bits);
        pairs.push_back({batch.particles[0][k], batch.particles[1][k]});
        pairs.push_back({batch.particles[2][k], batch.particles[3][k]});
      }
    }
  }
}

struct Closest {
  Vec3Lanes offset;             // to the first feature from the second
  SegmentParameterLanes along;  // if they are edges
};

// The first corner is the origin, and b, c and d the others.
HWY_INLINE Closest closest_points(int first_count, const Vec3Lanes& b, const Vec3Lanes& c,
                                  const Vec3Lanes& d) {
  if (first_count == 1)
    return {offset_from_triangle(c - b, d - b, splat(-1) * b), {splat(0.5F), splat(0.5F)}};
  const SegmentParameterLanes along = closest_points_on_segments(b, c, d - c);
  return {along.first * b - c - along.second * (d - c), along};
}

// The separating axis test (Ericson 2005): min(first·axis) - max(second·axis), over their corners.
// It is a lower bound on the distance for any unit axis, so floats are good enough to choose the
// axis. On straight paths it is concave in time, so never below the interpolation of its two ends.
HWY_INLINE Floats separation_along(const Vec3Lanes& axis, int first_count, const Vec3Lanes& b,
                                   const Vec3Lanes& c, const Vec3Lanes& d) {
  const Floats second = dot(b, axis);
  const Floats others = hn::Max(dot(c, axis), dot(d, axis));
  return first_count == 1 ? splat(0) - hn::Max(second, others) : hn::Min(second, splat(0)) - others;
}

struct Separations {
  Floats now, at_end;
};

// Along `offset`, which joins their closest points at the start.
HWY_INLINE Separations separations_of(const Vec3Lanes& offset, int first_count, const Offsets& b,
                                      const Offsets& c, const Offsets& d) {
  const Floats scale = splat(1) / hn::Sqrt(hn::Max(length_squared(offset), splat(1e-30F)));
  return {.now = scale * separation_along(offset, first_count, b.now, c.now, d.now),
          .at_end = scale * separation_along(offset, first_count, b.at_end, c.at_end, d.at_end)};
}

HWY_INLINE Mask is_within(const Separations& separations, Floats margin) {
  return hn::Or(separations.now <= margin, separations.at_end <= margin);
}

unsigned test_separating_axes(const SimdSweptPath* paths, FeaturePairBatch& batch,
                              int first_count) {
  unsigned kept = 0;
  for (std::size_t first = 0; first < simd_width; first += lane_count) {
    const PathLanes origin = gather_paths(paths, &batch.particles[0][first]);
    const PathLanes last = gather_paths(paths, &batch.particles[3][first]);
    const Offsets b = offsets_between(origin, gather_paths(paths, &batch.particles[1][first]));
    const Offsets c = offsets_between(origin, gather_paths(paths, &batch.particles[2][first]));
    const Offsets d = offsets_between(origin, last);
    const Closest closest = closest_points(first_count, b.now, c.now, d.now);
    const Separations found = separations_of(closest.offset, first_count, b, c, d);
    const auto bit = [](Mask is_at, float value)
                         HWY_ATTR { return hn::IfThenElseZero(is_at, splat(value)); };
    const auto [s, t] = closest.along;
    store(bit(s == splat(0), 1) + bit(s == splat(1), 2) + bit(t == splat(0), 4) +
              bit(t == splat(1), 8),
          batch.at_ends, first);
    store(found.now, batch.separation_now, first);
    store(found.at_end, batch.separation_at_end, first);
    kept |= bits_of(is_within(found, origin.margin + last.margin)) << first;
  }
  return kept;
}

// A conservative segment–triangle test by scalar triple products (Ericson 2005). A segment from the
// origin to s meets the triangle if s lies in the cone from the origin over its corners a, b and c,
// where s·(a × b), s·(b × c) and s·(c × a) have one sign, and is long enough to reach its plane,
// where they add up to a·(b × c).
HWY_INLINE Mask may_intersect(const Vec3Lanes& s, const Vec3Lanes& a, const Vec3Lanes& b,
                              const Vec3Lanes& c) {
  const Vec3Lanes bc = cross(b, c);
  const Vec3Lanes sa = cross(s, a);
  const Floats volume = dot(a, bc);
  const Floats first = volume * dot(sa, b);
  const Floats second = volume * dot(s, bc);
  const Floats third = hn::Neg(volume) * dot(sa, c);
  const Floats sum = first + second + third;
  return hn::And(hn::Min(hn::Min(first, second), third) + splat(1e-3F) * sum >= splat(0),
                 sum > splat(0.999F) * volume * volume);
}

// The corners of two patches in each lane, from the first.
class PatchPairLanes {
 public:
  HWY_INLINE PatchPairLanes(const SimdSweptPath* paths, const PatchPairBatch& batch,
                            std::size_t first)
      : batch_(batch), first_(first) {
    const PathLanes origin = gather_paths(paths, &batch.corners[0][first]);
    corners_[0] = offsets_between(origin, origin);
    margins_[0] = origin.margin;
    for (std::size_t i = 1; i < corners_.size(); ++i) {
      const PathLanes corner = gather_paths(paths, &batch.corners[i][first]);
      corners_[i] = offsets_between(origin, corner);
      margins_[i] = corner.margin;
    }
    const Floats other = gather_paths(paths, &batch.corners[4][first]).object;
    exclusion_ = hn::IfThenElseZero(origin.object == other, origin.rest_exclusion);
  }

  HWY_INLINE void find_near(const FeatureTest& test, FeatureTestResult& result) const {
    const Mask present = have(test.features);
    if (hn::AllFalse(Tag(), present)) return;
    const auto [a, b, c, d] = test.corners;
    const Offsets second = between(a, b);
    const Offsets third = between(a, c);
    const Offsets fourth = between(a, d);
    const Closest closest = closest_points(test.first_count, second.now, third.now, fourth.now);
    const Separations found =
        separations_of(closest.offset, test.first_count, second, third, fourth);
    store(found.now, result.separation_now, first_);
    store(found.at_end, result.separation_at_end, first_);
    const Floats own = hn::Max(margins_[a], margins_[test.first_count == 1 ? a : b]);
    const Floats other =
        hn::Max(hn::Max(margins_[test.first_count == 1 ? b : c], margins_[c]), margins_[d]);
    const Mask near = hn::And(present, is_within(found, own + other));
    result.near |= bits_of(near) << first_;
  }

  // Features that share a particle are no distance apart at rest, and so are dropped too.
  HWY_INLINE void drop_close_at_rest(const FeatureTest& test, FeatureTestResult& result) const {
    if ((result.near >> first_ & bits_of(exclusion_ > splat(0))) == 0) return;
    const auto [a, b, c, d] = test.corners;
    const Closest closest = closest_points(test.first_count, between(a, b).rest, between(a, c).rest,
                                           between(a, d).rest);
    result.near &= ~(bits_of(length_squared(closest.offset) < exclusion_ * exclusion_) << first_);
  }

  // An edge that has an end on the triangle does not count.
  [[nodiscard]] HWY_INLINE unsigned find_intersecting(const IntersectionTest& test) const {
    const Mask present = have(test.features);
    if (hn::AllFalse(Tag(), present)) return 0;
    const auto [p, q, a, b, c] = test.corners;
    Mask possible = hn::And(present, may_intersect(between(p, q).now, between(p, a).now,
                                                   between(p, b).now, between(p, c).now));
    for (const std::uint8_t corner : {a, b, c}) {
      const auto same = indices(batch_.corners[q]) == indices(batch_.corners[corner]);
      possible = hn::AndNot(hn::RebindMask(Tag(), same), possible);
    }
    return bits_of(possible) << first_;
  }

 private:
  using IndexTag = hn::RebindToUnsigned<Tag>;

  [[nodiscard]] HWY_INLINE hn::Vec<IndexTag> indices(const IndexBatch& all) const {
    return hn::Load(IndexTag(), &all[first_]);
  }
  [[nodiscard]] HWY_INLINE Mask have(Index features) const {
    const auto wanted = hn::Set(IndexTag(), features);
    return hn::RebindMask(Tag(), hn::And(indices(batch_.features), wanted) == wanted);
  }
  [[nodiscard]] HWY_INLINE Offsets between(std::size_t from, std::size_t to) const {
    return {.now = corners_[to].now - corners_[from].now,
            .at_end = corners_[to].at_end - corners_[from].at_end,
            .rest = corners_[to].rest - corners_[from].rest};
  }

  const PatchPairBatch& batch_;
  std::size_t first_;
  std::array<Offsets, 8> corners_;
  std::array<Floats, 8> margins_;
  Floats exclusion_;
};

void test_patch_pairs(const SimdSweptPath* paths, const PatchPairBatch& batch,
                      std::span<const FeatureTest> tests, std::span<FeatureTestResult> results,
                      std::span<const IntersectionTest> intersection_tests,
                      std::span<unsigned> intersecting) {
  for (FeatureTestResult& result : results) result.near = 0;
  std::ranges::fill(intersecting, 0);
  for (std::size_t first = 0; first < simd_width; first += lane_count) {
    const PatchPairLanes lanes(paths, batch, first);
    for (std::size_t i = 0; i < tests.size(); ++i) lanes.find_near(tests[i], results[i]);
    for (std::size_t i = 0; i < tests.size(); ++i) lanes.drop_close_at_rest(tests[i], results[i]);
    for (std::size_t i = 0; i < intersection_tests.size(); ++i)
      intersecting[i] |= lanes.find_intersecting(intersection_tests[i]);
  }
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(add_close_pairs);
HWY_EXPORT(add_folded_pairs);
HWY_EXPORT(test_separating_axes);
HWY_EXPORT(test_patch_pairs);

void add_close_pairs(const SimdSweptPath* paths, std::span<const Index> particles,
                     std::span<const Index> others, bool same_list, std::vector<Pair>& pairs) {
  HWY_DYNAMIC_DISPATCH(add_close_pairs)(paths, particles, others, same_list, pairs);
}

void add_folded_pairs(const SimdSweptPath* paths, std::span<const TrianglePairBatch> triangle_pairs,
                      std::vector<Pair>& pairs) {
  HWY_DYNAMIC_DISPATCH(add_folded_pairs)(paths, triangle_pairs, pairs);
}

unsigned test_separating_axes(const SimdSweptPath* paths, FeaturePairBatch& batch,
                              int first_count) {
  return HWY_DYNAMIC_DISPATCH(test_separating_axes)(paths, batch, first_count);
}

void test_patch_pairs(const SimdSweptPath* paths, const PatchPairBatch& batch,
                      std::span<const FeatureTest> tests, std::span<FeatureTestResult> results,
                      std::span<const IntersectionTest> intersection_tests,
                      std::span<unsigned> intersecting) {
  HWY_DYNAMIC_DISPATCH(test_patch_pairs)(paths, batch, tests, results, intersection_tests,
                                         intersecting);
}

}  // namespace taut
#endif
