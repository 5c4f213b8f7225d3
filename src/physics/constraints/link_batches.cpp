#include "physics/constraints/link_batches.hpp"

#include <algorithm>
#include <tuple>

#include "physics/model/link_colouring.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr std::size_t link_batch_grain = 512;  // less is not worth another thread's cache misses

}  // namespace

LinkBatches::LinkBatches(const Topology& topology, std::span<const Index> links,
                         ParticleSlots slots) {
  if (links.empty()) return;
  const CompressedAdjacency colours = colour_links(topology, links);
  for (Index c = 0; c < colours.size(); ++c) lanes_.add_colour(colours[c]);
  batches_.resize(lanes_.starts.back());
  for (std::size_t i = 0; i < lanes_.ids.size(); ++i) {
    const bool used = lanes_.ids[i] != no_index;
    LinkBatch& batch = batches_[i / simd_width];
    batch.a[i % simd_width] = used ? slots.slot_of[topology.links[lanes_.ids[i]].a] : slots.dummy();
    batch.b[i % simd_width] = used ? slots.slot_of[topology.links[lanes_.ids[i]].b] : slots.dummy();
  }
}

void LinkBatches::update_coefficients(const Substep& substep, double slack) {
  offsets_.reset(0, lengths());
  const std::span<const double> inverse_mass = substep.inverse_mass;
  const double h = substep.h;
  for (std::size_t i = 0; i < lanes_.ids.size(); ++i) {
    if (lanes_.ids[i] == no_index) continue;
    const Link& link = substep.topology.links[lanes_.ids[i]];
    const double stiffness = substep.topology.materials[link.material].stiffness;
    const double inverse_effective_mass =
        inverse_mass[link.a] + inverse_mass[link.b] + 1 / (stiffness * h * h);
    const std::size_t lane = i % simd_width;
    LinkBatch& batch = batches_[i / simd_width];
    batch.effective_mass[lane] =
        inverse_effective_mass > 0 ? static_cast<float>(1 / inverse_effective_mass) : 0;

    batch.min_length[lane] = static_cast<float>(link.min_length * (1 - slack));
    batch.max_length[lane] = static_cast<float>(link.max_length * (1 + slack));
  }
}

void LinkBatches::begin_step(const Substep& substep, ParticleSlots slots) {
  offsets_.reset(substep.link_offset.empty() ? 0 : 2 * batches_.size(), lengths());
  for (std::size_t i = 0; !offsets_.empty() && i < lanes_.ids.size(); ++i) {
    if (lanes_.ids[i] == no_index) continue;
    for (std::size_t bound = 0; bound < 2; ++bound)
      offsets_.set(2 * (i / simd_width) + bound, i % simd_width, substep, lanes_.ids[i]);
  }
  parallel_each(batches_.size(), link_batch_grain, [&](std::size_t p) {
    LinkBatch& batch = batches_[p];
    for (std::size_t lane = 0; lane < simd_width && batch.a[lane] != slots.dummy(); ++lane) {
      const glm::vec3 d(substep.position[slots.particle_of[batch.b[lane]]] -
                        substep.position[slots.particle_of[batch.a[lane]]]);
      std::tie(batch.dx[lane], batch.dy[lane], batch.dz[lane]) = std::tie(d.x, d.y, d.z);
    }
    batch.total_multiplier = {};
  });
}

void LinkBatches::begin_substep(const Substep& substep) {
  offsets_.apply(substep.offset_scale, lengths());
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
  lanes_.for_batches(colour, link_batch_grain, [&](std::size_t first, std::size_t count) {
    solve_link_batches(std::span(batches_).subspan(first, count), predicted.data());
  });
}

void LinkBatches::mark_loaded(std::span<double> values, double value) const {
  for (std::size_t i = 0; i < lanes_.ids.size(); ++i) {
    if (batches_[i / simd_width].total_multiplier[i % simd_width] != 0 && lanes_.ids[i] != no_index)
      values[lanes_.ids[i]] = value;
  }
}

void LinkBatches::report_tensions(const Substep& substep) {
  const double to_mean_tension = 1 / (substep.h * substep.h * substep.count);
  parallel_each(batches_.size(), link_batch_grain, [&](std::size_t p) {
    for (std::size_t lane = 0; lane < simd_width; ++lane) {
      const Index link = lanes_.ids[p * simd_width + lane];
      if (link != no_index)
        substep.tension[link] += batches_[p].total_multiplier[lane] * to_mean_tension;
    }
    batches_[p].total_multiplier = {};
  });
}

}  // namespace taut
