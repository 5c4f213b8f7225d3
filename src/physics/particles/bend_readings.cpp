#include "physics/particles/bend_readings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "physics/particles/bends.hpp"
#include "physics/particles/rod.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

// They take longer to find than a step does, so the workspace keeps them if it is up to date.
std::shared_ptr<const std::vector<Facet>> weighed_facets(const World& world) {
  Workspace* work = world.caches.workspace.get();
  const double h = world.settings.substep_length();
  const bool current = work != nullptr && work->topology == world.topology && work->h == h;
  if (current && work->facets) return work->facets;
  auto facets = std::make_shared<std::vector<Facet>>(facets_of(*world.topology));
  weigh_facets(*world.topology, *facets, inverse_masses(*world.topology), h);
  if (current) work->facets = facets;
  return facets;
}

Index object_of(const Topology& topology, const Facet& facet) {
  return topology.particles[topology.bends[std::ranges::min(facet.bends)].particles[0]].object;
}

}  // namespace

std::vector<double> bending_energies(const World& world) {
  const Topology& topology = *world.topology;
  if (topology.bends.empty()) return {};
  const std::vector<Vec3>& position = world.state.position;
  std::vector<double> energies(topology.objects.size());
  for (const Rod& rod : Rod::all_in(topology)) {
    energies[topology.particles[rod.first_particle()].object] +=
        rod.energy(position, world.settings.substep_length());
  }

  std::vector<double> angles(topology.bends.size());
  for (Index i = 0; i < angles.size(); ++i) {
    const Bend& bend = topology.bends[i];
    if (!is_hinge(bend)) continue;
    const auto [a, b, c, d] = bend.particles;
    const double angle = Hinge{{position[a], position[b], position[c], position[d]}}.angle();
    angles[i] = std::remainder(angle - bend.rest_angle, 2 * std::numbers::pi);
  }
  const auto facets = weighed_facets(world);
  for (const Facet& facet : *facets) {
    Vec3 own(0);
    for (int i = 0; i < 3; ++i) own[i] = facet.bends[i] == no_index ? 0 : angles[facet.bends[i]];
    energies[object_of(topology, facet)] += facet.share() * dot(own, facet.stiffness * own) / 2;
  }
  return energies;
}

double bending_load(const World& world, Index object) {
  double worst = 0;
  const auto facets = weighed_facets(world);
  for (const Facet& facet : *facets) {
    if (object_of(*world.topology, facet) == object) worst = std::max(worst, facet.load);
  }
  return worst;
}

}  // namespace taut
