#include <algorithm>

#include "io/mesh/mending.hpp"

// Two triangles that are wound alike run along their common edge in opposite directions. That
// settles each piece of a surface but for one choice, which the sign of its volume makes.

namespace taut {
namespace {

// Side k of triangle t, from its corner k to the next, has the number 3t + k.
struct Sides {
  std::vector<Index> across;  // for each side, the one other on the same edge; or no_index
  std::size_t rim = 0;        // edges with one triangle
  std::size_t crowded = 0;    // edges with more than two
};

Sides pair_sides(const std::vector<Facet>& facets) {
  std::vector<std::pair<std::uint64_t, Index>> sorted(3 * facets.size());
  for (Index side = 0; side < sorted.size(); ++side) {
    const Facet& facet = facets[side / 3];
    sorted[side] = {edge_key(facet[side % 3].point, facet[(side + 1) % 3].point), side};
  }
  std::ranges::sort(sorted);
  Sides sides{.across = std::vector<Index>(sorted.size(), no_index)};
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].first == sorted[first].first) ++end;
    if (end - first == 2) {
      sides.across[sorted[first].second] = sorted[first + 1].second;
      sides.across[sorted[first + 1].second] = sorted[first].second;
    } else {
      ++(end - first == 1 ? sides.rim : sides.crowded);
    }
  }
  return sides;
}

enum class Turn : std::uint8_t { unknown, keep, over };

Turn opposite(Turn turn) {
  return turn == Turn::keep ? Turn::over : Turn::keep;
}

struct Piece {
  std::vector<Index> triangles;
  bool closed = true;
  bool one_sided = false;  // as a Möbius strip is
};

// Spreads from one triangle to all that it is joined to.
Piece flood(Index start, const std::vector<Facet>& facets, const Sides& sides,
            std::vector<Turn>& turns) {
  const auto start_of = [&](Index side) { return facets[side / 3][side % 3].point; };
  Piece piece{.triangles = {start}};
  turns[start] = Turn::keep;
  for (std::size_t i = 0; i < piece.triangles.size(); ++i) {
    const Index triangle = piece.triangles[i];
    for (Index side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      const Index other = sides.across[side];
      if (other == no_index) {
        piece.closed = false;
        continue;
      }
      const bool agree = start_of(side) != start_of(other);
      const Turn wanted = agree ? turns[triangle] : opposite(turns[triangle]);
      if (turns[other / 3] == Turn::unknown) {
        turns[other / 3] = wanted;
        piece.triangles.push_back(other / 3);
      }
      piece.one_sided = piece.one_sided || turns[other / 3] != wanted;
    }
  }
  return piece;
}

// An open piece has no outside, so there the greater number of triangles has its way.
bool faces_inward(const Piece& piece, const std::vector<Facet>& facets,
                  std::span<const Vec3> points, const std::vector<Turn>& turns) {
  const Vec3& origin = points[facets[piece.triangles.front()][0].point];
  double sum = 0;
  for (const Index triangle : piece.triangles) {
    const auto at = [&](int k) { return points[facets[triangle][k].point] - origin; };
    const double vote = piece.closed ? dot(at(0), cross(at(1), at(2))) : 1;
    sum += turns[triangle] == Turn::keep ? vote : -vote;
  }
  return sum < 0;
}

}  // namespace

Winding mend_winding(std::vector<Facet>& facets, std::span<const Vec3> points) {
  const Sides sides = pair_sides(facets);
  std::vector<Turn> turns(facets.size(), Turn::unknown);
  Winding winding;
  for (Index start = 0; start < facets.size(); ++start) {
    if (turns[start] != Turn::unknown) continue;
    const Piece piece = flood(start, facets, sides, turns);
    if (piece.one_sided) winding.opening = "it has only one side";
    if (!faces_inward(piece, facets, points, turns)) continue;
    for (const Index triangle : piece.triangles) turns[triangle] = opposite(turns[triangle]);
  }
  for (Index i = 0; i < facets.size(); ++i) {
    if (turns[i] != Turn::over) continue;
    std::swap(facets[i][1], facets[i][2]);
    ++winding.turned;
  }
  if (sides.crowded > 0) {
    winding.opening = counted(sides.crowded, "edge has", "edges have") + " more than two faces";
  }
  if (sides.rim > 0) {
    winding.opening = counted(sides.rim, "edge has", "edges have") + " a face on one side only";
  }
  return winding;
}

}  // namespace taut
