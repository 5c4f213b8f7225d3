#include "physics/tearing/fans.hpp"

#include <algorithm>
#include <iterator>

namespace taut {

bool has_no_rim(const Topology& topology, const Object& object) {
  const auto shared = [&](Index a, Index b) {
    return 1 < std::ranges::count_if(object.triangles, [&](Index other) {
             const Triangle& corners = topology.triangles[other];
             return std::ranges::count(corners, a) > 0 && std::ranges::count(corners, b) > 0;
           });
  };
  return std::ranges::all_of(object.triangles, [&](Index triangle) {
    const auto [a, b, c] = topology.triangles[triangle];
    return shared(a, b) && shared(b, c) && shared(c, a);
  });
}

bool is_sheet(const Topology& topology, Index object) {
  const Object& parts = topology.objects[object];
  if (parts.triangles.size() < 2 || parts.broken_frame) return false;
  if (parts.chamber != no_index) return true;
  const auto own = [&](const Carried& carried) {
    return topology.particles[carried.particle].object == object;
  };
  // By Euler's formula, a closed surface on n points has 2n - 4 triangles.
  constexpr std::size_t most_corners_of_a_frame = 20;
  const bool frame =
      parts.particles.size() <= most_corners_of_a_frame &&
      (parts.triangles.size() + 4 >= 2 * parts.particles.size() || has_no_rim(topology, parts));
  return !frame && std::ranges::none_of(topology.carried, own);
}

Fans::Fans(const Topology& topology) : topology_(&topology), fans_(topology.particles.size()) {
  constexpr std::size_t usual = 6;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (!is_sheet(topology, i)) continue;
    const Object& sheet = topology.objects[i];
    for (const Index particle : sheet.particles) {
      fans_[particle].triangles.reserve(usual);
      fans_[particle].links.reserve(usual);
    }
    for (const Index triangle : sheet.triangles) {
      for (const Index corner : topology.triangles[triangle]) {
        fans_[corner].triangles.push_back(triangle);
      }
    }
    for (const Index link : sheet.links) {
      fans_[topology.links[link].a].links.push_back(link);
      fans_[topology.links[link].b].links.push_back(link);
    }
  }
  for (Index i = 0; i < topology.bends.size(); ++i) {
    for (const Index particle : topology.bends[i].particles) {
      if (particle == no_index) continue;
      fans_[particle].bends.reserve(2 * usual);
      fans_[particle].bends.push_back(i);
    }
  }
}

std::vector<Index> Fans::triangles_on(Index a, Index b) const {
  std::vector<Index> found;
  std::ranges::copy_if(fans_[a].triangles, std::back_inserter(found),
                       [&](Index each) { return has_corner(topology_->triangles[each], b); });
  return found;
}

std::vector<Index> Fans::links_between(Index a, Index b) const {
  std::vector<Index> found;
  std::ranges::copy_if(fans_[a].links, std::back_inserter(found),
                       [&](Index each) { return other_end(topology_->links[each], a) == b; });
  return found;
}

std::vector<Index> Fans::joined_along(Index a, Index b) const {
  return links_between(a, b).size() > 1 ? std::vector<Index>() : triangles_on(a, b);
}

std::vector<std::vector<Index>> Fans::pieces_at(Index particle) const {
  std::vector<std::vector<Index>> pieces;
  std::vector<Index> left = fans_[particle].triangles;
  while (!left.empty()) {
    std::vector<Index> piece{left.front()};
    left.erase(left.begin());
    for (std::size_t i = 0; i < piece.size(); ++i) {
      for (const Index corner : topology_->triangles[piece[i]]) {
        if (corner == particle) continue;
        for (const Index next : joined_along(particle, corner)) {
          if (std::erase(left, next) > 0) piece.push_back(next);
        }
      }
    }
    std::ranges::sort(piece);
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace taut
