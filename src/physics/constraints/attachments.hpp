#pragma once

#include <optional>
#include <vector>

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

// The point on which an attachment's reaction acts in this substep.
PointRef reaction_point(const Attachment& attachment, const Substep& substep);

// From its particle to the other side, and how much of that may be closed in a substep.
inline Vec3 separation_of(const Attachment& attachment, const Substep& substep) {
  return attachment.other.offset_from(substep.position[attachment.particle], substep);
}
Vec3 clamp_separation(const Vec3& separation, double h);

// What to add to the velocity of a body's point, to make that the velocity along the chord of the
// arc that it is about to turn.
Vec3 chord_correction(const PointRef& point, const Substep& substep);

// Attachments that are each solved by themselves, as one Gauss–Seidel step. With W the sides' 3 × 3
// inverse masses,
//   p = (W_a + W_b)⁻¹·(separation + h·(v_b - v_a)).
class Attachments final : public ConstraintSet {
 public:
  explicit Attachments(const Topology& topology);  // all that no rod takes
  Attachments(const Topology& topology, std::vector<Index> ids)
      : topology_(topology), ids_(std::move(ids)) {}

  void mark_particles(std::vector<bool>& marked) const override;
  void solve(const Substep& substep) override;

 private:
  const Topology& topology_;
  std::vector<Index> ids_;
};

// The pins and the mouse on embedded particles. Each holds a barycentric point, and so acts on its
// parents.
class EmbeddedPoints {
 public:
  void begin_step(const Substep& substep);
  void prepare(const Substep& substep);

  // One iteration. Returns the largest change of speed that a constraint needed.
  double iterate(const Substep& substep);

 private:
  // A soft constraint (Catto 2011), whose accumulated impulse is J = (target - velocity)/softness.
  struct PointConstraint {
    PointRef point;
    Vec3 target_velocity{0};
    double softness = 0;  // 1/kg; 0 for a pin
    Vec3 impulse{0};
  };

  std::vector<PointConstraint> point_constraints_;
  std::optional<PointRef> mouse_point_;  // if the mouse holds an embedded particle
  double held_mass_ = 0;                 // kg
};

}  // namespace taut
