#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/setting.hpp"

namespace taut {

// "Nice numbers" (Heckbert 1990): the smallest of `steps` times a power of ten that is not below
// `value`, which is positive.
double nice_ceiling(double value, std::initializer_list<double> steps = {1, 2, 5});

// The greatest of 1, 2 or 5 times a power of ten that is not above it.
double nice_floor(double value);

// For reading: rounded to significant digits, with a true minus sign.
std::string format_number(double value, int digits = 3);

// "2 kg", "5%", "0.2 /s".
std::string with_unit(std::string_view number, std::string_view unit);

// With its unit, and a prefix where one reads better: "12.5 mm", "3.20 kN", "0.412%".
std::string format_quantity(double value, std::string_view unit);

// The same for a round number, without the trailing zeros: "50 cm".
std::string format_round_quantity(double value, std::string_view unit);

struct Tick {
  double value = 0;
  std::string text;
};

// Round values in the range, up to about `max_ticks` of them, each with the digits that tell it
// from the next.
std::vector<Tick> nice_ticks(Range range, double max_ticks);

}  // namespace taut
