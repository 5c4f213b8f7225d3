#pragma once

#include <span>
#include <vector>

#include "physics/topology.hpp"

namespace taut {

// Links that follow one another nearly straight, as they were built: a row, a column or a diagonal
// of a cloth, or the like in any other mesh. No particle is on it twice.
struct Line {
  std::vector<Index> particles;
  std::vector<Index> links;  // links[i] joins particles[i] and particles[i + 1], either way round
};

struct LinePlan {
  std::vector<std::vector<Line>> colours;  // no two lines of a colour share a particle
  std::vector<Index> loose;                // the links that are in no line, in increasing order
};

// `links` must be in increasing order.
LinePlan find_lines(const Topology& topology, std::span<const Index> links);

}  // namespace taut
