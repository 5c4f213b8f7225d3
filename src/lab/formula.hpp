#pragma once

#include <string>

#include "io/value.hpp"
#include "scene/scene.hpp"

namespace taut {

// The value of a number, or of a formula of the scene's settings (docs/measures.md). It is not
// finite while a setting has no number, as when it is unset or its item has left a list. Throws
// InputError if the formula cannot be read or names no setting, whatever the settings' values.
double evaluate_formula(const Value& formula, const Scene& scene);

// A sentence that says why the formula has no finite value just now; empty if it has one.
std::string missing_value_note(const Value& formula, const Scene& scene);

// Throws InputError, naming the scene's file, if a plot or a readout names an unknown measure, or a
// formula cannot be read.
void check_plots(const Scene& scene, const Topology& topology);

}  // namespace taut
