#pragma once

#include <string>
#include <string_view>

#include "io/value.hpp"

namespace taut {

inline constexpr std::size_t max_json_depth = 32;

// Throws InputError, naming `source` and the line.
Value parse_json(std::string_view text, std::string_view source);

// What a user typed for a value: JSON, or else a bare word, which becomes text.
Value parse_json_or_word(std::string_view text);

// On one line. Numbers round-trip exactly; those that are not finite become null.
std::string to_json(const Value& value);

// Indented, with whatever fits kept on one line, and a final line end.
std::string to_tidy_json(const Value& value);

// A quoted JSON string.
std::string json_string(std::string_view text);

}  // namespace taut
