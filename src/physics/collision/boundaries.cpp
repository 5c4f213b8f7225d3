#include "physics/collision/boundaries.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "physics/model/point_ref.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr std::size_t boundary_grain = 4096;  // particles worth a thread

// How far a particle is moved out in one substep. Its links pass that on to the rest of its object,
// which would hop if a shallow overlap were cleared quickly.
double depenetration_distance(double depth, double h) {
  return std::min(depth, h * std::clamp(10 * depth, 0.2, tolerances.max_depenetration_speed));
}

// The shortest move that takes a particle one metre further from a boundary.
Vec3 escape_direction(const Plane& boundary, const Object& object) {
  if (!object.planar) return boundary.normal;
  const Vec3 normal(boundary.normal.x, boundary.normal.y, 0);
  return length_squared(normal) > 1e-6 ? normal / length_squared(normal) : Vec3(0);
}

void mark_near(const Plane& boundary, double margin, const Substep& substep, double time,
               std::span<const Index> particles, std::uint8_t* marks) {
  const Vec3 normal = boundary.normal;
  const double level = dot(boundary.point, normal) + margin;
  const Vec3* position = substep.position.data();
  const Vec3* velocity = substep.velocity.data();
  for (const Index i : particles) {
    const double above = dot(position[i], normal) - level;
    const double lowest = std::min(above, above + time * dot(velocity[i], normal));
    *marks++ |= lowest < 0 ? 1 : 0;
  }
}

}  // namespace

void Boundaries::begin_step(const Topology& topology, const WorldSettings& settings) {
  planes_ = topology.planes;
  terrains_ = topology.terrains;
  if (embedded_groups_.empty()) embedded_groups_ = taut::embedded_groups(topology);
  for (int axis = 0; settings.bounds && axis < 3; ++axis) {
    Vec3 normal(0);
    normal[axis] = 1;
    const ContactMaterial& material = settings.bounds_material;
    planes_.push_back({.point = settings.bounds->low, .normal = normal, .material = material});
    planes_.push_back({.point = settings.bounds->high, .normal = -normal, .material = material});
  }
  pinned_inside_.clear();
  has_found_near_ = false;
  max_thickness_ = 0;
  for (std::size_t i = 0; count() > 0 && i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    if (!object.particles.empty()) max_thickness_ = std::max(max_thickness_, object.thickness);
  }
  const auto bouncy = [](const ContactMaterial& each) { return each.restitution > 0; };
  has_restitution_ =
      std::ranges::any_of(planes_, bouncy, &Plane::material) ||
      std::ranges::any_of(terrains_, bouncy, &Terrain::material) ||
      (count() > 0 && std::ranges::any_of(topology.objects, bouncy, &Object::material));
}

// Most are far from all, which shows without looking up their objects.
std::span<const Index> Boundaries::find_near(const Substep& substep, double time) {
  const std::span<const Index> moving = substep.moving;
  if (!terrains_.empty()) return moving;
  is_near_.assign(moving.size(), 0);
  parallel_ranges(moving.size(), boundary_grain, [&](std::size_t begin, std::size_t end) {
    for (const Plane& boundary : planes_) {
      mark_near(boundary, max_thickness_ / 2 + 1e-6, substep, time,
                moving.subspan(begin, end - begin), is_near_.data() + begin);
    }
  });
  near_.clear();
  has_found_near_ = time > 0;
  const auto next = [&](const std::uint8_t* from) -> const std::uint8_t* {
    const auto left = static_cast<std::size_t>(is_near_.data() + is_near_.size() - from);
    if (left > 0 && *from == 1) return from;
    return left == 0 ? nullptr : static_cast<const std::uint8_t*>(std::memchr(from, 1, left));
  };
  for (const auto* at = next(is_near_.data()); at != nullptr; at = next(at + 1)) {
    near_.push_back(moving[at - is_near_.data()]);
  }
  return near_;
}

// Pushing such an object out would only fight its links, and feed it energy without end.
bool Boundaries::is_pinned_inside(const Substep& substep, Index object, Index boundary) {
  pinned_inside_.resize(substep.topology.objects.size() * count());
  std::optional<bool>& known = pinned_inside_[std::size_t{object} * count() + boundary];
  const Object& owner = substep.topology.objects[object];
  const auto buried = [&](Index i) {
    const Vec3& position = substep.position[i];
    return substep.topology.particles[i].pinned &&
           separation_from(plane_at(boundary, position), position, owner) < -owner.thickness - 0.01;
  };
  if (!known) known = std::ranges::any_of(owner.particles, buried);
  return *known;
}

[[gnu::flatten]] void Boundaries::depenetrate(const Substep& substep) {
  const Topology& topology = substep.topology;
  for (const std::span<const Embedded> corners : embedded_groups_) {
    for (Index i = 0; i < count(); ++i) depenetrate_embedded(substep, corners, i);
  }
  // What is inside now was found near in the last substep, or else will be in this one.
  const bool is_known = std::exchange(has_found_near_, false);
  for (const Index i : is_known ? near_ : find_near(substep, 0)) {
    const Object& object = substep.topology.owner_of(i);
    for_each_boundary(substep.position[i], [&](Index index, const Plane& boundary) {
      const double depth = -separation_from(boundary, substep.position[i], object);
      if (depth <= tolerances.touching_distance) return;
      if (is_pinned_inside(substep, topology.particles[i].object, index)) return;
      substep.position[i] +=
          escape_direction(boundary, object) * depenetration_distance(depth, substep.h);
    });
  }
}

// All the parents move alike, by what the deepest corner needs, so that the body keeps its shape.
void Boundaries::depenetrate_embedded(const Substep& substep, std::span<const Embedded> corners,
                                      Index boundary) const {
  const Object& object = substep.topology.owner_of(corners.front().particle);
  double depth = 0;
  Vec3 normal(0);
  for (const Embedded& corner : corners) {
    if (substep.topology.particles[corner.particle].pinned) continue;
    const Vec3& position = substep.position[corner.particle];
    const Plane plane = plane_at(boundary, position);
    const double corner_depth = -separation_from(plane, position, object) - embedded_slop(substep);
    if (corner_depth <= depth) continue;
    depth = corner_depth;
    normal = plane.normal;
  }
  if (depth == 0) return;
  const double distance = depenetration_distance(depth, substep.h);
  const std::array<Index, 4>& parents = corners.front().point.particles;
  for (auto parent = parents.begin(); parent != parents.end(); ++parent) {
    const bool duplicate = std::find(parents.begin(), parent, *parent) != parent;
    if (duplicate || substep.inverse_mass[*parent] == 0) continue;
    // One that is itself deep in the boundary is about to be moved as far on its own account.
    Vec3& position = substep.position[*parent];
    if (separation_from(plane_at(boundary, position), position, object) > -distance)
      position += distance * normal;
  }
}

NearestBoundary Boundaries::nearest(const Substep& substep, Index particle) const {
  NearestBoundary result;
  for_each_boundary(substep.position[particle], [&](Index /*number*/, const Plane& boundary) {
    const double separation =
        separation_from(boundary, substep.position[particle], substep.topology.owner_of(particle));
    if (separation >= result.separation) return;
    const ContactMaterial material =
        combine_materials(boundary.material, substep.topology.owner_of(particle).material);
    result = {.normal = boundary.normal,
              .separation = std::max(separation, 0.0),
              .friction = material.friction,
              .static_friction = material.static_friction};
  });
  return result;
}

double Boundaries::clearance_behind(const Substep& substep, Index particle,
                                    const Vec3& normal) const {
  double clearance = infinity;
  if (count() < 2) return clearance;
  const Vec3& position = substep.position[particle];
  for_each_boundary(position, [&](Index /*number*/, const Plane& boundary) {
    const double alignment = dot(boundary.normal, normal);
    if (alignment <= 0 || alignment > 1 - 1e-9) return;
    const double separation =
        separation_from(boundary, position, substep.topology.owner_of(particle));
    clearance = std::min(clearance, std::max(separation, 0.0) / alignment);
  });
  return clearance;
}

}  // namespace taut
