#pragma once

#include "physics/topology.hpp"

namespace taut {

// A body that is a blend of carriers is no longer one thing once it has lost `stick`, whether that
// joined two of the carriers or two of the particles that they carry. Those become ordinary
// particles, and their faces fall out.
void release_carried(Topology& topology, const Link& stick);

}  // namespace taut
