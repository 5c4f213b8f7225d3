#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/constraints/bend_elements.hpp"
#include "physics/constraints/rod.hpp"
#include "physics/constraints/simd_layout.hpp"
#include "physics/math/simd.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// Dihedral bends of one colour, a lane each. Points 0 and 1 end the edge; 2 and 3 are opposite it.
struct alignas(64) DihedralBatch {
  using Floats = Lanes<float>;
  using Vectors = std::array<Floats, 3>;

  std::array<Lanes<Index>, 4> slots{};  // the points' indices in the particle array
  std::array<Vectors, 3> offsets{};     // from point 0 to the others, at the start of the step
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

// The bending of sheets, in SIMD floats. The caller owns the particles: offsets from where they
// began the step, as in SimdDistanceSolver.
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
