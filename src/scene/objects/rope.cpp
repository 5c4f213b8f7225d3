#include "scene/objects/rope.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "physics/math/elementary.hpp"
#include "scene/materials.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

// n equal links that each turn by t lie on a circle, and span sin(n·t/2)/sin(t/2) link lengths.
// That falls steadily from n to 0 as t goes from 0 to a full circle's 2π/n, so bisection finds t.
double angle_per_link(int links, double span_in_links) {
  double low = 0;
  double high = 2 * std::numbers::pi / links;
  for (int i = 0; i < 100; ++i) {
    const double link_angle = (low + high) / 2;
    (portable::sin(links * link_angle / 2) / portable::sin(link_angle / 2) > span_in_links ? low
                                                                                           : high) =
        link_angle;
  }
  return (low + high) / 2;
}

void add_arc(ObjectBuilder& builder, const Vec3& from, const Vec3& to, int links, double rest) {
  const double span = distance(from, to);
  const Vec3 along = span > 0 ? (to - from) / span : Vec3(1, 0, 0);
  const Vec3 down = Vec3(0, -1, 0) + along * along.y;
  const Vec3 sag = length(down) > 1e-6 ? normalize(down) : Vec3(1, 0, 0);
  const double link_angle = angle_per_link(links, span / rest);
  Vec3 travelled(0);
  for (int i = 0; i < links; ++i) {
    builder.add_particle(from + travelled);
    const double angle = link_angle * ((links - 1) / 2.0 - i);
    travelled += rest * (portable::cos(angle) * along + portable::sin(angle) * sag);
  }
  builder.add_particle(to);
}

// Discrete rod bending: an angle θ between links of length l is a curvature of θ/l, and so stores
// ½·(EI/l)·θ².
void add_rope_bends(const Settings& settings, ObjectBuilder& builder, double link_length) {
  const double stiffness = settings.number("bending") / link_length;
  const std::vector<Index>& particles = builder.object().particles;
  for (std::size_t i = 1; stiffness > 0 && i + 1 < particles.size(); ++i) {
    builder.add_bend({.particles = {particles[i - 1], particles[i], particles[i + 1], no_index},
                      .stiffness = stiffness});
  }
}

void check_pins_are_in_reach(const Settings& settings, ObjectBuilder& builder, double rest) {
  Index previous = no_index;
  for (Index i = 0; i < builder.particle_count(); ++i) {
    if (!builder.particle(i).pinned) continue;
    if (previous != no_index) {
      const double span = distance(builder.position(previous), builder.position(i));
      const double reach = rest * (i - previous);
      if (span > reach * (1 + 1e-6)) {
        throw setting_error(
            settings, "length",
            fmt::format("too short: {:.6g} m of rigid rope cannot span the {:.6g} m "
                        "between pins {} and {}; lengthen it, or give it a stiffness",
                        reach, span, previous, i));
      }
    }
    previous = i;
  }
}

void build_rope(const Settings& given, ObjectBuilder& builder) {
  const std::vector<Vec3> path = rope_path(given);
  const double span = polyline_length(path);
  const Settings settings = with_material(given);
  const double total = settings.has("length") ? settings.number("length") : span;
  if (total == 0) {
    throw setting_error(settings, "to", R"(is the same point as "from"; give a "length")");
  }
  const int links = settings.integer("particles") - 1;
  const double rest = total / links;

  if (total > span * (1 + 1e-12) && links > 1 && path.size() == 2) {
    add_arc(builder, path.front(), path.back(), links, rest);
  } else {
    for (const Vec3& point : divide_polyline(path, links)) builder.add_particle(point);
  }
  const LinkMaterial material = link_material_of(settings);
  builder.use_material(material);
  for (Index i = 1; i < builder.particle_count(); ++i) builder.add_link(i - 1, i, rest, rest);
  add_rope_bends(settings, builder, rest);
  finish_particle_object(settings, builder);
  if (material.stiffness == rigid && total < span) check_pins_are_in_reach(settings, builder, rest);
}

}  // namespace

std::vector<Vec3> rope_path(const Settings& rope) {
  std::vector<Vec3> path = read_items(rope.given().member("through"), to_vector);
  path.insert(path.begin(), rope.vector("from"));
  path.push_back(rope.vector("to"));
  return path;
}

bool is_laid_between_ends(const SceneObject& object) {
  return object.type->name == "rope" ||
         (object.type->name == "rod" && !object.settings.has("points"));
}

double polyline_length(std::span<const Vec3> points) {
  double total = 0;
  for (std::size_t i = 1; i < points.size(); ++i) total += distance(points[i - 1], points[i]);
  return total;
}

std::vector<Vec3> divide_polyline(std::span<const Vec3> points, int pieces) {
  const double total = polyline_length(points);
  std::vector<Vec3> ends;
  double before = 0;  // the fraction of the whole that comes before segment k
  std::size_t k = 0;
  const auto share = [&] { return total > 0 ? distance(points[k], points[k + 1]) / total : 1; };
  for (int i = 0; i < pieces; ++i) {
    const double fraction = 1.0 * i / pieces;
    for (; k + 2 < points.size() && before + share() <= fraction; ++k) before += share();
    ends.push_back(points[k] + (points[k + 1] - points[k]) * ((fraction - before) / share()));
  }
  ends.push_back(points.back());
  return ends;
}

const ObjectType& rope_type() {
  static const ObjectType type{
      .name = "rope",
      .help = "A line of particles. Link i joins particles i and i + 1.",
      .settings = with_particle_settings({
          rope_material_setting(),
          point_setting("from", {0, 2, 0}, "Where the first particle starts."),
          {.key = "through",
           .kind = Kind::points,
           .unit = "m",
           .unset = "none",
           .help = "Points that it passes at the start, between `from` and `to`."},
          point_setting("to", {2, 2, 0}, "Where the last particle starts."),
          count_setting("particles", 20, 2, "How many particles it has."),
          as_live(numeric_setting(
              "length", Unset{"as long as it is laid"}, number_in(1e-6, 1e8, "m"),
              log_slider(0.1, 50),
              "The total rest length. A shorter rope starts stretched. A longer one with no "
              "`through` "
              "starts as an arc that sags toward -y, or +x if its ends are in a vertical line.")),
          as_live(numeric_setting("bending", 0, number_in(0, 1e12, "N·m²"), log_slider(0, 10),
                                  "The bending stiffness EI: the moment that curves it by 1/m. It "
                                  "is straight at rest. Two pins side by side clamp it.")),
      }),
      .count_particles = [](const Settings& settings) { return settings.number("particles"); },
      .build = build_rope};
  return type;
}

}  // namespace taut
