#pragma once

#include "physics/matter/liquid.hpp"
#include "physics/matter/liquid_films.hpp"
#include "physics/matter/liquid_kernels.hpp"
#include "physics/matter/liquid_subgrid.hpp"

namespace taut {

// The pressure and viscosity of all liquids, by weakly compressible SPH (Monaghan 1994). A particle
// whose kernel is overfilled by e has the pressure B·e, and there is no suction.
//
// Real water's B would need steps of microseconds. Here B follows the pressures and speeds that the
// liquid has, so that it is compressed by under 1%, and the substeps follow B. Small steps of one
// pass each are cheaper than the iterations of a pressure solve (Macklin et al. 2019), and the
// pressure on a light body or a sheet then needs no solve of its own.
class LiquidSolver final : public ConstraintSet {
 public:
  LiquidSolver(const Topology& topology, const Boundaries& boundaries);

  void mark_particles(std::vector<bool>& marked) const override;
  void begin_step(const Substep& substep, State& state) override;
  void begin_substep(const Substep& substep) override { films_.begin_substep(substep); }
  void prepare(const Substep& substep) override;
  void end_step(const Substep& substep) override;
  [[nodiscard]] double substeps_needed(const Substep& substep) const override;
  [[nodiscard]] double substep_cost() const override;

 private:
  [[nodiscard]] double first_modulus(const Substep& substep) const;
  [[nodiscard]] double next_modulus(const Substep& substep) const;
  void search(const Substep& substep);
  // Returns whether the search is out of date.
  bool load_points(const Substep& substep);
  void sum_over_neighbours(const Substep& substep);
  void find_pressures(const Substep& substep, std::size_t batch);
  void apply_forces(const Substep& substep, std::size_t batch) const;

  const Topology& topology_;
  std::vector<Index> objects_;
  const Liquid* lightest_;  // in which sound is fastest
  State* state_ = nullptr;

  std::vector<Index> particles_;  // those that are awake and present
  double modulus_ = 0;            // Pa, that it asks for in this step
  double acting_modulus_ = 0;     // at most what is stable
  double relaxation_ = 0;         // the share of a substep in the mean of a compression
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
