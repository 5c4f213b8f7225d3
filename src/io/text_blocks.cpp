#include "io/text_blocks.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "io/text.hpp"

namespace taut {
namespace {

template <typename Unit>
std::string narrowed_units(std::string_view bytes, bool swapped) {
  const int shift = swapped ? 8 * (sizeof(Unit) - 1) : 0;
  const auto ascii_bits = static_cast<Unit>(Unit{0x7F} << shift);
  std::string text(bytes.size() / sizeof(Unit), '\0');
  for (std::size_t i = 0; i < text.size(); ++i) {
    Unit unit = 0;
    std::memcpy(&unit, &bytes[i * sizeof unit], sizeof unit);
    text[i] = (unit & ascii_bits) == unit ? static_cast<char>(unit >> shift) : '?';
  }
  return text;
}

}  // namespace

std::string narrowed(std::string_view bytes, std::string_view encoding) {
  const bool swapped = encoding.ends_with("BE") != (std::endian::native == std::endian::big);
  return encoding.starts_with("UTF-16") ? narrowed_units<std::uint16_t>(bytes, swapped)
                                        : narrowed_units<std::uint32_t>(bytes, swapped);
}

std::string_view TextBlocks::next() {
  block_.resize(1 << 16);
  block_.resize(file_.read(block_.data(), std::ssize(block_)).gcount());
  if (!std::exchange(begun_, true)) encoding_ = wide_encoding(block_);
  if (encoding_ != nullptr) block_ = narrowed(block_, encoding_);
  return block_;
}

}  // namespace taut
