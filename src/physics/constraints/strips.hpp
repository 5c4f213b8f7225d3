#pragma once

#include <span>
#include <vector>

#include "physics/constraints/simd_layout.hpp"
#include "physics/model/substep.hpp"
#include "physics/model/topology.hpp"
#include "platform/huge_pages.hpp"

namespace taut {

// One particle from each of up to 16 strips, with the link from it to its strip's next.
struct alignas(64) StripRow {
  Lanes<Index> slot{};            // the particle's index in the particle arrays
  Lanes<float> dx{}, dy{}, dz{};  // from its origin to the next particle's
  Lanes<float> rest_length{};     // 0 where there is no link, or one that cannot move
  Lanes<float> compliance{};      // 1/(k·h²)
};

struct alignas(64) MultiplierBatch {
  Lanes<float> multiplier{};  // tension × h²
};

// Up to 16 strips side by side. The last row has no links.
struct StripBatch {
  std::span<StripRow> rows;
  std::span<MultiplierBatch> total_multipliers;  // for each row: summed over the step
  std::span<MultiplierBatch> multipliers;  // so far in this substep; empty if no link is a spring
};

// Thread-local scratch space for the Thomas algorithm, sized for the widest instruction set.
struct alignas(64) WidestThomasEntry {
  std::array<Lanes<float>, 11> vectors;
};
void* thomas_scratch(std::size_t count);

// Sets each row's dx, dy and dz. A particle's origin is the sum of `coarse` and `fine`.
void measure_strips(std::span<StripRow> rows, const ParticleBlock* coarse,
                    const ParticleBlock* fine);

// Moves the particles so that every link of the batch has its length, and sums the multipliers.
void solve_strips(const StripBatch& batch, ParticleBlock* predicted);

// A tridiagonal strip: a path of links that is nearly straight as built, such as a row, a column or
// a diagonal of a cloth, or the like in any other mesh. No particle is on it twice.
struct Strip {
  std::vector<Index> particles;
  std::vector<Index> links;  // links[i] joins particles[i] and particles[i + 1], either way round
};

struct StripPartition {
  std::vector<std::vector<Strip>> colours;  // no two strips of a colour share a particle
  std::vector<Index> unassigned;            // the links in no strip, in increasing order
};

// `links` must be in increasing order. A longer path than `max_links` is cut into several strips.
StripPartition find_strips(const Topology& topology, std::span<const Index> links,
                           std::size_t max_links = no_index);

// Whether the colours must be solved forward and then back. If all sheets are flat, forward alone
// is stable, as their strips cross at much the same angles everywhere, and it is 1.5 times as fast.
bool needs_symmetric_sweeps(const Topology& topology, std::span<const std::vector<Strip>> colours);

// Strips that are each solved directly, in colour order: block Gauss–Seidel. A batch is up to 16
// strips of one colour and about one length, side by side.
class StripBatches {
 public:
  StripBatches() = default;
  StripBatches(const Topology& topology, std::vector<std::vector<Strip>> colours,
               ParticleSlots slots);

  [[nodiscard]] bool empty() const { return rows_.empty(); }

  void update_coefficients(const Substep& substep);
  // `coarse` and `fine` are scratch space, as large as the particle arrays.
  void begin_step(const Substep& substep, ParticleSlots slots, std::span<ParticleBlock> coarse,
                  std::span<ParticleBlock> fine);
  void begin_substep(const Substep& substep);
  void solve(std::span<ParticleBlock> predicted);
  void report_tensions(const Substep& substep);

 private:
  void add_batch(std::span<const Strip> strips, ParticleSlots slots);
  StripBatch batch_at(std::size_t index);
  auto rest_lengths() {
    return [this](std::size_t row) -> Lanes<float>& { return rows_[row].rest_length; };
  }

  // Calls visit(index) for the batches from `first` up to `last`, on any threads.
  template <typename Visit>
  void for_batches(std::size_t first, std::size_t last, const Visit& visit);
  // Calls visit(link, row, lane) for each link that is in a strip, on any threads.
  template <typename Visit>
  void for_links(const Visit& visit);

  bool symmetric_ = false;
  LargeArray<StripRow> rows_;
  LaneOffsets offsets_;
  std::vector<std::size_t> batch_starts_{0};   // in rows
  std::vector<std::size_t> colour_starts_{0};  // in batches
  LargeArray<MultiplierBatch> total_multipliers_;
  std::vector<MultiplierBatch> multipliers_;
  std::vector<Index> lane_of_;  // for each link of the world, counted through all the rows
};

}  // namespace taut
