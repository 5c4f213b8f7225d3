#pragma once

#include <string_view>

#include "platform/process.hpp"
#include "platform/profile.hpp"

// The terminal: output, progress and interrupts.
namespace taut {

// A result, on standard output. Throws SystemError.
void print(std::string_view text);

// A message, as a line on standard error.
void print_message(std::string_view message);

// A line on standard error that is rewritten as work goes on and cleared at the end. It appears
// only on a terminal, and only once the work has taken a moment.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view activity);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(double fraction_done);
  // Erases the line, for other output; the next show() redraws it.
  void clear();

 private:
  std::string_view activity_;
  bool on_terminal_;
  bool shown_ = false;
  Stopwatch stopwatch_;
  double next_ = 0.3;  // s on the stopwatch, when the line is next drawn
};

// Thrown after a signal, so that stack unwinding removes the temporary files.
struct Interrupted {
  int signal = 0;
};

// While it exists, a signal to stop is deferred to the next check(), which throws Interrupted.
class Interrupts {
 public:
  [[nodiscard]] bool received() const { return signals_.pending() != 0; }
  void check() const {
    if (received()) throw Interrupted{signals_.pending()};
  }

 private:
  DeferredSignals signals_;
};

}  // namespace taut
