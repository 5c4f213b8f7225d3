#include "physics/geometry/hex_mesh.hpp"

#include <glm/matrix.hpp>

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

// A face of a cell, anticlockwise from outside.
void add_cell_face(const HexMesh::Cell& cell, unsigned axis, bool is_high, HexMesh& mesh) {
  const unsigned first = is_high ? 1U << axis : 0;
  const unsigned u = 1U << (axis + (is_high ? 1 : 2)) % 3;
  const unsigned v = 1U << (axis + (is_high ? 2 : 1)) % 3;
  const std::array<Index, 8>& at = cell.corners;
  mesh.surface.push_back({at[first], at[first + u], at[first + u + v]});
  mesh.surface.push_back({at[first], at[first + u + v], at[first + v]});
}

std::array<double, 8> trilinear_weights(const Vec3& natural) {
  std::array<double, 8> weights{};
  for (std::size_t i = 0; i < 8; ++i) {
    const Vec3 factors = 1.0 + natural_corner(i) * natural;
    weights[i] = factors.x * factors.y * factors.z / 8;
  }
  return weights;
}

// Inverts x(ξ) by the chord method, with ξ kept within the cell. What is left is extrapolated by
// the cell's uniform modes, so that the point is exact at rest. Returns the square of that
// distance.
double embed_in_cell(const HexMesh& mesh, const Vec3& point, HexMesh::SkinPoint& embedded) {
  constexpr int iterations = 6;
  const HexMesh::Cell& cell = mesh.cells[embedded.cell];
  const Mat3 to_natural = 8.0 * inverse(uniform_modes(mesh.rest_modes(cell)));
  Vec3 natural(0);
  Vec3 residual(0);
  std::array<double, 8> weights{};
  for (int i = 0; i < iterations; ++i) {
    natural = clamp(natural + to_natural * residual, -1.0, 1.0);
    weights = trilinear_weights(natural);
    residual = point;
    for (std::size_t k = 0; k < 8; ++k) residual -= weights[k] * mesh.nodes[cell.corners[k]];
  }
  for (std::size_t k = 0; k < 8; ++k) {
    embedded.weights[k] =
        static_cast<float>(weights[k] + dot(natural_corner(k), to_natural * residual) / 8);
  }
  return length_squared(residual);
}

class CellFinder {
 public:
  explicit CellFinder(const HexMesh& mesh) : mesh_(mesh) {
    std::vector<Bvh<Aabb, 1>::Item> items;
    items.reserve(mesh.cells.size());
    for (Index i = 0; i < mesh.cells.size(); ++i)
      items.push_back({.centre = mesh.nodes[mesh.cells[i].corners[0]], .index = i});
    bvh_.build(items);
    bvh_.refit([&](const auto& leaf) {
      Aabb box{Vec3(infinity), Vec3(-infinity)};
      for (const Index node : mesh.cells[bvh_.items_of(leaf)[0]].corners)
        box = merged(box, {mesh.nodes[node], mesh.nodes[node]});
      return box;
    });
  }

  // In the nearest cell.
  [[nodiscard]] HexMesh::SkinPoint embed(const Vec3& point) const {
    const Aabb& all = bvh_.nodes()[0].bounds;
    HexMesh::SkinPoint best;
    double least = infinity;
    for (double reach = 1e-6 * length_squared(all.high - all.low); least == infinity; reach *= 8) {
      bvh_.query([&](const Aabb& box) { return squared_distance(box, point) <= reach; },
                 [&](Index cell) {
                   HexMesh::SkinPoint embedded{.cell = cell};
                   const double squared = embed_in_cell(mesh_, point, embedded);
                   if (squared >= least) return;
                   least = squared;
                   best = embedded;
                 });
    }
    return best;
  }

 private:
  const HexMesh& mesh_;
  Bvh<Aabb, 1> bvh_;
};

}  // namespace

HexCorners modes_of(HexCorners corners) {
  for (std::size_t bit = 1; bit < 8; bit *= 2) {
    for (std::size_t i = 0; i < 8; ++i) {
      if ((i & bit) != 0) continue;
      const Vec3 difference = corners[i + bit] - corners[i];
      corners[i] += corners[i + bit];
      corners[i + bit] = difference;
    }
  }
  return corners;
}

HexMesh lattice_mesh(const Aabb& box, const glm::uvec3& cells,
                     const std::function<bool(const Vec3&)>& keeps) {
  HexMesh mesh{.lattice = cells + 1U};
  const glm::uvec3 strides(1, mesh.lattice.x, mesh.lattice.x * mesh.lattice.y);
  const Index sites = strides.z * mesh.lattice.z;
  const auto place_of = [&](Index site) { return site / strides % mesh.lattice; };
  const auto point_at = [&](const Vec3& place) {
    return mix(box.low, box.high, place / Vec3(cells));
  };
  const Vec3 size = (box.high - box.low) / Vec3(cells);

  std::vector<bool> is_cell(sites);
  std::vector<Index> node_at(sites, no_index);
  for (Index site = 0; site < sites; ++site) {
    const glm::uvec3 place = place_of(site);
    if (!all(lessThan(place, cells)) || !keeps(point_at(Vec3(place) + 0.5))) continue;
    is_cell[site] = true;
    HexMesh::Cell& cell = mesh.cells.emplace_back();
    cell.volume = size.x * size.y * size.z;
    for (Index i = 0; i < 8; ++i) {
      cell.corners[i] = site + (i & 1U) + (i >> 1U & 1U) * strides.y + (i >> 2U) * strides.z;
      node_at[cell.corners[i]] = 0;
    }
  }
  for (Index site = 0; site < sites; ++site) {
    if (node_at[site] == no_index) continue;
    node_at[site] = static_cast<Index>(mesh.nodes.size());
    mesh.sites.push_back(site);
    mesh.nodes.push_back(point_at(place_of(site)));
  }
  for (HexMesh::Cell& cell : mesh.cells) {
    const Index site = cell.corners[0];
    for (Index& corner : cell.corners) corner = node_at[corner];
    for (int axis = 0; axis < 3; ++axis) {
      if (place_of(site)[axis] == 0 || !is_cell[site - strides[axis]])
        add_cell_face(cell, axis, false, mesh);
      if (!is_cell[site + strides[axis]]) add_cell_face(cell, axis, true, mesh);
    }
  }
  return mesh;
}

void embed_skin(HexMesh& mesh, std::span<const Vec3> points, std::span<const Triangle> triangles) {
  constexpr double crease_cosine = 0.55;
  struct Side {
    Vec3 normal{0};
    Index skin_point = 0;
  };
  const CellFinder finder(mesh);
  std::vector<std::vector<Side>> sides(points.size());
  for (Triangle corners : triangles) {
    const auto [a, b, c] = corners;
    const Vec3 normal = normalize(cross(points[b] - points[a], points[c] - points[a]));
    for (Index& corner : corners) {
      std::vector<Side>& known = sides[corner];
      auto side = std::ranges::find_if(
          known, [&](const Side& each) { return dot(each.normal, normal) > crease_cosine; });
      if (side == known.end()) {
        mesh.skin_points.push_back(known.empty() ? finder.embed(points[corner])
                                                 : mesh.skin_points[known[0].skin_point]);
        side = known.insert(side, {normal, static_cast<Index>(mesh.skin_points.size() - 1)});
      }
      corner = side->skin_point;
    }
    mesh.skin.push_back(corners);
  }
}

HexMesh box_hex_mesh(const Vec3& size, double spacing) {
  HexMesh mesh = lattice_mesh({size / -2.0, size / 2.0}, cells_across(size, spacing),
                              [](const Vec3& /*centre*/) { return true; });
  embed_skin(mesh, mesh.nodes, mesh.surface);
  return mesh;
}

// Each concentric cube of the lattice becomes a sphere, by the equiangular projection (Ronchi,
// Iacono and Paolucci 1996). The whole is then enlarged, by about a percent, to the ball's volume.
HexMesh ball_hex_mesh(double radius, double spacing) {
  HexMesh mesh =
      lattice_mesh({Vec3(-1), Vec3(1)}, max(cells_across(Vec3(2 * radius), spacing), Vec3(2)),
                   [](const Vec3& /*centre*/) { return true; });
  for (Vec3& node : mesh.nodes) {
    const double shell = std::abs(node[greatest_axis(abs(node))]);
    if (shell == 0) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const double turns = node[axis] / shell / 8;
      node[axis] = portable::sin_turns(turns) / portable::cos_turns(turns);
    }
    node = shell * normalize(node);
  }
  double of_cells = 0;
  for (HexMesh::Cell& cell : mesh.cells)
    of_cells += cell.volume = determinant(uniform_modes(mesh.rest_modes(cell)));
  double enclosed = 0;
  for (const auto& [a, b, c] : mesh.surface)
    enclosed += dot(mesh.nodes[a], cross(mesh.nodes[b], mesh.nodes[c])) / 6;
  const double volume = 4 * std::numbers::pi / 3 * radius * radius * radius;
  const double scale = portable::cbrt(volume / enclosed);
  for (Vec3& node : mesh.nodes) node *= scale;
  for (HexMesh::Cell& cell : mesh.cells) cell.volume *= volume / of_cells;
  embed_skin(mesh, mesh.nodes, mesh.surface);
  return mesh;
}

}  // namespace taut
