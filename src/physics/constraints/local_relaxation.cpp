#include "physics/constraints/local_relaxation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "physics/model/tolerances.hpp"

namespace taut {
namespace {

// A link of level j has 2^j iterations, and one if j is negative. The budget may lower all levels,
// and what falls below the least is left out.
constexpr int min_level = -2;
constexpr int max_level = 7;
constexpr int level_count = 24;  // before that
constexpr double min_wanted = 0.5 / (1 << -min_level);
constexpr double max_wanted = min_wanted * (1 << (level_count - 1));

constexpr double wanted_decay = 0.75;  // in a step
constexpr double sweep_cost = 32;      // links; a colour must wait for the one before

using LevelCounts = std::array<std::size_t, level_count>;

// Counted from the least. It is the exponent of the double, as std::ilogb() would give more slowly.
int level_index(double wanted) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(wanted / min_wanted) >> 52U) - 1023;
}

unsigned iterations_of(int index, int cut) {
  return 1U << std::clamp(index - cut + min_level, 0, max_level);
}

double cost_of(const LevelCounts& counts, int cut) {
  double solves = 0;
  unsigned sweeps = 0;
  for (int j = cut; j < level_count; ++j) {
    solves += static_cast<double>(counts[j]) * iterations_of(j, cut);
    if (counts[j] > 0) sweeps = iterations_of(j, cut);
  }
  return solves + sweep_cost * sweeps;
}

}  // namespace

unsigned LocalLinks::period(Index link) const {
  return sweeps_ / iterations_of(level_index(wanted_[link]), cut_);
}

// A link at the strain s wants one iteration, and one at 0.71·s is selected. Most are far below
// that, which shows with no square root.
void LocalLinks::find_wanting(const Substep& substep, std::span<const Index> candidates) {
  const std::span<const Link> links = substep.topology.links;
  const std::span<const Vec3> position = substep.position;
  const std::span<const double> offsets = substep.link_offset;
  const std::span<double> wanted = wanted_;
  const double offset_scale = substep.offset_scale;
  const double per_strain = 3 / slack_;
  const double safe_strain = 0.7 * slack_;
  for (const Index id : candidates) {
    const Link& link = links[id];
    const double squared = length_squared(position[link.b] - position[link.a]);
    const double offset = offsets.empty() ? 0 : offset_scale * offsets[id];
    const double target = link.min_length + offset;
    const double band = safe_strain * link.min_length;
    if (wanted[id] == 0 && std::abs(squared - target * target) < band * (2 * target - band))
      continue;

    const double length = std::sqrt(squared) - offset;
    const double error = std::max(length - link.max_length, link.min_length - length);
    const double now =
        std::min(std::max(wanted[id], per_strain * error / link.rest_length() - 2), max_wanted);
    const bool is_taken =
        link.rest_length() > 0 && substep.topology.is_rigid(id) && now >= min_wanted;
    wanted[id] = is_taken ? now : 0;
    if (is_taken) found_.push_back(id);
  }
}

void LocalLinks::select(const Substep& substep, std::span<const Index> candidates,
                        double max_solves, State& state) {
  const WorldSettings& settings = substep.settings;
  slack_ = settings.controls_error() ? settings.accuracy * tolerances.lasting_strain / 3
                                     : settings.tolerance / 2;
  found_.clear();
  if (slack_ > 0) {
    state.local_iterations.resize(substep.tension.size());
    wanted_ = state.local_iterations;
    find_wanting(substep, candidates);
  }
  if (found_.empty()) state.local_iterations.clear();

  // A counting sort, from the highest level down to the cut.
  LevelCounts counts{};
  for (const Index id : found_) ++counts[level_index(wanted_[id])];
  for (cut_ = 0; cost_of(counts, cut_) > max_solves;) ++cut_;
  LevelCounts starts{};
  std::exclusive_scan(counts.rbegin(), counts.rend(), starts.rbegin(), std::size_t{0});
  links_.resize(found_.size());
  for (const Index id : found_) links_[starts[level_index(wanted_[id])]++] = id;
  const std::size_t kept = cut_ < level_count ? starts[cut_] : 0;
  for (const Index id : std::span(links_).subspan(kept)) wanted_[id] = 0;
  links_.resize(kept);
  sweeps_ = links_.empty() ? 0 : iterations_of(level_index(wanted_[links_[0]]), cut_);
}

void LocalLinks::note_multiplier(const Substep& substep, Index link, double multiplier) const {
  constexpr double per_strain = 5;  // iterations; the time of a step hardly depends on it
  const Link& own = substep.topology.links[link];
  const double mobility = substep.inverse_mass[own.a] + substep.inverse_mass[own.b];
  const double wanted = per_strain * std::abs(multiplier) * mobility / (slack_ * own.rest_length());
  double& kept = wanted_[link];
  kept = wanted < kept / 4 ? wanted_decay * kept : std::clamp(wanted, kept, max_wanted);
}

void LocalRelaxation::begin_step(const Substep& substep, ParticleSlots slots,
                                 std::span<const Index> links, State& state) {
  if (substep.index == 0 || !selected_at_) select(substep, slots, links, state);
  batches_.begin_step(substep);
}

// They cost under half an iteration of all the links.
void LocalRelaxation::select(const Substep& substep, ParticleSlots slots,
                             std::span<const Index> links, State& state) {
  selected_at_ = substep.index;
  selected_.select(substep, links, 0.4 * static_cast<double>(links.size()), state);
  if (!std::ranges::equal(selected_.links(), batched_)) {
    batched_.assign(selected_.links().begin(), selected_.links().end());
    batches_.assign(substep.topology, batched_, slots);
  }
  batches_.update_coefficients(substep, selected_.slack());
  sums_.assign(batches_.links().size(), 0);
  periods_.clear();
  for (std::size_t i = 0; i < batches_.links().size(); i += simd_width)
    periods_.push_back(selected_.period(batches_.links()[i]));
}

void LocalRelaxation::solve(std::span<ParticleBlock> predicted) {
  for (unsigned sweep = 1; sweep <= selected_.sweeps(); ++sweep)
    batches_.solve_first(predicted,
                         [&](std::size_t i) { return (sweep & (periods_[i] - 1)) == 0; });
}

void LocalRelaxation::report_tensions(const Substep& substep) {
  const std::span<const Index> links = batches_.links();
  const bool has_ended = substep.index == substep.count;
  for (std::size_t i = 0; i < links.size(); ++i) {
    sums_[i] += batches_.total_multiplier(i);
    if (has_ended && links[i] != no_index)
      selected_.note_multiplier(substep, links[i],
                                sums_[i] / static_cast<double>(substep.count - *selected_at_));
  }
  batches_.report_tensions(substep);
}

}  // namespace taut
