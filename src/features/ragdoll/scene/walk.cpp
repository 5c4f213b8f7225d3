#include "features/ragdoll/scene/walk.hpp"

#include "features/ragdoll/scene/skeleton.hpp"
#include "physics/constraints/joints/joint_kinds.hpp"
#include "physics/math/elementary.hpp"
#include "scene/objects/rigid_object.hpp"

namespace taut {
namespace {

// In m, for the skeleton's own size.
constexpr double leg_length = 0.86;
constexpr double stride = 1.1;  // two steps
constexpr double foot_lift = 0.08;

// Each foot stays on the ground for half of a stride, and so moves back under the hips as fast as
// they go on. Then it swings forward. Two-link inverse kinematics gives the angles of its hip and
// knee, and those become the rest positions of the muscles: the limbs still obey the physics.
class Walk final : public Gait {
 public:
  Walk(const Topology& topology, const Object& ragdoll, double scale) : scale_(scale) {
    for (std::size_t i = 0; i < limbs_.size(); ++i) {
      const Index joint = ragdoll.joints[first_limb + i - 1];
      const JointSpring& muscle = topology.joints[joint].spring;
      const Pose frame = frame_along(Vec3(0), skeleton()[first_limb + i].joint.axis, {0, 0, 1});
      limbs_[i] = {.joint = joint,
                   .axis = conjugate(frame.orientation) * Vec3(-1, 0, 0),
                   .lag = muscle.stiffness > 0 ? muscle.damping / muscle.stiffness : 0};
    }
  }

  // The hips are lowest where the legs are furthest apart, and the knees are never quite straight.
  [[nodiscard]] double sinking(const Progress& progress) const override {
    const double reach = progress.pace * stride / 4;
    const double lowest = leg_length - std::sqrt(leg_length * leg_length - reach * reach);
    return scale_ * lowest *
           (0.85 - 0.4 * portable::cos_turns(2 * progress.distance / (stride * scale_)));
  }

  // A muscle's damper would make it lag by c/k, so its rest position leads by as much.
  void pose(const Progress& from, const Progress& to, double h,
            std::span<JointState> joints) const override {
    for (std::size_t side = 0; side < 2; ++side) {
      const Angles before = angles_at(from, side);
      const Angles after = angles_at(to, side);
      for (std::size_t i = 0; i < bones_per_side; ++i) {
        const Limb& limb = limbs_[side * bones_per_side + i];
        joints[limb.joint].pose = limb.axis * (after[i] + limb.lag * (after[i] - before[i]) / h);
      }
    }
  }

 private:
  static constexpr std::size_t first_limb = 4;
  static constexpr std::size_t bones_per_side = 6;
  using Angles = std::array<double, bones_per_side>;  // rad forward, in the order of the skeleton

  struct Limb {
    Index joint = 0;
    Vec3 axis{0};    // that swings it forward, in the joint's frame
    double lag = 0;  // s
  };

  // An arm swings against its leg, and a foot stays level.
  [[nodiscard]] Angles angles_at(const Progress& progress, std::size_t side) const {
    const auto [distance, pace] = progress;
    const double cycles = distance / (stride * scale_) + 0.25 + 0.5 * static_cast<double>(side);
    const double phase = cycles - std::floor(cycles);  // 0 as its heel lands
    const bool stands = phase < 0.5;
    const double ahead = pace * stride / 4 * (stands ? 1 - 4 * phase : portable::cos_turns(phase));
    const double lift = stands ? 0 : -pace * foot_lift * portable::sin_turns(phase);
    const double below = leg_length - sinking(progress) / scale_ - lift;
    const double cosine = std::min(length(glm::dvec2(ahead, below)) / leg_length, 1.0);
    const double bend = portable::atan2(std::sqrt(1 - cosine * cosine), cosine);
    const double direction = portable::atan2(ahead, below);
    return {-0.35 * pace * portable::cos_turns(phase),
            0.35 * pace,
            0,
            direction + bend,
            -2 * bend,
            bend - direction};
  }

  double scale_;
  std::array<Limb, 2 * bones_per_side> limbs_;
};

}  // namespace

std::shared_ptr<const Gait> make_walk(const Topology& topology, const Object& ragdoll, double scale,
                                      const Vec3& forward) {
  auto walk = std::make_shared<Walk>(topology, ragdoll, scale);
  walk->forward = forward;
  return walk;
}

}  // namespace taut
