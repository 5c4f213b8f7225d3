#pragma once

#include <cstdint>
#include <vector>

#include "physics/rigid/blows.hpp"
#include "physics/rigid/contact.hpp"

namespace taut {

// Runs over contacts in colours: those of one colour share no moving body, so threads change
// nothing. Contacts with fixed things come last, and so have the last word.
class ContactSolver {
 public:
  // Takes the contacts at `in_use`. They must stay where they are until the next call.
  void arrange(const BodySubstep& substep, std::span<Contact> contacts,
               std::span<const Index> in_use);

  // Passes blows from body to body, one contact at a time, as in Newton's cradle.
  void resolve_impacts(const BodySubstep& substep, const Joints& joints);

  void warm_start(const BodySubstep& substep) const;
  void solve(const BodySubstep& substep) const;
  void relax(const BodySubstep& substep, std::span<const Motion> moved) const;

 private:
  template <typename Visit>
  void for_each(const Visit& visit) const;

  void find_burdened(const BodySubstep& substep);
  [[nodiscard]] bool bears_burden(const BodySubstep& substep, const Contact& contact) const;

  // The last colour of each half takes what is left over, and is never split among threads.
  static constexpr Index colours_in_half = 32;

  std::vector<Contact*> order_;
  std::array<Index, 2 * colours_in_half + 1> starts_{};
  std::vector<std::uint64_t> taken_;  // for each body, a bit for each colour
  std::vector<std::uint8_t> colours_;
  std::vector<double> burdens_;     // for each body, the greatest mass that bears down on it
  std::vector<Contact*> burdened_;  // those that pass a heavy body's weight through a light one
  bool any_burden_ = false;
  int extra_sweeps_ = 0;
  Blows blows_;
};

}  // namespace taut
