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

// Rest lengths with offsets, which shrink in every substep: a whole step's change at once would
// jolt a stiff link. It is empty while no link has an offset.
class LaneOffsets {
 public:
  // Takes the last offsets off the lengths, which are lengths_of(batch), and makes room for `count`
  // batches.
  void reset(std::size_t count, const auto& lengths_of) {
    for (std::size_t i = 0; i < batches_.size(); ++i) lengths_of(i) = batches_[i].length;
    batches_.resize(count);
    for (std::size_t i = 0; i < count; ++i) batches_[i] = {.length = lengths_of(i)};
  }
  [[nodiscard]] bool empty() const { return batches_.empty(); }

  // A length of 0 is no length, and takes no offset.
  void set(std::size_t index, std::size_t lane, const Substep& substep, Index link) {
    Batch& batch = batches_[index];
    if (batch.length[lane] == 0) return;
    batch.offset[lane] = static_cast<float>(substep.link_offset[link]);
  }

  void apply(double scale, const auto& lengths_of) const {
    const auto factor = static_cast<float>(scale);
    for (std::size_t i = 0; i < batches_.size(); ++i) {
      const Batch batch = batches_[i];
      Lanes<float>& lengths = lengths_of(i);
      for (std::size_t lane = 0; lane < simd_width; ++lane)
        lengths[lane] = batch.length[lane] + factor * batch.offset[lane];
    }
  }

 private:
  struct Batch {
    Lanes<float> length{}, offset{};
  };

  std::vector<Batch> batches_;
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
