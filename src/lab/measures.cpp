#include "lab/measures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "physics/queries.hpp"
#include "scene/checks.hpp"

namespace taut {

namespace {

constexpr auto declarations = [] {
  using enum Quantity;
  return std::array<Measure, quantity_count>{{
      {energy, "energy", "Total energy", "J", Needs::mass,
       "Kinetic, gravitational, elastic and gas energy together. Wind, drag and buoyancy change "
       "it."},
      {kinetic, "kinetic", "Kinetic energy", "J", Needs::mass,
       "The sum of m·v²/2, and of the bodies' ω·I·ω/2."},
      {rotational, "rotational", "Rotational energy", "J", Needs::bodies,
       "The part of the kinetic energy that is in the bodies' rotation."},
      {gravitational, "gravitational", "Gravitational energy", "J", Needs::mass,
       "The sum of m·g·height, zero at the origin."},
      {elastic, "elastic", "Elastic energy", "J", Needs::springs,
       "The sum of k·extension²/2 over links and the springs of joints, and the energy of bending "
       "and of solids, rods and water. "
       "A rigid link holds none, nor does the stretch that the solver's error adds."},
      {gas, "gas", "Gas energy", "J", Needs::gas,
       "The work done in compressing the gas. Only its changes have a meaning."},
      {momentum, "momentum", "Momentum", "kg·m/s", Needs::mass, "The magnitude of the sum of m·v."},
      {momentum_x, "momentum_x", "Momentum along x", "kg·m/s", Needs::mass,
       "The x component of the sum of m·v."},
      {momentum_y, "momentum_y", "Momentum along y", "kg·m/s", Needs::mass,
       "The y component of the sum of m·v."},
      {momentum_z, "momentum_z", "Momentum along z", "kg·m/s", Needs::mass,
       "The z component of the sum of m·v."},
      {angular_momentum, "angular_momentum", "Angular momentum", "kg·m²/s", Needs::mass,
       "The magnitude of the sum of r × m·v and I·ω, about the centre of mass."},
      {angular_momentum_x, "angular_momentum_x", "Angular momentum about x", "kg·m²/s", Needs::mass,
       "Its component about the world's x axis."},
      {angular_momentum_y, "angular_momentum_y", "Angular momentum about y", "kg·m²/s", Needs::mass,
       "Its component about the world's y axis."},
      {angular_momentum_z, "angular_momentum_z", "Angular momentum about z", "kg·m²/s", Needs::mass,
       "Its component about the world's z axis."},
      {length, "length", "Length", "m", Needs::links, "The sum of the lengths of all links."},
      {stretch, "stretch", "Mean stretch", "", Needs::links,
       "The mean over the links of extension over rest length. A compressed link counts as 0."},
      {worst_stretch, "worst_stretch", "Worst stretch", "", Needs::links,
       "Extension over rest length of the most stretched link."},
      {tension, "tension", "Largest tension", "N", Needs::links,
       "The tension in the most loaded link, as a mean over the last step. It has no value while "
       "rigid links cannot fit."},
      {force, "force", "Joint force", "N", Needs::joints,
       "The force in the most loaded joint or attachment, as a mean over the last step."},
      {volume, "volume", "Volume", "m³", Needs::closed_surface,
       "The volume inside a closed surface, or that of the water that has been poured."},
      {area, "area", "Area", "m²", Needs::surface,
       "The area inside a ring, or that of an object's triangles."},
      {pressure, "pressure", "Pressure", "Pa", Needs::fluid,
       "The gas's gauge pressure: that above the outside. In a ring it is in N/m. Of water, the "
       "greatest."},
      {height, "height", "Height", "m", Needs::mass, "The y of the centre of mass."},
      {x, "x", "Position along x", "m", Needs::mass, "The x of the centre of mass."},
      {z, "z", "Position along z", "m", Needs::mass, "The z of the centre of mass."},
      {speed, "speed", "Speed", "m/s", Needs::mass,
       "The present speed of a body's centre of mass. Of several bodies or particles, the "
       "fastest."},
      {angular_speed, "spin", "Angular speed", "rad/s", Needs::bodies,
       "The magnitude of the angular velocity of the body that rotates fastest."},
      {angular_velocity_x, "spin_x", "Angular velocity x", "rad/s", Needs::local_axes,
       "The angular velocity of the object's first body about its local x axis."},
      {angular_velocity_y, "spin_y", "Angular velocity y", "rad/s", Needs::local_axes,
       "The angular velocity of the object's first body about its local y axis."},
      {angular_velocity_z, "spin_z", "Angular velocity z", "rad/s", Needs::local_axes,
       "The angular velocity of the object's first body about its local z axis."},
      {velocity_x, "velocity_x", "Velocity along x", "m/s", Needs::mass,
       "The x component of the velocity of the centre of mass."},
      {velocity_y, "velocity_y", "Velocity along y", "m/s", Needs::mass,
       "The y component of the velocity of the centre of mass."},
      {velocity_z, "velocity_z", "Velocity along z", "m/s", Needs::mass,
       "The z component of the velocity of the centre of mass."},
      {acceleration_x, "acceleration_x", "Acceleration along x", "m/s²", Needs::mass,
       "The x component of the acceleration of the centre of mass, as a mean over the last step."},
      {acceleration_y, "acceleration_y", "Acceleration along y", "m/s²", Needs::mass,
       "The y component of the acceleration of the centre of mass, as a mean over the last step."},
      {acceleration_z, "acceleration_z", "Acceleration along z", "m/s²", Needs::mass,
       "The z component of the acceleration of the centre of mass, as a mean over the last step."},
      {angle, "angle", "Angle", "°", Needs::direction,
       "Anticlockwise about z, from −180 to 180: a body's rotation, or the direction from a rope's "
       "first particle to its last, with 0 straight down. Of a hinge, how far it has turned about "
       "its own axis, with whole turns."},
      {weight, "weight", "Weight", "N", Needs::object, "m·g."},
      {normal_force, "normal_force", "Normal force", "N", Needs::object,
       "The size of the sum of the normal forces of its contacts, in the last substep or as it "
       "fell asleep."},
      {friction_force, "friction_force", "Friction force", "N", Needs::object,
       "The size of the sum of the friction of its contacts, likewise."},
      {tension_force, "tension_force", "Force of ties", "N", Needs::object,
       "The size of the sum of the forces of the ties and distance joints that hold it."},
      {spring_force, "spring_force", "Force of springs", "N", Needs::object,
       "The size of the sum of the forces of the springs that hold it."},
      {drag_force, "drag_force", "Drag", "N", Needs::object,
       "The force of the air or the pool along the flow, and of the world's damping."},
      {lift_force, "lift_force", "Lift", "N", Needs::object,
       "The size of the sum of buoyancy and the force across the flow."},
      {applied_force, "applied_force", "Applied force", "N", Needs::object,
       "The size of the sum of the applied forces."},
      {net_force, "net_force", "Net force", "N", Needs::object,
       "m·a, as a mean over the last step."},
      {stress, "stress", "Largest stress", "Pa", Needs::matter,
       "The greatest von Mises stress at a node of a solid, or at the surface of a rod."},

      {substeps, "substeps", "Substeps", "a step", Needs::world,
       "The substeps that the next step will take."},
      {iterations, "passes", "Iterations", "a substep", Needs::world,
       "The solver iterations over the links, as a mean over the last step. `tolerance` can make "
       "them fewer than `iterations`."},
      {step_time, "step_time", "Step time", "s", Needs::world,
       "The wall-clock time that the last step took. It differs from run to run."},
  }};
}();

bool has(const Topology& topology, Index index, Needs needs) {
  const Object& object = topology.objects[index];
  // What could be measured before a tear still can.
  const auto torn = [&] { return std::ranges::count(topology.tears, index, &Tear::object) > 0; };
  switch (needs) {
    case Needs::mass:
    case Needs::object:
      return !object.is_spring && (!object.particles.empty() || !object.bodies.empty());
    case Needs::bodies:
    case Needs::local_axes:
      return !object.bodies.empty();
    case Needs::direction:
      return !object.bodies.empty() || hinge_of(topology, object) != no_index ||
             is_rope_like(object) || (object.triangles.empty() && torn());
    case Needs::springs:
      return !object.links.empty() || !object.joints.empty() || object.continuum || torn();
    case Needs::joints:
      return !object.joints.empty() ||
             std::ranges::find(topology.attachments, index, &Attachment::object) !=
                 topology.attachments.end();
    case Needs::links:
      return !object.links.empty() || object.is_spring || torn();
    case Needs::gas:
      return object.chamber != no_index;
    case Needs::fluid:
      return object.chamber != no_index || object.is(Matter::liquid);
    case Needs::matter:
      return object.is(Matter::solid) || object.is(Matter::rod);
    case Needs::closed_surface:
      return has_volume(object) || object.is(Matter::liquid) || object.broken_frame ||
             (!object.triangles.empty() && torn());
    case Needs::surface:
      return object.planar || !object.triangles.empty() || object.broken_frame;
    case Needs::world:
      break;
  }
  return false;
}

bool applies(const Topology& topology, Index object, const Measure& measure) {
  if (object != whole_world) return has(topology, object, measure.needs);
  if (measure.quantity == Quantity::pressure) return false;  // pressures do not add up
  if (measure.needs == Needs::local_axes || measure.needs == Needs::direction ||
      measure.needs == Needs::object)
    return false;
  if (measure.needs == Needs::joints)
    return !topology.joints.empty() || !topology.attachments.empty();
  if (measure.needs == Needs::world || measure.needs == Needs::mass) return true;
  for (Index each = 0; each < topology.objects.size(); ++each) {
    if (has(topology, each, measure.needs)) return true;
  }
  return false;
}

Index find_owner(const Topology& topology, std::string_view name, std::string_view path) {
  if (name == "world") return whole_world;
  if (const auto object = find_object(topology, name)) return *object;
  std::vector<std::string_view> names{"world"};
  for (const Object& object : topology.objects) names.emplace_back(object.name);
  throw InputError(
      fmt::format(R"({}: no object is called "{}"; {})", path, name, suggest(name, names)));
}

}  // namespace

const Measure& measure_of(Quantity quantity) {
  return declarations[static_cast<std::size_t>(quantity)];
}

std::string measures_reference() {
  std::string table = "| measure | unit | meaning |\n| --- | --- | --- |\n";
  for (const Measure& measure : declarations) {
    table += fmt::format("| `{}` | {} | {} |\n", measure.key,
                         measure.unit.empty() ? "ratio" : measure.unit, measure.help);
  }
  return table;
}

bool has_volume(const Object& object) {
  return object.chamber != no_index ? !object.planar : has_closed_surface(object);
}

Index hinge_of(const Topology& topology, const Object& object) {
  const bool is_hinge = object.bodies.empty() && object.joints.size() == 1 &&
                        topology.joints[object.joints.front()].kind == JointKind::hinge;
  return is_hinge ? object.joints.front() : no_index;
}

MeasureId find_measure(const Topology& topology, std::string_view path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) {
    throw InputError(
        fmt::format(R"("{}" is not a measure; write NAME.MEASURE, such as "world.energy")", path));
  }
  const std::string_view name = path.substr(0, dot);
  std::string_view key = path.substr(dot + 1);
  const Index object = find_owner(topology, name, path);
  if (key == "volume" && object != whole_world && topology.objects[object].planar) key = "area";

  std::vector<std::string_view> keys;
  for (const MeasureId id : measures_of(topology, object)) {
    keys.push_back(measure_of(id.quantity).key);
    if (keys.back() == key) return id;
  }
  if (keys.empty()) throw InputError(fmt::format(R"({}: "{}" has nothing to measure)", path, name));
  throw InputError(
      fmt::format(R"({}: "{}" has no measure "{}"; {})", path, name, key, suggest(key, keys)));
}

std::string measure_path(const Topology& topology, MeasureId id) {
  return fmt::format("{}.{}", id.object == whole_world ? "world" : topology.objects[id.object].name,
                     measure_of(id.quantity).key);
}

std::string measure_name(const Topology& topology, MeasureId id) {
  const std::string_view label = measure_of(id.quantity).label;
  if (id.object == whole_world) return std::string(label);
  return fmt::format("{} of {}", label, topology.objects[id.object].name);
}

std::string_view measure_unit(const Topology& topology, MeasureId id) {
  const bool planar = id.object != whole_world && topology.objects[id.object].planar;
  return planar && id.quantity == Quantity::pressure ? "N/m" : measure_of(id.quantity).unit;
}

std::vector<MeasureId> measures_of(const Topology& topology, Index object) {
  std::vector<MeasureId> ids;
  for (const Measure& measure : declarations) {
    if (applies(topology, object, measure)) ids.push_back({object, measure.quantity});
  }
  return ids;
}

std::vector<MeasureId> default_columns(const Topology& topology) {
  std::vector<MeasureId> ids = measures_of(topology, whole_world);
  constexpr std::size_t max_csv_objects = 100;
  const std::size_t count = topology.objects.size() > max_csv_objects ? 0 : topology.objects.size();
  for (Index object = 0; object < count; ++object) {
    const std::vector<MeasureId> own = measures_of(topology, object);
    ids.insert(ids.end(), own.begin(), own.end());
  }
  std::erase_if(ids, [](MeasureId id) { return id.quantity > last_default_column; });
  return ids;
}

}  // namespace taut
