#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "physics/math/symmetric_matrix.hpp"
#include "physics/model/world.hpp"

namespace taut {

// The velocity of the air: the mean wind plus gusts. It is a pure function of position and time, so
// there is nothing to save or to rewind.
class Wind {
 public:
  Wind(const WorldSettings& settings, double time);

  // As it is in the middle of the step that the world is about to take.
  static Wind during_step(const WorldSettings& settings, const Clock& clock) {
    return {settings, clock.time() + settings.timestep / 2};
  }

  struct Wave {
    double phase = 0;  // turns, at the origin
    Vec3 turns_per_metre{0};
    Vec3 amplitude{0};  // m/s
  };

  [[nodiscard]] Vec3 at(const Vec3& point) const;
  [[nodiscard]] std::span<const Wave> gusts() const {
    return std::span(waves_).first(gusty_ ? waves_.size() : 0);
  }

 private:
  Vec3 mean_;
  bool gusty_ = false;
  std::array<Wave, 8> waves_{};
};

// Whether there is air, and it moves.
inline bool is_windy(const WorldSettings& settings) {
  return settings.air_density > 0 && settings.wind != Vec3(0);
}

struct Fluid {
  double density = 0;  // kg/m³
  Vec3 velocity{0};
};

// What drags a thing of which this fraction is in the pool: the mixture of the still water and the
// air, with their mass and momentum.
inline Fluid fluid_round(const Topology& topology, const WorldSettings& settings, const Vec3& wind,
                         double submerged) {
  if (!(submerged > 0)) return {.density = settings.air_density, .velocity = wind};
  const double of_air = (1 - submerged) * settings.air_density;
  const double density = of_air + submerged * topology.pool->density;
  return {.density = density, .velocity = wind * (of_air / density)};
}

// The factor on a sheet's drag for each face of a closed surface. `faces` are their normals, each
// as long as its area.
//
// A sheet has the air on both sides and a closed surface on one, and tables give a solid's Cd for
// its projected area. Seen along d that area is Σ A·|n·d|/2, and sheets would add up to Σ A·(n·d)².
// The factor is the ratio of the two, facing the largest face: 1/2 for a box, and 3/4 for a sphere.
inline double closed_surface_drag_factor(std::span<const Vec3> faces) {
  const Vec3 largest = *std::ranges::max_element(faces, {}, length_squared);
  if (length_squared(largest) == 0) return 1;
  const Vec3 view = normalize(largest);
  double projected_area = 0;
  double sheet_area = 0;
  for (const Vec3& face : faces) {
    const double projected = dot(face, view);
    if (projected == 0) continue;
    projected_area += std::abs(projected) / 2;
    sheet_area += projected * projected / length(face);
  }
  return projected_area / sheet_area;
}

// Integrates linearised drag. A mass m that feels the force C·u, with u the air's relative
// velocity, changes its velocity by R·u in a substep of length h. With S = h·C/m:
//   explicit Euler has R = S, and overshoots once S > 1: a light cloth in a gale blows up;
//   implicit Euler has R = I - (I + S)⁻¹ = S - S² + …, and never does. But a sail that is held
//     still would pull too weakly by the fraction S, as the step assumes that it moves.
// So we use R = I - (I + S + S² + S³ + S⁴)⁻¹ = S - S⁵ + …, which is as stable as implicit Euler,
// and up to S = 0.3 within 1% on a held sail.
inline SymmetricMat3 drag_response(const SymmetricMat3& resistance, double h_over_mass) {
  constexpr double max_trace = 30;  // beyond it R hardly changes, but the inverse loses precision
  const double trace = resistance.xx + resistance.yy + resistance.zz;
  const SymmetricMat3 s =
      (trace * h_over_mass > max_trace ? max_trace / trace : h_over_mass) * resistance;
  constexpr SymmetricMat3 identity{.xx = 1, .yy = 1, .zz = 1};
  // That sum is the square of I + S/2 + S², less 5·S²/4.
  const SymmetricMat3 squared = square_of(s);
  return -1 * inverse_of(square_of(squared + 0.5 * s + identity) + -1.25 * squared) + identity;
}

// The same to second order, for a scalar s, as the fraction R/s of the explicit step.
inline double explicit_step_fraction(double s) {
  return (1 + s) / (1 + s + s * s);
}

}  // namespace taut
