#include <array>
#include <bit>
#include <glm/gtc/quaternion.hpp>

#include "physics/constraints/hexahedron_volume.hpp"
#include "physics/math/elementary.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

// Anticlockwise seen from outside.
constexpr std::array<std::array<Index, 4>, 6> faces = {
    {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};

void build_box(const Settings& settings, ObjectBuilder& builder) {
  const Vec3 size = settings.vector("size");
  const Quat rotation = portable::euler_rotation(settings.vector("rotation"));
  for (Index i = 0; i < 8; ++i) {
    const Vec3 side(i & 1U, (i >> 1U) & 1U, (i >> 2U) & 1U);
    builder.add_particle(settings.vector("center") + rotation * ((side - 0.5) * size));
  }

  // Two corners that differ in one bit share an edge, in two a face, and in three only the box.
  builder.use_material(link_material_of(settings));
  const int kinds_of_stick = static_cast<int>(settings.choice("sticks")) + 1;
  for (int bits = 1; bits <= kinds_of_stick; ++bits) {
    for (Index a = 0; a < 8; ++a) {
      for (Index b = a + 1; b < 8; ++b) {
        if (std::popcount(a ^ b) == bits) builder.add_link(a, b);
      }
    }
  }
  for (const auto& [a, b, c, d] : faces) {
    builder.add_triangle(a, b, c);
    builder.add_triangle(a, c, d);
  }
  if (kinds_of_stick > 1) {
    builder.add_constraint(
        Hexahedron{.particles = {0, 1, 2, 3, 4, 5, 6, 7},
                   .rest_volume = size.x * size.y * size.z,
                   .has_rigid_sticks = builder.topology().materials.back().stiffness == rigid});
  }
  finish_particle_object(settings, builder);
}

}  // namespace

const ObjectType& box_type() {
  static const ObjectType type{
      .name = "box",
      .help =
          "Eight particles joined by sticks. Bits 0, 1 and 2 of a particle's number pick the "
          "+x, +y and +z side.",
      .settings = with_particle_settings({
          point_setting("center", {0, 1, 0}, "Where its centre starts."),
          numeric_setting("size", to_value(Vec3(1)), vector_in(1e-6, 1e6, "m"),
                          linear_slider(0.05, 5), "The lengths of its edges."),
          rotation_setting(),
          {.key = "sticks",
           .kind = Kind::integer,
           .default_value = 28,
           .valid = {.low = 12, .high = 28},
           .slider = {.low = 12, .high = 28},
           .choices = {12, 24, 28},
           .live = true,
           .help = "12 edges, which fold flat; 24, with the faces' diagonals; or all 28 pairs."},
      }),
      .count_particles = [](const Settings& /*settings*/) { return 8.0; },
      .build = build_box};
  return type;
}

}  // namespace taut
