#pragma once

#include <span>
#include <vector>

#include "physics/math/simd.hpp"
#include "physics/model/substep.hpp"
#include "platform/parallel.hpp"

namespace taut {

// Where each particle is in the arrays of the SIMD kernels.
struct ParticleSlots {
  std::span<const Index> slot_of;      // for each particle of the world
  std::span<const Index> particle_of;  // for each slot, or no_index

  // The last slot holds no particle. Lanes with nothing to do work on it.
  [[nodiscard]] Index dummy() const { return static_cast<Index>(particle_of.size() - 1); }
};

// Where a slot begins, counted in floats. With that stored, a kernel loads a particle with no
// shift, which saves a tenth of its instructions.
inline Index first_float(Index slot) {
  return 4 * slot;
}

template <typename Blocks>
auto& in_slot(Blocks& blocks, std::size_t slot) {
  return blocks[slot / 4].particles[slot % 4];
}

inline Vec3 xyz(const Float4& from) {
  return {from[0], from[1], from[2]};
}

// A particle that stays in the world's doubles, and is copied to its slot for each iteration.
struct SharedParticle {
  Index particle = 0;
  Index slot = 0;
  Vec3 origin{0};   // where it was when the offsets were last zero
  Float4 before{};  // its predicted offset from there, and its inverse mass

  void copy_to(std::span<ParticleBlock> predicted, const Substep& substep) {
    const glm::vec3 offset(substep.position[particle] - origin +
                           substep.h * substep.velocity[particle]);
    before = {offset.x, offset.y, offset.z, static_cast<float>(substep.inverse_mass[particle])};
    in_slot(predicted, slot) = before;
  }

  // Applies the correction that the kernels have made to it since: Δv = Δx/h.
  void copy_from(std::span<const ParticleBlock> predicted, const Substep& substep,
                 double inverse_h) const {
    substep.velocity[particle] += (xyz(in_slot(predicted, slot)) - xyz(before)) * inverse_h;
  }
};

// Constraints in SIMD lanes, by colour. Each colour is padded to whole batches.
struct ColouredLanes {
  std::vector<Index> ids;              // for each lane; no_index where a batch is not full
  std::vector<std::size_t> starts{0};  // of the colours, in batches

  [[nodiscard]] std::size_t colours() const { return starts.size() - 1; }

  void add_colour(std::span<const Index> members) {
    ids.insert(ids.end(), members.begin(), members.end());
    starts.push_back((ids.size() + simd_width - 1) / simd_width);
    ids.resize(starts.back() * simd_width, no_index);
  }

  // Calls visit(first, count) for runs of a colour's batches, on any threads.
  template <typename Visit>
  void for_batches(std::size_t colour, std::size_t grain, const Visit& visit) const {
    const std::size_t first = starts[colour];
    parallel_ranges(starts[colour + 1] - first, grain,
                    [&](std::size_t begin, std::size_t end) { visit(first + begin, end - begin); });
  }
};

}  // namespace taut
