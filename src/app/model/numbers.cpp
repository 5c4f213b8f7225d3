#include "app/model/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/json.hpp"
#include "io/text.hpp"

namespace taut::app {
namespace {

// The fraction of a slider that maps to finite values, if the rest is a "rigid" or "auto" stop.
constexpr double finite_fraction = 0.94;

// Commas group thousands if exactly three digits follow each; otherwise one is a decimal point.
std::optional<double> parse_decimal(std::string text) {
  const std::size_t first = text.find(',');
  if (first == std::string::npos) return parse_number(text);
  const std::size_t end = std::min(text.find('.'), text.size());
  bool groups = first > 0 && first < end && !text.starts_with('0') && !text.starts_with("-0");
  for (std::size_t i = first; groups && i < end; i += 4) groups = text[i] == ',' && i + 4 <= end;
  if (groups) {
    std::erase(text, ',');
  } else {
    text[first] = '.';
  }
  return parse_number(text);
}

}  // namespace

SliderScale::SliderScale(const Setting& setting)
    : range_{std::max(setting.slider.low, setting.valid.low),
             std::min(setting.slider.high, setting.valid.high)},
      log_min_(range_.low > 0 ? range_.low : range_.high * 1e-4),
      logarithmic_(setting.logarithmic || setting.kind == Kind::stiffness),
      integer_(setting.kind == Kind::integer),
      top_stop_(setting.may_be_auto ? "auto" : "") {
  if (setting.kind == Kind::stiffness) top_stop_ = "rigid";
}

double SliderScale::position(double value) const {
  if (!top_stop_.empty() && std::isinf(value)) return 1;
  const double fraction = logarithmic_ ? std::log(std::max(value, log_min_) / log_min_) /
                                             std::log(range_.high / log_min_)
                                       : (value - range_.low) / (range_.high - range_.low);
  return std::clamp(fraction, 0.0, 1.0) * (top_stop_.empty() ? 1 : finite_fraction);
}

Value SliderScale::value(double t) const {
  if (!top_stop_.empty() && t > (1 + finite_fraction) / 2) return std::string(top_stop_);
  const double fraction = t / (top_stop_.empty() ? 1 : finite_fraction);
  if (fraction <= 0) return range_.low;
  if (fraction >= 1) return range_.high;
  const double span = range_.high - range_.low;
  const double exact = logarithmic_ ? log_min_ * std::pow(range_.high / log_min_, fraction)
                                    : range_.low + fraction * span;
  const int exponent = integer_ ? 0 : decimal_exponent(logarithmic_ ? exact / 10 : span / 100);
  return std::clamp(round_to_exponent(exact, exponent), range_.low, range_.high);
}

std::string number_text(double number, int digits) {
  if (!std::isfinite(number)) return "–";
  const double size = std::abs(number);
  if (size < 999.5 || size >= 1e9) return fmt::format("{:.{}g}", number + 0, digits);
  std::string text = fmt::format("{:.0f}", size);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return fmt::format("{}{}", number < 0 ? "-" : "", text);
}

std::string value_text(const Value& value, std::string_view unit) {
  if (value.is_number()) return with_unit(number_text(value.number()), unit);
  if (value.is_bool()) return value.boolean() ? "on" : "off";
  if (value.is_null()) return "not set";
  return value.is_string() ? value.string() : to_json(value);
}

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string key_label(std::string_view key) {
  std::string label(key);
  std::ranges::replace(label, '_', ' ');
  return capitalised(label);
}

std::string setting_label(const Setting& setting) {
  if (!setting.label.empty()) return std::string(setting.label);
  return key_label(setting.key.substr(setting.key.find('.') + 1));
}

Value parse_typed_value(std::string_view text, std::string_view unit) {
  std::string stripped(text);
  std::erase(stripped, ' ');
  if (!unit.empty() && stripped.ends_with(unit)) stripped.resize(stripped.size() - unit.size());
  if (stripped.empty()) return {};
  if (const std::optional<double> number = parse_decimal(stripped)) return *number;
  if (const std::size_t slash = stripped.find('/'); slash != std::string::npos) {
    const std::optional<double> numerator = parse_decimal(stripped.substr(0, slash));
    const std::optional<double> denominator = parse_decimal(stripped.substr(slash + 1));
    if (numerator && denominator && *denominator != 0) return *numerator / *denominator;
  }
  return equal_ignoring_case(stripped, "rigid") ? "rigid" : std::string(text);
}

}  // namespace taut::app
