#include "app/model/readouts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/model/numbers.hpp"
#include "physics/queries.hpp"

namespace taut::app {
namespace {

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
  if (object.figure == nullptr) {
    return topology.bodies[index].is_static ? object.name + ", static" : object.name;
  }
  const auto number = std::ranges::find(object.bodies, index) - object.bodies.begin();
  return fmt::format("{}, {}", object.name, object.figure->part_name(number));
}

Readout read_body(const World& world, Index index) {
  const Body& body = world.topology->bodies[index];
  const BodyState& state = world.state.bodies[index];
  return {body_title(*world.topology, index),
          {{"Mass", quantity_text(body.mass, "kg")},
           {"Inertia", fmt::format("{} · {} · {} kg·m²", number_text(body.inertia.x, 3),
                                   number_text(body.inertia.y, 3), number_text(body.inertia.z, 3))},
           {"Position", vector_text(state.position, "m")},
           {"Velocity", vector_text(state.velocity, "m/s")},
           {"Angular velocity", vector_text(state.angular_velocity, "rad/s")},
           {"Speed", state.asleep && !body.is_static
                         ? "asleep"
                         : fmt::format("{:.3f} m/s", length(state.velocity))}}};
}

}  // namespace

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

Readout readout_of(const World& world, const Selection& selection) {
  if (selection.body < world.topology->bodies.size()) return read_body(world, selection.body);
  if (selection.link < world.topology->links.size()) return read_link(world, selection.link);
  if (selection.particle < world.topology->particles.size())
    return read_particle(world, selection.particle);
  return {};
}

Selection selection_of(const Pick& picked) {
  if (picked.part == Pick::Part::body)
    return {.object = picked.object, .body = picked.point_ref.body};
  if (picked.part == Pick::Part::link) return {.object = picked.object, .link = picked.link};
  return {.object = picked.object, .particle = picked.particle};
}

Index trail_of(const Selection& selection) {
  return selection.body != no_index ? Trails::of_body(selection.body) : selection.particle;
}

void toggle_trail(Session& session) {
  const Index particle = trail_of(session.annotations.selected);
  if (particle == no_index) {
    session.notices.show_info(
        "Click a particle or a body first: the trail follows the selected one.");
    return;
  }
  const bool shown = session.active_pane().trails().follows(particle);
  session.comparison.set_trail(particle, !shown, session.active_index());
}

std::vector<Index> search_objects(const Scene& scene, std::string_view query) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  const auto matches = [&](std::string_view text) {
    return query.empty() || !std::ranges::search(text, query, {}, lower, lower).empty();
  };
  std::vector<Index> found;
  for (Index i = 0; i < scene.objects.size(); ++i) {
    if (matches(scene.objects[i].name) || matches(scene.objects[i].type->name)) found.push_back(i);
  }
  return found;
}

}  // namespace taut::app
