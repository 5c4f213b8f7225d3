#include "physics/constraints/embedded_points.hpp"

#include <algorithm>

#include "physics/constraints/mouse_constraint.hpp"

namespace taut {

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
