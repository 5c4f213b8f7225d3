#include <cmath>

#include "physics/geometry/icosphere.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

void build_balloon(const Settings& settings, ObjectBuilder& builder) {
  const Icosphere sphere = make_icosphere(settings.integer("subdivisions"));
  const Vec3 center = settings.vector("center");
  const double radius = settings.number("radius");
  for (const Vec3& point : sphere.points) builder.add_particle(center + radius * point);

  builder.use_material(link_material_of(settings));
  for (const auto& [a, b, c] : sphere.triangles) {
    builder.add_triangle(a, b, c);
    // Each edge belongs to two triangles, which run along it in opposite directions.
    if (a < b) builder.add_link(a, b);
    if (b < c) builder.add_link(b, c);
    if (c < a) builder.add_link(c, a);
  }

  fill_with_gas(settings, builder);
  add_sheet_bends(settings, builder);
  finish_particle_object(settings, builder);
}

}  // namespace

const ObjectType& balloon_type() {
  static const ObjectType type{
      .name = "balloon",
      .help =
          "An icosphere with a link on each edge, full of gas whose absolute pressure × volume "
          "stays constant.",
      .settings = with_particle_settings({
          point_setting("center", {0, 1, 0}, "Where its centre starts."),
          radius_setting(0.5),
          numeric_setting(
              "subdivisions", 3, integer_in(0, 9), linear_slider(0, 5),
              "Each one splits every triangle in four: 12, 42, 162, 642 particles and so on."),
          pressure_setting(),
          gas_setting(),
          gas_temperature_setting(),
          sheet_bending_setting(),
      }),
      .count_particles =
          [](const Settings& settings) {
            return 10 * std::pow(4.0, settings.number("subdivisions")) + 2;
          },
      .build = build_balloon};
  return type;
}

}  // namespace taut
