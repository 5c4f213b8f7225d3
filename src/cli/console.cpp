#include "cli/console.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "io/errors.hpp"
#include "platform/files.hpp"

namespace taut {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_message(std::string_view message) {
  std::fputs(fmt::format("taut: {}\n", message).c_str(), stderr);
}

ProgressLine::ProgressLine(std::string_view activity)
    : activity_(activity), on_terminal_(stderr_is_terminal()) {}

void ProgressLine::show(double fraction_done) {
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

void ProgressLine::clear() {
  if (!shown_) return;
  std::fputs("\r\x1b[K", stderr);
  shown_ = false;
  next_ = 0;
}

}  // namespace taut
