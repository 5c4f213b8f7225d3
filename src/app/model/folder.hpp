#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace taut::app {

std::filesystem::path home_folder();
std::filesystem::path working_folder();

// What the file picker does: walks folders and settles on a scene file.
class FileChoice {
 public:
  enum class Purpose : std::uint8_t { open, save };
  enum class Outcome : std::uint8_t { browsing, chosen, would_replace };

  struct Entry {
    std::string name;
    bool is_folder = false;
  };

  FileChoice(Purpose purpose, const std::filesystem::path& folder, std::string first_name);

  std::string name;     // as typed: a file's or a folder's, or a whole path
  std::string problem;  // why the last thing tried did not work

  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Folders, then scene files, each in order of name. Hidden ones are left out.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // Stays where it is if the folder cannot be read.
  void enter(const std::filesystem::path& folder);

  // What `name` stands for. To save, a name with no extension gains `.json`.
  [[nodiscard]] std::filesystem::path path() const;

  // Enters the folder that `name` names, or settles on the file.
  Outcome confirm();

 private:
  Purpose purpose_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
};

}  // namespace taut::app
