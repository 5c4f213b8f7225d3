#include "physics/constraints/strips.hpp"
#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>
#include "physics/math/graph.hpp"
#include "physics/math/simd.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr double min_turn_cosine = 0.75;      // the cosine of the sharpest turn in a strip, 41°
constexpr std::size_t max_strip_degree = 24;  // no strip runs through a particle with more links

// The ends of links[i] are numbered 2i and 2i + 1, so `end ^ 1` is a link's other end.
class LinkEnds {
 public:
  LinkEnds(const Topology& topology, std::span<const Index> links)
      : topology_(topology), links_(links), continuation_(2 * links.size(), no_index) {
    CompressedAdjacency ends_at;
    ends_at.build(topology.particles.size(), [&](const auto& add) {
      for (Index end = 0; end < continuation_.size(); ++end) {
        if (may_join(end)) add(particle_at(end), end);
      }
    });
    for (Index i = 0; i < topology.particles.size(); ++i) {
      if (ends_at[i].size() <= max_strip_degree) pair_straightest(ends_at[i]);
    }
  }

  [[nodiscard]] Index particle_at(Index end) const {
    const Link& link = topology_.links[links_[end / 2]];
    return end % 2 == 0 ? link.a : link.b;
  }

  // The end of another link, at the same particle, by which a strip continues; or no_index.
  [[nodiscard]] Index continuation(Index end) const { return continuation_[end]; }

 private:
  [[nodiscard]] bool may_join(Index end) const {
    const Link& link = topology_.links[links_[end / 2]];
    return link.solid && !link.one_sided() && link.max_length > 0;
  }

  void pair_straightest(std::span<const Index> incident) {
    directions_.clear();
    turns_.clear();
    for (const Index end : incident) {
      const Vec3 d = topology_.particles[particle_at(end ^ 1)].rest_position -
                     topology_.particles[particle_at(end)].rest_position;
      const Vec3 direction = d / std::max(length(d), 1e-30);
      for (std::size_t other = 0; other < directions_.size(); ++other) {
        const double cosine = dot(direction, directions_[other]);
        if (-cosine > min_turn_cosine) turns_.emplace_back(cosine, incident[other], end);
      }
      directions_.push_back(direction);
    }
    std::ranges::sort(turns_);
    for (const auto& [cosine, first, second] : turns_) {
      if (continuation_[first] != no_index || continuation_[second] != no_index) continue;
      continuation_[first] = second;
      continuation_[second] = first;
    }
  }

  const Topology& topology_;
  std::span<const Index> links_;
  std::vector<Index> continuation_;
  std::vector<Vec3> directions_;
  std::vector<std::tuple<double, Index, Index>> turns_;
};

class StripTracer {
 public:
  StripTracer(const Topology& topology, std::span<const Index> links, std::size_t max_links)
      : links_(links),
        max_links_(max_links),
        ends_(topology, links),
        traced_(links.size()),
        last_strip_at_(topology.particles.size(), no_index),
        colouring_(topology.particles.size()) {}

  StripPartition trace_all() && {
    for (Index end = 0; end < 2 * links_.size(); ++end) {
      if (ends_.continuation(end) == no_index) trace_from(end);
    }
    for (Index end = 0; end < 2 * links_.size(); end += 2) trace_from(end);  // closed loops
    std::ranges::sort(partition_.unassigned);
    return std::move(partition_);
  }

 private:
  // A path that comes back to one of its own particles continues as a new strip.
  void trace_from(Index end) {
    while (end != no_index && !traced_[end / 2]) {
      Strip strip{.particles = {ends_.particle_at(end)}};
      last_strip_at_[strip.particles[0]] = ++strip_number_;
      for (; end != no_index && !traced_[end / 2]; end = ends_.continuation(end ^ 1)) {
        const Index next = ends_.particle_at(end ^ 1);
        if (last_strip_at_[next] == strip_number_ && !strip.links.empty()) break;
        if (strip.links.size() == max_links_) break;
        last_strip_at_[next] = strip_number_;
        traced_[end / 2] = true;
        strip.particles.push_back(next);
        strip.links.push_back(links_[end / 2]);
      }
      add(std::move(strip));
    }
  }

  void add(Strip strip) {
    const Index colour = colouring_.lowest_free(strip.particles);
    if (strip.links.size() < 2 || colour == GreedyColouring::max_colours) {
      partition_.unassigned.insert(partition_.unassigned.end(), strip.links.begin(),
                                   strip.links.end());
      return;
    }
    colouring_.take(strip.particles, colour);
    if (colour == partition_.colours.size()) partition_.colours.emplace_back();
    partition_.colours[colour].push_back(std::move(strip));
  }

  std::span<const Index> links_;
  std::size_t max_links_;
  LinkEnds ends_;
  std::vector<bool> traced_;
  std::vector<Index> last_strip_at_;  // for each particle
  GreedyColouring colouring_;
  Index strip_number_ = 0;
  StripPartition partition_;
};

constexpr std::size_t strip_row_grain = 384;  // less is not worth another thread's cache misses
constexpr std::size_t strip_link_grain = 16384;

struct PlacedStrip {
  const Strip* strip = nullptr;
  std::size_t row = 0;  // of its first particle
  std::size_t lane = 0;
};

// Packs one colour's strips into batches, by first-fit decreasing: a batch is as
// long as the longest strip that is left, and each lane takes the longest that fit. Short batches
// are joined, as each costs a mispredicted branch in every loop.
void pack_strips(std::span<const Strip> strips, std::vector<std::size_t>& batch_starts,
                 std::vector<PlacedStrip>& placed) {
  constexpr std::size_t min_rows = 32;
  std::map<std::size_t, std::vector<const Strip*>, std::greater<>> left;  // by their particles
  for (const Strip& strip : std::views::reverse(strips))
    left[strip.particles.size()].push_back(&strip);
  for (std::size_t first = batch_starts.back(); !left.empty();) {
    const std::size_t end = first + left.begin()->first;
    for (std::size_t lane = 0; lane < simd_width; ++lane) {
      std::size_t row = first;
      for (auto fits = left.begin(); fits != left.end(); fits = left.lower_bound(end - row)) {
        placed.push_back({.strip = fits->second.back(), .row = row, .lane = lane});
        row += fits->first;
        fits->second.pop_back();
        if (fits->second.empty()) left.erase(fits);
      }
    }
    first = end;
    if (left.empty() || end - batch_starts.back() >= min_rows) batch_starts.push_back(end);
  }
}

// Whether it was built as a surface in one plane.
bool is_flat(const Topology& topology, const Object& object) {
  const auto at = [&](Index particle) { return topology.particles[particle].rest_position; };
  Vec3 normal(0);
  for (const Index id : object.triangles) {
    const auto [a, b, c] = topology.triangles[id];
    const Vec3 own = cross(at(b) - at(a), at(c) - at(a));
    if (length_squared(cross(own, normal)) > 1e-8 * length_squared(own) * length_squared(normal))
      return false;
    if (length_squared(own) > length_squared(normal)) normal = own;
  }
  return !object.triangles.empty();
}

}  // namespace

StripPartition find_strips(const Topology& topology, std::span<const Index> links,
                           std::size_t max_links) {
  if (links.empty()) return {};
  return StripTracer(topology, links, max_links).trace_all();
}

bool needs_symmetric_sweeps(const Topology& topology, std::span<const std::vector<Strip>> colours) {
  std::vector<bool> seen(topology.objects.size());
  for (const Strip& strip : std::views::join(colours)) {
    const Index object = topology.particles[strip.particles[0]].object;
    if (!seen[object] && !is_flat(topology, topology.objects[object])) return true;
    seen[object] = true;
  }
  return false;
}

StripBatches::StripBatches(const Topology& topology, std::vector<std::vector<Strip>> colours,
                           ParticleSlots slots) {
  if (colours.empty()) return;
  symmetric_ = needs_symmetric_sweeps(topology, colours);
  std::vector<PlacedStrip> placed;
  // The colours that were found first go last, and so end up tautest: a cloth's rows and columns.
  for (const std::vector<Strip>& strips : std::views::reverse(colours)) {
    pack_strips(strips, batch_starts_, placed);
    colour_starts_.push_back(batch_starts_.size() - 1);
  }
  StripRow blank;
  blank.particle.fill(first_float(slots.dummy()));
  rows_.assign(batch_starts_.back(), blank);
  lane_of_.assign(topology.links.size(), no_index);
  for (const auto& [strip, row, lane] : placed) {
    for (std::size_t i = 0; i < strip->particles.size(); ++i)
      rows_[row + i].particle[lane] = first_float(slots.slot_of[strip->particles[i]]);
    for (std::size_t i = 0; i < strip->links.size(); ++i)
      lane_of_[strip->links[i]] = static_cast<Index>((row + i) * simd_width + lane);
  }
}

StripBatch StripBatches::batch_at(std::size_t index) {
  const std::size_t first = batch_starts_[index];
  return {.rows = std::span(rows_).subspan(first, batch_starts_[index + 1] - first),
          .springs = springs_.empty() ? nullptr : &springs_[first],
          .offsets = offsets_.empty() ? nullptr : &offsets_[first],
          .offset_scale = offset_scale_};
}

// Batches differ in length, so the threads divide the rows, and take the batches that start there.
template <typename Visit>
void StripBatches::for_batches(std::size_t first, std::size_t last, const Visit& visit) {
  const std::size_t first_row = batch_starts_[first];
  const auto batch_from = [&](std::size_t row) {
    const auto found = std::ranges::lower_bound(batch_starts_, first_row + row);
    return static_cast<std::size_t>(found - batch_starts_.begin());
  };
  parallel_ranges(batch_starts_[last] - first_row, strip_row_grain,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t i = batch_from(begin), stop = batch_from(end); i < stop; ++i)
                      visit(i);
                  });
}

template <typename Visit>
void StripBatches::for_links(const Visit& visit) {
  parallel_each(lane_of_.size(), strip_link_grain, [&](std::size_t link) {
    const Index lane = lane_of_[link];
    if (lane != no_index) visit(link, lane / simd_width, lane % simd_width);
  });
}

void StripBatches::update_coefficients(const Substep& substep) {
  const std::span<const double> inverse_mass = substep.inverse_mass;
  const double h = substep.h;
  const std::span<const Link> links = substep.topology.links;
  const auto stiffness_of = [&](std::size_t id) {
    return substep.topology.materials[links[id].material].stiffness;
  };
  const bool has_springs = parallel_any(lane_of_.size(), strip_link_grain, [&](std::size_t id) {
    return lane_of_[id] != no_index && stiffness_of(id) != rigid;
  });
  springs_.resize(has_springs ? rows_.size() : 0);
  for_links([&](std::size_t id, std::size_t row, std::size_t lane) {
    const double stiffness = stiffness_of(id);
    if (inverse_mass[links[id].a] + inverse_mass[links[id].b] == 0 || stiffness == 0) return;
    rows_[row].rest_length[lane] = static_cast<float>(links[id].max_length);
    if (has_springs)
      springs_[row].compliance[lane] = static_cast<float>(std::min(1 / (stiffness * h * h), 1e30));
  });
}

void StripBatches::begin_step(const Substep& substep, ParticleSlots slots,
                              std::span<ParticleBlock> coarse, std::span<ParticleBlock> fine) {
  if (rows_.empty()) return;
  offsets_.resize(substep.link_offset.empty() ? 0 : rows_.size());
  if (!offsets_.empty()) {
    for_links([&](std::size_t link, std::size_t row, std::size_t lane) {
      offsets_[row].offset[lane] = static_cast<float>(substep.link_offset[link]);
    });
  }
  parallel_each(slots.particle_of.size(), strip_link_grain, [&](std::size_t slot) {
    if (slots.particle_of[slot] == no_index) return;
    const auto [coarse_part, fine_part] =
        split_for_floats(substep.position[slots.particle_of[slot]]);
    in_slot(coarse, slot) = {coarse_part.x, coarse_part.y, coarse_part.z, 0};
    in_slot(fine, slot) = {fine_part.x, fine_part.y, fine_part.z, 0};
  });
  for_batches(0, colour_starts_.back(),
              [&](std::size_t i) { measure_strips(batch_at(i).rows, coarse.data(), fine.data()); });
}

void StripBatches::begin_substep(const Substep& substep) {
  offset_scale_ = static_cast<float>(substep.offset_scale);
  for (SpringRow& row : springs_) row.multiplier = {};
}

void StripBatches::solve(std::span<ParticleBlock> predicted) {
  const auto solve_colour = [&](std::size_t c) {
    for_batches(colour_starts_[c], colour_starts_[c + 1],
                [&](std::size_t i) { solve_strips(batch_at(i), predicted.data()); });
  };
  const std::size_t colours = colour_starts_.size() - 1;
  for (std::size_t c = 0; c < colours; ++c) solve_colour(c);
  for (std::size_t c = colours; symmetric_ && c > 1; --c) solve_colour(c - 2);
}

void StripBatches::report_tensions(const Substep& substep) {
  const double to_mean_tension = 1 / (substep.h * substep.h * substep.count);
  for_links([&](std::size_t link, std::size_t row, std::size_t lane) {
    substep.tension[link] += std::exchange(rows_[row].total_multiplier[lane], 0) * to_mean_tension;
  });
}

}  // namespace taut
