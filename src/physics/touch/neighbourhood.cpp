#include "physics/touch/neighbourhood.hpp"

#include "physics/parallel_search.hpp"

namespace taut {

void Neighbourhood::search(const Substep& substep, std::span<const BodyState> bodies, int done,
                           bool for_tangles) {
  const Topology& topology = substep.topology;
  const double time = (substep.settings.substeps - done) * substep.h;
  searched_at_ = done;
  share_ = 1.0 / (substep.settings.substeps - done);
  paths_.plot(substep, parts, time);
  tree_.fit(topology, paths_);
  part_pairs.find(topology, parts, paths_, tree_, for_tangles);
  if (for_tangles) tangles.begin_step(substep, parts, part_pairs);
  body_pairs.find(substep, bodies, parts, paths_.exact, tree_, time);
  terrain_pairs_.find(topology, parts, paths_.exact, body_pairs.pairs);

  watched_.assign(paths_.exact.size(), 0);
  const auto watch = [&](std::span<const Index> particles) {
    for (const Index i : particles) watched_[i] = 1;
  };
  for (const PartPair& pair : part_pairs.pairs) watch(pair.particles);
  paired_.clear();
  for (Index i = 0; !part_pairs.pairs.empty() && i < paths_.exact.size(); ++i) {
    if (watches(i)) paired_.push_back(i);
  }
  for (const BodyPair& pair : body_pairs.pairs) watch(pair.particles);
  watch(body_pairs.near_particles);
  watch(tangles.particles());
}

bool Neighbourhood::out_of_date(const Substep& substep, std::span<const BodyState> bodies,
                                int done) {
  if (done == searched_at_) return false;
  const int since = done - searched_at_;
  share_ = (since + 1.0) / (substep.settings.substeps - searched_at_);
  return body_pairs.strayed(substep.topology, bodies, since * substep.h, substep.h) ||
         parallel_any(substep.moving.size(), 4096, [&](std::size_t k) {
           const Index i = substep.moving[k];
           return length_squared(drift(substep, i)) >
                  paths_.exact[i].leeway * paths_.exact[i].leeway;
         });
}

}  // namespace taut
