#include "physics/particles/bending.hpp"

#include <algorithm>

#include "physics/profile.hpp"

namespace taut {

Bending::Bending(const Topology& topology, std::span<const Index> elsewhere)
    : rods_(Rod::all_in(topology)) {
  std::vector<Index> hinges;
  std::vector<Index> slot_of(topology.bends.empty() ? 0 : topology.particles.size(), no_index);
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (!is_hinge(topology.bends[i]) || std::ranges::binary_search(elsewhere, i)) continue;
    hinges.push_back(i);
    for (const Index particle : topology.bends[i].particles) {
      if (slot_of[particle] != no_index) continue;
      slot_of[particle] = static_cast<Index>(corners_.size());
      corners_.push_back({.particle = particle});
    }
  }
  hinges_ = WideHinges(topology, hinges, slot_of, static_cast<Index>(corners_.size()));
  predicted_.resize(corners_.size() / 4 + 1);
}

std::vector<Index> Bending::particles() const {
  std::vector<Index> particles;
  particles.reserve(corners_.size());
  for (const Corner& corner : corners_) particles.push_back(corner.particle);
  for (const Rod& rod : rods_) rod.list_particles(particles);
  return particles;
}

void Bending::tune(const Substep& substep) {
  hinges_.tune(substep.topology, substep.inverse_mass, substep.h);
}

void Bending::begin_step(const Substep& substep) {
  for (Corner& corner : corners_) corner.origin = substep.position[corner.particle];
  hinges_.begin_step(substep.topology, substep.position);
}

void Bending::solve(const Substep& substep) {
  if (rods_.empty() && corners_.empty()) return;
  const Timed timed(Phase::bending);
  for (Rod& rod : rods_) rod.solve(substep);

  const auto predicted = [&](std::size_t slot) -> Float4& {
    return predicted_[slot / 4].particles[slot % 4];
  };
  for (std::size_t slot = 0; slot < corners_.size(); ++slot) {
    Corner& corner = corners_[slot];
    const Index i = corner.particle;
    const glm::vec3 offset(substep.position[i] - corner.origin + substep.h * substep.velocity[i]);
    corner.before = {offset.x, offset.y, offset.z, static_cast<float>(substep.inverse_mass[i])};
    predicted(slot) = corner.before;
  }
  hinges_.solve(predicted_);
  const double per_h = 1 / substep.h;
  for (std::size_t slot = 0; slot < corners_.size(); ++slot) {
    const Float4& before = corners_[slot].before;
    const Float4& after = predicted(slot);
    substep.velocity[corners_[slot].particle] +=
        Vec3(after[0] - before[0], after[1] - before[1], after[2] - before[2]) * per_h;
  }
}

}  // namespace taut
