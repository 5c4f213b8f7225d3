#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <string_view>
#include <system_error>

#include "io/errors.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/profile.hpp"

// The terminal: output, progress and interrupts.
namespace taut {

// A result, on standard output. Throws SystemError.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

// A message, as a line on standard error.
inline void print_message(std::string_view message) {
  std::fputs(fmt::format("taut: {}\n", message).c_str(), stderr);
}

// A line on standard error that is rewritten as work goes on and cleared at the end. It appears
// only on a terminal, and only once the work has taken a moment.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view activity)
      : activity_(activity), on_terminal_(stderr_is_terminal()) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(double fraction_done) {
    if (!on_terminal_) return;
    const double elapsed = stopwatch_.seconds();
    if (elapsed < next_) return;
    next_ = elapsed + 0.1;
    std::string line = fmt::format("\r{} {:3.0f}%", activity_, 100 * fraction_done);
    if (fraction_done > 0) {
      line += fmt::format(", about {:.0f} s left", elapsed * (1 - fraction_done) / fraction_done);
    }
    std::fputs((line + "\x1b[K").c_str(), stderr);
    shown_ = true;
  }
  // Erases the line, for other output; the next show() redraws it.
  void clear() {
    if (!shown_) return;
    std::fputs("\r\x1b[K", stderr);
    shown_ = false;
    next_ = 0;
  }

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
