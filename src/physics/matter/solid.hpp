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
  [[nodiscard]] SolidLattice make_lattice() const { return {*mesh, blocks_, material}; }
  [[nodiscard]] std::vector<double> initial_variables() const;
  void read_variables(std::span<const double> variables, std::span<CellBlock> blocks) const;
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

  // The greatest of its cells, as in CellBlock.
  [[nodiscard]] double rest_stiffness() const { return rest_stiffness_; }
  [[nodiscard]] double rest_viscosity() const { return rest_viscosity_; }

  std::shared_ptr<const HexMesh> mesh;
  ElasticMaterial material;

 private:
  [[nodiscard]] SolidLattice measure(const World& world, Index object) const;

  std::vector<CellBlock> blocks_;
  std::vector<Index> places_;  // for each cell: its block × cell_lanes + its lane
  double rest_stiffness_ = 0;
  double rest_viscosity_ = 0;
};

}  // namespace taut
