#pragma once

#include "physics/math/math.hpp"

namespace taut {

// An isotropic material, as a handbook gives it.
struct ElasticMaterial {
  double density = 1000;  // kg/m³
  double young = 1e5;     // Pa
  double poisson = 0.3;
  // s: the viscosity over the modulus (Kelvin–Voigt). A vibration of frequency ω then has the
  // damping ratio ω·damping/2.
  double damping = 0;
  double yield_stress = infinity;  // Pa, by von Mises

  // The Lamé constants μ and λ.
  [[nodiscard]] double shear_modulus() const { return young / (2 * (1 + poisson)); }
  [[nodiscard]] double lame() const { return 2 * shear_modulus() * poisson / (1 - 2 * poisson); }
};

}  // namespace taut
