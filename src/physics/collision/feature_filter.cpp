#include "physics/collision/feature_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

#include "physics/model/tolerances.hpp"

namespace taut {
namespace {

constexpr double contact_reach = 1 + tolerances.speculative_fraction;  // of a clearance

// A pair that stays this far apart on the paths that it was tested with is safe from crossing, for
// as long as neither side has left those by more than the slop.
constexpr double deep_reach = 0.65;
constexpr double crossing_slop = 0.2;

// Keeps the pairs that no axis separates by their paths' margins, and for which is_wanted(pair,
// separation, ends that are closest) then holds. A batch holds a run of pairs of one kind:
// vertex–triangle or edge–edge.
std::span<Index> filter_by_axis(std::span<const FeaturePair> pairs, const SimdSweptPath* paths,
                                std::span<Index> pending, const auto& is_wanted) {
  FeaturePairBatch batch;
  std::size_t kept = 0;
  for (std::span<const Index> rest = pending; !rest.empty();) {
    const int first_count = pairs[rest[0]].first_count;
    const std::size_t max_count = std::min(simd_width, rest.size());
    std::size_t count = 0;
    for (; count < max_count && pairs[rest[count]].first_count == first_count; ++count)
      batch.set_particles(count, pairs[rest[count]].particles);
    unsigned lanes = test_separating_axes(paths, batch, first_count) & ((1U << count) - 1);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Index pair = rest[lane];
      const float separation = std::min(batch.separation_now[lane], batch.separation_at_end[lane]);
      pending[kept] = pair;
      kept += is_wanted(pair, separation, static_cast<unsigned>(batch.at_ends[lane])) ? 1 : 0;
    }
    rest = rest.subspan(count);
  }
  return pending.first(kept);
}

}  // namespace

bool FeatureFilter::Paths::update(const Substep& substep, const ParticleBroadPhase& broad_phase,
                                  double slop, double reach) {
  paths.resize(substep.position.size());
  changed.resize(paths.size());
  const bool first = std::exchange(is_first, false);
  const std::span<const Index> paired = broad_phase.paired();
  ends.resize(paired.size());
  const double h = substep.h;
  std::atomic<bool> any = false;
  parallel_ranges(paired.size(), 2048, [&](std::size_t begin, std::size_t end) {
    const Vec3* const position = substep.position.data();
    const Vec3* const velocity = substep.velocity.data();
    bool any_here = false;
    for (std::size_t k = begin; k < end; ++k) {
      const Index i = paired[k];
      const double clearance = broad_phase.clearance_of(i);
      const Vec3 start = position[i];
      const Vec3 displacement = h * velocity[i];
      const double moved = std::max(16 * length_squared(start - ends[k][0]),
                                    length_squared(start + displacement - ends[k][1]));
      const bool differs = first || !(moved <= slop * slop * clearance * clearance);
      changed[i] = differs;
      if (!differs) continue;
      any_here = true;
      ends[k] = {start, start + displacement};
      constexpr double rounding_factor = 1.01;
      set_path(paths[i], start, displacement);
      paths[i].margin = static_cast<float>(rounding_factor * reach * clearance / 2);
    }
    if (any_here) any = true;
  });
  return any;
}

void FeatureFilter::merge_into(std::vector<Index>& list, std::span<const Index> more) {
  if (more.empty()) return;
  merged_.clear();
  std::ranges::set_union(list, more, std::back_inserter(merged_));
  std::swap(list, merged_);
}

void FeatureFilter::begin_substep(const ParticleBroadPhase& broad_phase) {
  exact_.is_first = true;
  if (std::exchange(search_, broad_phase.search_count()) != broad_phase.search_count()) {
    flags_.assign(broad_phase.feature_pairs.pairs.size(), 0);
    for (std::vector<Index>* list : {&deep_, &waiting_, &given_}) list->clear();
    searched_.is_first = true;
    active_drift_ = -1;
  }
  std::erase_if(given_, [&](Index pair) { return (flags_[pair] & touching) == 0; });
  for (const Index pair : given_) flags_[pair] ^= touching;
  merge_into(waiting_, given_);
  given_.clear();
  std::erase_if(deep_, [&](Index pair) {
    if ((flags_[pair] & deep) == 0) flags_[pair] ^= listed;
    return (flags_[pair] & listed) == 0;
  });
}

std::span<const Index> FeatureFilter::find_touching(const Substep& substep,
                                                    const ParticleBroadPhase& broad_phase) {
  search(substep, broad_phase, (contact_reach - 1) / 4);
  found_.clear();
  std::swap(found_, waiting_);
  std::erase_if(found_, [&](Index pair) { return (flags_[pair] & touching) != 0; });
  merge_into(given_, found_);
  return found_;
}

std::span<const Index> FeatureFilter::find_within(const Substep& substep,
                                                  const ParticleBroadPhase& broad_phase,
                                                  double fraction) {
  search(substep, broad_phase, crossing_slop);
  found_.clear();
  if (deep_.empty()) return {};
  exact_.update(substep, broad_phase, 0, fraction);
  const std::span<const FeaturePair> pairs = broad_phase.feature_pairs.pairs;
  for (const Index pair : deep_) {
    if ((flags_[pair] & unresolved) != 0 || exact_.has_changed(pairs[pair].particles))
      found_.push_back(pair);
    flags_[pair] &= static_cast<std::uint8_t>(~unresolved);
  }
  return filter_by_axis(
      pairs, exact_.paths.data(), found_,
      [](Index /*pair*/, float /*separation*/, unsigned /*ends*/) { return true; });
}

void FeatureFilter::search(const Substep& substep, const ParticleBroadPhase& broad_phase,
                           double slop) {
  found_.clear();
  if (flags_.empty() || !searched_.update(substep, broad_phase, slop, contact_reach)) return;
  drifts_.resize(substep.position.size());
  float max_drift = 0;
  for (const Index i : broad_phase.paired()) {
    drifts_[i] = std::sqrt(static_cast<float>(length_squared(broad_phase.drift(substep, i))));
    max_drift = std::max(max_drift, drifts_[i]);
  }
  if (max_drift > active_drift_) activate(broad_phase, max_drift);

  const std::size_t count = (active_.size() + chunk_size - 1) / chunk_size;
  chunks_.resize(std::max(chunks_.size(), count));
  parallel_each_dynamic(count, 4, [&](std::size_t k) {
    std::array<Index, chunk_size> buffer;
    chunks_[k].deep.clear();
    const std::span<Index> pending = filter_by_drift(broad_phase, k, buffer);
    for (const Index pair : pending) flags_[pair] &= static_cast<std::uint8_t>(~deep);
    const std::span<const Index> kept = filter_by_axis(
        broad_phase.feature_pairs.pairs, searched_.paths.data(), pending,
        [&](Index index, float separation, unsigned ends) {
          const FeaturePair& pair = broad_phase.feature_pairs.pairs[index];
          if (separation < deep_reach * pair.clearance) {
            if ((flags_[index] & listed) == 0) chunks_[k].deep.push_back(index);
            flags_[index] |= deep | listed;
          }
          return (ends & ~unsigned{pair.owned_ends}) == 0;  // as is_duplicate() would find
        });
    chunks_[k].near.assign(kept.begin(), kept.end());
  });
  for (const Chunk& chunk : std::span(chunks_).first(count)) {
    found_.insert(found_.end(), chunk.near.begin(), chunk.near.end());
    deep_.insert(deep_.end(), chunk.deep.begin(), chunk.deep.end());
  }
  merge_into(waiting_, found_);
}

void FeatureFilter::activate(const ParticleBroadPhase& broad_phase, float max_drift) {
  active_drift_ =
      std::max(3 * max_drift, static_cast<float>(broad_phase.collision_mesh.min_clearance / 16));
  const std::span<const FeaturePair> pairs = broad_phase.feature_pairs.pairs;
  active_.clear();
  for (Index i = 0; i < pairs.size(); ++i) {
    const FeaturePair& pair = pairs[i];
    const auto reach = static_cast<float>(contact_reach * pair.clearance);
    if (std::min(pair.bound_at_start, pair.bound_at_end) - reach > 2 * active_drift_) continue;
    active_.push_back({.particles = pair.particles,
                       .bound_at_start = pair.bound_at_start - reach,
                       .bound_change = pair.bound_at_end - pair.bound_at_start,
                       .pair = i});
  }
}

// Branchless, to avoid mispredictions.
std::span<Index> FeatureFilter::filter_by_drift(const ParticleBroadPhase& broad_phase,
                                                std::size_t chunk, std::span<Index> buffer) const {
  const auto fraction = static_cast<float>(broad_phase.path_fraction());
  const float* drift = drifts_.data();
  const std::size_t end = std::min((chunk + 1) * chunk_size, active_.size());
  std::size_t drifted = 0;
  for (std::size_t i = chunk * chunk_size; i < end; ++i) {
    const ActivePair& pair = active_[i];
    const auto [a, b, c, d] = pair.particles;
    const float moved = std::max(drift[a], drift[b]) + std::max({drift[b], drift[c], drift[d]});
    buffer[drifted] = static_cast<Index>(i);
    drifted += moved >= pair.bound_at_start + fraction * pair.bound_change ? 1 : 0;
  }
  std::size_t pending = 0;
  for (const Index i : buffer.first(drifted)) {
    const Index pair = active_[i].pair;
    buffer[pending] = pair;
    pending += searched_.has_changed(active_[i].particles) ? 1 : 0;
  }
  return buffer.first(pending);
}

}  // namespace taut
