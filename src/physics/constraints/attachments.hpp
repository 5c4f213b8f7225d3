#pragma once

#include "physics/model/substep.hpp"

namespace taut {

// An attachment holds a particle on a point of a body, or on another particle. It is a
// point-to-point constraint of three equations, and its multiplier p acts on the particle, with -p
// on the other side.
//
// An attachment on an object that is solved directly is a row of that solve. On its own it could
// transmit no more force than the light particle's inertia offers, and a heavy crate would leave
// its rope.

// Joints are solved after iterations. An iterated attachment on a jointed body therefore sees too
// small an effective mass, and its force builds up over many substeps, through the joints' warm
// start. Closing the separation faster than that force can follow would add energy. So it is a soft
// constraint (Catto 2011): it closes a small fraction of its separation in a substep, and its
// compliance is a larger fraction of the body's own inverse mass.
inline constexpr double soft_attachment_bias = 0.03;
inline constexpr double soft_attachment_compliance = 0.05;

// The other side of an attachment, at the start of a substep.
struct AttachmentEnd {
  Vec3 separation{0};    // from the particle
  Vec3 arm{0};           // from a body's centre of mass
  Vec3 velocity{0};      // of a body's point, along the chord of the arc that it is about to turn
  bool clamped = false;  // some separation is left for later

  // Clamps the separation to what may be closed in one substep, and returns the fraction kept.
  double clamp_separation(double h);
};
AttachmentEnd other_end_of(const Attachment& attachment, const Substep& substep,
                           const BodySubstep& bodies);

// What to add to the velocity of a point that turns about `-arm` from it, to make that the velocity
// along the chord of its arc.
Vec3 chord_correction(const BodySubstep& bodies, Index body, const Vec3& arm);

// The displacement of a body's point at r = `arm` per unit correction there: 1/m - [r]ₓ·I⁻¹·[r]ₓ.
inline Mat3 point_inverse_mass(Mat3 linear, const Mat3& angular, const Vec3& arm) {
  for (int i = 0; i < 3; ++i) linear[i] += cross(angular * cross(arm, Mat3(1)[i]), arm);
  return linear;
}

// Attachments that are each solved by themselves, as one Gauss–Seidel step. With W the sides' 3 × 3
// inverse masses,
//   p = (W_a + W_b)⁻¹·(separation + h·(v_b - v_a)).
class Attachments final : public ConstraintSet {
 public:
  explicit Attachments(const Topology& topology);  // all of them
  Attachments(const Topology& topology, std::vector<Index> ids)
      : topology_(topology), ids_(std::move(ids)) {}

  void mark_particles(std::vector<bool>& marked) const override;
  void solve(const Substep& substep) override;

 private:
  const Topology& topology_;
  std::vector<Index> ids_;
};

}  // namespace taut
