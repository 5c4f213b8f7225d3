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
  // Adding zero turns -0 into 0.
  if (std::isfinite(number)) fmt::format_to(std::back_inserter(cells_), "{}", number + 0.0);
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
