#include "physics/collision/collision_mesh.hpp"

#include <algorithm>
#include <set>

#include "physics/geometry/posed_shape.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/subgrid.hpp"

namespace taut {
namespace {

// The attachment between two objects that start apart.
bool joins_two_objects(const Topology& topology, const Link& link) {
  return topology.particles[link.a].object != topology.particles[link.b].object;
}

// For two triangles on one edge, the dot product of the perpendiculars from the edge to the
// opposite vertices: negative while they lie open, and positive once folded past a right angle.
double fold_measure(const Vec3& side, const Vec3& first, const Vec3& second) {
  return dot(first, second) - dot(side, first) * dot(side, second) / length_squared(side);
}

// The clearance has a minimum: with no thickness the side of a contact is undefined, and a sheet
// whose triangles turn through more than its thickness in a substep would tunnel through itself.
double clearance_of(const Topology& topology, const Object& object, bool closed) {
  double sides = 0;
  for (const Index triangle : object.triangles) {
    const auto [a, b, c] = topology.triangles[triangle];
    sides += distance(topology.particles[a].rest_position, topology.particles[b].rest_position);
  }
  const double side =
      closed || sides == 0 ? 0 : sides / static_cast<double>(object.triangles.size());
  return std::max({object.thickness, tolerances.min_clearance,
                   std::min(side / 8, tolerances.max_sheet_clearance)});
}

std::vector<double> rest_scales(const Topology& topology) {
  std::vector<double> scales;
  for (const Object& object : topology.objects) {
    double rest = 0;
    double built = 0;
    for (const Index i : object.links) {
      const Link& link = topology.links[i];
      const double length = distance(topology.particles[link.a].rest_position,
                                     topology.particles[link.b].rest_position);
      built += length;
      rest += length - link.extension(length);
    }
    scales.push_back(rest < built ? rest / built : 1);
  }
  return scales;
}

using Exclusion = std::array<Index, 2>;  // a particle, and a body or (past those) a junction

// Excludes the particle, and all that a breadth-first search along edges reaches while `within`
// holds.
template <typename Within>
void exclude(const CollisionMesh& mesh, Index particle, Index to, const Within& within,
             std::vector<Exclusion>& all) {
  std::set<Index> seen{particle};
  std::size_t next = all.size();
  all.push_back({particle, to});
  for (; next < all.size(); ++next) {
    for (const Index edge : mesh.edges_at[all[next][0]]) {
      for (const Index end : mesh.edges[edge].ends) {
        if (seen.insert(end).second && within(end)) all.push_back({end, to});
      }
    }
  }
}

}  // namespace

CollisionMesh::CollisionMesh(const Substep& substep)
    : rest_scale(rest_scales(substep.topology)),
      body_count_(static_cast<Index>(substep.topology.bodies.size())) {
  const Topology& topology = substep.topology;
  triangles_at.build(topology.particles.size(), [&](const auto& add) {
    for (const Object& object : topology.objects) {
      for (const Index i : object.triangles) {
        for (const Index corner : topology.triangles[i]) add(corner, i);
      }
    }
  });
  for (Index i = 0; i < topology.particles.size(); ++i) {
    const Object& object = topology.owner_of(i);
    const bool is_interior = object.is(Matter::solid) && triangles_at[i].empty();
    if (!substep.is_asleep(topology.particles[i].object) && !object.is_spring && !is_interior &&
        !substep.is_absent(i))
      awake.push_back(i);
  }
  find_edges(topology);
  edges_at.build(topology.particles.size(), [&](const auto& add) {
    for (Index i = 0; i < edges.size(); ++i) {
      const auto [a, b] = edges[i].ends;
      add(a, i);
      if (b != a) add(b, i);
    }
  });
  find_triangle_pairs(substep);
  find_exclusions(topology);
  find_subgrid(topology);
  const auto one_ring = [&](Index particle) { return triangles_at[particle]; };
  for (const Object& object : topology.objects) {
    closed.push_back(object.planar ||
                     (!object.triangles.empty() &&
                      closure_of(topology.triangles, object.triangles, one_ring).manifold));
    clearances.push_back(clearance_of(topology, object, closed.back()));
    if (!object.particles.empty()) min_clearance = std::min(min_clearance, clearances.back());
  }
  const auto bounces = [](const auto& thing) { return thing.material.restitution > 0; };
  has_restitution = std::ranges::any_of(topology.objects, bounces) ||
                    std::ranges::any_of(topology.bodies, bounces) ||
                    std::ranges::any_of(topology.terrains, bounces);
  if (!topology.embedded.empty()) embedded_index.assign(topology.particles.size(), no_index);
  for (Index i = 0; i < topology.embedded.size(); ++i)
    embedded_index[topology.embedded[i].particle] = i;
}

void CollisionMesh::find_edges(const Topology& topology) {
  CompressedAdjacency linked;  // to higher particles
  linked.build(topology.particles.size(), [&](const auto& add) {
    for (const Link& link : topology.links) {
      if (link.solid && link.max_length < infinity && !joins_two_objects(topology, link)) {
        add(std::min(link.a, link.b), std::max(link.a, link.b));
      }
    }
  });
  edges.reserve(topology.particles.size() + topology.triangles.size());  // as a sheet or a rope has
  std::vector<bool> joined(topology.particles.size());
  for (Index a = 0; a < topology.particles.size(); ++a) {
    const std::size_t first = edges.size();
    const auto add = [&](Index b, bool on_sheet) {
      const auto same = [&](const CollisionEdge& edge) { return edge.ends[1] == b; };
      if (std::ranges::any_of(std::span(edges).subspan(first), same)) return;
      edges.push_back({.ends = {a, b}, .on_sheet = on_sheet});
      joined[a] = joined[b] = true;
    };
    for (const Index triangle : triangles_at[a]) {
      for (const Index b : topology.triangles[triangle]) {
        if (b > a) add(b, true);
      }
    }
    for (const Index b : linked[a]) add(b, false);
    if (!joined[a]) add(a, false);
  }
}

void CollisionMesh::find_triangle_pairs(const Substep& substep) {
  const Topology& topology = substep.topology;
  std::size_t count = 0;
  const auto add = [&](const std::array<Index, 4>& particles, double fold_threshold) {
    const std::size_t lane = count++ % simd_width;
    if (lane == 0)
      triangle_pairs.emplace_back().fold_threshold.fill(std::numeric_limits<float>::infinity());
    for (int i = 0; i < 4; ++i) triangle_pairs.back().particles[i][lane] = particles[i];
    triangle_pairs.back().fold_threshold[lane] = static_cast<float>(fold_threshold);
  };
  for (const CollisionEdge& edge : edges) {
    const Index object = topology.particles[edge.ends[0]].object;
    if (!topology.objects[object].self_collision || substep.is_asleep(object)) continue;
    Index last = no_index;
    for (const Index triangle : triangles_at[edge.ends[0]]) {
      const Index opposite = opposite_vertex(topology.triangles[triangle], edge);
      if (opposite == no_index) continue;
      if (last != no_index && last != opposite) {
        const Index a = edge.ends[0];
        const Index b = edge.ends[1];
        const auto at = [&](Index i) {
          return topology.particles[i].rest_position - topology.particles[a].rest_position;
        };
        const double size =
            std::min(length_squared(at(b)), length_squared(at(opposite) - at(last)));
        // Half way from the rest shape to a right angle, unless that is hardly any further.
        const double at_rest = std::max(fold_measure(at(b), at(last), at(opposite)), -0.2 * size);
        const double fold_threshold = at_rest < -0.002 * size ? at_rest / 2 : at_rest + 0.1 * size;
        add({a, b, last, opposite}, fold_threshold);
      }
      last = opposite;
    }
  }
}

void CollisionMesh::find_exclusions(const Topology& topology) {
  std::vector<Exclusion> all;
  const auto thickness = [&](Index i) { return topology.owner_of(i).thickness; };
  const auto depth_in = [&](const PosedShape& posed_shape, Index i) {
    return thickness(i) / 2 -
           posed_shape.signed_distance(topology.particles[i].rest_position).distance;
  };
  const auto exclude_inside = [&](Index particle, Index body, const PosedShape& posed_shape) {
    const auto inside = [&](Index i) { return depth_in(posed_shape, i) > thickness(i) / 20; };
    exclude(*this, particle, body, inside, all);
  };

  std::vector<std::array<Index, 2>> joined;
  const auto exclusion_radius = [&](Index a, Index b) {
    return rest_exclusion_factor * std::max(thickness(a), thickness(b));
  };
  for (const Link& link : topology.links) {
    if (joins_two_objects(topology, link) && link.max_length < exclusion_radius(link.a, link.b)) {
      joined.push_back({link.a, link.b});
    }
  }
  for (const Attachment& attachment : topology.attachments) {
    if (attachment.other.body == no_index) {
      joined.push_back({attachment.particle, attachment.other.particles[0]});
    } else {
      const Body& body = topology.bodies[attachment.other.body];
      exclude_inside(attachment.particle, attachment.other.body,
                     PosedShape(body.shape, body.initial_pose));
    }
  }
  has_junctions_ = !joined.empty();
  DisjointSets junctions(joined.empty() ? 0 : topology.particles.size());
  for (const auto& ends : joined) junctions.join(ends[0], ends[1]);
  for (const auto& ends : joined) {
    for (const Index end : ends) {
      const auto near = [&](Index i) {
        return distance(topology.particles[i].rest_position,
                        topology.particles[end].rest_position) < exclusion_radius(ends[0], ends[1]);
      };
      exclude(*this, end, body_count_ + junctions.find(end), near, all);
    }
  }

  std::vector<Index> pins;
  for (Index i = 0; body_count_ > 0 && i < topology.particles.size(); ++i) {
    if (topology.particles[i].pinned) pins.push_back(i);
  }
  for (Index i = 0; !pins.empty() && i < body_count_; ++i) {
    if (!topology.bodies[i].is_static) continue;
    const PosedShape posed_shape(topology.bodies[i].shape, topology.bodies[i].initial_pose);
    for (const Index pin : pins) {
      if (depth_in(posed_shape, pin) > thickness(pin) / 20) exclude_inside(pin, i, posed_shape);
    }
  }
  exclusions_.build(topology.particles.size(), [&](const auto& add) {
    for (const auto& [particle, to] : all) add(particle, to);
  });
  exclusions_.sort_unique();
}

void CollisionMesh::find_subgrid(const Topology& topology) {
  const auto liquid = std::ranges::find_if(
      topology.objects, [](const Object& each) { return each.is(Matter::liquid); });
  has_liquid_ = liquid != topology.objects.end();
  if (!has_liquid_) return;
  const double spacing = liquid->thickness;
  for (Index i = 0; i < topology.particles.size(); ++i) {
    is_liquid_.push_back(topology.owner_of(i).is(Matter::liquid));
    is_subgrid_.push_back(is_subgrid(topology.owner_of(i), spacing));
  }
  for (const Body& body : topology.bodies) is_subgrid_body_.push_back(is_subgrid(body, spacing));
}

bool CollisionMesh::is_attached(std::span<const Index> particles, Index body) const {
  return std::ranges::any_of(
      particles, [&](Index i) { return std::ranges::binary_search(exclusions_[i], body); });
}

bool CollisionMesh::reach_same_junction(std::span<const Index> a, std::span<const Index> b) const {
  for (const Index i : a) {
    for (const Index to : exclusions_[i]) {
      if (to >= body_count_ && is_attached(b, to)) return true;
    }
  }
  return false;
}

}  // namespace taut
