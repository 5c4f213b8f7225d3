#pragma once

#include <span>
#include <vector>

#include "physics/collision/swept_paths.hpp"
#include "physics/constraints/bending.hpp"
#include "physics/constraints/link_batches.hpp"
#include "physics/constraints/local_relaxation.hpp"
#include "physics/constraints/strips.hpp"
#include "physics/forces/gas.hpp"
#include "physics/model/substep.hpp"
#include "platform/huge_pages.hpp"

namespace taut {

// The distance constraints that XPBD solves in SIMD floats, and their particles.
//
// A float cannot hold a position: 100 m from the origin it moves in steps of 8 µm, and gravity
// moves a particle 7 µm in a substep. So each particle is an offset from an origin, and each link
// keeps the vector between its ends' origins. These are taken anew in each step, and within a step
// of many substeps.
//
// Colours that do not commute add a little energy to a vibration in each iteration, and a stiff
// shell shakes itself apart. Symmetric Gauss–Seidel, forward through the colours and then back,
// cannot.
//
// A particle that nothing but these links acts on stays here for the whole step. One that is
// *shared* with the gas, a rope, a damper, a contact or the mouse stays in the world's doubles,
// and is copied in and out around each iteration.
class SimdDistanceSolver : public ConstraintSet {
 public:
  enum class Method : std::uint8_t {
    strips,  // whole strips directly, between two sweeps over the rest; then local relaxation
    links,   // link by link
  };

  SimdDistanceSolver(const Topology& topology, std::span<const double> inverse_mass,
                     std::span<const Index> links, Method method);

  // Takes over the dihedral bends of each object that lies wholly here. Returns them, sorted.
  std::vector<Index> adopt_dihedrals(const Topology& topology);

  void update_coefficients(const Substep& substep) override;
  [[nodiscard]] double bending_ratio() const { return dihedrals_.max_stability_ratio(); }

  [[nodiscard]] bool contains(Index particle) const { return slot_of_[particle] != no_index; }

  // `substep.moving` says which of the particles are shared.
  void begin_step(const Substep& substep, State& state) override;
  void prepare(const Substep& substep) override;
  void solve(const Substep& substep) override;
  [[nodiscard]] bool is_converged(const Substep& substep) override;
  void store(const Substep& substep) override {
    if (can_break_) report_tensions(substep);
  }
  void end_step(const Substep& substep) override;

  // The broad phase's paths, one for each particle of the world. They are read in begin_step().
  void follow(std::span<const SweptPath> paths) { paths_ = paths; }
  // Whether any particle that is not shared is too far from the point at this fraction of its path.
  [[nodiscard]] bool has_drifted(double fraction) const;

  // After an iteration: gives the world those particles' positions and velocities, and shares them.
  void share_all(const Substep& substep);

 private:
  void copy_paths(const Substep& substep);
  void report_tensions(const Substep& substep);
  void measure_springs(const Substep& substep);
  void assign_slots(const Topology& topology, std::span<const double> inverse_mass,
                    std::span<const Index> links);

  void advance(const SimdMotion& motion);
  [[nodiscard]] ParticleSlots slots() const {
    return {.slot_of = slot_of_, .particle_of = particle_of_};
  }

  Method method_;
  std::vector<Index> links_;
  bool can_break_ = false;
  std::vector<Index> slot_of_;      // for each particle of the world
  std::vector<Index> particle_of_;  // for each slot: the free particles first, then the pinned
  std::size_t free_count_ = 0;
  std::size_t free_blocks_ = 0;
  LargeArray<ParticleBlock> offset_, predicted_, velocity_;
  std::vector<SharedParticle> shared_;
  std::vector<Index> unshared_;  // slots
  std::span<const SweptPath> paths_;
  LargeArray<PathBatch> simd_paths_;  // the same, slot by slot
  bool in_substep_ = false;

  SimdDihedralSolver dihedrals_;
  bool bending_done_ = false;  // in this substep

  LinkBatches batches_;
  StripBatches strips_;
  LocalRelaxation local_;

  std::vector<Index> springs_;            // the links that are not rigid
  std::vector<double> earlier_tensions_;  // of those, before the step's last substep
  State* state_ = nullptr;                // during a step
};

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
