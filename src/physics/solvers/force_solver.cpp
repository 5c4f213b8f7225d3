#include "physics/solvers/force_solver.hpp"

#include <algorithm>

#include "physics/constraints/mouse_constraint.hpp"
#include "physics/model/integration.hpp"

namespace taut {
namespace {

// A spring would bounce, so a rigid one-sided link is projected, as an inelastic contact is.
std::vector<Index> rigid_one_sided_links(const Topology& topology) {
  std::vector<Index> links;
  for (Index i = 0; i < topology.links.size(); ++i) {
    if (topology.is_rigid(i) && topology.links[i].one_sided()) links.push_back(i);
  }
  return links;
}

}  // namespace

ForceSolver::ForceSolver(const Topology& topology, ParticleEnvironment& environment)
    : ParticleSolver(environment),
      bending_(topology),
      one_sided_(rigid_one_sided_links(topology)),
      attachments_(topology),
      result_(topology.particles.size()) {
  use_sets(topology, {&springs_, &bending_, &one_sided_, &attachments_});
  for (const Attachment& attachment : topology.attachments) {
    attached_.emplace_back(attachment.particle, Vec3(0));
    if (attachment.other.body == no_index)
      attached_.emplace_back(attachment.other.particles[0], Vec3(0));
  }
}

// A rigid link becomes a spring about as stiff as the substep allows. No vibration of a link's ends
// is faster than ω² = k·Σ w·(links at that end), and ω²·h² = 0.8 is well within reach.
// Explicit Euler excites a vibration as a damper of -k·h would, so a little more is added;
// it cannot reach the sideways vibration of a taut link, and that still grows.
// The links of an object that resists bending are held to the same limit. It is made of something
// real, and real cloth and rope are far stiffer than these solvers can resolve.
void ForceSolver::Springs::update_coefficients(const Substep& substep) {
  const Topology& topology = substep.topology;
  std::vector<double> inverse_mass_sum(topology.particles.size());
  for (const Link& link : topology.links) {
    inverse_mass_sum[link.a] += substep.inverse_mass[link.a];
    inverse_mass_sum[link.b] += substep.inverse_mass[link.b];
  }
  std::vector<bool> has_bends(topology.objects.size());
  for (const Bend& bend : topology.bends)
    has_bends[topology.particles[bend.particles[0]].object] = true;
  of_link.clear();
  for (const Link& link : topology.links) {
    LinkMaterial spring = topology.materials[link.material];
    if (spring.stiffness == rigid && link.one_sided()) {
      spring = {.stiffness = 0};
    } else if (spring.stiffness == rigid || has_bends[topology.particles[link.a].object]) {
      const double link_sum = inverse_mass_sum[link.a] + inverse_mass_sum[link.b];
      const double max_stiffness = link_sum > 0 ? 0.8 / (link_sum * substep.h * substep.h) : 0;
      spring.stiffness = std::min(spring.stiffness, max_stiffness);
      spring.damping = std::clamp(spring.damping, 1.25 * spring.stiffness * substep.h,
                                  1.25 * max_stiffness * substep.h);
    }
    of_link.push_back(spring);
  }
}

void ForceSolver::apply_forces(const Substep& substep) {
  environment().air.apply(substep);
  apply_mouse_constraint(substep);
  constrain_to_planes(substep);
  // Euler and Runge-Kutta shift a particle so as to move it by something other than its final
  // velocity. An attached one must move with what holds it, or its springs would act on it twice.
  for (auto& [particle, start] : attached_) start = substep.position[particle];
  integrate(substep);
  for (const auto& [particle, start] : attached_) substep.position[particle] = start;
}

std::span<const Vec3> ForceSolver::accelerations(const Substep& substep,
                                                 std::span<const Vec3> position,
                                                 std::span<const Vec3> velocity, double weight) {
  const Topology& topology = substep.topology;
  std::ranges::fill(result_, Vec3(0));
  for (Index i = 0; i < topology.links.size(); ++i) {
    const Link& link = topology.links[i];
    const Vec3 d = position[link.b] - position[link.a];
    const double current_length = length(d);
    const double extension = link.extension(current_length);
    if (link.one_sided() && extension == 0) continue;

    const Vec3 direction = current_length > 0 ? d / current_length : fallback_direction(i);
    const double separating_speed = dot(velocity[link.b] - velocity[link.a], direction);
    double tension =
        springs_.of_link[i].stiffness * extension + springs_.of_link[i].damping * separating_speed;
    if (link.one_sided() && tension * extension < 0) tension = 0;
    result_[link.a] += tension * direction;
    result_[link.b] -= tension * direction;
    substep.report_tension(i, weight * tension);
  }
  environment().gas.add_forces(topology, position, result_);
  for (const Index i : substep.moving) {
    result_[i] = substep.settings.gravity + result_[i] * substep.inverse_mass[i];
    if (topology.owner_of(i).planar) result_[i].z = 0;
  }
  return result_;
}

}  // namespace taut
