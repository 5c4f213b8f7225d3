#include "scene/objects/free_space.hpp"

#include "physics/geometry/posed_shape.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/model/subgrid.hpp"

namespace taut {

// A particle may be 2% too near, so that rounding loses no layer.
FreeSpace::FreeSpace(const Topology& topology, const State& state,
                     const std::optional<Aabb>& bounds, const Aabb& region, double diameter)
    : topology_(topology), state_(state), bounds_(bounds), radius_(0.49 * diameter) {
  const Aabb reach{region.low - diameter, region.high + diameter};
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const Aabb box = aabb_of(topology.bodies[i].shape, topology.bodies[i].initial_pose);
    if (overlap(box, reach) && !is_subgrid(topology.bodies[i], diameter))
      bodies_.emplace_back(i, box);
  }
  std::vector<Bvh<Aabb, 4>::Item> items;
  for (const Object& object : topology.objects) {
    add_surface(object, reach);
    const auto* liquid = object.as<Liquid>();
    if (liquid == nullptr || liquid->tap) continue;
    for (const Index i : object.particles) {
      if (squared_distance(reach, state.position[i]) == 0) items.push_back({state.position[i], i});
    }
  }
  liquid_.build(items);
  liquid_.refit([&](const auto& leaf) {
    Aabb box{Vec3(infinity), Vec3(-infinity)};
    for (const Index i : liquid_.items_of(leaf))
      box = merged(box, {state.position[i], state.position[i]});
    return box;
  });
}

void FreeSpace::add_surface(const Object& object, const Aabb& region) {
  Aabb box{Vec3(infinity), Vec3(-infinity)};
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  if (object.triangles.empty()) return;
  for (const Index i : object.particles) {
    points.push_back(state_.position[i]);
    box = merged(box, {points.back(), points.back()});
  }
  for (const Index i : object.triangles) {
    Triangle corners = topology_.triangles[i];
    for (Index& corner : corners) corner -= object.particles[0];
    const auto [a, b, c] = corners;
    if (length_squared(cross(points[b] - points[a], points[c] - points[a])) > 0)
      triangles.push_back(corners);
  }
  if (triangles.empty() || !overlap(box, region)) return;
  surfaces_.push_back({.mesh = {std::move(points), std::move(triangles), object.thickness / 2},
                       .is_solid = object.is(Matter::solid)});
}

bool FreeSpace::has_room(const Vec3& point) const {
  if (bounds_ && min(max(point, bounds_->low + radius_), bounds_->high - radius_) != point)
    return false;
  const auto is_behind = [&](const Plane& plane) {
    return dot(point - plane.point, plane.normal) < radius_;
  };
  const auto is_under = [&](const Terrain& terrain) {
    return is_behind(plane_facing(terrain, point));
  };
  const auto is_in_body = [&](const std::pair<Index, Aabb>& each) {
    const Body& body = topology_.bodies[each.first];
    return squared_distance(each.second, point) < radius_ * radius_ &&
           PosedShape(body.shape, body.initial_pose).signed_distance(point).distance < radius_;
  };
  const auto is_in_surface = [&](const Surface& surface) {
    return length(surface.mesh.offset_to(point)) < radius_ + surface.mesh.convex_radius ||
           (surface.is_solid && surface.mesh.encloses(point));
  };
  bool is_in_liquid = false;
  liquid_.query(
      [&](const Aabb& box) { return squared_distance(box, point) < 4 * radius_ * radius_; },
      [&](Index i) {
        is_in_liquid = is_in_liquid || distance(state_.position[i], point) < 2 * radius_;
      });
  return !is_in_liquid && std::ranges::none_of(topology_.planes, is_behind) &&
         std::ranges::none_of(topology_.terrains, is_under) &&
         std::ranges::none_of(bodies_, is_in_body) &&
         std::ranges::none_of(surfaces_, is_in_surface);
}

}  // namespace taut
