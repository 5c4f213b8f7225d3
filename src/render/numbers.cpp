#include "render/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"

namespace taut {
namespace {

constexpr double rounding_margin = 1e-9;  // keeps 0.30000000000000004 from counting as above 0.3

int exponent_of(double value) {
  return decimal_exponent(value, rounding_margin);
}

// "1.5e+07" becomes "1.5e7".
std::string scientific(double value, int decimals) {
  const std::string text = fmt::format("{:.{}e}", std::abs(value), decimals);
  const std::size_t e = text.find('e');
  const int exponent = std::stoi(text.substr(e + 1));
  return with_minus(
      value, text.substr(0, e + 1) + with_minus(exponent, std::to_string(std::abs(exponent))));
}

// The value and its unit, with a prefix where one reads better.
std::pair<double, std::string> choose_prefix(double value, std::string_view unit) {
  const double size = std::abs(value) * (1 + rounding_margin);
  const auto with = [&](double factor, std::string prefix) {
    return std::pair(value / factor, prefix.append(unit));
  };
  const bool takes_prefix = unit == "m" || unit == "N" || unit == "J" || unit == "Pa";
  if (!takes_prefix || size < 1e-6 || size >= 1e9) return with(1, "");
  if (size >= 1e6 && unit != "m") return with(1e6, "M");
  if (size >= 1e3) return with(1e3, "k");
  if (unit == "m" && size < 1 && size >= 0.01) return with(0.01, "c");
  return size < 0.1 ? with(1e-3, "m") : with(1, "");
}

}  // namespace

double nice_ceiling(double value, std::initializer_list<double> steps) {
  const double power = std::pow(10.0, exponent_of(value));
  for (const double step : steps) {
    if (value <= step * power * (1 + rounding_margin)) return step * power;
  }
  return 10 * power;
}

double nice_floor(double value) {
  const double power = std::pow(10.0, exponent_of(value));
  for (const double step : {5, 2}) {
    if (value >= step * power * (1 - rounding_margin)) return step * power;
  }
  return power;
}

std::string format_number(double value, int digits) {
  if (!std::isfinite(value)) return "–";
  if (value == 0) return "0";
  const int exponent = exponent_of(value * (1 + 0.5 * std::pow(10.0, -digits)));  // 9.999 is 10.0
  if (exponent < -4 || exponent >= 6) return scientific(value, digits - 1);
  return format_fixed(value, digits - 1 - exponent);
}

std::string with_unit(std::string_view number, std::string_view unit) {
  if (unit.starts_with("1/")) unit.remove_prefix(1);
  const bool tight = unit.empty() || unit == "%" || unit == "°";
  return fmt::format("{}{}{}", number, tight ? "" : " ", unit);
}

std::string format_quantity(double value, std::string_view unit) {
  const auto [scaled, prefixed] = choose_prefix(value, unit);
  return with_unit(format_number(scaled), prefixed);
}

std::string format_round_quantity(double value, std::string_view unit) {
  const auto [scaled, prefixed] = choose_prefix(value, unit);
  return with_unit(with_minus(value, fmt::format("{:.4g}", std::abs(scaled))), prefixed);
}

std::vector<Tick> nice_ticks(Range range, double max_ticks) {
  const double span = range.high - range.low;
  if (!(span > 0) || !std::isfinite(span)) return {};
  const double step = nice_ceiling(span / std::clamp(max_ticks, 2.0, 100.0));
  const double first = std::ceil(range.low / step - rounding_margin);
  const int count = static_cast<int>(std::floor(range.high / step + rounding_margin) - first) + 1;
  const int largest = exponent_of(std::max(std::abs(range.low), std::abs(range.high)));

  std::vector<Tick> ticks;
  for (int i = 0; i < count; ++i) {
    const double value = (first + i) * step;
    if (value == 0) {
      ticks.push_back({0, "0"});
    } else if (largest < -4 || largest >= 6) {
      ticks.push_back(
          {value, scientific(value, std::max(0, exponent_of(value) - exponent_of(step)))});
    } else {
      ticks.push_back({value, format_fixed(value, -exponent_of(step))});
    }
  }
  return ticks;
}

}  // namespace taut
