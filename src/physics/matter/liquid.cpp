#include "physics/matter/liquid.hpp"

#include <algorithm>
#include <cmath>

#include "physics/model/subgrid.hpp"

namespace taut {
namespace {

double stable_share_of(const Liquid& liquid, double area, double mass) {
  const double layer_density = liquid.density * liquid.spacing;
  return Liquid::contact_share /
         std::sqrt(std::max(Liquid::stable_mass_ratio * layer_density * area / mass, 1.0));
}

}  // namespace

double Liquid::wall_share(const Body& body) const {
  const Vec3 half = half_extents(body);
  const double area = 8 * (half.x * half.y + half.y * half.z + half.z * half.x);
  return body.is_static ? contact_share : stable_share_of(*this, area, body.mass);
}

double Liquid::wall_share(const Topology& topology, const Object& object) const {
  return stable_share_of(*this, rest_area(topology, object), particle_mass(topology, object));
}

// Σ V·B·(e² + κ·(e - ē)²)/2, for the compressions e.
double Liquid::energy(const World& world, Index object) const {
  const std::span<const double> own = world.state.internal_of(object);
  double sum = 0;
  for (std::size_t i = 0; variables_of(i) < own.size(); ++i) {
    const double now = own[variables_of(i) + compression];
    const double unrelaxed = now - own[variables_of(i) + mean_compression];
    sum += now * now + unrelaxed_share * unrelaxed * unrelaxed;
  }
  const double modulus = std::min(own[bulk_modulus], max_bulk_modulus(world.substep_length()));
  return particle_volume() * modulus * sum / 2;
}

std::vector<double> Liquid::stresses(const World& world, Index object) const {
  std::vector<double> pressures(world.topology->objects[object].particles.size());
  for (std::size_t i = 0; i < pressures.size(); ++i)
    pressures[i] = world.state.internal_of(object)[variables_of(i) + pressure];
  return pressures;
}

double Liquid::softening(const World& world, Index object) const {
  const double h = world.substep_length();
  // The modulus that it asks for has a margin, so only half of it is a miss.
  return std::max(world.state.internal_of(object)[bulk_modulus] / max_bulk_modulus(h) / 2,
                  viscosity / max_viscosity(h));
}

bool Liquid::accepts(std::span<const double> variables, std::size_t initial_count) const {
  if (variables.size() != initial_count) return false;
  for (std::size_t i = variables_of(0); i < variables.size(); i += 3) {
    if (!(std::abs(variables[i + compression]) + std::abs(variables[i + mean_compression]) < 1))
      return false;
  }
  return true;
}

std::size_t Liquid::absent(std::span<const double> variables) const {
  const double all = static_cast<double>(variables.size() - variables_of(0)) / 3;
  return tap ? static_cast<std::size_t>(all -
                                        std::clamp(std::floor(variables[tap_count]), 0.0, all))
             : 0;
}

const Liquid* lightest_liquid(const Topology& topology) {
  const Liquid* lightest = nullptr;
  for (const Object& object : topology.objects) {
    const auto* liquid = object.as<Liquid>();
    if (liquid != nullptr && (lightest == nullptr || liquid->density < lightest->density))
      lightest = liquid;
  }
  return lightest;
}

}  // namespace taut
