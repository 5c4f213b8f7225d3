#include "gpu/colliders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/errors.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/matter/liquid.hpp"

namespace taut::gpu {
namespace {

// Of an object's spacing. With much more, a flat sheet's neighbours would be pairs.
constexpr double margin_share = 0.12;

double spacing_of(const Topology& topology, const Object& object) {
  if (!object.triangles.empty())
    return std::sqrt(2 * rest_area(topology, object) /
                     static_cast<double>(object.triangles.size()));
  return object.links.empty() ? 4 * object.thickness
                              : topology.links[object.links[0]].rest_length();
}

bool can_collide_in_pairs(const Topology& topology, const LoadTable& table) {
  const auto is_liquid = [&](Index object) { return topology.objects[object].is(Matter::liquid); };
  if (std::ranges::all_of(table.objects, is_liquid))
    return std::ranges::any_of(topology.bodies,
                               [](const Body& body) { return mesh_of(body.shape) != nullptr; });
  return !topology.bodies.empty() || table.objects.size() > 1 ||
         topology.objects[table.objects[0]].self_collision;
}

// Makes each vertex and edge the first element's that has it.
class Representatives {
 public:
  explicit Representatives(std::size_t nodes) : higher_ends_(nodes), is_taken_(nodes) {}

  // A segment or a point repeats its last node.
  glm::uvec4 element(const Triangle& nodes) {
    const bool is_face = nodes[1] != nodes[2];
    Index flags = is_face ? face_flag : 0;
    for (std::size_t k = 0; k < 3; ++k) {
      if (!is_taken_[nodes[k]]) flags |= 1U << k;
      is_taken_[nodes[k]] = true;
      const auto [low, high] = std::minmax(nodes[k], nodes[(k + 1) % 3]);
      if ((k > 0 && !is_face) || std::ranges::count(higher_ends_[low], high) > 0) continue;
      higher_ends_[low].push_back(high);
      flags |= first_edge_flag << k;
    }
    return {nodes[0], nodes[1], nodes[2], flags};
  }

 private:
  std::vector<std::vector<Index>> higher_ends_;
  std::vector<bool> is_taken_;
};

// In the shape's own axes. A sphere is a point and a capsule a segment, each with a radius.
struct Wireframe {
  std::vector<Vec3> points;
  std::vector<Triangle> elements;
  double radius = 0;
};

Wireframe wireframe_of(const Shape& shape) {
  if (const TriangleMesh* mesh = mesh_of(shape))
    return {.points = mesh->points, .elements = mesh->triangles, .radius = mesh->convex_radius};
  const PosedShape posed(shape, {});
  const auto [vertices, edges] = posed.feature_counts();
  Wireframe frame{.radius = posed.vertex(0).radius};
  for (Index i = 0; i < vertices; ++i) frame.points.push_back(posed.vertex(i).start);
  const auto vertex_at = [&](const Vec3& point) {
    const auto nearest = std::ranges::min_element(
        frame.points, {}, [&](const Vec3& each) { return distance(each, point); });
    return static_cast<Index>(nearest - frame.points.begin());
  };
  const bool is_cylinder = shape.kind == ShapeKind::cylinder;
  // A cylinder's last edge is its axis, with a radius. Here its side has edges instead.
  for (Index i = 0; i < (is_cylinder ? edges - 1 : edges); ++i) {
    const PosedShape::Segment edge = posed.edge(i);
    const Index end = vertex_at(edge.start + edge.along);
    frame.elements.push_back({vertex_at(edge.start), end, end});
  }
  for (Index i = 0; is_cylinder && i < vertices; i += 2)
    frame.elements.push_back({i, i + 1, i + 1});
  return frame;
}

}  // namespace

Material material_of(const ContactMaterial& given, double wall_share) {
  return {.friction = to_float(given.friction),
          .static_friction = to_float(std::max(given.static_friction, given.friction)),
          .restitution = given.is_inelastic ? -1 : to_float(given.restitution),
          .wall_share = to_float(wall_share)};
}

LoadTable::LoadTable(const Topology& topology)
    : first_plane(static_cast<Index>(topology.bodies.size() + topology.terrains.size())),
      first_object(first_plane + static_cast<Index>(topology.planes.size()) +
                   6) {  // with the bounds
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (!topology.objects[i].particles.empty()) objects.push_back(i);
  }
}

Colliders::Colliders(const Substep& substep)
    : nodes(substep.position.size()),
      rest_positions(nodes.size()),
      liquid_(lightest_liquid(substep.topology)) {
  const Topology& topology = substep.topology;
  const LoadTable table(topology);
  if (can_collide_in_pairs(topology, table)) mesh_.emplace(substep);
  for (Index row = 0; row < table.objects.size(); ++row) add_object(substep, table, row);
  if (!mesh_) return;
  add_particle_elements(substep);
  for (Index body = 0; body < topology.bodies.size(); ++body) {
    for_each_part(topology.bodies[body].shape, {},
                  [&](const Shape& shape, const Pose& pose, double /*share*/) {
                    add_part(topology, body, shape, pose);
                  });
  }
}

void Colliders::add_object(const Substep& substep, const LoadTable& table, Index row) {
  const Topology& topology = substep.topology;
  const Index index = table.objects[row];
  const Object& object = topology.objects[index];
  const double clearance = mesh_ ? mesh_->clearances[index] : object.thickness;
  const double margin = margin_share * std::max(spacing_of(topology, object), clearance);
  body_margin_ = std::min(body_margin_, margin);
  owners.push_back(
      {.material = material_of(object.material,
                               liquid_ != nullptr ? liquid_->wall_share(topology, object) : 0),
       .radius = to_float(object.thickness / 2),
       .clearance = to_float(clearance),
       .margin = to_float(margin),
       .rest_exclusion = object.self_collision ? to_float(rest_exclusion_factor * clearance) : -1,
       .body = static_cast<Index>(topology.bodies.size()),
       .load_row = row,
       .load_column = table.first_object + row});
  const Vec3& origin = topology.particles[object.particles[0]].rest_position;
  for (const Index i : object.particles) {
    rest_positions[i] = topology.particles[i].rest_position;
    nodes[i].owner = row;
    if (!mesh_) continue;
    nodes[i].rest = (rest_positions[i] - origin) * mesh_->rest_scale[index];
    const std::span<const Index> exclusions = mesh_->exclusions(i);
    if (exclusions.size() > 2)
      throw SystemError(fmt::format(R"(a particle of "{}" has more than two ties)", object.name));
    if (!exclusions.empty()) nodes[i].exclusions = {exclusions.front(), exclusions.back()};
  }
}

void Colliders::add_particle_elements(const Substep& substep) {
  const Topology& topology = substep.topology;
  std::vector<bool> collides(topology.particles.size());
  for (const Index i : mesh_->awake) collides[i] = true;
  Representatives representatives(topology.particles.size());
  for (const Object& object : topology.objects) {
    for (const Index id : object.triangles) {
      if (collides[topology.triangles[id][0]])
        of_particles.push_back(representatives.element(topology.triangles[id]));
    }
  }
  for (const auto& [ends, on_sheet] : mesh_->edges) {
    if (on_sheet || !collides[ends[0]]) continue;
    (topology.owner_of(ends[0]).is(Matter::liquid) ? of_liquids : of_particles)
        .push_back(representatives.element({ends[0], ends[1], ends[1]}));
  }
}

void Colliders::add_part(const Topology& topology, Index body, const Shape& shape,
                         const Pose& pose) {
  const Wireframe frame = wireframe_of(shape);
  const Body& given = topology.bodies[body];
  const auto first = static_cast<Index>(nodes.size());
  for (const Vec3& point : frame.points) {
    const Vec3 local = pose.position + pose.orientation * point;
    nodes.push_back({.rest = local,
                     .owner = static_cast<Index>(owners.size()),
                     .exclusions = glm::uvec2(body)});
    rest_positions.push_back(given.initial_pose.position + given.initial_pose.orientation * local);
  }
  owners.push_back({.material = material_of(given.material),
                    .radius = to_float(frame.radius),
                    .margin = to_float(body_margin_),
                    .body = body,
                    .load_column = body});
  Representatives representatives(frame.points.size());
  for (const Triangle& element : frame.elements)
    of_bodies.push_back(representatives.element(element) + glm::uvec4(first, first, first, 0));
}

}  // namespace taut::gpu
