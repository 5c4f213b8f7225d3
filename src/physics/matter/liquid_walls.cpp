#include "physics/matter/liquid_walls.hpp"

#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/subgrid.hpp"

namespace taut {
namespace {

double smoothstep_of(double t) {
  return glm::smoothstep(0.0, 1.0, t);
}

PointRef nearest_point(const Substep& substep, const Triangle& corners, const Vec3& position) {
  const auto [a, b, c] = corners;
  const Vec3 side = substep.position[b] - substep.position[a];
  const Vec3 offset = position - substep.position[a];
  if (b == c) {
    const double along = closest_point_on_segment(side, offset);
    return {.particles = {a, b, b, b}, .weights = {1 - along, along, 0, 0}};
  }
  const Vec3 weights =
      closest_point_on_triangle(side, substep.position[c] - substep.position[a], offset);
  return {.particles = {a, b, c, c}, .weights = {weights.x, weights.y, weights.z, 0}};
}

}  // namespace

SignedDistance distance_within(const PosedShape& shape, const Vec3& point, double reach) {
  const TriangleMesh* mesh = shape.mesh();
  if (mesh == nullptr) return shape.signed_distance(point);
  const Vec3 local = shape.local_point(point);
  const double radius = reach + mesh->convex_radius;
  bool is_near = false;
  mesh->bvh.query(
      [&](const Aabb& box) { return !is_near && squared_distance(box, local) < radius * radius; },
      [&](Index /*triangle*/) { is_near = true; });
  return is_near ? shape.signed_distance(point) : SignedDistance();
}

LiquidWalls::LiquidWalls(const Topology& topology, const Boundaries& boundaries,
                         const Liquid& liquid)
    : boundaries_(boundaries), spacing_(liquid.spacing) {
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const Body& body = topology.bodies[i];
    if (is_subgrid(body, spacing_)) continue;
    bodies_.push_back({i, liquid.wall_share(body)});
  }
  for (Index i = 0; i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    if (object.triangles.empty() && (!is_strand(object) || is_subgrid(object, spacing_))) continue;
    objects_.push_back({i, liquid.wall_share(topology, object)});
  }
}

void LiquidWalls::find(const Substep& substep, const LiquidGrid& grid, double margin) {
  reach_ = spacing_ * (1 + margin);
  candidates_.clear();
  search_boundaries(substep, grid);
  for (const Surface& body : bodies_) search_body(substep, grid, body);
  for (const Surface& object : objects_) search_object(substep, grid, object);
  candidates_of_.build(grid.size(), [&](const auto& add) {
    for (Index i = 0; i < candidates_.size(); ++i) add(candidates_[i].slot, i);
  });
  walls_.clear();
  for (Index slot = 0; slot < grid.size(); ++slot)
    choose_walls(substep, grid, candidates_of_[slot]);
  clear_.assign(grid.batches.size() * simd_width, 1);
}

void LiquidWalls::search_boundaries(const Substep& substep, const LiquidGrid& grid) {
  for (Index slot = 0; slot < grid.size(); ++slot) {
    const Vec3& position = substep.position[grid.particle_in(slot)];
    boundaries_.for_each_boundary(position, [&](Index /*boundary*/, const Plane& plane) {
      const double height = dot(position - plane.point, plane.normal);
      if (height < reach_)
        candidates_.push_back(
            {.slot = slot, .nearest = {plane.normal, height}, .share = Liquid::contact_share});
    });
  }
}

void LiquidWalls::search_body(const Substep& substep, const LiquidGrid& grid,
                              const Surface& surface) {
  const Index body = surface.index;
  const BodyState& state = substep.bodies->bodies[body];
  const Body& given = substep.topology.bodies[body];
  for_each_part(given.shape, state.pose(),
                [&](const Shape& convex, const Pose& pose, double /*mass*/) {
                  const Aabb tight = aabb_of(convex, pose);
                  const Aabb box{tight.low - reach_, tight.high + reach_};
                  if (!overlap(box, grid.bounds())) return;
                  grid.query(box, slots_);
                  const PosedShape posed(convex, pose);
                  for (const Index slot : slots_) {
                    const SignedDistance nearest =
                        distance_within(posed, substep.position[grid.particle_in(slot)], reach_);
                    if (nearest.distance < reach_)
                      candidates_.push_back(
                          {.slot = slot, .body = body, .nearest = nearest, .share = surface.share});
                  }
                });
}

void LiquidWalls::search_object(const Substep& substep, const LiquidGrid& grid,
                                const Surface& surface) {
  const Topology& topology = substep.topology;
  const Object& object = topology.objects[surface.index];
  const std::size_t first = candidates_.size();
  for (const Index index : object.triangles)
    search_triangle(substep, grid, topology.triangles[index]);
  for (const Index index : is_strand(object) ? object.links : std::span<const Index>()) {
    const Link& link = topology.links[index];
    if (link.solid) search_triangle(substep, grid, {link.a, link.b, link.b});
  }
  for (Candidate& each : std::span(candidates_).subspan(first)) each.share = surface.share;
}

void LiquidWalls::search_triangle(const Substep& substep, const LiquidGrid& grid,
                                  const Triangle& corners) {
  const Vec3& a = substep.position[corners[0]];
  const Vec3& b = substep.position[corners[1]];
  const Vec3& c = substep.position[corners[2]];
  const double skin = substep.topology.owner_of(corners[0]).thickness / 2;
  const Aabb tight{min(a, min(b, c)), max(a, max(b, c))};
  const Aabb box{tight.low - (reach_ + skin), tight.high + (reach_ + skin)};
  if (!overlap(box, grid.bounds())) return;
  grid.query(box, slots_);
  for (const Index slot : slots_) {
    const Vec3& position = substep.position[grid.particle_in(slot)];
    if (squared_distance(tight, position) > (reach_ + skin) * (reach_ + skin)) continue;
    const Vec3 offset =
        position - nearest_point(substep, corners, position).interpolate(substep.position);
    const double size = length(offset);
    if (size > 0 && size - skin < reach_) {
      candidates_.push_back(
          {.slot = slot, .triangle = corners, .nearest = {offset / size, size - skin}});
    }
  }
}

// The one that fills most is first. A further one counts as far as it faces another way and stands
// clear of those before it, as the side of a corner does and the next triangle of a sheet does not.
// Nor does the far side of a narrow gap, or a film two particles deep would jam there. That weight
// is continuous, since each jump of a share is a jump of energy. A surface that can bend counts
// once: a weight that followed its folds would make it flutter.
void LiquidWalls::choose_walls(const Substep& substep, const LiquidGrid& grid,
                               std::span<const Index> of_slot) {
  const auto object_of = [&](const Candidate& each) {
    return each.triangle ? substep.topology.particles[(*each.triangle)[0]].object : no_index;
  };
  const auto fill = [&](Index i) {
    const double distance = candidates_[i].nearest.distance;
    // The second term ranks those that are not yet near.
    return candidates_[i].share *
           (smoothstep_of(2 - 2 * distance / spacing_) + 1e-3 * (reach_ - distance) / spacing_);
  };
  for (std::size_t count = 0; count < std::min<std::size_t>(3, of_slot.size()); ++count) {
    const Candidate* best = &candidates_[std::ranges::max(of_slot, {}, fill)];
    if (best->share == 0) return;
    const Vec3& position = substep.position[grid.particle_in(best->slot)];
    Wall& wall = walls_.emplace_back();
    wall.slot = best->slot;
    wall.normal = best->nearest.normal;
    wall.point = position - best->nearest.normal * best->nearest.distance;
    wall.triangle = best->triangle;
    wall.share = best->share;
    for (const Index i : of_slot) {
      const SignedDistance& own = candidates_[i].nearest;
      const double cosine = dot(own.normal, wall.normal);
      const double level = cosine * own.distance / std::max(best->nearest.distance, spacing_ / 4);
      if (object_of(candidates_[i]) != no_index && object_of(candidates_[i]) == object_of(*best))
        candidates_[i].share = 0;
      candidates_[i].share *= smoothstep_of((0.8 - std::max(std::abs(cosine), level)) / 0.6);
    }
    if (best->body == no_index) continue;
    const BodyState& body = substep.bodies->bodies[best->body];
    const Quat to_local = conjugate(body.orientation);
    wall.local_normal = to_local * wall.normal;
    wall.carrier = {.body = best->body, .local_point = to_local * (wall.point - body.position)};
  }
}

// The force is the gradient of the gap only if it acts along the line through the particle. At a
// point that turned with the surface, it would spin a ball up.
void LiquidWalls::follow(const Substep& substep, const Vec3& position, Wall& wall) {
  if (wall.triangle) {
    wall.carrier = nearest_point(substep, *wall.triangle, position);
    wall.point = wall.carrier->interpolate(substep.position);
    if (wall.point != position) wall.normal = normalize(position - wall.point);
    wall.point += wall.normal * (substep.topology.owner_of((*wall.triangle)[0]).thickness / 2);
    if (!substep.topology.embedded.empty())
      wall.carrier = on_parents(substep.topology, *wall.carrier);
  } else if (wall.carrier) {
    const BodyState& body = substep.bodies->bodies[wall.carrier->body];
    const Vec3 local = conjugate(body.orientation) * (position - body.position);
    Vec3& foot = wall.carrier->local_point;
    foot = local - wall.local_normal * dot(local - foot, wall.local_normal);
    wall.point = body.position + body.orientation * foot;
    wall.normal = body.orientation * wall.local_normal;
  }
}

void LiquidWalls::update(const Substep& substep, const LiquidGrid& grid) {
  for (const Wall& wall : walls_) clear_[wall.slot] = 1;
  const double scale = 2 / spacing_;
  for (Wall& wall : walls_) {
    const Vec3& position = substep.position[grid.particle_in(wall.slot)];
    follow(substep, position, wall);
    wall.gap = dot(position - wall.point, wall.normal) - spacing_ / 2;
    wall.nearness = std::clamp(1 - scale * wall.gap, 0.0, 1.0);
    clear_[wall.slot] *= static_cast<float>(1 - wall.share * smoothstep_of(wall.nearness));
  }
}

// The pressure p does the work p·V·Δshare. The shear is μ·v/(spacing/2) over spacing², and is
// implicit, since a sheet may be far lighter than the particle.
void LiquidWalls::apply(const Substep& substep, const LiquidGrid& grid,
                        const std::function<double(Index slot)>& pressure_in) {
  for (Wall& wall : walls_) {
    wall.force = Vec3(0);
    const double t = wall.nearness;
    if (t == 0) continue;
    const Index particle = grid.particle_in(wall.slot);
    const double near = smoothstep_of(t);
    const double slope =
        12 * wall.share * t * (1 - t) * clear_[wall.slot] / (1 - wall.share * near);
    Vec3 slip = substep.velocity[particle];
    double inverse_mass = substep.inverse_mass[particle];
    if (wall.carrier) {
      slip -= wall.carrier->velocity(substep);
      inverse_mass += wall.carrier->body == no_index
                          ? wall.carrier->inverse_effective_mass(substep.inverse_mass)
                          : 4 * substep.bodies->mass_data[wall.carrier->body].inverse_mass;
    }
    slip -= wall.normal * dot(slip, wall.normal);
    const double drag =
        2 * substep.topology.owner_of(particle).as<Liquid>()->viscosity * spacing_ * near;
    wall.force = wall.normal * (pressure_in(wall.slot) * spacing_ * spacing_ * slope) -
                 slip * (drag / (1 + substep.h * drag * inverse_mass));
    substep.velocity[particle] += wall.force * (substep.h * substep.inverse_mass[particle]);
    if (wall.carrier) {
      wall.carrier->apply_impulse(-substep.h * wall.force, substep);
    } else {
      stop_at(substep, particle, wall);
    }
  }
}

// Half the particles of a shallow liquid lie on a boundary. With no friction and no bounce, the
// contact law there is only vₙ ≥ -gap/h. Applying that here, just short of the surface, saves
// building a contact for each.
void LiquidWalls::stop_at(const Substep& substep, Index particle, Wall& wall) {
  constexpr double short_by = 2e-6;  // m
  const double change = (short_by - std::max(wall.gap, 0.0)) / substep.h -
                        dot(substep.velocity[particle], wall.normal);
  if (change <= 0 || substep.inverse_mass[particle] == 0) return;
  substep.velocity[particle] += change * wall.normal;
  wall.force += wall.normal * (change / (substep.h * substep.inverse_mass[particle]));
}

void LiquidWalls::report_loads(const Substep& substep, const LiquidGrid& grid,
                               std::vector<ContactLoad>& loads) const {
  const Topology& topology = substep.topology;
  for (const Wall& wall : walls_) {
    if (wall.force == Vec3(0)) continue;
    const Index particle = grid.particle_in(wall.slot);
    const Vec3 normal_force = wall.normal * dot(wall.force, wall.normal);
    ContactLoad load{.object = topology.particles[particle].object,
                     .other = static_cast<Index>(topology.bodies.size() + topology.terrains.size()),
                     .point = substep.position[particle],
                     .normal_force = normal_force,
                     .friction = wall.force - normal_force};
    if (wall.carrier) load.other = wall.carrier->body;
    if (wall.carrier && load.other == no_index) {
      load.other_object = topology.object_of(*wall.carrier);
      loads.push_back({.object = load.other_object,
                       .other_object = load.object,
                       .point = load.point,
                       .normal_force = -load.normal_force,
                       .friction = -load.friction});
    }
    loads.push_back(load);
  }
}

}  // namespace taut
