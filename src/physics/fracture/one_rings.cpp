#include "physics/fracture/one_rings.hpp"

#include <algorithm>
#include <iterator>

namespace taut {

bool is_closed_hull(const Topology& topology, const Object& object) {
  // By Euler's formula, a closed surface on n points has 2n - 4 triangles.
  if (object.triangles.size() + 4 >= 2 * object.particles.size()) return true;
  const auto all = [&](Index /*particle*/) { return std::span(object.triangles); };
  return closure_of(topology.triangles, object.triangles, all).borderless;
}

bool is_sheet(const Topology& topology, Index object) {
  const Object& owner = topology.objects[object];
  if (owner.triangles.size() < 2 || owner.broken_frame || owner.continuum) return false;
  if (owner.chamber != no_index) return true;
  const auto own = [&](const Embedded& embedded) {
    return topology.particles[embedded.particle].object == object;
  };
  constexpr std::size_t max_frame_corners = 20;
  const bool frame = owner.particles.size() <= max_frame_corners && is_closed_hull(topology, owner);
  return !frame && std::ranges::none_of(topology.embedded, own);
}

OneRings::OneRings(const Topology& topology)
    : topology_(&topology), one_rings_(topology.particles.size()) {
  constexpr std::size_t typical_valence = 6;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (!is_sheet(topology, i)) continue;
    const Object& sheet = topology.objects[i];
    for (const Index particle : sheet.particles) {
      one_rings_[particle].triangles.reserve(typical_valence);
      one_rings_[particle].links.reserve(typical_valence);
    }
    for (const Index triangle : sheet.triangles) {
      for (const Index corner : topology.triangles[triangle]) {
        one_rings_[corner].triangles.push_back(triangle);
      }
    }
    for (const Index link : sheet.links) {
      one_rings_[topology.links[link].a].links.push_back(link);
      one_rings_[topology.links[link].b].links.push_back(link);
    }
  }
  for (Index i = 0; i < topology.bends.size(); ++i) {
    for (const Index particle : topology.bends[i].particles) {
      if (particle == no_index) continue;
      one_rings_[particle].bends.reserve(2 * typical_valence);
      one_rings_[particle].bends.push_back(i);
    }
  }
}

std::vector<Index> OneRings::triangles_on(Index a, Index b) const {
  std::vector<Index> found;
  std::ranges::copy_if(one_rings_[a].triangles, std::back_inserter(found),
                       [&](Index each) { return has_corner(topology_->triangles[each], b); });
  return found;
}

std::vector<Index> OneRings::links_between(Index a, Index b) const {
  std::vector<Index> found;
  std::ranges::copy_if(one_rings_[a].links, std::back_inserter(found),
                       [&](Index each) { return other_end(topology_->links[each], a) == b; });
  return found;
}

std::vector<Index> OneRings::joined_along(Index a, Index b) const {
  return links_between(a, b).size() > 1 ? std::vector<Index>() : triangles_on(a, b);
}

std::vector<std::vector<Index>> OneRings::components_at(Index particle) const {
  std::vector<std::vector<Index>> components;
  std::vector<Index> remaining = one_rings_[particle].triangles;
  while (!remaining.empty()) {
    std::vector<Index> component{remaining.front()};
    remaining.erase(remaining.begin());
    for (std::size_t i = 0; i < component.size(); ++i) {
      for (const Index corner : topology_->triangles[component[i]]) {
        if (corner == particle) continue;
        for (const Index next : joined_along(particle, corner)) {
          if (std::erase(remaining, next) > 0) component.push_back(next);
        }
      }
    }
    std::ranges::sort(component);
    components.push_back(std::move(component));
  }
  return components;
}

}  // namespace taut
