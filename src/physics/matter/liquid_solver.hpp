#pragma once

#include "physics/matter/liquid.hpp"
#include "physics/matter/liquid_films.hpp"
#include "physics/matter/liquid_kernels.hpp"
#include "physics/matter/liquid_modulus.hpp"
#include "physics/matter/liquid_subgrid.hpp"

namespace taut {

// The pressure and viscosity of all liquids, by weakly compressible SPH (Monaghan 1994). A particle
// whose kernel is overfilled by e has the pressure B·e, and there is no suction.
//
// Small steps of one pass each are cheaper than the iterations of a pressure solve (Macklin et al.
// 2019), and the pressure on a light body or a sheet then needs no solve of its own.
class LiquidSolver final : public ConstraintSet {
 public:
  LiquidSolver(const Topology& topology, const Boundaries& boundaries);

  void mark_particles(std::vector<bool>& marked) const override;
  void begin_step(const Substep& substep, State& state) override;
  void begin_substep(const Substep& substep) override { films_.begin_substep(substep); }
  void prepare(const Substep& substep) override;
  void end_step(const Substep& substep) override;
  [[nodiscard]] double substeps_needed(const Substep& substep) const override {
    return modulus_.substeps_needed(substep);
  }
  [[nodiscard]] double substep_cost() const override { return modulus_.substep_cost(); }

 private:
  [[nodiscard]] double spacing() const { return modulus_.lightest().spacing; }
  void report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const;
  void search(const Substep& substep);
  // Returns whether the search is out of date.
  bool load_points(const Substep& substep);
  void sum_over_neighbours(const Substep& substep);
  void find_pressures(const Substep& substep, std::size_t batch);
  void apply_forces(const Substep& substep, std::size_t batch) const;

  const Topology& topology_;
  LiquidModulus modulus_;
  State* state_ = nullptr;

  bool is_searched_ = false;
  double wall_travel_ = 0;  // m that the fastest body may have come since
  Aabb bulk_;               // in the grid, round the particles that had a pressure then

  LiquidGrid grid_;
  LiquidWalls walls_;
  LiquidFilms films_;
  LiquidSubgrid subgrid_;
  LiquidFields fields_;
  std::vector<double*> variables_;        // for each slot, where its own are in the state
  std::vector<std::uint8_t> has_forces_;  // for each batch, in this substep
  std::vector<Index> waiting_;            // the batches that have none
};

}  // namespace taut
