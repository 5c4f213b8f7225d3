#include <cmath>
#include <numbers>
#include <unordered_map>

#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

// A sphere of radius 1, as triangles of nearly equal size that face outward.
struct Icosphere {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
};

// The corners are the cyclic permutations of (0, ±1, ±φ). Neighbours are 2 apart, and any three
// mutual neighbours make a face.
Icosphere make_icosahedron() {
  Icosphere shape;
  for (const double one : {-1.0, 1.0}) {
    for (const double phi : {-std::numbers::phi, std::numbers::phi}) {
      shape.points.insert(shape.points.end(), {{0, one, phi}, {one, phi, 0}, {phi, 0, one}});
    }
  }
  const std::vector<Vec3>& p = shape.points;
  const auto neighbours = [&](Index a, Index b) { return distance(p[a], p[b]) < 2.5; };
  for (Index a = 0; a < p.size(); ++a) {
    for (Index b = a + 1; b < p.size(); ++b) {
      for (Index c = b + 1; c < p.size(); ++c) {
        if (!neighbours(a, b) || !neighbours(b, c) || !neighbours(c, a)) continue;
        const bool outward = dot(p[a], cross(p[b], p[c])) > 0;
        shape.triangles.push_back(outward ? Triangle{a, b, c} : Triangle{a, c, b});
      }
    }
  }
  for (Vec3& point : shape.points) point = normalize(point);
  return shape;
}

void subdivide(Icosphere& sphere) {
  std::unordered_map<std::uint64_t, Index> midpoints;
  const auto midpoint = [&](Index a, Index b) {
    const std::uint64_t edge = std::uint64_t{std::min(a, b)} << 32U | std::max(a, b);
    const auto [entry, is_new] = midpoints.try_emplace(edge, sphere.points.size());
    if (is_new) sphere.points.push_back(normalize(sphere.points[a] + sphere.points[b]));
    return entry->second;
  };
  std::vector<Triangle> finer;
  finer.reserve(4 * sphere.triangles.size());
  for (const auto& [a, b, c] : sphere.triangles) {
    const Index ab = midpoint(a, b);
    const Index bc = midpoint(b, c);
    const Index ca = midpoint(c, a);
    finer.insert(finer.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
  }
  sphere.triangles = std::move(finer);
}

// An icosahedron with each triangle split in four, `subdivisions` times over.
Icosphere make_icosphere(int subdivisions) {
  Icosphere sphere = make_icosahedron();
  for (int i = 0; i < subdivisions; ++i) subdivide(sphere);
  return sphere;
}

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
            return std::ldexp(10.0, 2 * settings.integer("subdivisions")) + 2;
          },
      .build = build_balloon};
  return type;
}

}  // namespace taut
