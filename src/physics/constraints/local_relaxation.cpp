#include "physics/constraints/local_relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "physics/model/tolerances.hpp"

namespace taut {
namespace {

constexpr double max_local_iterations = 32;
constexpr double selection_margin = 1.5;  // of s over the least strain that is selected

}  // namespace

void LocalRelaxation::begin_step(const Substep& substep, ParticleSlots slots,
                                 std::span<const Index> links, State& state) {
  const WorldSettings& settings = substep.settings;
  const double slack = settings.controls_error() ? settings.accuracy * tolerances.lasting_strain / 3
                                                 : settings.tolerance / 2;
  std::vector<double>& active = state.local_iterations;
  double before = 0;
  selected_.clear();
  for (const Index id : links.first(slack > 0 ? links.size() : 0)) {
    const Link link = substep.link_with_offset(id);
    const double error =
        link.extension(distance(substep.position[link.a], substep.position[link.b]));
    const bool was_active = !active.empty() && active[id] > 0;
    if (was_active) before = active[id];
    if ((was_active || std::abs(error) * selection_margin > slack * link.rest_length()) &&
        substep.topology.is_rigid(id))
      selected_.push_back(id);
  }
  // They cost about half an iteration of all the links, at most.
  const double budget = selected_.empty() ? 0
                                          : std::min(0.5 * static_cast<double>(links.size()) /
                                                         static_cast<double>(selected_.size()),
                                                     max_local_iterations);
  iterations_ = static_cast<int>(before < 1.5 * budget && budget < 2 * before ? before : budget);
  if (iterations_ == 0) selected_.clear();
  active.assign(iterations_ == 0 ? 0 : substep.tension.size(), 0);
  active_ = active;
  if (selected_ != batched_) {
    batches_ = LinkBatches(substep.topology, selected_, slots);
    batched_ = selected_;
  }
  batches_.update_coefficients(substep, slack);
  batches_.begin_step(substep, slots);
}

void LocalRelaxation::solve(std::span<ParticleBlock> predicted) {
  for (int i = 0; i < iterations_; ++i) batches_.solve_forward(predicted);
}

void LocalRelaxation::report_tensions(const Substep& substep) {
  batches_.mark_loaded(active_, iterations_);
  batches_.report_tensions(substep);
}

}  // namespace taut
