#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/model/session.hpp"
#include "io/errors.hpp"
#include "lab/formula.hpp"

namespace taut::app {

// Choosing the plotted measures, and estimating their periods.

inline constexpr std::size_t max_plots = 4;

// Theory lines belong to a plot's first measure, and are removed with it.
inline bool remove_measure(PlotSpec& plot, const std::string& path) {
  if (!plot.measures.empty() && plot.measures.front() == path) plot.theory.clear();
  return std::erase(plot.measures, path) > 0;
}

inline void store_plots(Session& session, std::vector<PlotSpec> plots) {
  std::erase_if(plots, [](const PlotSpec& plot) { return plot.measures.empty(); });
  session.comparison.set_plots(plots);
}

inline std::string path_of(const Session& session, MeasureId measure) {
  return measure_path(session.active_topology(), measure);
}

// Adds a measure to a plot, or takes it off. A plot one past the last is made; an empty one goes.
inline void toggle_measure(Session& session, std::size_t plot, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  if (plot == plots.size()) plots.emplace_back();
  const std::string path = path_of(session, measure);
  if (!remove_measure(plots.at(plot), path)) plots[plot].measures.push_back(path);
  store_plots(session, std::move(plots));
}

inline void show_only_measure(Session& session, std::size_t plot, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  const std::string path = path_of(session, measure);
  if (plots.at(plot).measures.front() != path) plots[plot].theory.clear();
  plots[plot].measures = {path};
  store_plots(session, std::move(plots));
}

// With no measure, it goes back to time.
inline void plot_against(Session& session, std::size_t plot, std::optional<MeasureId> measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  plots.at(plot).against = measure ? path_of(session, *measure) : "";
  store_plots(session, std::move(plots));
}

// Changes a theory line. One past the last is made, and one with no formula goes. Throws
// InputError.
inline void set_theory(Session& session, std::size_t plot, std::size_t line, std::string label,
                       const std::string& formula) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  std::vector<PlotSpec::Theory>& theory = plots.at(plot).theory;
  if (line == theory.size()) theory.emplace_back();
  if (formula.empty()) {
    theory.erase(theory.begin() + static_cast<std::ptrdiff_t>(line));
  } else {
    evaluate_formula(formula, session.comparison.scene());  // for an error that names no file
    theory.at(line) = {std::move(label), formula};
  }
  store_plots(session, std::move(plots));
}

inline void remove_plot(Session& session, std::size_t plot) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  plots.at(plot).measures.clear();
  store_plots(session, std::move(plots));
}

inline bool is_plotted(const Session& session, MeasureId measure) {
  const std::string path = path_of(session, measure);
  return std::ranges::any_of(session.comparison.plots(), [&](const PlotSpec& plot) {
    return std::ranges::find(plot.measures, path) != plot.measures.end();
  });
}

// Gives a measure a plot of its own, or takes it off every plot if it is on one.
inline void toggle_plot_of(Session& session, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  if (is_plotted(session, measure)) {
    for (PlotSpec& plot : plots) remove_measure(plot, path_of(session, measure));
    store_plots(session, std::move(plots));
  } else if (plots.size() < max_plots) {
    toggle_measure(session, plots.size(), measure);
  } else {
    throw InputError(fmt::format(
        "There is room for {} plots. Close one, or add this to a plot's measures.", max_plots));
  }
}

// Adds a plot of something that is not plotted yet, of the selection if there is one.
inline void add_plot(Session& session) {
  const Topology& topology = session.active_topology();
  std::vector<MeasureId> choices = measures_of(topology, whole_world);
  if (session.selected_object() != nullptr) {
    const std::vector<MeasureId> own = measures_of(topology, session.annotations.selected.object);
    choices.insert(choices.begin(), own.begin(), own.end());
  }
  const auto rank = [&](MeasureId id) {
    const bool informative = id.quantity == Quantity::energy || id.quantity == Quantity::stretch;
    return is_plotted(session, id) ? 2 : (informative ? 0 : 1);
  };
  const auto best = std::ranges::min_element(choices, {}, rank);
  if (best != choices.end() && rank(*best) < 2) toggle_plot_of(session, *best);
}

inline Series recent_series(const Pane& pane, MeasureId measure) {
  constexpr double span = 120;  // s
  const double now = pane.sandbox().time();
  return pane.history().series(measure, now - span, now);
}

// Of a measure up to the present, in one pane.
inline std::optional<Period> period_of(const Pane& pane, MeasureId measure) {
  return estimate_period(recent_series(pane, measure));
}

// An object's centre of mass, along the axis on which it has lately moved most. A joint or a spring
// has none, and takes the world's.
inline Series main_motion(const Pane& pane, Index object) {
  const std::vector<MeasureId> own = measures_of(*pane.world().topology, object);
  if (std::ranges::count(own, Quantity::x, &MeasureId::quantity) == 0) object = whole_world;
  Series widest;
  double widest_span = 0;
  for (const Quantity axis : {Quantity::x, Quantity::z, Quantity::height}) {
    Series series = recent_series(pane, {object, axis});
    if (series.empty()) continue;
    const auto [low, high] = std::ranges::minmax(series, {}, &Sample::value);
    // A wide swing rises nearly as far as it travels, but twice in each period.
    const double span = (high.value - low.value) * (axis == Quantity::height ? 0.5 : 1);
    if (span <= widest_span) continue;
    widest_span = span;
    widest = std::move(series);
  }
  return widest;
}

inline std::optional<Period> period_of_motion(const Pane& pane, Index object) {
  return estimate_period(main_motion(pane, object));
}

// How a plot's first measure repeats. A pendulum's tension does so twice in each swing, and then
// `period` is still the swing's, so that the window shows one period for one motion.
struct Repetition {
  Period period;
  int times = 1;  // in that period
};

inline std::optional<Repetition> repetition_of(const Pane& pane, const PlotSpec& plot) {
  const Topology& topology = *pane.world().topology;
  const MeasureId first = find_measure(topology, plot.measures.front());
  const std::optional<Period> own = period_of(pane, first);
  if (!own) return std::nullopt;

  // A ripple is not seen beside a far greater swing of another curve on its chart.
  const auto swing = [&](MeasureId id) {
    return statistic_of(recent_series(pane, id), SeriesStatistic::amplitude);
  };
  for (const std::string& path : plot.measures) {
    const MeasureId other = find_measure(topology, path);
    const bool same_chart = measure_unit(topology, other) == measure_unit(topology, first);
    if (same_chart && swing(first) < 0.01 * swing(other)) return std::nullopt;
  }

  // The motion takes longer to show its period than a measure that repeats within it.
  constexpr int max_times = 4;
  const Series positions = main_motion(pane, first.object);
  const std::optional<Period> motion = estimate_period(positions);
  const bool moves = statistic_of(positions, SeriesStatistic::amplitude) > 1e-4;
  if (!motion && moves && own->cycles <= max_times) return std::nullopt;
  const double ratio = motion ? motion->seconds / own->seconds : 0;
  const double times = std::round(ratio);
  if (!motion || times > max_times || std::abs(ratio - times) > 0.03 * times)
    return Repetition{*own};
  return Repetition{*motion, static_cast<int>(times)};
}

}  // namespace taut::app
