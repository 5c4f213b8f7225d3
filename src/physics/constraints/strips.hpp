#pragma once

#include <span>
#include <vector>

#include "physics/constraints/simd_layout.hpp"
#include "physics/model/substep.hpp"
#include "physics/model/topology.hpp"
#include "platform/huge_pages.hpp"

namespace taut {

// One particle from each of 16 lanes of strips, with the link from it to its strip's next.
struct alignas(64) StripRow {
  Lanes<Index> particle{};          // its first_float() in the particle arrays
  Lanes<float> dx{}, dy{}, dz{};    // from its origin to the next particle's
  Lanes<float> rest_length{};       // 0 where there is no link, or one that cannot move
  Lanes<float> total_multiplier{};  // tension × h², summed over the step
};

// The same links' stiffness.
struct alignas(64) SpringRow {
  Lanes<float> compliance{};  // 1/(k·h²)
  Lanes<float> multiplier{};  // tension × h², so far in this substep
};

// What is added to their rest lengths; see link_offsets.hpp.
struct alignas(64) OffsetRow {
  Lanes<float> offset{};
};

// Strips of one colour, side by side and end to end. The last row has no links.
struct StripBatch {
  std::span<StripRow> rows;
  SpringRow* springs = nullptr;        // for each row, unless all links are rigid
  const OffsetRow* offsets = nullptr;  // likewise, if any link has one
  float offset_scale = 1;
};

// Thread-local scratch space for the Thomas algorithm, sized for the widest instruction set.
struct alignas(64) WidestThomasEntry {
  std::array<Lanes<float>, 10> vectors;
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

// Strips that are each solved directly, in colour order: block Gauss–Seidel.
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
  StripBatch batch_at(std::size_t index);

  // Calls visit(index) for the batches from `first` up to `last`, on any threads.
  template <typename Visit>
  void for_batches(std::size_t first, std::size_t last, const Visit& visit);
  // Calls visit(link, row, lane) for each link that is in a strip, on any threads.
  template <typename Visit>
  void for_links(const Visit& visit);

  bool symmetric_ = false;
  LargeArray<StripRow> rows_;
  LargeArray<SpringRow> springs_;  // these two for each row, or empty
  LargeArray<OffsetRow> offsets_;
  float offset_scale_ = 1;
  std::vector<std::size_t> batch_starts_{0};   // in rows
  std::vector<std::size_t> colour_starts_{0};  // in batches
  std::vector<Index> lane_of_;  // for each link of the world, counted through all the rows
};

}  // namespace taut
