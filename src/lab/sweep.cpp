#include "lab/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "lab/comparison.hpp"
#include "lab/readings.hpp"
#include "platform/parallel.hpp"
#include "scene/build.hpp"
#include "scene/setting_paths.hpp"

namespace taut {

std::int64_t Duration::count_steps(double timestep) const {
  const double count = steps ? static_cast<double>(*steps) : std::round(seconds / timestep);
  if (count >= 0 && count <= max_steps) return static_cast<std::int64_t>(count);
  throw InputError(fmt::format("a run takes from 0 to {:g} steps, not {:g}", max_steps, count));
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') i = json_string_end(text, i) - 1;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter == ',' && depth == 0) {
      items.push_back(text.substr(start, i - start));
      start = i + 1;
    }
  }
  items.push_back(text.substr(start));
  for (std::string_view& item : items) {
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
  }
  return items;
}

std::vector<double> parse_range(std::string_view text) {
  const auto range_error = [&](std::string_view cause) {
    return InputError(fmt::format(R"(the range "{}" {})", text, cause));
  };
  if (std::ranges::count(text, ':') != 2) throw range_error("must be FROM:TO:STEP");
  std::array<double, 3> numbers{};
  std::string_view rest = text;
  for (double& number : numbers) {
    const std::string_view word = rest.substr(0, rest.find(':'));
    const std::optional<double> parsed = parse_number(word);
    if (!parsed) throw range_error(fmt::format(R"(has "{}" where a number belongs)", word));
    number = *parsed;
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  const auto [from, to, step] = numbers;
  if (step == 0) throw range_error("has a step of zero");
  const double intervals = std::floor((to - from) / step + 1e-9);
  if (intervals < 0) throw range_error("steps away from its end; change the step's sign");
  if (intervals >= max_sweep_runs) {
    throw range_error(fmt::format("has more than the limit of {} values", max_sweep_runs));
  }

  std::vector<double> values{from};
  for (int i = 1; i <= intervals; ++i) {
    // Rounding makes 0.1 + 2 × 0.1 the 0.3 that was meant, and -0.3 + 3 × 0.1 zero.
    const double value = from + i * step;
    const bool zero = std::abs(value) < 1e-9 * std::abs(step);
    values.push_back(zero ? 0 : parse_number(fmt::format("{:.14g}", value)).value_or(value));
  }
  return values;
}

Variation parse_variation(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw InputError(fmt::format(R"("{}" must be PATH=FROM:TO:STEP or PATH=A,B,C)", text));
  }
  Variation variation{std::string(text.substr(0, equals)), {}};
  const std::string_view values = text.substr(equals + 1);
  if (values.find(':') != std::string_view::npos &&
      values.find_first_of("{[\"") == std::string_view::npos) {
    for (const double number : parse_range(values)) variation.values.emplace_back(number);
    return variation;
  }
  for (const std::string_view item : split_list(values)) {
    if (item.empty()) throw InputError(fmt::format(R"("{}" has an empty value)", text));
    variation.values.push_back(parse_json_or_word(item));
  }
  return variation;
}

SweepMeasure parse_sweep_measure(std::string_view text) {
  // An object's name may hold a colon, but a measure's key does not.
  const std::size_t colon = text.find(':', text.rfind('.'));
  if (colon == std::string_view::npos) {
    return {std::string(text),
            text == "world.step_time" ? SeriesStatistic::mean : SeriesStatistic::last};
  }
  const std::string_view key = text.substr(colon + 1);
  std::vector<std::string_view> keys;
  for (const StatisticKind& kind : statistic_kinds) {
    if (equal_ignoring_case(kind.key, key))
      return {std::string(text.substr(0, colon)), kind.statistic};
    keys.push_back(kind.key);
  }
  throw InputError(
      fmt::format(R"({}: there is no statistic "{}"; {})", text, key, suggest(key, keys)));
}

std::string SweepRow::message() const {
  if (!blow_up && notes.empty()) return "";
  std::string settings;
  for (const auto& [path, value] : changes)
    settings += fmt::format("{}{}={}", settings.empty() ? "" : ", ", path, to_json(value));
  return fmt::format("with {}: {}", settings, blow_up ? blow_up->message() : notes);
}

Sweep::Sweep(const Scene& scene, std::vector<Variation> variations,
             const std::vector<std::string>& measures, Duration duration)
    : scene_(variant_of(scene, 0)), variations_(std::move(variations)), duration_(duration) {
  // A run shows neither, and need not have their measures.
  scene_.plots.clear();
  scene_.view.set("readouts", {});
  Scene trial = scene_;
  for (const Variation& variation : variations_) {
    size_ *= variation.values.size();
    if (size_ > max_sweep_runs) {
      throw InputError(fmt::format("a sweep has at most {} runs", max_sweep_runs));
    }
    for (const Value& value : variation.values) change_scene(trial, {variation.path, value});
  }
  const World world = build_world(scene_);
  for (const std::string& text : measures) {
    const auto [path, statistic] = parse_sweep_measure(text);
    const MeasureId id = find_measure(*world.topology, path);
    std::string name = measure_name(*world.topology, id);
    if (statistic != SeriesStatistic::last) name.append(": ").append(kind_of(statistic).key);
    const bool is_period = statistic == SeriesStatistic::period;
    columns_.push_back(
        {text, name, is_period ? "s" : measure_unit(*world.topology, id), id, statistic});
  }
}

Scene Sweep::scene_of(const SweepRow& row) const {
  Scene scene = scene_;
  for (const Change& change : row.changes) change_scene(scene, change);
  return scene;
}

struct Sweep::Trial {
  std::size_t index = 0;
  SweepRow row;
  std::optional<Comparison> comparison;
  std::vector<Series> series;  // for each column
  std::int64_t step = 0;       // the next
  std::int64_t steps = 0;
};

bool Sweep::measure(Trial& trial, const std::function<bool()>& may_continue) const {
  SweepRow& row = trial.row;
  if (!trial.comparison) {
    trial.comparison.emplace(scene_of(row), zero_memory_budget);
    trial.steps = duration_.count_steps(trial.comparison->timestep());
  }
  Comparison& comparison = *trial.comparison;
  const Pane& pane = comparison.pane(0);
  for (std::int64_t& step = trial.step; step <= trial.steps; ++step) {
    if (!may_continue()) return false;
    if (step > 0) row.blow_up = comparison.step();
    if (row.blow_up) return true;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      // The first step also builds the solver's caches, so its time does not count.
      const bool skipped = column.statistic == SeriesStatistic::last ||
                           (column.id.quantity == Quantity::step_time && step < 2);
      if (!skipped || step == trial.steps)
        trial.series[i].push_back({comparison.time(), pane.readings()[column.id]});
    }
  }

  const Topology& topology = *pane.world().topology;
  for (const SolverMiss& miss : pane.readings().misses)
    row.notes += miss_message(topology, miss) + ". ";
  if (!pane.gpu_fallback().empty()) row.notes += fallback_message(pane.gpu_fallback()) + " ";
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string path = parse_sweep_measure(columns_[i].heading).path;
    find_measure(topology, path);  // these settings may leave the object without it
    row.values.push_back(statistic_of(trial.series[i], columns_[i].statistic));
    if (columns_[i].statistic == SeriesStatistic::period && std::isnan(row.values.back()))
      row.notes += fmt::format("{} has no period: it needs two steady cycles. ", path);
  }
  return true;
}

std::shared_ptr<Sweep::Trial> Sweep::begin_trial(std::size_t index) const {
  auto trial = std::make_shared<Trial>();
  trial->index = index;
  trial->series.resize(columns_.size());
  std::size_t stride = size_;
  for (const Variation& variation : variations_) {
    stride /= variation.values.size();
    trial->row.changes.push_back(
        {variation.path, variation.values[index / stride % variation.values.size()]});
  }
  return trial;
}

bool Sweep::advance(Trial& trial, const std::function<bool()>& may_continue) const {
  try {
    return measure(trial, may_continue);
  } catch (const InputError& error) {
    trial.row.values.clear();
    trial.row.notes = error.what();
    return true;
  }
}

SweepRow Sweep::run_one(std::size_t index) const {
  const std::shared_ptr<Trial> trial = begin_trial(index);
  advance(*trial, [] { return true; });
  return trial->row;
}

void Sweep::run(const RowHandler& on_row) const {
  Progress progress;
  resume(progress, on_row, [] { return true; });
}

bool Sweep::resume(Progress& progress, const RowHandler& on_row,
                   const std::function<bool()>& may_continue) const {
  std::mutex mutex;  // guards `progress`
  // Tasks are scheduled in any order, but the counter starts the runs in order, so few rows wait.
  const auto next_trial = [&] {
    const std::scoped_lock lock(mutex);
    if (progress.paused.empty()) return begin_trial(progress.started++);
    std::shared_ptr<Trial> trial = std::move(progress.paused.back());
    progress.paused.pop_back();
    return trial;
  };
  // Runs that shared the processor would slow each other.
  const bool timed = std::ranges::any_of(
      columns_, [](const Column& column) { return column.id.quantity == Quantity::step_time; });
  const std::size_t left = size_ - progress.started + progress.paused.size();
  parallel_each(left, timed ? left : 1, [&](std::size_t /*turn*/) {
    if (!may_continue()) return;
    const std::shared_ptr<Trial> trial = next_trial();
    const bool finished = advance(*trial, may_continue);
    const std::scoped_lock lock(mutex);
    if (!finished) {
      progress.paused.push_back(trial);
      return;
    }
    progress.waiting.emplace(trial->index, std::move(trial->row));
    while (const auto next = progress.waiting.extract(progress.delivered)) {
      on_row(next.mapped());
      ++progress.delivered;
    }
  });
  return progress.delivered == size_;
}

std::string Sweep::csv_header(CsvStyle style) const {
  CsvRow cells = style.row();
  for (const Variation& variation : variations_)
    cells.text(style.heading(variation.path, setting_at(scene_, variation.path).unit));
  for (const Column& column : columns_) cells.text(style.heading(column.heading, column.unit));
  return cells.line();
}

std::string Sweep::csv_line(const SweepRow& row, CsvStyle style) const {
  CsvRow cells = style.row();
  for (const auto& [path, value] : row.changes) {
    if (value.is_number()) {
      cells.number(value.number());
    } else {
      cells.text(value.is_string() ? value.string() : to_json(value));
    }
  }
  for (const double value : row.values) cells.number(value);
  for (std::size_t i = row.values.size(); i < columns_.size(); ++i) cells.blank();
  return cells.line();
}

}  // namespace taut
