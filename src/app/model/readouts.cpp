#include "app/model/readouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/json.hpp"
#include "io/text.hpp"
#include "physics/queries.hpp"

namespace taut::app {
namespace {

// The fraction of a slider that maps to finite values, if the rest is a "rigid" or "auto" stop.
constexpr double finite_fraction = 0.94;

// Commas group thousands if exactly three digits follow each; otherwise one is a decimal point.
std::optional<double> parse_decimal(std::string text) {
  const std::size_t first = text.find(',');
  if (first == std::string::npos) return parse_number(text);
  const std::size_t end = std::min(text.find('.'), text.size());
  bool groups = first > 0 && first < end && !text.starts_with('0') && !text.starts_with("-0");
  for (std::size_t i = first; groups && i < end; i += 4) groups = text[i] == ',' && i + 4 <= end;
  if (groups) {
    std::erase(text, ',');
  } else {
    text[first] = '.';
  }
  return parse_number(text);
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
       {"Speed", world.state.is_asleep(particle.object) ? "asleep"
                                                        : quantity_text(length(velocity), "m/s")}}};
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

SliderScale::SliderScale(const Setting& setting)
    : range_{std::max(setting.slider.low, setting.valid.low),
             std::min(setting.slider.high, setting.valid.high)},
      log_min_(range_.low > 0 ? range_.low : range_.high * 1e-4),
      logarithmic_(setting.logarithmic || setting.kind == Kind::stiffness),
      integer_(setting.kind == Kind::integer),
      top_stop_(setting.may_be_auto ? "auto" : "") {
  if (setting.kind == Kind::stiffness) top_stop_ = "rigid";
}

double SliderScale::position(double value) const {
  if (!top_stop_.empty() && std::isinf(value)) return 1;
  const double fraction = logarithmic_ ? std::log(std::max(value, log_min_) / log_min_) /
                                             std::log(range_.high / log_min_)
                                       : (value - range_.low) / (range_.high - range_.low);
  return std::clamp(fraction, 0.0, 1.0) * (top_stop_.empty() ? 1 : finite_fraction);
}

Value SliderScale::value(double t) const {
  if (!top_stop_.empty() && t > (1 + finite_fraction) / 2) return std::string(top_stop_);
  const double fraction = t / (top_stop_.empty() ? 1 : finite_fraction);
  if (fraction <= 0) return range_.low;
  if (fraction >= 1) return range_.high;
  const double span = range_.high - range_.low;
  const double exact = logarithmic_ ? log_min_ * std::pow(range_.high / log_min_, fraction)
                                    : range_.low + fraction * span;
  const int exponent = integer_ ? 0 : decimal_exponent(logarithmic_ ? exact / 10 : span / 100);
  return std::clamp(round_to_exponent(exact, exponent), range_.low, range_.high);
}

std::string number_text(double number, int digits) {
  if (!std::isfinite(number)) return "–";
  const double size = std::abs(number);
  if (size < 999.5 || size >= 1e9) return fmt::format("{:.{}g}", number + 0, digits);
  std::string text = fmt::format("{:.0f}", size);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return fmt::format("{}{}", number < 0 ? "-" : "", text);
}

std::string value_text(const Value& value, std::string_view unit) {
  if (value.is_number()) return with_unit(number_text(value.number()), unit);
  if (value.is_bool()) return value.boolean() ? "on" : "off";
  if (value.is_null()) return "not set";
  return value.is_string() ? value.string() : to_json(value);
}

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string key_label(std::string_view key) {
  std::string label(key);
  std::ranges::replace(label, '_', ' ');
  return capitalised(label);
}

std::string setting_label(const Setting& setting) {
  if (!setting.label.empty()) return std::string(setting.label);
  return key_label(setting.key.substr(setting.key.find('.') + 1));
}

Value parse_typed_value(std::string_view text, std::string_view unit) {
  std::string stripped(text);
  std::erase(stripped, ' ');
  if (!unit.empty() && stripped.ends_with(unit)) stripped.resize(stripped.size() - unit.size());
  if (stripped.empty()) return {};
  if (const std::optional<double> number = parse_decimal(stripped)) return *number;
  if (const std::size_t slash = stripped.find('/'); slash != std::string::npos) {
    const std::optional<double> numerator = parse_decimal(stripped.substr(0, slash));
    const std::optional<double> denominator = parse_decimal(stripped.substr(slash + 1));
    if (numerator && denominator && *denominator != 0) return *numerator / *denominator;
  }
  return equal_ignoring_case(stripped, "rigid") ? "rigid" : std::string(text);
}

std::string period_text(const Period& period, bool in_full) {
  std::string seconds = with_unit(number_text(period.seconds), "s");
  if (!in_full) return seconds;
  return fmt::format("{} ({} Hz), the mean of {} {}", seconds, number_text(1 / period.seconds),
                     period.cycles, period.cycles == 1 ? "cycle" : "cycles");
}

std::string repetition_text(const Period& period, int times) {
  const std::string often = times == 2 ? "twice" : fmt::format("{} times", times);
  return fmt::format("{} every {}", times == 1 ? "repeats" : often, period_text(period, false));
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

}  // namespace taut::app
