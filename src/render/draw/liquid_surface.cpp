// The surface is where |x - x̄| = r, with x̄ the weighted mean of the particles near x (Zhu and
// Bridson 2005). That is flat over a flat layer, and a sphere round a lone drop. It is meshed by
// surface nets (Gibson 1998), in only those blocks of a grid that have particles.

#include "render/draw/liquid_surface.hpp"

#include <map>

#include "platform/parallel.hpp"

namespace taut {
namespace {

// Lengths are in cells of the grid.
constexpr double cells_in_spacing = 1.5;
constexpr float weight_radius = 3;
constexpr float drop_radius = 0.88F;  // r: a drop always holds a node
constexpr float shrinkage = 0.18F;    // of the mesh, so that it stays behind a thin sheet
constexpr int block_cells = 16;

class SurfaceBlock {
 public:
  // From the block's first node, which is one cell before the cells that it owns.
  void add_particle(const glm::vec3& at) {
    const glm::ivec3 low = max(glm::ivec3(ceil(at - weight_radius)), 0);
    const glm::ivec3 high = min(glm::ivec3(floor(at + weight_radius)), side - 1);
    const glm::vec4 weighted(at, 1);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        const glm::vec2 across = glm::vec2(y, z) - glm::vec2(at.y, at.z);
        const float room = weight_radius * weight_radius - dot(across, across);
        for (int x = low.x; room > 0 && x <= high.x; ++x) {
          const float along = static_cast<float>(x) - at.x;
          const float weight = std::max(room - along * along, 0.F);
          sums_[index_of({x, y, z})] += weight * weight * weight * weighted;
        }
      }
    }
  }

  // A quad crosses each edge that it owns whose ends differ in sign.
  void add_quads(const Vec3& corner, double cell_size, Mesh& mesh) {
    for (int i = 0; i < side * side * side; ++i) {
      const glm::vec4& sum = sums_[i];
      levels_[i] = sum.w > 0 ? distance(glm::vec3(node_at(i)), glm::vec3(sum) / sum.w) - drop_radius
                             : weight_radius;
    }
    for (int i = 0; i < block_cells * block_cells * block_cells; ++i) {
      const glm::ivec3 node =
          glm::ivec3(i, i / block_cells, i / block_cells / block_cells) % block_cells + 1;
      const bool is_inside = levels_[index_of(node)] < 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (is_inside == (levels_[index_of(node + step(axis))] < 0)) continue;
        const glm::ivec3 u = step((axis + (is_inside ? 1 : 2)) % 3);
        const glm::ivec3 v = step((axis + (is_inside ? 2 : 1)) % 3);
        const auto vertex = [&](const glm::ivec3& cell) {
          return vertex_in(cell, corner, cell_size, mesh);
        };
        const std::array quad{vertex(node - u - v), vertex(node - v), vertex(node),
                              vertex(node - u)};
        mesh.indices.insert(mesh.indices.end(),
                            {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
      }
    }
  }

 private:
  static constexpr int side = block_cells + 2;
  static constexpr std::size_t nodes = std::size_t{side} * side * side;

  static int index_of(const glm::ivec3& node) { return node.x + side * (node.y + side * node.z); }
  static glm::ivec3 node_at(int index) {
    return glm::ivec3(index, index / side, index / side / side) % side;
  }
  static glm::ivec3 step(int axis) { return glm::ivec3(glm::mat3(1)[axis]); }

  // At the mean of the crossings of the cell's edges. Its normal is along x - x̄.
  std::uint32_t vertex_in(const glm::ivec3& cell, const Vec3& corner, double cell_size,
                          Mesh& mesh) {
    std::uint32_t& known = vertices_[index_of(cell)];
    if (known != no_index) return known;
    glm::vec4 crossings(0);
    glm::vec4 particles(0);
    for (int i = 0; i < 8; ++i) {
      const glm::ivec3 node = cell + glm::ivec3(i & 1, i >> 1 & 1, i >> 2);
      const float level = levels_[index_of(node)];
      for (int axis = 0; axis < 3; ++axis) {
        if ((i >> axis & 1) != 0) continue;
        const int other = index_of(node + step(axis));
        if ((level < 0) == (levels_[other] < 0)) continue;
        const float t = level / (level - levels_[other]);
        crossings += glm::vec4(glm::vec3(node) + t * glm::vec3(step(axis)), 1);
        particles += mix(sums_[index_of(node)], sums_[other], t);
      }
    }
    const glm::vec3 point = glm::vec3(crossings) / crossings.w;
    known = mesh.next_vertex();
    const glm::vec3 outward = point - glm::vec3(particles) / particles.w;
    const glm::vec3 normal = outward / std::max(length(outward), 1e-6F);
    mesh.vertices.push_back(
        {Offset(corner + cell_size * Vec3(point - shrinkage * normal)), normal, white});
    return known;
  }

  std::vector<glm::vec4> sums_ = std::vector(nodes, glm::vec4(0));  // Σ w·x and Σ w
  std::vector<float> levels_ = std::vector<float>(nodes);
  std::vector<std::uint32_t> vertices_ = std::vector(nodes, no_index);  // for each cell
};

}  // namespace

void add_liquid_surface(std::span<const Vec3> particles, double spacing, const Vec3& origin,
                        Mesh& mesh) {
  const double cell_size = spacing / cells_in_spacing;
  std::map<std::array<int, 3>, std::vector<glm::vec3>> by_block;
  for (const Vec3& particle : particles) {
    const Vec3 at = particle / cell_size;
    if (!(length(at) < 1e9)) continue;
    const glm::ivec3 low(
        ceil((at - double{weight_radius + block_cells + 1}) / double{block_cells}));
    const glm::ivec3 high(floor((at + double{weight_radius}) / double{block_cells}));
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x)
          by_block[{x, y, z}].emplace_back(at - Vec3(x, y, z) * double{block_cells});
      }
    }
  }
  const std::vector<std::pair<std::array<int, 3>, std::vector<glm::vec3>>> blocks(
      std::make_move_iterator(by_block.begin()), std::make_move_iterator(by_block.end()));
  std::vector<Mesh> parts(blocks.size());
  parallel_each_dynamic(blocks.size(), 2, [&](std::size_t i) {
    const auto& [place, points] = blocks[i];
    SurfaceBlock block;
    for (const glm::vec3& point : points) block.add_particle(point);
    block.add_quads(Vec3(place[0], place[1], place[2]) * (block_cells * cell_size) - origin,
                    cell_size, parts[i]);
  });
  for (const Mesh& part : parts) {
    for (const std::uint32_t index : part.indices)
      mesh.indices.push_back(mesh.next_vertex() + index);
    mesh.vertices.insert(mesh.vertices.end(), part.vertices.begin(), part.vertices.end());
  }
}

}  // namespace taut
