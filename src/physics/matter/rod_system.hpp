#pragma once

#include "physics/math/block_matrix.hpp"
#include "physics/matter/cosserat_rod.hpp"
#include "physics/model/jointed_bodies.hpp"

namespace taut {

// One rod's implicit substep, with its clamps and the bodies that it is tied to. The unknowns are
// how far each particle moves and each frame turns. Their matrix is banded, so a Newton iteration
// takes linear time, however stiff the rod (Deul et al. 2018).
//
// The force that it applies is the mean of that at the end of the substep and the last one that it
// applied (Houbolt 1950). That is of second order, so it hardly damps what a substep resolves, and
// like backward Euler it removes what one does not.
class RodSystem {
 public:
  RodSystem(const Topology& topology, Index object);

  void begin_step(const Substep& substep, const State& state);
  void advance(const Substep& substep);
  void end_step(State& state) const;

  [[nodiscard]] bool moves_bodies() const { return !bodies_.empty(); }
  [[nodiscard]] std::size_t size() const { return segments_.size(); }

  // Contacts come after it, and move a particle or a tied body of mass m by F·h²/m from where the
  // rod would have it. This is the worst of that over a segment's length, as a mean over the step.
  [[nodiscard]] double contact_strain() const { return contact_strain_; }

 private:
  // Three equations between a row of the rod and a body or the world: a tie or a clamp. Its
  // multiplier λ puts -Jᵀ·λ on the rod, and the opposite on the body.
  struct Coupling {
    Index row = 0;
    Index body = no_index;
    Index attachment = no_index;  // of a tie
    RodClamp clamp;               // otherwise
    Index place = no_index;       // of its body in `bodies_`
    // In this substep.
    Vec3 arm{0};             // of a tie, from the body's centre of mass
    Vec3 target{0};          // of a tie: the particle's displacement, if the body moves freely
    Quat frame{1, 0, 0, 0};  // of a clamp, likewise
    Mat3 jacobian{1};
    Vec3 multiplier{0};
  };

  static constexpr Index row_of_particle(Index i) { return 2 * i; }
  static constexpr Index row_of_segment(Index i) { return 2 * i + 1; }
  [[nodiscard]] Index row_of_coupling(std::size_t i) const {
    return static_cast<Index>(2 * segments_.size() + 1 + i);
  }
  [[nodiscard]] Index segment_at(Index particle) const {
    return std::min(particle, rod_->segment_count() - 1);
  }
  [[nodiscard]] bool has_joint(Index segment) const {
    return segment > 0 && links_[segment - 1] != no_index && links_[segment] != no_index;
  }

  void predict(const Substep& substep);
  void predict(const Substep& substep, Coupling& coupling) const;
  void share_torques(const Substep& substep);
  void solve_joints(const Substep& substep) const;
  void add_inertia(const Substep& substep);
  void add_stretch(const Substep& substep, Index segment);
  void add_joint(const Substep& substep, Index segment);
  void add_coupling(const Substep& substep, std::size_t index);
  double update(const Substep& substep);  // returns the greatest turn of a frame
  void apply(const Substep& substep);

  [[nodiscard]] Vec3 extension_of(const Substep& substep, Index segment) const;
  [[nodiscard]] Vec3 force_of(const Substep& substep, Index segment, const Vec3& extension) const;

  const CosseratRod* rod_;
  Index object_;
  Index first_;  // of its particles
  std::vector<Index> links_;
  std::vector<Coupling> couplings_;
  std::vector<Index> bodies_;         // that they hold, and that forces move
  std::vector<Mat6> inverse_masses_;  // between each two of those, in this substep
  BlockMatrix matrix_;
  // For each row, the blocks in the columns from two before it to two after.
  std::vector<std::array<Index, 5>> blocks_;

  double twist_ = 0;
  std::vector<SegmentState> segments_;  // at the start of the substep
  double contact_strain_ = 0;

  // The iterate.
  std::vector<Vec3> motion_;  // for each row, m or rad in this substep
  std::vector<Quat> frames_;
  std::vector<Vec3> extensions_;  // in the world's axes
  std::vector<Vec3> forces_;
  std::vector<Vec3> last_turns_;  // θ at the start of the substep, if it has damping
  std::vector<Vec3> applied_torques_;
  std::vector<Vec3> residual_;
};

}  // namespace taut
