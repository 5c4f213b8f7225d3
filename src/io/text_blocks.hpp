#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace taut {

// UTF-16 or UTF-32, as `wide_encoding` names it, with a byte for each unit: '?' if it is not ASCII.
// That is enough to count brackets and lines, and far quicker than decoding.
std::string narrowed(std::string_view bytes, std::string_view encoding);

// Reads a text file a block at a time, narrowed if it is wide.
class TextBlocks {
 public:
  explicit TextBlocks(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

  // Empty at the end, or if the file cannot be read. It lasts until the next call.
  std::string_view next();

 private:
  std::ifstream file_;
  std::string block_;
  const char* encoding_ = nullptr;
  bool begun_ = false;
};

}  // namespace taut
