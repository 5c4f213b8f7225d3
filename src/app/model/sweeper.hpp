#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

#include "app/model/session.hpp"
#include "io/csv.hpp"
#include "lab/sweep.hpp"
#include "platform/parallel.hpp"
#include "render/plot.hpp"

namespace taut::app {

// One number among the settings, which a sweep can vary and a formula can use.
struct NumericSetting {
  std::string path;
  std::string label;
  Setting setting;  // of that one number
  Value value;      // at present; null if it is unset
};

// Those of an object or of `whole_world`, with each component of a vector and each load.
std::vector<NumericSetting> numeric_settings(const Scene& scene, Index object);

// What the sweep panel shows.
struct SweepForm {
  static constexpr int max_runs = 200;

  std::string path;  // of the setting
  Setting setting;
  Range range;  // its first value and its last, in either order
  int runs = 11;
  SweepMeasure measure;
  double seconds = 20;  // of each run
  std::string theory;   // a formula, or nothing

  // With a range round its present value.
  void choose(const NumericSetting& chosen);
  // Evenly spaced; of an integer, each once.
  [[nodiscard]] std::vector<Value> values() const;
};

// Varies the scene's first key slider, and takes its first readout or plotted measure.
SweepForm suggested_sweep(const Session& session);

// Runs a sweep in the background, so that the window and the scene go on meanwhile.
class Sweeper {
 public:
  // Each run starts the active pane's scene from time 0, with the user's changes but no shots.
  // Throws InputError.
  Sweeper(const Session& session, const SweepForm& form);

  void poll() { task_.poll(); }  // once a frame
  void stop() { task_.stop(); }  // and keep the rows so far
  void wait() { task_.wait(); }

  struct Progress {
    std::size_t rows = 0;
    bool running = true;
    std::string message;  // about the first run that failed or has notes, if any
  };
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] std::size_t size() const { return sweep_.size(); }

  // Of the rows so far. A formula that cannot be read is left out.
  [[nodiscard]] Plot plot(const std::string& theory) const;
  // Why the formula has no value in the last run, if it has none. Throws InputError.
  [[nodiscard]] std::string theory_note(const std::string& theory) const;
  [[nodiscard]] std::string csv(CsvStyle style) const;

 private:
  bool work(const std::function<bool()>& may_continue);

  Sweep sweep_;
  Sweep::Progress runs_;
  mutable std::mutex mutex_;  // guards the next two
  std::vector<SweepRow> rows_;
  std::string message_;
  BackgroundTask task_;  // last, so that it stops before the rest is destroyed
};

}  // namespace taut::app
