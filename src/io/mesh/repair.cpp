// Makes a mesh fit to simulate: welding, triangulation, removal of bad triangles, and winding.
#include "io/mesh/raw_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/ext/vector_uint3_sized.hpp>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "io/errors.hpp"

namespace taut {
namespace {

using Facet = std::array<FaceCorner, 3>;

std::uint64_t edge_key(Index a, Index b) {
  return a < b ? std::uint64_t{a} << 32U | b : std::uint64_t{b} << 32U | a;
}

// Exporters split a vertex wherever its normal or texture coordinates differ between faces. Unless
// those vertices are merged, the simulated mesh is not connected across the seams.

// A spatial hash whose cells are a few tolerances wide, so that a search seldom needs two.
class PointGrid {
 public:
  PointGrid(std::span<const Vec3> points, const Vec3& origin, double tolerance)
      : points_(points), origin_(origin), tolerance_(tolerance) {}

  // Returns the first stored point within the tolerance. If there is none, stores this one.
  Index find_or_add(Index point) {
    const Vec3& at = points_[point];
    const glm::u64vec3 low = cell_of(at - tolerance_);
    const glm::u64vec3 high = cell_of(at + tolerance_);
    Index found = point;
    for (std::uint64_t x = low.x; x <= high.x; ++x) {
      for (std::uint64_t y = low.y; y <= high.y; ++y) {
        for (std::uint64_t z = low.z; z <= high.z; ++z) {
          for (auto [each, end] = cells_.equal_range(key_of({x, y, z})); each != end; ++each) {
            if (distance(points_[each->second], at) <= tolerance_) {
              found = std::min(found, each->second);
            }
          }
        }
      }
    }
    if (found == point) cells_.emplace(key_of(cell_of(at)), point);
    return found;
  }

 private:
  [[nodiscard]] glm::u64vec3 cell_of(const Vec3& at) const {
    return {max((at - origin_) / (8 * tolerance_) + 0.5, 0.0)};
  }
  static std::uint64_t key_of(const glm::u64vec3& cell) {
    return cell.x << 42U ^ cell.y << 21U ^ cell.z;
  }

  std::span<const Vec3> points_;
  Vec3 origin_;
  double tolerance_;
  std::unordered_multimap<std::uint64_t, Index> cells_;
};

// Makes each corner refer to the first point that lies within `tolerance` of its own.
// Returns how many points were merged into others.
std::size_t weld(RawModel& raw, const Aabb& bounds, double tolerance) {
  std::vector<Index> merged_into(raw.points.size(), no_index);
  for (const FaceCorner& corner : raw.corners) merged_into[corner.point] = corner.point;
  PointGrid grid(raw.points, bounds.low, tolerance);
  std::size_t welded = 0;
  for (Index i = 0; i < merged_into.size(); ++i) {
    if (merged_into[i] == no_index) continue;
    merged_into[i] = grid.find_or_add(i);
    if (merged_into[i] != i) ++welded;
  }
  for (FaceCorner& corner : raw.corners) corner.point = merged_into[corner.point];
  return welded;
}

// Ear clipping. An ear is a convex corner whose triangle contains no other corner. Every simple
// polygon has one, and removing it leaves a simple polygon.

class EarClipper {
 public:
  EarClipper(std::span<const FaceCorner> face, std::span<const Vec3> points)
      : corners_(face.begin(), face.end()), points_(points) {
    // Twice the vector area, which also gives a normal for a face that is not quite planar.
    for (std::size_t i = 2; i < face.size(); ++i)
      normal_ += cross(at(i - 1) - at(0), at(i) - at(0));
    epsilon_ = 1e-9 * length_squared(normal_);
    for (std::size_t i = 0; i < face.size(); ++i) {
      const double area = signed_area(at(i + face.size() - 1), at(i), at(i + 1));
      if (area <= epsilon_) reflex_.push_back(face[i].point);
      concave_ = concave_ || area < -epsilon_;
    }
  }

  [[nodiscard]] bool concave() const { return concave_; }

  void clip_ears(std::vector<Facet>& facets) {
    // The shorter diagonal of a quadrilateral gives the better-shaped triangles.
    const bool other_diagonal =
        corners_.size() == 4 && distance(at(1), at(3)) < 0.999 * distance(at(0), at(2));
    std::size_t ear = other_diagonal ? 0 : 1;
    for (std::size_t misses = 0; corners_.size() > 3; ear = (ear + 1) % corners_.size()) {
      // A self-intersecting face may have no ear, and is then cut anywhere.
      if (misses < corners_.size() && !is_ear(ear)) {
        ++misses;
        continue;
      }
      facets.push_back({corner(ear + corners_.size() - 1), corner(ear), corner(ear + 1)});
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(ear));
      if (misses < corners_.size()) misses = 0;
    }
    facets.push_back({corners_[0], corners_[1], corners_[2]});
  }

 private:
  [[nodiscard]] const FaceCorner& corner(std::size_t i) const {
    return corners_[i % corners_.size()];
  }
  [[nodiscard]] const Vec3& at(std::size_t i) const { return points_[corner(i).point]; }
  [[nodiscard]] double signed_area(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return dot(cross(b - a, c - a), normal_);
  }

  [[nodiscard]] bool is_ear(std::size_t ear) const {
    const Vec3& a = at(ear + corners_.size() - 1);
    const Vec3& b = at(ear);
    const Vec3& c = at(ear + 1);
    return signed_area(a, b, c) > epsilon_ && std::ranges::none_of(reflex_, [&](Index vertex) {
             const Vec3& p = points_[vertex];
             return p != a && p != b && p != c && signed_area(a, b, p) >= -epsilon_ &&
                    signed_area(b, c, p) >= -epsilon_ && signed_area(c, a, p) >= -epsilon_;
           });
  }

  std::vector<FaceCorner> corners_;
  std::span<const Vec3> points_;
  std::vector<Index> reflex_;  // reflex or collinear corners: only they can lie inside an ear
  Vec3 normal_{0};
  double epsilon_ = 0;  // a smaller signed area counts as zero
  bool concave_ = false;
};

// Two triangles with the same winding traverse their shared edge in opposite directions. That fixes
// the winding of a connected component up to a sign, which is chosen to make its volume positive.

// Half-edge k of triangle t, from its corner k to the next, has the number 3t + k.
struct HalfEdges {
  std::vector<Index> twin;       // the other half-edge of the same edge, or no_index
  std::size_t boundary = 0;      // edges with one triangle
  std::size_t non_manifold = 0;  // edges with more than two
};

HalfEdges pair_half_edges(const std::vector<Facet>& facets) {
  std::vector<std::pair<std::uint64_t, Index>> sorted(3 * facets.size());
  for (Index edge = 0; edge < sorted.size(); ++edge) {
    const Facet& facet = facets[edge / 3];
    sorted[edge] = {edge_key(facet[edge % 3].point, facet[(edge + 1) % 3].point), edge};
  }
  std::ranges::sort(sorted);
  HalfEdges edges{.twin = std::vector<Index>(sorted.size(), no_index)};
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].first == sorted[first].first) ++end;
    if (end - first == 2) {
      edges.twin[sorted[first].second] = sorted[first + 1].second;
      edges.twin[sorted[first + 1].second] = sorted[first].second;
    } else {
      ++(end - first == 1 ? edges.boundary : edges.non_manifold);
    }
  }
  return edges;
}

struct Component {
  std::vector<Index> triangles;
  bool closed = true;
  bool non_orientable = false;  // as a Möbius strip is
};

// Finds the component of `start` breadth first, and the sign of each of its triangles: 1 to keep
// its winding, and -1 to flip it. The sign is 0 until a triangle is reached.
Component flood_fill(Index start, const std::vector<Facet>& facets, const HalfEdges& edges,
                     std::vector<int>& signs) {
  const auto start_of = [&](Index edge) { return facets[edge / 3][edge % 3].point; };
  Component component{.triangles = {start}};
  signs[start] = 1;
  for (std::size_t i = 0; i < component.triangles.size(); ++i) {
    const Index triangle = component.triangles[i];
    for (Index edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      const Index other = edges.twin[edge];
      if (other == no_index) {
        component.closed = false;
        continue;
      }
      const bool agree = start_of(edge) != start_of(other);
      const int wanted = agree ? signs[triangle] : -signs[triangle];
      if (signs[other / 3] == 0) {
        signs[other / 3] = wanted;
        component.triangles.push_back(other / 3);
      }
      component.non_orientable = component.non_orientable || signs[other / 3] != wanted;
    }
  }
  return component;
}

// An open component has no volume, so it keeps the winding of most of its triangles.
bool faces_inward(const Component& component, const std::vector<Facet>& facets,
                  std::span<const Vec3> points, const std::vector<int>& signs) {
  const Vec3& origin = points[facets[component.triangles.front()][0].point];
  double sum = 0;
  for (const Index triangle : component.triangles) {
    const auto at = [&](int k) { return points[facets[triangle][k].point] - origin; };
    const double term = component.closed ? dot(at(0), cross(at(1), at(2))) : 1;
    sum += signs[triangle] * term;
  }
  return sum < 0;
}

struct Winding {
  std::size_t flipped = 0;        // triangles
  std::string not_closed_reason;  // as in Model
};

// Flips triangles until neighbours agree, and closed components face outward.
Winding fix_winding(std::vector<Facet>& facets, std::span<const Vec3> points) {
  const HalfEdges edges = pair_half_edges(facets);
  std::vector<int> signs(facets.size());
  Winding winding;
  for (Index start = 0; start < facets.size(); ++start) {
    if (signs[start] != 0) continue;
    const Component component = flood_fill(start, facets, edges, signs);
    if (component.non_orientable) winding.not_closed_reason = "it has only one side";
    if (!faces_inward(component, facets, points, signs)) continue;
    for (const Index triangle : component.triangles) signs[triangle] *= -1;
  }
  for (Index i = 0; i < facets.size(); ++i) {
    if (signs[i] != -1) continue;
    std::swap(facets[i][1], facets[i][2]);
    ++winding.flipped;
  }
  if (edges.non_manifold > 0) {
    winding.not_closed_reason =
        pluralize(edges.non_manifold, "edge has", "edges have") + " more than two faces";
  }
  if (edges.boundary > 0) {
    winding.not_closed_reason =
        pluralize(edges.boundary, "edge has", "edges have") + " a face on one side only";
  }
  return winding;
}

// Points closer than this fraction of the model's size are merged. Files hold about seven digits.
constexpr double relative_weld_tolerance = 1e-6;

Aabb bounds_in_use(const RawModel& raw, const std::string& source) {
  Aabb bounds{.low = Vec3(infinity), .high = Vec3(-infinity)};
  for (const FaceCorner& corner : raw.corners) {
    const Vec3& point = raw.points[corner.point];
    if (!(length(point) <= 1e12)) {
      throw InputError(
          fmt::format("{}: vertex {} is not within 10¹² of the origin", source, corner.point + 1));
    }
    bounds = merged(bounds, {point, point});
  }
  return bounds;
}

struct Counts {
  std::size_t polygons = 0;
  std::size_t concave = 0;
  std::size_t degenerate = 0;
};

std::vector<Facet> split_faces(const RawModel& raw, Counts& counts) {
  const auto same = [](const FaceCorner& a, const FaceCorner& b) { return a.point == b.point; };
  std::vector<Facet> facets;
  std::vector<FaceCorner> face;
  auto next = raw.corners.begin();
  for (const Index size : raw.face_sizes) {
    face.assign(next, next + size);
    next += size;
    face.erase(std::ranges::unique(face, same).begin(), face.end());
    if (face.size() > 1 && same(face.front(), face.back())) face.pop_back();
    if (face.size() < 3) {
      ++counts.degenerate;
    } else if (face.size() == 3) {
      facets.push_back({face[0], face[1], face[2]});
    } else {
      EarClipper clipper(face, raw.points);
      clipper.clip_ears(facets);
      ++counts.polygons;
      if (clipper.concave()) ++counts.concave;
    }
  }
  return facets;
}

// If a triangle is no higher than the tolerance, the corner opposite its longest side.
std::optional<std::size_t> flat_corner(const Facet& facet, std::span<const Vec3> points,
                                       double tolerance) {
  const auto side = [&](std::size_t k) {
    return points[facet[(k + 2) % 3].point] - points[facet[(k + 1) % 3].point];
  };
  std::size_t corner = 0;
  for (const std::size_t k : {1U, 2U}) {
    if (length_squared(side(k)) > length_squared(side(corner))) corner = k;
  }
  const bool flat = length(cross(side(0), side(1))) <= tolerance / 2 * length(side(corner));
  return flat ? std::optional(corner) : std::nullopt;
}

// A triangle with collinear corners often closes a T-junction between a long edge and two short
// ones. Dropping it would leave a crack, so the triangle on the long edge is split at the middle
// corner.
std::size_t drop_slivers(std::vector<Facet>& facets, std::span<const Vec3> points,
                         double tolerance) {
  std::unordered_map<std::uint64_t, Index> middles;  // by the long edge
  const std::size_t dropped = std::erase_if(facets, [&](const Facet& facet) {
    const std::optional<std::size_t> k = flat_corner(facet, points, tolerance);
    if (!k) return false;
    const Index from = facet[(*k + 1) % 3].point;
    const Index to = facet[(*k + 2) % 3].point;
    const Index middle = facet[*k].point;
    if (middle != from && middle != to) middles.emplace(edge_key(from, to), middle);
    return true;
  });
  for (std::size_t side = 0; !middles.empty() && side < 3 * facets.size(); ++side) {
    const Facet facet = facets[side / 3];
    const FaceCorner& from = facet[side % 3];
    const FaceCorner& to = facet[(side + 1) % 3];
    const FaceCorner& apex = facet[(side + 2) % 3];
    const auto split = middles.extract(edge_key(from.point, to.point));
    if (split.empty() || split.mapped() == apex.point) continue;
    const double t = distance(points[from.point], points[split.mapped()]) /
                     distance(points[from.point], points[to.point]);
    const FaceCorner middle{.point = split.mapped(),
                            .uv = mix(from.uv, to.uv, static_cast<float>(t))};
    facets[side / 3] = {from, middle, apex};
    facets.push_back({middle, to, apex});
    side = side / 3 * 3 - 1;  // its new sides may need splitting too
  }
  return dropped;
}

// Exporters often duplicate a triangle to make it two-sided.
std::size_t drop_duplicates(std::vector<Facet>& facets) {
  std::vector<std::array<Index, 4>> sorted(facets.size());  // its points in order, and its number
  for (Index i = 0; i < facets.size(); ++i) {
    sorted[i] = {facets[i][0].point, facets[i][1].point, facets[i][2].point, i};
    std::sort(sorted[i].begin(), sorted[i].begin() + 3);
  }
  std::ranges::sort(sorted);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (std::equal(sorted[i].begin(), sorted[i].begin() + 3, sorted[i - 1].begin())) {
      facets[sorted[i][3]][0].point = no_index;
    }
  }
  return std::erase_if(facets, [](const Facet& facet) { return facet[0].point == no_index; });
}

// Keeps the points that are in use.
void compact(const RawModel& raw, const std::vector<Facet>& facets, Model& model) {
  std::vector<Index> renumbered(raw.points.size(), no_index);
  for (const Facet& facet : facets) {
    for (const FaceCorner& corner : facet) renumbered[corner.point] = 0;
  }
  model.bounds = {.low = Vec3(infinity), .high = Vec3(-infinity)};
  for (Index i = 0; i < raw.points.size(); ++i) {
    if (renumbered[i] == no_index) continue;
    renumbered[i] = static_cast<Index>(model.points.size());
    const Vec3& point = model.points.emplace_back(raw.points[i]);
    model.bounds = merged(model.bounds, {point, point});
  }
  for (const auto& [a, b, c] : facets) {
    model.triangles.push_back({renumbered[a.point], renumbered[b.point], renumbered[c.point]});
    if (raw.has_uvs) model.uvs.insert(model.uvs.end(), {a.uv, b.uv, c.uv});
  }
}

}  // namespace

Model repair_mesh(RawModel raw, const std::string& source) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}{}{}", source, cause, raw.notes.empty() ? "" : "; ",
                                  fmt::join(raw.notes, "; ")));
  };
  if (raw.corners.empty()) throw refusal("it has no faces");
  const Aabb bounds = bounds_in_use(raw, source);
  const double tolerance =
      std::max(relative_weld_tolerance * distance(bounds.low, bounds.high), 1e-30);
  const std::size_t welded = weld(raw, bounds, tolerance);
  Counts counts;
  std::vector<Facet> facets = split_faces(raw, counts);
  counts.degenerate += drop_slivers(facets, raw.points, tolerance);
  const std::size_t duplicates = drop_duplicates(facets);
  if (facets.empty()) throw refusal("none of its faces has any area");
  const Winding winding = fix_winding(facets, raw.points);

  Model model{.not_closed_reason = winding.not_closed_reason};
  compact(raw, facets, model);
  const auto note = [&](std::string_view verb, std::size_t count, std::string_view one,
                        std::string_view many, std::string_view rest = "") {
    if (count > 0)
      model.notes.push_back(fmt::format("{} {}{}", verb, pluralize(count, one, many), rest));
  };
  note("welded", welded, "vertex", "vertices", " at seams");
  note("split", counts.polygons, "face", "faces",
       counts.concave > 0 ? fmt::format(" into triangles, {} of them concave", counts.concave)
                          : " into triangles");
  note("dropped", counts.degenerate, "face", "faces", " with no area");
  note("dropped", duplicates, "repeated triangle", "repeated triangles");
  note("flipped", winding.flipped, "triangle", "triangles");
  note("dropped", raw.points.size() - welded - model.points.size(), "unused vertex",
       "unused vertices");
  model.notes.insert(model.notes.end(), raw.notes.begin(), raw.notes.end());
  return model;
}

}  // namespace taut
