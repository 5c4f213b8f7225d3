#pragma once

#include <vector>

#include "physics/substep.hpp"

namespace taut {

// Links and gas push along directions found at predicted positions, so their pushes leave a small
// torque about the present ones. On a tight skin it adds up, and a balloon left alone starts to
// turn. This gives each free object that holds gas back the angular momentum that it had.
class SpinKeeper {
 public:
  void note(const Substep& substep);
  void restore(const Substep& substep) const;

 private:
  std::vector<Vec3> velocity_;
};

}  // namespace taut
