#include "physics/error_control.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/link_offsets.hpp"
#include "physics/queries.hpp"
#include "physics/workspace.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

constexpr double max_equivalent = 50'000;  // substeps; a stiffer link would be lost in rounding
constexpr double max_over_bound = 1e12;
constexpr int max_attempts = 5;

constexpr double substep_margin = 1.15;      // over those needed, so that the number seldom changes
constexpr double max_surplus = 1.3;          // over that, before it falls
constexpr double max_drag_ratio = 0.3;       // see drag_response()
constexpr double max_bobbing_angle = 0.25;   // ω·h, at which a period is 0.3% short
constexpr double max_contact_shortfall = 2;  // of the substeps, before a step is taken again

// Follows an object's need, and returns the substeps that it asks for. `substeps` gave this error.
double update_need(const World& world, Index object, const ObjectError& error, double substeps,
                   ObjectControl& control) {
  const WorldSettings& settings = world.settings;
  // Offsets can hide the stress for a while, so a misfit lasts until the links have their lengths.
  const double stress = control.over_bound > 1 ? self_stress(world, object, error.rigid_force) : 0;
  control.jammed =
      stress > 1 || (control.jammed && control.has_missed() &&
                     error.length_strain > settings.accuracy * tolerances.lasting_strain);
  const double useful =
      std::min(stress > 1 ? substeps / std::sqrt(stress / 2) : infinity, max_equivalent);
  const double needed = substeps * std::sqrt(control.over_bound);

  // The mean of the square roots, which a brief peak moves little. A drag is brief too. It falls
  // more slowly than it rises, as a swing will load the links again.
  if (!world.state.mouse || needed < control.needed) {
    const double weight =
        is_first_step(world) ? 1 : lasting_weight(settings) / (needed < control.needed ? 3 : 1);
    const double root =
        std::lerp(std::sqrt(control.needed), std::sqrt(std::min(needed, useful)), weight);
    // A link's lasting strain is a mean already, and a second one would only lag a growing load.
    const double of_links = substeps * std::sqrt(error.lasting_strain /
                                                 (settings.accuracy * tolerances.lasting_strain));
    control.needed = std::max(root * root, std::min(of_links, useful));
  }
  // A peak aims at a third of its bound.
  const double peak = substeps * std::sqrt(3 * error.over_peak(settings, control.over_bound));
  return std::max(substep_margin * control.needed, std::min(peak, useful));
}

// The substeps rise by at least the margin, and fall slowly, once they are well above the need.
double steadied(double now, double wanted, const WorldSettings& settings) {
  if (wanted > now * substep_margin) return wanted;
  if (wanted * max_surplus > now && wanted > default_substeps) return now;
  return std::max(wanted, now * (1 - lasting_weight(settings) / 2));
}

void adopt(World& world, const SolverPlan& plan) {
  State& state = world.state;
  const double substeps = std::exchange(state.control.substeps, plan.substeps);
  for (Index i = 0; i < plan.equivalent.size(); ++i) {
    ObjectControl& object = state.control.objects[i];
    if (state.is_asleep(i)) continue;
    const double before = std::exchange(object.equivalent, plan.equivalent[i]);
    if (object.needed == 0) continue;
    if (object.is_direct()) {
      // Its springs become exact.
      stiffen(world, i, (before > 0 ? before : substeps) / object.equivalent, before > 0 ? 1 : 0);
    } else {
      // A strip can be far stiffer than the direct solve has taken iterations to be.
      const double ratio = before > 0 ? 0 : substeps / plan.substeps;
      stiffen(world, i, ratio, ratio);
    }
    if (object.is_direct() && before == 0) {
      state.direct_tension.resize(state.tension.size());
      for (const Index id : world.topology->objects[i].links)
        state.direct_tension[id] = state.tension[id];
    }
  }
}

// What a substep cannot resolve is softened, whichever way the links are solved. And what is
// asleep must have its substeps as soon as it wakes.
double substeps_to_resolve(World& world, const Workspace& work) {
  const double accuracy = world.settings.accuracy;
  double of_sleepers = 0;
  for (Index i = 0; i < world.state.control.objects.size(); ++i) {
    const ObjectControl& object = world.state.control.objects[i];
    if (world.state.is_asleep(i) && !object.is_direct())
      of_sleepers = std::max(of_sleepers, object.needed);
  }
  const double drag_ratio = work.solver->drag_ratio(work.substep_of(world));
  const double of_bobbing = world.settings.timestep * work.environment.buoyancy.max_frequency() /
                            (max_bobbing_angle * std::sqrt(accuracy));
  return std::max(
      std::max({of_sleepers, of_bobbing, work.solver->substeps_needed(work.substep_of(world))}),
      world.substeps() * std::max(std::sqrt(work.solver->bending_ratio() / std::max(accuracy, 1.0)),
                                  drag_ratio / (max_drag_ratio * std::sqrt(std::sqrt(accuracy)))));
}

// A contact of bodies sinks in by a depth that falls as h², as a link's error does.
double substeps_for_contacts(const World& world, const Workspace& work) {
  const double bound = world.settings.accuracy * tolerances.lasting_strain;
  return world.substeps() * std::sqrt(work.rigid.contact_strain() / bound);
}

}  // namespace

void ErrorControl::begin_step(World& world) {
  attempts_ = 0;
  start_topology_.reset();
  if (!world.settings.controls_error()) {
    world.state.control = {};
    world.state.mean_strain.clear();
    return;
  }
  const Workspace& work = Workspace::of(world);
  const std::size_t links = work.solver->iterated_links().size();
  const bool nothing_to_refine =
      links == 0 && world.state.bodies.empty() && work.solver->substep_cost() == 0;
  if (work.direct_objects.empty() && (nothing_to_refine || !can_afford_more_substeps(work))) return;
  const ProfileScope timed(Phase::error_control);
  start_topology_ = world.topology;
  start_ = world.state;
}

bool ErrorControl::rejects_step(World& world) {
  // After a tear in the last substep, no workspace has taken the step. The next one is measured.
  Workspace* const work = world.caches.workspace.get();
  if (!world.settings.controls_error() || work == nullptr || !work->has_ended_step) return false;
  const ProfileScope timed(Phase::error_control);
  ControlState& control = world.state.control;
  if (work->solver->has_given_up()) {
    plan_without_direct_solves(world, *work, plan_);
    for (const Index i : work->direct_objects)
      start_.control.objects[i].direct_cost = control.objects[i].direct_cost;
    restart(world);
    return true;
  }

  const double to_resolve = substeps_to_resolve(world, *work);
  const double for_contacts = substeps_for_contacts(world, *work);
  const double min_substeps = std::max(to_resolve, for_contacts);
  if (work->solver->iterated_links().empty() && work->direct_objects.empty() &&
      work->sleeping_objects.empty() && control.substeps == default_substeps &&
      world.state.link_offset.empty() && !(min_substeps > default_substeps)) {
    control.objects.clear();
    return false;
  }
  if (!std::isfinite(min_substeps) || find_blown_up_particle(world.state)) return false;

  measure_errors(world, *work, errors_);
  const double contact_margin = is_first_step(world) ? substep_margin : max_contact_shortfall;
  const bool missed_peak = update_needs(world) || to_resolve > substep_margin * control.substeps ||
                           for_contacts > contact_margin * control.substeps;
  const bool stiffer = plan_next_step(world, *work, min_substeps);
  if (!missed_peak || !stiffer || !start_topology_ || ++attempts_ >= max_attempts) {
    adopt(world, plan_);
    return false;
  }
  start_.control.objects.resize(errors_.size());
  for (Index i = 0; i < errors_.size(); ++i) {
    ObjectControl& object = start_.control.objects[i];
    object.needed = control.objects[i].needed;
    object.over_bound = std::max(object.over_bound, control.objects[i].over_bound);
  }
  restart(world);
  return true;
}

bool ErrorControl::update_needs(World& world) {
  ControlState& control = world.state.control;
  control.objects.resize(errors_.size());
  demands_.resize(errors_.size());
  bool missed_peak = false;
  for (Index i = 0; i < errors_.size(); ++i) {
    demands_[i] = 0;
    if (world.state.is_asleep(i)) continue;
    const Object& parts = world.topology->objects[i];
    ObjectControl& object = control.objects[i];
    const double ratio = errors_[i].over_bound(world, parts);
    object.over_bound = ratio < max_over_bound ? ratio : max_over_bound;
    demands_[i] = update_need(world, i, errors_[i],
                              object.is_direct() ? object.equivalent : control.substeps, object);
    const double excess =
        is_first_step(world) ? ratio : errors_[i].over_peak(world.settings, ratio);
    missed_peak = missed_peak || (excess > 1 && !object.jammed);
  }
  return missed_peak;
}

bool ErrorControl::plan_next_step(World& world, Workspace& work, double min_substeps) {
  const WorldSettings& settings = world.settings;
  ControlState& control = world.state.control;
  find_cheapest_plan(world, work, demands_, min_substeps, plan_);
  const bool unresolved = min_substeps > substep_margin * plan_.substeps;
  bool same_methods = true;
  bool stiffer = false;
  for (Index i = 0; i < control.objects.size(); ++i) {
    if (world.state.is_asleep(i)) continue;
    ObjectControl& object = control.objects[i];
    double& equivalent = plan_.equivalent[i];
    same_methods = same_methods && object.is_direct() == (equivalent > 0);
    if (object.is_direct() && equivalent > 0)
      equivalent = steadied(object.equivalent, equivalent, settings);
    stiffer = stiffer || equivalent > object.equivalent;

    bool limited = object.needed > (equivalent > 0 ? 0.9 * max_equivalent : plan_.substeps);
    if (unresolved && !world.topology->objects[i].triangles.empty()) {
      const double softening = std::min(bending_stability_ratio(world, i), max_over_bound);
      limited = limited || softening > 1;
      object.over_bound = std::max(object.over_bound, softening);
    }
    object.missed_time = object.jammed || (limited && object.over_bound > 1)
                             ? object.missed_time + settings.timestep
                             : 0;
  }
  if (same_methods && min_substeps <= control.substeps)
    plan_.substeps = static_cast<int>(steadied(control.substeps, plan_.substeps, settings));
  return stiffer || plan_.substeps > control.substeps;
}

void ErrorControl::restart(World& world) {
  world.topology = start_topology_;
  world.state = start_;
  adopt(world, plan_);
  start_ = world.state;
}

}  // namespace taut
