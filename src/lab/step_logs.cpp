#include "lab/step_logs.hpp"

#include <algorithm>
#include <cmath>

#include "scene/setting_paths.hpp"

namespace taut {

namespace {
constexpr double step_epsilon = 1e-6;  // of a step
}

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

void SceneLog::apply(Scene& scene, const Edit& edit) {
  if (const auto* own = std::get_if<PaneEdit>(&edit)) {
    scene.compare[own->pane] = own->spec;
  } else {
    change_scene(scene, std::get<Change>(edit));
  }
}

void SceneLog::record(std::int64_t step, const Edit& edit) {
  apply(current_, edit);
  discard_future();
  entries_.push_back({step, edit});
  applied_ = entries_.size();
}

void SceneLog::set_view(const Change& change) {
  change_scene(current_, change);
  oldest_.view = current_.view;
}

void SceneLog::set_plots(const std::vector<PlotSpec>& plots) {
  oldest_.plots = plots;
  current_.plots = plots;
}

void SceneLog::seek(std::int64_t step) {
  if (applied_ > 0 && entries_[applied_ - 1].step > step) {
    current_ = oldest_;
    applied_ = 0;
  }
  while (applied_ < entries_.size() && entries_[applied_].step <= step) {
    apply(current_, entries_[applied_++].edit);
  }
}

void SceneLog::discard_before(std::int64_t step) {
  while (applied_ > 0 && entries_.front().step < step) {
    apply(oldest_, entries_.front().edit);
    entries_.pop_front();
    --applied_;
  }
}

}  // namespace taut
