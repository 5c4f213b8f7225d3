#include "physics/touch/paths.hpp"

#include <algorithm>

#include "physics/parallel.hpp"

namespace taut {

Paths::Paths(const Topology& topology, const Parts& parts)
    : exact(topology.particles.size()), wide(exact.size()), thickness_(exact.size()) {
  for (Index i = 0; i < exact.size(); ++i) {
    const Particle& particle = topology.particles[i];
    const Object& object = topology.objects[particle.object];
    thickness_[i] = parts.clearances[particle.object];
    wide[i].object = static_cast<float>(particle.object);
    wide[i].close_at_rest = static_cast<float>(close_at_rest * thickness_[i]);
    if (!object.self_collision) continue;
    const Vec3& origin = topology.particles[object.particles.front()].rest;
    wide[i].rest = glm::vec3((particle.rest - origin) * parts.rest_scale[particle.object]);
  }
}

void Paths::plot(const Substep& substep, const Parts& parts, double time) {
  find_reaches(substep, parts);
  parallel_each(exact.size(), 2048, [&](std::size_t i) {
    Path& path = exact[i];
    path.start = substep.position[i];
    path.travel = time * substep.velocity[i];
    path.reach_squared = reach_squared_[i];
    path.leeway = std::max(0.2 * std::sqrt(path.reach_squared), thickness_[i] * (1.0 / 3));
    path.margin = path.leeway + thickness_[i] / 2;

    WidePath& copy = wide[i];
    set_course(copy, path.start, path.travel);
    copy.reach_squared = static_cast<float>(path.reach_squared);
    copy.margin = static_cast<float>(path.margin);
  });
}

// A segment's smallest enclosing ball has half its length for a radius, and a triangle's at most
// 1/√3 of its longest side.
void Paths::find_reaches(const Substep& substep, const Parts& parts) {
  reach_squared_.assign(exact.size(), 0);
  for (const Edge& edge : parts.edges) {
    const auto [a, b] = edge.ends;
    const double reach = length_squared(substep.position[b] - substep.position[a]) *
                         (edge.on_sheet ? 1.0 / 3 : 0.25);
    reach_squared_[a] = std::max(reach_squared_[a], reach);
    reach_squared_[b] = std::max(reach_squared_[b], reach);
  }
}

}  // namespace taut
