#include "physics/constraints/local_relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "physics/model/tolerances.hpp"

namespace taut {
namespace {

constexpr double max_local_iterations = 32;
constexpr double selection_margin = 1.5;  // of s over the least strain that is selected

}  // namespace

void LocalLinks::select(const Substep& substep, std::span<const Index> candidates,
                        double max_solves, State& state) {
  const WorldSettings& settings = substep.settings;
  slack = settings.controls_error() ? settings.accuracy * tolerances.lasting_strain / 3
                                    : settings.tolerance / 2;
  std::vector<double>& active = state.local_iterations;
  double before = 0;
  links.clear();
  for (const Index id : candidates.first(slack > 0 ? candidates.size() : 0)) {
    const Link link = substep.link_with_offset(id);
    const double error =
        link.extension(distance(substep.position[link.a], substep.position[link.b]));
    const bool was_active = !active.empty() && active[id] > 0;
    if (was_active) before = active[id];
    if ((was_active || std::abs(error) * selection_margin > slack * link.rest_length()) &&
        substep.topology.is_rigid(id))
      links.push_back(id);
  }
  const double budget = links.empty() ? 0
                                      : std::min(max_solves / static_cast<double>(links.size()),
                                                 max_local_iterations);
  iterations = static_cast<int>(before < 1.5 * budget && budget < 2 * before ? before : budget);
  if (iterations == 0) links.clear();
  active.assign(iterations == 0 ? 0 : substep.tension.size(), 0);
}

// They cost about half an iteration of all the links, at most.
void LocalRelaxation::begin_step(const Substep& substep, ParticleSlots slots,
                                 std::span<const Index> links, State& state) {
  selected_.select(substep, links, 0.5 * static_cast<double>(links.size()), state);
  active_ = state.local_iterations;
  if (selected_.links != batched_) {
    batches_ = LinkBatches(substep.topology, selected_.links, slots);
    batched_ = selected_.links;
  }
  batches_.update_coefficients(substep, selected_.slack);
  batches_.begin_step(substep, slots);
}

void LocalRelaxation::solve(std::span<ParticleBlock> predicted) {
  for (int i = 0; i < selected_.iterations; ++i) batches_.solve_forward(predicted);
}

void LocalRelaxation::report_tensions(const Substep& substep) {
  batches_.mark_loaded(active_, selected_.iterations);
  batches_.report_tensions(substep);
}

}  // namespace taut
