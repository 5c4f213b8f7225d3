#include "app/model/instruments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/model/numbers.hpp"
#include "io/errors.hpp"
#include "physics/queries.hpp"
#include "scene/objects/skeleton.hpp"

namespace taut::app {
namespace {

std::string path_of(const Session& session, MeasureId measure) {
  return measure_path(*session.shown().world().topology, measure);
}

void store(Session& session, std::vector<PlotSpec> plots) {
  std::erase_if(plots, [](const PlotSpec& plot) { return plot.measures.empty(); });
  session.comparison.set_plots(plots);
}

// What theory predicts is about a plot's first measure, and goes with it.
bool take_off(PlotSpec& plot, const std::string& path) {
  if (!plot.measures.empty() && plot.measures.front() == path) plot.theory.clear();
  return std::erase(plot.measures, path) > 0;
}

Series recent_series(const Pane& pane, MeasureId measure) {
  constexpr double span = 120;  // s
  const double now = pane.sandbox().time();
  return pane.history().series(measure, now - span, now);
}

std::string quantity_text(double number, std::string_view unit) {
  return with_unit(number_text(std::abs(number) < 1e-9 ? 0 : number), unit);
}

std::string vector_text(const Vec3& vector, std::string_view unit) {
  const auto part = [](double x) { return std::round(x * 1000) / 1000 + 0.0; };
  return fmt::format("{:.3f}, {:.3f}, {:.3f} {}", part(vector.x), part(vector.y), part(vector.z),
                     unit);
}

// Scene files number particles and links within their object.
std::string part_title(const Object& object, std::string_view kind, const std::vector<Index>& parts,
                       Index part) {
  return fmt::format("{}, {} {}", object.name, kind,
                     std::ranges::find(parts, part) - parts.begin());
}

Readout read_link(const World& world, Index index) {
  const Topology& topology = *world.topology;
  const Link& link = topology.links[index];
  const Object& object = topology.objects[topology.particles[link.a].object];
  const double stiffness = topology.materials[link.material].stiffness;
  const double tension = index < world.state.tension.size() ? world.state.tension[index] : 0;
  return {part_title(object, "link", object.links, index),
          {{"Tension", quantity_text(tension, "N")},
           {"Strain", percent_text(link_strain(world.state, link))},
           {"Length", quantity_text(link_length(world.state, link), "m")},
           {link.one_sided() ? "Limit" : "Rest length", quantity_text(link.rest_length(), "m")},
           {"Stiffness", std::isinf(stiffness) ? "rigid" : quantity_text(stiffness, "N/m")}}};
}

Readout read_particle(const World& world, Index index) {
  const Particle& particle = world.topology->particles[index];
  const Object& object = world.topology->objects[particle.object];
  const Vec3& velocity = world.state.velocity[index];
  return {
      part_title(object, particle.pinned ? "pinned particle" : "particle", object.particles, index),
      {{"Mass", quantity_text(particle.mass, "kg")},
       {"Position", vector_text(world.state.position[index], "m")},
       {"Velocity", vector_text(velocity, "m/s")},
       {"Speed", quantity_text(length(velocity), "m/s")}}};
}

std::string body_title(const Topology& topology, Index index) {
  const Object& object = topology.objects[topology.bodies[index].object];
  if (object.figure == Figure::plain) {
    return topology.bodies[index].fixed ? object.name + ", fixed" : object.name;
  }
  const auto place = std::ranges::find(object.bodies, index) - object.bodies.begin();
  if (object.figure == Figure::ragdoll) {
    const Bone& bone = skeleton().at(place);
    // A bone goes by the key of its muscle. The pelvis hangs from nothing, and has none.
    std::string name(bone.parent == no_index ? "pelvis"
                                             : bone.muscle.substr(bone.muscle.find('.') + 1));
    std::ranges::replace(name, '_', ' ');
    return fmt::format("{}, {}", object.name, name);
  }
  return fmt::format("{}, {}", object.name,
                     place == 0 ? "chassis" : (place <= 2 ? "front wheel" : "rear wheel"));
}

Readout read_body(const World& world, Index index) {
  const Body& body = world.topology->bodies[index];
  const BodyState& state = world.state.bodies[index];
  return {
      body_title(*world.topology, index),
      {{"Mass", quantity_text(body.mass, "kg")},
       {"Inertia", fmt::format("{} · {} · {} kg·m²", number_text(body.inertia.x, 3),
                               number_text(body.inertia.y, 3), number_text(body.inertia.z, 3))},
       {"Position", vector_text(state.position, "m")},
       {"Velocity", vector_text(state.velocity, "m/s")},
       {"Spin", vector_text(state.spin, "rad/s")},
       {"Speed", state.asleep && !body.fixed ? "asleep"
                                             : fmt::format("{:.3f} m/s", length(state.velocity))}}};
}

}  // namespace

void toggle_measure(Session& session, std::size_t plot, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  if (plot == plots.size()) plots.emplace_back();
  const std::string path = path_of(session, measure);
  if (!take_off(plots.at(plot), path)) plots[plot].measures.push_back(path);
  store(session, std::move(plots));
}

void show_only_measure(Session& session, std::size_t plot, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  const std::string path = path_of(session, measure);
  if (plots.at(plot).measures.front() != path) plots[plot].theory.clear();
  plots[plot].measures = {path};
  store(session, std::move(plots));
}

void remove_plot(Session& session, std::size_t plot) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  plots.at(plot).measures.clear();
  store(session, std::move(plots));
}

bool is_plotted(const Session& session, MeasureId measure) {
  const std::string path = path_of(session, measure);
  return std::ranges::any_of(session.comparison.plots(), [&](const PlotSpec& plot) {
    return std::ranges::find(plot.measures, path) != plot.measures.end();
  });
}

void toggle_plot_of(Session& session, MeasureId measure) {
  std::vector<PlotSpec> plots = session.comparison.plots();
  if (is_plotted(session, measure)) {
    for (PlotSpec& plot : plots) take_off(plot, path_of(session, measure));
    store(session, std::move(plots));
  } else if (plots.size() < max_plots) {
    toggle_measure(session, plots.size(), measure);
  } else {
    throw InputError(fmt::format(
        "There is room for {} plots. Close one, or add this to a plot's measures.", max_plots));
  }
}

void add_plot(Session& session) {
  const Topology& topology = *session.shown().world().topology;
  std::vector<MeasureId> choices = measures_of(topology, whole_world);
  if (session.selected_object() != nullptr) {
    const std::vector<MeasureId> own = measures_of(topology, session.annotations.selected.object);
    choices.insert(choices.begin(), own.begin(), own.end());
  }
  const auto rank = [&](MeasureId id) {
    const bool telling = id.quantity == Quantity::energy || id.quantity == Quantity::stretch;
    return is_plotted(session, id) ? 2 : (telling ? 0 : 1);
  };
  const auto best = std::ranges::min_element(choices, {}, rank);
  if (best != choices.end() && rank(*best) < 2) toggle_plot_of(session, *best);
}

std::optional<Period> period_of(const Pane& pane, MeasureId measure) {
  return estimate_period(recent_series(pane, measure));
}

std::optional<Period> period_of_motion(const Pane& pane, Index object) {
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
  return estimate_period(widest);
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

Readout read_out(const World& world, const Focus& focus) {
  if (focus.body < world.topology->bodies.size()) return read_body(world, focus.body);
  if (focus.link < world.topology->links.size()) return read_link(world, focus.link);
  if (focus.particle < world.topology->particles.size())
    return read_particle(world, focus.particle);
  return {};
}

Focus focus_of(const Pick& picked) {
  if (picked.part == Pick::Part::body) return {.object = picked.object, .body = picked.grip.body};
  if (picked.part == Pick::Part::link) return {.object = picked.object, .link = picked.link};
  return {.object = picked.object, .particle = picked.particle};
}

Index trail_of(const Focus& focus) {
  return focus.body != no_index ? Trails::of_body(focus.body) : focus.particle;
}

void toggle_trail(Session& session) {
  const Index particle = trail_of(session.annotations.selected);
  if (particle == no_index) {
    session.notices.tell("Click a particle or a body first: the trail follows the selected one.");
    return;
  }
  const bool shown = session.shown().trails().follows(particle);
  session.comparison.set_trail(particle, !shown, session.shown_index());
}

}  // namespace taut::app
