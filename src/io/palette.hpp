#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace taut {

using Rgb = std::array<std::uint8_t, 3>;

// Pixels as numbers into a short list of colours.
struct Indexed {
  std::vector<Rgb> palette;
  std::vector<std::uint8_t> indices;
};

// Chooses at most `most` colours, up to 256, that stand for the pixels with little squared error.
// It uses fewer where more would not be seen, since fewer compress better.
Indexed reduce_colors(std::span<const Rgb> pixels, std::size_t most);

}  // namespace taut
