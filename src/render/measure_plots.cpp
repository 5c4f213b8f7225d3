#include "render/measure_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "lab/formula.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

// The unit that a measure reads best in.
struct DisplayUnit {
  std::string unit;
  double factor = 1;  // from SI
};

DisplayUnit display_unit_of(Quantity quantity, std::string_view unit) {
  if (quantity == Quantity::step_time) return {"ms", 1000};
  return unit.empty() ? DisplayUnit{"%", 100} : DisplayUnit{std::string(unit), 1};
}

DisplayUnit display_unit_of(const Topology& topology, MeasureId id) {
  return display_unit_of(id.quantity, measure_unit(topology, id));
}

std::optional<MeasureId> measure_if_known(const Topology& topology, std::string_view path) {
  try {
    return find_measure(topology, path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Curve curve_of(const Pane& pane, MeasureId id, std::optional<MeasureId> against, Range seconds) {
  const Topology& topology = *pane.world().topology;
  const DisplayUnit display = display_unit_of(topology, id);
  if (against) seconds.high = std::min(seconds.high, pane.sandbox().time());
  const Series series = pane.history().series(id, seconds.low, seconds.high);
  Curve curve{.unit = display.unit};
  curve.points.reserve(series.size());
  if (!against) {
    for (const auto& [time, value] : series)
      curve.points.emplace_back(time, value * display.factor);
    return curve;
  }
  // Two objects' histories may have been decimated differently.
  const Series xs = pane.history().series(*against, seconds.low, seconds.high);
  const double x_factor = display_unit_of(topology, *against).factor;
  auto x = xs.begin();
  for (const auto& [time, value] : series) {
    while (x != xs.end() && x->time < time) ++x;
    if (x != xs.end() && x->time == time)
      curve.points.emplace_back(x->value * x_factor, value * display.factor);
  }
  return curve;
}

// One line for each theory, or one for each pane where their settings give different values.
std::vector<TheoryLine> theory_lines(const Comparison& comparison, const PlotSpec& spec,
                                     double factor) {
  std::vector<TheoryLine> lines;
  for (const auto& [label, formula] : spec.theory) {
    std::vector<double> values;
    for (const Pane& pane : comparison.panes())
      values.push_back(factor * evaluate_formula(formula, pane.scene()));
    const bool shared = std::ranges::count(values, values.front()) == std::ssize(values);
    for (std::size_t i = 0; i < (shared ? 1 : values.size()); ++i) {
      if (!std::isfinite(values[i])) continue;
      const char* joint = label.empty() ? "" : " · ";
      lines.push_back({shared ? label : label + joint + comparison.label(i), values[i]});
    }
  }
  return lines;
}

std::string setting_text(const Value& value) {
  return value.is_string() ? value.string() : to_json(value);
}

// Numbers go on a scale, and anything else in the order given.
void set_sweep_axis(Plot& plot, const Sweep& sweep) {
  const auto& [path, values] = sweep.variations().front();
  plot.x_label = path;
  plot.x_unit = setting_at(sweep.scene(), path).unit;
  if (!std::ranges::all_of(values, &Value::is_number)) {
    for (const Value& value : values) plot.x_names.push_back(setting_text(value));
    return;
  }
  const auto [low, high] = std::ranges::minmax(values, {}, &Value::number);
  const double pad = (high.number() - low.number()) / 40;
  plot.x_range = Range{low.number() - pad, high.number() + pad};
}

// Adds a curve like `model` for each combination of the variations after the first.
void add_sweep_curves(Plot& plot, const Sweep& sweep, std::span<const SweepRow> rows,
                      const Curve& model, const std::function<double(const SweepRow&)>& value_of) {
  const std::size_t count = sweep.size() / sweep.variations().front().values.size();
  for (std::size_t first = 0; first < std::min(count, rows.size()); ++first) {
    Curve curve = model;
    for (const auto& [path, value] : std::span(rows[first].changes).subspan(1))
      curve.label += fmt::format(" · {} = {}", path, setting_text(value));
    for (std::size_t i = first; i < rows.size(); i += count) {
      const double x = plot.x_names.empty() ? rows[i].changes.front().value.number()
                                            : static_cast<double>(curve.points.size());
      curve.points.emplace_back(x, value_of(rows[i]));
    }
    std::ranges::sort(curve.points, {}, [](const Vec2& point) { return point.x; });
    plot.curves.push_back(std::move(curve));
  }
}

DisplayUnit display_unit_of(const Sweep::Column& column) {
  if (column.statistic == SeriesStatistic::period) return {"s", 1};
  return display_unit_of(column.id.quantity, column.unit);
}

}  // namespace

Plot make_plot(const Comparison& comparison, const PlotSpec& spec, Range seconds) {
  const Topology& topology = *comparison.pane(0).world().topology;
  Plot plot{.theme = read_view(comparison.scene().view).theme};
  const std::optional<MeasureId> against =
      spec.against.empty() ? std::nullopt : measure_if_known(topology, spec.against);
  if (against) {
    plot.parametric = true;
    plot.x_label = measure_name(topology, *against);
    plot.x_unit = display_unit_of(topology, *against).unit;
  } else if (comparison.steps() < comparison.latest().steps) {
    plot.now = comparison.time();
  }

  for (const std::string& path : spec.measures) {
    const std::optional<MeasureId> id = measure_if_known(topology, path);
    if (!id) continue;
    if (path == spec.measures.front())
      plot.theory = theory_lines(comparison, spec, display_unit_of(topology, *id).factor);
    const std::string name = measure_name(topology, *id);
    const bool titled = comparison.size() > 1 && spec.measures.size() == 1;
    if (titled) plot.title = name;
    for (std::size_t i = 0; i < comparison.size(); ++i) {
      Curve& curve = plot.curves.emplace_back(curve_of(comparison.pane(i), *id, against, seconds));
      curve.label = titled ? comparison.label(i) : name;
      if (!titled && comparison.size() > 1) curve.label += " · " + comparison.label(i);
    }
  }
  return plot;
}

Plot make_plot(const Sweep& sweep, std::span<const SweepRow> rows,
               std::span<const PlotSpec::Theory> theory) {
  Plot plot{.theme = read_view(sweep.scene().view).theme};
  set_sweep_axis(plot, sweep);
  for (std::size_t i = 0; i < sweep.columns().size(); ++i) {
    const DisplayUnit display = display_unit_of(sweep.columns()[i]);
    const Curve model{.label = sweep.columns()[i].name, .unit = display.unit, .marked = true};
    add_sweep_curves(plot, sweep, rows, model, [&](const SweepRow& row) {
      return row.values.empty() ? std::nan("") : display.factor * row.values[i];
    });
  }
  const DisplayUnit display = display_unit_of(sweep.columns().front());
  for (const PlotSpec::Theory& line : theory) {
    add_sweep_curves(plot, sweep, rows, {line.label, display.unit}, [&](const SweepRow& row) {
      if (row.values.empty()) return std::nan("");  // its settings may not even be valid
      return display.factor * evaluate_formula(line.value, sweep.scene_of(row));
    });
  }
  return plot;
}

}  // namespace taut
