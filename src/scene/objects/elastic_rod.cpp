#include <fmt/format.h>

#include <glm/trigonometric.hpp>

#include "physics/math/elementary.hpp"
#include "physics/matter/cosserat_rod.hpp"
#include "scene/materials.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/objects/rope.hpp"

namespace taut {
namespace {

constexpr int max_rod_particles = 100'000;

double count_rod_particles(const Settings& settings) {
  constexpr double in_a_turn = 16;
  if (settings.has("points")) return static_cast<double>(settings.value("points").list().size());
  if (settings.has("particles")) return settings.number("particles");
  return std::max(31.0, std::ceil(in_a_turn * settings.number("coil.turns")) + 3);
}

// A helix, with an arm from each end to its axis.
std::vector<Vec3> coil_points(const Settings& settings, int count) {
  const double turns = settings.number("coil.turns");
  if (count - 3 < 4 * turns) {
    throw setting_error(
        settings, "particles",
        fmt::format("a coil of {} turns needs at least {:.0f}", turns, std::ceil(4 * turns) + 3));
  }
  const Vec3 from = settings.vector("from");
  const Vec3 to = settings.vector("to");
  const Vec3 axis = normalize(to - from);
  const Vec3 u = settings.number("coil.radius") * perpendicular_to(axis, {0, 0, 1}, 0.9);
  std::vector<Vec3> points{from};
  for (int i = 0; i < count - 2; ++i) {
    const double along = i / (count - 3.0);
    points.push_back(mix(from, to, along) + u * portable::cos_turns(along * turns) +
                     cross(axis, u) * portable::sin_turns(along * turns));
  }
  points.push_back(to);
  return points;
}

std::vector<Vec3> rod_points(const Settings& settings) {
  if (!settings.has("points")) {
    if (distance(settings.vector("from"), settings.vector("to")) < 1e-6)
      throw setting_error(settings, "to", R"(is the same point as "from")");
    const auto count = static_cast<int>(count_rod_particles(settings));
    return settings.number("coil.turns") > 0 ? coil_points(settings, count)
                                             : divide_polyline(rope_path(settings), count - 1);
  }
  std::vector<Vec3> points = read_items(settings.value("points"), to_vector);
  if (points.size() < 2 || points.size() > max_rod_particles) {
    throw setting_error(settings, "points",
                        fmt::format("a rod needs from 2 to {} of them", max_rod_particles));
  }
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (distance(points[i - 1], points[i]) < 1e-9)
      throw setting_error(settings, "points", fmt::format("{} and {} are the same", i - 1, i));
  }
  return points;
}

void build_elastic_rod(const Settings& settings, ObjectBuilder& builder) {
  const std::vector<Vec3> points = rod_points(settings);
  const auto rod = std::make_shared<CosseratRod>(points, settings.number("radius"),
                                                 elastic_material_of(with_material(settings)));
  for (const Vec3& point : points) builder.particle(builder.add_particle(point)).mass = 0;
  builder.use_material({.stiffness = 0});
  for (Index i = 0; i < rod->segment_count(); ++i) {
    builder.add_link(i, i + 1);
    for (const Index end : {i, i + 1})
      builder.particle(end).mass += rod->material.density * rod->area() * rod->lengths[i] / 2;
  }
  Object& object = builder.object();
  object.thickness = 2 * rod->radius;
  if (settings.has("break_force")) object.break_force = settings.number("break_force");
  apply_surface_settings(settings, object);
  apply_particle_settings(settings, builder);
  for (const Value& clamp : settings.value("clamps").list()) {
    const Index end = particle_index(clamp, builder, "clamps");
    if (end != 0 && end != rod->segment_count())
      throw SceneError("clamps", clamp, "only an end can be clamped: 0 or -1");
    rod->clamped[end == 0 ? 0 : 1] = builder.particle(end).pinned = true;
    builder.velocity(end) = Vec3(0);
  }
  rod->twist = glm::radians(settings.number("twist"));
  if (std::abs(rod->twist) > 2.0 * rod->segment_count()) {
    throw setting_error(
        settings, "twist",
        fmt::format("needs at least {:.0f} particles", std::abs(rod->twist) / 2 + 2));
  }
  builder.set_continuum(rod, rod->initial_variables());
}

}  // namespace

const ObjectType& rod_type() {
  static const ObjectType type{
      .name = "rod",
      .help =
          "A wire, a cable or a hair, of circular section, that stretches, bends and twists. Link "
          "i "
          "joins\nparticles i and i + 1.",
      .settings = with_particle_settings(
          join_settings(
              {{elastic_material_setting(),
                point_setting("from", {0, 2, 0}, "Where the first particle starts."),
                point_setting("to", {1, 2, 0}, "Where the last particle starts."),
                numeric_setting("particles", Unset{"31, or 16 for each turn of a coil"},
                                integer_in(2, max_rod_particles), log_slider(2, 200),
                                "How many particles it has."),
                numeric_setting("coil.turns", 0, number_in(0, 1000), linear_slider(0, 20),
                                "Winds it into a helix about the line from `from` to `to`."),
                numeric_setting("coil.radius", 0.05, number_in(1e-5, 1e3, "m"),
                                log_slider(0.01, 0.5), "Of that helix."),
                {.key = "points",
                 .kind = Kind::points,
                 .unit = "m",
                 .unset = "none",
                 .help = "Its particles, in a curved shape that it is at rest in. They take the "
                         "place of `from`, `to`, `particles` and `coil`."},
                as_live(numeric_setting("radius", 0.005, number_in(1e-6, 100, "m"),
                                        log_slider(5e-4, 0.05),
                                        "Twice this is 16 times as stiff in bending and twist."))},
               elastic_settings(1e9),
               {{.key = "clamps",
                 .kind = Kind::indices,
                 .help = "The ends, 0 or -1, that are held in place and in orientation."},
                as_live(numeric_setting("twist", 0, number_in(-36'000, 36'000, "°"),
                                        linear_slider(-1800, 1800),
                                        "How far its last end is turned about it, against the "
                                        "first. Unless both are clamped, it unwinds."))}}),
          {"break_force", "loads", "pins", "velocity", "friction", "static_friction", "restitution",
           "drag", "free_body", "self_collision", "color"}),
      .count_particles = count_rod_particles,
      .build = build_elastic_rod};
  return type;
}

}  // namespace taut
