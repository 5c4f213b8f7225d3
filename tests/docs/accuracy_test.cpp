// Holds each row of docs/validation.md to three things: its theory is the closed form, its result
// is what its command prints, and the two agree.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "pages.hpp"
#include "support/scenes.hpp"
#include "terminal.hpp"

namespace taut::test {
namespace {

using std::numbers::pi;

double sin_degrees(double angle) {
  return std::sin(angle * pi / 180);
}

// Gauss: K(k) = π / (2·AGM(1, √(1 − k²))).
double elliptic_k(double k) {
  double a = 1;
  double b = std::sqrt(1 - k * k);
  for (int i = 0; i < 8; ++i) std::tie(a, b) = std::pair((a + b) / 2, std::sqrt(a * b));
  return pi / (2 * a);
}

// 5 m of 0.2 kg/m across 4 m: 2a·sinh(2/a) = 5, and T = w·√(a² + s²) at s from the lowest point.
double catenary_end_tension() {
  double a = 1;
  for (int i = 0; i < 200; ++i) a = 2 / std::asinh(2.5 / a);
  return 0.2 * g * std::hypot(a, 2.45);
}

// Euler–Bernoulli, for 1 m of 1 kg/m with EI = 30: y = −w·x²·(6 − 4x + x²) / 24EI.
double cantilever_mean_height() {
  double sum = 0;
  for (int i = 0; i < 20; ++i) {
    const double x = 0.025 + 0.05 * i;
    sum -= g * x * x * (6 - 4 * x + x * x) / (24 * 30);
  }
  return sum / 21;
}

// N springs of length s hold the gas where k·(s − s₀) = 2·nRT / (N·s).
double ring_perimeter() {
  const double rest = 2 * 10 * std::sin(pi / 20);
  const double load = 2 * 2 * 8.314462618 * 293.15 / (20 * 200);
  return 20 * (rest + std::sqrt(rest * rest + 4 * load)) / 2;
}

struct Law {
  std::string_view fact;  // how its row begins
  double theory;          // in SI units
  double tolerance;
  double expected_error = 0;  // in a row that shows a method's error
};

const std::vector<Law> laws{
    {"Period of a 1 m", 4 * elliptic_k(sin_degrees(30)) / std::sqrt(g), 1e-5},
    {"Its tension at the bottom", 2 * g, 0.005},
    {"Its energy", -g / 2, 0.01},
    {"The same under Verlet", -g / 2, 0.05, -g / 4},
    {"Energy of a double", g, 0.05},
    {"The same of two hinged", 0.9 * g, 0.1},
    {"Length of a 3 m", 3, 1e-6},
    {"Its tension at rest", 100.3 * g, 0.001},
    {"Tension in the end", catenary_end_tension(), 0.001},
    {"Period of 1 kg", 2 * pi / 10, 2e-5},
    {"Its length at rest", 1 + g / 100, 1e-4},
    {"Mean height", cantilever_mean_height(), 1e-4},
    {"Length of a hanging", 9 + 45 * 9.8 / 10, 0.001},
    {"Perimeter", ring_perimeter(), 1e-4},
    {"Second peak", 0.8 * 0.8 * 2, 0.003},
    {"Speed after 3 s", (sin_degrees(35) - 0.5 * sin_degrees(55)) * g * 3, 2e-4},
    {"Creep", 0, 2e-5},
    {"Speed of a ball", 5 * sin_degrees(20) * g / 7, 1e-4},
    {"The same for a cylinder", 2 * sin_degrees(20) * g / 3, 1e-4},
    {"Speed of a crate", 0.1 + g*(sin_degrees(25) - 0.3 * sin_degrees(65)), 1e-4},
    {"Speed of its twin", 0, 1e-4},
    {"Distance that a ball", 0.7 * 1.5 * 1.5 / (0.04 * g), 1e-3},
    {"Height of a compound", (0.0576 * 0.63 + 0.01176 * 0.3) / (0.0576 + 0.01176), 1e-5},
    {"Period of a rack", 2 * pi* std::sqrt(4.0 / 20), 1e-5},
    {"Height of a hanging solid", -1000 * g / 3e6, 1e-5},
    {"Period of its ringing", 4 * std::sqrt(1000 / 1e6), 1e-4},
    {"Height of a solid cantilever", -10 * g / (20 * 1e8 * 1e-4 / 12), 1e-4},
    {"The same for a rod", -0.1 * g / (20 * 1e10 * 1e-8 / 4), 1e-5},
    {"Period of a torsion", std::sqrt(0.01 / (8e10 * pi * 1e-12 / 2)) * 2 * pi, 1e-4},
    {"Height of still water", 0.3, 0.004},
    {"Period of water", 2 * pi / std::sqrt(std::tanh(0.3 * pi) * pi * g), 0.03},
    {"Height of a floating", 0.2 + 0.006144 / (0.48 * 0.48), 0.01},
};

// A figure of the table must be the value, rounded to the digits that it gives.
void expect_figure(std::string figure, double value) {
  constexpr std::string_view minus = "−";
  if (figure.starts_with(minus)) figure.replace(0, minus.size(), "-");
  const std::size_t point = figure.find('.');
  const std::size_t decimals = point == std::string::npos ? 0 : figure.size() - point - 1;
  EXPECT_NEAR(value, std::stod(figure), std::pow(0.1, static_cast<double>(decimals)) / 2);
}

double unit_of(const std::vector<std::string>& words) {
  return words.size() > 1 && words[1] == "mm" ? 1e-3 : 1;
}

std::vector<std::string> cells_of(const std::string& row) {
  std::vector<std::string> cells;
  for (std::size_t start = 2, end = 0; (end = row.find(" |", start)) != std::string::npos;
       start = end + 3) {
    cells.push_back(row.substr(start, end - start));
  }
  return cells;
}

void check_row(Terminal& terminal, const Law& law, const std::vector<std::string>& cells) {
  const std::vector<std::string> theory = words_of(cells.at(1));
  expect_figure(theory.at(0), law.theory / unit_of(theory));

  const std::string summary = terminal.run("taut run " + all_between(cells.at(3), "`", "`").at(0));
  const std::string measures = summary.substr(summary.find("\"measures\""));
  const std::vector<std::string> result = words_of(cells.at(2));
  const auto check = [&](const std::string& field, const std::string& figure) {
    SCOPED_TRACE(field);
    const double value = std::stod(all_between(measures, '"' + field + "\":", ",").at(0));
    expect_figure(figure, value / unit_of(result));
    EXPECT_NEAR(value, law.theory + law.expected_error, law.tolerance);
  };
  if (result.at(1) == "to") {
    check("min", result[0]);
    check("max", result.at(2));
  } else {
    const std::vector<std::string> fields = all_between(cells[2], "(`", "`)");
    check(fields.empty() ? "value" : fields[0], result[0]);
  }
}

TEST(Manual, TheAccuracyTableGivesTheTheoryAndWhatItsCommandsPrint) {
  Terminal terminal;
  std::size_t rows = 0;
  for (const std::string& row : lines_of(text_of("docs/validation.md"))) {
    if (!row.starts_with('|') || row.find(" --seconds ") == std::string::npos) continue;
    SCOPED_TRACE(row);
    const std::vector<std::string> cells = cells_of(row);
    const auto law = std::ranges::find_if(
        laws, [&](const Law& each) { return cells.at(0).starts_with(each.fact); });
    ASSERT_NE(law, laws.end()) << "give this row's closed form in `laws`";
    check_row(terminal, *law, cells);
    ++rows;
  }
  EXPECT_EQ(rows, laws.size());
}

}  // namespace
}  // namespace taut::test
