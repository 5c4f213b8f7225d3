#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/value.hpp"

namespace taut {

inline constexpr std::size_t max_sweep_runs = 100'000;

// The values that a sweep gives to one setting.
struct Variation {
  std::string path;
  std::vector<Value> values;
};

// From `FROM:TO:STEP`, which includes TO and may count down. Throws InputError.
std::vector<double> parse_range(std::string_view text);

// From `PATH=FROM:TO:STEP` or `PATH=A,B,C`, where each value is JSON or a bare word.
// Throws InputError.
Variation parse_variation(std::string_view text);

// Splits at the commas that are outside brackets and quotes.
std::vector<std::string_view> split_list(std::string_view text);

}  // namespace taut
