#include "physics/matter/rod_system.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "physics/constraints/attachments.hpp"
#include "physics/model/integration.hpp"

namespace taut {
namespace {

constexpr double implicit_share = 0.5;  // of the force; the rest is the last substep's
constexpr double max_frame_turn = 0.5;  // rad, in a prediction or an iteration
constexpr double pinned_mass = 1e30;    // kg

// [v]ₓ, for which [v]ₓ·u = v × u.
Mat3 cross_matrix(const Vec3& v) {
  return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

Mat3 diagonal_matrix(const Vec3& v) {
  return {v.x, 0, 0, 0, v.y, 0, 0, 0, v.z};
}

Quat turned(const Quat& frame, const Vec3& angle) {
  return normalize(cayley_rotation(angle) * frame);
}

// The rotation vector θ from frame a to frame b, and how it changes when they turn about the
// world's axes: δθ = J⁻¹(θ)·Rₐᵀ·(δφ_b - δφ_a). J is the Jacobian of the exponential map, and
//   J⁻¹ = I - [θ]ₓ/2 + (1 - θ/2·cot(θ/2))·[θ]ₓ²/θ².
struct RelativeTurn {
  RelativeTurn(const Quat& a, const Quat& b) : angle(rotation_vector(conjugate(a) * b)) {
    const double squared = length_squared(angle);
    const double series =
        1.0 / 12 + squared * (1.0 / 720 + squared * (1.0 / 30'240 + squared / 1'209'600));
    const Mat3 skew = cross_matrix(angle);
    jacobian = (Mat3(1) - skew / 2.0 + skew * skew * series) * mat3_cast(conjugate(a));
  }

  Vec3 angle;
  Mat3 jacobian{1};
};

}  // namespace

RodSystem::RodSystem(const Topology& topology, Index object)
    : rod_(topology.objects[object].as<CosseratRod>()),
      object_(object),
      first_(topology.objects[object].particles[0]),
      links_(rod_->links_of(topology, object)),
      segments_(links_.size()) {
  for (Index i = 0; i < topology.attachments.size(); ++i) {
    const Attachment& attachment = topology.attachments[i];
    if (!topology.is_solved_by_rod(attachment) ||
        topology.particles[attachment.particle].object != object)
      continue;
    couplings_.push_back({.row = row_of_particle(attachment.particle - first_),
                          .body = attachment.other.body,
                          .attachment = i});
  }
  for (const RodClamp& clamp : rod_->clamps_of(topology, object))
    couplings_.push_back(
        {.row = row_of_segment(clamp.segment), .body = clamp.body, .clamp = clamp});

  const Index rows = row_of_coupling(0);
  std::vector<std::vector<Index>> neighbours(rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index other = std::max<Index>(row, 2) - 2; other < std::min(row + 3, rows); ++other) {
      if (other != row) neighbours[row].push_back(other);
    }
  }
  for (std::size_t i = 0; i < couplings_.size(); ++i) {
    neighbours[couplings_[i].row].push_back(row_of_coupling(i));
    if (!is_dynamic(topology, couplings_[i].body)) continue;
    couplings_[i].place =
        static_cast<Index>(std::ranges::find(bodies_, couplings_[i].body) - bodies_.begin());
    if (couplings_[i].place == bodies_.size()) bodies_.push_back(couplings_[i].body);
  }
  matrix_ = BlockMatrix::with_pattern(std::move(neighbours), static_cast<Index>(couplings_.size()),
                                      std::numeric_limits<std::size_t>::max())
                .value_or(BlockMatrix());
  blocks_.resize(rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index other = std::max<Index>(row, 2) - 2; other < std::min(row + 3, rows); ++other)
      blocks_[row][other + 2 - row] = matrix_.block_index(row, other);
  }
  motion_.resize(rows);
  residual_.resize(rows + couplings_.size());
  frames_.resize(size());
  for (auto* each : {&extensions_, &forces_, &last_turns_}) each->resize(size(), Vec3(0));
}

void RodSystem::begin_step(const Substep& substep, const State& state) {
  twist_ = state.internal_of(object_)[0];
  CosseratRod::read_variables(state.internal_of(object_), segments_);
  if (substep.index == 0) contact_strain_ = 0;
}

void RodSystem::end_step(State& state) const {
  state.internal[object_][0] = twist_;
  CosseratRod::write_variables(segments_, state.internal[object_]);
}

void RodSystem::advance(const Substep& substep) {
  constexpr int max_iterations = 12;
  constexpr double converged_turn = 2e-3;  // rad; the strain that it leaves is half its square
  constexpr double max_twist_rate = 60;    // rad/s at which a clamp follows a change of the twist
  if (substep.is_asleep(object_)) return;
  twist_ +=
      std::clamp(rod_->twist - twist_, -max_twist_rate * substep.h, max_twist_rate * substep.h);
  predict(substep);
  share_torques(substep);
  solve_joints(substep);
  inverse_masses_.clear();
  for (const Index body : bodies_) {
    for (const Index loaded : bodies_)
      inverse_masses_.push_back(
          substep.bodies->joints->inverse_mass(*substep.bodies, body, loaded));
  }
  for (Coupling& coupling : couplings_) predict(substep, coupling);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    matrix_.clear();
    add_inertia(substep);
    for (Index i = 0; i < size(); ++i) {
      if (links_[i] != no_index) add_stretch(substep, i);
      if (has_joint(i)) add_joint(substep, i);
    }
    for (std::size_t i = 0; i < couplings_.size(); ++i) add_coupling(substep, i);
    matrix_.factorise();
    matrix_.solve(residual_);
    if (!(update(substep) > converged_turn)) break;
  }
  apply(substep);
  solve_joints(substep);
}

// One at a particle acts on the segment that follows it. Any other is spread evenly.
void RodSystem::share_torques(const Substep& substep) {
  applied_torques_.assign(size(), Vec3(0));
  for (std::size_t i = 0; i < substep.torques.size(); ++i) {
    const AppliedForce& applied = substep.topology.applied_forces[i];
    if (applied.target != object_) continue;
    if (applied.point) {
      applied_torques_[segment_at(applied.point->main_particle() - first_)] += substep.torques[i];
    } else {
      for (Vec3& each : applied_torques_) each += substep.torques[i] / static_cast<double>(size());
    }
  }
}

void RodSystem::solve_joints(const Substep& substep) const {
  for (const Index body : bodies_) substep.bodies->joints->solve_joints(*substep.bodies, body);
}

void RodSystem::predict(const Substep& substep) {
  const double decay = substep.decay();
  double worst = 0;
  for (Index i = 0; i < size(); ++i) {
    SegmentState& segment = segments_[i];
    if (links_[i] == no_index) segment = {.frame = segment.frame};
    const Vec3 span = substep.position[first_ + i + 1] - substep.position[first_ + i];
    const Vec3 error = span - segment.frame * (segment.extension + Vec3(rod_->lengths[i], 0, 0));
    if (links_[i] != no_index) worst = std::max(worst, length(error) / rod_->lengths[i]);

    segment.angular_velocity *= decay;
    const Vec3 turn = substep.h * segment.angular_velocity;
    motion_[row_of_segment(i)] = turn * length_clamp_factor(turn, max_frame_turn);
    frames_[i] = turned(segment.frame, motion_[row_of_segment(i)]);
    forces_[i] = segment.force;
    if (rod_->material.damping > 0 && has_joint(i))
      last_turns_[i] = rotation_vector(conjugate(segments_[i - 1].frame) * segment.frame);
  }
  for (const Coupling& coupling : couplings_) {
    if (coupling.attachment == no_index) continue;
    const Vec3 gap = separation_of(substep.topology.attachments[coupling.attachment], substep);
    worst = std::max(worst, length(gap) / rod_->lengths[segment_at(coupling.row / 2)]);
  }
  contact_strain_ += worst / substep.count;
  for (Index i = 0; i <= size(); ++i)
    motion_[row_of_particle(i)] = substep.h * substep.velocity[first_ + i];
}

void RodSystem::predict(const Substep& substep, Coupling& coupling) const {
  const BodySubstep& bodies = *substep.bodies;
  if (coupling.attachment == no_index)
    coupling.frame = CosseratRod::frame_of(coupling.clamp, bodies.bodies, twist_);
  if (coupling.body == no_index) return;
  const Vec3 turn = substep.h * bodies.bodies[coupling.body].angular_velocity;
  if (coupling.attachment == no_index) {
    coupling.frame = turned(coupling.frame, turn);
    return;
  }
  const Attachment& attachment = substep.topology.attachments[coupling.attachment];
  coupling.arm = attachment.other.arm(substep);
  coupling.target = clamp_separation(separation_of(attachment, substep), substep.h) +
                    substep.h * (bodies.velocity_at(coupling.body, coupling.arm) +
                                 chord_correction(attachment.other, substep));
}

// The residual of a row is m·(h·v - motion)/h², plus its forces.
void RodSystem::add_inertia(const Substep& substep) {
  const double h = substep.h;
  const auto add = [&](Index row, double mass, const Vec3& velocity) {
    matrix_.add(blocks_[row][2], Mat3(mass / (h * h)));
    residual_[row] = (h * velocity - motion_[row]) * (mass / (h * h));
  };
  for (Index i = 0; i <= size(); ++i) {
    const double inverse_mass = substep.inverse_mass[first_ + i];
    add(row_of_particle(i), inverse_mass > 0 ? 1 / inverse_mass : pinned_mass,
        substep.velocity[first_ + i]);
  }
  for (Index i = 0; i < size(); ++i) {
    add(row_of_segment(i), rod_->inertia(i), segments_[i].angular_velocity);
    residual_[row_of_segment(i)] +=
        (1 - implicit_share) * segments_[i].torque + applied_torques_[i];
  }
}

Vec3 RodSystem::extension_of(const Substep& substep, Index segment) const {
  return substep.position[first_ + segment + 1] - substep.position[first_ + segment] +
         (motion_[row_of_particle(segment + 1)] - motion_[row_of_particle(segment)]) -
         frames_[segment] * Vec3(rod_->lengths[segment], 0, 0);
}

// n = k·(e + τ·ė).
Vec3 RodSystem::force_of(const Substep& substep, Index segment, const Vec3& extension) const {
  const Vec3 change = extension - frames_[segment] * segments_[segment].extension;
  return rod_->axial_stiffness(segment) *
         (extension + change * (rod_->material.damping / substep.h));
}

// A turn δφ of the frame changes the extension by S·δφ, with S = l·[d]ₓ. The geometric stiffness
// |n|·l (Tournier et al. 2015) takes n from the last solve: in steel, the extension of an iterate
// would give one far too great.
void RodSystem::add_stretch(const Substep& substep, Index segment) {
  const Index a = row_of_particle(segment);
  const Index frame = a + 1;
  const Index b = a + 2;
  const double k =
      implicit_share * rod_->axial_stiffness(segment) * (1 + rod_->material.damping / substep.h);
  const double l = rod_->lengths[segment];
  const Vec3 along = frames_[segment] * Vec3(1, 0, 0);
  const Vec3 force = implicit_share * force_of(substep, segment, extension_of(substep, segment));
  const Vec3 applied = force + (1 - implicit_share) * segments_[segment].force;
  residual_[a] += applied;
  residual_[b] -= applied;
  residual_[frame] += l * cross(along, force);

  const Mat3 coupling = cross_matrix(along * (k * l));
  matrix_.add(blocks_[a][2], Mat3(k));
  matrix_.add(blocks_[b][2], Mat3(k));
  matrix_.add(blocks_[a][4], Mat3(-k));
  matrix_.add(blocks_[b][0], Mat3(-k));
  matrix_.add(blocks_[a][3], -coupling);
  matrix_.add(blocks_[b][1], coupling);
  matrix_.add(blocks_[frame][1], coupling);
  matrix_.add(blocks_[frame][3], -coupling);
  matrix_.add(blocks_[frame][2], (Mat3(1) - outerProduct(along, along)) *
                                     (k * l * l + implicit_share * length(forces_[segment]) * l));
}

void RodSystem::add_joint(const Substep& substep, Index segment) {
  const Index a = row_of_segment(segment - 1);
  const Index b = a + 2;
  const RelativeTurn turn(frames_[segment - 1], frames_[segment]);
  const double damping = rod_->material.damping / substep.h;
  const Vec3 k = implicit_share * rod_->joint_stiffness(segment);
  const Vec3 strain =
      turn.angle - rod_->turns[segment] + damping * (turn.angle - last_turns_[segment]);
  const Vec3 moment = (k * strain) * turn.jacobian;
  residual_[a] += moment;
  residual_[b] -= moment;
  const Mat3 block = transpose(turn.jacobian) * diagonal_matrix(k * (1 + damping)) * turn.jacobian;
  matrix_.add(blocks_[a][2], block);
  matrix_.add(blocks_[b][2], block);
  matrix_.add(blocks_[a][4], -block);
  matrix_.add(blocks_[b][0], -block);
}

// C + J·δ - (compliance + h²·W)·λ = 0, where W is the inverse mass of the body between two
// couplings.
void RodSystem::add_coupling(const Substep& substep, std::size_t index) {
  Coupling& own = couplings_[index];
  const Index row = row_of_coupling(index);
  Vec3 compliance(1e-6 / rod_->axial_stiffness(0));  // in case neither side can move
  if (own.attachment != no_index) {
    residual_[row] = own.target - motion_[own.row];
  } else {
    const RelativeTurn turn(own.frame, frames_[own.clamp.segment]);
    residual_[row] = -turn.angle;
    own.jacobian = turn.jacobian;
    compliance = 1.0 / rod_->clamp_stiffness(own.clamp);
  }
  matrix_.add(matrix_.block_index(row, own.row), own.jacobian);
  matrix_.add(matrix_.block_index(own.row, row), transpose(own.jacobian));
  matrix_.add(matrix_.block_index(row, row), diagonal_matrix(-compliance));

  // The force and torque on its body, for a unit multiplier along an axis.
  const auto load_of = [](const Coupling& each, int axis) {
    const Vec3 unit = Mat3(1)[axis];
    return each.attachment == no_index ? Vec6(Vec3(0), unit * each.jacobian)
                                       : Vec6(unit, cross(each.arm, unit));
  };
  for (std::size_t i = 0; own.place != no_index && i <= index; ++i) {
    const Coupling& other = couplings_[i];
    if (other.place == no_index) continue;
    Mat3 block(0);
    for (int column = 0; column < 3; ++column) {
      const Vec6 response =
          inverse_masses_[own.place * bodies_.size() + other.place] * load_of(other, column);
      for (int axis = 0; axis < 3; ++axis) block[column][axis] = dot(load_of(own, axis), response);
    }
    block *= -substep.h * substep.h;
    matrix_.add(matrix_.block_index(row, row_of_coupling(i)), block);
    if (i < index) matrix_.add(matrix_.block_index(row_of_coupling(i), row), transpose(block));
  }
}

// The extensions and forces are those of the linear solve.
double RodSystem::update(const Substep& substep) {
  for (Index i = 0; i <= size(); ++i) motion_[row_of_particle(i)] += residual_[row_of_particle(i)];
  double greatest = 0;
  for (Index i = 0; i < size(); ++i) {
    if (links_[i] == no_index) continue;
    Vec3 turn = residual_[row_of_segment(i)];
    greatest = std::max(greatest, length_squared(turn));
    extensions_[i] =
        extension_of(substep, i) + cross(frames_[i] * Vec3(rod_->lengths[i], 0, 0), turn);
    forces_[i] = force_of(substep, i, extensions_[i]);
    turn *= length_clamp_factor(turn, max_frame_turn);
    motion_[row_of_segment(i)] += turn;
    frames_[i] = turned(frames_[i], turn);
  }
  for (std::size_t i = 0; i < couplings_.size(); ++i)
    couplings_[i].multiplier = residual_[row_of_coupling(i)];
  return std::sqrt(greatest);
}

void RodSystem::apply(const Substep& substep) {
  const double h = substep.h;
  for (Index i = 0; i <= size(); ++i) {
    if (substep.inverse_mass[first_ + i] > 0)
      substep.velocity[first_ + i] = motion_[row_of_particle(i)] / h;
  }
  for (Index i = 0; i < size(); ++i) {
    if (links_[i] == no_index) continue;
    SegmentState& segment = segments_[i];
    const Vec3 angular_velocity = motion_[row_of_segment(i)] / h;
    segment = {.frame = frames_[i],
               .angular_velocity = angular_velocity,
               .extension = conjugate(frames_[i]) * extensions_[i],
               .force = mix(segment.force, forces_[i], implicit_share),
               .torque = (angular_velocity - segment.angular_velocity) * (rod_->inertia(i) / h) -
                         applied_torques_[i]};
    substep.report_tension(links_[i], dot(segment.force, frames_[i] * Vec3(1, 0, 0)));
  }
  for (const Coupling& coupling : couplings_) {
    const Vec3 load = coupling.multiplier * coupling.jacobian;
    if (coupling.attachment != no_index) {
      substep.bodies->apply_impulse(coupling.body, coupling.arm, h * load);
      substep.attachments[coupling.attachment].force -= load / (1.0 * substep.count);
      continue;
    }
    segments_[coupling.clamp.segment].torque += load;  // which is no part of the rod's own
    if (!is_dynamic(substep.topology, coupling.body)) continue;
    substep.bodies->bodies[coupling.body].angular_velocity +=
        substep.bodies->mass_data[coupling.body].inverse_inertia * (h * load);
  }
}

}  // namespace taut
