#pragma once

#include <filesystem>

#include "io/value.hpp"
#include "platform/folders.hpp"

namespace taut::app {

class AppState;

// What the window remembers from one launch to the next: the theme, the size of text and the
// panels. They are kept in `preferences.json`.
class Preferences {
 public:
  // Applies the file's preferences to `app`. An error in the file becomes a notice.
  Preferences(const std::filesystem::path& folder, AppState& app);

  // Stores only what the user has changed since the last call, so that other windows' choices last.
  // The first failure becomes a notice.
  void save(AppState& app);

 private:
  std::filesystem::path file_;
  Value last_saved_;
  bool has_warned_ = false;
};

}  // namespace taut::app
