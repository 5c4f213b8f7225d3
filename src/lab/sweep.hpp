#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv.hpp"
#include "io/value.hpp"
#include "lab/measures.hpp"
#include "lab/series.hpp"
#include "sandbox/sandbox.hpp"

namespace taut {

// How long to run: a number of steps, or else of seconds.
struct Duration {
  static constexpr double max_steps = 1e12;

  double seconds = 0;
  std::optional<std::int64_t> steps;

  // Seconds are rounded to whole steps. Throws InputError.
  [[nodiscard]] std::int64_t count_steps(double timestep) const;
};

inline constexpr std::size_t max_sweep_runs = 100'000;

// The values that a sweep gives to one setting.
struct Variation {
  std::string path;
  std::vector<Value> values;
};

// From `FROM:TO:STEP`, which includes TO and may count down. Throws InputError.
std::vector<double> parse_range(std::string_view text);

// From `PATH=FROM:TO:STEP` or `PATH=A,B,C`, where each value is JSON or a bare word.
// Throws InputError.
Variation parse_variation(std::string_view text);

// Splits at the commas that are outside brackets and quotes.
std::vector<std::string_view> split_list(std::string_view text);

// What a sweep takes from each run.
struct SweepMeasure {
  std::string path;
  SeriesStatistic statistic = SeriesStatistic::last;
};

// From `PATH` or `PATH:STAT`. With no STAT it is the last value, or of `world.step_time` the mean.
// Throws InputError.
SweepMeasure parse_sweep_measure(std::string_view text);

struct SweepRow {
  std::vector<Change> changes;  // one for each variation
  std::vector<double> values;   // one for each measure, NaN if it has none; none if the run failed
  std::optional<BlowUp> blow_up;
  // Why the scene could not be built; or else the solver's misses, and any missing period.
  std::string notes;

  // "with rope.mass=2: …", if the run failed or has notes; or else empty.
  [[nodiscard]] std::string message() const;
};

// Runs a scene once for each combination of the variations' values; the last varies fastest.
// Of a scene that compares panes, it runs the first.
class Sweep {
 public:
  struct Column {
    std::string heading;  // as it was asked for
    std::string name;     // for a legend
    std::string_view unit;
    MeasureId id;
    SeriesStatistic statistic = SeriesStatistic::last;
  };

  // Each measure is as for parse_sweep_measure(). Throws InputError for a bad path, value or
  // measure.
  Sweep(const Scene& scene, std::vector<Variation> variations,
        const std::vector<std::string>& measures, Duration duration);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Scene scene_of(const SweepRow& row) const;
  [[nodiscard]] std::span<const Variation> variations() const { return variations_; }
  [[nodiscard]] std::span<const Column> columns() const { return columns_; }

  [[nodiscard]] SweepRow run_one(std::size_t index) const;

  // Runs them on all threads, or one at a time if they are timed. `on_row` gets the rows in order,
  // one at a time, as they become ready.
  using RowHandler = std::function<void(const SweepRow&)>;
  void run(const RowHandler& on_row) const;

  struct Trial;  // one run, under way
  struct Progress {
    std::size_t started = 0;
    std::size_t delivered = 0;
    std::vector<std::shared_ptr<Trial>> paused;
    std::map<std::size_t, SweepRow> waiting;  // for an earlier row
  };
  // As run(), but only for as long as `may_continue`. Returns whether all rows are delivered.
  bool resume(Progress& progress, const RowHandler& on_row,
              const std::function<bool()>& may_continue) const;

  [[nodiscard]] std::string csv_header(CsvStyle style = {}) const;
  [[nodiscard]] std::string csv_line(const SweepRow& row, CsvStyle style = {}) const;

 private:
  [[nodiscard]] std::shared_ptr<Trial> begin_trial(std::size_t index) const;
  // Each returns whether the run has ended. Bad input ends it with a note, or from measure()
  // throws.
  bool advance(Trial& trial, const std::function<bool()>& may_continue) const;
  bool measure(Trial& trial, const std::function<bool()>& may_continue) const;

  Scene scene_;
  std::vector<Variation> variations_;
  std::vector<Column> columns_;
  Duration duration_;
  std::size_t size_ = 1;
};

}  // namespace taut
