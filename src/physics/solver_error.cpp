#include "physics/solver_error.hpp"

#include <algorithm>
#include <cmath>

#include "physics/constraints/mouse_constraint.hpp"
#include "physics/link_offsets.hpp"
#include "physics/queries.hpp"

namespace taut {

// A crack of a whip runs through a sheet, so that some link is always strained, and none for long.
// So each link has a mean of its own. It lags when more substeps have cut the error, so the lesser
// of it and the present strain counts.
void ObjectError::add(World& world, Index id, double error, double misfit, double weight) {
  const Link& link = world.topology->links[id];
  const double stiffness = world.topology->materials[link.material].stiffness;
  const double force = std::abs(world.state.tension[id]);
  const double rest = link.rest_length();
  if (rest == 0 || stiffness == 0) return;
  const double extension = force / stiffness;
  const double allowed = world.settings.accuracy * tolerances.relative_error * extension;
  strain = std::max(strain, (std::abs(error) - allowed) / rest);
  const double now = std::max(std::abs(error) - misfit - allowed, 0.0) / rest;
  double& mean = world.state.mean_strain[id];
  mean += weight * (now - mean);
  if (!(mean > 1e-12)) mean = 0;  // or it would decay into denormals, which are slow
  lasting_strain = std::max(lasting_strain, std::min(now, mean));
  const double offset = world.state.offset_of(id);
  offset_strain = std::max(offset_strain, std::abs(offset) / rest);
  length_strain = std::max(length_strain, (error + offset) / rest);
  load += force * rest;
  growth += error * rest;
  size += rest * rest;
  if (stiffness == rigid) {
    rigid_force = std::max(rigid_force, force);
    excess += force * (std::abs(error) - misfit);  // a spring's is bounded by its extension
    return;
  }
  of_springs += force * std::abs(error);
  elastic += force * extension;
  worst_spring =
      std::max(worst_spring, force * (std::abs(error) - tolerances.negligible_strain * rest));
  worst_elastic = std::max(worst_elastic, force * extension);
}

// The errors' energy over the true one is the mean relative
// error of the extensions. For the pressure, that ratio is of P·ΔV to the energy of the skin and
// of the gas, P²·V/(P + ambient), where a mean strain ε gives ΔV = 3·ε·V.
double ObjectError::over_bound(const World& world, const Object& object) const {
  const double accuracy = world.settings.accuracy;
  const double allowed = tolerances.relative_error * elastic;
  double worst = lasting_strain / tolerances.lasting_strain;
  if (load > 0)
    worst = std::max(worst, of_springs / (allowed + tolerances.negligible_strain * load));
  constexpr double local_excess = 1.5;  // that a single spring may have over the mean's bound
  if (worst_elastic > 0)
    worst =
        std::max(worst, worst_spring / (local_excess * tolerances.relative_error * worst_elastic));
  if (object.chamber == no_index) return worst / accuracy;
  const Chamber& chamber = world.topology->chambers[object.chamber];
  if (chamber.hole_area > 0 || size == 0) return worst / accuracy;
  const GasReading gas = read_gas(world, chamber);
  const double pressure = std::max(std::abs(gas.pressure), tolerances.negligible_pressure);
  const double of_gas =
      pressure * pressure * gas.volume * gas.volume / GasLaw(world, chamber).amount;
  const double work = pressure * std::abs((object.planar ? 2 : 3) * growth / size * gas.volume);
  return std::max(worst, work / (allowed + tolerances.relative_error * of_gas)) / accuracy;
}

double ObjectError::over_peak(const WorldSettings& settings, double lasting) const {
  const double peak = settings.accuracy * tolerances.peak_strain;
  // What a load sinks by must be lifted again, which adds energy. So the mean strain of rigid
  // links, weighted by tension, has no margin for peaks.
  const double mean = load > 0 ? excess / load : 0;
  return std::max({lasting * tolerances.lasting_strain / tolerances.peak_strain,
                   strain / std::max(0.9 * peak - offset_strain, peak / 20),
                   mean / (settings.accuracy * tolerances.lasting_strain)});
}

// The direct solve leaves a spring no error, so it gets the one that iterations would leave.
//
// A real sheet folds along any line, but a mesh only along its edges, so elsewhere its links are at
// odds (membrane locking; English and Bridson 2008). Stiffer links would only raise that stress,
// and make the sheet stand up like card. It shows as compression, which a sheet cannot bear. So in
// a sheet that is folded onto itself, a link's force is put down to locking as far as the
// compression at its ends explains it.
void measure_errors(World& world, Workspace& work, std::vector<ObjectError>& errors) {
  constexpr double locked_leverage = 2;
  constexpr double locked_strain = 0.01;  // the lasting bound of a link that is all locked
  constexpr double max_share = 1 - tolerances.lasting_strain / locked_strain;
  const Topology& topology = *world.topology;
  const auto for_each_link = [&](const auto& visit) {
    const auto mobility = [&](Index id) {
      return work.inverse_mass[topology.links[id].a] + work.inverse_mass[topology.links[id].b];
    };
    for (const Index id : work.solver->iterated_links()) {
      if (mobility(id) > 0)
        visit(topology.object_of_link(id), id, [&] { return net_error(world, id); });
    }
    for (const Index object : work.direct_objects) {
      const double h = world.settings.timestep / world.state.control.objects[object].equivalent;
      for (const Index id : topology.objects[object].links) {
        if (mobility(id) == 0) continue;
        visit(object, id,
              [&] { return world.state.tension[id] * iteration_compliance(mobility(id), h); });
      }
    }
  };
  errors.assign(topology.objects.size(), {});
  for (const CachedParticleContact& contact : world.state.particle_contacts) {
    const Index object = topology.particles[contact.particles[0]].object;
    if (contact.other == no_index && work.open_sheets[object] != 0 &&
        !world.state.is_asleep(object) && topology.particles[contact.particles[3]].object == object)
      errors[object].is_folded = true;
  }
  std::vector<float>& compression = work.compression;
  compression.assign(topology.particles.size(), 0);
  const auto note_compression = [&](Index object, Index id, const auto& /*error*/) {
    const auto push = static_cast<float>(-world.state.tension[id]);
    if (push <= 0 || !errors[object].is_folded) return;
    for (const Index end : {topology.links[id].a, topology.links[id].b})
      compression[end] = std::max(compression[end], push);
  };
  if (std::ranges::any_of(errors, &ObjectError::is_folded)) for_each_link(note_compression);

  const double weight = is_first_step(world) ? 1 : lasting_weight(world.settings);
  if (!work.solver->iterated_links().empty() || !work.direct_objects.empty())
    world.state.mean_strain.resize(topology.links.size());
  for_each_link([&](Index object, Index id, const auto& error_of) {
    const Link& link = topology.links[id];
    const double error = error_of();
    const double locked = locked_leverage * std::max(compression[link.a], compression[link.b]);
    const double share = locked > 0 && topology.is_rigid(id)
                             ? std::min(locked / std::abs(world.state.tension[id]), max_share)
                             : 0;
    errors[object].add(world, id, error, share * std::abs(error), weight);
  });
}

// The load, whatever its source, is what the links' forces add up to at the free particles. A
// stress of their own cancels there. The weight is added so that some load is always allowed for.
double rigid_link_load(const World& world, const Object& object) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  if (object.particles.empty()) return infinity;  // a tie's link bears its load directly
  std::vector<Vec3> resultants(object.particles.size(), Vec3(0));
  for (const Index id : object.links) {
    const Link& link = topology.links[id];
    const double length = link_length(state, link);
    if (!topology.is_rigid(id) || length == 0) continue;
    const Vec3 force =
        (state.position[link.b] - state.position[link.a]) * (state.tension[id] / length);
    resultants[local_index(object, link.a)] += force;
    resultants[local_index(object, link.b)] -= force;
  }
  double load = standard_gravity * particle_mass(topology, object);
  for (std::size_t k = 0; k < resultants.size(); ++k)
    load += topology.particles[object.particles[k]].pinned ? 0 : length(resultants[k]);
  return load;
}

double self_stress(const World& world, Index object, double rigid_force) {
  constexpr double max_leverage = 50;  // of a sheet that is flat to within half a degree
  const Topology& topology = *world.topology;
  const double gravity = std::max(length(world.settings.gravity), standard_gravity);
  if (rigid_force <= max_leverage * gravity * particle_mass(topology, topology.objects[object]))
    return 0;
  const double load = rigid_link_load(world, topology.objects[object]);

  // A link can be so taut that the error of its direction looks like a load.
  constexpr double max_load_over_weight = 2000;
  return rigid_force /
         (max_leverage * std::min(load, max_load_over_weight * gravity * moving_mass(topology)));
}

// Error control knows which of its objects it cannot hold. The others are exact, or as soft as the
// user has chosen, unless their links are at odds.
std::vector<SolverMiss> find_misses(const World& world) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  std::vector<SolverMiss> misses;
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (const auto& continuum = topology.objects[i].continuum) {
      // Error control has yet to choose the substeps of the first step.
      const bool is_known = state.clock.steps > 0 || !world.settings.controls_error();
      const double softening = is_known && !state.is_asleep(i) ? continuum->softening(world, i) : 0;
      if (softening > 1) misses.push_back({.object = i, .softening = softening});
      continue;
    }
    const bool controlled = world.settings.controls_error() && i < state.control.objects.size();
    const ObjectControl control = controlled ? state.control.objects[i] : ObjectControl();
    const bool missed = control.has_missed();
    double force = 0;
    for (const Index id :
         control.needed > 0 ? std::span<const Index>() : topology.objects[i].links) {
      if (id < state.tension.size() && topology.is_rigid(id))
        force = std::max(force, std::abs(state.tension[id]));
    }
    SolverMiss miss{
        .object = i,
        .cannot_fit = missed ? control.jammed : force > 0 && self_stress(world, i, force) > 1,
        .over_bound = control.over_bound};
    if (!missed && !miss.cannot_fit) continue;
    for (const Index id : topology.objects[i].links) {
      const double rest = topology.links[id].rest_length();
      const double error =
          topology.is_rigid(id)
              ? topology.links[id].extension(link_length(state, topology.links[id]))
              : link_error(world, id);
      if (rest > 0) miss.strain = std::max(miss.strain, std::abs(error) / rest);
    }
    if (missed || miss.strain > tolerances.negligible_strain) misses.push_back(miss);
  }
  // A misfit can also hold an attachment open.
  constexpr double min_gap = 0.005;  // m
  for (std::size_t i = 0; i < state.attachments.size(); ++i) {
    const Attachment& attachment = topology.attachments[i];
    const Index object = topology.particles[attachment.particle].object;
    const double gap =
        distance(state.position[attachment.particle], attachment.other.position(state));
    if (gap < min_gap || std::ranges::count(misses, object, &SolverMiss::object) > 0 ||
        length(state.attachments[i].force) <
            100 * standard_gravity * mass_with_attachments(topology, object))
      continue;
    double size = gap;
    for (const Index id : topology.objects[object].links) size += topology.links[id].rest_length();
    misses.push_back({.object = object, .cannot_fit = true, .strain = gap / size});
  }
  return misses;
}

}  // namespace taut
