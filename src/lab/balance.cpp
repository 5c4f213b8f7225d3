#include "lab/balance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "lab/tables.hpp"
#include "physics/model/integration.hpp"
#include "physics/queries.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

constexpr double stop_tolerance = 0.04;    // to stop searching, as the logarithm of a ratio
constexpr double reached_tolerance = 0.2;  // to call the goal reached
constexpr std::size_t max_trials = 12;

constexpr double timing_seconds = 0.1;  // of wall-clock time: enough for a reliable timing
constexpr std::size_t min_steps = 4;
constexpr double min_stretch = 1e-6;  // less than this counts as none
constexpr int max_substeps = 1000;

}  // namespace

double SubstepSearch::log_error(const Trial& trial) const {
  return std::abs(std::log(trial.value / target_));
}

double SubstepSearch::log_step(const Trial& trial) const {
  if (std::isinf(trial.value)) return trial.value;
  return std::log(target_ / trial.value) / exponent_;
}

std::array<const SubstepSearch::Trial*, 2> SubstepSearch::bracket() const {
  const Trial* lower = nullptr;
  const Trial* upper = nullptr;
  for (const Trial& trial : trials_) {
    if (log_step(trial) > 0 && (!lower || trial.substeps > lower->substeps)) lower = &trial;
    if (log_step(trial) <= 0 && (!upper || trial.substeps < upper->substeps)) upper = &trial;
  }
  return {lower, upper};
}

std::optional<int> SubstepSearch::next() const {
  if (trials_.empty()) return initial_guess_;
  if (trials_.size() >= max_trials || log_error(trials_.back()) < stop_tolerance)
    return std::nullopt;
  const auto [lower, upper] = bracket();
  const int low = lower ? lower->substeps + 1 : 1;
  const int high = upper ? upper->substeps - 1 : max_substeps_;
  if (low > high) return std::nullopt;

  double guess = 0;
  if (lower && upper) {
    // False position on log-log axes, clamped away from the ends so that the bracket always
    // shrinks.
    const double fraction =
        std::isinf(lower->value) ? 0.5 : log_step(*lower) / (log_step(*lower) - log_step(*upper));
    const double ratio = static_cast<double>(upper->substeps) / lower->substeps;
    guess = lower->substeps * std::pow(ratio, std::clamp(fraction, 0.1, 0.9));
  } else {
    // Each trial that fails to bracket the target shows that the power law undershoots: go further.
    const auto gain = static_cast<double>(trials_.size());
    const Trial& last = trials_.back();
    guess = last.substeps * std::clamp(std::exp(gain * log_step(last)), 0.125, 4.0);
  }
  return std::clamp(static_cast<int>(std::lround(guess)), low, high);
}

std::optional<std::size_t> SubstepSearch::best() const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < trials_.size(); ++i) {
    if (std::isinf(trials_[i].value)) continue;
    // Where substeps hardly matter, as for a soft spring, prefer the initial guess.
    if (!found || log_error(trials_[i]) < log_error(trials_[*found]) - stop_tolerance / 2)
      found = i;
  }
  return found;
}

bool SubstepSearch::reached() const {
  const std::optional<std::size_t> found = best();
  if (!found) return false;
  const auto [lower, upper] = bracket();
  return log_error(trials_[*found]) < reached_tolerance ||
         (lower && upper && !std::isinf(lower->value) && upper->substeps <= lower->substeps + 1);
}

// A copy of a world, stepped with a different substep count.
class Balancer::TrialRun {
 public:
  TrialRun(World world, std::optional<int> substeps)
      : world_(std::move(world)), start_(world_.state.clock.time()) {
    world_.settings.substeps = substeps;
    // A sleeping body costs nothing, whatever the substeps.
    world_.settings.sleep = false;
    std::ranges::for_each(world_.state.bodies, wake);
  }

  void step() {
    const Stopwatch stopwatch;
    taut::step(world_);
    seconds_.push_back(stopwatch.seconds());
    elapsed_ += seconds_.back();
    const Reading reading = take_readings(world_).world;
    blew_up_ = find_blown_up_particle(world_.state) || !std::isfinite(reading[Quantity::energy]);
    if (!blew_up_) stretches_.push_back(reading[Quantity::stretch]);
  }

  [[nodiscard]] bool blew_up() const { return blew_up_; }
  [[nodiscard]] double simulated() const { return world_.state.clock.time() - start_; }
  [[nodiscard]] bool has_run_for(double seconds) const {
    return seconds_.size() >= min_steps && elapsed_ >= seconds;
  }

  // The time is the lower quartile, since preemption only ever adds to it. The stretch is the mean
  // over the later half, when the transient from the old substep count has decayed.
  [[nodiscard]] BalancedPane result(double tick) const {
    std::vector<double> sorted = seconds_;
    std::ranges::sort(sorted);
    const std::span<const double> late = std::span(stretches_).subspan(stretches_.size() / 2);
    double stretch = 0;
    for (const double each : late) stretch += each / static_cast<double>(late.size());
    return {.substeps = world_.substeps(),
            .step_seconds = sorted[sorted.size() / 4] * tick / world_.settings.timestep,
            .stretch = blew_up_ ? infinity : stretch};
  }

 private:
  World world_;
  double start_;
  double elapsed_ = 0;
  bool blew_up_ = false;
  std::vector<double> seconds_;
  std::vector<double> stretches_;
};

double Balancer::value_of(const BalancedPane& result) const {
  if (result.stretch == infinity) return infinity;
  return by_time() ? std::max(result.step_seconds, 1e-9) : std::max(result.stretch, min_stretch);
}

bool Balancer::trial_is_over() const {
  if (trial_->blew_up() || trial_->simulated() >= duration_ - 1e-9) return true;
  if (by_time()) return trial_->has_run_for(timing_seconds);
  // The reference sets the length of all trials, leaving time for a few dozen.
  return !search_ && trial_->has_run_for(max_seconds_ / 12 / static_cast<double>(order_.size()));
}

void Balancer::advance() {
  trial_->step();
  if (!trial_is_over()) {
    if (spent_ > deadline_) finish_search("ran out of time");
  } else if (!search_) {
    finish_reference();
  } else {
    tried_.push_back(trial_->result(tick_));
    search_->report({tried_.back().substeps, value_of(tried_.back())});
    try_next();
  }
}

void Balancer::try_next() {
  if (const std::optional<int> substeps = search_->next()) {
    trial_ = std::make_unique<TrialRun>(worlds_[pane()], *substeps);
  } else {
    finish_search("cannot reach the goal");
  }
}

void Balancer::finish_reference() {
  results_[reference_] = trial_->result(tick_);
  if (trial_->blew_up()) {
    results_[reference_].note =
        fmt::format("Pane {} blows up, so there is nothing to match.", reference_ + 1);
    finished_ = order_.size();
    return;
  }
  if (!by_time()) duration_ = trial_->simulated();
  begin_next_pane();
}

void Balancer::begin_next_pane() {
  if (++finished_ == order_.size()) return;
  deadline_ = spent_ + (max_seconds_ - spent_) / static_cast<double>(order_.size() - finished_);
  tried_.clear();
  search_.emplace(value_of(results_[reference_]), by_time() ? 1 : -2, worlds_[pane()].substeps(),
                  max_substeps);
  try_next();
}

void Balancer::finish_search(std::string_view reason) {
  BalancedPane& result = results_[pane()];
  const std::string label = fmt::format("Pane {}", pane() + 1);
  if (const std::optional<std::size_t> best = search_->best()) {
    result = tried_[*best];
    if (!search_->reached()) {
      result.note = fmt::format("{} {}: the nearest is {} at {} substep{}, against {}.", label,
                                reason, describe(result), result.substeps,
                                result.substeps == 1 ? "" : "s", describe(results_[reference_]));
    }
  } else {
    result.note = label + (tried_.empty() ? " is too slow to try." : " blows up in every trial.");
  }
  begin_next_pane();
}

std::string Balancer::describe(const BalancedPane& result) const {
  return by_time() ? format_decimal(1e3 * result.step_seconds) + " ms"
                   : format_percent(result.stretch);
}

std::string_view balance_error(const Comparison& comparison, BalanceGoal goal) {
  if (goal == BalanceGoal::equal_stretch && comparison.pane(0).world().topology->links.empty()) {
    return "Equal stretch needs links, and this scene has none. Try equal time.";
  }
  return {};
}

Balancer::Balancer(const Comparison& comparison, BalanceGoal goal, std::size_t reference,
                   double max_seconds)
    : goal_(goal),
      reference_(reference),
      max_seconds_(max_seconds),
      tick_(comparison.timestep()),
      timing_note_(timing_note(comparison)) {
  if (const std::string_view why = balance_error(comparison, goal); !why.empty()) {
    throw InputError(std::string(why));
  }
  order_.push_back(reference);
  for (std::size_t i = 0; i < comparison.size(); ++i) {
    const Pane& pane = comparison.pane(i);
    World world = pane.world();
    // The last state before a blow-up is already diverging, so such a pane is tried from time 0.
    if (pane.blow_up()) world = Run(pane.sandbox().authored()).world();
    results_.push_back({.substeps = world.substeps()});
    worlds_.push_back(std::move(world));
    if (i != reference) order_.push_back(i);
  }
  trial_ = std::make_unique<TrialRun>(worlds_[reference], worlds_[reference].settings.substeps);
}

Balancer::Balancer(Balancer&& other) noexcept = default;
Balancer& Balancer::operator=(Balancer&& other) noexcept = default;
Balancer::~Balancer() = default;

bool Balancer::work(double seconds) {
  const Stopwatch stopwatch;
  const double spent_before = spent_;
  while (!done()) {
    advance();
    spent_ = spent_before + stopwatch.seconds();
    if (stopwatch.seconds() >= seconds) break;
  }
  return done();
}

double Balancer::progress() const {
  const double in_pane = std::min(0.9, static_cast<double>(tried_.size()) / 6);
  const double panes = static_cast<double>(finished_) + in_pane;
  return std::min(1.0, std::max(panes / static_cast<double>(order_.size()), spent_ / max_seconds_));
}

std::string Balancer::summary() const {
  const BalancedPane& reference = results_[reference_];
  if (!reference.note.empty()) return reference.note;
  std::string substeps;
  std::string notes;
  for (const BalancedPane& result : results_) {
    substeps += fmt::format("{}{}", substeps.empty() ? "" : ", ", result.substeps);
    if (!result.note.empty()) notes += ' ' + result.note;
  }
  if (by_time() && !timing_note_.empty()) notes.append(" ").append(timing_note_);
  return fmt::format("Substeps for {} {}: {}.{}", describe(reference),
                     by_time() ? "a step" : "stretch", substeps, notes);
}

void Balancer::apply_to(Comparison& comparison) const {
  if (comparison.size() != results_.size()) {
    throw InputError("the panes changed while they were being balanced");
  }
  for (std::size_t i = 0; i < comparison.size(); ++i) {
    const int substeps = results_[i].substeps;
    if (i == reference_ || substeps == comparison.pane(i).world().settings.substeps) continue;
    comparison.change_pane(i, {"world.substeps", substeps});
  }
}

}  // namespace taut
