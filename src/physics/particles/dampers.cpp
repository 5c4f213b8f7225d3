#include "physics/particles/dampers.hpp"

#include <iterator>

#include "physics/particles/colouring.hpp"

namespace taut {

std::vector<Index> damped_links(const Topology& topology, std::span<const Index> links) {
  std::vector<Index> damped;
  std::ranges::copy_if(links, std::back_inserter(damped), [&](Index link) {
    return topology.materials[topology.links[link].material].damping > 0;
  });
  return damped.empty() ? damped : colour_links(topology, damped).links;
}

void apply_dampers(const Substep& substep, std::span<const Index> links) {
  const double h = substep.h;
  for (const Index id : links) {
    const Link& link = substep.topology.links[id];
    const Vec3 d = substep.position[link.b] - substep.position[link.a];
    const double now = length(d);
    if (now == 0 || (link.one_sided() && link.extension(now) == 0)) continue;
    const double damping = substep.topology.materials[link.material].damping;
    const double yield = substep.inverse_mass[link.a] + substep.inverse_mass[link.b];
    const double parting = dot(substep.velocity[link.b] - substep.velocity[link.a], d) / now;
    const double force = damping * parting / (1 + h * damping * yield);
    const Vec3 push = d * (force * h * h / now);
    substep.push(link.a, push);
    substep.push(link.b, -push);
    substep.report_tension(id, force);
  }
}

}  // namespace taut
