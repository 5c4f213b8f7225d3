#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/value.hpp"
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

struct SweepRow {
  std::vector<Change> changes;  // one for each variation
  std::vector<double> values;   // one for each measure, at the end; none if the run failed
  std::optional<BlowUp> blow_up;
  std::string misses;  // the solver's at the end, if the run did not fail
  std::string error;   // why the scene could not be built with these values, if so
};

// Runs a scene once for each combination of the variations' values; the last varies fastest.
// Of a scene that compares panes, it runs the first.
class Sweep {
 public:
  // Throws InputError for a bad path, value or measure.
  Sweep(const Scene& scene, std::vector<Variation> variations, std::vector<std::string> measures,
        Duration duration);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] SweepRow run_one(std::size_t index) const;

  // Runs them on all threads. `on_row` gets the rows in order, one at a time, as they become ready.
  void run(const std::function<void(const SweepRow&)>& on_row) const;

  [[nodiscard]] std::string csv_header() const;
  [[nodiscard]] std::string csv_line(const SweepRow& row) const;

 private:
  Scene scene_;
  std::vector<Variation> variations_;
  std::vector<std::string> measures_;
  Duration duration_;
  std::size_t size_ = 1;
};

}  // namespace taut
