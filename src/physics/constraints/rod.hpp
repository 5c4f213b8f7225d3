#pragma once

#include <span>
#include <vector>

#include "physics/model/substep.hpp"

namespace taut {

// A length of rope that resists bending, and is straight at rest.
//
// Its highest bending mode has ω = 4·√(EI/μ)/l², which for a steel cable in 1 cm links is some
// fifty times what a substep can resolve. Gauss–Seidel over the bends would leave it limp, so they
// take one linearised backward Euler step together (Baraff and Witkin 1998). With f the forces at
// the predicted positions, the displacements Δ satisfy
//   (M + h²·K)·Δ = h²·f.
// K is taken to be the straight rod's in all three directions. Then it is pentadiagonal, and never
// softer than the true one, which is what keeps the step stable.
class Rod {
 public:
  // One for each unbroken run of a rope's bends.
  static std::vector<Rod> find_all(const Topology& topology);

  void mark_particles(std::vector<bool>& marked) const;
  void solve(const Substep& substep);

  [[nodiscard]] Index first_particle() const { return nodes_.front().particle; }
  [[nodiscard]] double energy(std::span<const Vec3> position, double h) const;  // J

 private:
  struct Node {
    Index particle = 0;
    double stiffness = 0;  // N·m/rad of the bend here; 0 at the ends
    Vec3 tangent{0};       // of the link to the next node
    double inverse_length = 0;
    Vec3 rotation{0};  // the bend's axis × its angle

    // Its row of the matrix, from the diagonal on, and of the right-hand side.
    double diagonal = 0, upper1 = 0, upper2 = 0;
    Vec3 delta{0};

    Vec3 total_delta{0};  // over the earlier Newton steps
  };

  // Finds the tangents and rotations, and returns the energy that they would store.
  double measure(const Substep& substep);
  void assemble(const Substep& substep, double stiffness_scale);
  void eliminate();

  std::vector<Node> nodes_;
  double inertia_ = 0;         // Σ m·l² over the bends
  double max_frequency2_ = 0;  // the largest k/(m·l²) among them
};

}  // namespace taut
