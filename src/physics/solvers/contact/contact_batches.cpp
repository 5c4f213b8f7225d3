#include "physics/solvers/contact/contact_batches.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "physics/model/impulse_log.hpp"
#include "physics/solvers/contact/contact_laws-inl.hpp"

namespace taut {
namespace {

namespace laws = HWY_NAMESPACE::reals;

laws::SolverBody<double> solver_body_of(const BodySubstep& substep, Index body) {
  const glm::dmat3& inertia = substep.mass_data[body].inverse_inertia;
  return {.initial = {triple_of<double>(substep.bodies[body].velocity),
                      triple_of<double>(substep.bodies[body].angular_velocity)},
          .delta = {},
          .inverse_mass = substep.mass_data[body].inverse_mass,
          .inverse_inertia = {inertia[0][0], inertia[1][1], inertia[2][2], inertia[0][1],
                              inertia[0][2], inertia[1][2]}};
}

laws::SolverContact<double> solver_contact_of(const BodySubstep& substep, ScalarContact& contact) {
  const ContactKey& key = contact.key;
  laws::SolverContact<double> pair(contact.rows, contact.count, key.b_dynamic);
  pair.a = solver_body_of(substep, key.a);
  pair.b = key.moving_b() != no_index ? solver_body_of(substep, key.b) : laws::SolverBody<double>{};
  return pair;
}

// Runs a contact law, and adds its velocity changes to the bodies.
template <typename Law>
void apply_law(const BodySubstep& substep, ScalarContact& contact, const Law& law) {
  laws::SolverContact<double> pair = solver_contact_of(substep, contact);
  law(pair);
  const auto add = [&](Index body, const laws::SpatialVelocity<double>& delta) {
    substep.bodies[body].velocity += vec_of(delta.velocity);
    substep.bodies[body].angular_velocity += vec_of(delta.angular_velocity);
  };
  add(contact.key.a, pair.a.delta);
  if (contact.key.b_dynamic) add(contact.key.b, pair.b.delta);
}

// A ContactRows as the list of numbers that it is.
using RowList = std::array<double, real_count(4)>;

}  // namespace

void ScalarContact::solve(const BodySubstep& substep, const ContactSoftness& softness) {
  apply_law(substep, *this, [&](auto& pair) {
    laws::solve(pair, substep.h, softness.bias_rate, softness.impulse_scale);
  });
}

void ScalarContact::solve_friction(const BodySubstep& substep) {
  apply_law(substep, *this, [](auto& pair) { laws::solve_friction(pair); });
}

void ScalarContact::relax(const BodySubstep& substep) {
  apply_law(substep, *this, [&](auto& pair) { laws::relax(pair, substep.h); });
}

bool ScalarContact::has_impact(const BodySubstep& substep) {
  return laws::first_impact_separation(solver_contact_of(substep, *this), substep.h) < infinity;
}

bool ScalarContact::is_resting(const BodySubstep& substep) {
  const laws::SolverContact<double> pair = solver_contact_of(substep, *this);
  const laws::SpatialVelocity<double> motion = pair.relative_velocity();
  bool touches = false;
  for (Index i = 0; i < count; ++i) {
    if (rows.points[i].separation > tolerances.level_distance * pair.scale()) continue;
    const double speed = pair.normal_velocity(motion, i);
    if (speed < -rows.impact_speed) return false;
    touches = touches || speed < rows.impact_speed;
  }
  return touches;
}

void ScalarContact::clear_impulses() {
  laws::clear_impulses(rows, count);
}

// A bounce happens at the present position, less than a substep early. A face that is nearly level
// lands all at once: otherwise each bounce would multiply the smallest tilt a thousandfold. Points
// further off get impacts of their own, since slowing them as speculative contacts would lose
// energy.
void ScalarContact::begin_impact(const BodySubstep& substep) {
  clear_impulses();
  if (rows.restitution == 0) return;  // it stays a speculative contact
  const double first_separation =
      std::max(laws::first_impact_separation(solver_contact_of(substep, *this), substep.h), 0.0);
  for (auto& point : rows.points)
    point.separation = point.separation < first_separation + tolerances.level_distance *
                                                                 length_scale(rows.thickness)
                           ? 0
                           : infinity;
}

void ScalarContact::log(const BodySubstep& substep) const {
  if (substep.log == nullptr) return;
  const Vec3 normal = vec_of(rows.normal);
  Vec3 impulse = vec_of(rows.impact) + vec_of(rows.friction);
  for (const auto& point : std::span(rows.points).first(count))
    impulse += point.normal_impulse * normal;
  substep.log->add(ImpulseLog::side_of_body(substep.topology, key.a),
                   ImpulseLog::side_under_body(substep, key.b),
                   substep.bodies[key.a].position + vec_of(rows.arm_a), normal, impulse);
}

void ScalarContact::apply_restitution(const BodySubstep& substep) {
  double normal_impulse = 0;
  Vec3 torque(0);
  for (auto& point : std::span(rows.points).first(count)) {
    normal_impulse += rows.restitution * point.normal_impulse;
    torque += rows.restitution * point.normal_impulse * vec_of(point.r_cross_n);
    point.normal_impulse *= 1 + rows.restitution;
  }
  apply_law(substep, *this, [&](auto& pair) {
    pair.apply_impulse(triple_of<double>(normal_impulse * vec_of(rows.normal)),
                       triple_of<double>(torque));
  });
}

void ContactBatches::begin_step(std::size_t bodies) {
  kernel_ = ContactKernel::current();
  groups_.resize(std::size_t{2} * colours_in_half * 4);
  for (const Index used : used_) {
    Group& group = groups_[used];
    for (auto* list : {&group.free_slots, &group.a, &group.b, &group.dummies}) list->clear();
    group.keys.clear();
    group.lines.clear();
  }
  used_.clear();
  colouring_.reset(bodies);
  record_of_.assign(bodies, no_index);
  record_bodies_.clear();
  records_.clear();
  batches_.clear();
  colours_.clear();
}

// Takes the first colour that neither body has.
ContactSlot ContactBatches::add(const ContactKey& key, Index count) {
  const Index first = key.b_dynamic ? 0 : colours_in_half;
  const std::array bodies{key.a, key.b_dynamic ? key.b : key.a};
  const Index colour = std::min(colouring_.lowest_free(bodies, first), first + colours_in_half - 1);
  colouring_.take(bodies, colour);

  ContactSlot slot{.group = 4 * colour + count - 1};
  slot.index = allocate_slot(slot.group);
  Group& group = groups_[slot.group];
  group.keys[slot.index] = key;
  group.a[lane_of(slot)] = record_of(key.a);
  if (key.moving_b() != no_index) group.b[lane_of(slot)] = record_of(key.b);
  return slot;
}

void ContactBatches::remove(ContactSlot slot) {
  Group& group = groups_[slot.group];
  ContactKey& key = group.keys[slot.index];
  colouring_.release(std::array{key.a, key.b_dynamic ? key.b : key.a}, colour_of(slot.group));
  key = {};
  group.a[lane_of(slot)] = group.b[lane_of(slot)] = group.dummies[lane_of(slot) / lanes()];
  group.free_slots.push_back(slot.index);
  float* column = group.numbers() + first_number(slot);
  for (std::size_t i = 0; i < real_count(points_of(slot.group)); ++i) column[i * lanes()] = 0;
}

Index ContactBatches::allocate_slot(Index group) {
  Group& own = groups_[group];
  if (!own.free_slots.empty()) {
    const Index index = own.free_slots.back();
    own.free_slots.pop_back();
    return index;
  }
  const auto index = static_cast<Index>(own.keys.size());
  if (index == 0) used_.insert(std::ranges::lower_bound(used_, group), group);
  if (lane_of({group, index}) == own.a.size()) add_batch(group);
  own.keys.emplace_back();
  return index;
}

void ContactBatches::add_batch(Index group) {
  Group& own = groups_[group];
  own.dummies.push_back(add_record(no_index));
  own.a.insert(own.a.end(), lanes(), own.dummies.back());
  own.b.insert(own.b.end(), lanes(), own.dummies.back());
  const std::size_t bytes = own.a.size() * real_count(points_of(group)) * sizeof(float);
  own.lines.resize((bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine));
}

Index ContactBatches::add_record(Index body) {
  record_bodies_.push_back(body);
  records_.emplace_back();
  return static_cast<Index>(records_.size() - 1) * BodyRecord::blocks;
}

Index ContactBatches::record_of(Index body) {
  if (record_of_[body] == no_index) record_of_[body] = add_record(body);
  return record_of_[body];
}

void ContactBatches::fill(ContactSlot slot, const ContactRows<float>& rows) {
  using Rows = ContactRows<float>;
  float* column = groups_[slot.group].numbers() + first_number(slot);
  const std::size_t stride = lanes();
  const auto copy = [&](std::size_t first, std::size_t bytes) {
    const std::byte* from = reinterpret_cast<const std::byte*>(&rows) + first * sizeof(float);
#pragma GCC unroll 26
    for (std::size_t i = 0; i < bytes / sizeof(float); ++i)
      std::memcpy(column + (first + i) * stride, from + i * sizeof(float), sizeof(float));
  };
  copy(0, offsetof(Rows, high_mass_ratio));
  for (Index i = 0; i < points_of(slot.group); ++i)
    copy(real_count(i), offsetof(Rows::Point, effective_mass));
}

void ContactBatches::write(ContactSlot slot, const ScalarContact& contact) {
  float* column = groups_[slot.group].numbers() + first_number(slot);
  const auto list = std::bit_cast<RowList>(contact.rows);
  for (std::size_t i = 0; i < real_count(contact.count); ++i)
    column[i * lanes()] = static_cast<float>(list[i]);
}

ScalarContact ContactBatches::read(ContactSlot slot) const {
  const Group& group = groups_[slot.group];
  const float* from = group.numbers() + first_number(slot);
  const Index count = points_of(slot.group);
  RowList list{};
  for (std::size_t i = 0; i < real_count(count); ++i) list[i] = from[i * lanes()];
  return {group.keys[slot.index], count, std::bit_cast<ContactRows<double>>(list)};
}

void ContactBatches::list_batches() {
  std::size_t total = 0;
  for (const Index used : used_) total += groups_[used].dummies.size();
  batches_.resize(total);
  colours_.clear();
  std::size_t next = 0;
  Index colour = no_index;
  for (const Index used : used_) {
    Group& group = groups_[used];
    if (colour_of(used) != colour) colours_.push_back({{&batches_[next], 0}, overflow(used)});
    colour = colour_of(used);
    for (std::size_t lane = 0; lane < group.a.size(); lane += lanes()) {
      batches_[next++] = {.rows = group.numbers() + lane * real_count(points_of(used)),
                          .a = &group.a[lane],
                          .b = &group.b[lane],
                          .count = points_of(used),
                          .b_dynamic = colour < colours_in_half};
    }
    std::span<const ContactBatch>& batches = colours_.back().batches;
    batches = {batches.data(), batches.size() + group.dummies.size()};
  }
}

}  // namespace taut
