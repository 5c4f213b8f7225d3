// Grid-based meshing (Schneiders 1996): the cells of a lattice that reach a surface are kept, and
// then shrunk onto it. A cell that it does not fill has less matter, as in the finite cell method
// (Parvizian, Düster and Rank 2007).

#include <glm/matrix.hpp>

#include "physics/geometry/hex_mesh.hpp"
#include "physics/geometry/triangle_mesh.hpp"

namespace taut {
namespace {

// The least distance between opposite faces; negative if it is inverted.
double cell_thickness(const HexMesh& mesh, const HexMesh::Cell& cell) {
  const Mat3 m = uniform_modes(mesh.rest_modes(cell));
  const double face =
      std::max({length_squared(cross(m[0], m[1])), length_squared(cross(m[1], m[2])),
                length_squared(cross(m[2], m[0]))});
  return determinant(m) / (4 * std::sqrt(face));
}

// Laplacian smoothing, with the outer nodes projected onto the surface. A thin cell would shorten
// the substep of the whole solid, so no move may make one.
void shrink_onto(const TriangleMesh& surface, double min_thickness, HexMesh& mesh) {
  constexpr int sweeps = 12;
  std::vector<bool> is_outer(mesh.nodes.size());
  for (const Triangle& triangle : mesh.surface) {
    for (const Index node : triangle) is_outer[node] = true;
  }
  CompressedAdjacency cells_at;
  cells_at.build(mesh.nodes.size(), [&](const auto& add) {
    for (Index i = 0; i < mesh.cells.size(); ++i) {
      for (const Index node : mesh.cells[i].corners) add(node, i);
    }
  });
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Index node = 0; node < mesh.nodes.size(); ++node) {
      const Vec3 before = mesh.nodes[node];
      Vec3 target(0);
      if (is_outer[node]) {
        target = before - surface.offset_to(before) * std::min((sweep + 1) / 8.0, 1.0);
      } else {
        for (const Index cell : cells_at[node])
          target += centroid_of(mesh.nodes, mesh.cells[cell].corners) / 8.0;
      }
      for (const double fraction : {1.0, 0.5, 0.0}) {
        mesh.nodes[node] = mix(before, target, fraction);
        if (std::ranges::all_of(cells_at[node], [&](Index cell) {
              return cell_thickness(mesh, mesh.cells[cell]) > min_thickness;
            }))
          break;
      }
    }
  }
}

// Estimated from 27 points.
double filled_fraction(const TriangleMesh& surface, const HexCorners& modes) {
  constexpr double min_fraction = 0.1;
  const Vec3 centre = modes[0] / 8.0;
  const Mat3 axes = uniform_modes(modes) / 8.0;
  if (length(surface.offset_to(centre)) > length(axes[0]) + length(axes[1]) + length(axes[2]))
    return 1;
  int inside = 0;
  for (int i = 0; i < 27; ++i) {
    const Vec3 natural = Vec3(glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1) * (2.0 / 3);
    inside += surface.encloses(centre + axes * natural) ? 1 : 0;
  }
  return std::max(inside / 27.0, min_fraction);
}

}  // namespace

HexMesh fitted_hex_mesh(const TriangleMesh& surface, const Aabb& bounds, double spacing) {
  const Vec3 cells = cells_across(bounds.high - bounds.low, spacing);
  const Vec3 size = (bounds.high - bounds.low) / cells;
  HexMesh mesh = lattice_mesh(bounds, cells, [&](const Vec3& centre) {
    return length(surface.offset_to(centre) / size) < 0.499 || surface.encloses(centre);
  });
  if (mesh.cells.empty()) return mesh;
  shrink_onto(surface, 0.4 * std::min({size.x, size.y, size.z}), mesh);

  double of_cells = 0;
  for (HexMesh::Cell& cell : mesh.cells) {
    const HexCorners modes = mesh.rest_modes(cell);
    of_cells += cell.volume = determinant(uniform_modes(modes)) * filled_fraction(surface, modes);
  }
  double volume = 0;
  for (Index i = 0; i < surface.triangles.size(); ++i) {
    const auto [a, b, c] = surface.corners(i);
    volume += dot(a - bounds.low, cross(b - a, c - a)) / 6;
  }
  for (HexMesh::Cell& cell : mesh.cells) cell.volume *= volume / of_cells;
  embed_skin(mesh, surface.points, surface.triangles);
  return mesh;
}

}  // namespace taut
