#include "physics/solvers/direct/articulation.hpp"
#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>
#include "physics/math/graph.hpp"
#include "physics/model/integration.hpp"

namespace taut {
namespace {

Connection::Scale scale_of(const Topology& topology, std::span<const Index> bodies,
                           std::span<const ConnectionId> ids) {
  Connection::Scale scale;
  const Vec3& origin = topology.bodies[bodies.front()].initial_pose.position;
  for (const Index i : bodies) {
    const Body& body = topology.bodies[i];
    const double radius = std::sqrt((body.inertia.x + body.inertia.y + body.inertia.z) / body.mass);
    scale.mass += body.mass;
    scale.size = std::max(scale.size, distance(body.initial_pose.position, origin) + radius);
  }
  for (const ConnectionId& id : ids) {
    if (id.kind != ConnectionId::Kind::joint) continue;
    const Joint& joint = topology.joints[id.joint];
    if (is_dynamic(topology, joint.a))
      scale.size = std::max(scale.size, length(joint.frame_a.position));
    if (is_dynamic(topology, joint.b))
      scale.size = std::max(scale.size, length(joint.frame_b.position));
  }
  return scale;
}

// Linear errors count relative to its size, but only up to this: a larger one is held as tightly.
constexpr double max_error_scale = 4;  // m

}  // namespace

Articulation::Articulation(const Topology& topology, std::span<const ConnectionId> ids) {
  bool anchored = false;
  for (const ConnectionId& id : ids) {
    connections_.emplace_back(topology, id);
    if (id.kind == ConnectionId::Kind::joint) ++joint_count_;
    for (const Index body : {id.a, id.b}) {
      if (is_dynamic(topology, body)) bodies_.push_back(body);
      anchored = anchored || !is_dynamic(topology, body);
    }
  }
  sort_distinct(bodies_);
  scale_ = scale_of(topology, bodies_, ids);
  has_loops_ = ids.size() >= bodies_.size() + (anchored ? 1 : 0);
}

void Articulation::begin_step(const BodySubstep& substep, State& state,
                              GeometricStiffness& stiffness) {
  stiffness_ = &stiffness;
  broken_count_ = 0;
  first_substep_ = true;
  for (Connection& each : connections_) each.begin_step(substep, state, scale_);
  if (constraints_.empty()) {
    // The connections have the same rows in every step, so these stay where they are.
    for (Connection& each : connections_)
      constraints_.push_back({each.a, each.b, each.rows.rows()});
    solver_.analyse(substep.topology, constraints_);
    velocities_.resize(solver_.system().bodies().size());
    predicted_.resize(velocities_.size());
    load_stiffness_.resize(velocities_.size());
  }
  rows_changed();
  for (std::size_t node = 0; node < moving().size(); ++node) {
    stiffness.assign(substep, moving()[node], load_stiffness_[node]);
  }
  for (Connection& each : connections_) {
    each.rows.choose_theta();
    each.rows.update_rod_damping();
  }
  solver_.read_velocities(substep, velocities_);
  correcting_ = has_error();
}

void Articulation::linearise(const BodySubstep& substep) {
  for (Connection& each : connections_) each.linearise(substep);
  solver_.invalidate();
}

void Articulation::rows_changed() {
  solver_.invalidate();
  measure_loads();
}

void Articulation::solve(const BodySubstep& substep) {
  do {
    solver_.solve(substep);
  } while (break_weakest(substep.topology));
}

// The forces that correct an old error are no load.
bool Articulation::break_weakest(const Topology& topology) {
  if (correcting_) return false;
  Index weakest = no_index;
  double max_overload = 1;
  for (const Connection& each : connections_) {
    const double overload = each.overload(topology);
    if (!(overload > max_overload)) continue;
    max_overload = overload;
    weakest = each.joint;
  }
  if (weakest == no_index) return false;
  for (Connection& each : connections_) each.break_if_on(topology, weakest);
  ++broken_count_;
  solver_.invalidate();
  return true;
}

void Articulation::begin_impact() {
  for (Connection& each : connections_) {
    each.force = each.rows.wrench().linear();
    each.rows.save_forces();
    each.rows.set_velocity_targets(true);
  }
}

void Articulation::end_impact(const BodySubstep& substep) {
  for (Connection& each : connections_) {
    each.report_change(substep);
    each.rows.restore_forces();
  }
  solver_.invalidate();
}

void Articulation::measure_loads() {
  std::ranges::fill(load_stiffness_, Vec3(0));
  for_each([&](Connection& each, Index a, Index b) {
    each.measure_load(load_stiffness_[a], load_stiffness_[b]);
  });
}

// For when a solve has found far greater forces than the inertia was set for, as when a chain
// snaps taut. Returns whether it did; the solve must then be repeated.
bool Articulation::raise_inertia(const BodySubstep& substep) {
  constexpr double margin = 1.5;
  measure_loads();
  bool raised = false;
  for (std::size_t node = 0; node < moving().size(); ++node) {
    const Index body = moving()[node];
    if (!stiffness_->needs_more_inertia(substep, body, load_stiffness_[node], margin)) continue;
    stiffness_->set_joints(substep, body, max(load_stiffness_[node], stiffness_->of_joints(body)));
    raised = true;
  }
  for (Connection& each : connections_) raised = each.rows.raise_rod_damping(margin) || raised;
  if (raised) solver_.invalidate();
  return raised;
}

// The last step's projection has done part of the first substep's work, so its forces are too low
// to go by.
void Articulation::update_inertia(const BodySubstep& substep) {
  for (std::size_t node = 0; node < moving().size(); ++node) {
    const Index body = moving()[node];
    const Vec3 min_stiffness = first_substep_ ? stiffness_->of_joints(body) : Vec3(0);
    stiffness_->set_joints(substep, body, max(load_stiffness_[node], min_stiffness));
  }
  for (Connection& each : connections_) each.rows.update_rod_damping();
}

void Articulation::warm_start(const BodySubstep& substep, bool ends_step) {
  if (ends_step) {
    for (Connection& each : connections_) each.rows.drop_slack();
  }
  solver_.warm_start(substep);
}

// Sets the targets for the pose that `velocities_` would lead to. Returns how far they moved.
double Articulation::set_predicted_targets(const BodySubstep& substep) {
  for (std::size_t node = 0; node < predicted_.size(); ++node) {
    const Index body = solver_.system().bodies()[node];
    if (body == no_index) continue;
    predicted_[node] = substep.bodies[body];
    set_velocity(predicted_[node], velocities_[node]);
    integrate_body(node < moving().size() ? stiffness_->inertia(body) : Vec3(1), predicted_[node],
                   substep.h);
  }
  const BodyStates all{
      .present = substep.bodies, .bodies = solver_.system().bodies(), .predicted = predicted_};
  double change = 0;
  for_each([&](Connection& each, Index a, Index b) {
    each.predict(substep, predicted_[a], predicted_[b], all);
    change = std::max(change,
                      each.rows.set_predicted_targets(velocities_[a], velocities_[b], scale_.size));
  });
  return change;
}

void Articulation::set_targets(const BodySubstep& substep) {
  if (first_substep_) {
    set_predicted_targets(substep);
  } else {
    for (Connection& each : connections_) each.rows.set_targets();
  }
}

// Round a loop, the rows' biases agree only to second order. Redundant rows would answer the
// rest with forces that cancel, but are far greater than any load. So the biases are replaced by
// their least-squares fit among those that some motion gives. In a tree, all are such.
void Articulation::drop_unreachable_bias(const BodySubstep& substep) {
  if (!has_loops_) return;
  for (Connection& each : connections_) {
    const std::span<ConstraintRow> rows = each.rows.rows();
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].residual = each.rows.bias(i);
  }
  const std::span<const Vec6> motion = solver_.project(substep);
  for_each([&](Connection& each, Index a, Index b) {
    for (ConstraintRow& row : each.rows.rows()) {
      if (!row.active() || row.residual == 0) continue;
      row.target += row.jacobian.rate(motion[a], motion[b]) - row.residual;
    }
  });
}

// A body that rotates by φ in a substep adds ½φ² to its joints' error. This estimates how much
// that has changed since `velocities_`, without the cost of a prediction. If the curvature is that
// of the last substep, it has also rotated by φ since.
double Articulation::curvature_change(const BodySubstep& substep, bool from_last_substep) const {
  const double h = substep.h;
  const double per_area = 1 / (scale_.size * scale_.size);
  const auto squared = [&](const Vec6& v) {
    return length_squared(v.angular()) + length_squared(v.linear()) * per_area;
  };
  double largest = 0;
  for (std::size_t node = 0; node < moving().size(); ++node) {
    const Vec6 now = velocity_of(substep, moving()[node]);
    double change = squared(now - velocities_[node]);
    if (from_last_substep) change += h * h / 4 * length_squared(now.angular()) * squared(now);
    largest = std::max(largest, change * squared(now + velocities_[node]));
  }
  return h * h * std::sqrt(largest) / 2;
}

// The curvature depends on the velocities that are sought, so this is a fixed-point iteration. It
// starts from the curvature of the last substep, and usually ends after one solve. But where a
// link would have to whip round faster than the substep resolves, SHAKE's equations have no
// solution. Without the curvature the solve is a projection, which always has one and can only lose
// kinetic energy; project_positions() then does the rest.
void Articulation::iterate_velocities(const BodySubstep& substep) {
  constexpr int max_iterations = 8;
  constexpr double unresolved = 0.25;
  // With shorter substeps than the default, it falls as h², as the integrator's own error does.
  constexpr double default_h = 1.0 / 1200;
  const double refinement = std::min(substep.h / default_h, 1.0);
  const double tolerance = tolerances.joint_error * refinement * refinement;
  set_targets(substep);
  double change = unresolved;
  for (int i = 0; i < max_iterations; ++i) {
    drop_unreachable_bias(substep);
    solver_.solve(substep);
    const bool converged = curvature_change(substep, i == 0) < tolerance;
    if (!converged) {
      const double last = std::exchange(change, curvature_change(substep, false));
      if (change > std::max(i < 2 ? unresolved : last, tolerance)) break;
    }
    const bool raised = raise_inertia(substep);
    if (converged && !raised) return;
    solver_.read_velocities(substep, velocities_);
    if (set_predicted_targets(substep) < tolerance && !raised) return;
  }
  for (int i = 0; i < max_iterations; ++i) {
    for (Connection& each : connections_) each.rows.set_linear_targets();
    drop_unreachable_bias(substep);
    solver_.solve(substep);
    if (!raise_inertia(substep)) break;
  }
  solver_.read_velocities(substep, velocities_);
}

void Articulation::solve_velocities(const BodySubstep& substep) {
  do {
    iterate_velocities(substep);
  } while (break_weakest(substep.topology));
}

void Articulation::hold_joints(const BodySubstep& substep) {
  set_targets(substep);
  drop_unreachable_bias(substep);
  solver_.solve(substep);
}

Mat6 Articulation::inverse_mass(const BodySubstep& substep, Index body, Index loaded) {
  const auto node_of = [&](Index i) {
    return static_cast<Index>(std::ranges::find(moving(), i) - moving().begin());
  };
  return solver_.inverse_mass(substep, node_of(body), node_of(loaded));
}

void Articulation::before_integration(const BodySubstep& substep) {
  solver_.read_velocities(substep, velocities_);
  for_each([&](Connection& each, Index a, Index b) {
    each.rows.before_integration(velocities_[a], velocities_[b]);
    each.report_force(substep);
  });
}

bool Articulation::has_error() const {
  return std::ranges::any_of(connections_, [&](const Connection& each) {
    return each.rows.has_error(2 * tolerances.joint_error, std::min(scale_.size, max_error_scale));
  });
}

double Articulation::position_error() const {
  double error = 0;
  for (const Connection& each : connections_) {
    error = std::max(error, each.rows.error(std::min(scale_.size, max_error_scale)));
  }
  return error;
}

// Leaves in `velocities_` the smallest velocity that corrects the positions in one substep, and
// changes no velocity or force. Near a taut pose that motion is far too great, as Newton's step is
// near a double root. The inertia that its forces ask for damps it, as in Levenberg–Marquardt, and
// if they ask for more, this returns false.
bool Articulation::find_correction(const BodySubstep& substep, double fraction) {
  solver_.read_velocities(substep, velocities_);
  for_each([&](Connection& each, Index a, Index b) {
    each.rows.save_forces();
    each.rows.set_correction_targets(velocities_[a], velocities_[b], fraction);
  });
  solver_.solve(substep);
  const bool too_far = raise_inertia(substep);
  for (std::size_t node = 0; node < velocities_.size(); ++node) {
    const Index body = solver_.system().bodies()[node];
    const Vec6 real = velocities_[node];
    velocities_[node] = velocity_of(substep, body) - real;
    if (node < moving().size()) set_velocity(substep.bodies[body], real);
  }
  for (Connection& each : connections_) each.rows.restore_forces();
  solver_.invalidate();
  return !too_far;
}

// The angular velocity rotates with its body, so the kinetic energy stays as it is.
void Articulation::apply_correction(const BodySubstep& substep, double fraction,
                                    std::span<Motion> integrated) {
  for_each([&](Connection& each, Index a, Index b) {
    each.rows.record_correction(velocities_[a], velocities_[b], fraction);
  });
  for (std::size_t node = 0; node < moving().size(); ++node) {
    const Index index = moving()[node];
    const Vec6& correction = velocities_[node];
    BodyState& body = substep.bodies[index];
    const Quat rotation = normalize(cayley_rotation(substep.h * correction.angular()));
    body.position += substep.h * correction.linear();
    body.orientation = normalize(rotation * body.orientation);
    body.angular_velocity = rotation * body.angular_velocity;
    integrated[index].velocity += correction.linear();
    integrated[index].angular_velocity += correction.angular();
    stiffness_->assign(substep, index, stiffness_->of_joints(index));
  }
  linearise(substep);
}

void Articulation::project_positions(const BodySubstep& substep, std::span<Motion> integrated) {
  constexpr int max_iterations = 64;
  constexpr int max_stalls = 12;    // as when a trajectory pulls a chain beyond its length
  constexpr double max_step = 0.2;  // of the error, in one linear step
  update_inertia(substep);
  linearise(substep);
  for (Connection& each : connections_) each.rows.update_curvature();
  double error = position_error();
  on_target_ = error < tolerances.joint_error;
  if (on_target_) return;

  saved_stiffness_.clear();
  for (const Index body : moving()) saved_stiffness_.push_back(stiffness_->of_joints(body));
  double best = error;
  for (int i = 0, stalls = 0;
       i < max_iterations && stalls < max_stalls && error >= tolerances.joint_error; ++i) {
    const double fraction = std::min(1.0, max_step / error);
    if (!find_correction(substep, fraction)) continue;
    apply_correction(substep, fraction, integrated);
    error = position_error();
    stalls = error < 0.95 * best ? 0 : stalls + 1;
    best = std::min(best, error);
  }
  for (std::size_t node = 0; node < moving().size(); ++node) {
    stiffness_->assign(substep, moving()[node], saved_stiffness_[node]);
  }
  for (Connection& each : connections_) each.rows.update_rod_damping();
  solver_.read_velocities(substep, velocities_);
}

// The speed with which an old error was corrected is removed at once too. The next solve could not
// do that for a limit, which only pushes; this one can, since it shares this substep's forces.
//
// A substep's own solve has the whole centripetal force, so with this one's half on top the sum
// would break joints too soon. Only the first substep's has half, as the last step's end took the
// other.
void Articulation::end_substep(const BodySubstep& substep, bool ends_step) {
  if (ends_step || correcting_) {
    for (Connection& each : connections_) {
      each.store_forces();
      each.force = each.rows.wrench().linear();
      each.rows.set_velocity_targets(false);
    }
    first_substep_ ? solve(substep) : solver_.solve(substep);
    for (const Connection& each : connections_) each.report_change(substep);
  }
  first_substep_ = false;
  correcting_ = (correcting_ || !on_target_) && has_error();
}

void Articulations::solve_joints(const BodySubstep& substep, Index body) {
  if (Articulation* own = of(body)) own->hold_joints(substep);
}

Mat6 Articulations::inverse_mass(const BodySubstep& substep, Index body, Index loaded) {
  Articulation* own = of(body);
  if (own != nullptr && own == of(loaded)) return own->inverse_mass(substep, body, loaded);
  Mat6 result;
  const BodyMassData& free = substep.mass_data[body];
  for (int i = 0; body == loaded && i < 3; ++i) {
    result[i] = {Mat3(free.inverse_mass)[i], Vec3(0)};
    result[3 + i] = {Vec3(0), free.inverse_inertia[i]};
  }
  return result;
}

void Articulations::begin_step(const Topology& topology, State& state) {
  using enum ConnectionId::Kind;
  found_.clear();
  for (Index i = 0; i < topology.joints.size(); ++i) {
    const Joint& each = topology.joints[i];
    if (state.joints[i].broken) state.joints[i].force = Vec3(0);
    if (state.joints[i].broken || !(is_dynamic(topology, each.a) || is_dynamic(topology, each.b)))
      continue;
    found_.push_back({joint, i, each.a, each.b});
    if (each.axle_partner < i && !state.joints[each.axle_partner].broken) {
      found_.push_back({axle, i, each.a, topology.joints[each.axle_partner].a});
    }
  }
  if (state.mouse && is_dynamic(topology, state.mouse->grabbed.body)) {
    found_.push_back({.kind = mouse, .a = state.mouse->grabbed.body});
  }
  if (found_ != connections_) {
    connections_ = found_;
    assemble(topology);
  }
  awake_.clear();
  asleep_.clear();
  for (Articulation& each : all_) asleep_.push_back(&each);
  of_body_.assign(all_.empty() ? 0 : topology.bodies.size(), nullptr);
}

void Articulations::assemble(const Topology& topology) {
  DisjointSets sets(topology.bodies.size());
  for (const auto& each : found_) {
    if (is_dynamic(topology, each.a) && is_dynamic(topology, each.b)) sets.join(each.a, each.b);
  }
  const auto set_of = [&](const ConnectionId& each) {
    return sets.find(is_dynamic(topology, each.a) ? each.a : each.b);
  };
  std::ranges::stable_sort(found_, {}, set_of);
  all_.clear();
  for (auto first = found_.begin(); first != found_.end();) {
    const auto last = std::ranges::upper_bound(first, found_.end(), set_of(*first), {}, set_of);
    all_.emplace_back(topology, std::span(first, last));
    first = last;
  }
}

void Articulations::start_awake(const BodySubstep& substep, State& state,
                                GeometricStiffness& stiffness) {
  std::erase_if(asleep_, [&](Articulation* each) {
    if (substep.bodies[each->bodies().front()].asleep) return false;
    awake_.push_back(each);
    for (const Index body : each->bodies()) of_body_[body] = each;
    each->begin_step(substep, state, stiffness);
    return true;
  });
}

}  // namespace taut
