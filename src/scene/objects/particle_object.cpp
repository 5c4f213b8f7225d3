#include "scene/objects/particle_object.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <unordered_set>

#include "physics/constraints/bend_elements.hpp"
#include "physics/math/graph.hpp"
#include "scene/colors.hpp"

namespace taut {
namespace {

std::vector<Setting> common_settings() {
  return {
      total_mass_setting(
          0.001,
          "The total mass, pinned particles included. It is spread evenly over them, or "
          "by area in a mesh."),
      numeric_setting("stiffness", "rigid", stiffness_from(1e-6), log_slider(1, 1e6),
                      "Each link's spring constant: the force per metre of stretch."),
      numeric_setting("link_damping", 0, number_in(0, 1e9, "N·s/m"), linear_slider(0, 20),
                      "Each link's damping: the force per m/s at which its length changes."),
      numeric_setting("break_force", Unset{"it never breaks"}, number_in(0, 1e15, "N"),
                      log_slider(0.1, 1e5),
                      "A link breaks when its tension exceeds this, and a sheet tears across it."),
      {.key = "loads",
       .kind = Kind::loads,
       .unit = "kg",
       .slider = {.low = 0.001, .high = 10'000},
       .logarithmic = true,
       .help = "Masses added to single particles."},
      {.key = "pins", .kind = Kind::indices, .help = "The particles that stay where they are."},
      velocity_setting("The starting velocity of every particle that is not pinned."),
      numeric_setting("thickness", 0.01, number_in(0, 1000, "m"), log_slider(0.001, 0.5),
                      "A particle rests half of this above a surface."),
      friction_setting(),
      static_friction_setting(),
      restitution_setting(),
      drag_setting(),
      free_body_setting(),
      self_collision_setting(
          "Whether it collides with itself. Parts that rest close together never do."),
      color_setting(),
  };
}

// A nearly degenerate triangle has no reliable normal, and so no dihedral angle.
bool is_sliver(const Vec3& edge, const Vec3& other_edge) {
  return length(cross(edge, other_edge)) <=
         1e-4 * std::max(length_squared(edge), length_squared(other_edge));
}

constexpr double max_supports = 5e6;

// The pairs of an object's particles that a link joins.
class LinkedPairs {
 public:
  explicit LinkedPairs(ObjectBuilder& builder) : first_(builder.object().particles.front()) {
    for (const Index id : builder.object().links) {
      const Link& link = builder.topology().links[id];
      add(local_index(link.a), local_index(link.b));
    }
  }

  // From the world's numbering to the object's.
  [[nodiscard]] Index local_index(Index particle) const { return particle - first_; }

  // Returns whether the pair is new.
  bool add(Index a, Index b) {
    return pairs_.insert(std::uint64_t{std::min(a, b)} << 32U | std::max(a, b)).second;
  }

 private:
  Index first_;
  std::unordered_set<std::uint64_t> pairs_;
};

}  // namespace

std::vector<Setting> with_particle_settings(const std::vector<Setting>& own) {
  return join_settings({own, all_live(common_settings())});
}

std::vector<Setting> with_particle_settings(const std::vector<Setting>& own,
                                            std::initializer_list<std::string_view> keys) {
  std::vector<Setting> common = all_live(common_settings());
  std::erase_if(common,
                [&](const Setting& each) { return std::ranges::count(keys, each.key) == 0; });
  return join_settings({own, common});
}

LinkMaterial link_material_of(const Settings& settings, std::string_view stiffness_key) {
  return {.stiffness = settings.number(stiffness_key), .damping = settings.number("link_damping")};
}

Index particle_index(const Value& index, const ObjectBuilder& builder, std::string_view key) {
  return particle_index(index, builder.particle_count(), key);
}

Index particle_index(const Value& index, std::size_t particles, std::string_view key) {
  const auto count = static_cast<double>(particles);
  const double number = index.number();
  if (number >= count || number < -count) {
    throw SceneError(std::string(key), index,
                     fmt::format("there is no particle {}; they are numbered 0 to {}, or -{} to -1",
                                 number, count - 1, count));
  }
  return static_cast<Index>(number < 0 ? number + count : number);
}

void finish_particle_object(const Settings& settings, ObjectBuilder& builder,
                            std::span<const double> mass_shares) {
  Object& object = builder.object();
  object.thickness = settings.number("thickness");
  if (settings.has("break_force")) object.break_force = settings.number("break_force");
  apply_surface_settings(settings, object);
  const Index count = builder.particle_count();
  const double mass = settings.number("mass");
  for (Index i = 0; i < count; ++i)
    builder.particle(i).mass = mass_shares.empty() ? mass / count : mass * mass_shares[i];
  apply_particle_settings(settings, builder);
}

void apply_surface_settings(const Settings& settings, Object& object) {
  object.material = contact_material_of(settings);
  object.drag = settings.number("drag");
  object.self_collision = settings.flag("self_collision");
}

void apply_particle_settings(const Settings& settings, ObjectBuilder& builder) {
  Vec3 velocity = settings.find("velocity") != nullptr ? settings.vector("velocity") : Vec3(0);
  if (builder.object().planar) velocity.z = 0;
  for (Index i = 0; i < builder.particle_count(); ++i) builder.velocity(i) = velocity;
  for (const Value& load : settings.given().member("loads").list()) {
    const Index i = particle_index(load.member("particle"), builder, "loads");
    builder.particle(i).mass += load.member("mass").number();
  }
  for (const Value& pin : settings.value("pins").list()) {
    const Index i = particle_index(pin, builder, "pins");
    builder.particle(i).pinned = true;
    builder.velocity(i) = Vec3(0);
  }
}

Setting sheet_bending_setting() {
  return as_live(
      numeric_setting("bending", 0, number_in(0, 1e12, "N·m"), log_slider(0, 0.01),
                      "The flexural rigidity of its triangles, as of a plate: the moment, for each "
                      "metre of width, that curves it by 1/m from the shape it was built in."));
}

void add_sheet_bends(const Settings& settings, ObjectBuilder& builder) {
  const double rigidity = settings.number("bending");
  if (rigidity == 0) return;
  const Topology& topology = builder.topology();
  std::vector<Triangle> half_edges;  // an edge's sorted ends, then the opposite vertex
  for (const Index triangle : builder.object().triangles) {
    const Triangle& corners = topology.triangles[triangle];
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % 3]);
      half_edges.push_back({low, high, corners[(i + 2) % 3]});
    }
  }
  sort_distinct(half_edges);

  const auto same_edge = [&](std::size_t i, std::size_t j) {
    return j < half_edges.size() && half_edges[i][0] == half_edges[j][0] &&
           half_edges[i][1] == half_edges[j][1];
  };
  for (std::size_t i = 0; i < half_edges.size(); ++i) {
    if (!same_edge(i, i + 1) || same_edge(i, i + 2) || (i > 0 && same_edge(i, i - 1))) continue;
    Bend bend{
        .particles = {half_edges[i][0], half_edges[i][1], half_edges[i][2], half_edges[i + 1][2]}};
    const DihedralBend dihedral = DihedralBend::at_rest(topology, bend);
    const auto [from, to, opposite, other_opposite] = dihedral.points;
    if (is_sliver(to - from, opposite - from) || is_sliver(to - from, other_opposite - from))
      continue;
    bend.stiffness = rigidity * dihedral.stiffness_per_rigidity();
    bend.rest_angle = dihedral.angle();
    builder.add_bend(bend);
  }
}

void add_edge_sticks(ObjectBuilder& builder) {
  LinkedPairs pairs(builder);
  for (const Index id : builder.object().triangles) {
    const Triangle corners = builder.topology().triangles[id];
    for (std::size_t i = 0; i < 3; ++i) {
      const Index a = pairs.local_index(corners[i]);
      const Index b = pairs.local_index(corners[(i + 1) % 3]);
      if (pairs.add(a, b)) builder.add_link(a, b);
    }
  }
}

void add_support_sticks(ObjectBuilder& builder) {
  LinkedPairs pairs(builder);
  CompressedAdjacency neighbours;
  neighbours.build(builder.particle_count(), [&](const auto& add) {
    for (const Index id : builder.object().links) {
      const Link& link = builder.topology().links[id];
      if (link.one_sided()) continue;
      add(pairs.local_index(link.a), pairs.local_index(link.b));
      add(pairs.local_index(link.b), pairs.local_index(link.a));
    }
  });
  double count = 0;
  for (Index particle = 0; particle < neighbours.size(); ++particle) {
    const auto degree = static_cast<double>(neighbours[particle].size());
    count += degree * (degree - 1) / 2;
  }
  if (count > max_supports) {
    throw SceneError("supports", {},
                     fmt::format("would add up to {:.0f} sticks, past the limit of {:.0f}", count,
                                 max_supports));
  }
  for (Index particle = 0; particle < neighbours.size(); ++particle) {
    const std::span<const Index> one_ring = neighbours[particle];
    for (std::size_t i = 0; i < one_ring.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double rest = distance(builder.position(one_ring[j]), builder.position(one_ring[i]));
        if (one_ring[j] == one_ring[i] || !pairs.add(one_ring[j], one_ring[i])) continue;
        builder.add_link(one_ring[j], one_ring[i], rest, rest, false);
      }
    }
  }
}

}  // namespace taut
