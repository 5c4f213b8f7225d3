#pragma once

#include <span>
#include <vector>

#include "physics/math/graph.hpp"
#include "physics/model/topology.hpp"

namespace taut {

// The links of each colour. This order also keeps a single iteration stable: Gauss–Seidel over a
// cloth row by row accumulates errors until it blows up.
inline CompressedAdjacency colour_links(const Topology& topology, std::span<const Index> links) {
  GreedyColouring colouring(topology.particles.size());
  // Past max_colours a particle's colours only count up, so a hub of n links costs O(n).
  std::vector<Index> next_overflow(topology.particles.size(), GreedyColouring::max_colours);
  std::vector<Index> colours(links.size());
  Index count = 0;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = topology.links[links[i]];
    colours[i] = colouring.add(std::array{link.a, link.b});
    if (colours[i] == GreedyColouring::max_colours) {
      colours[i] = std::max(next_overflow[link.a], next_overflow[link.b]);
      next_overflow[link.a] = next_overflow[link.b] = colours[i] + 1;
    }
    count = std::max(count, colours[i] + 1);
  }
  CompressedAdjacency links_of_colour;
  links_of_colour.build(count, [&](const auto& add) {
    for (std::size_t i = 0; i < links.size(); ++i) add(colours[i], links[i]);
  });
  return links_of_colour;
}

}  // namespace taut
