#pragma once

#include <span>
#include <vector>

#include "physics/constraints/simd_layout.hpp"
#include "physics/math/simd.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// Links of one colour, a lane each.
struct alignas(64) LinkBatch {
  Lanes<Index> a{}, b{};                    // each end's first_float() in the particle arrays
  Lanes<float> dx{}, dy{}, dz{};            // from a's origin to b's
  Lanes<float> min_length{}, max_length{};  // the first is -∞ for a link that never pushes
  Lanes<float> offset{};                    // added to both; see link_offsets.hpp
  Lanes<float> effective_mass{};            // 1 / (w_a + w_b + 1/(k·h²))
  Lanes<float> multiplier{};                // tension × h², so far in this substep
  Lanes<float> total_multiplier{};          // and summed over the step
};

// Positions are offsets from their origins, with the inverse mass as their fourth number.
struct SimdParticles {
  std::span<ParticleBlock> offset;
  std::span<ParticleBlock> predicted;
  std::span<ParticleBlock> velocity;
};

struct SimdMotion {
  float h = 0;
  float decay = 1;
  Float4 velocity_change{};  // gravity × h
};

// Ends one substep, if `finish`, and predicts the next.
void integrate_simd_particles(const SimdParticles& particles, const SimdMotion& motion,
                              bool finish);

// The straight paths that collision detection expects of 16 particles, as offsets like theirs.
struct alignas(64) PathBatch {
  Triple<Lanes<float>> start{}, displacement{};
  Lanes<float> max_drift_squared{};
};

// Whether any is too far from the point at this fraction of its path.
bool any_has_drifted(std::span<const PathBatch> paths, const ParticleBlock* predicted,
                     float fraction);

// One XPBD iteration.
void solve_link_batches(std::span<LinkBatch> batches, float offset_scale, ParticleBlock* predicted);

// Distance constraints solved by coloured Gauss–Seidel, a SIMD batch of one colour at a time.
class LinkBatches {
 public:
  void assign(const Topology& topology, std::span<const Index> links, ParticleSlots slots);

  // `slack` is the strain that the links are free to take.
  void update_coefficients(const Substep& substep, double slack = 0);
  void begin_step(const Substep& substep);
  void begin_substep(const Substep& substep);
  // Through the colours in order; and back again, without the last if nothing has come between.
  void solve_forward(std::span<ParticleBlock> predicted);
  void solve_backward(std::span<ParticleBlock> predicted, bool skip_last);
  void report_tensions(const Substep& substep);

  // Forward, through the batches at the start of each colour for which is_due(batch) holds.
  void solve_first(std::span<ParticleBlock> predicted, const auto& is_due) {
    for (std::size_t c = 0; c < lanes_.colours(); ++c) {
      const std::size_t first = lanes_.starts[c];
      std::size_t end = first;
      while (end < lanes_.starts[c + 1] && is_due(end)) ++end;
      if (end > first) solve_run(first, end - first, predicted);
    }
  }

  // For each lane, or no_index. Within a colour they keep the order that they were given in.
  [[nodiscard]] std::span<const Index> links() const { return lanes_.ids; }

  // Of the link at that place, since the last report.
  [[nodiscard]] float total_multiplier(std::size_t i) const {
    return batches_[i / simd_width].total_multiplier[i % simd_width];
  }

 private:
  // Calls visit(link, batch, lane) for each link, on any threads.
  template <typename Visit>
  void for_links(const Visit& visit);
  void solve_colour(std::size_t colour, std::span<ParticleBlock> predicted);
  void solve_run(std::size_t first, std::size_t count, std::span<ParticleBlock> predicted);

  std::vector<LinkBatch> batches_;
  float offset_scale_ = 1;
  ColouredLanes lanes_;
};

}  // namespace taut
