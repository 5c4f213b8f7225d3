#include "physics/matter/solid_lattice.hpp"

#include "platform/parallel.hpp"

namespace taut {

SolidLattice::SolidLattice(const HexMesh& mesh, std::vector<CellBlock> cells,
                           std::span<const BlockSite> places, const ElasticMaterial& of)
    : material(of), sites(mesh.sites), blocks(std::move(cells)), block_sites(places) {
  for (std::size_t i = 0; i < 8; ++i)
    corner_offsets[i] = (i & 1U) + mesh.lattice.x * ((i >> 1U & 1U) + mesh.lattice.y * (i >> 2U));
  const std::size_t padded = (sites.back() / cell_lanes + 2) * cell_lanes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis].resize(padded);
    velocity[axis].resize(material.damping > 0 ? padded : 0);
    for (Field& each : force) each[axis].resize(padded);
  }
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (slabs.empty() || places[i].first_site >=
                             places[slabs.back().begin].first_site + corner_offsets[7] + cell_lanes)
      slabs.push_back({.begin = i});
    slabs.back().end = i + 1;
  }
}

void SolidLattice::load(std::span<const Vec3> values, Field& field) const {
  double* x = field[0].data();
  double* y = field[1].data();
  double* z = field[2].data();
  for (std::size_t node = 0; node < sites.size(); ++node) {
    x[sites[node]] = values[node].x;
    y[sites[node]] = values[node].y;
    z[sites[node]] = values[node].z;
  }
}

CellRates SolidLattice::find_forces(double h, bool measure) {
  constexpr std::size_t min_parallel_blocks = 256;
  if (measure) energy.resize(blocks.size());
  for (Field& each : force) {
    for (std::vector<double>& axis : each) std::ranges::fill(axis, 0.0);
  }
  const std::size_t grain = blocks.size() > min_parallel_blocks ? 1 : slabs.size();
  for (const std::size_t parity : {0, 1}) {
    parallel_each((slabs.size() + 1 - parity) / 2, grain, [&](std::size_t i) {
      add_cell_forces(*this, slabs[2 * i + parity], h, measure);
    });
  }
  CellRates rates;
  for (const Slab& slab : slabs) rates.include(slab.rates);
  return rates;
}

}  // namespace taut
