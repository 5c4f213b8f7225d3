// The default solver: XPBD (Macklin et al. 2016) with small substeps (Macklin et al. 2019). Ropes
// and what error control hands over are solved directly. The kernels are in constraints/.

#include <algorithm>
#include <utility>

#include "physics/constraints/attachments.hpp"
#include "physics/constraints/bending.hpp"
#include "physics/forces/dampers.hpp"
#include "physics/solvers/contact/particle_contact_solver.hpp"
#include "physics/solvers/direct/direct_solver.hpp"
#include "physics/solvers/direct/link_partition.hpp"
#include "physics/solvers/particle_solver.hpp"
#include "physics/solvers/simd_distance_solver.hpp"

namespace taut {
namespace {

// The links of objects that hold gas, or of those that do not.
std::vector<Index> select_links(const Topology& topology, std::span<const Index> links,
                                bool with_gas) {
  std::vector<Index> selected;
  std::ranges::copy_if(links, std::back_inserter(selected), [&](Index link) {
    const Index object = topology.particles[topology.links[link].a].object;
    const bool own = topology.particles[topology.links[link].b].object == object;
    return (own && topology.objects[object].chamber != no_index) == with_gas;
  });
  return selected;
}

std::vector<Index> with_sleeping_bends(const Topology& topology, std::vector<Index> bends,
                                       std::span<const std::uint8_t> sleeping_objects) {
  if (sleeping_objects.empty()) return bends;
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (sleeping_objects[topology.particles[topology.bends[i].particles[0]].object] != 0)
      bends.push_back(i);
  }
  sort_distinct(bends);
  return bends;
}

class Xpbd final : public ParticleSolver {
 public:
  Xpbd(const Topology& topology, ParticleEnvironment& environment,
       std::span<const double> inverse_mass, LinkPartition partition,
       std::span<const std::uint8_t> sleeping_objects)
      : ParticleSolver(environment),
        dampers_(topology, partition.relaxed),
        sheets_(topology, inverse_mass, select_links(topology, partition.relaxed, false),
                SimdDistanceSolver::Method::strips),
        membranes_(topology, inverse_mass, select_links(topology, partition.relaxed, true),
                   environment.gas),
        bending_(topology, with_sleeping_bends(topology, sheets_.adopt_dihedrals(topology),
                                               sleeping_objects)),
        attachments_(topology, partition.relaxed_attachments),
        direct_(std::move(partition.systems), topology, inverse_mass, environment),
        relaxed_(std::move(partition.relaxed)),
        always_shared_(find_parents(topology)) {
    // Bends act once, first, so that they are part of the prediction that the links then correct.
    use_sets(topology, {&dampers_, &bending_, &sheets_, &membranes_, &attachments_, &direct_});
    for (const ConstraintSet* set : sets()) set->mark_particles(always_shared_);
    std::vector<bool> is_loaded;  // by what is no constraint
    is_loaded.reserve(topology.objects.size());
    for (const Object& object : topology.objects)
      is_loaded.push_back(topology.pool && is_watertight(topology, object));
    for (const AppliedForce& applied : topology.applied_forces) is_loaded[applied.target] = true;
    for (Index i = 0; i < always_shared_.size(); ++i) {
      always_shared_[i] = always_shared_[i] || is_loaded[topology.particles[i].object] ||
                          !sheets_.contains(i) ||
                          topology.owner_of(i).particles.size() <= small_object_size;
    }
  }

  void begin_step(Substep& substep, State& state) override {
    choose_shared(substep, state.inputs.particle_forces);
    substep.moving = shared_;
    sheets_.follow(environment().contacts.paths());
    ParticleSolver::begin_step(substep, state);
  }

  void resolve_impacts(const Substep& /*substep*/) override {
    environment().contacts.resolve_impacts();
  }

  [[nodiscard]] bool bounds_motion() const override { return true; }
  [[nodiscard]] bool has_drifted() const override {
    return sheets_.has_drifted(environment().contacts.broad_phase().path_fraction());
  }
  void share_all(const Substep& substep) override { sheets_.share_all(substep); }

  [[nodiscard]] std::span<const Index> iterated_links() const override { return relaxed_; }

  [[nodiscard]] double bending_ratio() const override {
    return std::max(sheets_.bending_ratio(), bending_.max_stability_ratio());
  }

  [[nodiscard]] bool has_given_up() const override { return direct_.has_given_up(); }

  void add_direct_costs(const Topology& topology, std::span<double> costs) const override {
    direct_.add_costs(topology, costs);
  }

 private:
  // Picks the particles that something other than the SIMD solver may act on in this step.
  void choose_shared(const Substep& substep, std::span<const StepInputs::ParticleForce> forces) {
    const Boundaries& boundaries = environment().contacts.boundaries;
    const bool any_boundaries = boundaries.count() > 0;
    double max_speed_squared = 0;
    for (std::size_t i = 0; any_boundaries && i < substep.moving.size(); ++i) {
      max_speed_squared =
          std::max(max_speed_squared, length_squared(substep.velocity[substep.moving[i]]));
    }
    // Links can give any particle the fastest one's speed, and a whip's tip doubles it.
    const double dt = substep.settings.timestep;
    const double margin =
        0.05 + dt * (2 * std::sqrt(max_speed_squared) + dt * length(substep.settings.gravity));
    shared_.clear();
    for (const Index i : substep.moving) {
      if (always_shared_[i] || environment().air.acts_on(i) ||
          environment().contacts.may_touch(i) ||
          std::ranges::binary_search(forces, i, {}, &StepInputs::ParticleForce::particle) ||
          (substep.mouse && substep.mouse->grabbed.depends_on(i)) ||
          (any_boundaries && boundaries.nearest(substep, i).separation < margin)) {
        shared_.push_back(i);
      }
    }
  }

  static constexpr std::size_t small_object_size = 64;  // particles; copying so few costs nothing

  Dampers dampers_;  // the direct solve has its own
  SimdDistanceSolver sheets_;
  Membranes membranes_;
  BendingSolver bending_;  // of all but the sheets, which solve their own
  Attachments attachments_;
  DirectSolver direct_;
  std::vector<Index> relaxed_;
  std::vector<bool> always_shared_;
  std::vector<Index> shared_;
};

}  // namespace

std::unique_ptr<ParticleSolver> make_xpbd(const Topology& topology,
                                          ParticleEnvironment& environment,
                                          std::span<const double> inverse_mass,
                                          std::span<const Index> direct_objects,
                                          std::span<const std::uint8_t> sleeping_objects) {
  LinkPartition partition = partition_links(topology, inverse_mass, direct_objects);
  if (!sleeping_objects.empty()) {
    std::erase_if(partition.relaxed,
                  [&](Index link) { return sleeping_objects[topology.object_of_link(link)] != 0; });
  }
  return std::make_unique<Xpbd>(topology, environment, inverse_mass, std::move(partition),
                                sleeping_objects);
}

}  // namespace taut
