// Tearing by vertex splitting (Müller et al. 2007). The new particle starts with the old one's
// position and velocity, some of its triangles and their share of its mass, so mass, momentum,
// energy and area are all conserved. Pins, attachments and loads stay with the old one.

#include <algorithm>

#include "physics/fracture/tearer.hpp"

namespace taut {
namespace {

bool contains(std::span<const Index> list, Index item) {
  return std::ranges::find(list, item) != list.end();
}

// The other corners of a particle's triangles.
std::vector<Index> one_ring_vertices(const Topology& topology, const OneRings& one_rings,
                                     Index particle) {
  std::vector<Index> ring;
  for (const Index triangle : one_rings[particle].triangles) {
    for (const Index corner : topology.triangles[triangle]) {
      if (corner != particle && !contains(ring, corner)) ring.push_back(corner);
    }
  }
  return ring;
}

// The cosine of the least angle, at rest, between the directions to `target` and to the centroid of
// one of a particle's triangles.
double max_alignment(const Topology& topology, const OneRings& one_rings, Index particle,
                     Index target) {
  const auto offset_to = [&](Index other) {
    return topology.particles[other].rest_position - topology.particles[particle].rest_position;
  };
  double best = -1;
  for (const Index triangle : one_rings[particle].triangles) {
    const auto [a, b, c] = topology.triangles[triangle];
    const Vec3 centroid = offset_to(a) + offset_to(b) + offset_to(c);
    const double lengths = length(centroid) * length(offset_to(target));
    if (lengths > 0) best = std::max(best, dot(centroid, offset_to(target)) / lengths);
  }
  return best;
}

void move_between(std::vector<Index>& from, std::vector<Index>& to, Index item) {
  std::erase(from, item);
  to.insert(std::ranges::lower_bound(to, item), item);
}

}  // namespace

struct Tearer::Split {
  Index object = 0;
  Index old = 0;
  Index copy = 0;
  std::vector<Index> old_ring;
  std::vector<Index> copy_ring;

  [[nodiscard]] bool only_at_old(Index i) const {
    return contains(old_ring, i) && !contains(copy_ring, i);
  }
  [[nodiscard]] bool only_at_copy(Index i) const {
    return contains(copy_ring, i) && !contains(old_ring, i);
  }
};

Index Tearer::split(Index particle, std::span<const Index> triangles) {
  const auto copy = static_cast<Index>(topology_->particles.size());
  Particle created = topology_->particles[particle];
  created.mass = mass_per_triangle(particle) * static_cast<double>(triangles.size());
  created.pinned = false;
  if (created.split_from == no_index) created.split_from = particle;
  topology_->particles[particle].mass -= created.mass;
  topology_->particles.push_back(created);
  topology_->objects[created.object].particles.push_back(copy);
  State& state = world_->state;
  state.position.push_back(state.position[particle]);
  state.velocity.push_back(state.velocity[particle]);

  one_rings_.add_particle();
  for (const Index triangle : triangles) {
    std::ranges::replace(topology_->triangles[triangle], particle, copy);
    move_between(one_rings_[particle].triangles, one_rings_[copy].triangles, triangle);
  }
  const Split split{created.object, particle, copy,
                    one_ring_vertices(*topology_, one_rings_, particle),
                    one_ring_vertices(*topology_, one_rings_, copy)};
  transfer_mouse_constraint(split);
  distribute_bends(split);
  distribute_links(split);
  return copy;
}

// Splits a non-manifold vertex, so that no two pieces hang together by one particle. The largest
// keeps the old particle, and with it any pin; but a piece beside `neighbour_of_copy` is on the
// side that is leaving.
void Tearer::split_non_manifold(Index particle, Index neighbour_of_copy) {
  const std::vector<std::vector<Index>> components = one_rings_.components_at(particle);
  const auto kept =
      std::ranges::max_element(components, {}, [&](const std::vector<Index>& component) {
        const auto leaving = [&](Index each) {
          return has_corner(topology_->triangles[each], neighbour_of_copy);
        };
        return std::ranges::any_of(component, leaving) ? 0 : component.size();
      });
  for (const std::vector<Index>& component : components) {
    if (&component != &*kept) split(particle, component);
  }
}

// A particle far heavier than its neighbours carries a load, and that is not shared out.
double Tearer::mass_per_triangle(Index particle) const {
  const auto per_triangle = [&](Index i) {
    return topology_->particles[i].mass / static_cast<double>(one_rings_[i].triangles.size());
  };
  double min_per_triangle = per_triangle(particle);
  for (const Index i : one_ring_vertices(*topology_, one_rings_, particle))
    min_per_triangle = std::min(min_per_triangle, per_triangle(i));
  return per_triangle(particle) > 6.5 * min_per_triangle ? min_per_triangle
                                                         : per_triangle(particle);
}

// Each side of a torn edge gets half its stiffness, so that the stored energy is unchanged.
Index Tearer::duplicate_link(Index object, Index link) {
  const LinkMaterial whole = topology_->materials[topology_->links[link].material];
  if (whole.stiffness != rigid || whole.damping > 0) {
    LinkMaterial half = whole;
    half.stiffness /= 2;
    half.damping /= 2;
    topology_->links[link].material = static_cast<Index>(topology_->materials.size());
    topology_->materials.push_back(half);
  }
  const auto duplicate = static_cast<Index>(topology_->links.size());
  const Link created = topology_->links[link];
  topology_->links.push_back(created);
  topology_->objects[object].links.push_back(duplicate);
  one_rings_[created.a].links.push_back(duplicate);
  one_rings_[created.b].links.push_back(duplicate);
  for (const auto member : State::link_members) {
    std::vector<double>& values = world_->state.*member;
    if (values.empty()) continue;
    if (member == &State::tension || member == &State::direct_tension) values[link] /= 2;
    values.push_back(values[link]);
  }
  return duplicate;
}

void Tearer::distribute_links(const Split& split) {
  const auto move_to_copy = [&](Index id) {
    Link& link = topology_->links[id];
    (link.a == split.old ? link.a : link.b) = split.copy;
    move_between(one_rings_[split.old].links, one_rings_[split.copy].links, id);
  };
  // A support stick stays on the side that still has a neighbour in common with its far end.
  const auto affinity = [&](Index particle, std::span<const Index> ring, Index end) {
    const bool near = std::ranges::any_of(
        ring, [&](Index between) { return !one_rings_.triangles_on(between, end).empty(); });
    return std::pair(near, max_alignment(*topology_, one_rings_, particle, end));
  };
  for (const Index id : std::vector(one_rings_[split.old].links)) {
    const Index end = other_end(topology_->links[id], split.old);
    const bool edge = contains(split.old_ring, end) || contains(split.copy_ring, end);
    if (edge ? split.only_at_copy(end)
             : affinity(split.copy, split.copy_ring, end) >
                   affinity(split.old, split.old_ring, end)) {
      move_to_copy(id);
    }
  }
  for (const Index end : split.copy_ring) {
    if (contains(split.old_ring, end)) {
      const std::vector<Index> edge_links = one_rings_.links_between(split.old, end);
      if (!edge_links.empty()) {
        move_to_copy(edge_links.size() > 1 ? edge_links.back()
                                           : duplicate_link(split.object, edge_links.front()));
      }
      if (edge_links.size() == 1)
        widen_hole(split.object, topology_->links[edge_links.front()].rest_length());
      continue;
    }
    // A support stick that passes over the particle would stitch the tear shut.
    for (const Index id : std::vector(one_rings_[end].links)) {
      const Index far_end = other_end(topology_->links[id], end);
      if (split.only_at_old(far_end) && one_rings_.triangles_on(end, far_end).empty()) {
        remove_link(split.object, id);
      }
    }
  }
}

// Whether the triangle that had these corners before the split is now the copy's.
bool Tearer::left_with_copy(const Split& split, const Triangle& corners) const {
  return std::ranges::any_of(one_rings_[split.copy].triangles, [&](Index each) {
    return std::ranges::all_of(corners, [&](Index corner) {
      return corner == split.old || has_corner(topology_->triangles[each], corner);
    });
  });
}

// A bend goes with its two triangles, unless they have parted.
void Tearer::distribute_bends(const Split& split) {
  for (const Index id : std::vector(one_rings_[split.old].bends)) {
    std::array<Index, 4>& particles = topology_->bends[id].particles;
    const auto [a, b, first_opposite, second_opposite] = particles;
    if (second_opposite == no_index) continue;
    const bool first =
        split.old != second_opposite && left_with_copy(split, {a, b, first_opposite});
    const bool second =
        split.old != first_opposite && left_with_copy(split, {a, b, second_opposite});
    if (first != second && (split.old == a || split.old == b)) {
      removed_bends_.push_back(id);
    } else if (first || second) {
      std::ranges::replace(particles, split.old, split.copy);
      move_between(one_rings_[split.old].bends, one_rings_[split.copy].bends, id);
    }
  }
}

// The mouse constraint stays on the triangle or the link that it holds.
void Tearer::transfer_mouse_constraint(const Split& split) {
  std::optional<MouseConstraint>& mouse = world_->state.mouse;
  if (!mouse || mouse->grabbed.body != no_index) return;
  PointRef& point = mouse->grabbed;
  bool leaves = false;
  for (int i = 0; i < 3; ++i)
    leaves |= point.weights[i] > 0 && split.only_at_copy(point.particles[i]);
  // A triangle that leaves alone has both its other corners on the tear.
  const bool whole_triangle = point.weights[0] > 0 && point.weights[1] > 0 && point.weights[2] > 0;
  const Triangle held{point.particles[0], point.particles[1], point.particles[2]};
  if (whole_triangle) leaves = left_with_copy(split, held);
  for (int i = 0; leaves && i < 3; ++i) {
    if (point.particles[i] == split.old) point.particles[i] = split.copy;
  }
}

}  // namespace taut
