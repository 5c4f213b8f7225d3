#pragma once

#include <vector>

#include "physics/air/panels.hpp"
#include "physics/rigid/body_substep.hpp"

namespace taut {

// The drag on rigid bodies, with its lift and torque. It serves one topology.
class BodyAir {
 public:
  // Wakes what the wind blows on, so it comes before the rigid solver's own.
  void begin_step(World& world);

  // Adds one substep's worth to the velocities and spins. It comes just before gravity.
  void push(const BodySubstep& substep);

 private:
  struct Flyer {
    Index body = 0;
    double drag = 0;
    std::vector<Panel> panels;
    Vec3 wind{0};
  };

  void rig(const Topology& topology);

  bool rigged_ = false;
  bool launching_ = false;  // the next substep is the world's first
  std::vector<Flyer> flyers_;
};

}  // namespace taut
