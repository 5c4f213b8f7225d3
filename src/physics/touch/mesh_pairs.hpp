#pragma once

#include <vector>

#include "physics/collision/triangle_mesh.hpp"
#include "physics/touch/body_pairs.hpp"

namespace taut {

// Particles, edges and triangles against a collider. Its triangles may be concave together, so a
// particle has a pair for each one near it, whose number is the pair's `part`. The collider's
// creases and points serve as ribs and tips.
struct MeshSearch {
  const Topology& topology;
  const Parts& parts;
  std::span<const Path> paths;
  const Solid& solid;
  Index body = 0;
  Vec3 travel{0};     // of the collider
  double margin = 0;  // m that it may stray

  // Appends the pairs of one particle to `pairs`. Appends to `features` its edges and triangles
  // that may lie on a rib or a tip: a count of particles, the feature, and the rib or tip.
  void find(Index particle, std::vector<BodyPair>& pairs,
            std::vector<std::array<Index, 3>>& features) const;
};

// From a pair's part of a collider to a point that is about to move by `move`, and that rests
// `rest` off a surface. None if it stays clear, or if it is for another part to stop it.
std::optional<Gap> gap_to_mesh(const BodyPair& pair, const Solid& solid, const Vec3& point,
                               const Vec3& move, double rest);

}  // namespace taut
