#include "physics/rigid/contact_solver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "physics/parallel.hpp"

namespace taut {

void ContactSolver::arrange(std::span<Contact> contacts, std::span<const Index> in_use,
                            std::size_t bodies) {
  taken_.assign(bodies, 0);
  colours_.clear();
  starts_.fill(0);
  for (const Index i : in_use) {
    const Contact::Name& name = contacts[i].name();
    const Index first = name.b_moves ? 0 : colours_in_half;
    const std::uint64_t taken = taken_[name.a] | (name.b_moves ? taken_[name.b] : 0);
    const Index colour =
        first + std::min<Index>(std::countr_one(taken >> first), colours_in_half - 1);
    taken_[name.a] |= std::uint64_t{1} << colour;
    if (name.b_moves) taken_[name.b] |= std::uint64_t{1} << colour;
    colours_.push_back(static_cast<std::uint8_t>(colour));
    ++starts_[colour + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  auto next = starts_;
  order_.resize(in_use.size());
  for (std::size_t k = 0; k < in_use.size(); ++k)
    order_[next[colours_[k]]++] = &contacts[in_use[k]];
}

template <typename Visit>
void ContactSolver::for_each(const Visit& visit) const {
  constexpr std::size_t worth_a_thread = 512;
  if (order_.size() <= worth_a_thread) {
    for (Contact* contact : order_) visit(*contact);
    return;
  }
  for (Index colour = 0; colour < 2 * colours_in_half; ++colour) {
    const std::span<Contact* const> batch =
        std::span(order_).subspan(starts_[colour], starts_[colour + 1] - starts_[colour]);
    const bool left_over = (colour + 1) % colours_in_half == 0;
    parallel_ranges(batch.size(), left_over ? batch.size() : worth_a_thread,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) visit(*batch[i]);
                    });
  }
}

// A blow crosses at least two contacts in a sweep. One that is still going after the last is ended
// by the soft solve, which shares it out.
// Those that bounce reach beyond their own two bodies, so one thread deals them.
void ContactSolver::resolve_impacts(const BodySubstep& substep, const Joints& joints) {
  constexpr int most_sweeps = 64;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    std::atomic<bool> bouncing = false;
    for_each([&](const Contact& contact) {
      if (!contact.struck(substep)) return;
      if (contact.restitution() > 0) {
        bouncing.store(true, std::memory_order_relaxed);
      } else {
        contact.absorb(substep);
      }
    });
    if (!bouncing) return;
    if (sweep == 0) blows_.survey(substep, order_, joints);
    for (const Contact* contact : order_) {
      if (contact->restitution() > 0 && contact->struck(substep))
        blows_.deal(substep, *contact, joints);
    }
  }
}

void ContactSolver::warm_start(const BodySubstep& substep) const {
  for_each([&](const Contact& contact) { contact.warm_start(substep); });
}

void ContactSolver::solve(const BodySubstep& substep) const {
  const ContactSoftness softness = ContactSoftness::for_substep(substep.h);
  for_each([&](Contact& contact) { contact.solve(substep, softness); });
}

void ContactSolver::relax(const BodySubstep& substep, std::span<const Motion> moved) const {
  for_each([&](Contact& contact) { contact.relax(substep, moved); });
}

}  // namespace taut
