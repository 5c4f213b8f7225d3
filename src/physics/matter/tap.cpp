#include "physics/matter/tap.hpp"

#include "physics/geometry/closest_points.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/model/subgrid.hpp"

namespace taut {
namespace {

// The particles of liquid within `reach` of a point.
std::vector<Vec3> liquid_near(const World& world, const Vec3& point, double reach) {
  std::vector<Vec3> near;
  for (Index object = 0; object < world.topology->objects.size(); ++object) {
    if (!world.topology->objects[object].is(Matter::liquid)) continue;
    for (const Index i : world.present_particles(object)) {
      if (length_squared(world.state.position[i] - point) < reach * reach)
        near.push_back(world.state.position[i]);
    }
  }
  return near;
}

// How far a ray goes before it meets a body or a triangle, up to `limit`.
double clear_distance(const World& world, const Vec3& origin, const Vec3& direction, double limit,
                      double spacing) {
  const Topology& topology = *world.topology;
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const BodyState& body = world.state.bodies[i];
    const Shape& shape = topology.bodies[i].shape;
    if (distance(body.position, origin) > bounding_radius(shape) + limit ||
        is_subgrid(topology.bodies[i], spacing))
      continue;
    if (const auto hit = cast_ray(origin, direction, shape, body.pose()))
      limit = std::min(limit, hit->distance);
  }
  for (const Triangle& triangle : topology.triangles) {
    const Vec3& a = world.state.position[triangle[0]];
    const Vec3& b = world.state.position[triangle[1]];
    const Vec3& c = world.state.position[triangle[2]];
    if (squared_distance(Aabb{min(a, min(b, c)), max(a, max(b, c))}, origin) > limit * limit)
      continue;
    limit = std::min(
        limit, ray_triangle_distance(origin, direction, {a, b, c}, cross(b - a, c - a), limit));
  }
  return limit;
}

// Each layer starts as far ahead of the tap as it is overdue, unless something is in its way.
void pour_from(World& world, Index object, const Liquid& liquid, const Tap& tap) {
  constexpr double max_layers = 64;
  State& state = world.state;
  const std::vector<Index>& particles = world.topology->objects[object].particles;
  std::vector<double>& variables = state.internal[object];
  double& lead = variables[Liquid::tap_lead];
  double& count = variables[Liquid::tap_count];
  count = std::clamp(std::floor(count), 0.0, 1e15);
  lead = std::clamp(lead, -liquid.spacing, max_layers * liquid.spacing);
  const double reach =
      distance(tap.outlets.front(), tap.outlets.back()) + lead + 2 * liquid.spacing;
  const std::vector<Vec3> near = liquid_near(world, tap.outlets.front(), reach);
  for (; lead >= 0; lead -= liquid.spacing) {
    for (const Vec3& outlet : tap.outlets) {
      const Vec3 place = outlet + lead * tap.direction;
      const auto blocks = [&](const Vec3& other) {
        return distance(other, place) < 0.8 * liquid.spacing;
      };
      const double path = lead + liquid.spacing / 2;
      if (!is_pouring(world, object) || std::ranges::any_of(near, blocks) ||
          clear_distance(world, outlet, tap.direction, path, liquid.spacing) < path)
        continue;
      const auto next =
          static_cast<std::size_t>(std::fmod(count, static_cast<double>(particles.size())));
      count += 1;
      if (world.topology->particles[particles[next]].pinned) continue;
      state.position[particles[next]] = place;
      state.velocity[particles[next]] = tap.speed * tap.direction;
      std::fill_n(&variables[Liquid::variables_of(next)], 3, 0);
    }
  }
  lead += tap.speed * world.settings.timestep;
}

}  // namespace

bool is_pouring(const World& world, Index object) {
  const auto* liquid = world.topology->objects[object].as<Liquid>();
  return liquid != nullptr && liquid->tap && liquid->tap->speed > 0 &&
         (liquid->tap->recycles || liquid->absent(world.state.internal_of(object)) > 0);
}

void pour_taps(World& world) {
  for (Index i = 0; i < world.topology->objects.size(); ++i) {
    const Object& object = world.topology->objects[i];
    const auto* liquid = object.as<Liquid>();
    if (liquid == nullptr || !liquid->tap) continue;
    for (const Index k : std::span(object.particles).subspan(world.present_particles(i).size()))
      world.state.velocity[k] = Vec3(0);  // whatever a blast gave it
    if (is_pouring(world, i)) pour_from(world, i, *liquid, *liquid->tap);
  }
}

}  // namespace taut
