#include "scene/objects/mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/mesh/model.hpp"
#include "physics/geometry/compound.hpp"
#include "physics/geometry/convex_decomposition.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/elementary.hpp"
#include "scene/asset_cache.hpp"
#include "scene/materials.hpp"
#include "scene/objects/mesh_sheet.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/objects/rigid_object.hpp"
#include "scene/objects/solid.hpp"
#include "scene/textures.hpp"

namespace taut {
namespace {

// The model's support points in directions spread evenly over a Fibonacci sphere (golden angle).
std::vector<Vec3> support_points(const Model& model) {
  const Vec3 size = max(model.bounds.high - model.bounds.low, 1e-30);
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < max_hull_points; ++i) {
    const double y = 1 - 2 * static_cast<double>(i) / (max_hull_points - 1);
    const double angle = 2 * std::numbers::pi * std::numbers::phi * static_cast<double>(i);
    const double radius = std::sqrt(1 - y * y);
    const Vec3 direction =
        Vec3(radius * portable::cos(angle), y, radius * portable::sin(angle)) / size;
    kept.push_back(*std::ranges::max_element(model.points, {},
                                             [&](const Vec3& p) { return dot(p, direction); }));
  }
  return kept;
}

// About the origin.
Hull box_hull(const Vec3& half) {
  std::vector<Vec3> corners;
  for (const double z : {-1, 1}) {
    for (const double y : {-1, 1}) {
      for (const double x : {-1, 1}) corners.push_back(half * Vec3(x, y, z));
    }
  }
  return convex_hull(corners).value_or(Hull());
}

// A model's convex hull, approximated if it has more points than a hull may have. None if it is
// flat. `axes` takes its points to metres.
std::optional<CentredHull> convex_shape(const Model& model, const glm::dmat3& axes) {
  std::vector<Vec3> points =
      model.points.size() > max_hull_points ? support_points(model) : model.points;
  for (Vec3& point : points) point = axes * point;
  std::optional<Hull> hull = convex_hull(points);
  if (!hull) return std::nullopt;
  return centre_hull(std::move(*hull));
}

CentredHull collider_shape(const Model& model, const glm::dmat3& axes, double thickness) {
  const Vec3 middle = (model.bounds.low + model.bounds.high) / 2.0;
  std::vector<Vec3> points;
  points.reserve(model.points.size());
  for (const Vec3& point : model.points) points.push_back(axes * (point - middle));
  const Vec3 half = abs(axes * (model.bounds.high - middle)) + thickness / 2;
  Hull hull = box_hull(half + 1e-3 * length(half));  // a flat model's box must have a volume too
  hull.mesh =
      std::make_shared<const TriangleMesh>(std::move(points), model.triangles, thickness / 2);
  return {.shape = {.kind = ShapeKind::hull, .hull = std::make_shared<const Hull>(std::move(hull))},
          .pose = {.position = axes * middle}};
}

constexpr std::array<double, 5> metres_in_unit = {1, 0.01, 0.001, 0.0254, 0.3048};
constexpr Range sizes{.low = 1e-4, .high = 1e6};  // m across

MeshUse use_of(const Settings& settings) {
  return static_cast<MeshUse>(settings.choice("as"));
}

[[noreturn]] void throw_file_error(const Settings& settings, std::string_view cause) {
  throw setting_error(settings, "file", fmt::format("{}: {}", settings.text("file"), cause));
}

const Model& model_of(const Settings& settings, const AssetCache& assets) {
  return *reported_at("file", settings.value("file"),
                      [&] { return assets.model(settings.text("file")); });
}

Vec3 size_of(const Model& model, const Settings& settings) {
  return abs(model_axes(settings) * (model.bounds.high - model.bounds.low));
}

void check_material(const Settings& settings, const Setting& of_its_kind) {
  if (std::ranges::count(of_its_kind.choices, settings.value("material")) > 0) return;
  throw setting_error(settings, "material",
                      fmt::format(R"("{}" is no material for a mesh that is used as "{}")",
                                  settings.text("material"), settings.text("as")));
}

void check_is_closed(const Settings& settings, const Model& model) {
  if (model.not_closed_reason.empty()) return;
  throw_file_error(settings,
                   fmt::format("a {} must be closed, and this mesh is not: {}. Close it, or use it "
                               "as cloth",
                               settings.text("as"), model.not_closed_reason));
}

void build_elastic_mesh(const Settings& settings, const Model& model, const Pose& pose,
                        ObjectBuilder& builder) {
  check_material(settings, elastic_material_setting());
  check_is_closed(settings, model);
  const glm::dmat3 axes = model_axes(settings);
  const Vec3 size = size_of(model, settings);
  const double spacing = solid_spacing(settings, size);
  const auto make = [&] {
    std::vector<Vec3> points = model.points;
    for (Vec3& point : points) point = axes * point;
    const Vec3 middle = axes * (model.bounds.low + model.bounds.high) / 2.0;
    return fitted_hex_mesh(TriangleMesh(std::move(points), model.triangles, 0),
                           {middle - size / 2.0, middle + size / 2.0}, spacing);
  };
  const auto mesh =
      builder.assets().hex_mesh(fmt::format("mesh {} {} {} {}", axes[0].x, settings.text("up"),
                                            spacing, settings.text("file")),
                                make);
  if (mesh->cells.empty() || !(mesh->cells[0].volume > 0))
    throw_file_error(settings, "a solid needs a volume, and at this spacing the mesh has none");
  add_elastic_solid(settings, mesh, pose, builder);
}

void build_sheet(const Settings& given, const Model& model, const Pose& pose,
                 ObjectBuilder& builder) {
  check_material(given, cloth_material_setting());
  Settings settings = with_material(given);
  if (const Value mass = supplied_to_mesh(given, "mass", builder.assets()); !mass.is_null())
    settings.set("mass", mass);
  const bool balloon = use_of(settings) == MeshUse::balloon;
  if (balloon) check_is_closed(settings, model);
  const glm::dmat3 axes = mat3_cast(pose.orientation) * model_axes(settings);
  for (const Vec3& point : model.points) builder.add_particle(pose.position + axes * point);
  for (const auto& [a, b, c] : model.triangles) builder.add_triangle(a, b, c);
  add_mesh_links(given, model, builder);
  if (balloon) fill_with_gas(settings, builder);
  add_sheet_bends(settings, builder);
  if (!settings.has("thickness")) settings.set("thickness", Object().thickness);
  finish_particle_object(settings, builder, area_shares(model));
  find_texture_image(settings, builder.assets());  // reports an unreadable image now
}

// The decomposition is made once for a file, in its own units, and then only scaled.
CentredHull concave_shape(const Settings& settings, const Model& model, const AssetCache& assets) {
  const Vec3 middle = (model.bounds.low + model.bounds.high) / 2.0;
  const CentredHull cached = assets.shape("concave " + settings.text("file"), [&] {
    std::vector<Vec3> points = model.points;
    for (Vec3& point : points) point -= middle;
    auto surface = std::make_shared<Hull>();
    surface->mesh = std::make_shared<const TriangleMesh>(std::move(points), model.triangles, 0);
    const CentredHull parts = convex_decomposition(*surface->mesh, model.not_closed_reason.empty());
    surface->decomposition = parts.shape.compound;
    return CentredHull{.shape = {.kind = ShapeKind::hull, .hull = surface}, .pose = parts.pose};
  });
  Compound compound = *cached.shape.hull->decomposition;
  compound.surface = cached.shape.hull;
  compound.surface_pose = relative_pose(cached.pose, {});
  const glm::dmat3 axes = model_axes(settings);
  const double scale = axes[0].x;
  return {.shape = {.kind = ShapeKind::compound,
                    .compound = std::make_shared<const Compound>(
                        scaled_compound(std::move(compound), scale))},
          .pose = {.position = axes * (middle + cached.pose.position),
                   .orientation = quat_cast(axes / scale) * cached.pose.orientation}};
}

void build_rigid_mesh(const Settings& settings, const Model& model, const Pose& pose,
                      ObjectBuilder& builder) {
  const bool collider = use_of(settings) == MeshUse::collider;
  const glm::dmat3 axes = model_axes(settings);
  const double thickness = collider && settings.has("thickness") ? settings.number("thickness") : 0;
  const std::string key = fmt::format("{} {} {} {} {}", collider, axes[0].x, settings.text("up"),
                                      thickness, settings.text("file"));
  const auto make = [&] {
    if (collider) return collider_shape(model, axes, thickness);
    std::optional<CentredHull> convex = convex_shape(model, axes);
    if (!convex) throw_file_error(settings, "a body needs a volume, and this mesh is flat");
    return std::move(*convex);
  };
  const CentredHull centred = !collider && settings.flag("concave")
                                  ? concave_shape(settings, model, builder.assets())
                                  : builder.assets().shape(key, make);
  add_solid(settings, centred.shape, centred_pose(pose, centred),
            collider || settings.flag("fixed"), builder);
}

void build_mesh(const Settings& settings, ObjectBuilder& builder) {
  const Model& model = model_of(settings, builder.assets());
  if (const double size = length(size_of(model, settings)); size < sizes.low || size > sizes.high) {
    throw_file_error(settings,
                     fmt::format("it is {:.3g} m across, and must be {} to {} m; change its "
                                 "unit or scale",
                                 size, sizes.low, sizes.high));
  }
  const Pose pose = starting_pose(settings);
  if (use_of(settings) == MeshUse::cloth || use_of(settings) == MeshUse::balloon) {
    build_sheet(settings, model, pose, builder);
  } else if (use_of(settings) == MeshUse::solid) {
    build_elastic_mesh(settings, model, pose, builder);
  } else {
    build_rigid_mesh(settings, model, pose, builder);
  }
}

std::vector<Setting> mesh_settings() {
  std::vector<Setting> settings = with_particle_settings({
      {.key = "file",
       .kind = Kind::text,
       .required = true,
       .help = "An .obj, .gltf, .glb or .stl, by its path from the scene's folder, or one of "
               "Taut's own, "
               "such as builtin:bowl.obj."},
      choice_setting(
          "as", {"cloth", "balloon", "solid", "body", "collider"},
          "A balloon or a solid must be closed. A body is the model's convex hull, unless it is "
          "`concave`. A collider is static "
          "and may be concave."),
      flag_setting("concave", false,
                   "Keep its hollows: it collides as up to 64 convex parts, which follow the model "
                   "to about 1.5% of its size, and is drawn as the model."),
      choice_setting("unit", {"m", "cm", "mm", "in", "ft"}, "What 1 means in the file."),
      choice_setting("up", {"y", "z"}, "The file's axis that points up."),
      numeric_setting("scale", 1, number_in(1e-9, 1e9), log_slider(0.01, 100),
                      "Enlarges it about the file's origin."),
      point_setting("position", Vec3(0), "Where the file's origin starts."),
      rotation_setting(),
      texture_setting(),
      mesh_material_setting(),
      mesh_shear_setting(),
      sheet_bending_setting(),
      pressure_setting(),
      gas_setting(),
      gas_temperature_setting(),
      spin_setting(),
      fixed_setting(),
      kinematic_setting(),
      rolling_resistance_setting(),
  });
  for (const Setting& of_solid : solid_settings())
    settings.push_back(only_where("as", {"solid"}, of_solid));
  const auto named = [&](std::string_view key) -> Setting& {
    return *std::ranges::find(settings, key, &Setting::key);
  };
  const auto only = [&](std::initializer_list<std::string_view> keys,
                        const std::vector<Value>& uses) {
    for (const std::string_view key : keys) named(key) = only_where("as", uses, named(key));
  };
  only({"texture", "shear", "bending", "stiffness", "link_damping", "break_force"},
       {"cloth", "balloon"});
  only({"material", "loads", "pins", "self_collision"}, {"cloth", "balloon", "solid"});
  only({"mass"}, {"cloth", "balloon", "body", "collider"});
  only({"spin"}, {"solid", "body"});
  only({"pressure", "gas", "gas_temperature"}, {"balloon"});
  only({"concave", "fixed"}, {"body"});
  only({"kinematic", "rolling_resistance"}, {"body", "collider"});
  only({"thickness"}, {"cloth", "balloon", "solid", "collider"});
  named("thickness").default_value = {};
  named("thickness").unset = "0.01, or 0 for a collider";
  named("thickness").help = "Other objects rest half this distance from its triangles.";
  named("texture").unset = "the model's own, which \"none\" turns off";
  named("mass").help = "The total mass, spread evenly over its particles or through its hull.";
  return settings;
}

}  // namespace

glm::dmat3 model_axes(const Settings& mesh) {
  const double scale = metres_in_unit.at(mesh.choice("unit")) * mesh.number("scale");
  if (mesh.text("up") == "y") return glm::dmat3(scale);
  return {Vec3(scale, 0, 0), Vec3(0, 0, -scale), Vec3(0, scale, 0)};
}

double count_mesh_particles(const Settings& mesh, const AssetCache& assets) {
  if (use_of(mesh) >= MeshUse::body) return 0;
  if (use_of(mesh) == MeshUse::solid)
    return count_solid_nodes(mesh, size_of(model_of(mesh, assets), mesh));
  return static_cast<double>(model_of(mesh, assets).points.size());
}

Value supplied_to_mesh(const Settings& mesh, std::string_view key, const AssetCache& assets) {
  Value supplied = supplied_by_material(mesh, key);
  if (supplied.is_null() || key != "mass") return supplied;
  const double scale = model_axes(mesh)[0].x;
  const Range valid = mesh.find(key)->valid;
  return std::clamp(supplied.number() * scale * scale * area_of(model_of(mesh, assets)), valid.low,
                    valid.high);
}

std::vector<std::string> describe_mesh(const Settings& mesh, const AssetCache& assets) {
  const Model& model = *assets.model(mesh.text("file"));
  const Vec3 size = size_of(model, mesh);
  std::vector<std::string> lines{
      fmt::format("{}, {}, {}, {:.3g} × {:.3g} × {:.3g} m",
                  pluralize(model.points.size(), "vertex", "vertices"),
                  pluralize(model.triangles.size(), "triangle", "triangles"),
                  model.not_closed_reason.empty() ? "closed" : "open", size.x, size.y, size.z)};
  lines.insert(lines.end(), model.notes.begin(), model.notes.end());
  if (model.image && use_of(mesh) >= MeshUse::solid)
    lines.emplace_back("left out its image, which only cloth or a balloon shows");
  if (use_of(mesh) == MeshUse::body && mesh.flag("concave")) {
    lines.push_back(
        fmt::format("kept its hollows, in at most {} convex parts", max_decomposition_parts));
  } else if (use_of(mesh) == MeshUse::body) {
    lines.push_back(model.points.size() > max_hull_points
                        ? fmt::format("wrapped it in a convex hull of at most {} of its vertices",
                                      max_hull_points)
                        : "wrapped it in its convex hull");
  }
  return lines;
}

const ObjectType& mesh_type() {
  static const ObjectType type{
      .name = "mesh",
      .help =
          "A model from an OBJ, glTF or STL file. As cloth or a balloon it has a particle for each "
          "vertex,\nin the file's order once seams are welded, and a link on each edge.",
      .settings = mesh_settings(),
      .build = build_mesh,
      .count_bodies = [](const Settings& settings) {
        return use_of(settings) >= MeshUse::body ? 1.0 : 0.0;
      }};
  return type;
}

}  // namespace taut
