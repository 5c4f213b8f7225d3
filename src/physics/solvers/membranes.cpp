#include "physics/solvers/membranes.hpp"

#include <algorithm>

#include "physics/geometry/mass_properties.hpp"

namespace taut {
namespace {

// Links and gas act along gradients found at predicted positions, so their corrections leave a
// small torque about the current ones. On a taut membrane it accumulates, and a balloon left alone
// starts to rotate. This removes the change ΔL in the angular momentum of each free object that
// holds gas: v -= (I⁻¹·ΔL) × r, with I and r about its centre of mass.
void restore_angular_momentum(const Substep& substep, const Object& object,
                              std::span<const Vec3> before) {
  const Vec3 origin = substep.position[object.particles.front()];
  Moments moments;
  Vec3 angular_momentum_change(0);  // the same about any point, as linear momentum is conserved
  for (const Index i : object.particles) {
    if (substep.inverse_mass[i] == 0) return;  // a pin gives a true torque
    const double m = 1 / substep.inverse_mass[i];
    const Vec3 r = substep.position[i] - origin;
    moments.add(m, r);
    angular_momentum_change += cross(m * r, substep.velocity[i] - before[i]);
  }
  const Vec3 centre = moments.centre();
  const Vec3 angular_velocity =
      inverse_inertia_of(moments.central_second(), 1e-6) * angular_momentum_change;
  for (const Index i : object.particles) {
    substep.velocity[i] -= cross(angular_velocity, substep.position[i] - origin - centre);
  }
}

}  // namespace

void Membranes::mark_particles(std::vector<bool>& marked) const {
  for (Index i = 0; i < marked.size(); ++i) marked[i] = marked[i] || contains(i);
}

// With the gas at both ends, the whole iteration is symmetric.
void Membranes::solve(const Substep& substep) {
  if (std::ranges::all_of(gas_.direct_chambers, std::identity())) return;
  const Topology& topology = substep.topology;
  velocity_.resize(substep.velocity.size());
  for (const Chamber& chamber : topology.chambers) {
    for (const Index i : topology.objects[chamber.object].particles)
      velocity_[i] = substep.velocity[i];
  }
  gas_.solve(substep);
  SimdDistanceSolver::solve(substep);
  gas_.solve(substep);
  for (const Chamber& chamber : topology.chambers)
    restore_angular_momentum(substep, topology.objects[chamber.object], velocity_);
}

}  // namespace taut
