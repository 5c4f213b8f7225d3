#pragma once

#include <string>

#include "lab/measures.hpp"
#include "lab/series.hpp"

namespace taut::app {

// "2.006 s", with the frequency and the cycles counted as well if `in_full`.
std::string period_text(const Period& period, bool in_full);

// A ratio as a percentage, a time per step in ms, and the rest in the measure's unit.
std::string measure_text(const Topology& topology, MeasureId measure, double value);
std::string percent_text(double ratio);
std::string milliseconds_text(double seconds);
std::string quantity_text(double number, std::string_view unit);

}  // namespace taut::app
