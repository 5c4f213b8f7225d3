#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "support/scenes.hpp"

namespace taut::test {

inline constexpr std::array all_solvers{"xpbd",       "verlet", "verlet-fast",
                                        "symplectic", "euler",  "rk4"};

// Cantilevers along +x. Two pins in a row clamp one midway between them, and its last particle
// stands for the half link beyond it too. So these start half a link early, at y = 0, and act as
// beams from x = 0 to `length`.

inline std::string rope_beam(double length, int particles, std::string_view keys) {
  const double half = length / (particles - 1) / 2;
  return fmt::format(R"({{"type": "rope", "from": [{}, 0, 0], "to": [{}, 0, 0], "particles": {},
      "pins": [0, 1], {}}})",
                     -half, length - half, particles, keys);
}

inline std::string strip_beam(double length, double width, int rows, int columns,
                              std::string_view keys) {
  std::string pins = "0";
  for (int i = 1; i < 2 * columns; ++i) pins += fmt::format(", {}", i);
  return fmt::format(R"({{"type": "cloth", "origin": [{}, 0, 0], "u": [0, 0, {}], "v": [{}, 0, 0],
      "rows": {}, "columns": {}, "pins": [{}], {}}})",
                     -length / (rows - 1) / 2, width, length, rows, columns, pins, keys);
}

// How far a cantilever droops at `x` under a weight of `load` N/m.
inline double cantilever_deflection(double load, double rigidity, double length, double x) {
  return load * x * x * (6 * length * length - 4 * length * x + x * x) / (24 * rigidity);
}

}  // namespace taut::test
