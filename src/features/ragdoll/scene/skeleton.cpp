#include "features/ragdoll/scene/skeleton.hpp"

#include <fmt/format.h>

#include <array>
#include <glm/gtc/quaternion.hpp>

#include "physics/math/elementary.hpp"

namespace taut {
namespace {

constexpr Index pelvis = 0;
constexpr Index abdomen = 1;
constexpr Index chest = 2;
constexpr Vec3 up(0, 1, 0);
constexpr Vec3 forward(0, 0, 1);

using MuscleKeys = std::array<std::string_view, 3>;

Shape capsule(double radius, double half_length) {
  return {.kind = ShapeKind::capsule, .radius = radius, .half_length = half_length};
}

Shape box(const Vec3& size) {
  return {.kind = ShapeKind::box, .half_size = size / 2.0};
}

Quat tilt(double degrees) {
  return portable::rotation_about(forward, degrees);
}

Bone::JointSpec ball(const Vec3& point, const Vec3& axis, double twist, const Vec3& cone_axis,
                     double cone, double stiffness) {
  return {.point = point,
          .axis = axis,
          .limits = {.low = -twist, .high = twist},
          .cone_axis = normalize(cone_axis),
          .cone = cone,
          .stiffness = stiffness};
}

// An elbow or a knee, which folds a bone that points `along` toward one side only.
Bone::JointSpec hinge(const Vec3& point, const Vec3& along, const Vec3& toward, double stiffness) {
  return {.kind = JointKind::hinge,
          .point = point,
          .axis = cross(along, toward),
          .limits = {.low = -2, .high = 145},
          .stiffness = stiffness};
}

// The back bends further forward than backward, so its cones lean forward.
std::vector<Bone> trunk() {
  const Vec3 spine_cone_axis(0, 1, 0.18);
  return {{.mass_fraction = 0.132,
           .shape = capsule(0.11, 0.06),
           .pose = {.position = {0, 0.975, 0}, .orientation = tilt(90)}},
          {.muscle = "muscles.back",
           .parent = pelvis,
           .starts_limb = true,
           .mass_fraction = 0.139,
           .shape = capsule(0.105, 0.045),
           .pose = {.position = {0, 1.135, 0}, .orientation = tilt(90)},
           .joint = ball({0, 1.05, 0}, up, 15, spine_cone_axis, 28, 8000)},
          {.muscle = "muscles.chest",
           .parent = abdomen,
           .mass_fraction = 0.226,
           .shape = box({0.31, 0.3, 0.21}),
           .pose = {.position = {0, 1.36, 0}},
           .joint = ball({0, 1.21, 0}, up, 25, spine_cone_axis, 25, 8000)},
          {.muscle = "muscles.head",
           .parent = chest,
           .starts_limb = true,
           .mass_fraction = 0.081,
           .shape = capsule(0.092, 0.035),
           .pose = {.position = {0, 1.673, 0.01}},
           .joint = ball({0, 1.53, 0}, up, 70, {0, 1, 0.1}, 48, 1500)}};
}

// `side` is 1 for the left, which lies toward +x, and -1 for the right.
void add_arm(std::vector<Bone>& bones, double side, const MuscleKeys& muscles) {
  const Quat orientation = tilt(side * 20);
  const Vec3 along = orientation * -up;
  const Vec3 shoulder(side * 0.195, 1.455, 0);
  const Vec3 elbow = shoulder + 0.31 * along;
  const Vec3 wrist = elbow + 0.265 * along;
  const auto first = static_cast<Index>(bones.size());
  bones.push_back({.muscle = muscles[0],
                   .parent = chest,
                   .starts_limb = true,
                   .mass_fraction = 0.028,
                   .shape = capsule(0.048, 0.13),
                   .pose = {.position = shoulder + 0.14 * along, .orientation = orientation},
                   .joint = ball(shoulder, along, 70, {side, -0.25, 0.55}, 100, 4000)});
  bones.push_back({.muscle = muscles[1],
                   .parent = first,
                   .mass_fraction = 0.016,
                   .shape = capsule(0.039, 0.11),
                   .pose = {.position = elbow + 0.125 * along, .orientation = orientation},
                   .joint = hinge(elbow, along, forward, 3000)});
  bones.push_back({.muscle = muscles[2],
                   .parent = first + 1,
                   .mass_fraction = 0.006,
                   .shape = box({0.035, 0.17, 0.085}),
                   .pose = {.position = wrist + 0.085 * along, .orientation = orientation},
                   .joint = ball(wrist, along, 70, along, 60, 800)});
}

void add_leg(std::vector<Bone>& bones, double side, const MuscleKeys& muscles) {
  const Quat orientation = tilt(side * 2.5);
  const Vec3 along = orientation * -up;
  const Vec3 hip(side * 0.092, 0.935, 0);
  const Vec3 knee = hip + 0.43 * along;
  const Vec3 ankle = knee + 0.43 * along;
  const auto first = static_cast<Index>(bones.size());
  bones.push_back({.muscle = muscles[0],
                   .parent = pelvis,
                   .starts_limb = true,
                   .mass_fraction = 0.1,
                   .shape = capsule(0.074, 0.155),
                   .pose = {.position = hip + 0.215 * along, .orientation = orientation},
                   .joint = ball(hip, along, 35, {side * 0.3, -1, 0.95}, 68, 7000)});
  bones.push_back({.muscle = muscles[1],
                   .parent = first,
                   .mass_fraction = 0.0465,
                   .shape = capsule(0.053, 0.175),
                   .pose = {.position = knee + 0.2 * along, .orientation = orientation},
                   .joint = hinge(knee, along, -forward, 7000)});
  bones.push_back({.muscle = muscles[2],
                   .parent = first + 1,
                   .mass_fraction = 0.0145,
                   .shape = box({0.095, 0.07, 0.26}),
                   .pose = {.position = {ankle.x, 0.035, 0.055}},
                   .joint = ball(ankle, -up, 18, {0, -1, -0.15}, 32, 5000)});
}

std::vector<Bone> make_skeleton() {
  std::vector<Bone> bones = trunk();
  add_arm(bones, 1, {"muscles.left_arm", "muscles.left_forearm", "muscles.left_hand"});
  add_leg(bones, 1, {"muscles.left_leg", "muscles.left_shin", "muscles.left_foot"});
  add_arm(bones, -1, {"muscles.right_arm", "muscles.right_forearm", "muscles.right_hand"});
  add_leg(bones, -1, {"muscles.right_leg", "muscles.right_shin", "muscles.right_foot"});
  return bones;
}

}  // namespace

const std::vector<Bone>& skeleton() {
  static const std::vector<Bone> bones = make_skeleton();
  return bones;
}

std::string bone_name(std::size_t bone) {
  constexpr std::array trunk = {"pelvis", "abdomen", "chest", "head"};
  constexpr std::array side = {"upper arm", "forearm", "hand", "thigh", "shin", "foot"};
  if (bone < trunk.size()) return trunk[bone];
  bone -= trunk.size();
  return fmt::format("{} {}", bone < side.size() ? "left" : "right", side[bone % side.size()]);
}

}  // namespace taut
