#pragma once

#include <span>
#include <vector>

#include "gpu/bodies.hpp"
#include "gpu/pair_search.hpp"
#include "gpu/surfaces.hpp"

namespace taut::gpu {

// Every contact of particles on the card, and their attachments. docs/theory/gpu.md has the method.
class Contacts {
 public:
  Contacts(Device& device, const Substep& substep);

  [[nodiscard]] Bodies& bodies() { return bodies_; }
  [[nodiscard]] const PairSearch& pairs() const { return pairs_; }

  // `near_bodies` are those that particles may touch in this step.
  void begin_step(const Substep& substep, std::span<const Plane> planes,
                  std::span<const Index> near_bodies);

  // The stages of a substep. The first comes before the forces on particles, and the last after the
  // bodies have solved their own constraints.
  void collide(const Substep& substep);
  void solve(const Substep& substep);
  void bound_motion(const Substep& substep);

  // Reports the last substep's loads, and the attachments' forces.
  void end_step(const Substep& substep, State& state);

  // About how many nanoseconds the card has spent on contacts in each substep of the last step.
  [[nodiscard]] double substep_cost() const { return substep_cost_; }

 private:
  // Finds the contacts that the velocities call for, and iterates over them.
  void solve_round(const Substep& substep, bool is_first);
  void solve_pass_through(const Substep& substep, std::size_t contacts);
  Status test_motion(const Substep& substep, bool joins_zones);
  void move_zones(const Substep& substep);
  void take_loads();
  void report_loads(const Substep& substep, State& state) const;

  Device& device_;
  LoadTable table_;
  Bodies bodies_;
  Surfaces surfaces_;
  PairSearch pairs_;
  std::size_t attachment_count_;
  double substep_cost_ = 0;
  std::vector<Index> load_sums_;
  std::vector<ContactLoad> loads_;
};

}  // namespace taut::gpu
