#include "lab/scene_log.hpp"

#include <utility>

#include "scene/paths.hpp"

namespace taut {

void SceneLog::perform(Scene& scene, const Entry& entry) {
  if (const auto* change = std::get_if<Change>(&entry.edit)) {
    change_scene(scene, *change);
  } else {
    const auto& edit = std::get<PaneEdit>(entry.edit);
    scene.compare[edit.pane] = edit.spec;
  }
}

void SceneLog::append(Entry entry) {
  perform(present_, entry);
  forget_future();
  entries_.push_back(std::move(entry));
  performed_ = entries_.size();
}

void SceneLog::record(std::int64_t step, const Change& change) {
  append({step, change});
}

void SceneLog::record(std::int64_t step, std::size_t pane, const PaneSpec& spec) {
  append({step, PaneEdit{pane, spec}});
}

void SceneLog::forget_future() {
  entries_.resize(performed_);
}

void SceneLog::set_view(const Change& change) {
  change_scene(present_, change);
  oldest_.view = present_.view;
}

void SceneLog::set_plots(const std::vector<PlotSpec>& plots) {
  oldest_.plots = plots;
  present_.plots = plots;
}

void SceneLog::go_to(std::int64_t step) {
  if (performed_ > 0 && entries_[performed_ - 1].step > step) {
    present_ = oldest_;
    performed_ = 0;
  }
  while (performed_ < entries_.size() && entries_[performed_].step <= step) {
    perform(present_, entries_[performed_++]);
  }
}

void SceneLog::forget_before(std::int64_t step) {
  while (performed_ > 0 && entries_.front().step < step) {
    perform(oldest_, entries_.front());
    entries_.pop_front();
    --performed_;
  }
}

}  // namespace taut
