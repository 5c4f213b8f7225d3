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
  velocity_x,
  velocity_y,
  velocity_z,
  acceleration_x,
  acceleration_y,
  acceleration_z,
  angle,
  weight,
  normal_force,
  friction_force,
  tension_force,
  spring_force,
  drag_force,
  lift_force,
  applied_force,
  net_force,
  stress,
  substeps,
  iterations,
  step_time,
};
inline constexpr std::size_t quantity_count = static_cast<std::size_t>(Quantity::step_time) + 1;
// The default CSV columns are fixed, so a new quantity goes after this one.
inline constexpr Quantity last_default_column = Quantity::angular_velocity_z;

// What an object must have for a measure to apply.
enum class Needs : std::uint8_t {
  mass,  // particles or bodies
  bodies,
  local_axes,  // an object of bodies, and not the world
  object,      // of particles or bodies, and not the world
  direction,   // an object of bodies, a hinge or a rope
  links,
  springs,  // links, joints or a continuum
  joints,   // joints or attachments
  gas,
  fluid,   // gas or liquid
  matter,  // a solid or a rod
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

// The object's joint, if it is a hinge and nothing else; or else no_index.
Index hinge_of(const Topology& topology, const Object& object);

// Whether it has particles, links between them, and no surface.
inline bool is_rope_like(const Object& object) {
  return !object.links.empty() && !object.particles.empty() && object.triangles.empty() &&
         !object.planar && !object.is_spring;
}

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

// "Length of rope", or for the world "Length".
std::string measure_name(const Topology& topology, MeasureId id);

// The declared unit, except that the pressure in a planar object is in N/m.
std::string_view measure_unit(const Topology& topology, MeasureId id);

// The measures that apply to an object or to the world: a rope has no volume.
std::vector<MeasureId> measures_of(const Topology& topology, Index object);

// The default CSV columns: the world's measures up to `last_default_column`, then each object's.
// Above 100 objects, the world's only.
std::vector<MeasureId> default_columns(const Topology& topology);

}  // namespace taut
