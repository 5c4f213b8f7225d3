#include "physics/error_control.hpp"

#include <algorithm>
#include <cmath>

#include "physics/solvers/direct/newton_system.hpp"

namespace taut {
namespace {

// What a substep costs for each of these, in the units of newton_costs.
constexpr double link_cost = 5;
constexpr double gas_cost = 20;  // for each triangle that holds it
constexpr double bend_cost = 10;
constexpr double particle_cost = 15;
constexpr double pair_cost = 10;
constexpr double contact_cost = 300;
constexpr double crossing_cost = 150;  // for each contact that is solved against one
constexpr double body_cost = 1000;     // or a joint

// Links and contacts are not worth more. A continuum may have the most that a user can ask for.
constexpr double max_substeps = 2000;
constexpr double max_continuum_substeps = 10'000;

double times(double each, std::size_t count) {
  return each * static_cast<double>(count);
}

int affordable(double substeps, double cost, double limit = max_substeps) {
  const double most = std::min({std::ceil(substeps), max_step_cost / cost, limit});
  return std::max(static_cast<int>(most), default_substeps);
}

// Of a substep, but for the objects that error control solves directly, whose cost it records.
double measure_costs(World& world, Workspace& work) {
  const Topology& topology = *world.topology;
  double cost =
      times(link_cost * world.settings.iterations, topology.links.size()) +
      times(bend_cost, topology.bends.size()) + times(particle_cost, topology.particles.size()) +
      times(pair_cost, work.environment.contacts.pair_count()) +
      times(contact_cost, world.state.particle_contacts.size()) +
      times(crossing_cost / world.substeps(), work.environment.contacts.motion_bound.solves) +
      times(body_cost, topology.bodies.size() + topology.joints.size()) +
      work.solver->substep_cost();
  for (const Chamber& chamber : topology.chambers)
    cost += times(gas_cost, topology.objects[chamber.object].triangles.size());
  std::vector<double>& costs = work.direct_costs;
  costs.assign(topology.objects.size(), 0);
  work.solver->add_direct_costs(topology, costs);
  // A cost is a mean over a fifth of a second. Once it is out of date, it fades over five.
  const double dt = world.settings.timestep;
  for (Index i = 0; i < costs.size(); ++i) {
    if (world.state.is_asleep(i)) continue;
    ObjectControl& control = world.state.control.objects[i];
    const double own = costs[i] / world.substeps();
    if (control.is_direct()) {
      control.direct_cost = std::lerp(control.direct_cost, own, dt / (dt + 0.2));
    } else {
      control.direct_cost *= 5 / (dt + 5);
      cost += own;
    }
  }
  return cost;
}

// Of a substep: what it has cost, or else an estimate. An object that is solved directly counts
// half, so that it does not change back and forth. A cost past `limit` is not worth an analysis.
double direct_cost(const World& world, Workspace& work, Index object, double limit) {
  const Topology& topology = *world.topology;
  const ObjectControl& control = world.state.control.objects[object];
  if (control.is_direct()) return control.direct_cost / 2;
  const double iteration = times(newton_costs.iteration, topology.objects[object].links.size());
  if (std::max(iteration, control.direct_cost) > limit) return infinity;
  work.products.resize(topology.objects.size());
  if (work.products[object] == 0) {
    constexpr auto max_products =
        static_cast<std::size_t>(max_step_cost / default_substeps / newton_costs.factorisation);
    const Object& parts = topology.objects[object];
    NewtonSystem system(
        topology, work.inverse_mass,
        {.links = parts.links, .particles = parts.particles, .max_products = max_products});
    work.products[object] =
        system.analyse() ? 1 + static_cast<double>(system.products()) : infinity;
  }
  // Free, it keeps its factors for many substeps. In contact, most iterations need new ones.
  const auto touches = [&](const CachedParticleContact& contact) {
    return topology.particles[contact.particles[0]].object == object;
  };
  const double factorisation = newton_costs.factorisation * work.products[object];
  const double estimate = std::ranges::any_of(world.state.particle_contacts, touches)
                              ? 5 * (iteration + factorisation)
                              : 1.5 * iteration + factorisation / 10;
  return std::max(control.direct_cost, estimate);
}

}  // namespace

// The k neediest objects are solved directly, for whichever k costs least.
void find_cheapest_plan(World& world, Workspace& work, std::span<const double> demands,
                        double min_substeps, SolverPlan& plan) {
  const double limit = std::clamp(work.solver->substeps_needed(work.substep_of(world)),
                                  max_substeps, max_continuum_substeps);
  min_substeps = std::clamp<double>(min_substeps, default_substeps, limit);
  std::vector<Index>& needy = work.needy_objects;
  needy.clear();
  for (Index i = 0; i < demands.size(); ++i) {
    if (demands[i] > min_substeps) needy.push_back(i);
  }
  std::ranges::sort(needy, {}, [&](Index i) { return std::pair(-demands[i], i); });

  plan.substeps = default_substeps;
  plan.equivalent.assign(demands.size(), 0);
  std::size_t direct_count = 0;
  double least = infinity;
  double cost = measure_costs(world, work);
  if (work.gpu != nullptr) {
    // A direct solve takes the whole world off the card, so it is only for what the card cannot
    // afford.
    const double substeps = needy.empty() ? min_substeps : demands[needy[0]];
    plan.substeps = affordable(substeps, work.gpu->card_cost(cost), limit);
    if (plan.substeps >= substeps) return;
    least = max_step_cost;
  }
  for (std::size_t k = 0; k == 0 || cost * min_substeps < std::min(least, max_step_cost); ++k) {
    const double substeps = k < needy.size() ? demands[needy[k]] : min_substeps;
    const double total = std::max(substeps * cost, substeps > limit ? max_step_cost : 0);
    if (total < least && (k > 0 || work.gpu == nullptr)) {
      least = total;
      direct_count = k;
      plan.substeps = affordable(substeps, cost, limit);
    }
    if (k == needy.size()) break;
    cost += direct_cost(world, work, needy[k], std::min(least, max_step_cost) / min_substeps);
  }
  for (const Index i : std::span(needy).first(direct_count)) plan.equivalent[i] = demands[i];
}

void plan_without_direct_solves(World& world, Workspace& work, SolverPlan& plan) {
  const double cost = measure_costs(world, work);
  double needed = world.substeps();
  for (const Index i : work.direct_objects) {
    ObjectControl& control = world.state.control.objects[i];
    needed = std::max(needed, control.equivalent);
    control.direct_cost = 2 * max_step_cost / default_substeps;
  }
  plan.substeps = affordable(needed, cost);
  plan.equivalent.assign(world.topology->objects.size(), 0);
}

bool can_afford_more_substeps(const Workspace& work) {
  const double cost = times(link_cost, work.solver->iterated_links().size());
  return work.gpu != nullptr || cost * default_substeps < max_step_cost;
}

}  // namespace taut
