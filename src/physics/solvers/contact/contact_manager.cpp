#include "physics/solvers/contact/contact_manager.hpp"
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include "physics/model/integration.hpp"
#include "platform/parallel.hpp"
#include "platform/short_vector.hpp"

namespace taut {
namespace {

constexpr std::size_t narrow_phase_chunk_size = 64;  // pairs

Pair pair_of(const CachedContact& cached) {
  return {cached.a, cached.b};
}

// A terrain manifold's `part` may change as a body moves over it.
const CachedContact* match_cached(std::span<const CachedContact> previous, const Manifold& manifold,
                                  std::size_t manifolds) {
  if (previous.size() == 1 && manifolds == 1) return previous.data();
  const auto same = std::ranges::find(previous, manifold.part, &CachedContact::part);
  return same == previous.end() ? nullptr : &*same;
}

}  // namespace

void ContactManager::begin_step(const BodySubstep& substep, const State& state,
                                std::span<const Plane> boundaries) {
  boundaries_ = boundaries;
  cache_ = state.contacts;
  tracked_.clear();
  order_.clear();
  id_count_ = 0;
  any_woke_ = false;
  first_cached_.assign(substep.bodies.size(), static_cast<Index>(cache_.size()));
  for (auto i = static_cast<Index>(cache_.size()); i-- > 0;) first_cached_[cache_[i].a] = i;
  swept_bodies_.resize(substep.bodies.size());
  for (Index i = 0; i < swept_bodies_.size(); ++i) {
    const Body& body = substep.topology.bodies[i];
    SweptBody& swept = swept_bodies_[i];
    swept = {.radius = bounding_radius(body.shape),
             .inner_radius = inner_radius(body.shape),
             .predicted = substep.bodies[i].position};
    if (!body.is_static) swept.margin *= length_scale(2 * swept.inner_radius);
  }
  broad_phase_.begin_step(substep, state, boundaries, swept_bodies_);
}

bool ContactManager::update(const BodySubstep& substep, std::span<const Index> awake,
                            double time_left, std::vector<Index>& to_wake) {
  const auto predict = [&](Index i) {
    const BodyState& body = substep.bodies[i];
    SweptBody& swept = swept_bodies_[i];
    swept.predicted = body.position + substep.h * body.velocity;
    swept.surface_speed = max_surface_speed(substep.topology.bodies[i].shape, body, swept.radius);
    swept.predicted_rotation_travel = swept.rotation_travel + substep.h * swept.surface_speed;
  };
  std::ranges::for_each(awake, predict);
  std::ranges::for_each(substep.topology.kinematic_bodies, predict);
  track_pairs(broad_phase_.find(substep, awake, swept_bodies_, time_left));

  find_stale();
  // A round at a time, so that the results are still in the CPU cache when they are stored.
  constexpr std::size_t round_size = 32 * narrow_phase_chunk_size;
  bool changed = false;
  for (std::size_t done = 0; done < stale_.size(); done += round_size) {
    const std::span round =
        std::span(stale_).subspan(done, std::min(round_size, stale_.size() - done));
    changed = update_pairs(substep, round, time_left, to_wake) || changed;
  }
  any_woke_ = any_woke_ || !to_wake.empty();
  return changed;
}

void ContactManager::find_stale() {
  constexpr std::size_t grain = 2048;
  stale_.resize(tracked_.size());
  parallel_each(tracked_.size(), grain, [&](std::size_t i) {
    stale_[i] = is_stale(tracked_[i]) ? static_cast<Index>(i) : no_index;
  });
  std::erase(stale_, no_index);
  // A woken island takes its colours before what woke it does, as it would have if it were awake.
  if (any_woke_) std::ranges::stable_partition(stale_, [&](Index i) { return !tracked_[i].woke; });
}

// The narrow phase and the writing of rows are parallel. One thread assigns the slots, in order.
bool ContactManager::update_pairs(const BodySubstep& substep, std::span<const Index> stale,
                                  double time_left, std::vector<Index>& to_wake) {
  const std::size_t chunks = (stale.size() + narrow_phase_chunk_size - 1) / narrow_phase_chunk_size;
  chunks_.resize(std::max(chunks_.size(), chunks));
  const auto pairs_of = [&](std::size_t chunk) {
    const std::span<const Index> rest = stale.subspan(chunk * narrow_phase_chunk_size);
    return rest.first(std::min(rest.size(), narrow_phase_chunk_size));
  };
  parallel_each(chunks, 2, [&](std::size_t k) {
    Chunk& chunk = chunks_[k];
    chunk.contacts.clear();
    chunk.freed.clear();
    chunk.requests.clear();
    chunk.ids_wanted = 0;
    chunk.to_wake.clear();
    const std::span<const Index> indices = pairs_of(k);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (i + 2 < indices.size()) prefetch(substep, tracked_[indices[i + 2]].pair.b);
      update_pair(substep, indices[i], time_left, chunk);
    }
  });

  bool changed = false;
  for (std::size_t k = 0; k < chunks; ++k) {
    changed = assign_slots(chunks_[k]) || changed;
    to_wake.insert(to_wake.end(), chunks_[k].to_wake.begin(), chunks_[k].to_wake.end());
  }
  ids_.resize(std::max<std::size_t>(ids_.size(), id_count_));
  parallel_each(chunks, 2, [&](std::size_t k) { write_rows(chunks_[k]); });
  return changed;
}

// The second of a pair is anywhere in memory, and a large scene does not fit the cache.
void ContactManager::prefetch(const BodySubstep& substep, Index body) const {
  if (body >= swept_bodies_.size()) return;
  prefetch_memory(&swept_bodies_[body].radius);
  prefetch_memory(&swept_bodies_[body].rotation_travel);
  prefetch_memory(&substep.bodies[body].position);
  prefetch_memory(&substep.bodies[body].angular_velocity);
  prefetch_memory(&substep.topology.bodies[body].shape);
  prefetch_memory(&substep.topology.bodies[body].is_static);
}

// Frees the old contacts' slots and assigns new ones. Returns whether there were any of either.
bool ContactManager::assign_slots(Chunk& chunk) {
  for (const ContactSlot& slot : chunk.freed) batches_.remove(slot);
  for (SlotRequest& request : chunk.requests)
    request.slot = batches_.add(request.key, request.count);
  chunk.first_id = id_count_;
  id_count_ += chunk.ids_wanted;
  return !chunk.freed.empty() || !chunk.requests.empty();
}

void ContactManager::write_rows(Chunk& chunk) {
  for (std::size_t k = 0; k < chunk.contacts.size();) {
    TrackedPair& tracked = tracked_[chunk.requests[k].tracked];
    if (tracked.count > tracked.capacity) {
      tracked.first = std::exchange(chunk.first_id, chunk.first_id + tracked.count);
      tracked.capacity = tracked.count;
    }
    for (ContactId& id : std::span(ids_).subspan(tracked.first, tracked.count)) {
      id = chunk.contacts[k].id;
      id.slot = chunk.requests[k].slot;
      batches_.fill(id.slot, chunk.contacts[k++].rows);
    }
  }
}

bool ContactManager::needs_update(const BodySubstep& substep, std::span<const Index> awake) const {
  return std::ranges::any_of(awake, [&](Index i) {
    const BodyState& body = substep.bodies[i];
    const SweptBody& swept = swept_bodies_[i];
    const double speed_gain =
        max_surface_speed(substep.topology.bodies[i].shape, body, swept.radius) -
        swept.surface_speed;
    const double error = distance(body.position + substep.h * body.velocity, swept.predicted);
    return error + substep.h * speed_gain > swept.margin + 0.25 * swept.inner_radius;
  });
}

void ContactManager::add_rotation_travel(const BodySubstep& substep, std::span<const Index> awake) {
  for (const Index i : awake) {
    SweptBody& swept = swept_bodies_[i];
    swept.rotation_travel += substep.h * max_surface_speed(substep.topology.bodies[i].shape,
                                                           substep.bodies[i], swept.radius);
  }
}

void ContactManager::store_cache(const BodySubstep& substep, std::vector<CachedContact>& cache) {
  in_use_.clear();
  for (const Entry& entry : order_) {
    const TrackedPair& tracked = tracked_[entry.index];
    for (Index i = 0; i < tracked.count; ++i) in_use_.push_back({tracked.pair, tracked.first + i});
  }
  // Only the sleeping bodies' cached contacts outlast the step.
  sleeping_cache_.clear();
  if (std::ranges::any_of(substep.bodies, &BodyState::asleep)) {
    std::ranges::copy_if(
        cache, std::back_inserter(sleeping_cache_), [&](const CachedContact& cached) {
          const bool b_awake =
              cached.b < substep.mass_data.size() && substep.mass_data[cached.b].inverse_mass > 0;
          return substep.bodies[cached.a].asleep && !b_awake;
        });
  }
  cache.resize(in_use_.size() + sleeping_cache_.size());
  std::vector<CachedContact>& fresh = sleeping_cache_.empty() ? cache : awake_cache_;
  fresh.resize(in_use_.size());
  constexpr std::size_t grain = 512;
  parallel_each(in_use_.size(), grain, [&](std::size_t i) {
    const auto& [pair, index] = in_use_[i];
    fresh[i].a = pair.a;
    fresh[i].b = pair.b;
    cache_forces(batches_, ids_[index], substep.h, fresh[i]);
  });
  if (!sleeping_cache_.empty())
    std::ranges::merge(fresh, sleeping_cache_, cache.begin(), {}, pair_of, pair_of);
  cache_ = {};
}

void ContactManager::track_pairs(std::span<const Pair> pairs) {
  if (pairs.empty()) return;
  merged_.clear();
  auto old = order_.begin();
  for (const Pair& pair : pairs) {
    const auto next =
        std::find_if(old, order_.end(), [&](const Entry& entry) { return entry.pair >= pair; });
    merged_.insert(merged_.end(), old, next);
    old = next;
    if (old != order_.end() && old->pair == pair) continue;
    merged_.push_back({pair, static_cast<Index>(tracked_.size())});
    tracked_.push_back({.pair = pair});
  }
  merged_.insert(merged_.end(), old, order_.end());
  order_.swap(merged_);
}

bool ContactManager::is_stale(const TrackedPair& tracked) const {
  if (tracked.motion_bound < 0) return true;
  Vec3 moved = swept_bodies_[tracked.pair.a].predicted - tracked.offset;
  double remaining =
      tracked.motion_bound -
      (swept_bodies_[tracked.pair.a].predicted_rotation_travel - tracked.rotation_travel);
  if (tracked.pair.b < swept_bodies_.size()) {
    moved -= swept_bodies_[tracked.pair.b].predicted;
    remaining -= swept_bodies_[tracked.pair.b].predicted_rotation_travel;
  }
  return length_squared(moved) > remaining * std::abs(remaining);
}

void ContactManager::update_pair(const BodySubstep& substep, Index index, double time_left,
                                 Chunk& chunk) {
  TrackedPair& tracked = tracked_[index];
  const auto [a, b] = tracked.pair;
  tracked.offset = substep.bodies[a].position;
  tracked.rotation_travel = swept_bodies_[a].rotation_travel;
  if (b < swept_bodies_.size()) {
    tracked.offset -= substep.bodies[b].position;
    tracked.rotation_travel += swept_bodies_[b].rotation_travel;
  }
  const std::span<const CachedContact> previous = previous_contacts(tracked, substep.h, chunk);
  NarrowPhase narrow_phase{
      .substep = substep,
      .swept_bodies = swept_bodies_,
      .boundaries = boundaries_,
      .pair = tracked.pair,
      .load_bias = load_bias_of(previous, substep.bodies[a], substep.settings.gravity)};
  if (narrow_phase.has_compound()) {
    chunk.part_biases.clear();
    for (const CachedContact& cached : previous) {
      chunk.part_biases.push_back(
          {cached.part, load_bias_of({&cached, 1}, substep.bodies[a], substep.settings.gravity)});
    }
    narrow_phase.part_biases = chunk.part_biases;
  }
  double motion_bound = narrow_phase.run(time_left, chunk.manifolds);
  if (!chunk.manifolds.empty()) {
    const Index sleeper = substep.bodies[a].asleep ? a : b;
    if (sleeper < swept_bodies_.size() && substep.bodies[sleeper].asleep &&
        !substep.topology.bodies[sleeper].is_static) {
      chunk.to_wake.push_back(sleeper);
      chunk.manifolds.clear();
      tracked.woke = true;
      motion_bound = -1;
    } else {
      make_contacts(narrow_phase, index, previous, chunk);
    }
  }
  for (Index i = 0; i < tracked.count; ++i) chunk.freed.push_back(ids_[tracked.first + i].slot);
  tracked.motion_bound = motion_bound;
  tracked.count = static_cast<Index>(chunk.manifolds.size());
  if (tracked.count > tracked.capacity) chunk.ids_wanted += tracked.count;
}

void ContactManager::make_contacts(const NarrowPhase& narrow_phase, Index index,
                                   std::span<const CachedContact> previous, Chunk& chunk) {
  const ContactMaterial material = narrow_phase.material();
  for (const Manifold& manifold : chunk.manifolds) {
    const ContactKey key = narrow_phase.key(manifold);
    chunk.requests.push_back({.key = key, .count = manifold.count, .tracked = index});
    chunk.contacts.emplace_back(narrow_phase, key, manifold, material,
                                match_cached(previous, manifold, chunk.manifolds.size()));
    if (chunk.manifolds.size() > 1 && narrow_phase.has_compound())
      chunk.contacts.back().rows.has_siblings = 1;
  }
}

std::span<const CachedContact> ContactManager::previous_contacts(const TrackedPair& tracked,
                                                                 double h, Chunk& chunk) const {
  if (tracked.motion_bound < 0) {
    const auto of_a = cache_.subspan(first_cached_[tracked.pair.a]);
    const auto past = [&](const CachedContact& cached) { return pair_of(cached) > tracked.pair; };
    const auto own = [&](const CachedContact& cached) { return pair_of(cached) == tracked.pair; };
    const auto last = std::ranges::find_if(of_a, past);
    return {std::find_if(of_a.begin(), last, own), last};
  }
  chunk.previous.resize(tracked.count);
  for (Index i = 0; i < tracked.count; ++i)
    cache_forces(batches_, ids_[tracked.first + i], h, chunk.previous[i]);
  return chunk.previous;
}

}  // namespace taut
