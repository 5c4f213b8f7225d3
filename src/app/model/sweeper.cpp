#include "app/model/sweeper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/model/readouts.hpp"
#include "io/text.hpp"
#include "lab/formula.hpp"
#include "render/measure_plots.hpp"
#include "scene/setting_paths.hpp"
#include "scene/view_settings.hpp"

namespace taut::app {
namespace {

void add_numbers_of(const Scene& scene, std::string_view owner, const Setting& setting,
                    std::vector<NumericSetting>& found) {
  const std::string path = fmt::format("{}.{}", owner, setting.key);
  const std::string label =
      group_of(setting.key).empty()
          ? setting_label(setting)
          : fmt::format("{}: {}", key_label(group_of(setting.key)), setting_label(setting));
  Setting part = setting;
  part.kind = Kind::number;
  if (setting.kind == Kind::number || setting.kind == Kind::integer ||
      setting.kind == Kind::stiffness) {
    if (setting.choices.empty())
      found.push_back({path, label, setting, effective_value_at(scene, path)});
  } else if (setting.kind == Kind::vector) {
    const Value vector = value_at(scene, path);
    for (std::size_t axis = 0; axis < vector.list().size(); ++axis) {
      found.push_back({fmt::format("{}.{}", path, "xyz"[axis]),
                       fmt::format("{} {}", label, "xyz"[axis]), part, vector.list()[axis]});
    }
  } else if (setting.kind == Kind::loads) {
    const Value loads = value_at(scene, path);
    for (std::size_t i = 0; i < loads.list().size(); ++i) {
      const Value& load = loads.list()[i];
      found.push_back({fmt::format("{}.{}.mass", path, i),
                       fmt::format("Load on particle {}", load.member("particle").number()), part,
                       load.member("mass")});
    }
  }
}

// Gives the form the scene's first key slider that is one number. Returns whether there is one.
bool choose_key_slider(const Scene& scene, SweepForm& form) {
  for (const KeySlider& slider : key_sliders(scene.view)) {
    const std::string owner = object_in_path(scene, slider.path);
    const auto object = std::ranges::find(scene.objects, owner, &SceneObject::name);
    const Index index =
        owner.empty() ? whole_world : static_cast<Index>(object - scene.objects.begin());
    for (const NumericSetting& number : numeric_settings(scene, index)) {
      if (number.path != slider.path) continue;
      form.choose(number);
      form.range = slider.range.value_or(form.range);
      return true;
    }
  }
  return false;
}

Sweep sweep_of(const Session& session, const SweepForm& form) {
  Scene scene = session.without_shots(session.active_pane().sandbox().authored());
  scene.saved_states.clear();
  if (!form.theory.empty()) evaluate_formula(form.theory, scene);
  const auto& [path, statistic] = form.measure;
  const bool plain = parse_sweep_measure(path).statistic == statistic;
  return Sweep(scene, {{form.path, form.values()}},
               {plain ? path : fmt::format("{}:{}", path, kind_of(statistic).key)},
               {.seconds = form.seconds});
}

}  // namespace

std::vector<NumericSetting> numeric_settings(const Scene& scene, Index object) {
  const bool is_world = object == whole_world;
  const Settings& settings = is_world ? scene.world : scene.objects.at(object).settings;
  std::vector<NumericSetting> found;
  for (const Setting& setting : settings.declarations()) {
    if (applies(settings, setting))
      add_numbers_of(scene, is_world ? "world" : scene.objects[object].name, setting, found);
  }
  return found;
}

void SweepForm::choose(const NumericSetting& chosen) {
  path = chosen.path;
  setting = chosen.setting;
  const double now = chosen.value.is_number() ? chosen.value.number() : 0;
  range = now != 0 ? Range{now / 2, now * 1.5} : setting.slider;
  for (double* end : {&range.low, &range.high}) {
    if (setting.kind == Kind::integer) *end = std::ceil(*end);
    *end = std::clamp(*end, setting.valid.low, setting.valid.high);
  }
}

std::vector<Value> SweepForm::values() const {
  std::vector<Value> spaced;
  const double step = (range.high - range.low) / std::max(runs - 1, 1);
  const int exponent = setting.kind == Kind::integer ? 0 : decimal_exponent(step) - 6;
  for (int i = 0; i < runs; ++i) {
    const double rounded = round_to_exponent(range.low + i * step, exponent);
    const Value value =
        std::clamp(rounded, std::min(range.low, range.high), std::max(range.low, range.high));
    if (spaced.empty() || spaced.back() != value) spaced.push_back(value);
  }
  return spaced;
}

SweepForm suggested_sweep(const Session& session) {
  const Scene& scene = session.active_pane().sandbox().authored();
  SweepForm form{.measure = {"world.energy"}};
  if (!choose_key_slider(scene, form)) {
    for (const NumericSetting& number : numeric_settings(scene, whole_world)) {
      if (number.path == "world.gravity.y") form.choose(number);
    }
  }
  const std::vector<KeyReadout> readouts = key_readouts(scene.view);
  if (!readouts.empty()) {
    form.measure = {readouts.front().path,
                    readouts.front().period ? SeriesStatistic::period : SeriesStatistic::max};
  } else if (!session.comparison.plots().empty()) {
    form.measure = {session.comparison.plots().front().measures.front(), SeriesStatistic::max};
  }
  return form;
}

Sweeper::Sweeper(const Session& session, const SweepForm& form)
    : sweep_(sweep_of(session, form)),
      task_([this](const std::function<bool()>& may_continue) { return work(may_continue); }) {}

bool Sweeper::work(const std::function<bool()>& may_continue) {
  const auto keep = [this](const SweepRow& row) {
    const std::scoped_lock lock(mutex_);
    rows_.push_back(row);
    if (message_.empty()) message_ = row.message();
  };
  Notices failure;
  bool finished = true;
  failure.attempt([&] { finished = sweep_.resume(runs_, keep, may_continue); });
  const std::scoped_lock lock(mutex_);
  if (const std::optional<Notice>& notice = failure.current()) message_ = notice->text;
  return finished;
}

Sweeper::Progress Sweeper::progress() const {
  const bool running = task_.running();  // first, so that a finished sweep has all its rows
  const std::scoped_lock lock(mutex_);
  return {.rows = rows_.size(), .running = running, .message = message_};
}

Plot Sweeper::plot(const std::string& theory) const {
  std::vector<PlotSpec::Theory> lines;
  if (!theory.empty() && Notices().attempt([&] { evaluate_formula(theory, sweep_.scene()); }))
    lines.push_back({"Theory", theory});
  const std::scoped_lock lock(mutex_);
  return make_plot(sweep_, rows_, lines);
}

std::string Sweeper::theory_note(const std::string& theory) const {
  const std::scoped_lock lock(mutex_);
  if (theory.empty() || rows_.empty() || rows_.back().values.empty()) return {};
  return missing_value_note(theory, sweep_.scene_of(rows_.back()));
}

std::string Sweeper::csv(CsvStyle style) const {
  std::string table = sweep_.csv_header(style);
  const std::scoped_lock lock(mutex_);
  for (const SweepRow& row : rows_) table += sweep_.csv_line(row, style);
  return table;
}

}  // namespace taut::app
