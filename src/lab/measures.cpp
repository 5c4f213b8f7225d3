#include "lab/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "physics/queries.hpp"

namespace taut {

namespace {

using enum Quantity;

constexpr std::array<Measure, quantity_count> declarations{{
    {energy, "energy", "Total energy", "J", Needs::particles,
     "Kinetic, gravitational, elastic and gas energy together."},
    {kinetic, "kinetic", "Kinetic energy", "J", Needs::particles, "The sum of m·v²/2."},
    {gravitational, "gravitational", "Gravitational energy", "J", Needs::particles,
     "The sum of m·g·height, zero at the origin."},
    {elastic, "elastic", "Elastic energy", "J", Needs::links,
     "The sum of k·extension²/2. A rigid link holds none."},
    {gas, "gas", "Gas energy", "J", Needs::gas,
     "The work done in squeezing the gas. Only its changes have a meaning."},
    {momentum, "momentum", "Momentum", "kg·m/s", Needs::particles, "The size of the sum of m·v."},
    {momentum_x, "momentum_x", "Momentum along x", "kg·m/s", Needs::particles,
     "The x part of the sum of m·v."},
    {momentum_y, "momentum_y", "Momentum along y", "kg·m/s", Needs::particles,
     "The y part of the sum of m·v."},
    {momentum_z, "momentum_z", "Momentum along z", "kg·m/s", Needs::particles,
     "The z part of the sum of m·v."},
    {length, "length", "Length", "m", Needs::links, "The lengths of all links, added up."},
    {stretch, "stretch", "Mean stretch", "", Needs::links,
     "The mean over the links of extension over rest length. A squeezed link counts as 0."},
    {worst_stretch, "worst_stretch", "Worst stretch", "", Needs::links,
     "Extension over rest length of the most stretched link."},
    {tension, "tension", "Largest tension", "N", Needs::links,
     "The pull in the most loaded link, as a mean over the last step."},
    {volume, "volume", "Volume", "m³", Needs::enclosure, "What a closed surface holds."},
    {area, "area", "Area", "m²", Needs::surface,
     "The area inside a ring, or that of an object's triangles."},
    {pressure, "pressure", "Pressure", "Pa", Needs::gas,
     "That of the gas, above the outside. In a ring it is in N/m."},
    {height, "height", "Height", "m", Needs::particles, "The y of the centre of mass."},
    {x, "x", "Position along x", "m", Needs::particles, "The x of the centre of mass."},
    {z, "z", "Position along z", "m", Needs::particles, "The z of the centre of mass."},
    {speed, "speed", "Top speed", "m/s", Needs::particles, "That of the fastest particle."},
    {step_time, "step_time", "Step time", "s", Needs::world,
     "The wall-clock time that the last step took. It differs from run to run."},
}};

bool has(const Object& object, Needs needs) {
  switch (needs) {
    case Needs::particles:
      return !object.particles.empty();
    case Needs::links:
      return !object.links.empty();
    case Needs::gas:
      return object.chamber != no_index;
    case Needs::enclosure:
      return has_volume(object);
    case Needs::surface:
      return object.planar || !object.triangles.empty();
    case Needs::world:
      break;
  }
  return false;
}

bool applies(const Topology& topology, Index object, const Measure& measure) {
  if (object != whole_world) return has(topology.objects[object], measure.needs);
  if (measure.quantity == pressure) return false;  // pressures do not add up
  if (measure.needs == Needs::world || measure.needs == Needs::particles) return true;
  return std::ranges::any_of(topology.objects,
                             [&](const Object& each) { return has(each, measure.needs); });
}

Index find_owner(const Topology& topology, std::string_view name, std::string_view path) {
  if (name == "world") return whole_world;
  if (const auto object = find_object(topology, name)) return *object;
  std::vector<std::string_view> names{"world"};
  for (const Object& object : topology.objects) {
    if (!object.particles.empty()) names.emplace_back(object.name);
  }
  throw InputError(
      fmt::format(R"({}: no object is called "{}"; {})", path, name, suggest(name, names)));
}

}  // namespace

std::span<const Measure> measures() {
  return declarations;
}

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
  if (object.planar) return false;
  // By Euler's formula, a closed surface with no handles has 2V - 4 triangles; a sheet has fewer.
  return object.chamber != no_index || (object.particles.size() > 3 &&
                                        object.triangles.size() == 2 * object.particles.size() - 4);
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

std::string_view measure_unit(const Topology& topology, MeasureId id) {
  const bool planar = id.object != whole_world && topology.objects[id.object].planar;
  return planar && id.quantity == pressure ? "N/m" : measure_of(id.quantity).unit;
}

std::vector<MeasureId> measures_of(const Topology& topology, Index object) {
  std::vector<MeasureId> ids;
  for (const Measure& measure : declarations) {
    if (applies(topology, object, measure)) ids.push_back({object, measure.quantity});
  }
  return ids;
}

std::vector<MeasureId> reproducible_measures(const Topology& topology) {
  std::vector<MeasureId> ids = measures_of(topology, whole_world);
  std::erase(ids, MeasureId{whole_world, step_time});
  for (Index object = 0; object < topology.objects.size(); ++object) {
    const std::vector<MeasureId> own = measures_of(topology, object);
    ids.insert(ids.end(), own.begin(), own.end());
  }
  return ids;
}

void check_plots(const Scene& scene, const Topology& topology) {
  for (std::size_t plot = 0; plot < scene.plots.size(); ++plot) {
    try {
      for (const std::string& path : scene.plots[plot].measures) find_measure(topology, path);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: plots.{}: {}", scene.source, plot, error.what()));
    }
  }
}

}  // namespace taut
