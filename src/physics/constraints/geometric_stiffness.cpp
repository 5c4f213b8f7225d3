#include "physics/constraints/geometric_stiffness.hpp"

#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "physics/math/math.hpp"
#include "physics/model/integration.hpp"

namespace taut {
namespace {

void scale_angular_velocity(BodyState& body, const Vec3& factors) {
  if (factors == Vec3(1)) return;
  body.angular_velocity =
      body.orientation * (factors * (conjugate(body.orientation) * body.angular_velocity));
}

}  // namespace

// Only the part of an arm that is perpendicular to an axis moves with a rotation about it. The
// small extra term bounds the ratio of the three moments, so that their matrix can be inverted.
Vec3 GeometricStiffness::stiffness_per_force(const Vec3& arm) {
  const Vec3 squares = arm * arm;
  return sqrt(Vec3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y) +
              1e-8 * length_squared(arm));
}

void GeometricStiffness::begin_step(const World& world, std::span<BodyMassData> mass_data) {
  const Topology& topology = *world.topology;
  mass_data_ = mass_data;
  any_raised_ = false;
  bodies_.assign(topology.bodies.size(), {});
  attachment_sums_.assign(topology.attachments.size(), Vec3(0));
  attached_.clear();
  for (std::size_t i = 0; i < topology.attachments.size(); ++i) {
    const Attachment& attachment = topology.attachments[i];
    if (!is_dynamic(topology, attachment.other.body)) continue;
    attached_.push_back(attachment.other.body);
    bodies_[attachment.other.body].of_attachments +=
        length(world.state.attachments[i].force) *
        stiffness_per_force(attachment.other.local_point);
  }
  sort_distinct(attached_);
}

void GeometricStiffness::set_inertia(const BodySubstep& substep, Index body, const Vec3& inertia) {
  const Body& own = substep.topology.bodies[body];
  bodies_[body].inertia = inertia;
  mass_data_[body] = mass_data_of(own.mass, inertia, substep.bodies[body].orientation);
  if (inertia != own.inertia) any_raised_.store(true, std::memory_order_relaxed);
}

void GeometricStiffness::assign(const BodySubstep& substep, Index body, const Vec3& of_joints) {
  bodies_[body].of_joints = of_joints;
  set_inertia(substep, body, needed(substep, body, of_joints));
}

void GeometricStiffness::set_joints(const BodySubstep& substep, Index body, const Vec3& stiffness) {
  bodies_[body].of_joints = stiffness;
  const Vec3 before = inertia(body);
  const Vec3 after = needed(substep, body, stiffness);
  if (after == before) return;
  scale_angular_velocity(substep.bodies[body], min(before, after) / after);
  set_inertia(substep, body, after);
}

void GeometricStiffness::update_attachments(const World& world, const BodySubstep& substep) {
  for (const Index body : attached_) bodies_[body].of_attachments = Vec3(0);
  for (std::size_t i = 0; i < attachment_sums_.size(); ++i) {
    const Attachment& attachment = substep.topology.attachments[i];
    const Vec3& sum = world.state.attachments[i].force;
    const double force = distance(sum, std::exchange(attachment_sums_[i], sum)) * world.substeps();
    if (is_dynamic(substep.topology, attachment.other.body))
      bodies_[attachment.other.body].of_attachments +=
          force * stiffness_per_force(attachment.other.local_point);
  }
  for (const Index body : attached_) set_joints(substep, body, bodies_[body].of_joints);
}

void GeometricStiffness::damp_attached(const BodySubstep& substep) const {
  for (const Index body : attached_) {
    const Vec3 kept =
        max(substep.topology.bodies[body].inertia, substep.h * substep.h * bodies_[body].of_joints);
    scale_angular_velocity(substep.bodies[body], kept / inertia(body));
  }
}

}  // namespace taut
