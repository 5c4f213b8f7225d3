#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace taut::app {

// In any letter case. An extension begins with its dot.
bool has_extension(const std::filesystem::path& path, std::span<const std::string> extensions);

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
  explicit FileBrowser(FileRequest request);

  std::string name;   // as typed: a file's or a folder's, or a whole path
  std::string error;  // why the last thing tried did not work
  bool confirming_overwrite = false;
  bool wants_focus = true;  // for the name

  [[nodiscard]] const FileRequest& request() const { return request_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Folders, then files, each in order of name. Hidden ones are left out.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // Stays where it is if the folder cannot be read.
  void enter(const std::filesystem::path& folder);

  // The path that `name` resolves to. When saving, the first extension is appended if it has none.
  [[nodiscard]] std::filesystem::path path() const;

  // Enters the folder that `name` names, or asks whether to overwrite the file, or else
  // returns true: the file is chosen.
  bool confirm();

 private:
  FileRequest request_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
};

}  // namespace taut::app
