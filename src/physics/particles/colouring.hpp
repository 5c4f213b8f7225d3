#pragma once

#include <span>
#include <vector>

#include "physics/topology.hpp"

namespace taut {

// Links sorted into colours, so that no two of a colour share a particle. The links of a colour can
// be solved in any order, or all at once, with the same result. The order is also what keeps a
// single pass stable: sweeping a cloth row by row carries errors along until it explodes.
struct Colouring {
  std::vector<Index> links;
  std::vector<Index> starts;  // colour c is links[starts[c]] up to links[starts[c + 1]]

  [[nodiscard]] std::size_t colours() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const Index> colour(std::size_t c) const {
    return std::span(links).subspan(starts[c], starts[c + 1] - starts[c]);
  }
};

Colouring colour_links(const Topology& topology, std::span<const Index> links);

}  // namespace taut
