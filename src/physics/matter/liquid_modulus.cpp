#include "physics/matter/liquid_modulus.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace taut {
namespace {

// Of the greatest stable modulus, the share that the substeps are chosen for. Error control takes a
// step again if it needed 15% more.
constexpr double stable_share = 0.75;

// Pa: what the default substeps allow at no cost.
double free_modulus(const Liquid& liquid, const WorldSettings& settings) {
  return stable_share *
         liquid.max_bulk_modulus(settings.timestep / settings.substeps.value_or(default_substeps));
}

}  // namespace

LiquidModulus::LiquidModulus(const Topology& topology)
    : topology_(topology), lightest_(lightest_liquid(topology)) {
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (topology.objects[i].is(Matter::liquid)) objects_.push_back(i);
  }
}

void LiquidModulus::begin_step(const Substep& substep, const State& state) {
  particles_.clear();
  wanted_ = 0;
  for (const Index object : objects_) {
    wanted_ = std::max(wanted_, state.internal[object][Liquid::bulk_modulus]);
    if (substep.is_asleep(object)) continue;
    std::ranges::copy_if(topology_.objects[object].particles, std::back_inserter(particles_),
                         [&](Index i) { return !substep.is_absent(i); });
  }
  if (!(wanted_ > 0)) wanted_ = first_modulus(substep);
  acting_ = std::min(wanted_, lightest_->max_bulk_modulus(substep.h));
  // The lowest note of a depth that would need this modulus has ω = 150·g/c.
  const double time = std::sqrt(acting_ / lightest_->density) / (150 * standard_gravity);
  relaxation_ = substep.h / (substep.h + time);
}

// Eddies smaller than the kernel are not resolved, and their energy would stay as jitter. So the
// viscosity is at least that which damps them in a few falls through a spacing.
double LiquidModulus::viscosity_of(const Liquid& liquid, const Substep& substep) const {
  const double subgrid = 0.05 * liquid.density * liquid.spacing *
                         std::sqrt(length(substep.settings.gravity) * liquid.spacing);
  return std::min(std::max(liquid.viscosity, subgrid), lightest_->max_viscosity(substep.h));
}

// For the mean pressure of its depth.
double LiquidModulus::first_modulus(const Substep& substep) const {
  const WorldSettings& settings = substep.settings;
  double pressure = 0;
  for (const Index object : objects_) {
    const auto potential = [&](Index i) { return dot(substep.position[i], settings.gravity); };
    const auto [top, bottom] =
        std::ranges::minmax(topology_.objects[object].particles, {}, potential);
    pressure = std::max(pressure, topology_.objects[object].as<Liquid>()->density *
                                      (potential(bottom) - potential(top)) / 2);
  }
  return std::max(pressure / (settings.accuracy * tolerances.liquid_compression),
                  free_modulus(*lightest_, settings));
}

// It is to bear the mean pressure, and to keep the r.m.s. speed under a fifth of that of
// sound. A change of the modulus is a change of energy, so it is gradual, and none is made at rest.
double LiquidModulus::next_modulus(const Substep& substep, const State& state) const {
  constexpr double rise_time = 0.3;  // s
  constexpr double fall_time = 2;
  constexpr double max_surplus = 1.5;
  double sum = 0;
  double dynamic_pressure = 0;
  for (const Index i : particles_) {
    const Particle& particle = topology_.particles[i];
    const double compression =
        state.internal[particle.object]
                      [Liquid::variables_of(i - topology_.owner_of(i).particles[0]) +
                       Liquid::compression];
    sum += compression;
    // What falls freely, far from the rest, needs none.
    if (compression > 0) dynamic_pressure += particle.mass * length_squared(substep.velocity[i]);
  }
  const auto count = static_cast<double>(particles_.size());
  dynamic_pressure /= lightest_->particle_volume() * count;
  const WorldSettings& settings = substep.settings;
  const double at_no_cost = free_modulus(*lightest_, settings);
  const double needed =
      std::max({acting_ * sum / count / (settings.accuracy * tolerances.liquid_compression),
                25 * dynamic_pressure / settings.accuracy, at_no_cost});
  const double dt = settings.timestep;
  if (needed > 1.1 * wanted_ || at_no_cost > wanted_)
    return std::lerp(wanted_, std::min(needed, 3 * wanted_), dt / (dt + rise_time));
  if (needed * max_surplus < wanted_ || needed == at_no_cost)
    return std::lerp(wanted_, needed, dt / (dt + fall_time));
  return wanted_;
}

void LiquidModulus::end_step(const Substep& substep, State& state) const {
  if (particles_.empty()) return;
  const double modulus = next_modulus(substep, state);
  for (const Index object : objects_) state.internal[object][Liquid::bulk_modulus] = modulus;
}

double LiquidModulus::substeps_needed(const Substep& substep) const {
  const double dt = substep.settings.timestep;
  double needed = std::sqrt(wanted_ / (stable_share * lightest_->max_bulk_modulus(dt))) - 1e-6;
  for (const Index object : objects_) {
    const double viscosity = topology_.objects[object].as<Liquid>()->viscosity;
    needed = std::max(needed, viscosity / (stable_share * lightest_->max_viscosity(dt)));
  }
  return needed;
}

double LiquidModulus::substep_cost() const {
  constexpr double particle_cost = 80;
  double particles = 0;
  for (const Index object : objects_)
    particles += static_cast<double>(topology_.objects[object].particles.size());
  return particle_cost * particles;
}

}  // namespace taut
