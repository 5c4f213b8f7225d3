#include "physics/matter/liquid_kernels.hpp"

// Highway includes this file once for each instruction set, and picks among them at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/matter/liquid_kernels.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/math/simd_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taut::HWY_NAMESPACE {
namespace {

constexpr float kernel_scale = 1 / 3.1415062F;  // the spline's sum over a cubic lattice

HWY_INLINE const float* floats_in(const std::vector<ParticleBlock>& field) {
  return field[0].particles[0].data();
}

HWY_INLINE Lanes<Index> slots_of(std::size_t batch) {
  Lanes<Index> slots{};
  for (std::size_t i = 0; i < simd_width; ++i) slots[i] = static_cast<Index>(batch * simd_width + i);
  return slots;
}

// max(radius - q, 0)
HWY_INLINE Floats within(float radius, Floats q) {
  return hn::Max(splat(radius) - q, splat(0));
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
    for (std::size_t i = begin; i < end && count < LiquidGrid::max_neighbours; i += hn::Lanes(Tag())) {
      const Vec3Lanes other{hn::LoadU(Tag(), &x[i]), hn::LoadU(Tag(), &y[i]), hn::LoadU(Tag(), &z[i])};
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
  Lanes<float> fill{};
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    const Vec3Lanes own = xyz(gather(points, &slots[lane]));
    Floats sum = splat(0);
    for (const Lanes<Index>& others : grid.batches[batch]) {
      const Floats q = hn::Sqrt(length_squared(own - xyz(gather(points, &others[lane]))));
      const Floats outer = within(2, q);
      const Floats inner = within(1, q);
      sum = sum + (splat(0.25F) * outer * outer * outer - inner * inner * inner);
    }
    hn::StoreU(splat(kernel_scale) * sum, Tag(), &fill[lane]);
  }
  return fill;
}

Triple<Lanes<float>> sum_forces(const LiquidGrid& grid, const LiquidFields& fields,
                                std::size_t batch) {
  const float* points = floats_in(fields.points);
  const float* motions = floats_in(fields.motions);
  const Lanes<Index> slots = slots_of(batch);
  Triple<Lanes<float>> forces{};
  for (std::size_t lane = 0; lane < simd_width; lane += hn::Lanes(Tag())) {
    const Points own_point = gather(points, &slots[lane]);
    const Points own_motion = gather(motions, &slots[lane]);
    Vec3Lanes sum{splat(0), splat(0), splat(0)};
    for (const Lanes<Index>& others : grid.batches[batch]) {
      const Points point = gather(points, &others[lane]);
      const Points motion = gather(motions, &others[lane]);
      const Vec3Lanes offset = xyz(own_point) - xyz(point);
      const Floats q = hn::Max(hn::Sqrt(length_squared(offset)), splat(0.01F));
      const Floats outer = within(2, q);
      const Floats inner = within(1, q);
      const Floats slope = (splat(0.25F) * outer * outer - inner * inner) / q;
      sum += (slope * (own_motion.w + motion.w)) * offset +
             (slope * (own_point.w + point.w)) * (xyz(motion) - xyz(own_motion));
    }
    sum = splat(3 * kernel_scale) * sum;
    hn::StoreU(sum.x, Tag(), &forces.x[lane]);
    hn::StoreU(sum.y, Tag(), &forces.y[lane]);
    hn::StoreU(sum.z, Tag(), &forces.z[lane]);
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

Triple<Lanes<float>> sum_forces(const LiquidGrid& grid, const LiquidFields& fields,
                                std::size_t batch) {
  return HWY_DYNAMIC_DISPATCH(sum_forces)(grid, fields, batch);
}

}  // namespace taut
#endif
