#include "physics/solvers/direct/direct_solver.hpp"

#include <algorithm>

#include "physics/constraints/stick.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

// The error under a steady load is corrected over later substeps, but an impact has only this one.
constexpr int min_presolve_iterations = 8;
constexpr int max_presolve_iterations = 60;
// The rates, in m/s, at which a stick may still be changing its length, and a contact its speed.
constexpr double presolve_stick_tolerance = 0.005;
constexpr double presolve_contact_tolerance = 1e-4;

// Contacts cause fill-in, and a heap of rope would be slow. So those are left to the iterative
// solver that it can hold: in a substep, the links' load would displace their particles by less
// than the first of these, and their own impact by less than the second.
constexpr double min_load_displacement = 5e-4;    // m
constexpr double min_impact_displacement = 1e-4;  // m

constexpr std::size_t few_clusters = 3;  // so few are not worth a thread

std::vector<Index> links_of(std::span<const NewtonSystem> systems) {
  std::vector<Index> links;
  for (const NewtonSystem& system : systems)
    std::ranges::copy(system.island().links, std::back_inserter(links));
  std::ranges::sort(links);
  return links;
}

}  // namespace

FramePresolve::FramePresolve(const Topology& topology, std::span<const Index> links) {
  if (topology.embedded.empty()) return;
  const std::vector<bool> is_parent = find_parents(topology);
  for (const Index id : links) {
    const Link& link = topology.links[id];
    if ((is_parent[link.a] || is_parent[link.b]) && topology.is_rigid(id))
      sticks_.push_back({.link = id});
  }
}

void FramePresolve::run(const Substep& substep, ParticleContactSolver& contacts) {
  if (sticks_.empty()) return;
  for (Stick& stick : sticks_) stick.effective_mass = stick_effective_mass(substep, stick.link);
  for (int iteration = 1; iteration <= max_presolve_iterations; ++iteration) {
    double max_error = 0;
    for (Stick& stick : sticks_) {
      if (stick.effective_mass == 0) continue;
      const auto [correction, extension] = project_stick(substep, stick.link, stick.effective_mass);
      stick.correction += correction;
      max_error = std::max(max_error, std::abs(extension));
    }
    const double change = contacts.iterate_embedded();
    if (change == 0) break;
    if (iteration >= min_presolve_iterations && max_error < presolve_stick_tolerance * substep.h &&
        change < presolve_contact_tolerance)
      break;
  }
  for (Stick& stick : sticks_) {
    const Link& link = substep.topology.links[stick.link];
    substep.apply_correction(link.a, -stick.correction);
    substep.apply_correction(link.b, stick.correction);
    stick.correction = Vec3(0);
  }
}

DirectSolver::DirectSolver(std::vector<NewtonSystem> systems, const Topology& topology,
                           std::span<const double> inverse_mass, ParticleEnvironment& environment)
    : environment_(environment),
      systems_(std::move(systems)),
      presolve_(topology, links_of(systems_)),
      costs_(systems_.size()) {
  environment.gas.direct_chambers.assign(topology.chambers.size(), false);
  if (systems_.empty()) return;
  const auto count = static_cast<Index>(systems_.size());
  system_of_.assign(topology.particles.size(), no_index);
  start_velocity_.resize(topology.particles.size());
  load_displacement_.resize(topology.particles.size());
  sets_.reset(count + topology.bodies.size());
  const auto join_body = [&](Index group, Index body) {
    if (is_dynamic(topology, body)) sets_.join(group, count + body);
  };
  std::size_t links = 0;
  for (Index i = 0; i < count; ++i) {
    const Island& island = systems_[i].island();
    for (const Index particle : island.particles) {
      if (inverse_mass[particle] > 0) system_of_[particle] = i;
    }
    for (const Index id : island.attachments) join_body(i, topology.attachments[id].other.body);
    for (const Index chamber : island.chambers) environment.gas.direct_chambers[chamber] = true;
    links += island.links.size();
  }
  for (const Joint& joint : topology.joints) {
    if (is_dynamic(topology, joint.a)) join_body(count + joint.a, joint.b);
  }
  for (Index body = 0; body < topology.bodies.size(); ++body)
    group_of_.push_back(sets_.find(count + body));
  constexpr std::size_t min_links_per_task = 200;
  grain_ = 1 + systems_.size() * min_links_per_task / (1 + links);
}

void DirectSolver::mark_particles(std::vector<bool>& marked) const {
  for (const NewtonSystem& system : systems_) {
    for (const Index particle : system.island().particles) marked[particle] = true;
  }
}

void DirectSolver::begin_step(const Substep& substep, State& state) {
  if (!systems_.empty()) state.direct_tension.resize(state.tension.size());
  last_tension_ = state.direct_tension;
  if (substep.index == 0) std::ranges::fill(costs_, 0);
  given_up_ = false;
  std::ranges::for_each(systems_, &NewtonSystem::begin_step);
  for (Cluster& cluster : clusters_) cluster.merged->begin_step();
}

void DirectSolver::add_costs(const Topology& topology, std::span<double> costs) const {
  for (std::size_t i = 0; i < systems_.size(); ++i) {
    const std::vector<Index>& links = systems_[i].island().links;
    const double share = std::min(costs_[i], 2 * max_step_cost) / static_cast<double>(links.size());
    for (const Index id : links) costs[topology.object_of_link(id)] += share;
  }
}

void DirectSolver::begin_substep(const Substep& substep) {
  if (systems_.empty()) return;
  const ProfileScope timed(Phase::direct);
  parallel_each(systems_.size(), 10 * grain_, [&](std::size_t i) {
    for (const Index particle : systems_[i].island().particles) {
      if (system_of_[particle] == i) start_velocity_[particle] = substep.velocity[particle];
    }
  });
}

// How far each particle would be displaced in a substep by its greatest tension alone, or by the
// weight of the heaviest thing in its island, since a slack rope may catch its load at any time.
void DirectSolver::estimate_load_displacements(const NewtonContext& context, const Island& island) {
  const Substep& substep = context.substep;
  const Topology& topology = substep.topology;
  double max_mass = 0;
  for (const Index id : island.attachments) {
    const Index body = topology.attachments[id].other.body;
    if (is_dynamic(topology, body)) max_mass = std::max(max_mass, topology.bodies[body].mass);
  }
  for (const Index i : island.particles) {
    if (system_of_[i] != no_index) max_mass = std::max(max_mass, topology.particles[i].mass);
  }
  const auto displacement = [&](Index i, double force) {
    return force * substep.h * substep.h * substep.inverse_mass[i];
  };
  for (const Index i : island.particles) {
    if (system_of_[i] != no_index)  // a pin may be another island's too
      load_displacement_[i] = displacement(i, max_mass * standard_gravity);
  }
  for (const Index id : island.links) {
    for (const Index i : {topology.links[id].a, topology.links[id].b}) {
      if (system_of_[i] == no_index) continue;
      load_displacement_[i] =
          std::max(load_displacement_[i], displacement(i, std::abs(context.last_tension[id])));
    }
  }
}

// The solve may move a rope into a contact that was not predicted. Resolving that afterwards would
// stretch its links, and stabilisation would then throw the load. So the solve is rolled back and
// repeated with the new contacts.
void DirectSolver::solve(const Substep& substep) {
  if (systems_.empty()) return;
  ParticleContactSolver& contacts = environment_.contacts;
  presolve_.run(substep, contacts);
  const ProfileScope timed(Phase::direct);
  const NewtonContext context{.substep = substep,
                              .bodies = *substep.bodies,
                              .boundaries = contacts.boundaries,
                              .articulations = *environment_.articulations,
                              .gas = environment_.gas,
                              .start_velocity = start_velocity_,
                              .last_tension = last_tension_,
                              .contacts = contacts.find_contacts()};
  if (context.contacts == nullptr) return solve_once(context);
  const ParticleContactList& list = *context.contacts;
  parallel_each(systems_.size(), 10 * grain_,
                [&](std::size_t i) { estimate_load_displacements(context, systems_[i].island()); });
  // An object of embedded particles is rigid, and its contacts bear its whole weight.
  for (const Embedded& embedded : context.substep.topology.embedded) {
    for (const Index parent : embedded.point.particles) load_displacement_[parent] = infinity;
  }
  is_direct_.clear();
  select_contacts(list, context.substep.h);
  constexpr int max_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    solve_once(context);
    if (attempt == max_attempts || given_up_) return;
    contacts.find_contacts();
    if (!select_contacts(list, context.substep.h)) return;
    std::ranges::for_each(systems_, &NewtonSystem::undo);
    for (Cluster& cluster : clusters_) cluster.merged->undo();
  }
}

// No two clusters share a system, a contact or an articulation.
void DirectSolver::solve_once(const NewtonContext& context) {
  previous_clusters_.swap(clusters_);
  clusters_.clear();
  if (context.contacts != nullptr) find_clusters(*context.contacts);
  parallel_each_dynamic(clusters_.size(), few_clusters,
                        [&](std::size_t i) { solve_cluster(context, clusters_[i]); });
  parallel_each(systems_.size(), grain_, [&](std::size_t i) {
    if (!clusters_.empty() && cluster_of_[i] != no_index && clusters_[cluster_of_[i]].solved) {
      systems_[i].skip();
    } else if (systems_[i].read(context)) {
      systems_[i].solve(context);
      costs_[i] += systems_[i].take_cost();
    }
  });
  for (std::size_t i = 0; !context.substep.controls.empty() && i < systems_.size(); ++i)
    given_up_ =
        given_up_ || (systems_[i].island().is_error_controlled && costs_[i] > 2 * max_step_cost);
}

// Adds to the contacts that are solved directly. Returns whether any that it added is violated.
bool DirectSolver::select_contacts(const ParticleContactList& list, double h) {
  const auto in_system = [&](const ParticleTerm& term) {
    return system_of_[term.particle] != no_index;
  };
  const auto is_loaded = [&](const ParticleTerm& term) {
    return load_displacement_[term.particle] > min_load_displacement;
  };
  is_direct_.resize(list.contacts.size());
  bool violated = false;
  for (std::size_t i = 0; i < is_direct_.size(); ++i) {
    const ParticleContact& contact = list.contacts[i];
    const std::span<const ParticleTerm> terms = list.terms(contact);
    if (is_direct_[i] || !contact.coupled || contact.positive_body.mass_index != no_index ||
        terms.empty() || !std::ranges::all_of(terms, in_system)) {
      continue;
    }
    const double depth =
        h * (contact.target_velocity - dot(list.velocity(contact), contact.normal));
    is_direct_[i] = depth > min_impact_displacement || std::ranges::any_of(terms, is_loaded);
    violated = violated || (is_direct_[i] && depth > 0);
  }
  return violated;
}

void DirectSolver::find_clusters(const ParticleContactList& list) {
  if (list.contacts.empty()) return;
  const auto system_at = [&](const ParticleContact& contact) {
    return system_of_[list.terms(contact)[0].particle];
  };
  sets_.reset(systems_.size() + group_of_.size());
  std::vector<Index> direct_contacts;
  for (Index i = 0; i < list.contacts.size(); ++i) {
    const ParticleContact& contact = list.contacts[i];
    if (!is_direct_[i]) continue;
    direct_contacts.push_back(i);
    for (const ParticleTerm& term : list.terms(contact))
      sets_.join(system_at(contact), system_of_[term.particle]);
    if (const Index mass = contact.negative_body.mass_index; mass != no_index)
      sets_.join(system_at(contact), group_of_[list.inverse_masses[mass].body]);
  }
  if (direct_contacts.empty()) return;

  cluster_of_.assign(systems_.size(), no_index);
  for (const Index i : direct_contacts) {
    Index& id = cluster_of_[sets_.find(system_at(list.contacts[i]))];
    if (id == no_index) id = static_cast<Index>(clusters_.size());
    if (id == clusters_.size()) clusters_.emplace_back();
    clusters_[id].contact_ids.push_back(i);
  }
  for (Index i = 0; i < systems_.size(); ++i) {
    cluster_of_[i] = cluster_of_[sets_.find(i)];
    if (cluster_of_[i] != no_index) clusters_[cluster_of_[i]].members.push_back(i);
  }
}

void DirectSolver::solve_cluster(const NewtonContext& context, Cluster& cluster) {
  const auto same = std::ranges::find(previous_clusters_, cluster.members, &Cluster::members);
  if (same != previous_clusters_.end()) {
    cluster.merged = std::move(same->merged);
  } else {
    Island island;
    for (const Index member : cluster.members) island.append(systems_[member].island());
    cluster.merged.emplace(context.substep.topology, context.substep.inverse_mass,
                           std::move(island));
  }
  cluster.solved = cluster.merged->read(context, cluster.contact_ids);
  cluster.solved ? cluster.merged->solve(context) : cluster.merged->skip();
  const double per_link =
      cluster.merged->take_cost() / static_cast<double>(cluster.merged->island().links.size());
  for (const Index member : cluster.members)
    costs_[member] += per_link * static_cast<double>(systems_[member].island().links.size());
}

}  // namespace taut
