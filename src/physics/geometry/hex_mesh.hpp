#pragma once

#include <array>
#include <vector>

#include "physics/geometry/shapes.hpp"

namespace taut {

// The coordinates ξ of a hexahedron's corner, each -1 or 1. Bit k of its number gives the kth.
inline Vec3 natural_corner(std::size_t corner) {
  return Vec3(corner & 1U, corner >> 1U & 1U, corner >> 2U & 1U) * 2.0 - 1.0;
}

// A trilinear hexahedron is x(ξ) = (m₀ + m₁·ξx + m₂·ξy + m₃·ξx·ξy + m₄·ξz + … + m₇·ξx·ξy·ξz)/8. Its
// modes m are the Walsh–Hadamard transform of its corners. Modes 1, 2 and 4 deform it uniformly,
// and these four are its hourglass modes (Flanagan and Belytschko 1981).
inline constexpr std::array<std::size_t, 4> hourglass_modes{3, 5, 6, 7};

using HexCorners = std::array<Vec3, 8>;
HexCorners modes_of(HexCorners corners);
inline Mat3 uniform_modes(const HexCorners& modes) {
  return {modes[1], modes[2], modes[4]};
}

// Hexahedra that are joined as cells of a regular lattice are, though they need not be cubes.
struct HexMesh {
  struct Cell {
    std::array<Index, 8> corners{};
    double volume = 0;  // m³ of matter, which need not fill it
  };
  // A point that moves with a cell, as a weighted sum of its corners.
  struct SkinPoint {
    Index cell = 0;
    std::array<float, 8> weights{};
  };

  glm::uvec3 lattice{0};     // its points along each axis
  std::vector<Index> sites;  // for each node, its point of the lattice, with x varying fastest
  std::vector<Vec3> nodes;   // in the order of their sites
  std::vector<Cell> cells;   // in that of their first corners
  std::vector<Triangle> surface;

  // The surface that is drawn, which may be finer. It has a point for each side of a crease.
  std::vector<SkinPoint> skin_points;
  std::vector<Triangle> skin;

  // `value(node)` gives a position, or any other value at the nodes.
  [[nodiscard]] HexCorners corners_of(const Cell& cell, const auto& value) const {
    HexCorners corners;
    std::ranges::transform(cell.corners, corners.begin(), value);
    return corners;
  }
  [[nodiscard]] auto interpolate(const SkinPoint& point, const auto& value) const {
    const std::array<Index, 8>& corners = cells[point.cell].corners;
    const auto first = value(corners[0]);
    auto sum = first;
    for (std::size_t i = 1; i < 8; ++i)
      sum += (value(corners[i]) - first) * double{point.weights[i]};
    return sum;
  }
  [[nodiscard]] HexCorners rest_modes(const Cell& cell) const {
    return modes_of(corners_of(cell, [&](Index node) { return nodes[node]; }));
  }
};

// How many cells of about this size lie along each side of a box; at least one.
inline Vec3 cells_across(const Vec3& size, double spacing) {
  return max(round(size / spacing), Vec3(1));
}

// The cells of a box whose centres `keeps` accepts, with their surface but no skin.
HexMesh lattice_mesh(const Aabb& box, const glm::uvec3& cells,
                     const std::function<bool(const Vec3&)>& keeps);

// Gives a mesh its skin: these triangles, which lie in or near its cells.
void embed_skin(HexMesh& mesh, std::span<const Vec3> points, std::span<const Triangle> triangles);

// These two are about the origin, and have the true volumes.
HexMesh box_hex_mesh(const Vec3& size, double spacing);
HexMesh ball_hex_mesh(double radius, double spacing);

// Of a closed surface that faces outward, within `bounds`. Its skin is that surface.
HexMesh fitted_hex_mesh(const TriangleMesh& surface, const Aabb& bounds, double spacing);

}  // namespace taut
