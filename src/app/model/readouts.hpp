#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/model/session.hpp"
#include "lab/history.hpp"
#include "lab/measures.hpp"
#include "render/pick.hpp"
#include "scene/scene.hpp"

namespace taut::app {

// "2.006 s", with the frequency and the cycles counted as well if `in_full`.
std::string period_text(const Period& period, bool in_full);

// A ratio as a percentage, a time per step in ms, and the rest in the measure's unit.
std::string measure_text(const Topology& topology, MeasureId measure, double value);
std::string percent_text(double ratio);
std::string milliseconds_text(double seconds);

// The inspector's rows for a particle, a link or a body.
struct Readout {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows;
};
// Of the selection's body, link or particle; with no rows if the world has none of them.
Readout readout_of(const World& world, const Selection& selection);

Selection selection_of(const Pick& picked);

// The Trails id of the selection's particle or body.
Index trail_of(const Selection& selection);

// Starts or ends a trail behind the selected particle or body.
void toggle_trail(Session& session);

// The objects whose name or type contains `query`, in any letter case.
std::vector<Index> search_objects(const Scene& scene, std::string_view query);

}  // namespace taut::app
