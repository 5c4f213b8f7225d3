#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/model/preferences.hpp"
#include "io/text.hpp"

namespace taut::app {

// In any letter case. An extension begins with its dot.
inline bool has_extension(const std::filesystem::path& path,
                          std::span<const std::string> extensions) {
  return std::ranges::any_of(extensions, [&](const std::string& extension) {
    return equal_ignoring_case(path.extension().string(), extension);
  });
}

class AppState;

// The file picker's options: pass them to AppState::choose_file().
struct FileRequest {
  bool saves = false;                   // or else it opens
  std::string title;                    // such as "Export the motion"
  std::vector<std::string> extensions;  // such as ".glb"; a name saved with none gains the first
  std::string name;                     // proposed, so that the mouse alone can save
  std::filesystem::path folder;         // if empty, the one last used
  std::string button_label;             // on the button; if empty, "Open" or "Save"
  // Called once the user has chosen, and agreed to replace a file that is there. If it throws, the
  // picker stays open and shows why. It may open another dialog.
  std::function<void(AppState&, const std::filesystem::path&)> on_chosen;
  bool show_state_toggle = false;  // shows the toggle for AppState::saves_state
};

// The file picker's model: navigates folders and resolves the chosen path.
class FileBrowser {
 public:
  struct Entry {
    std::string name;
    bool is_folder = false;
  };

  // It lists the files that have one of the request's extensions.
  explicit FileBrowser(FileRequest request)
      : name(request.name), request_(std::move(request)), folder_(working_folder()) {
    enter(request_.folder);
  }

  std::string name;   // as typed: a file's or a folder's, or a whole path
  std::string error;  // why the last thing tried did not work
  bool confirming_overwrite = false;
  bool wants_focus = true;  // for the name

  [[nodiscard]] const FileRequest& request() const { return request_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Folders, then files, each in order of name. Hidden ones are left out.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // Stays where it is if the folder cannot be read.
  void enter(const std::filesystem::path& folder) {
    std::error_code failure;
    const std::filesystem::path canonical = std::filesystem::canonical(folder, failure);
    std::vector<Entry> found;
    std::filesystem::directory_iterator file =
        failure ? std::filesystem::directory_iterator()
                : std::filesystem::directory_iterator(canonical, failure);
    for (; !failure && file != std::filesystem::directory_iterator(); file.increment(failure)) {
      std::error_code ignored;
      Entry entry{file->path().filename().string(), file->is_directory(ignored)};
      if (!entry.name.starts_with('.') &&
          (entry.is_folder || has_extension(entry.name, request_.extensions)))
        found.push_back(std::move(entry));
    }
    if (failure) {
      error = fmt::format("Cannot read {}: {}.", folder.string(), failure.message());
      return;
    }
    std::ranges::sort(found, entry_less);
    folder_ = canonical;
    entries_ = std::move(found);
    error.clear();
  }

  // The path that `name` resolves to. When saving, the first extension is appended if it has none.
  [[nodiscard]] std::filesystem::path path() const {
    const bool from_home = name == "~" || name.starts_with("~/");
    std::filesystem::path full_path =
        from_home ? std::filesystem::path(home_folder().string() + name.substr(1)) : folder_ / name;
    const std::vector<std::string>& extensions = request_.extensions;
    std::error_code ignored;
    if (request_.saves && !extensions.empty() && !has_extension(full_path, extensions) &&
        full_path.has_filename() && !std::filesystem::is_directory(full_path, ignored)) {
      full_path += extensions.front();
    }
    return full_path;
  }

  // Enters the folder that `name` names, or asks whether to overwrite the file, or else
  // returns true: the file is chosen.
  bool confirm() {
    error.clear();
    confirming_overwrite = false;
    const std::filesystem::path chosen = path();
    std::error_code ignored;
    if (std::filesystem::is_directory(chosen, ignored) || name.ends_with('/')) {
      enter(chosen);
      if (error.empty()) name.clear();
      return false;
    }
    confirming_overwrite = request_.saves && std::filesystem::exists(chosen, ignored);
    return !confirming_overwrite;
  }

 private:
  static bool entry_less(const Entry& a, const Entry& b) {
    if (a.is_folder != b.is_folder) return a.is_folder;
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::lexicographical_compare(a.name, b.name, {}, lower, lower);
  }

  FileRequest request_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
};

}  // namespace taut::app
