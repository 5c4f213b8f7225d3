#include "scene/objects/water.hpp"

#include "physics/math/elementary.hpp"
#include "physics/matter/liquid.hpp"
#include "scene/build.hpp"
#include "scene/materials.hpp"
#include "scene/objects/free_space.hpp"
#include "scene/objects/particle_object.hpp"

#include <fmt/format.h>

namespace taut {

const ObjectType& water_type();
const ObjectType& tap_type();

namespace {

double liquid_spacing(const Scene& scene) {
  double finest = infinity;
  for (const SceneObject& object : scene.objects) {
    if (is_liquid(object)) finest = std::min(finest, object.settings.number("spacing"));
  }
  return finest;
}

double liquid_volume(const Settings& settings) {
  if (settings.find("volume") != nullptr) return settings.number("volume");
  const double radius = settings.number("radius");
  const Vec3 size = settings.vector("size");
  return settings.text("shape") == "sphere" ? 4 * std::numbers::pi / 3 * radius * radius * radius
                                            : size.x * size.y * size.z;
}

double count_at_spacing(const Settings& settings, double spacing) {
  return std::max(std::round(liquid_volume(settings) / (spacing * spacing * spacing)), 1.0);
}

double count_at_own_spacing(const Settings& settings) {
  return count_at_spacing(settings, settings.number("spacing"));
}

// The points of a lattice of so many along each axis, centred on the origin, in layers along y.
std::vector<Vec3> lattice_points(const glm::ivec3& counts, double spacing) {
  std::vector<Vec3> points;
  for (int y = 0; y < counts.y; ++y) {
    for (int z = 0; z < counts.z; ++z) {
      for (int x = 0; x < counts.x; ++x)
        points.push_back((Vec3(x, y, z) - Vec3(counts - 1) / 2.0) * spacing);
    }
  }
  return points;
}

void sort_by_radius(std::vector<Vec3>& points) {
  std::ranges::stable_sort(points, {}, length_squared);
}

// About `surplus` times as many places as it needs, about its centre, in the order in which it
// fills them.
std::vector<Vec3> places_of_block(const Settings& settings, double spacing, double count,
                                  double surplus) {
  if (settings.text("shape") == "sphere") {
    const int across =
        2 * static_cast<int>(settings.number("radius") / spacing * portable::cbrt(surplus / 2)) + 3;
    std::vector<Vec3> points = lattice_points(glm::ivec3(across), spacing);
    sort_by_radius(points);
    return points;
  }
  const Vec3 size = settings.vector("size");
  Vec3 counts = clamp(floor(size / spacing + 0.01), 1.0, count);
  counts.z = std::min(counts.z, std::ceil(count / counts.x));
  counts.y = surplus * std::ceil(count / (counts.x * counts.z));
  std::vector<Vec3> points = lattice_points(counts, spacing);
  for (Vec3& point : points) point.y += (counts.y * spacing - size.y) / 2;
  return points;
}

std::shared_ptr<Liquid> liquid_of(const Settings& given, const ObjectBuilder& builder) {
  const Settings settings = with_material(given);
  auto liquid = std::make_shared<Liquid>();
  liquid->spacing = liquid_spacing(builder.scene());
  liquid->density = settings.number("density");
  liquid->viscosity = settings.number("viscosity");
  return liquid;
}

void finish_liquid(const Settings& settings, const std::shared_ptr<Liquid>& liquid,
                   ObjectBuilder& builder) {
  Object& object = builder.object();
  object.thickness = liquid->spacing;
  object.material = {.friction = 0, .is_inelastic = true};
  object.self_collision = false;
  for (Index i = 0; i < builder.particle_count(); ++i)
    builder.particle(i).mass = liquid->density * liquid->particle_volume();
  apply_particle_settings(settings, builder);
  builder.set_continuum(liquid,
                        std::vector<double>(Liquid::variables_of(builder.particle_count())));
}

// The first `count` of those that are free, or fewer.
std::vector<Vec3> free_places(const std::vector<Vec3>& offsets, const Vec3& centre, double spacing,
                              std::size_t count, const ObjectBuilder& builder) {
  Aabb region{centre, centre};
  for (const Vec3& offset : offsets) region = merged(region, {centre + offset, centre + offset});
  const FreeSpace space(builder.topology(), builder.state(),
                        build_world_settings(builder.scene().world).bounds, region, spacing);
  std::vector<Vec3> places;
  for (const Vec3& offset : offsets) {
    if (places.size() < count && space.has_room(centre + offset)) places.push_back(centre + offset);
  }
  return places;
}

// What is in its way displaces it, so its volume is always as given.
void build_water(const Settings& settings, ObjectBuilder& builder) {
  constexpr double max_places = 1e7;
  const std::shared_ptr<Liquid> liquid = liquid_of(settings, builder);
  const double count = count_at_spacing(settings, liquid->spacing);
  const auto wanted = static_cast<std::size_t>(count);
  std::vector<Vec3> places;
  for (const double surplus : {2, 8, 32}) {
    places = free_places(places_of_block(settings, liquid->spacing, count, surplus),
                         settings.vector("center"), liquid->spacing, wanted, builder);
    if (places.size() == wanted || 4 * surplus * count > max_places) break;
  }
  if (places.size() < wanted) {
    throw setting_error(settings, "center",
                        fmt::format("has room for only {} of its {} particles, there and above it",
                                    places.size(), wanted));
  }
  for (const Vec3& place : places) builder.add_particle(place);
  finish_liquid(settings, liquid, builder);
}

void build_tap(const Settings& settings, ObjectBuilder& builder) {
  constexpr double max_radius = 50;  // spacings
  const std::shared_ptr<Liquid> liquid = liquid_of(settings, builder);
  const double radius = settings.number("radius") / liquid->spacing;
  if (radius > max_radius) throw setting_error(settings, "radius", "must be at most 50 spacings");
  const double in_layer = std::max(std::round(std::numbers::pi * radius * radius), 1.0);
  // The lattice has a point on the axis or has none, whichever makes the rounder jet.
  const int across = 2 * static_cast<int>(radius) + (std::fmod(in_layer, 4) == 1 ? 3 : 4);
  Tap tap{.outlets = lattice_points({across, 1, across}, liquid->spacing),
          .direction = unit_direction(settings, "direction"),
          .speed = settings.number("speed"),
          .recycles = settings.flag("recycle")};
  sort_by_radius(tap.outlets);
  tap.outlets.resize(static_cast<std::size_t>(in_layer));
  const Vec3 position = settings.vector("position");
  const Vec3 u = perpendicular_to(tap.direction, {0, 0, 1}, 0.9);
  // They are staggered along it, or a jet that falls would part into discs.
  double stagger = 0;
  for (Vec3& outlet : tap.outlets) {
    outlet = position + outlet.x * u + outlet.z * cross(tap.direction, u) -
             tap.direction * (stagger * liquid->spacing);
    stagger = std::fmod(stagger + std::numbers::phi, 1);
  }
  liquid->tap = std::move(tap);
  const double count = count_at_spacing(settings, liquid->spacing);
  while (builder.particle_count() < count) builder.add_particle(position);
  finish_liquid(settings, liquid, builder);
}

std::vector<Setting> liquid_settings(const std::vector<Setting>& own) {
  return join_settings(
      {{liquid_material_setting()},
       own,
       {numeric_setting("spacing", 0.025, number_in(1e-4, 100, "m"), log_slider(0.01, 0.2),
                        "A particle stands for a cube of this side, and rests half of it from a "
                        "surface. All liquids take the finest of their spacings."),
        as_live(numeric_setting("density", 1000, number_in(10, 1e5, "kg/m³"),
                                log_slider(500, 14'000), "Its mass for each cubic metre.")),
        as_live(numeric_setting("viscosity", 0.001, number_in(0, 1e5, "Pa·s"),
                                log_slider(0.001, 100),
                                "Dynamic viscosity: 0.001 for water, 10 for honey."))}});
}

}  // namespace

bool is_liquid(const SceneObject& object) {
  return object.type == &water_type() || object.type == &tap_type();
}

double count_liquid_particles(const Scene& scene, const Settings& liquid) {
  return count_at_spacing(liquid, liquid_spacing(scene));
}

const ObjectType& water_type() {
  static const ObjectType type{
      .name = "water",
      .help =
          "A liquid that flows. Its particles fill the shape, and what is in their way displaces "
          "them upward,\nor out of a sphere.",
      .settings = with_particle_settings(
          liquid_settings(
              {choice_setting("shape", {"box", "sphere"}, "Its shape at the start."),
               only_where("shape", {"box"},
                          numeric_setting("size", to_value(Vec3(0.3)), vector_in(1e-4, 1e4, "m"),
                                          log_slider(0.05, 2), "The sides of that box.")),
               only_where("shape", {"sphere"},
                          numeric_setting("radius", 0.2, number_in(1e-4, 1e4, "m"),
                                          log_slider(0.05, 1), "The radius of that sphere.")),
               point_setting("center", {0, 0.5, 0}, "Where its centre starts.")}),
          {"pins", "velocity", "free_body", "color"}),
      .count_particles = count_at_own_spacing,
      .build = build_water};
  return type;
}

const ObjectType& tap_type() {
  static const ObjectType type{
      .name = "tap",
      .help =
          "Pours a liquid. It has all its particles from the start: until one is poured it waits "
          "at `position`,\nwhere nothing touches it and no measure counts it.",
      .settings = with_particle_settings(
          liquid_settings(
              {as_live(point_setting("position", {0, 1, 0}, "The middle of its outlet.")),
               as_live(numeric_setting("direction", to_value(Vec3(0, -1, 0)), any_vector(),
                                       linear_slider(-1, 1), "The way that it pours.")),
               as_live(
                   numeric_setting("radius", 0.03, number_in(1e-5, 1e3, "m"), log_slider(0.01, 0.3),
                                   "Of the jet. Its area is rounded to a number of particles.")),
               as_live(numeric_setting("speed", 1, number_in(0, 100, "m/s"), linear_slider(0, 6),
                                       "Of the jet. With 0 it is shut.")),
               numeric_setting("volume", 0.03, number_in(1e-12, 1e9, "m³"), log_slider(0.001, 1),
                               "How much it holds."),
               as_live(flag_setting("recycle", false,
                                    "Once it is empty it takes back its oldest water, as a pump "
                                    "would, and so never stops."))}),
          {"pins", "color"}),
      .count_particles = count_at_own_spacing,
      .build = build_tap};
  return type;
}

}  // namespace taut
