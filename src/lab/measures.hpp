#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "physics/model/topology.hpp"
#include "scene/scene.hpp"

namespace taut {

enum class Quantity : std::uint8_t {
  energy,
  kinetic,
  rotational,
  gravitational,
  elastic,
  gas,
  momentum,
  momentum_x,
  momentum_y,
  momentum_z,
  angular_momentum,
  angular_momentum_x,
  angular_momentum_y,
  angular_momentum_z,
  length,
  stretch,
  worst_stretch,
  tension,
  force,
  volume,
  area,
  pressure,
  height,
  x,
  z,
  speed,
  angular_speed,
  angular_velocity_x,
  angular_velocity_y,
  angular_velocity_z,
  substeps,
  iterations,
  step_time,
};
inline constexpr std::size_t quantity_count = static_cast<std::size_t>(Quantity::step_time) + 1;

// What an object must have for a measure to apply.
enum class Needs : std::uint8_t {
  mass,  // particles or bodies
  bodies,
  local_axes,  // an object of bodies, and not the world
  links,
  springs,  // links or joints
  joints,   // joints or attachments
  gas,
  closed_surface,
  surface,
  world,
};

// The one declaration of a measure. Paths, plots, CSV columns and sweeps all come from it.
struct Measure {
  Quantity quantity = Quantity::energy;
  std::string_view key;
  std::string_view label;
  std::string_view unit;  // SI; empty for a ratio, which reads best as a percentage
  Needs needs = Needs::mass;
  std::string_view help;
};

const Measure& measure_of(Quantity quantity);

// A Markdown table of them all.
std::string measures_reference();

// Whether the object is a closed surface in space, as a box or a balloon is.
bool has_volume(const Object& object);

// Stands for the world as a whole where an object's index is wanted.
inline constexpr Index whole_world = no_index;

// One measure of one object: what a path such as `rope.length` or `world.energy` names.
struct MeasureId {
  Index object = whole_world;
  Quantity quantity = Quantity::energy;

  bool operator==(const MeasureId&) const = default;
};

// Throws InputError, with a suggestion, for a path that names nothing.
MeasureId find_measure(const Topology& topology, std::string_view path);
std::string measure_path(const Topology& topology, MeasureId id);

// The declared unit, except that the pressure in a planar object is in N/m.
std::string_view measure_unit(const Topology& topology, MeasureId id);

// The measures that apply to an object or to the world: a rope has no volume.
std::vector<MeasureId> measures_of(const Topology& topology, Index object);

// The default CSV columns: all of the world's, then all of each object's, except the step time and
// the counts of substeps and iterations, which describe the solver's work and not the motion. Above
// 100 objects, the world's only.
std::vector<MeasureId> reproducible_measures(const Topology& topology);

// Throws InputError, naming the scene's file, if a plot names an unknown measure.
void check_plots(const Scene& scene, const Topology& topology);

}  // namespace taut
