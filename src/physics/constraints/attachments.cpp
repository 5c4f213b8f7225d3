#include "physics/constraints/attachments.hpp"

#include <glm/matrix.hpp>
#include <numeric>

namespace taut {
namespace {

// An attachment that an edit has pulled apart closes no faster than this.
constexpr double max_attachment_closing_speed = 3;  // m/s

}  // namespace

double AttachmentEnd::clamp_separation(double h) {
  const double fraction = length_clamp_factor(separation, max_attachment_closing_speed * h);
  clamped = fraction < 1;
  separation *= fraction;
  return fraction;
}

Vec3 chord_correction(const BodySubstep& bodies, Index body, const Vec3& arm) {
  const Vec3& angular_velocity = bodies.mass_data[body].unconstrained.angular_velocity;
  const Vec3 half_turn = angular_velocity * (bodies.h / 2);
  return cross(half_turn, cross(angular_velocity, arm)) / (1 + length_squared(half_turn));
}

AttachmentEnd other_end_of(const Attachment& attachment, const Substep& substep,
                           const BodySubstep& bodies) {
  AttachmentEnd end;
  if (attachment.body == no_index) {
    end.separation =
        substep.position[attachment.other_particle] - substep.position[attachment.particle];
    end.velocity = substep.velocity[attachment.other_particle];
  } else {
    const BodyState& body = bodies.bodies[attachment.body];
    end.arm = body.orientation * attachment.point;
    end.separation = body.position - substep.position[attachment.particle] + end.arm;
    // An attachment's force need not lie along its separation. Unless the reaction acts where the
    // particle is, the pair is a couple that does work.
    if (bodies.mass_data[attachment.body].joint_count > 0) end.arm -= end.separation;
    end.velocity = bodies.velocity_at(attachment.body, end.arm) +
                   chord_correction(bodies, attachment.body, end.arm);
  }
  return end;
}

namespace {

void solve_attachment(Index attachment, const Substep& substep) {
  const BodySubstep& bodies = *substep.bodies;
  const Attachment& ends = substep.topology.attachments[attachment];
  AttachmentEnd end = other_end_of(ends, substep, bodies);
  const double inverse_mass = substep.inverse_mass[ends.particle];
  Mat3 other_inverse_mass =
      ends.body == no_index
          ? Mat3(substep.inverse_mass[ends.other_particle])
          : point_inverse_mass(Mat3(bodies.mass_data[ends.body].inverse_mass),
                               bodies.mass_data[ends.body].inverse_inertia, end.arm);
  if (inverse_mass + other_inverse_mass[0][0] == 0) return;  // neither side can move
  if (ends.body != no_index && bodies.mass_data[ends.body].joint_count > 0) {
    end.separation =
        inverse(Mat3(inverse_mass) + other_inverse_mass) *
        ((Mat3(inverse_mass) + soft_attachment_bias * other_inverse_mass) * end.separation);
    other_inverse_mass *= 1 + soft_attachment_compliance;
  }
  end.clamp_separation(substep.h);
  const Mat3 inverse_effective_mass = Mat3(inverse_mass) + other_inverse_mass;
  const Vec3 multiplier =
      inverse(inverse_effective_mass) *
      (end.separation + substep.h * (end.velocity - substep.velocity[ends.particle]));
  substep.apply_correction(ends.particle, multiplier);
  if (ends.body == no_index) substep.apply_correction(ends.other_particle, -multiplier);
  if (ends.body != no_index) bodies.apply_impulse(ends.body, end.arm, -multiplier / substep.h);
  substep.attachments[attachment].force += multiplier / (substep.h * substep.settings.timestep);
}

}  // namespace

Attachments::Attachments(const Topology& topology)
    : topology_(topology), ids_(topology.attachments.size()) {
  std::iota(ids_.begin(), ids_.end(), 0);
}

void Attachments::mark_particles(std::vector<bool>& marked) const {
  for (const Index id : ids_) {
    const Attachment& attachment = topology_.attachments[id];
    marked[attachment.particle] = true;
    if (attachment.body == no_index) marked[attachment.other_particle] = true;
  }
}

void Attachments::solve(const Substep& substep) {
  for (const Index id : ids_) solve_attachment(id, substep);
}

}  // namespace taut
