#include "app/model/measure_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/model/numbers.hpp"

namespace taut::app {

std::string quantity_text(double number, std::string_view unit) {
  return with_unit(number_text(std::abs(number) < 1e-9 ? 0 : number), unit);
}

std::string period_text(const Period& period, bool in_full) {
  std::string seconds = with_unit(number_text(period.seconds), "s");
  if (!in_full) return seconds;
  return fmt::format("{} ({} Hz), the mean of {} {}", seconds, number_text(1 / period.seconds),
                     period.cycles, period.cycles == 1 ? "cycle" : "cycles");
}

std::string percent_text(double ratio) {
  const double percent = 100 * ratio;
  if (std::abs(percent) < 0.01) return percent == 0 ? "0%" : "< 0.01%";
  return number_text(percent, std::abs(percent) < 1 ? 2 : 3) + "%";
}

std::string milliseconds_text(double seconds) {
  if (seconds == 0) return "– ms";  // no step has been timed yet
  const double milliseconds = 1000 * seconds;
  const int decimals = milliseconds < 0.1 ? 3 : (milliseconds < 10 ? 2 : 0);
  return fmt::format("{:.{}f} ms", milliseconds, decimals);
}

std::string measure_text(const Topology& topology, MeasureId measure, double value) {
  if (measure.quantity == Quantity::step_time) return milliseconds_text(value);
  const std::string_view unit = measure_unit(topology, measure);
  return unit.empty() ? percent_text(value) : quantity_text(value, unit);
}

}  // namespace taut::app
