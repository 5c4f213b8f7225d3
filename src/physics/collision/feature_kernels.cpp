#include "physics/collision/feature_kernels.hpp"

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

HWY_INLINE Floats clamped_ratio(Floats numerator, Floats denominator) {
  return hn::Min(hn::Max(numerator / hn::Max(denominator, splat(1e-30F)), splat(0)), splat(1));
}

// To a point, from the nearest on the segment between the origin and `edge`.
HWY_INLINE Vec3Lanes offset_from_segment(const Vec3Lanes& edge, const Vec3Lanes& point) {
  return point - clamped_ratio(dot(point, edge), length_squared(edge)) * edge;
}

// To the segment between the origin and `a`, from the one between `start` and `start + b`.
HWY_INLINE Vec3Lanes offset_between_segments(const Vec3Lanes& a, const Vec3Lanes& start,
                                             const Vec3Lanes& b) {
  const Floats aa = length_squared(a);
  const Floats ab = dot(a, b);
  const Floats bb = length_squared(b);
  const Floats sa = dot(start, a);
  const Floats sb = dot(start, b);
  // Where they are parallel, any point on the first will do to begin with.
  const Floats on_line = clamped_ratio(sa * bb - sb * ab, aa * bb - ab * ab);
  const Floats second = clamped_ratio(on_line * ab - sb, bb);
  return clamped_ratio(sa + second * ab, aa) * a - start - second * b;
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

// To the first feature from the second. The first corner is the origin, and b, c and d the others.
HWY_INLINE Vec3Lanes closest_offset(int first_count, const Vec3Lanes& b, const Vec3Lanes& c,
                                    const Vec3Lanes& d) {
  return first_count == 1 ? offset_from_triangle(c - b, d - b, splat(-1) * b)
                          : offset_between_segments(b, c, d - c);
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

unsigned test_separating_axes(const SimdSweptPath* paths, FeaturePairBatch& batch,
                              int first_count) {
  unsigned kept = 0;
  for (std::size_t first = 0; first < simd_width; first += lane_count) {
    const PathLanes origin = gather_paths(paths, &batch.particles[0][first]);
    const PathLanes last = gather_paths(paths, &batch.particles[3][first]);
    const Offsets b = offsets_between(origin, gather_paths(paths, &batch.particles[1][first]));
    const Offsets c = offsets_between(origin, gather_paths(paths, &batch.particles[2][first]));
    const Offsets d = offsets_between(origin, last);
    const Vec3Lanes offset = closest_offset(first_count, b.now, c.now, d.now);
    const Vec3Lanes axis =
        (splat(1) / hn::Sqrt(hn::Max(length_squared(offset), splat(1e-30F)))) * offset;
    const Floats now = separation_along(axis, first_count, b.now, c.now, d.now);
    const Floats at_end = separation_along(axis, first_count, b.at_end, c.at_end, d.at_end);
    const Floats margin = origin.margin + last.margin;
    store(now, batch.separation_now, first);
    store(at_end, batch.separation_at_end, first);
    kept |= bits_of(hn::Or(now <= margin, at_end <= margin)) << first;
  }
  return kept;
}

unsigned find_close_at_rest(const SimdSweptPath* paths, const FeaturePairBatch& batch,
                            int first_count) {
  unsigned found = 0;
  for (std::size_t first = 0; first < simd_width; first += lane_count) {
    const PathLanes origin = gather_paths(paths, &batch.particles[0][first]);
    const PathLanes last = gather_paths(paths, &batch.particles[3][first]);
    const Vec3Lanes b = gather_paths(paths, &batch.particles[1][first]).rest - origin.rest;
    const Vec3Lanes c = gather_paths(paths, &batch.particles[2][first]).rest - origin.rest;
    const Mask close = length_squared(closest_offset(first_count, b, c, last.rest - origin.rest)) <
                       origin.rest_exclusion * origin.rest_exclusion;
    found |= bits_of(hn::And(origin.object == last.object, close)) << first;
  }
  return found;
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(add_close_pairs);
HWY_EXPORT(add_folded_pairs);
HWY_EXPORT(test_separating_axes);
HWY_EXPORT(find_close_at_rest);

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

unsigned find_close_at_rest(const SimdSweptPath* paths, const FeaturePairBatch& batch,
                            int first_count) {
  return HWY_DYNAMIC_DISPATCH(find_close_at_rest)(paths, batch, first_count);
}

}  // namespace taut
#endif
