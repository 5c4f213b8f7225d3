#include "physics/constraints/attachments.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "physics/constraints/mouse_constraint.hpp"

namespace taut {
namespace {

bool is_on_jointed_body(const Attachment& attachment, const Substep& substep) {
  const Index body = attachment.other.body;
  return body != no_index && substep.bodies->mass_data[body].joint_count > 0;
}

void solve_attachment(Index id, const Substep& substep) {
  const Attachment& attachment = substep.topology.attachments[id];
  const PointRef other = reaction_point(attachment, substep);
  const Mat3 own_inverse_mass(substep.inverse_mass[attachment.particle]);
  Mat3 other_inverse_mass = other.inverse_mass(substep);
  if (own_inverse_mass[0][0] + other_inverse_mass[0][0] == 0) return;  // neither side can move

  Vec3 separation = separation_of(attachment, substep);
  if (is_on_jointed_body(attachment, substep)) {
    separation = inverse(own_inverse_mass + other_inverse_mass) *
                 ((own_inverse_mass + soft_attachment_bias * other_inverse_mass) * separation);
    other_inverse_mass *= 1 + soft_attachment_compliance;
  }
  const Vec3 velocity = other.velocity(substep) + chord_correction(other, substep) -
                        substep.velocity[attachment.particle];
  const Vec3 multiplier = inverse(own_inverse_mass + other_inverse_mass) *
                          (clamp_separation(separation, substep.h) + substep.h * velocity);
  substep.apply_correction(attachment.particle, multiplier);
  other.apply_impulse(-multiplier / substep.h, substep);
  substep.attachments[id].force += multiplier / (substep.h * substep.settings.timestep);
}

}  // namespace

// An attachment's force need not lie along its separation. Unless the reaction acts where the
// particle is, the pair is a couple that does work.
PointRef reaction_point(const Attachment& attachment, const Substep& substep) {
  PointRef point = attachment.other;
  if (is_on_jointed_body(attachment, substep)) {
    point.local_point -= conjugate(substep.bodies->bodies[point.body].orientation) *
                         separation_of(attachment, substep);
  }
  return point;
}

// That limits how fast an attachment closes when an edit has pulled it apart.
Vec3 clamp_separation(const Vec3& separation, double h) {
  constexpr double max_closing_speed = 3;  // m/s
  return separation * length_clamp_factor(separation, max_closing_speed * h);
}

Vec3 chord_correction(const PointRef& point, const Substep& substep) {
  if (point.body == no_index) return Vec3(0);
  const Vec3& angular_velocity =
      substep.bodies->mass_data[point.body].unconstrained.angular_velocity;
  const Vec3 half_turn = angular_velocity * (substep.h / 2);
  return cross(half_turn, cross(angular_velocity, point.arm(substep))) /
         (1 + length_squared(half_turn));
}

Attachments::Attachments(const Topology& topology) : topology_(topology) {
  for (Index i = 0; i < topology.attachments.size(); ++i) {
    if (!topology.is_solved_by_rod(topology.attachments[i])) ids_.push_back(i);
  }
}

void Attachments::mark_particles(std::vector<bool>& marked) const {
  for (const Index id : ids_) {
    const Attachment& attachment = topology_.attachments[id];
    marked[attachment.particle] = true;
    if (attachment.other.body == no_index) marked[attachment.other.particles[0]] = true;
  }
}

void Attachments::solve(const Substep& substep) {
  for (const Index id : ids_) solve_attachment(id, substep);
}

void EmbeddedPoints::begin_step(const Substep& substep) {
  const Topology& topology = substep.topology;
  mouse_point_.reset();
  if (!substep.mouse) return;
  for (const Embedded& embedded : topology.embedded) {
    if (!substep.mouse->grabbed.depends_on(embedded.particle)) continue;
    mouse_point_ = on_parents(topology, substep.mouse->grabbed);
    held_mass_ = mass_with_attachments(topology, topology.particles[embedded.particle].object);
    return;
  }
}

void EmbeddedPoints::prepare(const Substep& substep) {
  point_constraints_.clear();
  if (mouse_point_ && substep.mouse) {
    const Vec3 error = substep.mouse->target - mouse_point_->interpolate(substep.position);
    point_constraints_.push_back({.point = *mouse_point_,
                                  .target_velocity = mouse_target_velocity(error, substep.h),
                                  .softness = 1 / (held_mass_ * mouse_mass_ratio(substep.h))});
  }
  for (const Embedded& embedded : substep.topology.embedded) {
    if (!is_held_by_pin(substep.topology, substep.mouse, embedded.particle)) continue;
    const PointRef& point = embedded.point;
    const Vec3 error = substep.position[embedded.particle] - point.interpolate(substep.position);
    if (point.inverse_effective_mass(substep.inverse_mass) == 0) continue;
    point_constraints_.push_back({.point = point, .target_velocity = error / substep.h});
  }
}

double EmbeddedPoints::iterate(const Substep& substep) {
  double max_change = 0;
  for (PointConstraint& constraint : point_constraints_) {
    const Vec3 residual = constraint.target_velocity -
                          constraint.point.interpolate(substep.velocity) -
                          constraint.softness * constraint.impulse;
    const Vec3 delta = residual / (constraint.point.inverse_effective_mass(substep.inverse_mass) +
                                   constraint.softness);
    constraint.impulse += delta;
    max_change = std::max(max_change, length(residual));
    constraint.point.apply_impulse(delta, substep.inverse_mass, substep.velocity);
  }
  return max_change;
}

}  // namespace taut
