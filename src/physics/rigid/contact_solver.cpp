#include "physics/rigid/contact_solver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "physics/parallel.hpp"

namespace taut {
namespace {

// A sweep passes on only a light body's share of a heavy one's motion. So the contacts under a
// heavy body get more sweeps, which lets them be stiffer.
constexpr double heavy_ratio = 10;
constexpr std::size_t most_extra_sweeps = 32;
constexpr std::size_t most_extra_solves = 2048;  // of a contact, in a pass
constexpr int burden_passes = 4;                 // each takes a burden down by at least one body

// The moving bodies above and below a contact. A steep one has neither.
std::pair<Index, Index> upper_and_lower(const BodySubstep& substep, const Contact& contact) {
  const Vec3& gravity = substep.settings.gravity;
  const double up = -dot(contact.normal(), gravity);
  if (4 * up * up <= length_squared(gravity)) return {no_index, no_index};
  const Index a = contact.name().a;
  const Index b = contact.name().b_moves ? contact.name().b : no_index;
  return up > 0 ? std::pair(a, b) : std::pair(b, a);
}

}  // namespace

void ContactSolver::arrange(const BodySubstep& substep, std::span<Contact> contacts,
                            std::span<const Index> in_use) {
  taken_.assign(substep.bodies.size(), 0);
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
  find_burdened(substep);
}

void ContactSolver::find_burdened(const BodySubstep& substep) {
  burdened_.clear();
  any_burden_ = false;
  extra_sweeps_ = 0;
  const auto mass_of = [&](Index body) { return substep.topology.bodies[body].mass; };
  burdens_.assign(substep.bodies.size(), 0);
  for (int pass = 0; pass < burden_passes; ++pass) {
    bool spread = false;
    for (const Contact* contact : order_) {
      const auto [upper, lower] = upper_and_lower(substep, *contact);
      if (upper == no_index || lower == no_index) continue;
      const double burden = std::max(burdens_[upper], mass_of(upper));
      if (burden <= std::max(burdens_[lower], heavy_ratio * mass_of(lower))) continue;
      burdens_[lower] = burden;
      spread = true;
    }
    if (!spread) break;
    any_burden_ = true;
  }
  if (!any_burden_) return;
  for (Contact* contact : order_) {
    if (bears_burden(substep, *contact)) burdened_.push_back(contact);
  }
  extra_sweeps_ =
      static_cast<int>(std::min(most_extra_sweeps, most_extra_solves / burdened_.size()));
}

bool ContactSolver::bears_burden(const BodySubstep& substep, const Contact& contact) const {
  if (!any_burden_) return false;
  const auto [upper, lower] = upper_and_lower(substep, contact);
  if (upper == no_index) return false;
  const std::span<const Body> bodies = substep.topology.bodies;
  return burdens_[upper] > 0 ||
         (lower != no_index && bodies[upper].mass > heavy_ratio * bodies[lower].mass);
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
    parallel_each(batch.size(), left_over ? batch.size() : worth_a_thread,
                  [&](std::size_t i) { visit(*batch[i]); });
  }
}

// A blow crosses at least two contacts in a sweep. One that is still going after the last is ended
// by the soft solve, which shares it out.
// Those that bounce or bear a burden reach beyond their own two bodies, so one thread deals them.
void ContactSolver::resolve_impacts(const BodySubstep& substep, const Joints& joints) {
  constexpr int most_sweeps = 64;
  const auto needs_supports = [&](const Contact& contact) {
    return contact.restitution() > 0 || bears_burden(substep, contact);
  };
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    std::atomic<bool> left = false;
    for_each([&](const Contact& contact) {
      if (!contact.struck(substep)) return;
      if (needs_supports(contact)) {
        left.store(true, std::memory_order_relaxed);
      } else {
        contact.absorb(substep);
      }
    });
    if (!left) return;
    if (sweep == 0) blows_.survey(substep, order_, joints);
    for (const Contact* contact : order_) {
      if (needs_supports(*contact) && contact->struck(substep))
        blows_.deal(substep, *contact, joints);
    }
  }
}

void ContactSolver::warm_start(const BodySubstep& substep) const {
  for_each([&](const Contact& contact) { contact.warm_start(substep); });
}

void ContactSolver::solve(const BodySubstep& substep) const {
  const ContactSoftness softness = ContactSoftness::for_substep(substep.h);
  const double stiffening = std::max(extra_sweeps_ / 2.0, 1.0);
  const ContactSoftness stiffer{.rate = softness.rate, .give = softness.give / stiffening};
  for_each([&](Contact& contact) {
    contact.solve(substep, bears_burden(substep, contact) ? stiffer : softness);
  });
  for (int sweep = 0; sweep < extra_sweeps_; ++sweep) {
    for (Contact* contact : burdened_) contact->solve(substep, stiffer);
  }
}

void ContactSolver::relax(const BodySubstep& substep, std::span<const Motion> moved) const {
  for_each([&](Contact& contact) { contact.relax(substep, moved); });
  for (int sweep = 0; sweep < extra_sweeps_; ++sweep) {
    for (Contact* contact : burdened_) contact->relax_again(substep);
  }
}

}  // namespace taut
