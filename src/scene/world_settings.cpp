#include "scene/build.hpp"
#include "scene/scene.hpp"
#include "scene/solver_kinds.hpp"

namespace taut {
namespace {

std::vector<Value> solver_keys() {
  return write_items(solver_kinds, [](const SolverKind& kind) { return std::string(kind.key); });
}

std::vector<Setting> declare_world_settings(const WorldSettings& defaults) {
  return {
      numeric_setting(
          "gravity", to_value(defaults.gravity), vector_in(-1e6, 1e6, "m/s²"),
          linear_slider(-30, 30),
          "The acceleration of free fall: 9.81 on Earth, 3.71 on Mars, 1.62 on the Moon."),
      choice_setting("solver", solver_keys(),
                     "How particles are advanced: by constraints (xpbd, verlet, verlet-fast) or by "
                     "spring forces (symplectic, euler, rk4)."),
      // In the order of the Backend enumeration.
      choice_setting("backend", {"cpu", "gpu"},
                     "Where xpbd advances cloth, balloons, solids and water: on the processor, or "
                     "on the graphics card, which is for large scenes and needs OpenGL 4.3."),
      {.key = "substeps",
       .kind = Kind::integer,
       .unset = "auto, but 20 under another solver than xpbd, or if iterations is given",
       .valid = {.low = 1, .high = 10'000},
       .slider = {.low = 1, .high = 200},
       .logarithmic = true,
       .may_be_auto = true,
       .help = "Substeps in a step. Doubling them quarters the stretch of rigid cloth. With auto, "
               "xpbd does the work that keeps its error within the accuracy."},
      numeric_setting(
          "accuracy", defaults.accuracy, number_in(1e-3, 1e3), log_slider(0.1, 100),
          "Scales the error that automatic substeps allow; more is faster. At 1, a rigid link "
          "stretches by 0.2%, or briefly by 5%, and an extension or a pressure is right to 1%."),
      numeric_setting(
          "iterations", defaults.iterations, integer_in(1, 10'000), log_slider(1, 100),
          "Solver iterations in each substep. Doubling them halves the stretch of rigid cloth."),
      numeric_setting("tolerance", defaults.tolerance, number_in(0, 1), linear_slider(0, 0.05),
                      "The iterations stop early once no link's strain is above this: 0.01 is 1%. "
                      "With 0, all are made. At a given number of substeps, a sheet's worst links "
                      "get extra iterations toward it."),
      // In the order of the FloorFriction enumeration.
      choice_setting("floor_friction", {"coulomb", "classic"},
                     "How planes, terrain and bounds slow particles under the Verlet solvers: by "
                     "Coulomb's law, or by taking 0.4 of the sliding speed in each substep."),
      numeric_setting("timestep", defaults.timestep, number_in(1e-6, 1, "s"),
                      log_slider(0.001, 0.1),
                      "The length of one step. It never depends on the frame rate."),
      numeric_setting(
          "damping", defaults.damping, number_in(0, 1e6, "1/s"), linear_slider(0, 5),
          "Slows everything: each substep of length h scales velocities by exp(-damping·h)."),
      numeric_setting(
          "wind", to_value(defaults.wind), vector_in(-1e4, 1e4, "m/s"), linear_slider(-25, 25),
          "The mean velocity of the air. It pushes whatever has drag: 5 is a breeze, 20 a gale."),
      numeric_setting(
          "gusts", defaults.gusts, number_in(0, 2), linear_slider(0, 0.6),
          "The standard deviation of the wind's speed, over its mean: 0.1 at sea, 0.3 in a town."),
      numeric_setting("air_density", defaults.air_density, number_in(0, 1e5, "kg/m³"),
                      linear_slider(0, 3),
                      "Drag and buoyancy are proportional to it, and 0 turns both off."),
      numeric_setting("air_pressure", defaults.air_pressure, number_in(0, 1e9, "Pa"),
                      linear_slider(0, 200'000),
                      "The pressure outside balloons. Lower it while they run, and they swell."),
      {.key = "bounds",
       .kind = Kind::bounds,
       .unit = "m",
       .unset = "no walls",
       .help = "The lowest and highest corners of a box whose walls keep everything inside."},
      numeric_setting("bounds_friction", defaults.bounds_material.friction, number_in(0, 100),
                      linear_slider(0, 2), "The walls' coefficient of friction."),
      numeric_setting("bounds_static_friction", Unset{"the same as bounds_friction"},
                      number_in(0, 100), linear_slider(0, 2),
                      "The walls' coefficient of friction until a thing slides on them."),
      numeric_setting("bounds_rolling_resistance", 0, number_in(0, 10), linear_slider(0, 0.3),
                      "The walls' coefficient of rolling resistance."),
      numeric_setting(
          "bounds_restitution", defaults.bounds_material.restitution, number_in(0, 1),
          linear_slider(0, 1),
          "The walls' coefficient of restitution: the fraction of speed a bounce keeps."),
      flag_setting(
          "sleep", true,
          "Whether what is at rest stops being simulated until it is disturbed. Ropes, cloth and "
          "balloons sleep only under the xpbd solver."),
  };
}

}  // namespace

std::span<const Setting> world_settings() {
  static const std::vector<Setting> settings = all_live(declare_world_settings({}));
  return settings;
}

Value substeps_of(const Settings& world) {
  const Value& given = world.value("substeps");
  if (given.is_number()) return given;
  const bool automatic = world.text("solver") == "xpbd" &&
                         (!given.is_null() || world.given().member("iterations").is_null());
  return automatic ? Value("auto") : Value(default_substeps);
}

WorldSettings build_world_settings(const Settings& world) {
  WorldSettings settings{.gravity = world.vector("gravity"),
                         .timestep = world.number("timestep"),
                         .accuracy = world.number("accuracy"),
                         .iterations = world.integer("iterations"),
                         .solver = static_cast<Method>(world.choice("solver")),
                         .backend = static_cast<Backend>(world.choice("backend")),
                         .damping = world.number("damping"),
                         .air_pressure = world.number("air_pressure"),
                         .air_density = world.number("air_density"),
                         .wind = world.vector("wind"),
                         .gusts = world.number("gusts"),
                         .sleep = world.flag("sleep"),
                         .bounds_material = {.friction = world.number("bounds_friction"),
                                             .restitution = world.number("bounds_restitution")}};
  if (const Value substeps = substeps_of(world); substeps.is_number())
    settings.substeps = static_cast<int>(substeps.number());
  if (world.has("bounds_static_friction"))
    settings.bounds_material.static_friction = world.number("bounds_static_friction");
  settings.bounds_material.rolling_resistance = world.number("bounds_rolling_resistance");
  settings.tolerance = world.number("tolerance");
  settings.floor_friction = static_cast<FloorFriction>(world.choice("floor_friction"));
  if (world.has("bounds")) {
    const Value::List& corners = world.value("bounds").list();
    settings.bounds = Aabb{.low = to_vector(corners[0]), .high = to_vector(corners[1])};
  }
  return settings;
}

}  // namespace taut
