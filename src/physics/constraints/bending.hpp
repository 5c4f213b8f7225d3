#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/constraints/bend_elements.hpp"
#include "physics/constraints/simd_layout.hpp"
#include "physics/math/simd.hpp"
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
  void add_forces(std::span<const Vec3> position, double h, std::span<Vec3> forces) const;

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

// Dihedral bends of one colour, a lane each. Points 0 and 1 end the edge; 2 and 3 are opposite it.
struct alignas(64) DihedralBatch {
  using Floats = Lanes<float>;
  using Vectors = std::array<Floats, 3>;

  std::array<Lanes<Index>, 4> slots{};  // the points' indices in the particle array
  std::array<Vectors, 3> offsets{};     // from point 0's origin to the others'
  Floats rest_cosine{}, rest_sine{};
  Floats max_gradient_norm2{};  // the largest Σ |∇θ|² at which its full stiffness is stable

  // Its row of h²·K: for itself, and for the other edges of its two triangles.
  Floats stiffness{};
  std::array<Floats, 4> couplings{};
  std::array<Lanes<std::int32_t>, 4> neighbours{};  // indices in the array of angles

  // Stored by measuring: for each opposite vertex, ∇θ and how far along the edge it projects.
  std::array<Vectors, 2> gradients{};
  std::array<Floats, 2> along{};
};

// Finds each bend's angle from rest; `angles` has one for each lane of `batches`.
void measure_dihedral_batches(std::span<DihedralBatch> batches, float* angles,
                              ParticleBlock* predicted);

// Moves the particles by the moments of those angles. `all_angles` are those of every colour.
void apply_dihedral_batches(std::span<const DihedralBatch> batches, const float* angles,
                            const float* all_angles, ParticleBlock* predicted);

// The bending of sheets, in SIMD floats. The caller owns the particles: offsets from their
// origins, as in SimdDistanceSolver.
//
// It is a Jacobi step: every angle is measured at the predicted positions, and only then is any
// moment applied, Δx = -w·h²·Jᵀ·K·θ with J = ∇θ. So a sheet at rest has exactly a plate's moments,
// which Gauss–Seidel would not give. A vibration of frequency ω is scaled by 1 - ω²·h², which is
// stable up to ω²·h² = 4/3. A stiffer element is softened to just within that limit.
class SimdDihedralSolver {
 public:
  SimdDihedralSolver() = default;

  // `bends` are all the dihedral bends of some objects. Slot `dummy` holds no particle.
  SimdDihedralSolver(const Topology& topology, std::span<const Index> bends,
                     std::span<const Index> slot_of, Index dummy);

  // Must follow any change of h or of a mass.
  void update_coefficients(const Topology& topology, std::span<const double> inverse_mass,
                           double h);

  // Above 1, some element is softened. It is proportional to h².
  [[nodiscard]] double max_stability_ratio() const { return max_stability_ratio_; }

  [[nodiscard]] std::span<const DihedralBatch> batches() const { return batches_; }

  void begin_step(const Topology& topology, std::span<const Vec3> position);
  void solve(std::span<ParticleBlock> predicted);

 private:
  void add_element(const PlateElement& element, double scale, std::vector<std::uint8_t>& filled);

  std::vector<PlateElement> elements_;
  double max_stability_ratio_ = 0;
  std::vector<DihedralBatch> batches_;
  ColouredLanes lanes_;
  std::vector<Index> lane_of_;  // for each bend of the world
  std::vector<float> angles_;   // for each lane
};

// Applies bends to particles that are kept in the world's doubles, under any solver. It acts once
// in a substep, after gravity and before the links.
class BendingSolver final : public ConstraintSet {
 public:
  // Leaves out the dihedral bends `excluded`, which are in increasing order.
  explicit BendingSolver(const Topology& topology, std::span<const Index> excluded = {});

  void mark_particles(std::vector<bool>& marked) const override;
  void update_coefficients(const Substep& substep) override;
  void begin_step(const Substep& substep, State& state) override;
  void prepare(const Substep& substep) override;
  [[nodiscard]] double max_stability_ratio() const { return dihedrals_.max_stability_ratio(); }

 private:
  std::vector<Rod> rods_;
  SimdDihedralSolver dihedrals_;
  std::vector<SharedParticle> vertices_;  // of the dihedral bends, by slot
  std::vector<ParticleBlock> predicted_;
};

}  // namespace taut
