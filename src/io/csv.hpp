#pragma once

#include <string>
#include <string_view>

namespace taut {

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

}  // namespace taut
