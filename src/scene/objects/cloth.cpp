#include <algorithm>

#include "scene/materials.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/textures.hpp"

namespace taut {
namespace {

struct Grid {
  Index columns;
  Index rows;

  [[nodiscard]] Index at(Index row, Index column) const { return row * columns + column; }
};

// Links each particle to the one `down` rows and `across` columns on.
void add_links(ObjectBuilder& builder, Grid grid, Index down, Index across) {
  for (Index row = 0; row + down < grid.rows; ++row) {
    for (Index column = 0; column + across < grid.columns; ++column) {
      builder.add_link(grid.at(row, column), grid.at(row + down, column + across));
    }
  }
}

// Shear stiffness is at least 5·bending/spacing². No real sheet is far softer in shear than in
// bending: its cells would collapse and invert, each gaining the energy of a full fold.
LinkMaterial shear_material(const Settings& settings, Grid grid) {
  LinkMaterial material = link_material_of(settings, settings.has("shear") ? "shear" : "stiffness");
  const double spacing = std::min(length(settings.vector("u")) / (grid.columns - 1),
                                  length(settings.vector("v")) / (grid.rows - 1));
  const double min_stiffness = 5 * settings.number("bending") / (spacing * spacing);
  material.stiffness = std::max(material.stiffness, min_stiffness);
  return material;
}

void build_cloth(const Settings& given, ObjectBuilder& builder) {
  const Settings settings = with_material(given);
  const Vec3 origin = settings.vector("origin");
  const Vec3 u = settings.vector("u");
  const Vec3 v = settings.vector("v");
  if (length(cross(u, v)) <= 1e-9 * length(u) * length(v)) {
    const char* key = length(u) == 0 ? "u" : "v";
    throw setting_error(settings, key, R"("u" and "v" must point in two different directions)");
  }
  const Grid grid{.columns = static_cast<Index>(settings.integer("columns")),
                  .rows = static_cast<Index>(settings.integer("rows"))};
  for (Index row = 0; row < grid.rows; ++row) {
    for (Index column = 0; column < grid.columns; ++column) {
      builder.add_particle(origin + u * (column / (grid.columns - 1.0)) +
                           v * (row / (grid.rows - 1.0)));
    }
  }
  LinkMaterial stretch_material = link_material_of(settings);
  builder.use_material(stretch_material);
  add_links(builder, grid, 0, 1);
  if (!supplied_by_material(given, "stiffness").is_null()) {
    // The fabric is equally stiff along u and v, so its links differ unless the cells are square.
    stretch_material.stiffness *= length_squared(u) * grid.rows * (grid.rows - 1.0) /
                                  (length_squared(v) * grid.columns * (grid.columns - 1.0));
    builder.use_material(stretch_material);
  }
  add_links(builder, grid, 1, 0);
  builder.use_material(shear_material(settings, grid));
  add_links(builder, grid, 1, 1);

  for (Index row = 0; row + 1 < grid.rows; ++row) {
    for (Index column = 0; column + 1 < grid.columns; ++column) {
      const Index corner = grid.at(row, column);
      const Index opposite = grid.at(row + 1, column + 1);
      builder.add_triangle(corner, opposite - 1, opposite);
      builder.add_triangle(corner, opposite, corner + 1);
    }
  }
  add_sheet_bends(settings, builder);
  find_texture_image(settings, builder.assets());  // reports an unreadable image now
  finish_particle_object(settings, builder);
}

}  // namespace

const ObjectType& cloth_type() {
  static const ObjectType type{
      .name = "cloth",
      .help =
          "A grid of particles, numbered row by row. Its links run along the rows, then along "
          "the columns,\nthen across each cell from (row, column) to (row + 1, column + 1).",
      .settings = with_particle_settings({
          cloth_material_setting(),
          point_setting("origin", {0, 2, 0}, "Where particle 0 starts."),
          point_setting("u", {1, 0, 0}, "From the first column to the last."),
          point_setting("v", {0, 0, 1}, "From the first row to the last."),
          count_setting("columns", 21, 2, "Particles in a row."),
          count_setting("rows", 21, 2, "Particles in a column."),
          as_live(numeric_setting("shear", Unset{"the same as stiffness"}, stiffness_from(0),
                                  log_slider(0.1, 1e6),
                                  "The stiffness of the diagonals. Woven cloth shears easily, and "
                                  "so it drapes. It acts as no less than 5 × bending / spacing².")),
          sheet_bending_setting(),
          texture_setting(),
      }),
      .count_particles =
          [](const Settings& settings) {
            return settings.number("columns") * settings.number("rows");
          },
      .build = build_cloth};
  return type;
}

}  // namespace taut
