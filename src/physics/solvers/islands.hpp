#pragma once

#include <vector>

#include "physics/collision/broad_phase.hpp"
#include "physics/math/graph.hpp"

namespace taut {

// An island is a connected component of the graph of dynamic bodies, contacts and joints. It falls
// asleep as a whole and wakes as a whole.
class Islands {
 public:
  // Wakes the bodies that may not sleep: grabbed, attached or motor-driven; all if sleep is off.
  void begin_step(World& world);

  // Wakes the islands of the bodies in `to_wake`, and appends all that woke to `woken`.
  void wake(const Topology& topology, State& state, std::span<const Index> to_wake,
            std::vector<Index>& woken);

  // Notes which of the `awake` bodies lay still in this step, and puts islands of them to sleep.
  void update_sleep(World& world, std::span<const Index> awake,
                    std::span<const SweptBody> swept_bodies);

 private:
  void find(const Topology& topology, const State& state);

  DisjointSets sets_;
  std::vector<bool> marks_;
  std::vector<Motion> start_;  // of each body, as the step began
};

}  // namespace taut
