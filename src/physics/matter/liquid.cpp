#include "physics/matter/liquid.hpp"

namespace taut {

// Σ V·B·e²/2, for the compressions e.
double Liquid::energy(const World& world, Index object) const {
  double sum = 0;
  for (const double each : world.state.internal_of(object).subspan(compressions)) sum += each * each;
  return particle_volume() * acting_modulus(world, object) * sum / 2;
}

std::vector<double> Liquid::stresses(const World& world, Index object) const {
  const std::span<const double> own = world.state.internal_of(object).subspan(compressions);
  std::vector<double> pressures(own.begin(), own.end());
  const double modulus = acting_modulus(world, object);
  for (double& each : pressures) each *= modulus;
  return pressures;
}

double Liquid::softening(const World& world, Index object) const {
  const double h = world.substep_length();
  // The modulus that it asks for has a margin, so only half of it is a miss.
  return std::max(world.state.internal_of(object)[bulk_modulus] / max_bulk_modulus(h) / 2,
                  viscosity / max_viscosity(h));
}

std::size_t Liquid::absent(std::span<const double> variables) const {
  const auto all = static_cast<double>(variables.size() - compressions);
  return tap ? static_cast<std::size_t>(all - std::clamp(std::floor(variables[tap_count]), 0.0, all))
             : 0;
}

}  // namespace taut
