#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace taut {

// Red, green, blue and alpha for each pixel, row by row from the top.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;

  bool operator==(const Image&) const = default;
};

// The bytes of a PNG file. Throws SystemError if memory runs out.
std::string encode_png(const Image& image);

}  // namespace taut
