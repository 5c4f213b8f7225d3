#include "scene/objects/shared_settings.hpp"

#include <fmt/format.h>

#include <array>

#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/object_builder.hpp"

namespace taut {
namespace {

struct Gas {
  std::string_view name;
  double molar_mass;   // g/mol
  double temperature;  // K, unless the scene gives one
};

constexpr double room_temperature = 293.15;
constexpr Gas air{"air", 28.965, room_temperature};
constexpr std::array<Gas, 6> gases = {{air,
                                       {"helium", 4.0026, room_temperature},
                                       {"hydrogen", 2.016, room_temperature},
                                       {"hot-air", air.molar_mass, 373.15},
                                       {"methane", 16.043, room_temperature},
                                       {"carbon-dioxide", 44.01, room_temperature}}};

// Ideal gas law at equal pressure: ρ/ρ_air = (M/M_air)·(T_air/T), where M is the molar mass.
double relative_gas_density(const Settings& settings) {
  const Gas& gas = gases.at(settings.choice("gas"));
  const double temperature =
      settings.has("gas_temperature") ? settings.number("gas_temperature") : gas.temperature;
  return gas.molar_mass / air.molar_mass * (air.temperature / temperature);
}

}  // namespace

Setting point_setting(std::string_view key, const Vec3& default_value, std::string_view help) {
  return numeric_setting(key, to_value(default_value), vector_in(-1e8, 1e8, "m"),
                         linear_slider(-10, 10), help);
}

Setting count_setting(std::string_view key, int default_value, int min_count,
                      std::string_view help) {
  const auto low = static_cast<double>(min_count);
  return numeric_setting(key, default_value, integer_in(low, max_particles), log_slider(low, 200),
                         help);
}

Setting rotation_setting(std::string_view help) {
  return numeric_setting("rotation", to_value(Vec3(0)), any_vector("°"), linear_slider(-180, 180),
                         help);
}

Setting radius_setting(double default_value) {
  return numeric_setting("radius", default_value, number_in(1e-6, 1e6, "m"), log_slider(0.05, 20),
                         "The radius at which the links are at rest.");
}

Setting total_mass_setting(double slider_low, std::string_view help) {
  return as_live(
      numeric_setting("mass", 1, number_in(1e-9, 1e9, "kg"), log_slider(slider_low, 1000), help));
}

Setting velocity_setting(std::string_view help) {
  return as_live(numeric_setting("velocity", to_value(Vec3(0)), vector_in(-1e6, 1e6, "m/s"),
                                 linear_slider(-10, 10), help));
}

Setting friction_setting() {
  return as_live(numeric_setting(
      "friction", ContactMaterial().friction, number_in(0, 100), linear_slider(0, 2),
      "Coulomb friction coefficient. A contact uses the geometric mean of the two."));
}

Setting static_friction_setting() {
  return as_live(numeric_setting(
      "static_friction", Unset{"the same as friction"}, number_in(0, 100), linear_slider(0, 2),
      "The coefficient that holds until it slides; then `friction` takes over. It acts as no less "
      "than that."));
}

Setting rolling_resistance_setting() {
  return as_live(numeric_setting(
      "rolling_resistance", 0, number_in(0, 10), linear_slider(0, 0.3),
      "A torque of this × normal force × radius opposes rolling: 0.01 for a tyre on a road, 0.3 "
      "on sand. A contact uses the larger of the two."));
}

Setting restitution_setting() {
  return as_live(numeric_setting(
      "restitution", ContactMaterial().restitution, number_in(0, 1), linear_slider(0, 1),
      "The fraction of speed that a bounce keeps. A contact uses the larger of the two."));
}

Setting self_collision_setting(std::string_view help) {
  return as_live(flag_setting("self_collision", true, help));
}

Setting spin_setting() {
  Setting setting = as_live(numeric_setting(
      "spin", to_value(Vec3(0)), vector_in(-1e6, 1e6, "rad/s"), linear_slider(-30, 30),
      "Its initial angular velocity, about the world's axes."));
  setting.label = "Angular velocity";
  return setting;
}

Setting fixed_setting() {
  return {.key = "fixed",
          .label = "Static",
          .kind = Kind::flag,
          .default_value = false,
          .live = true,
          .help = "Whether it is static: it stays where it is, whatever hits it."};
}

Setting kinematic_setting() {
  return {.key = "kinematic",
          .kind = Kind::flag,
          .default_value = false,
          .live = true,
          .help = "Whether a program moves it, through the library. Nothing that hits it does."};
}

Vec3 unit_direction(const Settings& settings, std::string_view key) {
  const Vec3 vector = settings.vector(key);
  if (length(vector) < 1e-12) throw setting_error(settings, key, "must not be zero");
  return normalize(vector);
}

ContactMaterial contact_material_of(const Settings& settings) {
  const auto given = [&](std::string_view key) {
    return settings.given().member(key).is_null() ? 0 : settings.number(key);
  };
  return {.friction = settings.number("friction"),
          .restitution = settings.number("restitution"),
          .static_friction = given("static_friction"),
          .rolling_resistance = given("rolling_resistance")};
}

Setting drag_setting() {
  return as_live(numeric_setting("drag", 0, number_in(0, 1000), linear_slider(0, 2),
                                 "Drag coefficient Cd: 0.47 for a ball, 1.05 for a cube, 1.2 for "
                                 "cloth or rope. With 0 it feels no wind."));
}

Setting free_body_setting() {
  Setting setting = as_live(flag_setting(
      "free_body", false,
      "Draw its free-body diagram: each force on it, or on its loads, as a labelled arrow."));
  setting.label = "Free-body diagram";
  return setting;
}

Setting gas_setting() {
  const auto names = write_items(gases, [](const Gas& gas) { return std::string(gas.name); });
  return as_live(
      choice_setting("gas", names, "What fills it. A cubic metre of helium lifts 1.04 kg."));
}

Setting gas_temperature_setting() {
  return as_live(numeric_setting(
      "gas_temperature", Unset{"293.15 K like the air outside, or 373.15 K for hot-air"},
      number_in(1, 1e4, "K"), linear_slider(250, 450),
      "A warmer gas is lighter. It changes the lift, not the pressure."));
}

Setting pressure_setting() {
  return as_live(numeric_setting(
      "pressure", 1000, any_number("Pa"), log_slider(1, 100'000),
      "Gauge pressure: how far the gas is above the air outside, at the initial size."));
}

void fill_with_gas(const Settings& settings, ObjectBuilder& builder) {
  const double pressure = settings.number("pressure");
  if (pressure < -builder.air_pressure()) {
    throw setting_error(settings, "pressure",
                        fmt::format("{} Pa is below a vacuum, as world.air_pressure is {} Pa",
                                    pressure, builder.air_pressure()));
  }
  builder.add_chamber(pressure * builder.volume(), relative_gas_density(settings));
}

}  // namespace taut
