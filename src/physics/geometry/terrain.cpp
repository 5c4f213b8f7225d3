#include "physics/geometry/terrain.hpp"

#include <algorithm>
#include <cmath>

namespace taut {
namespace {

// Lattice points are alternately high and low, so a bump comes at every second one.
constexpr double lattice_spacing = 4;  // m

// From 0 to 1. Hashing, unlike drawing in turn, gives a lattice point one value at any size.
double random_at(std::int64_t column, std::int64_t row, std::uint32_t seed) {
  std::uint64_t bits = seed;
  for (const std::int64_t word : {column, row, std::int64_t{0}}) {
    bits = (bits + static_cast<std::uint64_t>(word) + 1) * 0x9e3779b97f4a7c15U;
    bits ^= bits >> 29U;
  }
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

double lattice_height(std::int64_t column, std::int64_t row, std::uint32_t seed) {
  const double bias = (column + row) % 2 == 0 ? 0.45 : -0.45;
  return bias + 2 * random_at(column, row, seed) - 1;
}

double value_noise(double x, double z, std::uint32_t seed) {
  // The lattice is rotated, so that no row of bumps runs along the x or z of a scene.
  const double u = (0.96 * x + 0.28 * z) / lattice_spacing + 0.5;
  const double v = (0.96 * z - 0.28 * x) / lattice_spacing + 0.5;
  const auto column = static_cast<std::int64_t>(std::floor(u));
  const auto row = static_cast<std::int64_t>(std::floor(v));
  const auto along = [&](std::int64_t line) {
    return std::lerp(lattice_height(column, line, seed), lattice_height(column + 1, line, seed),
                     glm::smoothstep(0.0, 1.0, u - std::floor(u)));
  };
  return std::lerp(along(row), along(row + 1), glm::smoothstep(0.0, 1.0, v - std::floor(v)));
}

Plane triangle_at(const Terrain& terrain, double x, double z) {
  const Index column = cell_at(terrain, x);
  const Index row = cell_at(terrain, z);
  const Vec3 corner = grid_point(terrain, column, row);
  const auto [a, b, c] = cell_triangle(terrain, column, row, x - corner.x >= z - corner.z ? 0 : 1);
  return {.point = a, .normal = cross(b - a, c - a)};
}

double clamp_to_terrain(const Terrain& terrain, double coordinate) {
  return std::clamp(coordinate, -terrain.size / 2, terrain.size / 2);
}

}  // namespace

Terrain generate_terrain(double size, Index cells, double height, std::uint32_t seed) {
  const std::size_t side = std::size_t{cells} + 1;
  const auto heights = std::make_shared<std::vector<double>>(side * side, 0.0);
  Terrain terrain{.size = size, .cells = cells, .heights = heights};
  if (height == 0) return terrain;
  double largest = 0;
  for (Index row = 0; row <= cells; ++row) {
    for (Index column = 0; column <= cells; ++column) {
      const Vec3 point = grid_point(terrain, column, row);
      const double y = (*heights)[row * side + column] = value_noise(point.x, point.z, seed);
      largest = std::max(largest, std::abs(y));
    }
  }
  if (largest == 0) return terrain;
  for (double& y : *heights) y = y / largest * height;
  return terrain;
}

bool covers(const Terrain& terrain, double x, double z) {
  return std::abs(x) <= terrain.size / 2 && std::abs(z) <= terrain.size / 2;
}

Index cell_at(const Terrain& terrain, double coordinate) {
  const double cell = (coordinate / terrain.size + 0.5) * terrain.cells;
  return cell > 0 ? static_cast<Index>(std::min(cell, terrain.cells - 1.0)) : 0;  // also for NaN
}

double height_at(const Terrain& terrain, double x, double z) {
  x = clamp_to_terrain(terrain, x);
  z = clamp_to_terrain(terrain, z);
  const Plane plane = triangle_at(terrain, x, z);
  const double across = plane.normal.x * (x - plane.point.x) + plane.normal.z * (z - plane.point.z);
  return plane.point.y - across / plane.normal.y;
}

Vec3 normal_at(const Terrain& terrain, double x, double z) {
  return normalize(
      triangle_at(terrain, clamp_to_terrain(terrain, x), clamp_to_terrain(terrain, z)).normal);
}

Plane plane_facing(const Terrain& terrain, const Vec3& point) {
  Plane top =
      triangle_at(terrain, clamp_to_terrain(terrain, point.x), clamp_to_terrain(terrain, point.z));
  top.normal = normalize(top.normal);
  top.material = terrain.material;
  top.object = terrain.object;
  Vec3 outward(0);
  const int axis = std::abs(point.x) >= std::abs(point.z) ? 0 : 2;
  outward[axis] = std::copysign(1.0, point[axis]);
  const Plane side{.point = outward * (terrain.size / 2),
                   .normal = outward,
                   .material = terrain.material,
                   .object = terrain.object};
  return dot(point - top.point, top.normal) >= dot(point - side.point, outward) ? top : side;
}

}  // namespace taut
