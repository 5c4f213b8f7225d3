#pragma once

#include <string_view>
#include <vector>

#include "physics/model/topology.hpp"
#include "scene/object_type.hpp"

namespace taut {

// One bone of a person 1.8 m tall and of 75 kg, who stands on the origin and faces +z. The limbs'
// mass fractions are the standard anthropometric ones (Winter 2005).
struct Bone {
  // The joint to its parent. Angles are in degrees.
  struct JointSpec {
    JointKind kind = JointKind::ball;
    Vec3 point{0};
    Vec3 axis{0, 1, 0};  // a hinge's, or along the bone
    JointLimits limits;  // on a hinge's angle or a ball's twist
    Vec3 cone_axis{0, 1, 0};
    double cone = infinity;
    double stiffness = 0;  // N·m/rad at full muscle
  };

  std::string_view muscle;   // the key of its setting
  Index parent = no_index;   // an earlier bone
  bool starts_limb = false;  // otherwise its muscle is by default its parent's
  double mass_fraction = 0;  // of the whole mass
  Shape shape;
  Pose pose;
  JointSpec joint;
};

inline constexpr double skeleton_height = 1.8;
inline constexpr double skeleton_mass = 75;

// The pelvis, abdomen, chest and head; then the left and the right side, each as upper arm,
// forearm, hand, thigh, shin and foot.
const std::vector<Bone>& skeleton();

// Such as "left forearm", in the window and in exported models.
std::string bone_name(std::size_t bone);

// A ragdoll's bodies are in the order of skeleton().
extern const Figure ragdoll_figure;

}  // namespace taut
