#include "lab/pane.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/gpu_solver.hpp"
#include "platform/profile.hpp"
#include "sandbox/run.hpp"

namespace taut {

namespace {
constexpr int smoothing_steps = 60;
constexpr double step_epsilon = 1e-6;  // of a step
}  // namespace

bool is_before(const Clock& clock, double time) {
  return clock.time() + step_epsilon * clock.timestep < time;
}

void ClockLog::record(const Clock& now) {
  if (now.steps <= latest().steps) return;
  if (now.timestep == latest().timestep && now.epoch_steps == latest().epoch_steps) {
    epochs_.back() = now;
  } else {
    epochs_.push_back(now);
  }
}

void ClockLog::discard_after(std::int64_t step) {
  const Clock last = at(step);
  std::erase_if(epochs_, [&](const Clock& epoch) { return epoch.steps >= last.steps; });
  epochs_.push_back(last);
}

Clock ClockLog::at(std::int64_t step) const {
  const auto epoch = std::ranges::lower_bound(epochs_, step, {}, &Clock::steps);
  if (epoch == epochs_.end()) return latest();
  Clock clock = *epoch;
  clock.steps = step;
  return clock;
}

std::int64_t ClockLog::first_step_at(double time) const {
  for (const Clock& epoch : epochs_) {
    if (is_before(epoch, time)) continue;
    if (epoch.timestep == 0) return epoch.steps;
    const double steps = std::ceil((time - epoch.epoch_time) / epoch.timestep - step_epsilon);
    return std::min(epoch.steps, epoch.epoch_steps + static_cast<std::int64_t>(steps));
  }
  return latest().steps;
}

std::vector<SolverMiss> Pane::worst_misses() const {
  std::vector<SolverMiss> worst = misses_;
  for (const SolverMiss& miss : find_misses(world())) {
    const auto known = std::ranges::find(worst, miss.object, &SolverMiss::object);
    if (known == worst.end()) {
      worst.push_back(miss);
    } else if (std::pair(miss.cannot_fit, miss.strain) >
               std::pair(known->cannot_fit, known->strain)) {
      *known = miss;
    }
  }
  return worst;
}

Pane::Pane(Sandbox sandbox, MemoryBudget memory)
    : sandbox_(std::move(sandbox)), clocks_(clock()), history_(memory.history_bytes) {
  initial_energy_ = take_readings(world()).world[Quantity::energy];
}

const StepPreview& Pane::preview() const {
  if (!preview_) preview_ = preview_step(sandbox_);
  return *preview_;
}

const World& Pane::measured_world() const {
  return sandbox_.accelerations() ? world() : preview().world;
}

const Readings& Pane::readings() const {
  const std::optional<std::vector<Vec3>>& accelerations = sandbox_.accelerations();
  if (!accelerations) return preview().readings;
  if (!readings_) readings_ = take_readings(world(), sandbox_.step_seconds(), *accelerations);
  return *readings_;
}

void Pane::forget_readings() {
  readings_.reset();
  preview_.reset();
}

const History& Pane::history() const {
  record_first_sample();
  return history_;
}

PaneStats Pane::stats() const {
  const std::span<const History::Row> rows = history().rows(whole_world);
  const Reading& now = readings().world;
  PaneStats stats{.step_seconds = step_seconds_ * steps_per_tick_,
                  .stretch = now[Quantity::stretch],
                  .worst_stretch = now[Quantity::worst_stretch],
                  .energy = now[Quantity::energy],
                  .energy_change = now[Quantity::energy] - initial_energy_};
  double count = 1;
  for (auto row = std::ranges::upper_bound(rows, clock().time() - 1, {}, &History::Row::time);
       row != rows.end() && row->step < clock().steps; ++row) {
    stats.stretch += row->reading[Quantity::stretch];
    stats.worst_stretch += row->reading[Quantity::worst_stretch];
    ++count;
  }
  stats.stretch /= count;
  stats.worst_stretch /= count;
  return stats;
}

void Pane::step() {
  record_first_sample();
  blow_up_ = sandbox_.step();
  forget_readings();
  if (blow_up_) return;
  constexpr int steps_between_misses = 8;  // as looking for them takes a pass over the links
  if (clock().steps % steps_between_misses == 0) misses_ = worst_misses();
  if (gpu_fallback_.empty()) gpu_fallback_ = gpu_fallback_reason(world());
  // A cumulative mean at first, then an exponential moving average. The first step also builds the
  // solver's caches, so the second replaces it. A sample is clamped to twice the mean, in case the
  // thread was preempted.
  const int weight = std::clamp(steps_timed_++, 1, smoothing_steps);
  const double seconds = sandbox_.step_seconds();
  step_seconds_ +=
      ((weight > 1 ? std::min(seconds, 2 * step_seconds_) : seconds) - step_seconds_) / weight;
  record();
}

void Pane::advance_to(double time, double tick) {
  while (!blow_up_ && is_before(clock(), time)) step();
  steps_per_tick_ = tick / world().settings.timestep;
}

void Pane::seek_to(double time) {
  record_first_sample();
  sandbox_.seek(clocks_.first_step_at(time));
  forget_readings();
  blow_up_.reset();
  // A pane that blew up before that time does so again.
  while (!blow_up_ && is_before(clock(), time)) step();
}

void Pane::apply(const Command& command) {
  const std::size_t particles = world().topology->particles.size();
  const WorldSettings before = world().settings;
  check_events_stay_valid(sandbox_.run(), {&command, 1});
  sandbox_.apply(command);
  if (changes_view(command)) return;

  const WorldSettings& after = world().settings;
  const bool renumbered = particles != world().topology->particles.size();
  if (renumbered && !std::holds_alternative<Slice>(command)) trails_.clear();
  if (renumbered || before.solver != after.solver || before.substeps != after.substeps ||
      before.iterations != after.iterations || before.backend != after.backend) {
    steps_timed_ = 0;
  }
  if (!std::holds_alternative<Drag>(command)) forget_readings();
  misses_.clear();
  gpu_fallback_.clear();
  clocks_.discard_after(clock().steps);
  history_.discard_after(clock().steps);
  trails_.discard_after(clock().steps);
  if (sandbox_.accelerations() || std::holds_alternative<Drag>(command)) return;

  // No step has led here, so the command changes how the run starts.
  first_sample_due_ = true;
  trails_.discard_after(clock().steps - 1);
  trails_.record(world().state);
}

// Any command discards the recorded future, even one that changes nothing.
void Pane::discard_future() {
  if (clocks_.latest().steps == clock().steps) return;
  const std::optional<MouseConstraint>& mouse = world().state.mouse;
  apply(mouse ? Command{Drag{mouse->target}} : Command{Release{}});
}

void Pane::set_memory(MemoryBudget memory) {
  sandbox_.set_timeline_budget(memory.timeline_bytes);
  history_.set_budget(memory.history_bytes);
}

void Pane::record_first_sample() const {
  if (!std::exchange(first_sample_due_, false) || history_.budget() == 0) return;
  if (clock().steps == 0) initial_energy_ = readings().world[Quantity::energy];
  history_.discard_after(clock().steps - 1);
  history_.record(clock(), readings());
}

void Pane::record() {
  const ProfileScope profile_scope(Phase::measures);
  clocks_.record(clock());
  trails_.record(world().state);
  if (history_.budget() > 0) history_.record(clock(), readings());
}

}  // namespace taut
