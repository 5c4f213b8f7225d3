#include <cmath>
#include <numbers>

#include "physics/math/elementary.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

constexpr double gas_constant = 8.3144621;  // J/(mol·K)

void build_ring(const Settings& settings, ObjectBuilder& builder) {
  const auto count = static_cast<Index>(settings.integer("particles"));
  const Vec3 center = settings.vector("center");
  const double radius = settings.number("radius");
  for (Index i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * i / count;
    builder.add_particle(center + radius * Vec3(portable::cos(angle), portable::sin(angle), 0));
  }
  builder.use_material(link_material_of(settings));
  for (Index i = 0; i < count; ++i) builder.add_link(i, (i + 1) % count);
  builder.object().planar = true;
  builder.add_chamber(settings.number("moles") * gas_constant * settings.number("temperature"));
  finish_particle_object(settings, builder);
}

}  // namespace

const ObjectType& ring_type() {
  static const ObjectType type{
      .name = "ring",
      .help =
          "A loop full of gas, held in its xy plane, with nothing outside. Its pressure is "
          "nRT/area, in N/m.",
      .settings = with_particle_settings({
          point_setting("center", {0, 2, 0}, "Where its centre starts."),
          radius_setting(1),
          count_setting("particles", 20, 3, "Particle i starts at the angle 360°·i/particles."),
          as_live(numeric_setting("moles", 0.02, number_in(0, 1e9, "mol"), log_slider(0.001, 20),
                                  "The amount of gas inside.")),
          as_live(numeric_setting("temperature", 293.15, number_in(0, 1e6, "K"),
                                  linear_slider(0, 1000), "The temperature of the gas.")),
      }),
      .count_particles = [](const Settings& settings) { return settings.number("particles"); },
      .build = build_ring};
  return type;
}

}  // namespace taut
