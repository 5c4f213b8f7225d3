#pragma once

#include <string>
#include <vector>

#include "app/model/session.hpp"
#include "render/pick.hpp"

namespace taut::app {

inline constexpr std::size_t max_plots = 4;

// Adds a measure to a plot, or takes it off. A plot one past the last is made; an empty one goes.
void toggle_measure(Session& session, std::size_t plot, MeasureId measure);
void show_only_measure(Session& session, std::size_t plot, MeasureId measure);
void remove_plot(Session& session, std::size_t plot);

// Gives a measure a plot of its own, or takes it off every plot if it is on one.
void toggle_plot_of(Session& session, MeasureId measure);
bool is_plotted(const Session& session, MeasureId measure);

// Adds a plot of something that is not plotted yet, of the selection if there is one.
void add_plot(Session& session);

// Of a measure up to the present, in one pane.
std::optional<Period> period_of(const Pane& pane, MeasureId measure);

// Of an object's centre of mass, along the axis on which it has lately moved most.
std::optional<Period> period_of_motion(const Pane& pane, Index object);

// "2.006 s", with the frequency and the cycles counted as well if `in_full`.
std::string period_text(const Period& period, bool in_full);

// A ratio as a percentage, a time per step in ms, and the rest in the measure's unit.
std::string measure_text(const Topology& topology, MeasureId measure, double value);
std::string percent_text(double ratio);
std::string milliseconds_text(double seconds);

// The numbers of a particle, a link or a body.
struct Readout {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows;
};
// Of the focus's body, link or particle; with no rows if the world has none of them.
Readout read_out(const World& world, const Focus& focus);

Focus focus_of(const Pick& picked);

// What Trails calls the focus's particle or body.
Index trail_of(const Focus& focus);

// Starts or ends a trail behind the selected particle or body.
void toggle_trail(Session& session);

}  // namespace taut::app
