#pragma once

#include <string>
#include <string_view>

namespace taut {

// One line of a table that a spreadsheet will open.
class CsvRow {
 public:
  explicit CsvRow(char separator = ',') : separator_(separator) {}

  // Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe first.
  CsvRow& text(std::string_view text);
  // With the digits that round-trip, whatever the locale; blank if not finite.
  CsvRow& number(double number);
  CsvRow& blank();

  [[nodiscard]] std::string line() const { return cells_ + '\n'; }

 private:
  char separator_;
  bool started_ = false;
  std::string cells_;
};

}  // namespace taut
