#pragma once

#include <vector>

#include "physics/forces/gas.hpp"
#include "physics/solvers/simd_distance_solver.hpp"

namespace taut {

// The iterated links of objects that hold gas, with that gas.
class Membranes final : public SimdDistanceSolver {
 public:
  Membranes(const Topology& topology, std::span<const double> inverse_mass,
            std::span<const Index> links, GasSolver& gas)
      : SimdDistanceSolver(topology, inverse_mass, links, Method::links), gas_(gas) {}

  void mark_particles(std::vector<bool>& marked) const override;
  void solve(const Substep& substep) override;

 private:
  GasSolver& gas_;
  std::vector<Vec3> velocity_;  // before the iteration
};

}  // namespace taut
