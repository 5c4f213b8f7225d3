#include "render/bodies/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "physics/geometry/triangle_mesh.hpp"

namespace taut {
namespace {

constexpr double cos_crease_angle = 0.82;  // 35°
constexpr std::size_t max_valence = 64;    // triangles at a vertex; smoothing more is too slow

Vec3 smoothed_normal(const TriangleMesh& collider, Index triangle, Index point) {
  const Vec3& face_normal = collider.normals[triangle];
  if (collider.triangles_at(point).size() > max_valence) return face_normal;
  Vec3 sum(0);
  for (const Index other : collider.triangles_at(point)) {
    if (dot(collider.normals[other], face_normal) > cos_crease_angle)
      sum += collider.normals[other];
  }
  return normalize(sum);
}

// Normals are smoothed across edges that bend by less than the crease angle.
void add_collider_mesh(const TriangleMesh& collider, const MeshTransform& transform, Color color,
                       Mesh& mesh) {
  std::vector<std::uint32_t> last_vertex(collider.points.size(), no_index);
  for (Index triangle = 0; triangle < collider.triangles.size(); ++triangle) {
    for (const Index point : collider.triangles[triangle]) {
      const glm::vec3 normal =
          transform.rotation * glm::vec3(smoothed_normal(collider, triangle, point));
      std::uint32_t& vertex = last_vertex[point];
      if (vertex == no_index || mesh.vertices[vertex].normal != normal) {
        vertex = mesh.next_vertex();
        mesh.vertices.push_back({transform(collider.points[point]), normal, color});
      }
      mesh.indices.push_back(vertex);
    }
  }
}

constexpr float pi = std::numbers::pi_v<float>;
constexpr Color marking = rgb(0xbcbcc4);

// A point of a profile that is revolved about y. Profiles run upward on the outside.
struct ProfilePoint {
  glm::vec2 at{0};  // the radius and the height
  glm::vec2 normal{1, 0};
  float edge_uv = 0;
};

// A surface of revolution, in equal sectors that cycle through the colours.
void add_revolved(std::span<const ProfilePoint> profile, std::span<const Color> colors, int sectors,
                  int steps, Mesh& mesh) {
  for (int sector = 0; sector < sectors; ++sector) {
    const Color color = colors[static_cast<std::size_t>(sector) % colors.size()];
    for (const ProfilePoint& point : profile) {
      for (int step = 0; step <= steps; ++step) {
        const float angle = 2 * pi * static_cast<float>(sector * steps + step) /
                            static_cast<float>(sectors * steps);
        const glm::vec3 out(std::sin(angle), 0, std::cos(angle));
        mesh.vertices.push_back({out * point.at.x + glm::vec3(0, point.at.y, 0),
                                 out * point.normal.x + glm::vec3(0, point.normal.y, 0),
                                 color,
                                 {point.edge_uv, 0}});
      }
    }
    triangulate_grid(static_cast<std::size_t>(steps) + 1, profile.size(), mesh);
  }
}

// Alternate quarters are darker, so that rotation shows.
void add_quartered(std::span<const ProfilePoint> profile, int steps, bool swapped, Mesh& mesh) {
  add_revolved(profile, swapped ? std::array{marking, white} : std::array{white, marking}, 4, steps,
               mesh);
}

void add_hemisphere(bool upper, int steps, Mesh& mesh) {
  std::vector<ProfilePoint> profile;
  for (int i = 0; i <= steps; ++i) {
    const float angle =
        pi / 2 * static_cast<float>(upper ? i : i - steps) / static_cast<float>(steps);
    const glm::vec2 out(std::cos(angle), std::sin(angle));
    profile.push_back({out, out});
  }
  add_quartered(profile, steps, upper, mesh);
}

void add_tube(float edge_uv, int steps, Mesh& mesh) {
  add_quartered(
      std::array{ProfilePoint{{1, -1}, {1, 0}, -edge_uv}, ProfilePoint{{1, 1}, {1, 0}, edge_uv}},
      steps, false, mesh);
}

void add_cylinder(int steps, Mesh& mesh) {
  add_tube(1, steps, mesh);
  add_quartered(std::array{ProfilePoint{{0, -1}, {0, -1}, 0}, ProfilePoint{{1, -1}, {0, -1}, 1}},
                steps, false, mesh);
  add_quartered(std::array{ProfilePoint{{1, 1}, {0, 1}, 1}, ProfilePoint{{0, 1}, {0, 1}, 0}}, steps,
                false, mesh);
}

// A tyre on a hub with five spokes, alike on both sides.
void add_wheel(int steps, Mesh& mesh) {
  constexpr Color rubber = rgb(0x3a3c42);
  constexpr Color metal = rgb(0xdfe3ea);
  constexpr Color spoke_gap = rgb(0x22242a);
  const auto add_sides = [&](std::vector<ProfilePoint> upper, std::initializer_list<Color> colors) {
    add_revolved(upper, colors, 10, (steps + 1) / 2, mesh);
    std::vector<ProfilePoint> lower(upper.rbegin(), upper.rend());
    for (ProfilePoint& point : lower)
      point = {{point.at.x, -point.at.y}, {point.normal.x, -point.normal.y}};
    add_revolved(lower, colors, 10, (steps + 1) / 2, mesh);
  };
  add_sides({{{1, 0}, {1, 0}}, {{1, 0.62}, {1, 0.1}}, {{0.96, 0.88}, {0.7, 0.35}}},
            {rubber, rgb(0x33353b)});
  add_sides({{{0.96, 0.88}, {0.7, 0.35}}, {{0.84, 1}, {0.2, 0.4}}, {{0.68, 0.92}, {-0.3, 0.4}}},
            {rubber});
  add_sides({{{0.68, 0.92}, {0.2, 0.4}}, {{0.59, 0.8}, {-0.5, 0.4}}}, {metal});
  add_sides({{{0.59, 0.8}, {0, 1}}, {{0.2, 0.86}, {0, 1}}}, {metal, spoke_gap});
  add_sides({{{0.2, 0.86}, {0.5, 0.4}}, {{0, 0.96}, {0, 1}}}, {metal});
}

void add_box(Mesh& mesh) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.F, 1.F}) {
      glm::vec3 normal(0);
      normal[axis] = side;
      for (const glm::vec2 edge_uv : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
        glm::vec3 corner = normal;
        corner[(axis + 1) % 3] = edge_uv.x * side;
        corner[(axis + 2) % 3] = edge_uv.y;
        mesh.vertices.push_back({corner, normal, white, edge_uv});
      }
      triangulate_grid(2, 2, mesh);
    }
  }
}

}  // namespace

Mesh make_primitive(Primitive primitive, Detail detail) {
  const int steps = std::array{2, 5, 12}[static_cast<std::size_t>(detail)];  // in a right angle
  Mesh mesh;
  if (primitive == Primitive::box) add_box(mesh);
  if (primitive == Primitive::sphere) add_hemisphere(false, steps, mesh);
  if (primitive == Primitive::sphere || primitive == Primitive::hemisphere)
    add_hemisphere(true, steps, mesh);
  if (primitive == Primitive::tube) add_tube(0, steps, mesh);
  if (primitive == Primitive::cylinder) add_cylinder(steps, mesh);
  if (primitive == Primitive::wheel) add_wheel(steps, mesh);
  return mesh;
}

MeshTransform mesh_transform(const Pose& pose, const DrawList& list) {
  return {glm::mat3(mat3_cast(pose.orientation)), list.offset(pose.position)};
}

void add_hull(const Hull& hull, const MeshTransform& transform, Color color, Mesh& mesh) {
  if (hull.mesh) {
    add_collider_mesh(*hull.mesh, transform, color, mesh);
    return;
  }
  for (const Hull::Face& face : hull.faces) {
    const auto corners = static_cast<std::uint32_t>(face.corners.size());
    const std::uint32_t first = mesh.next_vertex();
    const glm::vec3 normal = transform.rotation * glm::vec3(face.normal);
    Offset middle{0};
    for (std::uint32_t i = 0; i < corners; ++i) {
      mesh.vertices.push_back({transform(hull.points[face.corners[i]]), normal, color, {1, 0}});
      middle += mesh.vertices.back().position / static_cast<float>(corners);
      mesh.indices.insert(mesh.indices.end(),
                          {first + corners, first + i, first + (i + 1) % corners});
    }
    mesh.vertices.push_back({middle, normal, color});
  }
}

// The normals are by central differences.
void add_terrain(const Terrain& terrain, std::span<const Index> columns,
                 std::span<const Index> rows, const Vec3& origin, Mesh& mesh) {
  const auto at = [&terrain](Index column, Index row) { return grid_point(terrain, column, row); };
  const auto before = [](Index i) { return std::max<Index>(i, 1) - 1; };
  const auto after = [&terrain](Index i) { return std::min(i + 1, terrain.cells); };
  for (const Index column : columns) {
    for (const Index row : rows) {
      const Vec3 normal = cross(at(column, after(row)) - at(column, before(row)),
                                at(after(column), row) - at(before(column), row));
      mesh.vertices.push_back({at(column, row) - origin, normalize(normal), white});
    }
  }
  triangulate_grid(rows.size(), columns.size(), mesh);
}

void triangulate_grid(std::size_t columns, std::size_t rows, Mesh& mesh) {
  const std::size_t first = mesh.vertices.size() - columns * rows;
  for (std::size_t row = 0; row + 1 < rows; ++row) {
    for (std::size_t column = 0; column + 1 < columns; ++column) {
      const auto low = static_cast<std::uint32_t>(first + row * columns + column);
      const auto high = static_cast<std::uint32_t>(low + columns);
      mesh.indices.insert(mesh.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
    }
  }
}

const std::shared_ptr<const Mesh>& MeshCache::primitive(Primitive primitive, Detail detail) {
  if (primitive == Primitive::box) detail = Detail::coarse;
  auto& mesh = primitives_[static_cast<std::size_t>(primitive)][static_cast<std::size_t>(detail)];
  if (!mesh) mesh = std::make_shared<const Mesh>(make_primitive(primitive, detail));
  return mesh;
}

const std::shared_ptr<const Mesh>& MeshCache::collider(const std::shared_ptr<const Hull>& hull) {
  if (const auto found = colliders_.find(hull); found != colliders_.end()) return found->second;
  std::erase_if(colliders_, [](const auto& each) { return each.first.expired(); });
  Mesh mesh;
  add_hull(*hull, {}, white, mesh);
  return colliders_[hull] = std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace taut
