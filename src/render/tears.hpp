#pragma once

#include <vector>

#include "physics/topology.hpp"

namespace taut {

// For each particle, the mass that it and its kin had before tears shared it out among them.
std::vector<double> whole_masses(const Topology& topology);

// The links along the tears of a sheet.
std::vector<Index> find_lips(const Topology& topology, const Object& sheet);

}  // namespace taut
