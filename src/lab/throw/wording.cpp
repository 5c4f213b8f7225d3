#include "lab/throw/wording.hpp"

#include <fmt/core.h>

#include <cmath>

namespace taut {

std::string format_fixed(double value, int decimals) {
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  return value < 0 && digits.find_first_not_of("0.") != digits.npos ? "−" + digits : digits;
}

std::string format_chosen(double value) {
  return fmt::format("{}{:.7g}", value < 0 ? "−" : "", std::abs(value));
}

}  // namespace taut
