#include "physics/fracture/tearer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "physics/constraints/bend_elements.hpp"

namespace taut {
namespace {

template <typename Particles>
bool has_both_ends(const Particles& particles, const Link& link) {
  return std::ranges::count(particles, link.a) > 0 && std::ranges::count(particles, link.b) > 0;
}

// `indices` are sorted.
template <typename T>
void erase_at(std::vector<T>& list, std::span<const Index> indices) {
  std::size_t kept = 0;
  for (std::size_t i = 0, passed = 0; i < list.size(); ++i) {
    if (passed < indices.size() && indices[passed] == i) {
      ++passed;
    } else {
      list[kept++] = list[i];
    }
  }
  list.resize(kept);
}

// A mouse constraint on a removed link moves to the nearer end.
void keep_nearer_end(PointRef& point, const Link& link) {
  Vec3 ends(0);  // the weights of a, of b and of anything else
  for (int i = 0; i < 3; ++i) {
    const Index held = point.particles[i];
    ends[held == link.a ? 0 : (held == link.b ? 1 : 2)] += point.weights[i];
  }
  if (point.body != no_index || ends[0] == 0 || ends[1] == 0) return;
  point = {.particles = {ends[0] >= ends[1] ? link.a : link.b}};
}

// With links that push as well as pull, an empty balloon would stand like a geodesic dome. A real
// skin that has no pressure behind it gives way in wrinkles finer than its triangles.
void allow_wrinkling(Topology& topology, const Object& membrane) {
  constexpr double min_length_ratio = 0.4;  // of its length, to which a link can be squeezed
  for (const Index link : membrane.links) topology.links[link].min_length *= min_length_ratio;
}

// A body of embedded particles is no longer rigid once it has lost `stick`, whether that joined two
// parents or two embedded particles. The latter become ordinary particles, and their faces are
// removed.
//
// A particle at Σ wᵢ·xᵢ that takes the mass m·wᵢ from each parent leaves the centre of mass and
// the momentum as they were. No parent gives more than half of what it has.
void release_embedded(Topology& topology, const Link& stick) {
  const auto uses_stick = [&](const Embedded& each) {
    return each.particle == stick.a || has_both_ends(each.point.particles, stick);
  };
  for (auto found = std::ranges::find_if(topology.embedded, uses_stick);
       found != topology.embedded.end();
       found = std::ranges::find_if(topology.embedded, uses_stick)) {
    const std::array<Index, 4> parents = found->point.particles;
    std::vector<Index> freed;
    std::map<Index, double> total_weight;
    for (const Embedded& each : topology.embedded) {
      if (each.point.particles != parents) continue;
      freed.push_back(each.particle);
      for (std::size_t i = 0; i < 4; ++i) total_weight[parents[i]] += each.point.weights[i];
    }
    double mass = infinity;
    for (const auto& [parent, weight] : total_weight) {
      if (weight > 0) mass = std::min(mass, topology.particles[parent].mass / (2 * weight));
    }
    for (const auto& [parent, weight] : total_weight) {
      topology.particles[parent].mass -= mass * weight;
    }
    for (const Index particle : freed) topology.particles[particle].mass = mass;
    std::erase_if(topology.embedded,
                  [&](const Embedded& each) { return each.point.particles == parents; });

    Object& object = topology.objects[topology.particles[stick.a].object];
    object.broken_frame = !object.triangles.empty() || object.broken_frame;
    std::erase_if(object.triangles, [&](Index face) {
      const Triangle& corners = topology.triangles[face];
      return std::ranges::find_first_of(corners, freed) != corners.end();
    });
  }
}

// A particle to split, and which of its triangles are to leave with the new one.
struct Crack {
  Index particle = no_index;  // none if the sheet cannot part here
  std::vector<Index> triangles;
};

// One triangle further round a particle, going from the link.
struct Sector {
  Index triangle = no_index;
  double angle = 0;  // from the link to its far edge, in right angles
};

// Walks round `centre` from its edge to `start`, until the sheet ends or the one-ring closes. The
// first sector is the link itself.
std::vector<Sector> walk_one_ring(const Topology& topology, const OneRings& one_rings, Index centre,
                                  Index start, Index triangle) {
  const auto edge_to = [&](Index to) {
    return topology.particles[to].rest_position - topology.particles[centre].rest_position;
  };
  std::vector<Sector> sectors(1);
  for (Index from = start; triangle != no_index;) {
    const Index to = third_corner(topology.triangles[triangle], centre, from);
    const double angle = turn_angle(edge_to(from), edge_to(to));
    sectors.push_back({triangle, sectors.back().angle + angle / (std::numbers::pi / 2)});
    if (to == start) break;
    std::vector<Index> next = one_rings.joined_along(centre, to);
    std::erase_if(next, [&](Index each) {
      return std::ranges::find(sectors, each, &Sector::triangle) != sectors.end();
    });
    triangle = next.empty() ? no_index : next.front();
    from = to;
  }
  return sectors;
}

// The cost of ending the piece that leaves after `count` triangles on one side. Running on to an
// open edge is free, which is why a tear grows rather than new ones starting; but it relieves
// nothing if the piece includes the triangles that pull against the link.
double cost_of_side(const std::vector<Sector>& side, std::size_t count) {
  constexpr double behind = 1.5;  // right angles from the link
  const double angle = side[count].angle;
  if (count + 1 == side.size()) return 2 * std::max(0.0, angle - behind);
  const double nothing_behind = side.back().angle < behind - 1e-6 ? 2 : 0;
  return 0.5 + std::abs(angle - 1) + nothing_behind;
}

// Replaces `best` if the sheet tears more easily at `centre`.
void try_end(const Topology& topology, const OneRings& one_rings, Index centre, Index far_end,
             Crack& best, double& min_cost) {
  std::vector<Index> first = one_rings.triangles_on(centre, far_end);
  first.resize(2, no_index);
  const std::vector<Sector> left = walk_one_ring(topology, one_rings, centre, far_end, first[0]);
  const std::vector<Sector> right = walk_one_ring(topology, one_rings, centre, far_end, first[1]);
  for (std::size_t l = 1; l < left.size(); ++l) {
    for (std::size_t r = right.size() > 1 ? 1 : 0; r < right.size(); ++r) {
      const double deviation = std::abs(left[l].angle + right[r].angle - 2);
      const double cost = cost_of_side(left, l) + cost_of_side(right, r) + deviation / 8;
      // Rounding must not break ties.
      if (l + r >= one_rings[centre].triangles.size() || cost > min_cost - 1e-6) continue;
      min_cost = cost;
      best = {.particle = centre};
      for (std::size_t i = 1; i <= l; ++i) best.triangles.push_back(left[i].triangle);
      for (std::size_t i = 1; i <= r; ++i) best.triangles.push_back(right[i].triangle);
    }
  }
}

// Where a sheet gives way when one of its edges is pulled too hard: at one of the link's ends,
// along the edges there that run most nearly across it. The link leaves with the new particle. Only
// the rest shape decides, so that replaying the tear gives the same crack.
Crack find_crack(const Topology& topology, const OneRings& one_rings, const Link& link) {
  Crack best;
  double min_cost = infinity;
  try_end(topology, one_rings, link.a, link.b, best, min_cost);
  try_end(topology, one_rings, link.b, link.a, best, min_cost);
  sort_distinct(best.triangles);
  return best;
}

}  // namespace

Tearer::Tearer(World& world)
    : world_(&world),
      topology_(std::make_shared<Topology>(*world.topology)),
      one_rings_(*topology_) {}

void Tearer::sever(Index object, Index link) {
  const Link ends = topology_->links[link];
  const bool own = topology_->particles[ends.a].object == object;
  if (!own || one_rings_.triangles_on(ends.a, ends.b).empty()) {
    if (record_tear(object, link, false)) remove_link(object, link);
    return;
  }
  const Crack crack = find_crack(*topology_, one_rings_, ends);
  if (crack.particle == no_index) {
    slit(object, link);
    return;
  }
  record_tear(object, link, false);
  const Index copy = split(crack.particle, crack.triangles);
  // The crack may have run into an edge of the sheet, or into another crack.
  for (const Index triangle : crack.triangles) {
    for (const Index corner : Triangle(topology_->triangles[triangle])) {
      if (corner != copy && !one_rings_.triangles_on(corner, crack.particle).empty()) {
        split_non_manifold(corner, copy);
      }
    }
  }
}

void Tearer::slit(Index object, Index link) {
  const Link ends = topology_->links[link];
  if (one_rings_.joined_along(ends.a, ends.b).size() < 2 || !record_tear(object, link, true))
    return;
  duplicate_link(object, link);
  widen_hole(object, distance(topology_->particles[ends.a].rest_position,
                              topology_->particles[ends.b].rest_position));
  for (const Index bend : one_rings_[ends.a].bends) {
    if (has_both_ends(std::span(topology_->bends[bend].particles).first(2), ends)) {
      removed_bends_.push_back(bend);
    }
  }
  split_non_manifold(ends.a);
  split_non_manifold(ends.b);
}

void Tearer::finish() {
  State& state = world_->state;
  sort_distinct(removed_links_);
  sort_distinct(removed_bends_);
  erase_at(topology_->bends, removed_bends_);
  erase_at(topology_->links, removed_links_);
  for (const auto member : State::link_members) erase_at(state.*member, removed_links_);
  for (Object& object : topology_->objects) {
    for (Index& link : object.links) {
      link -= static_cast<Index>(std::ranges::lower_bound(removed_links_, link) -
                                 removed_links_.begin());
    }
  }
  world_->topology = topology_;
}

// Adds to the record of tears, unless the link has gone already.
bool Tearer::record_tear(Index object, Index link, bool lengthwise) {
  const std::vector<Index>& links = topology_->objects[object].links;
  const auto found = std::ranges::lower_bound(links, link);
  if (found == links.end() || *found != link) return false;
  topology_->tears.push_back({object, static_cast<Index>(found - links.begin()), lengthwise});
  return true;
}

void Tearer::remove_link(Index object, Index link) {
  const Link ends = topology_->links[link];
  Object& owner = topology_->objects[object];
  owner.links.erase(std::ranges::lower_bound(owner.links, link));
  removed_links_.push_back(link);
  std::erase(one_rings_[ends.a].links, link);
  std::erase(one_rings_[ends.b].links, link);
  for (const Index bend : one_rings_[ends.a].bends) {
    // A sheet's bends belong to its triangles, whatever sticks may run across them.
    const auto& particles = topology_->bends[bend].particles;
    const bool of_sheet = particles[3] != no_index && !one_rings_[ends.a].triangles.empty();
    if (!of_sheet && has_both_ends(particles, ends)) removed_bends_.push_back(bend);
  }
  topology_->constraints.remove_across(ends.a, ends.b);
  if (std::optional<MouseConstraint>& mouse = world_->state.mouse)
    keep_nearer_end(mouse->grabbed, ends);
  if (!owner.particles.empty()) release_embedded(*topology_, ends);
  if (owner.planar) widen_hole(object, ends.rest_length());
  if (owner.triangles.empty() || is_sheet(*topology_, object)) return;
  // A frame breaks, and the faces on the stick fall out.
  owner.broken_frame = true;
  std::erase_if(owner.triangles,
                [&](Index face) { return has_both_ends(topology_->triangles[face], ends); });
}

// The two sides of a tear of length L open into a circle of area L²/π. In a ring, a hole is a
// width.
void Tearer::widen_hole(Index object, double length) {
  const Object& owner = topology_->objects[object];
  if (owner.chamber == no_index) return;
  double& hole = topology_->chambers[owner.chamber].hole_area;
  if (hole == 0 && !owner.planar) allow_wrinkling(*topology_, owner);
  const double root = std::sqrt(hole) + length * std::numbers::inv_sqrtpi;
  hole = owner.planar ? hole + length : root * root;
  world_->state.escaped_gas.resize(topology_->chambers.size());
}

void replay_tears(World& world, std::span<const Tear> tears) {
  if (tears.empty()) return;
  Tearer tearer(world);
  const std::vector<Object>& objects = tearer.topology().objects;
  for (const auto& [object, index, lengthwise] : tears) {
    if (object >= objects.size() || index >= objects[object].links.size()) continue;
    const Index link = objects[object].links[index];
    lengthwise ? tearer.slit(object, link) : tearer.sever(object, link);
  }
  tearer.finish();
}

std::size_t count_built_particles(const Topology& topology, const Object& object) {
  const auto built = [&](Index i) { return topology.particles[i].split_from == no_index; };
  return std::ranges::partition_point(object.particles, built) - object.particles.begin();
}

}  // namespace taut
