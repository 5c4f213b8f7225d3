#include "scene/objects/solid.hpp"

#include <fmt/format.h>

#include "physics/math/elementary.hpp"
#include "physics/matter/solid.hpp"
#include "scene/asset_cache.hpp"
#include "scene/materials.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

constexpr double max_solid_nodes = 1'000'000;

bool is_ball(const Settings& settings) {
  return settings.text("shape") == "sphere";
}

Vec3 size_of_solid(const Settings& settings) {
  return is_ball(settings) ? Vec3(2 * settings.number("radius")) : settings.vector("size");
}

void pin_nodes_in_box(const Settings& settings, ObjectBuilder& builder) {
  const Value::List& corners = settings.value("pin_box").list();
  const Vec3 low = to_vector(corners[0]) - 1e-9;
  const Vec3 high = to_vector(corners[1]) + 1e-9;
  for (Index i = 0; i < builder.particle_count(); ++i) {
    if (clamp(builder.position(i), low, high) == builder.position(i))
      builder.particle(i).pinned = true;
  }
}

void build_solid_shape(const Settings& settings, ObjectBuilder& builder) {
  const Vec3 size = size_of_solid(settings);
  const double spacing = solid_spacing(settings, size);
  const auto mesh = builder.assets().hex_mesh(
      fmt::format("{} {} {} {} {}", settings.text("shape"), size.x, size.y, size.z, spacing), [&] {
        return is_ball(settings) ? ball_hex_mesh(size.x / 2, spacing) : box_hex_mesh(size, spacing);
      });
  add_elastic_solid(settings, mesh,
                    {.position = settings.vector("center"),
                     .orientation = portable::euler_rotation(settings.vector("rotation"))},
                    builder);
}

}  // namespace

std::vector<Setting> solid_settings() {
  return join_settings(
      {{numeric_setting("spacing", Unset{"enough for about 200 cells"}, number_in(1e-5, 1e4, "m"),
                        log_slider(0.01, 0.5),
                        "The distance between its nodes, rounded so that they fit. Half of it "
                        "takes 16 times the time.")},
       elastic_settings(1e5),
       {as_live(numeric_setting("yield_stress", Unset{"it never yields"}, number_in(1, 1e13, "Pa"),
                                log_slider(100, 1e9),
                                "Past this von Mises stress it flows, and a dent stays.")),
        {.key = "pin_box",
         .kind = Kind::bounds,
         .unit = "m",
         .unset = "none",
         .live = true,
         .help = "The nodes that start in this box are pinned."}}});
}

// A sheet or a bar is one cell thick, and the rest of the cells go along it.
double solid_spacing(const Settings& settings, const Vec3& size) {
  constexpr double cells = 216;
  if (settings.has("spacing")) return settings.number("spacing");
  std::array sides{size.x, size.y, size.z};
  std::ranges::sort(sides);
  return std::max({portable::cbrt(sides[0] * sides[1] * sides[2] / cells),
                   std::sqrt(sides[1] * sides[2] / cells), sides[2] / cells});
}

double count_solid_nodes(const Settings& settings, const Vec3& size) {
  const Vec3 points = cells_across(size, solid_spacing(settings, size)) + 1.0;
  const double count = points.x * points.y * points.z;
  if (count > max_solid_nodes) {
    throw setting_error(settings, "spacing",
                        fmt::format("makes a lattice of {:.0f} nodes, past the limit of {:.0f}",
                                    count, max_solid_nodes));
  }
  return count;
}

void add_elastic_solid(const Settings& settings, const std::shared_ptr<const HexMesh>& mesh,
                       const Pose& pose, ObjectBuilder& builder) {
  const auto solid =
      std::make_shared<const Solid>(mesh, elastic_material_of(with_material(settings)));
  const std::vector<double> masses = solid->node_masses();
  Moments moments;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const Index node = builder.add_particle(pose.position + pose.orientation * mesh->nodes[i]);
    builder.particle(node).mass = masses[i];
    moments.add(masses[i], builder.position(node));
  }
  for (const auto& [a, b, c] : mesh->surface) builder.add_triangle(a, b, c);
  builder.set_continuum(solid, solid->initial_variables());
  if (settings.has("thickness")) builder.object().thickness = settings.number("thickness");
  apply_surface_settings(settings, builder.object());
  apply_particle_settings(settings, builder);
  if (settings.has("pin_box")) pin_nodes_in_box(settings, builder);
  const Vec3 spin = settings.vector("spin");
  for (Index i = 0; i < builder.particle_count(); ++i) {
    builder.velocity(i) += cross(spin, builder.position(i) - moments.centre());
    if (builder.particle(i).pinned) builder.velocity(i) = Vec3(0);
  }
}

const ObjectType& solid_type() {
  static const ObjectType type{
      .name = "solid",
      .help =
          "An elastic body, from jelly to steel. Its particles are the nodes of a lattice of "
          "hexahedra,\nnumbered along its own x, then y, then z. A closed `mesh` can be one too.",
      .settings = with_particle_settings(
          join_settings(
              {{elastic_material_setting(),
                choice_setting("shape", {"box", "sphere"}, "A box has nodes on its faces."),
                only_where("shape", {"box"},
                           numeric_setting("size", to_value(Vec3(0.4)), vector_in(1e-4, 1e4, "m"),
                                           log_slider(0.02, 5), "Its sides.")),
                only_where("shape", {"sphere"},
                           numeric_setting("radius", 0.2, number_in(1e-4, 1e4, "m"),
                                           log_slider(0.02, 2), "Its radius.")),
                point_setting("center", {0, 1, 0}, "Where its centre starts."), rotation_setting()},
               solid_settings(),
               {spin_setting()}}),
          {"loads", "pins", "velocity", "thickness", "friction", "static_friction", "restitution",
           "drag", "free_body", "self_collision", "color"}),
      .count_particles =
          [](const Settings& settings) {
            return count_solid_nodes(settings, size_of_solid(settings));
          },
      .build = build_solid_shape};
  return type;
}

}  // namespace taut
