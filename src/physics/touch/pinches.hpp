#pragma once

#include <span>
#include <vector>

#include "physics/touch/touch_list.hpp"

namespace taut {

// Something light between two heavy things, such as a rug under a crate.
//
// Touches are solved one at a time, so a particle passes on no more force than its own inertia
// offers, and the crate would sink through. A pinch is a touch straight from the crate to the
// floor, as thick as the layers between. Those bear its load, so they grip as hard as they should,
// and it passes on only the friction that every one of them allows: a cloth can still be pulled
// from under a dish.
class Pinches {
 public:
  // The lists name touches with parts, and with bodies or walls.
  void find(const Substep& substep, TouchList& list, std::span<const Index> with_parts,
            std::span<const Index> with_bodies);
  void solve(TouchList& list) const;
  void clear() { pinches_.clear(); }

 private:
  static constexpr std::size_t most_layers = 6;

  // What a particle lies on, down to a body or a wall.
  struct Backing {
    Index touch = no_index;
    Index below = no_index;  // the particle under it that bears the most
    Index layers = 0;
    double least_speed = 0;  // of all the layers together
    Lever base;
    Vec3 driven{0};           // the base's velocity, if a track moves it
    double yield = infinity;  // of the base
  };

  // One side of a touch, if all its particles are backed against the touch's push.
  struct Side {
    Index particle = no_index;  // the one that bears the most
    double least_speed = 0;
    double yield = 0;
  };

  struct Pinch {
    Index touch = 0;  // from the top to the base
    Index top = 0;    // the touch that presses the layers
    Index particle = 0;
    double sign = 1;  // of the layers' side of `top`
  };

  void back_with_bodies(const TouchList& list, std::span<const Index> with_bodies);
  bool back_with_layers(const TouchList& list, std::span<const Index> with_parts);
  [[nodiscard]] Side backed_side(const TouchList& list, const Touch& touch, double sign) const;
  void add(TouchList& list, Index top, double sign);
  void set(Index particle, const Backing& backing);

  std::vector<Backing> backings_;  // for each particle
  std::vector<Index> backed_;
  std::vector<Pinch> pinches_;
};

}  // namespace taut
