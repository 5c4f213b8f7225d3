#include "io/mesh/statements.hpp"

#include <fmt/format.h>

#include <limits>
#include <optional>
#include <utility>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace taut {

std::string decode_model_text(std::string bytes, std::string_view source, std::string_view format) {
  using namespace std::string_view_literals;
  // In UTF-16 and UTF-32, zero bytes are parts of characters.
  if (bytes.find_first_of("\xFF\xFE\0"sv) != 0) {
    bytes.resize(bytes.find_last_not_of("\0\x1A\r\n "sv) + 1);
  }
  return decode_text(std::move(bytes), source, format);
}

std::string_view trim_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blank_characters), text.size()));
  return text.substr(0, text.find_last_not_of(blank_characters) + 1);
}

std::string_view next_word(std::string_view& text) {
  text = trim_blanks(text);
  const std::string_view word = text.substr(0, text.find_first_of(blank_characters));
  text = trim_blanks(text.substr(word.size()));
  return word;
}

std::string_view numbers_before_comment(std::string_view text) {
  std::size_t hash = text.find('#');
  while (hash != text.npos && text.substr(0, hash).ends_with("1.")) hash = text.find('#', hash + 1);
  return trim_blanks(text.substr(0, hash));
}

std::string_view name_before_comment(std::string_view text) {
  for (std::size_t hash = text.find('#', 1); hash != text.npos; hash = text.find('#', hash + 1)) {
    const bool starts_word = blank_characters.find(text[hash - 1]) != text.npos;
    const bool numbered = text.substr(hash + 1, 1).find_first_of("0123456789") == 0;
    if (starts_word && !numbered) return trim_blanks(text.substr(0, hash));
  }
  return text;
}

void TextPlace::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", source, line, cause));
}

double TextPlace::number(std::string_view word) const {
  if (word.empty()) refuse("a number is missing");
  const std::optional<double> value = parse_number(word);
  if (!value) {
    const bool comma = word.find(',') != std::string_view::npos;
    refuse(fmt::format("\"{}\" is not a number{}", word.substr(0, 40),
                       comma ? "; write a decimal point, and spaces between numbers" : ""));
  }
  return *value;
}

double TextPlace::number_or_nan(std::string_view word) const {
  const std::string_view start = word.substr(word.find_first_of("+-") == 0 ? 1 : 0, 3);
  if (start == "1.#" || equal_ignoring_case(start, "nan") || equal_ignoring_case(start, "inf")) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return number(word);
}

}  // namespace taut
