#include "render/model/rigid_cast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "physics/collision/shapes.hpp"
#include "render/bodies/painter.hpp"
#include "scene/objects/skeleton.hpp"

namespace taut {
namespace {

std::string bone_name(std::size_t bone) {
  constexpr std::array trunk = {"pelvis", "abdomen", "chest", "head"};
  constexpr std::array side = {"upper arm", "forearm", "hand", "thigh", "shin", "foot"};
  if (bone < trunk.size()) return trunk[bone];
  bone -= trunk.size();
  return fmt::format("{} {}", bone < side.size() ? "left" : "right", side[bone % side.size()]);
}

std::string full_name(const Object& object, const std::string& part) {
  return part.empty() ? object.name : object.name + ' ' + part;
}

}  // namespace

void RigidCast::update(const Subject& subject) {
  former_ = std::exchange(nodes_, {});
  movers_.clear();
  DrawList unused;
  const BodyPainter painter(subject, unused);
  for (const Object& object : subject.topology().objects) {
    group_.reset();
    if (object.figure == Figure::plain) {
      add_bodies(painter, object);
      if (!subject.view.joints) continue;
      for (const Index joint : object.joints) add_joint(subject, object, joint);
    } else if (object.figure == Figure::car) {
      group_ = cast({object.name, "parts", 0}, {.name = object.name});
      add_car(painter, object);
    } else {
      group_ = cast({object.name, "parts", 0}, {.name = full_name(object, "bones")});
      subject.view.skin ? add_ragdoll(painter, object) : add_bodies(painter, object);
    }
  }
  for (const auto& [role, index] : former_) {
    AnimatedModel::Node& node = model_.nodes[index];
    if (!node.keys.empty() && !node.end_frame) node.end_frame = model_.times.size();
  }
}

std::size_t RigidCast::cast(const Role& role, AnimatedModel::Node fresh) {
  if (auto known = former_.extract(role)) return nodes_.insert(std::move(known)).position->second;
  model_.nodes.push_back(std::move(fresh));
  return nodes_[role] = model_.nodes.size() - 1;
}

void RigidCast::add(const Object& object, const std::string& part, std::size_t geometry,
                    Color color, Mover mover) {
  mover.node = cast({object.name, part, geometry}, {.name = full_name(object, part),
                                                    .parent = group_,
                                                    .pieces = {{geometry, rgba(color)}},
                                                    .first_frame = model_.times.size()});
  movers_.push_back(mover);
}

void RigidCast::add_bodies(const BodyPainter& painter, const Object& object) {
  for (std::size_t i = 0; i < object.bodies.size(); ++i) {
    const Index body = object.bodies[i];
    const auto [geometry, scale] = shapes_.shape(painter.subject().topology().bodies[body].shape);
    std::string part = object.bodies.size() > 1 ? std::to_string(i + 1) : "";
    if (object.figure == Figure::ragdoll) part = bone_name(i);
    add(object, part, geometry, painter.color(body), {.scale = scale, .from = {body}});
  }
}

void RigidCast::add_ragdoll(const BodyPainter& painter, const Object& ragdoll) {
  const Subject& subject = painter.subject();
  const Index pelvis = ragdoll.bodies.front();
  const double scale = bounding_radius(subject.topology().bodies[pelvis].shape) /
                       bounding_radius(skeleton().front().shape);
  const std::vector<Color> whites(ragdoll.bodies.size(), white);
  const std::size_t geometry =
      still_ ? shapes_.bent_skin({subject.poses.subspan(pelvis, whites.size()), whites, scale})
             : shapes_.skin(scale);
  AnimatedModel::Node skin{.name = ragdoll.name,
                           .pieces = {{geometry, rgba(painter.color(pelvis))}}};
  for (std::size_t i = 0; i < ragdoll.bodies.size() && !still_; ++i) {
    const std::size_t node =
        cast({ragdoll.name, bone_name(i), geometry}, {.name = full_name(ragdoll, bone_name(i)),
                                                      .parent = group_,
                                                      .first_frame = model_.times.size()});
    movers_.push_back({.node = node, .from = {ragdoll.bodies[i]}});
    const Pose& standing = skeleton()[i].pose;
    skin.bones.push_back({node, translate(glm::mat4(mat4_cast(conjugate(standing.orientation))),
                                          glm::vec3(-standing.position * scale))});
  }
  cast({ragdoll.name, "skin", geometry}, std::move(skin));
}

void RigidCast::add_car(const BodyPainter& painter, const Object& car) {
  const Topology& topology = painter.subject().topology();
  const CarPlan plan = plan_of(topology, car);
  const Index chassis = car.bodies.front();
  if (painter.subject().view.skin) {
    add(car, "chassis", shapes_.bodywork(plan, painter.color(chassis)), white, {.from = {chassis}});
  } else {
    add(car, "chassis", shapes_.solid(Solid::box), painter.color(chassis),
        {.scale = plan.half_size, .from = {chassis}});
  }
  for (const Index index : car.joints) {
    const Joint& joint = topology.joints[index];
    const Vec3& mount = joint.frame_b.position;
    const std::string corner =
        fmt::format("{} {}", mount.x > 0 ? "front" : "rear", mount.z > 0 ? "right" : "left");
    add(car, corner + " wheel", shapes_.solid(Solid::wheel), white,
        {.scale = {plan.wheel_radius, plan.wheel_half_width, plan.wheel_radius},
         .from = {joint.a}});
    add(car, corner + " axle", shapes_.rod(), rgb(0xa9b0bc),
        {.scale = glm::vec3(0.08F * plan.wheel_radius),
         .from = {joint.a},
         .to = Mover::End{chassis, {mount.x, -0.8 * plan.half_size.y, 0}}});
  }
}

// As on the screen: an arm from each body to an anchor outside it, and a distance joint's rod.
void RigidCast::add_joint(const Subject& subject, const Object& object, Index index) {
  const Joint& joint = subject.topology().joints[index];
  const Color metal = blend(subject.style().muted, subject.style().pin, 0.3);
  const auto add_rod = [&](const char* part, const Mover::End& from, const Mover::End& to) {
    add(object, part, shapes_.rod(), metal,
        {.scale = Vec3(subject.nominal_pixel()), .from = from, .to = to, .joint = index});
  };
  const auto add_arm = [&](const char* part, const Mover::End& end) {
    if (end.body == no_index) return;
    const Shape& shape = subject.topology().bodies[end.body].shape;
    const Vec3 root = clamp(end.point, -shape.half_size, shape.half_size);  // the centre, if no box
    if (distance(root, end.point) > 1e-6) add_rod(part, {end.body, root}, end);
  };
  const Mover::End a{joint.a, joint.frame_a.position};
  const Mover::End b{joint.b, joint.frame_b.position};
  add_arm("arm a", a);
  add_arm("arm b", b);
  if (joint.kind == JointKind::distance) add_rod("", a, b);
}

}  // namespace taut
