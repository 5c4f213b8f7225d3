#pragma once

#include <vector>

#include <algorithm>
#include "physics/collision/broad_phase.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/tolerances.hpp"

namespace taut {

// For how long an island must be slow. One step is never enough, however long: what was woken for
// it must stay awake.
inline double time_to_sleep(const WorldSettings& settings) {
  return std::max(tolerances.time_to_sleep, 2 * settings.timestep);
}

// Under weaker gravity all is slower, and with none nothing that moves is about to stop.
double sleep_speed(const WorldSettings& settings, bool touches, double size);

// An island is a connected component of the graph of dynamic bodies, contacts and joints. It falls
// asleep as a whole and wakes as a whole.
class Islands {
 public:
  // Wakes the bodies that may not sleep: grabbed or motor-driven, or attached to what is awake; all
  // if sleep is off.
  void begin_step(World& world);

  // Wakes the islands of the bodies in `to_wake`, and appends all that woke to `woken`.
  void wake(const Topology& topology, State& state, std::span<const Index> to_wake,
            std::vector<Index>& woken);

  // Notes which of the `awake` bodies lay still in this step, and puts islands of them to sleep.
  // Those that are attached to particles, or `near_particles`, are left to ObjectIslands.
  void update_sleep(World& world, std::span<const Index> awake,
                    std::span<const SweptBody> swept_bodies, std::span<const Index> near_particles);

 private:
  void find(const Topology& topology, const State& state);

  DisjointSets sets_;
  std::vector<bool> marks_;
  std::vector<Motion> start_;  // of each body, as the step began
};

}  // namespace taut
