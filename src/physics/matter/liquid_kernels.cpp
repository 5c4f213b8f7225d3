#include "physics/matter/liquid_kernels.hpp"

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/matter/liquid_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {
namespace {

constexpr float kernel_radius = 2.35F;
constexpr float kernel_scale = 1 / 40.76733F;  // the spline's sum over a cubic lattice

HWY_INLINE const float* floats_in(const std::vector<ParticleBlock>& field) {
  return field[0].particles[0].data();
}

HWY_INLINE Lanes<Index> slots_of(std::size_t batch) {
  Lanes<Index> slots{};
  for (std::size_t i = 0; i < simd_width; ++i)
    slots[i] = static_cast<Index>(batch * simd_width + i);
  return slots;
}

// max(share·R - q, 0)ⁿ
template <int n>
HWY_INLINE Floats piece(float share, Floats q) {
  const Floats inside = hn::Max(splat(share * kernel_radius) - q, splat(0));
  const Floats squared = inside * inside;
  return squared * (n == 4 ? squared : inside);
}

// With n = 4 it is W, and with n = 3 it is -W′/4, but for the scale.
template <int n>
HWY_INLINE Floats spline(Floats q) {
  return piece<n>(1, q) - splat(5) * piece<n>(0.6F, q) + splat(10) * piece<n>(0.2F, q);
}

}  // namespace

std::size_t list_neighbours(const LiquidGrid& grid, Index slot, const SlotRanges& ranges,
                            NeighbourList& found) {
  const hn::RebindToSigned<Tag> index_tag;
  const auto& [x, y, z] = grid.coordinates;
  const Vec3Lanes own{splat(x[slot]), splat(y[slot]), splat(z[slot])};
  const Floats reach = splat(LiquidGrid::cell_size * LiquidGrid::cell_size);
  std::size_t count = 0;
  for (const auto& [begin, end] : ranges) {
    for (std::size_t i = begin; i < end && count < LiquidGrid::max_neighbours;
         i += hn::Lanes(Tag())) {
      const Vec3Lanes other{hn::LoadU(Tag(), &x[i]), hn::LoadU(Tag(), &y[i]),
                            hn::LoadU(Tag(), &z[i])};
      const auto slots = hn::Iota(index_tag, 0) + hn::Set(index_tag, static_cast<std::int32_t>(i));
      const auto is_near = hn::And(hn::RebindMask(index_tag, length_squared(other - own) < reach),
                                   slots < hn::Set(index_tag, static_cast<std::int32_t>(end)));
      hn::StoreU(hn::BitCast(hn::RebindToUnsigned<Tag>(), hn::Compress(slots, is_near)),
                 hn::RebindToUnsigned<Tag>(), &found[count]);
      count += hn::CountTrue(index_tag, is_near);
    }
  }
  return std::min(count, LiquidGrid::max_neighbours);
}

Lanes<float> sum_fill(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch) {
  const float* points = floats_in(fields.points);
  const Lanes<Index> slots = slots_of(batch);
  // Each batch's list is an allocation of its own, which the processor does not foresee.
  const LiquidGrid::Batch& ahead = grid.batches[std::min(batch + 2, grid.batches.size() - 1)];
  std::size_t fetched = 0;
  Lanes<float> fill{};
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    const Vec3Lanes own = xyz(gather(points, &slots[lane]));
    Floats sum = splat(0);
    for (const Lanes<Index>& others : grid.batches[batch]) {
      if (fetched < ahead.size()) hwy::Prefetch(&ahead[fetched++]);
      const Floats q = hn::Sqrt(length_squared(own - xyz(gather(points, &others[lane]))));
      sum = sum + spline<4>(q);
    }
    hn::StoreU(splat(kernel_scale) * sum, Tag(), &fill[lane]);
  }
  return fill;
}

LiquidForces sum_forces(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch) {
  const float* points = floats_in(fields.points);
  const float* motions = floats_in(fields.motions);
  const Lanes<Index> slots = slots_of(batch);
  LiquidForces forces;
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    const Points own_point = gather(points, &slots[lane]);
    const Points own_motion = gather(motions, &slots[lane]);
    Vec3Lanes sum{splat(0), splat(0), splat(0)};
    Floats pushes = splat(0);
    Floats slopes = splat(1e-20F);
    for (const Lanes<Index>& others : grid.batches[batch]) {
      const Points point = gather(points, &others[lane]);
      const Points motion = gather(motions, &others[lane]);
      const Vec3Lanes offset = xyz(own_point) - xyz(point);
      const Floats q = hn::Sqrt(length_squared(offset));
      const Floats slope = hn::IfThenElseZero(q > splat(0.01F), spline<3>(q) / q);
      const Floats push = slope * (own_motion.w + motion.w);
      pushes = pushes + push;
      slopes = slopes + slope;
      sum += push * offset + (slope * (own_point.w + point.w)) * (xyz(motion) - xyz(own_motion));
    }
    sum = splat(4 * kernel_scale) * sum;
    hn::StoreU(sum.x, Tag(), &forces.force.x[lane]);
    hn::StoreU(sum.y, Tag(), &forces.force.y[lane]);
    hn::StoreU(sum.z, Tag(), &forces.force.z[lane]);
    hn::StoreU(splat(0.5F) * pushes / slopes, Tag(), &forces.pressure[lane]);
  }
  return forces;
}

}  // namespace taut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taut {

HWY_EXPORT(list_neighbours);
HWY_EXPORT(sum_fill);
HWY_EXPORT(sum_forces);

std::size_t list_neighbours(const LiquidGrid& grid, Index slot, const SlotRanges& ranges,
                            NeighbourList& found) {
  return HWY_DYNAMIC_DISPATCH(list_neighbours)(grid, slot, ranges, found);
}

Lanes<float> sum_fill(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch) {
  return HWY_DYNAMIC_DISPATCH(sum_fill)(grid, fields, batch);
}

LiquidForces sum_forces(const LiquidGrid& grid, const LiquidFields& fields, std::size_t batch) {
  return HWY_DYNAMIC_DISPATCH(sum_forces)(grid, fields, batch);
}

}  // namespace taut
#endif
