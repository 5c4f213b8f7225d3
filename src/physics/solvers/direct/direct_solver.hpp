#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/math/graph.hpp"
#include "physics/solvers/contact/particle_contact_solver.hpp"
#include "physics/solvers/direct/newton_system.hpp"
#include "physics/solvers/particle_solver.hpp"

namespace taut {

// Finds the impulses of embedded particles' contacts and pins, before the direct solve.
//
// That solves the sticks exactly, but once. A corner that met the floor only afterwards would stop
// one particle's worth of the body, and the rest would squash and spring back. So the impulses are
// first found together with the nearby sticks, by a few iterations of relaxation (Jakobsen 2001),
// which moves a stick's ends by ±w·C/(wa + wb) along it. The sticks' own corrections are then
// undone, for the direct solve to find them again with no loss of energy.
class FramePresolve {
 public:
  // Takes those of `links`, which are solved directly, that are rigid and end at a parent.
  FramePresolve(const Topology& topology, std::span<const Index> links);

  void run(const Substep& substep, ParticleContactSolver& contacts);

 private:
  struct Stick {
    Index link = 0;
    double effective_mass = 0;
    Vec3 correction{0};  // on its first end, so far
  };

  std::vector<Stick> sticks_;
};

// Solves all of a world's Newton systems. Those that are pulled taut over something are solved
// together with those contacts, and with the other systems that the contacts reach.
class DirectSolver final : public ConstraintSet {
 public:
  DirectSolver(std::vector<NewtonSystem> systems, const Topology& topology,
               std::span<const double> inverse_mass, ParticleEnvironment& environment);

  void mark_particles(std::vector<bool>& marked) const override;
  void begin_step(const Substep& substep, State& state) override;
  void begin_substep(const Substep& substep) override;
  void solve(const Substep& substep) override;
  [[nodiscard]] bool is_exact() const override { return !systems_.empty(); }

  // Adds the cost of this step's solves to the objects of the systems' links.
  void add_costs(const Topology& topology, std::span<double> costs) const;
  // Whether an error-controlled system has failed, or cost more than a step may.
  [[nodiscard]] bool has_given_up() const { return given_up_; }

 private:
  // Systems that contacts connect, as one. It is made anew only when its members change.
  struct Cluster {
    std::vector<Index> members;
    std::vector<Index> contact_ids;
    std::optional<NewtonSystem> merged;
    bool solved = false;
  };

  void estimate_load_displacements(const NewtonContext& context, const Island& island);
  void solve_once(const NewtonContext& context);
  void find_clusters(const ParticleContactList& list);
  void solve_cluster(const NewtonContext& context, Cluster& cluster);
  bool select_contacts(const ParticleContactList& list, double h);

  ParticleEnvironment& environment_;
  std::vector<NewtonSystem> systems_;
  FramePresolve presolve_;
  std::span<double> last_tension_;  // the warm start, in the state
  std::vector<double> costs_;       // for each system, in this step
  bool given_up_ = false;
  std::size_t grain_ = 1;
  std::vector<Index> system_of_;  // for each particle that can move
  // For each body: its system, or past the systems, the first body that joints connect it with.
  std::vector<Index> group_of_;
  std::vector<Vec3> start_velocity_;       // for each particle
  std::vector<double> load_displacement_;  // likewise
  std::vector<bool> is_direct_;            // for each contact
  DisjointSets sets_;                      // of those groups
  std::vector<Index> cluster_of_;          // for each system
  std::vector<Cluster> clusters_;
  std::vector<Cluster> previous_clusters_;
};

}  // namespace taut
