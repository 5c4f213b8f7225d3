#include "platform/folders.hpp"

#include <pwd.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace taut {
namespace {

namespace fs = std::filesystem;

// The specification has an empty or a relative path count as none.
fs::path base_folder(const char* variable, std::string_view under_home) {
  const char* given = std::getenv(variable);
  return given != nullptr && fs::path(given).is_absolute() ? given : home_folder() / under_home;
}

fs::path config_home() {
  return base_folder("XDG_CONFIG_HOME", ".config");
}

// Desktops list the user's folders, which have other names in other languages, in lines such as
// XDG_PICTURES_DIR="$HOME/Bilder".
fs::path user_folder(const std::string& key, std::string_view default_name) {
  fs::path folder = home_folder() / default_name;
  std::ifstream list(config_home() / "user-dirs.dirs");
  for (std::string line; std::getline(list, line);) {
    if (!line.starts_with(key + "=\"") || !line.ends_with('"')) continue;
    const std::string entry = line.substr(key.size() + 2, line.size() - key.size() - 3);
    folder = entry.starts_with("$HOME/") ? home_folder() / entry.substr(6) : fs::path(entry);
  }
  std::error_code ignored;
  return fs::is_directory(folder, ignored) ? folder : working_folder();
}

}  // namespace

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home != '\0') return home;
  const passwd* user = getpwuid(getuid());
  return user != nullptr && *user->pw_dir != '\0' ? user->pw_dir : working_folder();
}

fs::path config_folder() {
  return config_home() / "taut";
}

fs::path state_folder() {
  return base_folder("XDG_STATE_HOME", ".local/state") / "taut";
}

fs::path pictures_folder() {
  return user_folder("XDG_PICTURES_DIR", "Pictures");
}

fs::path documents_folder() {
  return user_folder("XDG_DOCUMENTS_DIR", "Documents");
}

fs::path system_temporary_folder() {
  return P_tmpdir;
}

fs::path program_folder() {
  std::string program = "/proc/self/exe";
#ifdef __APPLE__
  std::uint32_t size = 4096;
  program.resize(size);
  _NSGetExecutablePath(program.data(), &size);
#endif
  std::error_code ignored;
  return fs::canonical(program.c_str(), ignored).parent_path();
}

}  // namespace taut
