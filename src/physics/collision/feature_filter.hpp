#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/collision/particle_broad_phase.hpp"
#include "platform/parallel.hpp"

namespace taut {

// Picks out the broad phase's feature pairs that may touch in a substep. Few do, so they pass
// through two tests, each more exact and more costly than the last:
//   1. have their particles drifted from their paths by the broad phase's distance bound?
//   2. in floats, a SIMD batch at a time: does a separating axis fail to keep them apart?
//      Two edges whose closest points another pair owns are dropped here too.
// It is asked several times in each substep, as the velocities change. Until the broad phase's next
// search, a pair that has no contact is tested again only once a particle's path has changed by
// enough to matter (temporal coherence).
class FeatureFilter {
 public:
  // Also after each search of the broad phase.
  void begin_substep(const ParticleBroadPhase& broad_phase);

  // For a pair that has a contact: find_touching() leaves it out for the rest of the substep, and
  // gives it again in the next. Any thread may call it.
  void mark_touching(Index pair) { flags_[pair] |= touching; }

  // Has find_within() test a pair again, even if its velocities stay as they are. Any thread may
  // too.
  void retest(Index pair) { flags_[pair] |= unresolved; }

  // The pairs that may come within their clearance, and may not have done so at the last call.
  std::span<const Index> find_touching(const Substep& substep,
                                       const ParticleBroadPhase& broad_phase);

  // Likewise for a fraction of their clearance, of up to a quarter.
  std::span<const Index> find_within(const Substep& substep, const ParticleBroadPhase& broad_phase,
                                     double fraction);

 private:
  static constexpr std::size_t chunk_size = 512;  // pairs

  // A pair's flags.
  static constexpr std::uint8_t touching = 1;
  static constexpr std::uint8_t deep = 2;    // it has been predicted to sink well in
  static constexpr std::uint8_t listed = 4;  // in `deep_`
  static constexpr std::uint8_t unresolved = 8;

  // A pair that the drifts so far could have brought into contact.
  struct ActivePair {
    std::array<Index, 4> particles{};
    float bound_at_start = 0;  // m left before it is, as in FeaturePair
    float bound_change = 0;
    Index pair = 0;
  };

  // For each particle; only those in pairs are kept up to date.
  struct Paths {
    // Takes each path that ends more than `slop` of its clearance from the one that it has, or
    // starts a quarter of that away. Its margin is `reach` of that clearance. Returns whether
    // there were any.
    bool update(const Substep& substep, const ParticleBroadPhase& broad_phase, double slop,
                double reach);
    [[nodiscard]] bool has_changed(const std::array<Index, 4>& particles) const {
      return (changed[particles[0]] | changed[particles[1]] | changed[particles[2]] |
              changed[particles[3]]) != 0;
    }

    std::vector<SimdSweptPath> paths;       // through one substep
    std::vector<std::array<Vec3, 2>> ends;  // of those, in the order of the paired particles
    std::vector<std::uint8_t> changed;      // in the last update
    bool is_first = true;
  };

  void search(const Substep& substep, const ParticleBroadPhase& broad_phase, double slop);
  void merge_into(std::vector<Index>& list, std::span<const Index> more);
  void activate(const ParticleBroadPhase& broad_phase, float max_drift);
  std::span<Index> filter_by_drift(const ParticleBroadPhase& broad_phase, std::size_t chunk,
                                   std::span<Index> buffer) const;

  Paths searched_;             // as all the pairs were tested
  Paths exact_;                // as find_within() tested the deep ones
  std::vector<float> drifts_;  // for each particle: m from its path in the broad phase

  std::vector<std::uint8_t> flags_;  // for each pair
  std::vector<ActivePair> active_;
  float active_drift_ = 0;  // m, up to which those are all
  std::size_t search_ = 0;  // of the broad phase, that they are from
  std::vector<Index> deep_;
  // These three are in increasing order.
  std::vector<Index> waiting_;  // for find_touching()
  std::vector<Index> given_;    // by it, in this substep
  std::vector<Index> merged_;
  std::vector<Index> found_;
  struct Chunk {
    std::vector<Index> near, deep;
  };
  std::vector<Chunk> chunks_;
};

// Gathers what test(item) returns, on any thread, in the order of the items.
template <typename Result>
class OrderedResults {
 public:
  template <typename Test>
  void collect(std::span<const Index> items, const Test& test) {
    constexpr std::size_t chunk_size = 256;
    all.clear();
    const std::size_t count = (items.size() + chunk_size - 1) / chunk_size;
    chunks_.resize(std::max(chunks_.size(), count));
    parallel_each_dynamic(count, 2, [&](std::size_t k) {
      chunks_[k].clear();
      for (const Index item :
           items.subspan(k * chunk_size, std::min(chunk_size, items.size() - k * chunk_size))) {
        if (const std::optional<Result> result = test(item)) chunks_[k].push_back(*result);
      }
    });
    for (const std::vector<Result>& chunk : std::span(chunks_).first(count))
      all.insert(all.end(), chunk.begin(), chunk.end());
  }

  std::vector<Result> all;

 private:
  std::vector<std::vector<Result>> chunks_;
};

}  // namespace taut
