#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "physics/world.hpp"

namespace taut {

class Comparison;

// The recent path of one particle.
struct Trail {
  struct Sample {
    double time = 0;
    Vec3 position{0};
  };
  Index particle = 0;
  std::deque<Sample> samples;  // oldest first
};

// Remembers where loads, free ends and lone particles have been, for as long as `view.trails` asks.
class Trails {
 public:
  // Call after each step, and after a seek or a restart, which forget what is then the future.
  // `also` is one more particle to follow. Does next to nothing while trails are off.
  void record(const Comparison& comparison, Index also = no_index);
  void record(std::size_t pane, const World& world, double seconds, Index also = no_index);
  void clear() { panes_.clear(); }

  [[nodiscard]] std::span<const Trail> of(std::size_t pane) const;

 private:
  struct Followed {
    std::shared_ptr<const Topology> topology;
    Index also = no_index;
    std::vector<Trail> trails;
  };
  std::vector<Followed> panes_;
};

}  // namespace taut
