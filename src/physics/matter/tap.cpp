#include "physics/matter/tap.hpp"

#include "physics/matter/liquid.hpp"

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

// Each layer starts as far ahead of the tap as it is overdue.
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
      if (!is_pouring(world, object) || std::ranges::any_of(near, blocks)) continue;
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
