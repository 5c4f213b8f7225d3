#include "io/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "io/errors.hpp"
#include "platform/files.hpp"

namespace taut {
namespace {

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string to_utf8(std::string bytes, const char* encoding, std::string_view source) {
  Utf8Conversion result = convert_to_utf8(std::move(bytes), encoding);
  if (!result.supported) {
    throw InputError(
        fmt::format("{}: this system cannot read {}; save the file as UTF-8", source, encoding));
  }
  if (!result.complete) {
    throw InputError(fmt::format("{}:{}: the {} is damaged or truncated; save the file as UTF-8",
                                 source, 1 + std::ranges::count(result.text, '\n'), encoding));
  }
  return std::move(result.text);
}

// Levenshtein distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// In columns of a terminal, as fmt counts them: it pads n bytes to a width of n with n − w spaces.
std::size_t display_width(const std::string& text) {
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

}  // namespace

std::string decode_text(std::string bytes, std::string_view source, std::string_view format) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    bytes = to_utf8(std::move(bytes), "UTF-32", source);
  } else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = to_utf8(std::move(bytes), "UTF-16", source);
  }
  std::size_t marks = 0;  // a tool may add one to a file that has one already
  while (bytes.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  bytes.erase(0, marks);
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    throw InputError(fmt::format(
        "{}:{}: this is not {}: it has zero bytes in it. If it is UTF-16, save it as UTF-8", source,
        1 + std::ranges::count(std::string_view(bytes).substr(0, zero), '\n'), format));
  }
  return bytes;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const end = std::to_address(text.end());
  const auto result = fast_float::from_chars(std::to_address(text.begin()), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

int decimal_exponent(double value, double margin) {
  const double exponent = std::floor(std::log10(std::abs(value)) + margin);
  return std::isfinite(exponent) ? static_cast<int>(exponent) : 0;
}

double round_to_exponent(double value, int exponent) {
  // Dividing by a power of ten gives the nearest double to the decimal; multiplying by 0.1 does
  // not.
  const double power = std::pow(10.0, std::abs(exponent));
  return (exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0;
}

std::string format_decimal(double number) {
  if (std::abs(number) < 5e-7) return "0";
  if (std::abs(number) >= 1e9) return fmt::format("{:.3g}", number);
  return fmt::format("{:.{}f}", number, std::clamp(2 - decimal_exponent(number), 0, 6));
}

std::string with_minus(double value, const std::string& magnitude) {
  return value < 0 ? "−" + magnitude : magnitude;
}

std::string format_fixed(double value, int decimals) {
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), std::max(decimals, 0));
  return digits.find_first_not_of("0.") == std::string::npos ? digits : with_minus(value, digits);
}

std::string markdown_table(std::vector<std::vector<std::string>> rows, std::size_t text_columns) {
  std::vector<std::string> rule;
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    std::size_t width = 1;
    for (const auto& row : rows) width = std::max(width, display_width(row[i]));
    rule.push_back(std::string(width - 1, '-') + (i < text_columns ? '-' : ':'));
  }
  rows.insert(rows.begin() + 1, rule);

  std::string table;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < rule.size(); ++i) {
      table += i < text_columns ? fmt::format("| {:<{}} ", row[i], rule[i].size())
                                : fmt::format("| {:>{}} ", row[i], rule[i].size());
    }
    table += "|\n";
  }
  return table;
}

std::string suggest(std::string_view word, std::span<const std::string_view> valid) {
  if (valid.empty()) return "there are none";
  word = word.substr(0, 64);
  const auto distance = [&](std::string_view name) {
    return edit_distance(word, name.substr(0, 64));
  };
  const std::string_view nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, word.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  constexpr std::size_t max_listed = 30;
  return fmt::format("the nearest is \"{}\", among: {}{}", nearest,
                     fmt::join(valid.first(std::min(valid.size(), max_listed)), ", "),
                     valid.size() > max_listed ? ", …" : "");
}

std::string markup_text(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    const bool control = static_cast<unsigned char>(letter) < ' ' && letter != '\n';
    if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
      markup += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      markup += control ? ' ' : letter;
    }
  }
  return markup;
}

CsvRow& CsvRow::blank() {
  if (started_) cells_ += separator_;
  started_ = true;
  return *this;
}

CsvRow& CsvRow::number(double number) {
  blank();
  const std::size_t start = cells_.size();
  // Adding zero turns -0 into 0.
  if (std::isfinite(number)) fmt::format_to(std::back_inserter(cells_), "{}", number + 0.0);
  if (const std::size_t mark = cells_.find('.', start); mark != cells_.npos) {
    cells_[mark] = decimal_mark_;
  }
  return *this;
}

CsvRow& CsvRow::text(std::string_view text) {
  blank();
  const bool quoted = text.find_first_of(std::string{separator_, '"', '\n', '\r'}) != text.npos;
  if (quoted) cells_ += '"';
  if (text.find_first_of("=+-@\t\r") == 0) cells_ += '\'';
  for (const char letter : text) {
    if (letter == '"') cells_ += '"';
    cells_ += letter;
  }
  if (quoted) cells_ += '"';
  return *this;
}

}  // namespace taut
