#include "physics/solvers/contact/contact_solver.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>

#include "physics/model/integration.hpp"
#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr double heavy_mass_ratio = 10;
constexpr std::size_t max_extra_iterations = 32;
constexpr std::size_t max_extra_solves = 2048;  // of a contact, in a stage
constexpr int load_passes = 4;                  // each carries a load down by at least one body

// The dynamic bodies above and below a contact. A steep one has neither, nor has one that is left
// to ArticulatedContacts.
std::pair<Index, Index> upper_and_lower(const ContactKey& key, const Articulations& articulations) {
  if (articulations.of(key.a) || articulations.of(key.b)) return {no_index, no_index};
  const Index b = key.b_dynamic ? key.b : no_index;
  if (key.a_on_b) return {key.a, b};
  return key.b_on_a ? std::pair(b, key.a) : std::pair(no_index, no_index);
}

constexpr std::size_t contact_grain = 256;

void write_mass_data(const BodyMassData& mass_data, BodyRecord& record) {
  const glm::dmat3& inertia = mass_data.inverse_inertia;
  record.inverse_mass = static_cast<float>(mass_data.inverse_mass);
  record.xx = static_cast<float>(inertia[0][0]);
  record.yy = static_cast<float>(inertia[1][1]);
  record.zz = static_cast<float>(inertia[2][2]);
  record.xy = static_cast<float>(inertia[0][1]);
  record.xz = static_cast<float>(inertia[0][2]);
  record.yz = static_cast<float>(inertia[1][2]);
}

}  // namespace

void MassRatioSolver::begin_step(const Topology& topology) {
  double lightest = infinity;
  double heaviest = 0;
  for (const Body& body : topology.bodies) {
    if (body.is_static) continue;
    lightest = std::min(lightest, body.mass);
    heaviest = std::max(heaviest, body.mass);
  }
  possible_ = heaviest > heavy_mass_ratio * lightest;
  slots_.clear();
  extra_iterations_ = 0;
}

bool MassRatioSolver::propagate_loads(const BodySubstep& substep, const ContactBatches& batches,
                                      const Articulations& articulations) {
  const std::span<const Body> bodies = substep.topology.bodies;
  supported_mass_.assign(bodies.size(), 0);
  for (int pass = 0; pass < load_passes; ++pass) {
    bool grew = false;
    batches.for_each([&](ContactSlot, const ContactKey& key) {
      const auto [upper, lower] = upper_and_lower(key, articulations);
      if (upper == no_index || lower == no_index) return;
      const double load = std::max(supported_mass_[upper], bodies[upper].mass);
      if (load <= std::max(supported_mass_[lower], heavy_mass_ratio * bodies[lower].mass)) return;
      supported_mass_[lower] = load;
      grew = true;
    });
    if (!grew) return pass > 0;
  }
  return true;
}

void MassRatioSolver::find(const BodySubstep& substep, ContactBatches& batches,
                           const Articulations& articulations) {
  constexpr std::size_t mark = offsetof(ContactRows<float>, high_mass_ratio);
  for (const ContactSlot slot : slots_) batches.at(slot, mark) = 0;
  slots_.clear();
  extra_iterations_ = 0;
  if (!possible_ || !propagate_loads(substep, batches, articulations)) return;
  const std::span<const Body> bodies = substep.topology.bodies;
  batches.for_each([&](ContactSlot slot, const ContactKey& key) {
    const auto [upper, lower] = upper_and_lower(key, articulations);
    if (upper == no_index) return;
    const bool heavy =
        lower != no_index && bodies[upper].mass > heavy_mass_ratio * bodies[lower].mass;
    if (!heavy && supported_mass_[upper] == 0) return;
    slots_.push_back(slot);
    batches.at(slot, mark) = 1;
  });
  // Stiffness grows as the iterations, but as the square of the substeps. So more substeps share
  // the same extra work.
  const std::size_t solves = max_extra_solves * default_substeps /
                             static_cast<std::size_t>(std::max(substep.count, default_substeps));
  extra_iterations_ = static_cast<int>(std::min(max_extra_iterations, solves / slots_.size()));
}

ContactSoftness MassRatioSolver::softness(double h) const {
  ContactSoftness stiffer = ContactSoftness::for_substep(h);
  stiffer.impulse_scale /= std::max(extra_iterations_ / 2.0, 1.0);
  return stiffer;
}

void MassRatioSolver::iterate(const BodySubstep& substep, ContactBatches& batches,
                              SolverStage stage) {
  if (extra_iterations_ == 0) return;
  const ContactSoftness stiffer = softness(substep.h);
  copies_.clear();
  for (const ContactSlot slot : slots_) copies_.push_back(batches.read(slot));
  for (int iteration = 0; iteration < extra_iterations_; ++iteration) {
    for (ScalarContact& contact : copies_) {
      if (stage == SolverStage::soft) {
        contact.solve(substep, stiffer);
      } else {
        contact.relax(substep);
      }
    }
  }
  for (std::size_t i = 0; i < slots_.size(); ++i) batches.write(slots_[i], copies_[i]);
}

// One warm-started iteration acts as a spring of about 2·m/h², and a stiffer contact would make a
// stack oscillate. So the stiffness is κ·m/h², and γ = β·h/(κ + β·h). The bias rate has a bound of
// its own, so that an overlap is cleared no faster at more substeps.
ContactSoftness ContactSoftness::for_substep(double h) {
  constexpr double stiffness = 0.75;    // κ
  constexpr double max_bias = 0.038;    // β·h
  constexpr double max_bias_rate = 40;  // 1/s
  const double bias_rate = std::min(max_bias_rate, max_bias / h);
  return {.bias_rate = bias_rate, .impulse_scale = bias_rate * h / (stiffness + bias_rate * h)};
}

template <typename Visit>
void ContactSolver::for_each_record(std::size_t first, const Visit& visit) {
  constexpr std::size_t grain = 2048;
  const std::span<const Index> bodies = batches_.record_bodies().subspan(first);
  const std::span<BodyRecord> records = batches_.records().subspan(first);
  parallel_each(bodies.size(), grain, [&](std::size_t i) {
    if (bodies[i] != no_index) visit(bodies[i], records[i]);
  });
}

bool ContactSolver::run_kernel(const ContactPass& pass) {
  const ContactKernel& kernel = batches_.kernel();
  std::atomic<bool> pending = false;
  const auto run = [&](std::span<const ContactBatch> batches, bool in_order) {
    const std::size_t grain = in_order ? batches.size() : contact_grain / kernel.lanes;
    parallel_ranges(batches.size(), grain, [&](std::size_t begin, std::size_t end) {
      if (kernel.run(pass, batches.subspan(begin, end - begin), batches_.records().data()))
        pending.store(true, std::memory_order_relaxed);
    });
  };
  if (pass.kind == ContactPass::Kind::prepare) {
    run(batches_.batches(), false);  // it writes to no body
  } else {
    for (const ContactBatches::Colour& colour : batches_.colours())
      run(colour.batches, colour.overflow);
  }
  return pending;
}

void ContactSolver::copy_velocities(const BodySubstep& substep) {
  for_each_record(0, [&](Index body, BodyRecord& record) {
    record.velocity = triple_of<float>(substep.bodies[body].velocity);
    record.angular_velocity = triple_of<float>(substep.bodies[body].angular_velocity);
    record.delta_velocity = record.delta_angular_velocity = {};
  });
}

bool ContactSolver::run_on_bodies(const BodySubstep& substep, const ContactPass& pass) {
  copy_velocities(substep);
  const bool pending = run_kernel(pass);
  for_each_record(0, [&](Index body, const BodyRecord& record) {
    substep.bodies[body].velocity += vec_of(record.delta_velocity);
    substep.bodies[body].angular_velocity += vec_of(record.delta_angular_velocity);
  });
  return pending;
}

void ContactSolver::begin_step(const BodySubstep& substep) {
  batches_.begin_step(substep.bodies.size());
  mass_ratio_.begin_step(substep.topology);
  known_records_ = 0;
}

void ContactSolver::copy_mass_data(const BodySubstep& substep, std::size_t first) {
  for_each_record(first, [&](Index body, BodyRecord& record) {
    write_mass_data(substep.mass_data[body], record);
  });
}

// Effective masses use the bodies' true inertia. They outlast a body's geometric stiffness, so if
// they included it they would later be too great.
void ContactSolver::prepare(const BodySubstep& substep, bool any_inertia_raised) {
  if (any_inertia_raised) {
    for_each_record(0, [&](Index body, BodyRecord& record) {
      if (substep.mass_data[body].inverse_mass == 0) return;
      const Body& own = substep.topology.bodies[body];
      write_mass_data(mass_data_of(own.mass, own.inertia, substep.bodies[body].orientation),
                      record);
    });
  }
  copy_velocities(substep);
  run_kernel({.kind = ContactPass::Kind::prepare, .h = substep.h});
  if (any_inertia_raised) copy_mass_data(substep, 0);
}

void ContactSolver::update_batches(const BodySubstep& substep, const Articulations& articulations,
                                   bool any_inertia_raised) {
  batches_.list_batches();
  copy_mass_data(substep, std::exchange(known_records_, batches_.records().size()));
  prepare(substep, any_inertia_raised);
  mass_ratio_.find(substep, batches_, articulations);
}

void ContactSolver::update_effective_masses(const BodySubstep& substep, bool any_inertia_raised) {
  batches_.for_each([&](ContactSlot slot, const ContactKey& /*key*/) {
    batches_.at(slot, offsetof(ContactRows<float>, needs_prepare)) = 1;
  });
  copy_mass_data(substep, 0);
  prepare(substep, any_inertia_raised);
}

// An impact crosses at least two contacts in an iteration. One that is still propagating after the
// last is ended by the soft solve, which spreads it over the bodies.
void ContactSolver::resolve_impacts(const BodySubstep& substep,
                                    const Articulations& articulations) {
  constexpr int max_iterations = 64;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    const bool pending =
        run_on_bodies(substep, {.kind = ContactPass::Kind::impacts, .h = substep.h});
    log_inelastic_impacts(substep);
    if (!pending) return;
    if (iteration == 0) impacts_.build_adjacency(substep, batches_);
    if (!impacts_.solve_pending(substep, batches_, articulations)) return;
  }
}

void ContactSolver::log_inelastic_impacts(const BodySubstep& substep) {
  constexpr std::size_t offset = offsetof(ContactRows<float>, impact);
  if (substep.log == nullptr) return;
  batches_.for_each([&](ContactSlot slot, const ContactKey& /*key*/) {
    if (batches_.view(slot).vector_at(offset) == Vec3(0)) return;
    ScalarContact contact = batches_.read(slot);
    contact.clear_impulses();
    contact.log(substep);
    for (std::size_t axis = 0; axis < 3; ++axis)
      batches_.at(slot, offset + axis * sizeof(float)) = 0;
  });
}

void ContactSolver::log_impulses(const BodySubstep& substep) const {
  if (substep.log == nullptr) return;
  batches_.for_each(
      [&](ContactSlot slot, const ContactKey& /*key*/) { batches_.read(slot).log(substep); });
}

void ContactSolver::warm_start(const BodySubstep& substep) {
  run_on_bodies(substep, {.kind = ContactPass::Kind::warm_start});
}

void ContactSolver::cold_start(const BodySubstep& substep) {
  constexpr int iterations = 32;
  for (int i = 0; i < iterations; ++i)
    run_on_bodies(substep, {.kind = ContactPass::Kind::solve, .h = substep.h});
}

void ContactSolver::solve(const BodySubstep& substep) {
  run_on_bodies(substep,
                {.kind = ContactPass::Kind::solve,
                 .h = substep.h,
                 .softness = ContactSoftness::for_substep(substep.h),
                 .mass_ratio_impulse_scale = mass_ratio_.softness(substep.h).impulse_scale});
  mass_ratio_.iterate(substep, batches_, SolverStage::soft);
}

double ContactSolver::strain(const BodySubstep& substep, const Articulations& articulations) {
  using Rows = ContactRows<float>;
  const ContactSoftness softness = ContactSoftness::for_substep(substep.h);
  const double under_heavy = mass_ratio_.softness(substep.h).impulse_scale;
  islands_.reset(substep.bodies.size());
  batches_.for_each([&](ContactSlot /*slot*/, const ContactKey& key) {
    if (key.b_dynamic) islands_.join(key.a, key.b);
  });
  island_mass_.assign(substep.bodies.size(), 0);
  for (Index i = 0; i < island_mass_.size(); ++i)
    island_mass_[islands_.find(i)] += substep.topology.bodies[i].mass;

  const double gravity = std::max(length(substep.settings.gravity), standard_gravity);
  double worst = 0;
  batches_.for_each([&](ContactSlot slot, const ContactKey& key) {
    if (articulations.of(key.a) || articulations.of(key.b)) return;
    const ContactBatches::View contact = batches_.view(slot);
    // A greater load is of a jam or a blow, which would only grow with the stiffness.
    const double weight = substep.h * gravity * island_mass_[islands_.find(key.a)];
    double speed = 0;  // λ/m, of the point that bears most
    for (Index i = 0; i < contact.count; ++i) {
      const std::size_t point = offsetof(Rows, points) + i * sizeof(Rows::Point);
      const double impulse =
          std::min(contact.at(point + offsetof(Rows::Point, normal_impulse)), weight);
      speed = std::max(speed, impulse / contact.at(point + offsetof(Rows::Point, effective_mass)));
    }
    const double scale =
        contact.at(offsetof(Rows, high_mass_ratio)) > 0 ? under_heavy : softness.impulse_scale;
    const double depth = speed * scale / ((1 - scale) * softness.bias_rate);
    worst = std::max(worst, depth / contact.at(offsetof(Rows, thickness)));
  });
  return worst;
}

// The separations need the velocity that was integrated, and the impulses need the present one. So
// the first is the record's initial velocity, and what the joints and the rotation have changed
// since is its initial delta.
void ContactSolver::relax(const BodySubstep& substep, std::span<const Motion> integrated) {
  const auto change_since = [](const Vec3& now, const Vec3& then) {
    return triple_of<float>(now - then);
  };
  // In floats, since g++ 12 drops a cast to float and back when it vectorises the code.
  const auto added_to = [](const Triple<float>& after, const Triple<float>& before) {
    return Vec3(after.x - before.x, after.y - before.y, after.z - before.z);
  };
  for_each_record(0, [&](Index body, BodyRecord& record) {
    write_mass_data(substep.mass_data[body], record);
    record.velocity = triple_of<float>(integrated[body].velocity);
    record.angular_velocity = triple_of<float>(integrated[body].angular_velocity);
    record.delta_velocity = change_since(substep.bodies[body].velocity, integrated[body].velocity);
    record.delta_angular_velocity =
        change_since(substep.bodies[body].angular_velocity, integrated[body].angular_velocity);
  });
  run_kernel({.kind = ContactPass::Kind::relax, .h = substep.h});
  for_each_record(0, [&](Index body, const BodyRecord& record) {
    BodyState& state = substep.bodies[body];
    state.velocity +=
        added_to(record.delta_velocity, change_since(state.velocity, integrated[body].velocity));
    state.angular_velocity +=
        added_to(record.delta_angular_velocity,
                 change_since(state.angular_velocity, integrated[body].angular_velocity));
  });
  mass_ratio_.iterate(substep, batches_, SolverStage::relax);
}

}  // namespace taut
