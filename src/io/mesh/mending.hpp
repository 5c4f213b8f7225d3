#pragma once

#include <span>

#include "io/mesh/model.hpp"

namespace taut {

// The steps of mend().

using Facet = std::array<FaceCorner, 3>;

// Makes each corner name the first point that lies within `tolerance` of its own.
// Returns how many points that leaves out of use.
std::size_t weld(RawModel& raw, const Bounds& bounds, double tolerance);

// Appends the triangles of a face of three or more corners. Returns whether it is concave.
bool triangulate(std::span<const FaceCorner> face, std::span<const Vec3> points,
                 std::vector<Facet>& facets);

struct Winding {
  std::size_t turned = 0;  // triangles
  std::string opening;     // as in Model
};

// Turns triangles over until neighbours agree, and closed pieces face outward.
Winding mend_winding(std::vector<Facet>& facets, std::span<const Vec3> points);

inline std::uint64_t edge_key(Index a, Index b) {
  return a < b ? std::uint64_t{a} << 32U | b : std::uint64_t{b} << 32U | a;
}

}  // namespace taut
