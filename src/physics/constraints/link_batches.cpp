#include "physics/constraints/link_batches.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "physics/model/link_colouring.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr std::size_t link_batch_grain = 512;  // less is not worth another thread's cache misses

}  // namespace

template <typename Visit>
void LinkBatches::for_links(const Visit& visit) {
  parallel_each(batches_.size(), link_batch_grain, [&](std::size_t i) {
    const Index* const ids = &lanes_.ids[i * simd_width];
    for (std::size_t lane = 0; lane < simd_width && ids[lane] != no_index; ++lane)
      visit(ids[lane], batches_[i], lane);
  });
}

void LinkBatches::assign(const Topology& topology, std::span<const Index> links,
                         ParticleSlots slots) {
  lanes_ = {};
  batches_.clear();
  if (links.empty()) return;
  const CompressedAdjacency colours = colour_links(topology, links);
  for (Index c = 0; c < colours.size(); ++c) lanes_.add_colour(colours[c]);
  LinkBatch blank;
  blank.a.fill(first_float(slots.dummy()));
  blank.b = blank.a;
  batches_.assign(lanes_.starts.back(), blank);
  for_links([&](Index id, LinkBatch& batch, std::size_t lane) {
    batch.a[lane] = first_float(slots.slot_of[topology.links[id].a]);
    batch.b[lane] = first_float(slots.slot_of[topology.links[id].b]);
  });
}

void LinkBatches::update_coefficients(const Substep& substep, double slack) {
  const std::span<const double> inverse_mass = substep.inverse_mass;
  const double h = substep.h;
  for_links([&](Index id, LinkBatch& batch, std::size_t lane) {
    const Link& link = substep.topology.links[id];
    const double stiffness = substep.topology.materials[link.material].stiffness;
    const double inverse_effective_mass =
        inverse_mass[link.a] + inverse_mass[link.b] + 1 / (stiffness * h * h);
    batch.effective_mass[lane] =
        inverse_effective_mass > 0 ? static_cast<float>(1 / inverse_effective_mass) : 0;
    batch.min_length[lane] =
        static_cast<float>(link.min_length > 0 ? link.min_length * (1 - slack) : -infinity);
    batch.max_length[lane] = static_cast<float>(link.max_length * (1 + slack));
  });
}

void LinkBatches::begin_step(const Substep& substep) {
  for_links([&](Index id, LinkBatch& batch, std::size_t lane) {
    const Link& link = substep.topology.links[id];
    const glm::vec3 d(substep.position[link.b] - substep.position[link.a]);
    std::tie(batch.dx[lane], batch.dy[lane], batch.dz[lane]) = std::tie(d.x, d.y, d.z);
    batch.offset[lane] =
        substep.link_offset.empty() ? 0 : static_cast<float>(substep.link_offset[id]);
  });
}

void LinkBatches::begin_substep(const Substep& substep) {
  offset_scale_ = static_cast<float>(substep.offset_scale);
  for (LinkBatch& batch : batches_) batch.multiplier = {};
}

void LinkBatches::solve_forward(std::span<ParticleBlock> predicted) {
  for (std::size_t c = 0; c < lanes_.colours(); ++c) solve_colour(c, predicted);
}

void LinkBatches::solve_backward(std::span<ParticleBlock> predicted, bool skip_last) {
  for (std::size_t c = skip_last ? 1 : 0; c < lanes_.colours(); ++c)
    solve_colour(lanes_.colours() - 1 - c, predicted);
}

void LinkBatches::solve_colour(std::size_t colour, std::span<ParticleBlock> predicted) {
  solve_run(lanes_.starts[colour], lanes_.starts[colour + 1] - lanes_.starts[colour], predicted);
}

void LinkBatches::solve_run(std::size_t first, std::size_t count,
                            std::span<ParticleBlock> predicted) {
  parallel_ranges(count, link_batch_grain, [&](std::size_t begin, std::size_t end) {
    solve_link_batches(std::span(batches_).subspan(first + begin, end - begin), offset_scale_,
                       predicted.data());
  });
}

void LinkBatches::report_tensions(const Substep& substep) {
  const double to_mean_tension = 1 / (substep.h * substep.h * substep.count);
  for_links([&](Index link, LinkBatch& batch, std::size_t lane) {
    substep.tension[link] += std::exchange(batch.total_multiplier[lane], 0) * to_mean_tension;
  });
}

}  // namespace taut
