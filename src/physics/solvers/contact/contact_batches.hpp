#pragma once

#include <vector>

#include "physics/math/graph.hpp"
#include "physics/model/substep.hpp"
#include "physics/solvers/contact/contact_kernels.hpp"

namespace taut {

// A scalar copy of one contact, in double precision, that acts directly on the bodies. Impacts and
// mass-ratio iterations need these, since they iterate many times over a few contacts in sequence.
struct ScalarContact {
  ContactKey key;
  Index count = 0;  // of points
  ContactRows<double> rows{};

  void solve(const BodySubstep& substep, const ContactSoftness& softness);
  void solve_friction(const BodySubstep& substep);
  void relax(const BodySubstep& substep);

  // Whether the two are about to collide faster than `impact_speed`.
  [[nodiscard]] bool has_impact(const BodySubstep& substep);
  // Whether they touch, and neither approach nor separate faster than that.
  [[nodiscard]] bool is_resting(const BodySubstep& substep);

  // Adds its impulse to the substep's log, if there is one.
  void log(const BodySubstep& substep) const;

  void clear_impulses();
  // Clears its impulses, and keeps only the points that hit first.
  void begin_impact(const BodySubstep& substep);
  // Poisson restitution: applies e times each point's normal impulse.
  void apply_restitution(const BodySubstep& substep);
};

// Where a contact is kept, from when it is added until it is removed.
struct ContactSlot {
  Index group = 0;
  Index index = 0;

  auto operator<=>(const ContactSlot&) const = default;
};

// The contacts of one step, in batches for the SIMD kernels. Greedy graph colouring ensures that
// contacts of one colour share no dynamic body, so results do not depend on SIMD width or thread
// count. Contacts with static geometry are solved last, and so take priority.
class ContactBatches {
 public:
  struct Colour {
    std::span<const ContactBatch> batches;
    bool overflow = false;  // its contacts may share bodies: one to a batch, run serially
  };

  // Forgets all contacts.
  void begin_step(std::size_t bodies);

  // A contact may be added or removed in any substep, and moves no other.
  ContactSlot add(const ContactKey& key, Index count);
  void remove(ContactSlot slot);

  // Fills a new slot with the rows that a new contact has. Threads may fill different slots.
  void fill(ContactSlot slot, const ContactRows<float>& rows);

  void write(ContactSlot slot, const ScalarContact& contact);
  [[nodiscard]] ScalarContact read(ContactSlot slot) const;

  // The number that is `offset` bytes into a ContactRows<float>.
  [[nodiscard]] float& at(ContactSlot slot, std::size_t offset) {
    return groups_[slot.group].numbers()[first_number(slot) + offset / sizeof(float) * lanes()];
  }

  // A contact's numbers where they lie, for reading only a few.
  struct View {
    const ContactKey& key;
    Index count;  // of points
    const float* first;
    std::size_t stride;

    [[nodiscard]] double at(std::size_t offset) const {
      return first[offset / sizeof(float) * stride];
    }
    [[nodiscard]] Vec3 vector_at(std::size_t offset) const {
      return {at(offset), at(offset + sizeof(float)), at(offset + 2 * sizeof(float))};
    }
  };

  [[nodiscard]] View view(ContactSlot slot) const {
    const Group& group = groups_[slot.group];
    return {group.keys[slot.index], points_of(slot.group), group.numbers() + first_number(slot),
            lanes()};
  }

  // Calls visit(slot, key) for each contact, in the order of solving.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const Index group : used_) {
      const std::vector<ContactKey>& keys = groups_[group].keys;
      for (Index index = 0; index < keys.size(); ++index) {
        if (keys[index].a != no_index) visit(ContactSlot{group, index}, keys[index]);
      }
    }
  }

  // Call after adding contacts, to bring the next two up to date.
  void list_batches();
  [[nodiscard]] std::span<const ContactBatch> batches() const { return batches_; }
  [[nodiscard]] std::span<const Colour> colours() const { return colours_; }

  [[nodiscard]] const ContactKernel& kernel() const { return kernel_; }

  // A record for each body that has had a contact in this step. A dummy's body is no_index.
  [[nodiscard]] std::span<const Index> record_bodies() const { return record_bodies_; }
  [[nodiscard]] std::span<BodyRecord> records() { return records_; }

 private:
  struct alignas(64) CacheLine {
    std::array<float, 16> numbers;
  };

  // The contacts of one colour that have the same number of points.
  struct Group {
    std::vector<ContactKey> keys;   // for each slot
    std::vector<Index> free_slots;  // of unused slots
    std::vector<Index> a, b;        // for each lane, as in ContactBatch
    std::vector<Index> dummies;     // for each batch, a record at rest for its empty lanes
    std::vector<CacheLine> lines;

    [[nodiscard]] float* numbers() { return reinterpret_cast<float*>(lines.data()); }
    [[nodiscard]] const float* numbers() const {
      return reinterpret_cast<const float*>(lines.data());
    }
  };

  // The last colour of each half is the overflow.
  static constexpr Index colours_in_half = 32;

  static Index colour_of(Index group) { return group / 4; }
  static Index points_of(Index group) { return group % 4 + 1; }
  static bool overflow(Index group) { return (colour_of(group) + 1) % colours_in_half == 0; }

  [[nodiscard]] std::size_t lanes() const { return kernel_.lanes; }
  [[nodiscard]] std::size_t lane_of(ContactSlot slot) const {
    return overflow(slot.group) ? slot.index * lanes() : slot.index;
  }
  [[nodiscard]] std::size_t first_number(ContactSlot slot) const {
    const std::size_t within = lane_of(slot) & (lanes() - 1);
    return (lane_of(slot) - within) * real_count(points_of(slot.group)) + within;
  }

  Index allocate_slot(Index group);
  void add_batch(Index group);
  Index add_record(Index body);
  Index record_of(Index body);

  ContactKernel kernel_;
  std::vector<Group> groups_;
  std::vector<Index> used_;       // groups, in order
  GreedyColouring colouring_;     // of the bodies
  std::vector<Index> record_of_;  // for each body, the first block of its record
  std::vector<Index> record_bodies_;
  std::vector<BodyRecord> records_;
  std::vector<ContactBatch> batches_;
  std::vector<Colour> colours_;
};

}  // namespace taut
