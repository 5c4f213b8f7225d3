#pragma once

#include <optional>
#include <vector>

#include "physics/model/substep.hpp"

namespace taut {

// The pins and the mouse on embedded particles. Each holds a barycentric point, and so acts on its
// parents.
class EmbeddedPoints {
 public:
  void begin_step(const Substep& substep);
  void prepare(const Substep& substep);

  // One iteration. Returns the largest change of speed that a constraint needed.
  double iterate(const Substep& substep);

 private:
  // A soft constraint (Catto 2011), whose accumulated impulse is J = (target - velocity)/softness.
  struct PointConstraint {
    PointRef point;
    Vec3 target_velocity{0};
    double softness = 0;  // 1/kg; 0 for a pin
    Vec3 impulse{0};
  };

  std::vector<PointConstraint> point_constraints_;
  std::optional<PointRef> mouse_point_;  // if the mouse holds an embedded particle
  double held_mass_ = 0;                 // kg
};

}  // namespace taut
