#pragma once

#include <memory>

#include "physics/matter/solid_lattice.hpp"
#include "physics/model/world.hpp"

namespace taut {

// An elastic body of hexahedra. Its object has a particle for each node, in order. If it can yield,
// or once could, its internal variables are the RestShape of each cell.
class Solid final : public Continuum {
 public:
  static constexpr Matter kind = Matter::solid;

  Solid(std::shared_ptr<const HexMesh> of, const ElasticMaterial& made_of);

  [[nodiscard]] std::vector<double> node_masses() const;

  // As it was built.
  [[nodiscard]] SolidLattice make_lattice() const {
    return {*mesh, blocks_, block_sites_, material};
  }
  [[nodiscard]] std::vector<double> initial_variables() const;
  void read_variables(std::span<const double> variables, SolidLattice& lattice) const;
  void write_variables(std::span<const CellBlock> blocks, std::span<double> variables) const;

  // As in CellBlock.
  [[nodiscard]] std::array<double, 4> inverse_sides(std::size_t cell) const;
  // The variables that it would have as it was built, if it could yield.
  [[nodiscard]] std::vector<double> rest_shapes() const;

  [[nodiscard]] double energy(const World& world, Index object) const override;
  [[nodiscard]] std::vector<double> stresses(const World& world, Index object) const override;
  [[nodiscard]] std::vector<Vec3> forces(const World& world, Index object) const override;
  [[nodiscard]] double softening(const World& world, Index object) const override;
  [[nodiscard]] bool accepts(std::span<const double> variables,
                             std::size_t initial_count) const override;
  [[nodiscard]] std::vector<double> constants() const override {
    return {material.young, material.poisson, material.yield_stress};
  }

  [[nodiscard]] const CellRates& rest_rates() const { return rest_rates_; }

  std::shared_ptr<const HexMesh> mesh;
  ElasticMaterial material;

 private:
  [[nodiscard]] SolidLattice measure(const World& world, Index object) const;

  std::vector<CellBlock> blocks_;
  std::vector<BlockSite> block_sites_;
  std::vector<Index> places_;  // for each cell: its block × cell_lanes + its lane
  CellRates rest_rates_;
};

}  // namespace taut
