#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <random>
#include <vector>

#include "bench/workload.hpp"

namespace taut::bench {

namespace {

constexpr int mesh_side = 127;  // particles

// The standard library's shuffle and distributions differ between implementations.
using MeshRandom = std::minstd_rand;

template <typename T>
void shuffle_list(std::vector<T>& list, MeshRandom& random) {
  for (std::size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[random() % i]);
}

// Up to a quarter of a cell off the grid, which leaves each cell convex. The border stays straight.
double jittered(int line, MeshRandom& random) {
  const bool border = line == 0 || line == mesh_side - 1;
  const double off = border ? 0 : static_cast<double>(random() % 1000) / 2000 - 0.25;
  return 2 * (line + off) / (mesh_side - 1);
}

// Each cell is cut along either diagonal, so a particle has from four to eight links.
std::vector<std::string> triangulate_cells(std::span<const int> number, MeshRandom& random) {
  std::vector<std::string> triangles;
  for (int row = 0; row + 1 < mesh_side; ++row) {
    for (int column = 0; column + 1 < mesh_side; ++column) {
      const int corner = row * mesh_side + column;
      const std::array<int, 4> quad{number[corner], number[corner + mesh_side],
                                    number[corner + mesh_side + 1], number[corner + 1]};
      const std::size_t first = random() / 7 % 2;
      for (const std::size_t k : {first, first + 2}) {
        triangles.push_back(
            fmt::format("[{}, {}, {}]", quad[k], quad[(k + 1) % 4], quad[(k + 2) % 4]));
      }
    }
  }
  return triangles;
}

}  // namespace

Workload cloth_irregular() {
  MeshRandom random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same mesh each time
  std::vector<int> number(std::size_t{mesh_side} * mesh_side);  // of each point, row by row
  std::iota(number.begin(), number.end(), 0);
  shuffle_list(number, random);
  std::vector<std::string> positions(number.size());
  for (int i = 0; i < mesh_side * mesh_side; ++i) {
    const double x = jittered(i % mesh_side, random);
    const double z = jittered(i / mesh_side, random);
    positions[number[i]] = fmt::format("[{}, 0, {}]", x, z);
  }
  std::vector<std::string> triangles = triangulate_cells(number, random);
  shuffle_list(triangles, random);
  return {.name = "cloth-irregular",
          .bound = stretch_bound,
          .objects = fmt::format(
              R"({{"type": "particles", "positions": [{}], "triangles": [{}], "edges": true,
                   "mass": 1, "self_collision": false, "pins": [{}]}})",
              fmt::join(positions, ", "), fmt::join(triangles, ", "),
              fmt::join(std::span(number).first(mesh_side), ", ")),
          .steps = 120,
          .evaluate = evaluate_stretch};
}

}  // namespace taut::bench
