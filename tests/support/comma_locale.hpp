#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace taut::test {

// Compiles a locale that writes 1.234,5 into `folder`, for LOCPATH, and returns its name.
inline std::string make_comma_locale(const std::filesystem::path& folder) {
  const std::string command =
      fmt::format("localedef -i de_DE -f ISO-8859-1 '{}'", (folder / "de_DE").string());
  if (std::system(command.c_str()) != 0) throw std::runtime_error(command + " failed");
  return "de_DE";
}

}  // namespace taut::test
