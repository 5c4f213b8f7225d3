#include "physics/matter/solid_solver.hpp"

#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {

SolidSolver::SolidSolver(const Topology& topology) {
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (const auto* solid = topology.objects[i].as<Solid>())
      members_.push_back({.object = i, .solid = solid, .lattice = solid->make_lattice()});
  }
}

void SolidSolver::begin_step(const Substep& substep, State& state) {
  state_ = &state;
  for (Member& member : members_) {
    member.solid->read_variables(state.internal_of(member.object), member.lattice);
    if (substep.index == 0) member.rates = {};
  }
}

void SolidSolver::prepare(const Substep& substep) {
  const ProfileScope timed(Phase::solids);
  constexpr double min_parallel_cost = 20'000;  // ns
  parallel_each_dynamic(members_.size(), substep_cost() > min_parallel_cost ? 1 : members_.size(),
                        [&](std::size_t i) { advance(substep, members_[i]); });
}

void SolidSolver::advance(const Substep& substep, Member& member) {
  if (substep.is_asleep(member.object)) return;
  SolidLattice& lattice = member.lattice;
  const Index first = substep.topology.objects[member.object].particles[0];
  lattice.load(substep.position.subspan(first), lattice.position);
  if (lattice.material.damping > 0) lattice.load(substep.velocity.subspan(first), lattice.velocity);
  member.rates.include(lattice.find_forces(substep.h, false));
  const double h = substep.h;
  for (Index i = 0; i < lattice.sites.size(); ++i)
    substep.velocity[first + i] += lattice.force_on(i) * (h * substep.inverse_mass[first + i]);
}

void SolidSolver::end_step(const Substep& /*substep*/) {
  for (const Member& member : members_)
    member.solid->write_variables(member.lattice.blocks, state_->internal[member.object]);
}

// What is asleep keeps its substeps.
double SolidSolver::substeps_needed(const Substep& substep) const {
  double rate = 0;
  for (const Member& member : members_) {
    const bool is_asleep = substep.is_asleep(member.object);
    rate = std::max(rate, substep_rate(is_asleep ? member.solid->rest_rates() : member.rates));
  }
  return rate * substep.settings.timestep;
}

double SolidSolver::substep_cost() const {
  constexpr double block_cost = 60;
  std::size_t blocks = 0;
  for (const Member& member : members_) blocks += member.lattice.blocks.size();
  return block_cost * static_cast<double>(blocks);
}

}  // namespace taut
