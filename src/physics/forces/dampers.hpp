#pragma once

#include <span>
#include <vector>

#include "physics/model/substep.hpp"

namespace taut {

// Applies each link's damper c by backward Euler. With u the speed at which its ends separate,
//   F = c·u / (1 + h·c·(w_a + w_b)).
// It comes before any force, so that a damper at rest carries no load. XPBD's own damping term
// (Macklin et al. 2016) would be exact only if one iteration converged; as it is, the cloth would
// creep.
class Dampers final : public ConstraintSet {
 public:
  // Of those of `links` that have one.
  Dampers(const Topology& topology, std::span<const Index> links);

  void mark_particles(std::vector<bool>& marked) const override;
  void begin_substep(const Substep& substep) override;

 private:
  const Topology& topology_;
  std::vector<Index> links_;  // in colour order
};

}  // namespace taut
