#include "physics/model/constraint_set.hpp"

#include "physics/model/substep.hpp"

namespace taut {

void project_row(const Substep& substep, std::span<const Index> particles, const ParticleRow& row) {
  const double error = row.value - std::clamp(row.value, row.low, row.high);
  if (error == 0) return;
  double inverse_effective_mass = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (std::size_t j = 0; j < particles.size(); ++j) {  // a particle may be listed twice
      if (particles[i] != particles[j]) continue;
      inverse_effective_mass +=
          substep.inverse_mass[particles[i]] * dot(row.gradient[i], row.gradient[j]);
    }
  }
  if (inverse_effective_mass <= 0) return;
  for (std::size_t i = 0; i < particles.size(); ++i)
    substep.apply_correction(particles[i], row.gradient[i] * (-error / inverse_effective_mass));
}

void ConstraintList::mark_particles(std::vector<bool>& marked) const {
  for (std::size_t i = 0; i < size(); ++i) {
    for (const Index particle : particles(i)) marked[particle] = true;
  }
}

}  // namespace taut
