#pragma once

#include <span>
#include <vector>

#include "physics/constraints/simd_layout.hpp"
#include "physics/math/simd.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// Links of one colour, a lane each.
struct alignas(64) LinkBatch {
  Lanes<Index> a{}, b{};          // the ends' slots in the particle arrays
  Lanes<float> dx{}, dy{}, dz{};  // from a's origin to b's
  Lanes<float> min_length{}, max_length{};
  Lanes<float> effective_mass{};    // 1 / (w_a + w_b + 1/(k·h²))
  Lanes<float> multiplier{};        // tension × h², so far in this substep
  Lanes<float> total_multiplier{};  // and summed over the step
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

// One XPBD iteration.
void solve_link_batches(std::span<LinkBatch> batches, ParticleBlock* predicted);

// Distance constraints solved by coloured Gauss–Seidel, a SIMD batch of one colour at a time.
class LinkBatches {
 public:
  LinkBatches() = default;
  LinkBatches(const Topology& topology, std::span<const Index> links, ParticleSlots slots);

  // `slack` is the strain that the links are free to take.
  void update_coefficients(const Substep& substep, double slack = 0);
  void begin_step(const Substep& substep, ParticleSlots slots);
  void begin_substep(const Substep& substep);
  // Through the colours in order; and back again, without the last if nothing has come between.
  void solve_forward(std::span<ParticleBlock> predicted);
  void solve_backward(std::span<ParticleBlock> predicted, bool skip_last);
  void report_tensions(const Substep& substep);

  // Sets `values[link]` for each link that has had a tension since the last report.
  void mark_loaded(std::span<double> values, double value) const;

 private:
  // Each batch's minimum lengths, and then its maximum ones.
  auto lengths() {
    return [this](std::size_t i) -> Lanes<float>& {
      return i % 2 == 0 ? batches_[i / 2].min_length : batches_[i / 2].max_length;
    };
  }
  void solve_colour(std::size_t colour, std::span<ParticleBlock> predicted);

  std::vector<LinkBatch> batches_;
  LaneOffsets offsets_;
  ColouredLanes lanes_;
};

}  // namespace taut
