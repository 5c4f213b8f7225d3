#include <gtest/gtest.h>

#include <cmath>

#include "pages.hpp"
#include "terminal.hpp"

namespace taut::test {
namespace {

// A figure of the table must be the result, rounded to the digits that it gives.
void expect_figure(const std::string& summary, const std::string& field, std::string figure,
                   double unit) {
  constexpr std::string_view minus = "−";
  if (figure.starts_with(minus)) figure.replace(0, minus.size(), "-");
  const std::size_t point = figure.find('.');
  ASSERT_NE(point, std::string::npos) << figure;
  const double last_digit = std::pow(0.1, static_cast<double>(figure.size() - point - 1));
  const std::string measures = summary.substr(summary.find("\"measures\""));
  const double result = std::stod(all_between(measures, '"' + field + "\":", ",").at(0));
  EXPECT_NEAR(result / unit, std::stod(figure), last_digit / 2) << field;
}

TEST(Manual, TheAccuracyTableGivesWhatItsCommandsPrint) {
  Terminal terminal;
  int rows = 0;
  for (const std::string& row : lines_of(text_of("docs/accuracy.md"))) {
    if (!row.starts_with('|') || row.find(" --seconds ") == std::string::npos) continue;
    SCOPED_TRACE(row);
    const std::size_t command = row.rfind(" | ");
    const std::size_t cell = row.rfind(" | ", command - 1) + 3;
    const std::string result = row.substr(cell, command - cell);
    const std::string summary =
        terminal.run("taut run " + all_between(row.substr(command), "`", "`").at(0));

    const std::vector<std::string> words = words_of(result);
    const std::vector<std::string> fields = all_between(result, "(`", "`)");
    if (words.at(1) == "to") {
      expect_figure(summary, "min", words[0], 1);
      expect_figure(summary, "max", words.at(2), 1);
    } else {
      expect_figure(summary, fields.empty() ? "value" : fields[0], words[0],
                    words[1] == "mm" ? 1e-3 : 1);
    }
    ++rows;
  }
  EXPECT_GT(rows, 0);
}

}  // namespace
}  // namespace taut::test
