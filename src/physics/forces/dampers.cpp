#include "physics/forces/dampers.hpp"

#include <iterator>

#include "physics/model/link_colouring.hpp"

namespace taut {

Dampers::Dampers(const Topology& topology, std::span<const Index> links) : topology_(topology) {
  std::ranges::copy_if(links, std::back_inserter(links_), [&](Index link) {
    return topology.materials[topology.links[link].material].damping > 0;
  });
  if (!links_.empty()) links_ = colour_links(topology, links_).flattened();
}

void Dampers::mark_particles(std::vector<bool>& marked) const {
  for (const Index id : links_)
    marked[topology_.links[id].a] = marked[topology_.links[id].b] = true;
}

void Dampers::begin_substep(const Substep& substep) {
  const double h = substep.h;
  for (const Index id : links_) {
    const Link& link = substep.topology.links[id];
    const Vec3 d = substep.position[link.b] - substep.position[link.a];
    const double current_length = length(d);
    if (current_length == 0 || (link.one_sided() && link.extension(current_length) == 0)) continue;
    const double damping = substep.topology.materials[link.material].damping;
    const double inverse_effective_mass =
        substep.inverse_mass[link.a] + substep.inverse_mass[link.b];
    const double separating_speed =
        dot(substep.velocity[link.b] - substep.velocity[link.a], d) / current_length;
    const double force = damping * separating_speed / (1 + h * damping * inverse_effective_mass);
    const Vec3 correction = d * (force * h * h / current_length);
    substep.apply_correction(link.a, correction);
    substep.apply_correction(link.b, -correction);
    substep.report_tension(id, force);
  }
}

}  // namespace taut
