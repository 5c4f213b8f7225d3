#include "gpu/surfaces.hpp"

#include "physics/geometry/triangle_mesh.hpp"

#include <array>

namespace taut::gpu {
namespace {

void append_bvh(const TriangleMesh& mesh, std::vector<glm::vec4>& geometry) {
  for (const auto& node : mesh.bvh.nodes()) {
    const std::array<Vec3, 3> points = node.is_leaf()
                                           ? mesh.corners(mesh.bvh.items_of(node)[0])
                                           : std::array{node.bounds.low, node.bounds.high, Vec3(0)};
    geometry.insert(
        geometry.end(),
        {{points[0], node.escape}, {points[1], node.is_leaf() ? 1 : 0}, {points[2], 0}});
  }
}

void append_heights(const Terrain& terrain, std::vector<glm::vec4>& geometry) {
  for (std::size_t k = 0; k < terrain.heights->size(); ++k) {
    if (k % 4 == 0) geometry.emplace_back(0);
    geometry.back()[static_cast<int>(k % 4)] = to_float((*terrain.heights)[k]);
  }
}

}  // namespace

Surfaces::Surfaces(Device& device, const Topology& topology) : device_(device) {
  const Liquid* liquid = lightest_liquid(topology);
  std::vector<glm::vec4> geometry;
  const auto world = static_cast<Index>(topology.bodies.size());
  for (Index body = 0; body < world; ++body) {
    const Body& given = topology.bodies[body];
    const Material material =
        material_of(given.material, liquid != nullptr ? liquid->wall_share(given) : 0);
    for_each_part(topology.bodies[body].shape, {},
                  [&](const Shape& shape, const Pose& pose, double /*share*/) {
                    const Quat& q = pose.orientation;
                    parts_.push_back({.orientation = {q.x, q.y, q.z, q.w},
                                      .centre = pose.position,
                                      .bounding_radius = to_float(bounding_radius(shape)),
                                      .material = material,
                                      .body = body,
                                      .first = static_cast<Index>(geometry.size()),
                                      .load_column = body});
                    describe(shape, parts_.back(), geometry);
                  });
  }
  for (Index i = 0; i < topology.terrains.size(); ++i) {
    const Terrain& terrain = topology.terrains[i];
    parts_.push_back({.size = glm::vec4(to_float(terrain.size)),
                      .material = material_of(terrain.material),
                      .kind = Kind::terrain,
                      .body = world,
                      .first = static_cast<Index>(geometry.size()),
                      .count = terrain.cells,
                      .load_column = world + i});
    append_heights(terrain, geometry);
  }
  first_plane_ = parts_.size();
  device.upload("geometry", geometry);
}

void Surfaces::describe(const Shape& shape, Part& part, std::vector<glm::vec4>& geometry) {
  if (const TriangleMesh* mesh = mesh_of(shape)) {
    part.kind = Kind::mesh;
    part.size.w = to_float(mesh->convex_radius);
    part.count = static_cast<Index>(mesh->bvh.nodes().size());
    append_bvh(*mesh, geometry);
  } else if (shape.kind == ShapeKind::hull) {
    part.kind = Kind::hull;
    part.count = static_cast<Index>(shape.hull->faces.size());
    for (const Hull::Face& face : shape.hull->faces)
      geometry.emplace_back(face.normal, face.offset);
  } else if (shape.kind == ShapeKind::cylinder) {
    part.kind = Kind::cylinder;
    part.size = {shape.radius, shape.half_length, 0, 0};
  } else {
    part.kind = Kind::box;
    part.size = shape.kind == ShapeKind::box ? glm::vec4(shape.half_size, 0)
                                             : glm::vec4(0, shape.half_length, 0, shape.radius);
  }
}

void Surfaces::begin_step(const Topology& topology, std::span<const Plane> planes) {
  constexpr std::size_t slot_bytes = std::size_t{3} * 64;  // for each particle
  parts_.resize(first_plane_);
  Index column = LoadTable(topology).first_plane;
  for (const Plane& plane : planes) {
    parts_.push_back({.centre = plane.point,
                      .size = {plane.normal, 0},
                      .material = material_of(plane.material),
                      .body = static_cast<Index>(topology.bodies.size()),
                      .load_column = column++});
  }
  device_.upload("part", parts_);
  device_.reserve("slot",
                  topology.particles.size() * (parts_.empty() ? slot_bytes / 3 : slot_bytes));
  if (parts_.empty()) device_.fill("slot", no_index);
}

void Surfaces::find(std::size_t particles) const {
  if (!empty())
    device_.run("surfaces/find_surfaces", particles, {.arguments = glm::uvec4(parts_.size())});
}

}  // namespace taut::gpu
