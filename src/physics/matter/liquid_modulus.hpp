#pragma once

#include <span>
#include <vector>

#include "physics/matter/liquid.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// The bulk modulus B of all a world's liquids, on either backend. Real water's would need steps of
// microseconds. Here B follows the pressures and speeds that the liquid has, so that it is
// compressed by under 1%, and the substeps follow B.
class LiquidModulus {
 public:
  // The topology must have a liquid.
  explicit LiquidModulus(const Topology& topology);

  [[nodiscard]] const Liquid& lightest() const { return *lightest_; }  // in which sound is fastest

  void begin_step(const Substep& substep, const State& state);
  // These three are for that step.
  [[nodiscard]] std::span<const Index> particles() const {
    return particles_;
  }  // awake and present
  [[nodiscard]] double acting() const { return acting_; }  // Pa: at most what is stable
  // The share of a substep in the mean of a compression.
  [[nodiscard]] double relaxation() const { return relaxation_; }

  // Pa·s between the particles of a liquid.
  [[nodiscard]] double viscosity_of(const Liquid& liquid, const Substep& substep) const;

  // Chooses the next step's, from the compressions in the state.
  void end_step(const Substep& substep, State& state) const;

  // As in ConstraintSet.
  [[nodiscard]] double substeps_needed(const Substep& substep) const;
  [[nodiscard]] double substep_cost() const;

 private:
  [[nodiscard]] double first_modulus(const Substep& substep) const;
  [[nodiscard]] double next_modulus(const Substep& substep, const State& state) const;

  const Topology& topology_;
  std::vector<Index> objects_;
  const Liquid* lightest_;
  std::vector<Index> particles_;
  double wanted_ = 0;  // Pa
  double acting_ = 0;
  double relaxation_ = 0;
};

}  // namespace taut
