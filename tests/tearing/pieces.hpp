#pragma once

#include "physics/fracture/tearer.hpp"
#include "physics/math/graph.hpp"

namespace taut::test {

// The groups of particles that links hold together.
inline std::size_t count_pieces(const World& world) {
  const Topology& topology = *world.topology;
  DisjointSets pieces(topology.particles.size());
  for (const Link& link : topology.links) pieces.join(link.a, link.b);
  std::size_t count = 0;
  for (Index i = 0; i < topology.particles.size(); ++i) count += pieces.find(i) == i ? 1 : 0;
  return count;
}

// Between two points of the xy plane, seen along -z.
inline Slice stroke(double x0, double y0, double x1, double y1) {
  return {{Vec3(x0, y0, 10), Vec3(x1, y1, 10)}, {Vec3(0, 0, -1), Vec3(0, 0, -1)}};
}

}  // namespace taut::test
