#include "physics/solvers/simd_distance_solver.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "physics/constraints/stick.hpp"
#include "physics/geometry/mass_properties.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

// Less work than this is not worth another thread's cache misses.
constexpr std::size_t block_grain = 4096;
constexpr std::size_t slot_grain = 4 * block_grain;

// A correction a·h² must be far above the rounding of an offset, which grows by v·h in each
// substep.
constexpr int substeps_per_origin = 32;

void set_xyz(Float4& to, const Vec3& from) {
  to = {static_cast<float>(from.x), static_cast<float>(from.y), static_cast<float>(from.z), to[3]};
}

std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// Links and gas act along gradients found at predicted positions, so their corrections leave a
// small torque about the current ones. On a taut membrane it accumulates, and a balloon left alone
// starts to rotate. This removes the change ΔL in the angular momentum of each free object that
// holds gas: v -= (I⁻¹·ΔL) × r, with I and r about its centre of mass.
void restore_angular_momentum(const Substep& substep, const Object& object,
                              std::span<const Vec3> before) {
  const Vec3 origin = substep.position[object.particles.front()];
  Moments moments;
  Vec3 angular_momentum_change(0);  // the same about any point, as linear momentum is conserved
  for (const Index i : object.particles) {
    if (substep.inverse_mass[i] == 0) return;  // a pin gives a true torque
    const double m = 1 / substep.inverse_mass[i];
    const Vec3 r = substep.position[i] - origin;
    moments.add(m, r);
    angular_momentum_change += cross(m * r, substep.velocity[i] - before[i]);
  }
  const Vec3 centre = moments.centre();
  const Vec3 angular_velocity =
      inverse_inertia_of(moments.central_second(), 1e-6) * angular_momentum_change;
  for (const Index i : object.particles) {
    substep.velocity[i] -= cross(angular_velocity, substep.position[i] - origin - centre);
  }
}

}  // namespace

SimdDistanceSolver::SimdDistanceSolver(const Topology& topology,
                                       std::span<const double> inverse_mass,
                                       std::span<const Index> links, Method method)
    : method_(method), links_(links.begin(), links.end()) {
  assign_slots(topology, inverse_mass, links);
  const auto is_here = [&](Index id) { return std::ranges::binary_search(links, id); };
  can_break_ = std::ranges::any_of(topology.objects, [&](const Object& object) {
    return object.break_force < infinity && std::ranges::any_of(object.links, is_here);
  });
  std::ranges::copy_if(links, std::back_inserter(springs_), [&](Index id) {
    const Link& link = topology.links[id];
    const double stiffness = topology.materials[link.material].stiffness;
    return stiffness > 0 && stiffness != rigid && inverse_mass[link.a] + inverse_mass[link.b] > 0;
  });
  if (method == Method::links) {
    batches_.assign(topology, links, slots());
    return;
  }

  StripPartition partition = find_strips(topology, links);
  batches_.assign(topology, partition.unassigned, slots());
  strips_ = StripBatches(topology, std::move(partition.colours), slots());
}

void SimdDistanceSolver::assign_slots(const Topology& topology,
                                      std::span<const double> inverse_mass,
                                      std::span<const Index> links) {
  slot_of_.assign(topology.particles.size(), no_index);
  for (const Index link : links) {
    slot_of_[topology.links[link].a] = slot_of_[topology.links[link].b] = 0;
  }
  const auto add_particles = [&](bool free) {
    for (Index i = 0; i < slot_of_.size(); ++i) {
      if (slot_of_[i] == no_index || (inverse_mass[i] > 0) != free) continue;
      slot_of_[i] = static_cast<Index>(particle_of_.size());
      particle_of_.push_back(i);
    }
  };
  add_particles(true);
  free_count_ = particle_of_.size();
  particle_of_.resize(round_up(free_count_, 4), no_index);
  free_blocks_ = particle_of_.size() / 4;
  add_particles(false);
  particle_of_.resize(round_up(particle_of_.size() + 1, simd_width), no_index);
  offset_.resize(particle_of_.size() / 4);
  predicted_ = velocity_ = offset_;
}

std::vector<Index> SimdDistanceSolver::adopt_dihedrals(const Topology& topology) {
  const auto object_of = [&](const Bend& bend) {
    return topology.particles[bend.particles[0]].object;
  };
  std::vector<bool> outside(topology.objects.size());
  for (const Bend& bend : topology.bends) {
    if (!is_dihedral(bend) ||
        !std::ranges::all_of(bend.particles, [&](Index i) { return contains(i); })) {
      outside[object_of(bend)] = true;
    }
  }
  std::vector<Index> adopted;
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (!outside[object_of(topology.bends[i])]) adopted.push_back(i);
  }
  dihedrals_ = SimdDihedralSolver(topology, adopted, slot_of_, slots().dummy());
  return adopted;
}

void SimdDistanceSolver::update_coefficients(const Substep& substep) {
  dihedrals_.update_coefficients(substep.topology, substep.inverse_mass, substep.h);
  batches_.update_coefficients(substep);
  strips_.update_coefficients(substep);
}

void SimdDistanceSolver::begin_step(const Substep& substep, State& state) {
  state_ = &state;
  if (!springs_.empty()) state.spring_error.resize(state.tension.size());
  shared_.clear();
  unshared_.clear();
  if (particle_of_.front() == no_index) return;
  const auto share = [&](Index i) {
    if (!contains(i)) return;
    shared_.push_back({.particle = i, .slot = slot_of_[i], .origin = substep.position[i]});
  };
  std::ranges::for_each(substep.moving, share);
  // Both the slots and the moving particles are in the world's order.
  for (Index slot = 0, next = 0; slot < free_count_; ++slot) {
    if (next < shared_.size() && shared_[next].slot == slot) {
      ++next;
    } else {
      unshared_.push_back(slot);
    }
  }
  for_each_kinematic_pin(substep.topology, state, [&](Index pin) {
    if (substep.inverse_mass[pin] == 0) share(pin);
  });
  // The strips borrow two arrays. The free particles' slots are set anew, and the pins' cleared.
  // So is the dummy, in which a step that blew up has left NaN.
  offset_.back() = predicted_.back() = {};
  strips_.begin_step(substep, slots(), offset_, predicted_);
  for (std::size_t i = free_blocks_; i < offset_.size(); ++i) offset_[i] = predicted_[i] = {};
  parallel_each(free_count_, slot_grain, [&](std::size_t slot) {
    const Index i = particle_of_[slot];
    in_slot(offset_, slot) = {0, 0, 0, static_cast<float>(substep.inverse_mass[i])};
    set_xyz(in_slot(velocity_, slot), substep.velocity[i]);
  });
  copy_paths(substep);
  batches_.begin_step(substep);
  if (method_ == Method::strips) local_.begin_step(substep, slots(), links_, state);
  dihedrals_.begin_step(substep.topology, substep.position);
  in_substep_ = false;
}

void SimdDistanceSolver::copy_paths(const Substep& substep) {
  simd_paths_.resize(
      paths_.empty() || unshared_.empty() ? 0 : round_up(free_count_, simd_width) / simd_width);
  if (simd_paths_.empty()) return;
  for (PathBatch& batch : simd_paths_)
    batch.max_drift_squared.fill(std::numeric_limits<float>::infinity());
  parallel_each(unshared_.size(), slot_grain, [&](std::size_t k) {
    const Index slot = unshared_[k];
    const SweptPath& path = paths_[particle_of_[slot]];
    PathBatch& batch = simd_paths_[slot / simd_width];
    const auto set = [lane = slot % simd_width](Triple<Lanes<float>>& to, const glm::vec3& v) {
      std::tie(to.x[lane], to.y[lane], to.z[lane]) = std::tie(v.x, v.y, v.z);
    };
    set(batch.start, path.start - substep.position[particle_of_[slot]]);
    set(batch.displacement, path.displacement);
    batch.max_drift_squared[slot % simd_width] =
        static_cast<float>(path.max_drift * path.max_drift);
  });
}

bool SimdDistanceSolver::has_drifted(double fraction) const {
  constexpr std::size_t run = 64;  // batches
  const std::size_t count = unshared_.empty() ? 0 : simd_paths_.size();
  return parallel_any((count + run - 1) / run, slot_grain / (run * simd_width), [&](std::size_t k) {
    return any_has_drifted(std::span(simd_paths_).subspan(k * run, std::min(run, count - k * run)),
                           &predicted_[4 * k * run], static_cast<float>(fraction));
  });
}

void SimdDistanceSolver::prepare(const Substep& substep) {
  if (in_substep_ && substep.index % substeps_per_origin == 0) {
    end_step(substep);
    begin_step(substep, *state_);
  }
  if (substep.index + 1 == substep.count && !springs_.empty()) {
    report_tensions(substep);
    for (const Index link : springs_) earlier_tensions_.push_back(substep.tension[link]);
  }
  SimdMotion motion{.h = static_cast<float>(substep.h),
                    .decay = static_cast<float>(substep.decay())};
  set_xyz(motion.velocity_change, substep.h * substep.settings.gravity);
  advance(motion);
  batches_.begin_substep(substep);
  strips_.begin_substep(substep);
  local_.begin_substep(substep);
  bending_done_ = false;
}

void SimdDistanceSolver::solve(const Substep& substep) {
  parallel_each(shared_.size(), block_grain,
                [&](std::size_t s) { shared_[s].copy_to(predicted_, substep); });
  if (!std::exchange(bending_done_, true)) dihedrals_.solve(predicted_);
  batches_.solve_forward(predicted_);
  strips_.solve(predicted_);
  batches_.solve_backward(predicted_, strips_.empty());
  local_.solve(predicted_);
  const double inverse_h = 1 / substep.h;
  parallel_each(shared_.size(), block_grain,
                [&](std::size_t s) { shared_[s].copy_from(predicted_, substep, inverse_h); });
}

// Each slot is made an offset from the particle's position in the world.
bool SimdDistanceSolver::is_converged(const Substep& substep) {
  for (const SharedParticle& shared : shared_)
    set_xyz(in_slot(predicted_, shared.slot), substep.h * substep.velocity[shared.particle]);
  return std::ranges::all_of(links_, [&](Index id) {
    const Link& link = substep.topology.links[id];
    const Float4& a = in_slot(predicted_, slot_of_[link.a]);
    const Float4& b = in_slot(predicted_, slot_of_[link.b]);
    const Vec3 d = substep.position[link.b] - substep.position[link.a] + xyz(b) - xyz(a);
    return a[3] + b[3] == 0 || is_within_tolerance(link, length(d), substep.settings.tolerance);
  });
}

void SimdDistanceSolver::end_step(const Substep& substep) {
  advance({.h = static_cast<float>(substep.h)});
  parallel_each(unshared_.size(), slot_grain, [&](std::size_t k) {
    const Index slot = unshared_[k];
    substep.position[particle_of_[slot]] += xyz(in_slot(offset_, slot));
    substep.velocity[particle_of_[slot]] = xyz(in_slot(velocity_, slot));
  });
  report_tensions(substep);
  if (substep.index == substep.count) measure_springs(substep);
}

void SimdDistanceSolver::share_all(const Substep& substep) {
  for (const Index slot : unshared_) {
    const Index i = particle_of_[slot];
    const Vec3 offset = xyz(in_slot(offset_, slot));
    shared_.push_back({.particle = i, .slot = slot, .origin = substep.position[i]});
    substep.position[i] += offset;
    substep.velocity[i] = (xyz(in_slot(predicted_, slot)) - offset) / substep.h;
  }
  unshared_.clear();
}

// A spring's error is its extension less T/k, with T the last substep's tension but for dampers.
void SimdDistanceSolver::measure_springs(const Substep& substep) {
  for (std::size_t i = 0; i < springs_.size(); ++i) {
    const Link link = substep.link_with_offset(springs_[i]);
    const double tension = (substep.tension[springs_[i]] - earlier_tensions_[i]) * substep.count;
    state_->spring_error[springs_[i]] =
        link.extension(distance(substep.position[link.a], substep.position[link.b])) -
        tension / substep.topology.materials[link.material].stiffness;
  }
  earlier_tensions_.clear();
}

void SimdDistanceSolver::report_tensions(const Substep& substep) {
  batches_.report_tensions(substep);
  strips_.report_tensions(substep);
  local_.report_tensions(substep);
}

void SimdDistanceSolver::advance(const SimdMotion& motion) {
  parallel_ranges(free_blocks_, block_grain, [&](std::size_t begin, std::size_t end) {
    const auto part = [&](LargeArray<ParticleBlock>& all) {
      return std::span(all).subspan(begin, end - begin);
    };
    integrate_simd_particles(
        {.offset = part(offset_), .predicted = part(predicted_), .velocity = part(velocity_)},
        motion, in_substep_);
  });
  in_substep_ = true;
}

void Membranes::mark_particles(std::vector<bool>& marked) const {
  for (Index i = 0; i < marked.size(); ++i) marked[i] = marked[i] || contains(i);
}

// With the gas at both ends, the whole iteration is symmetric.
void Membranes::solve(const Substep& substep) {
  if (std::ranges::all_of(gas_.direct_chambers, std::identity())) return;
  const Topology& topology = substep.topology;
  velocity_.resize(substep.velocity.size());
  for (const Chamber& chamber : topology.chambers) {
    for (const Index i : topology.objects[chamber.object].particles)
      velocity_[i] = substep.velocity[i];
  }
  gas_.solve(substep);
  SimdDistanceSolver::solve(substep);
  gas_.solve_again(substep);
  for (const Chamber& chamber : topology.chambers)
    restore_angular_momentum(substep, topology.objects[chamber.object], velocity_);
}

}  // namespace taut
