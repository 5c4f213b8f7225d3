#pragma once

#include "physics/matter/solid.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// The forces of all solids, applied explicitly: with x += h·v, that is the leapfrog method. It
// conserves energy and momenta, and a contact is right to see only the mass of the node that it
// acts on. In return, sound must not cross a cell within a substep (Courant, Friedrichs and Lewy
// 1928), and error control sees to that.
class SolidSolver final : public ConstraintSet {
 public:
  explicit SolidSolver(const Topology& topology);

  void begin_step(const Substep& substep, State& state) override;
  void prepare(const Substep& substep) override;
  void end_step(const Substep& substep) override;
  [[nodiscard]] double substeps_needed(const Substep& substep) const override;
  [[nodiscard]] double substep_cost() const override;

 private:
  struct Member {
    Index object = 0;
    const Solid* solid = nullptr;
    SolidLattice lattice;
    CellRates rates;  // the greatest in this step
  };

  static void advance(const Substep& substep, Member& member);

  std::vector<Member> members_;
  State* state_ = nullptr;
};

}  // namespace taut
