#include "scene/build.hpp"
#include "scene/scene.hpp"
#include "scene/solver_kinds.hpp"

namespace taut {
namespace {

std::vector<Value> solver_keys() {
  return write_items(solver_kinds, [](const SolverKind& kind) { return std::string(kind.key); });
}

std::vector<Setting> dynamics_settings(const WorldSettings& defaults) {
  return {
      {.key = "gravity",
       .kind = Kind::vector,
       .unit = "m/s²",
       .default_value = to_value(defaults.gravity),
       .valid = {.low = -1e6, .high = 1e6},
       .slider = {.low = -30, .high = 30},
       .help = "The acceleration of free fall: 9.81 on Earth, 3.71 on Mars, 1.62 on the Moon."},
      choice_setting("solver", solver_keys(),
                     "How particles are advanced: by constraints (xpbd, verlet, verlet-fast) or by "
                     "spring forces (symplectic, euler, rk4)."),
      {.key = "substeps",
       .kind = Kind::integer,
       .unset = "auto, but 20 under another solver than xpbd, or if iterations is given",
       .valid = {.low = 1, .high = 10'000},
       .slider = {.low = 1, .high = 200},
       .logarithmic = true,
       .may_be_auto = true,
       .help = "Substeps in a step. Doubling them quarters the stretch of rigid cloth. With auto, "
               "xpbd does the work that keeps its error within the accuracy."},
      {.key = "accuracy",
       .default_value = defaults.accuracy,
       .valid = {.low = 1e-3, .high = 1e3},
       .slider = {.low = 0.1, .high = 100},
       .logarithmic = true,
       .help =
           "Scales the error that automatic substeps allow; more is faster. At 1, a rigid link "
           "stretches by 0.2%, or briefly by 5%, and an extension or a pressure is right to 1%."},
      {.key = "iterations",
       .kind = Kind::integer,
       .default_value = defaults.iterations,
       .valid = {.low = 1, .high = 10'000},
       .slider = {.low = 1, .high = 100},
       .logarithmic = true,
       .help = "Solver iterations in each substep. Doubling them halves the stretch of rigid "
               "cloth."},
      {.key = "tolerance",
       .default_value = defaults.tolerance,
       .valid = {.low = 0, .high = 1},
       .slider = {.low = 0, .high = 0.05},
       .help = "The iterations stop early once no link's strain is above this: 0.01 is 1%. With 0, "
               "all are made."},
      // In the order of the FloorFriction enumeration.
      choice_setting("floor_friction", {"coulomb", "classic"},
                     "How planes, terrain and bounds slow particles under the Verlet solvers: by "
                     "Coulomb's law, or by taking 0.4 of the sliding speed in each substep."),
      {.key = "timestep",
       .unit = "s",
       .default_value = defaults.timestep,
       .valid = {.low = 1e-6, .high = 1},
       .slider = {.low = 0.001, .high = 0.1},
       .logarithmic = true,
       .help = "The length of one step. It never depends on the frame rate."},
      {.key = "damping",
       .unit = "1/s",
       .default_value = defaults.damping,
       .valid = {.low = 0, .high = 1e6},
       .slider = {.low = 0, .high = 5},
       .help = "Slows everything: each substep of length h scales velocities by exp(-damping·h)."},
  };
}

std::vector<Setting> environment_settings(const WorldSettings& defaults) {
  return {
      {.key = "wind",
       .kind = Kind::vector,
       .unit = "m/s",
       .default_value = to_value(defaults.wind),
       .valid = {.low = -1e4, .high = 1e4},
       .slider = {.low = -25, .high = 25},
       .help =
           "The mean velocity of the air. It pushes whatever has drag: 5 is a breeze, 20 a gale."},
      {.key = "gusts",
       .default_value = defaults.gusts,
       .valid = {.low = 0, .high = 2},
       .slider = {.low = 0, .high = 0.6},
       .help =
           "The standard deviation of the wind's speed, over its mean: 0.1 at sea, 0.3 in a town."},
      {.key = "air_density",
       .unit = "kg/m³",
       .default_value = defaults.air_density,
       .valid = {.low = 0, .high = 1e5},
       .slider = {.low = 0, .high = 3},
       .help = "Drag and buoyancy are proportional to it, and 0 turns both off."},
      {.key = "air_pressure",
       .unit = "Pa",
       .default_value = defaults.air_pressure,
       .valid = {.low = 0, .high = 1e9},
       .slider = {.low = 0, .high = 200'000},
       .help = "The pressure outside balloons. Lower it while they run, and they swell."},
      {.key = "bounds",
       .kind = Kind::bounds,
       .unit = "m",
       .unset = "no walls",
       .help = "The lowest and highest corners of a box whose walls keep everything inside."},
      {.key = "bounds_friction",
       .default_value = defaults.bounds_material.friction,
       .valid = {.low = 0, .high = 100},
       .slider = {.low = 0, .high = 2},
       .help = "The walls' coefficient of friction."},
      {.key = "bounds_restitution",
       .default_value = defaults.bounds_material.restitution,
       .valid = {.low = 0, .high = 1},
       .slider = {.low = 0, .high = 1},
       .help = "The walls' coefficient of restitution: the fraction of speed a bounce keeps."},
      flag_setting(
          "sleep", true,
          "Whether resting bodies stop being simulated until they are disturbed. Particles "
          "never do."),
  };
}

}  // namespace

std::span<const Setting> world_settings() {
  static const std::vector<Setting> settings =
      all_live(join_settings({dynamics_settings({}), environment_settings({})}));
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
  settings.tolerance = world.number("tolerance");
  settings.floor_friction = static_cast<FloorFriction>(world.choice("floor_friction"));
  if (world.has("bounds")) {
    const Value::List& corners = world.value("bounds").list();
    settings.bounds = Aabb{.low = to_vector(corners[0]), .high = to_vector(corners[1])};
  }
  return settings;
}

}  // namespace taut
