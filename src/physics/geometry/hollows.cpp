#include "physics/geometry/hollows.hpp"

#include <algorithm>
#include <span>

#include "physics/geometry/mass_properties.hpp"
#include "physics/geometry/posed_shape.hpp"

namespace taut {
namespace {

constexpr int even_planes = 16;
constexpr std::size_t fitted_parts = 8;

// Evenly spaced along an axis, and just outside each of the first parts, so that a rim is found
// exactly however tall the mast is. The first and the last lie outside the shape.
std::vector<double> grid_planes(std::span<const ShapePart> parts, int axis) {
  double low = infinity;
  double high = -infinity;
  std::vector<Aabb> boxes;
  for (const ShapePart& part : parts) {
    boxes.push_back(aabb_of(part.shape, part.pose));
    low = std::min(low, boxes.back().low[axis]);
    high = std::max(high, boxes.back().high[axis]);
  }
  const double margin = 1e-4 * (high - low);
  std::vector<double> planes{low - margin, high + margin};
  for (int i = 0; i < even_planes; ++i)
    planes.push_back(low + (high - low) * (i + 0.5) / even_planes);
  for (const Aabb& box : std::span(boxes).first(std::min(boxes.size(), fitted_parts)))
    planes.insert(planes.end(), {box.low[axis] - margin, box.high[axis] + margin});
  std::ranges::sort(planes);
  const auto coincide = [&](double a, double b) { return b - a < margin / 2; };
  planes.erase(std::ranges::unique(planes, coincide).begin(), planes.end());
  return planes;
}

// The points where three sets of planes meet, with x varying fastest.
struct Grid {
  struct Node {
    bool in_hull = false;
    bool in_solid = false;
    std::array<bool, 3> blocked{};  // on the way to the next along each axis
  };

  explicit Grid(std::span<const ShapePart> parts)
      : planes{grid_planes(parts, 0), grid_planes(parts, 1), grid_planes(parts, 2)},
        strides{1, planes[0].size(), planes[0].size() * planes[1].size()},
        nodes(strides[2] * planes[2].size()) {}

  [[nodiscard]] std::size_t plane_of(std::size_t node, int axis) const {
    return node / strides[axis] % planes[axis].size();
  }
  [[nodiscard]] bool on_border(std::size_t node, int axis) const {
    return plane_of(node, axis) % (planes[axis].size() - 1) == 0;
  }
  [[nodiscard]] Vec3 point(std::size_t node) const {
    return {planes[0][plane_of(node, 0)], planes[1][plane_of(node, 1)],
            planes[2][plane_of(node, 2)]};
  }

  // Each row along x is clipped by the faces' planes. The border is left out, though the hull of a
  // round part may reach it.
  void mark_hull(const Polytope& hull, const Quat& to_grid) {
    std::vector<std::pair<Vec3, double>> faces;
    for (const auto& [a, b, c] : hull.triangles) {
      const Vec3 normal = cross(hull.points[b] - hull.points[a], hull.points[c] - hull.points[a]);
      faces.emplace_back(to_grid * normal, dot(normal, hull.points[a]));
    }
    for (std::size_t row = 0; row < nodes.size(); row += strides[1]) {
      if (on_border(row, 1) || on_border(row, 2)) continue;
      const Vec3 origin = point(row) * Vec3(0, 1, 1);
      double low = -infinity;
      double high = infinity;
      for (const auto& [normal, offset] : faces) {
        const double room = offset - dot(normal, origin);
        if (normal.x > 0) high = std::min(high, room / normal.x);
        if (normal.x < 0) low = std::max(low, room / normal.x);
        if (normal.x == 0 && room < 0) low = infinity;
      }
      for (std::size_t i = 1; i + 1 < planes[0].size(); ++i)
        nodes[row + i].in_hull = low < planes[0][i] && planes[0][i] < high;
    }
  }

  // A ray from each end of a row finds the span that a convex part fills.
  void mark_solid(std::span<const ShapePart> parts, int axis) {
    const std::vector<double>& along = planes[axis];
    const Vec3 direction = Mat3(1)[axis];
    for (std::size_t row = 0; row < nodes.size(); ++row) {
      if (plane_of(row, axis) != 0) continue;
      const Vec3 start = point(row);
      const Vec3 end = start + direction * (along.back() - along.front());
      for (const ShapePart& part : parts) {
        if (length(cross(part.pose.position - start, direction)) > part.radius) continue;
        const auto entry = cast_ray(start, direction, part.shape, part.pose);
        const auto exit = entry ? cast_ray(end, -direction, part.shape, part.pose) : entry;
        if (!entry || !exit) continue;
        const double low = along.front() + entry->distance;
        const double high = along.back() - exit->distance;
        for (std::size_t i = 0; i + 1 < along.size() && along[i] <= high; ++i) {
          Node& node = nodes[row + i * strides[axis]];
          node.in_solid = node.in_solid || along[i] >= low;
          node.blocked[axis] = node.blocked[axis] || along[i + 1] >= low;
        }
      }
    }
  }

  std::array<std::vector<double>, 3> planes;
  std::array<std::size_t, 3> strides;
  std::vector<Node> nodes;
};

}  // namespace

// The grid has the axes of the largest part.
Hollows::Hollows(const Shape& shape, const Polytope& hull) {
  std::vector<ShapePart> parts = shape.compound->parts;
  std::ranges::stable_sort(parts, std::greater{}, &ShapePart::radius);
  axes_ = parts.front().pose.orientation;
  for (ShapePart& part : parts) part.pose = relative_pose({.orientation = axes_}, part.pose);
  Grid grid(parts);
  grid.mark_hull(hull, conjugate(axes_));
  for (int axis = 0; axis < 3; ++axis) grid.mark_solid(parts, axis);

  std::vector<Index> cell_of(grid.nodes.size(), open);
  std::vector<std::size_t> node_of;
  for (std::size_t node = 0; node < grid.nodes.size(); ++node) {
    if (grid.nodes[node].in_solid) cell_of[node] = sealed;
    if (grid.nodes[node].in_solid || !grid.nodes[node].in_hull) continue;
    cell_of[node] = static_cast<Index>(node_of.size());
    node_of.push_back(node);
  }
  for (const std::size_t node : node_of) {
    Cell& cell = cells_.emplace_back(Cell{.centre = grid.point(node)});
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      const std::size_t other =
          side % 2 == 0 ? node - grid.strides[axis] : node + grid.strides[axis];
      const double step = grid.planes[axis][grid.plane_of(other, axis)] - cell.centre[axis];
      cell.neighbours[side] =
          grid.nodes[std::min(node, other)].blocked[axis] ? sealed : cell_of[other];
      cell.steps[side] = static_cast<float>(step);
      cell.size[axis] += std::abs(step) / 2;
    }
  }
}

// A cell counts from when the level is one cell below its centre, so that the lowest hollow has a
// cell as soon as it has a volume.
Hollows::DryPart Hollows::flood(const Vec3& up, double depth, Flooded& flooded) const {
  const Vec3 rising = conjugate(axes_) * up;
  flooded.resize(cells_.size());
  submerged_.resize(cells_.size());
  for (Index i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[i];
    submerged_[i] =
        std::clamp((depth - dot(cell.centre, rising)) / dot(abs(rising), cell.size) + 1, 0.0, 1.0);
    if (submerged_[i] == 0) flooded[i] = 0;
  }
  const auto is_dry = [&](Index i) { return flooded[i] == 0 && submerged_[i] > 0; };
  // Water comes from a neighbour that is under the level, or well below the cell.
  const auto flood_from = [&](Index i, int side) {
    const Cell& cell = cells_[i];
    const double rise = cell.steps[side] * rising[side / 2];
    if (dot(cell.centre, rising) + rise >= depth && rise > -std::abs(cell.steps[side]) / 4) return;
    flooded[i] = 1;
    stack_.push_back(i);
  };
  for (Index i = 0; i < cells_.size(); ++i) {
    for (int side = 0; side < 6 && is_dry(i); ++side) {
      const Index other = cells_[i].neighbours[side];
      if (other == open || (other != sealed && flooded[other] != 0)) flood_from(i, side);
    }
  }
  while (!stack_.empty()) {
    const Cell& cell = cells_[stack_.back()];
    stack_.pop_back();
    for (int side = 0; side < 6; ++side) {
      const Index other = cell.neighbours[side];
      if (other < cells_.size() && is_dry(other)) flood_from(other, side ^ 1);
    }
  }

  Moments all;
  Moments dry;
  for (Index i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[i];
    const double volume = submerged_[i] * cell.size.x * cell.size.y * cell.size.z;
    if (volume == 0) continue;
    all.add(volume, cell.centre);
    if (flooded[i] == 0) dry.add(volume, cell.centre);
  }
  if (dry.mass == 0) return {};
  return {.fraction = dry.mass / all.mass, .shift = axes_ * (dry.centre() - all.centre())};
}

}  // namespace taut
