#pragma once

#include <span>
#include <string_view>

namespace taut {

// A file compiled into the program by taut_embed() in cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view name;  // without its folder
  std::string_view bytes;
};

// The bytes of the file called `name`; empty if there is none.
inline std::string_view find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  return {};
}

}  // namespace taut
