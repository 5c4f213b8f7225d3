#include "physics/matter/solid_lattice.hpp"

#include "platform/parallel.hpp"

namespace taut {

SolidLattice::SolidLattice(const HexMesh& mesh, std::vector<CellBlock> cells,
                           const ElasticMaterial& of)
    : material(of), sites(mesh.sites), blocks(std::move(cells)) {
  for (std::size_t i = 0; i < 8; ++i)
    corner_offsets[i] = (i & 1U) + mesh.lattice.x * ((i >> 1U & 1U) + mesh.lattice.y * (i >> 2U));
  const std::size_t padded = (sites.back() / cell_lanes + 2) * cell_lanes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis].resize(padded);
    velocity[axis].resize(material.damping > 0 ? padded : 0);
    force[axis].resize(padded);
    for (Field& each : corner_force) each[axis].resize(padded);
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

void SolidLattice::find_forces(double h, bool measure) {
  constexpr std::size_t grain = 256;  // blocks
  parallel_ranges(blocks.size(), grain, [&](std::size_t begin, std::size_t end) {
    find_corner_forces(*this, std::span(blocks).subspan(begin, end - begin), h, measure);
  });
  parallel_ranges(force[0].size() / cell_lanes, 2 * grain, [&](std::size_t begin, std::size_t end) {
    sum_corner_forces(*this, begin * cell_lanes, end * cell_lanes);
  });
}

}  // namespace taut
