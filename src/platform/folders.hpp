#pragma once

#include <filesystem>

// Where files go: by the XDG specifications, or on Windows by its known folders.
namespace taut {

inline std::filesystem::path working_folder() {
  std::error_code failure;
  const std::filesystem::path folder = std::filesystem::current_path(failure);
  return failure ? "/" : folder;
}

std::filesystem::path home_folder();
std::filesystem::path config_folder();  // such as ~/.config/taut, which may not exist yet
std::filesystem::path state_folder();   // such as ~/.local/state/taut, likewise

// The user's own; the working folder where there is none.
std::filesystem::path pictures_folder();
std::filesystem::path documents_folder();

std::filesystem::path system_temporary_folder();
std::filesystem::path program_folder();  // of the running program's file

}  // namespace taut
