#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace taut {

// The name of the UTF-16 or UTF-32 that text starting so is in; null for any other encoding.
const char* wide_encoding(std::string_view bytes);

// UTF-8 from bytes in UTF-8 or UTF-16, with or without a byte-order mark.
std::string decode_text(std::string bytes);

bool equal_ignoring_case(std::string_view a, std::string_view b);

// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

// Advice for a word that is not among `valid`, to follow a complaint:
// `did you mean "stiffness"?` if one is close, or else the nearest and the full list.
std::string suggest(std::string_view word, std::span<const std::string_view> valid);

}  // namespace taut
