#include "physics/constraints/local_relaxation.hpp"

#include <algorithm>

#include "physics/model/tolerances.hpp"

namespace taut {
namespace {

constexpr std::size_t max_local_iterations = 32;
constexpr double selection_margin = 1.5;  // of s over the least strain that is selected

}  // namespace

LocalRelaxation::LocalRelaxation(const Topology& topology, std::span<const Index> links) {
  std::ranges::copy_if(links, std::back_inserter(rigid_links_),
                       [&](Index id) { return topology.is_rigid(id); });
}

void LocalRelaxation::begin_step(const Substep& substep, ParticleSlots slots) {
  const WorldSettings& settings = substep.settings;
  const double slack = (settings.controls_error() ? settings.accuracy * tolerances.lasting_strain
                                                  : settings.tolerance) /
                       2;
  selected_.clear();
  for (const Index id : slack > 0 ? rigid_links_ : std::span<const Index>()) {
    const Link link = substep.link_with_offset(id);
    const double error =
        link.extension(distance(substep.position[link.a], substep.position[link.b]));
    if (std::abs(error) * selection_margin > slack * link.rest_length()) selected_.push_back(id);
  }
  // They cost at most half an iteration of all the links.
  iterations_ = selected_.empty()
                    ? 0
                    : std::min(rigid_links_.size() / 2 / selected_.size(), max_local_iterations);
  if (iterations_ == 0) selected_.clear();
  if (selected_ != batched_) {
    batches_ = LinkBatches(substep.topology, selected_, slots);
    batched_ = selected_;
  }
  batches_.update_coefficients(substep, slack);
  batches_.begin_step(substep, slots);
}

void LocalRelaxation::solve(std::span<ParticleBlock> predicted) {
  for (std::size_t i = 0; i < iterations_; ++i) batches_.solve_forward(predicted);
}

}  // namespace taut
