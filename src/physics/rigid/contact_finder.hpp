#pragma once

#include <vector>

#include "physics/rigid/broad_phase.hpp"
#include "physics/rigid/contact.hpp"

namespace taut {

// Keeps the contacts of a step true. When it looks at a pair, it notes how far the two may move
// against each other before what it saw is out of date: the gap if they are apart, and a little way
// if they touch. It looks again just before they go further, so nothing is missed at any speed,
// and a pair at rest is looked at once a step.
class ContactFinder {
 public:
  void begin_step(const BodySubstep& substep, const State& state, std::span<const Plane> walls);

  // Covers the coming substep at the present velocities. Returns whether contacts came or went.
  // Adds the sleeping bodies that are about to be touched to `disturbed`; wake those, and call
  // again.
  bool look_ahead(const BodySubstep& substep, std::span<const Index> awake, double time_left,
                  std::vector<Index>& disturbed);

  // Whether a body has been struck so hard since the last look that it needs another.
  [[nodiscard]] bool surprised(const BodySubstep& substep, std::span<const Index> awake) const;

  // Call as the bodies move.
  void note_turns(const BodySubstep& substep, std::span<const Index> awake);

  [[nodiscard]] std::span<Contact> contacts() { return contacts_; }
  [[nodiscard]] std::span<const Index> in_use() const { return in_use_; }
  [[nodiscard]] std::span<const Course> courses() const { return courses_; }

  // Replaces the memories of all but the bodies that slept through the step.
  void remember(const BodySubstep& substep, std::vector<ContactMemory>& memories);

 private:
  struct Watch {
    Pair pair;
    Vec3 offset{0};         // of a from b at the last look
    double turned = 0;      // the sum of their Course::turned then
    double allowance = -1;  // m; negative until the first look
    Index first = 0;        // of its places in `contacts_`
    Index places = 0;
    Index count = 0;
  };

  // What looks at some pairs have found. Each thread fills its own.
  struct Batch {
    std::vector<Manifold> manifolds;
    std::vector<ContactMemory> earlier;
    std::vector<Contact> contacts;
    std::vector<Index> counts;  // for each pair
    std::vector<Index> disturbed;
  };

  void add_watches(std::span<const Pair> pairs);
  [[nodiscard]] bool out_of_date(const Watch& watch) const;
  void look_at(const BodySubstep& substep, Watch& watch, double time_left, Batch& batch) const;
  double clear_the_way(const BodySubstep& substep, Pair pair, const Vec3& way, double margin,
                       std::vector<Manifold>& manifolds) const;
  void guard_centres(const BodySubstep& substep, Pair pair, double travel,
                     std::vector<Manifold>& manifolds) const;
  Surface find_manifolds(const BodySubstep& substep, Pair pair, double margin, const Vec3& way,
                         std::vector<Manifold>& manifolds) const;
  [[nodiscard]] std::span<const ContactMemory> earlier_contacts(const Watch& watch, double h,
                                                                Batch& batch) const;
  bool store(const Batch& batch, std::span<const Index> watches);

  BroadPhase broad_phase_;
  std::span<const Plane> walls_;
  std::span<const ContactMemory> memories_;
  std::vector<Course> courses_;
  std::vector<Watch> watches_;  // in order of their pairs
  std::vector<Watch> merged_;
  std::vector<Index> stale_;
  std::vector<Batch> batches_;
  std::vector<Contact> contacts_;
  std::vector<Index> in_use_;
  std::vector<ContactMemory> remembered_;
};

}  // namespace taut
