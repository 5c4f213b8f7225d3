#pragma once

#include "physics/matter/rod_system.hpp"

namespace taut {

// All the rods. Each sees a body that it is tied to as free of the others.
class RodSolver final : public ConstraintSet {
 public:
  explicit RodSolver(const Topology& topology);

  void begin_step(const Substep& substep, State& state) override;
  void prepare(const Substep& substep) override;
  void end_step(const Substep& substep) override;
  [[nodiscard]] double substeps_needed(const Substep& substep) const override;
  [[nodiscard]] double substep_cost() const override;

 private:
  std::vector<RodSystem> systems_;
  State* state_ = nullptr;
};

}  // namespace taut
