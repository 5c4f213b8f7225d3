#include <fmt/format.h>

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <optional>
#include <utility>

#include "physics/constraints/limits.hpp"
#include "scene/objects/particle_object.hpp"

namespace taut {
namespace {

using Parents = std::array<Index, 4>;

Value checked_group(const Value& item) {
  Value group = checked_map(item, {"particles", "by"});
  const auto check = [&](std::string_view key, Range count, std::string_view expected) {
    read_member(group, key, [&](const Value& list) {
      const double size = list.is_list() ? static_cast<double>(list.list().size()) : 0;
      if (size < count.low || size > count.high) reject(list, expected);
      for (const Value& index : list.list()) checked_integer(index);
    });
  };
  check("particles", {.low = 1}, "a list of particles");
  check("by", {.low = 2, .high = 4}, "a list of two, three or four particles");
  return group;
}

// Barycentric weights of a point p in a segment, triangle or tetrahedron of parents, by least
// squares. With E the edges from the first parent x₀ to the others,
//   u = (EᵀE)⁻¹·Eᵀ·(p − x₀),      weights = (1 − Σu, u).
class BarycentricBasis {
 public:
  BarycentricBasis(const Value& by, const ObjectBuilder& builder) {
    const std::size_t count = by.list().size();
    for (std::size_t i = 0; i < 4; ++i) {
      parents[i] = particle_index(by.list()[i < count ? i : 0], builder, "by");
    }
    origin_ = builder.position(parents[0]);
    for (int i = 0; i < 3; ++i) edges_[i] = builder.position(parents[i + 1]) - origin_;
    glm::dmat3 gram = transpose(edges_) * edges_;
    for (int i = static_cast<int>(count) - 1; i < 3; ++i) gram[i][i] = 1;  // there is no such edge
    if (determinant(gram) <= 1e-8 * gram[0][0] * gram[1][1] * gram[2][2]) {
      constexpr std::array where = {"at one point", "in a line", "in one plane"};
      throw SceneError("by", by, fmt::format("the parents start {}", where.at(count - 2)));
    }
    pseudo_inverse_ = inverse(gram) * transpose(edges_);
  }

  [[nodiscard]] std::array<double, 4> weights(const Vec3& point, const Value& index) const {
    const Vec3 u = pseudo_inverse_ * (point - origin_);
    const double residual = distance(edges_ * u, point - origin_);
    if (residual > 1e-3 * length(edges_[0])) {
      throw SceneError(
          "particles", index,
          fmt::format("particle {} starts {:.3g} m off its parents' line or plane; give "
                      "it four parents",
                      index.number(), residual));
    }
    return {1 - u.x - u.y - u.z, u.x, u.y, u.z};
  }

  Parents parents{};

 private:
  Vec3 origin_{0};
  glm::dmat3 edges_{0};
  glm::dmat3 pseudo_inverse_{0};
};

// Distance constraints are also satisfied by a tetrahedron's mirror image, which would invert the
// embedded particles. A plane limit keeps one vertex at 20% or more of its initial height.
void prevent_inversion(const Parents& corners, ObjectBuilder& builder) {
  std::array<Vec3, 4> points{};
  std::ranges::transform(corners, points.begin(), [&](Index i) { return builder.position(i); });
  const double min_height = 0.2 * limit_value(Limit::Kind::plane, points);
  Limit limit{.kind = Limit::Kind::plane, .particles = corners};
  (min_height > 0 ? limit.low : limit.high) = min_height;
  builder.add_constraint(limit);
}

// For each particle, its parents.
using ParentTable = std::vector<std::optional<Parents>>;

void add_group(const Value& group, ObjectBuilder& builder, ParentTable& parents) {
  const BarycentricBasis basis(group.member("by"), builder);
  for (const Value& index : group.member("particles").list()) {
    const Index particle = particle_index(index, builder, "particles");
    if (parents[particle]) {
      throw SceneError("particles", index, fmt::format("particle {} is embedded twice", particle));
    }
    parents[particle] = basis.parents;
    builder.add_embedded(
        {.particle = particle,
         .point = {basis.parents, basis.weights(builder.position(particle), index)}});
  }
  if (group.member("by").list().size() == 4) prevent_inversion(basis.parents, builder);
}

// An embedded particle has no degrees of freedom for a link, a load or another particle to act on.
void check_uses(const Settings& settings, ObjectBuilder& builder, const ParentTable& parents) {
  const auto embedded_error = [&](Index particle, std::string_view cause) {
    return setting_error(settings, "carried",
                         fmt::format("particle {} is embedded, so {}", particle, cause));
  };
  for (const std::optional<Parents>& own_parents : parents) {
    if (!own_parents) continue;
    for (const Index parent : *own_parents) {
      if (parents[parent]) throw embedded_error(parent, "it cannot be a parent");
    }
  }
  const Index first = builder.object().particles.front();
  for (const Index id : builder.object().links) {
    const Index a = builder.topology().links[id].a - first;
    const Index b = builder.topology().links[id].b - first;
    if (parents[a] == parents[b]) continue;
    throw embedded_error(
        parents[a] ? a : b,
        fmt::format("it cannot be linked to {}; link its parents instead", parents[a] ? b : a));
  }
  for (const Value& load : settings.value("loads").list()) {
    const Index particle = particle_index(load.member("particle"), builder, "loads");
    if (parents[particle]) throw embedded_error(particle, "it cannot take a load");
  }
}

// The setting `carried`: embedded particles, at fixed barycentric weights of their parents.
Setting carried_setting() {
  return {.key = "carried",
          .label = "Embedded",
          .kind = Kind::items,
          .checked_item = checked_group,
          .item_form = R"(`{"particles": […], "by": [a, b, c, d]}`)",
          .help =
              "Embedded particles: massless, at fixed barycentric weights of two to four "
              "parents. A force on one is passed to its parents."};
}

// Call after the object's masses are set: it moves the embedded particles' mass to the others.
// Throws SceneError.
void add_embedded_particles(const Settings& settings, ObjectBuilder& builder) {
  if (settings.value("carried").list().empty()) return;
  ParentTable parents(builder.particle_count());
  read_member(settings.given(), "carried", [&](const Value& groups) {
    for_each_item(groups, [&](const Value& group) { add_group(group, builder, parents); });
  });
  check_uses(settings, builder, parents);

  const auto free_count =
      static_cast<double>(std::ranges::count(parents, std::optional<Parents>()));
  double embedded_mass = 0;
  for (Index i = 0; i < parents.size(); ++i) {
    if (parents[i]) embedded_mass += std::exchange(builder.particle(i).mass, 0);
  }
  for (Index i = 0; i < parents.size(); ++i) {
    if (!parents[i]) builder.particle(i).mass += embedded_mass / free_count;
  }
}

void check_two_sticks(const Value& value) {
  constexpr std::string_view expected = "two sticks, [[a, b], [c, d]]";
  for (const Value& stick : checked_tuple(value, 2, expected)) {
    if (!stick.is_list()) reject(value, expected);
    check_indices(stick, 2, "a stick, [a, b]");
  }
}

Value checked_limit(const Value& item) {
  Value limit = checked_map(item, {"distance", "angle", "plane", "particle", "min", "max"});
  const auto has = [&](std::string_view key) { return !limit.member(key).is_null(); };
  if (std::ranges::count_if(std::array{"distance", "angle", "plane"}, has) != 1) {
    throw SceneError("", limit, R"(needs exactly one of "distance", "angle" and "plane")");
  }
  Range range{.low = 0, .high = 1e9};
  if (has("plane")) {
    range.low = -1e9;
    read_member(limit, "plane", [](const Value& three) { check_indices(three, 3, "[a, b, c]"); });
    read_member(limit, "particle", [](const Value& index) { checked_integer(index); });
  } else if (has("particle")) {
    throw SceneError("particle", limit, R"(goes only with "plane")");
  } else if (has("angle")) {
    range.high = 180;
    read_member(limit, "angle", check_two_sticks);
  } else {
    read_member(limit, "distance", [](const Value& two) { check_indices(two, 2, "[a, b]"); });
  }
  check_min_and_max(limit, range, has("angle") ? "°" : "m");
  return limit;
}

// What `min` and `max` say, times `unit`. With neither, the measure is held at `start`.
Range bounds_of(const Value& item, double start, double unit = 1) {
  const Value& low = item.member("min");
  const Value& high = item.member("max");
  if (low.is_null() && high.is_null()) return {.low = start, .high = start};
  return {.low = low.is_null() ? -infinity : low.number() * unit,
          .high = high.is_null() ? infinity : high.number() * unit};
}

Index limited_particle(const Value& index, ObjectBuilder& builder) {
  const Index particle = particle_index(index, builder, "");
  if (builder.particle(particle).mass == 0) {
    throw SceneError("", index,
                     fmt::format("particle {} is embedded; limit its parents instead", particle));
  }
  return particle;
}

void add_distance(const Value& item, ObjectBuilder& builder) {
  const Index a = limited_particle(item.member("distance").list()[0], builder);
  const Index b = limited_particle(item.member("distance").list()[1], builder);
  if (a == b) throw SceneError("distance", item, "needs two different particles");
  const Range bounds = bounds_of(item, distance(builder.position(a), builder.position(b)));
  builder.add_link(a, b, std::max(bounds.low, 0.0), bounds.high, false);
}

void add_angle_or_plane(const Value& item, ObjectBuilder& builder) {
  const bool angle = item.member("plane").is_null();
  const Value::List& listed = item.member(angle ? "angle" : "plane").list();
  const std::array indices =
      angle ? std::array{listed[0].list()[0], listed[0].list()[1], listed[1].list()[0],
                         listed[1].list()[1]}
            : std::array{item.member("particle"), listed[0], listed[1], listed[2]};
  Limit limit{.kind = angle ? Limit::Kind::angle : Limit::Kind::plane};
  std::array<Vec3, 4> at{};
  for (std::size_t i = 0; i < 4; ++i) {
    limit.particles[i] = limited_particle(indices[i], builder);
    at[i] = builder.position(limit.particles[i]);
  }

  const auto [a, b, c, d] = limit.particles;
  if (angle && (at[0] == at[1] || at[2] == at[3])) {
    throw SceneError("angle", item, "a stick whose ends start at one point has no direction");
  }
  if (angle && std::minmax(a, b) == std::minmax(c, d)) {
    throw SceneError("angle", item, "needs two different sticks");
  }
  if (!angle && (a == b || a == c || a == d)) {
    throw SceneError("particle", item, "is one of the three that make the plane");
  }
  const Vec3 u = at[2] - at[1];
  const Vec3 v = at[3] - at[1];
  if (!angle && length(cross(u, v)) <= 1e-6 * length(u) * length(v)) {
    throw SceneError("plane", item, "its three particles start in a line, and make no plane");
  }

  const Range bounds = bounds_of(item, limit_value(limit.kind, at), angle ? glm::radians(1.0) : 1);
  limit.low = bounds.low;
  limit.high = bounds.high;
  builder.add_constraint(limit);
}

// The setting `limits`: bounds on a distance, an angle or a height over a plane.
Setting limits_setting() {
  return {.key = "limits",
          .kind = Kind::items,
          .live = true,
          .checked_item = checked_limit,
          .item_form = R"(`{"distance": [a, b]}`, `{"angle": [[a, b], [c, d]]}` or )"
                       R"(`{"particle": p, "plane": [a, b, c]}`)",
          .help =
              "Each keeps a distance, the angle between two sticks, or a height over a plane "
              "from `min` to `max`, in m or degrees. With neither, it is held as it starts."};
}

// Distance limits become the object's last links. Throws SceneError.
void add_limits(const Settings& settings, ObjectBuilder& builder) {
  if (settings.value("limits").list().empty()) return;
  builder.use_material({});
  read_member(settings.given(), "limits", [&](const Value& limits) {
    for_each_item(limits, [&](const Value& item) {
      if (item.member("distance").is_null()) {
        add_angle_or_plane(item, builder);
      } else {
        add_distance(item, builder);
      }
    });
  });
}

void add_link(const Value& link, ObjectBuilder& builder) {
  const Value::List& ends = (link.is_map() ? link.member("between") : link).list();
  const Index a = particle_index(ends[0], builder, "links");
  const Index b = particle_index(ends[1], builder, "links");
  if (a == b) throw SceneError("links", link, fmt::format("a link joins particle {} to itself", a));

  const Value lengths = link.is_map() ? link : Value();
  const Value& length = lengths.member("length");
  const Range range =
      bounds_of(lengths, length.is_null() ? distance(builder.position(a), builder.position(b))
                                          : length.number());
  builder.add_link(a, b, std::max(range.low, 0.0), range.high);
}

void add_triangle(const Value& corners, ObjectBuilder& builder) {
  const Index a = particle_index(corners.list()[0], builder, "triangles");
  const Index b = particle_index(corners.list()[1], builder, "triangles");
  const Index c = particle_index(corners.list()[2], builder, "triangles");
  if (a == b || b == c || c == a) {
    throw SceneError("triangles", corners, "a triangle needs three different particles");
  }
  builder.add_triangle(a, b, c);
}

void build_particles(const Settings& settings, ObjectBuilder& builder) {
  const Value& positions = settings.value("positions");
  if (positions.list().empty())
    throw SceneError("positions", positions, "must list at least one point");
  for (const Value& position : positions.list()) builder.add_particle(to_vector(position));
  builder.use_material(link_material_of(settings));
  for (const Value& link : settings.value("links").list()) add_link(link, builder);
  for (const Value& corners : settings.value("triangles").list()) add_triangle(corners, builder);
  add_sheet_bends(settings, builder);
  if (settings.flag("edges")) add_edge_sticks(builder);
  if (settings.flag("supports")) {
    if (settings.has("support_stiffness")) {
      builder.use_material(link_material_of(settings, "support_stiffness"));
    }
    add_support_sticks(builder);
  }
  finish_particle_object(settings, builder);
  add_embedded_particles(settings, builder);
  add_limits(settings, builder);
}

}  // namespace

const ObjectType& particles_type() {
  static const ObjectType type{
      .name = "particles",
      .help = "Anything else: particles anywhere, with any links and triangles between them.",
      .settings = with_particle_settings({
          {.key = "positions",
           .kind = Kind::points,
           .unit = "m",
           .required = true,
           .help = "Where each particle starts."},
          {.key = "links",
           .kind = Kind::links,
           .live = true,
           .help = "Without a length, a link is at rest as it starts. With `min` or `max` in place "
                   "of `length`, it acts on that side only, with no bounce if it is rigid."},
          {.key = "triangles",
           .kind = Kind::triangles,
           .live = true,
           .help = "Faces to draw, anticlockwise seen from outside."},
          sheet_bending_setting(),
          as_live(flag_setting(
              "edges", false,
              "Puts a link on each edge of the triangles, which makes cloth of any mesh.")),
          as_live(flag_setting(
              "supports", false,
              "Puts a support stick, which never collides, between every two particles that "
              "share a neighbour. Cloth then stands up, as a plant does.")),
          as_live(numeric_setting("support_stiffness", Unset{"the same as `stiffness`"},
                                  stiffness_from(1e-6), log_slider(1, 1e6),
                                  "The stiffness of the support sticks.")),
          limits_setting(),
          carried_setting(),
      }),
      .count_particles =
          [](const Settings& settings) {
            return static_cast<double>(settings.value("positions").list().size());
          },
      .build = build_particles};
  return type;
}

}  // namespace taut
