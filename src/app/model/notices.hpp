#pragma once

#include <exception>
#include <optional>
#include <string>

namespace taut::app {

struct Notice {
  std::string text;
  bool error = false;
  double seconds_left = 0;
};

// The current notification (toast). A new notice replaces the old.
class Notices {
 public:
  void show_info(std::string text) { show(std::move(text), false); }
  void show_error(std::string text) { show(std::move(text), true); }
  void dismiss() { current_.reset(); }

  // Does something that may fail, and turns a failure into a notice. Returns whether it worked.
  template <typename Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const std::bad_alloc&) {
      show_error("There is not enough memory for that.");
    } catch (const std::exception& failure) {
      show_error(failure.what());
    }
    return false;
  }

  void tick(double seconds) {
    if (current_ && (current_->seconds_left -= seconds) <= 0) dismiss();
  }

  [[nodiscard]] const std::optional<Notice>& current() const { return current_; }

 private:
  void show(std::string text, bool error) {
    const double time_to_read = (error ? 8 : 4) + 0.05 * static_cast<double>(text.size());
    current_ = Notice{std::move(text), error, time_to_read};
  }

  std::optional<Notice> current_;
};

}  // namespace taut::app
