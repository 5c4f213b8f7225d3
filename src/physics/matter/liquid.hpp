#pragma once

#include <optional>

#include "physics/model/world.hpp"

namespace taut {

// Pours a liquid's particles, a layer at a time.
struct Tap {
  std::vector<Vec3> outlets;  // where the particles of a layer start
  Vec3 direction{0, -1, 0};
  double speed = 1;       // m/s
  bool recycles = false;  // once it is empty, it takes back the oldest particles
};

// A liquid, of particles that each stand for spacing³. All the liquids of a world have one spacing.
// Its internal variables are the three below, and then three for each particle.
class Liquid final : public Continuum {
 public:
  static constexpr Matter kind = Matter::liquid;

  static constexpr std::size_t bulk_modulus = 0;  // Pa that it acts with; 0 before its first step
  static constexpr std::size_t tap_lead = 1;      // m by which the next layer has left the tap
  static constexpr std::size_t tap_count = 2;     // of the particles poured, however often
  static constexpr std::size_t variables_of(std::size_t particle) { return 3 + 3 * particle; }
  static constexpr std::size_t compression = 0;       // these three count from there
  static constexpr std::size_t mean_compression = 1;  // over the last few milliseconds
  static constexpr std::size_t pressure = 2;          // Pa. Only a result.

  // A compression counts this much again until its mean has followed it: a standard linear solid
  // (Zener 1948). That damps sound of any wavelength that the liquid can hold, and not flow.
  static constexpr double unrelaxed_share = 0.5;

  // The compression in a substep counts this much again. That bulk viscosity damps the shortest
  // waves.
  static constexpr double bulk_damping = 0.2;

  // Past this compression the pressure rises no further, so that an overlap does not explode.
  static constexpr double max_compression = 0.3;

  // Spacings that a particle may move before the next search. Two that meet head on may then be
  // missed for a moment, at the edge of the kernel; a margin that ruled it out would treble the
  // work.
  static constexpr double search_margin = 0.45;

  // Of a particle's kernel, the share that a wall fills at contact: a lattice that begins a spacing
  // away.
  static constexpr double contact_share = 0.168;

  Liquid() : Continuum(kind) {}

  [[nodiscard]] double particle_volume() const { return spacing * spacing * spacing; }

  // Pa. With more, sound would cross more of a spacing in a substep than is stable.
  [[nodiscard]] double max_bulk_modulus(double h) const {
    constexpr double max_courant_number = 0.95;
    const double sound_speed = max_courant_number * spacing / h;
    return density * sound_speed * sound_speed;
  }
  // Pa·s, likewise.
  [[nodiscard]] double max_viscosity(double h) const {
    return 0.08 * density * spacing * spacing / h;
  }

  // The share of a wall that moves. It is an explicit spring, whose stiffness goes as its square.
  // So a surface with under `stable_mass_ratio` of the mass of a layer of the liquid gets less.
  static constexpr double stable_mass_ratio = 0.04;
  [[nodiscard]] double wall_share(const Body& body) const;
  [[nodiscard]] double wall_share(const Topology& topology, const Object& object) const;

  [[nodiscard]] double energy(const World& world, Index object) const override;
  [[nodiscard]] std::vector<double> stresses(const World& world, Index object) const override;
  [[nodiscard]] std::vector<Vec3> forces(const World& /*world*/, Index /*object*/) const override {
    return {};
  }
  [[nodiscard]] double softening(const World& world, Index object) const override;
  [[nodiscard]] std::size_t absent(std::span<const double> variables) const override;
  [[nodiscard]] bool accepts(std::span<const double> variables,
                             std::size_t initial_count) const override;
  [[nodiscard]] std::vector<double> constants() const override {
    return {viscosity, tap ? tap->speed : 0, tap && tap->recycles ? 1.0 : 0};
  }

  double spacing = 0.025;    // m
  double density = 1000;     // kg/m³
  double viscosity = 0.001;  // Pa·s
  std::optional<Tap> tap;
};

// That in which sound is fastest; null if there is none.
const Liquid* lightest_liquid(const Topology& topology);

}  // namespace taut
