#include "io/csv.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iterator>

namespace taut {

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
