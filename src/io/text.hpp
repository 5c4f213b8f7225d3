#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace taut {

// Converts the bytes of a file to UTF-8. They must be UTF-8 already, or start with the byte-order
// mark of UTF-16 or UTF-32. Throws InputError, naming `source` and the `format` that was expected.
std::string decode_text(std::string bytes, std::string_view source, std::string_view format);

bool equal_ignoring_case(std::string_view a, std::string_view b);

// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

// ⌊log₁₀|value| + margin⌋: the place of the first significant digit. 0 if there is none.
int decimal_exponent(double value, double margin = 0);

// To the nearest multiple of 10^exponent; never -0.
double round_to_exponent(double value, int exponent);

// At least three significant digits, in ASCII, with no exponent unless the number is huge.
std::string format_decimal(double number);

// `magnitude`, after a true minus sign (U+2212) if `value` is negative.
std::string with_minus(double value, const std::string& magnitude);

// With that many decimals and a true minus sign, and never "−0.00".
std::string format_fixed(double value, int decimals);

// The first row is the header. Cells are padded, so that it also reads as plain text, and all but
// the first `text_columns` are aligned to the right.
std::string markdown_table(std::vector<std::vector<std::string>> rows, std::size_t text_columns);

// Advice for a word that is not among `valid`, to follow an error message:
// `did you mean "stiffness"?` if one is close, or else the nearest and the full list.
std::string suggest(std::string_view word, std::span<const std::string_view> valid);

// One line of a table that a spreadsheet will open.
class CsvRow {
 public:
  explicit CsvRow(char separator = ',', char decimal_mark = '.')
      : separator_(separator), decimal_mark_(decimal_mark) {}

  // Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe first.
  CsvRow& text(std::string_view text);
  // With the digits that round-trip, whatever the locale; blank if not finite.
  CsvRow& number(double number);
  CsvRow& blank();

  [[nodiscard]] std::string line() const { return cells_ + '\n'; }

 private:
  char separator_;
  char decimal_mark_;
  bool started_ = false;
  std::string cells_;
};

// Safe in an element or a quoted attribute of HTML or SVG.
std::string markup_text(std::string_view text);

}  // namespace taut
