#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "physics/geometry/shapes.hpp"
#include "physics/model/point_ref.hpp"

namespace taut {

// Counts steps rather than summing their lengths, so that 60 steps of 1/60 s make exactly 1 s.
struct Clock {
  std::int64_t steps = 0;
  double timestep = 0;           // the length of the steps taken since `epoch_steps`
  std::int64_t epoch_steps = 0;  // when the timestep last changed
  double epoch_time = 0;

  [[nodiscard]] double time() const {
    return epoch_time + static_cast<double>(steps - epoch_steps) * timestep;
  }

  void tick(double length) {
    if (length != timestep) {
      epoch_time = time();
      epoch_steps = steps;
      timestep = length;
    }
    ++steps;
  }
};

// Pulls a grabbed point toward a target. A pinned particle is free to move while it is grabbed, and
// stays where it is released.
struct MouseConstraint {
  PointRef grabbed;
  Vec3 target{0};
  std::array<double, 6> row_forces{};  // on a body, as in JointState
};

// The force in a contact of particles, kept to warm start the next substep.
struct CachedParticleContact {
  std::array<Index, 4> particles{};  // of the features; one that has fewer repeats its last
  Index other = no_index;            // counts the bodies, then the terrains, then the boundaries
  Vec3 force{0};                     // N on the side that the normal points to
  Vec3 slip{0};        // m that its sides have crept since it stuck, which friction takes back
  double overlap = 0;  // m that is left of what it began with
};

struct BodyState {
  Vec3 position{0};  // of the centre of mass
  Quat orientation{1, 0, 0, 0};
  Vec3 velocity{0};
  Vec3 angular_velocity{0};  // rad/s, in the world's axes
  double sleep_time = 0;     // s that it has been nearly at rest
  bool asleep = false;

  [[nodiscard]] Pose pose() const { return {position, orientation}; }
};

struct JointState {
  // The last substep's warm start: each row's impulse over h, which still suits when h changes.
  std::array<double, 17> row_forces{};
  double angle = 0;  // rad, of a hinge, with its whole turns; m, of a gear's error
  Vec3 force{0};     // N on body a, the mean over the last step. Only a result.
  bool broken = false;
  // In rad, what a gait adds to its spring's rest: about its frame's axes, or a hinge's x.
  Vec3 pose{0};
};

struct AttachmentState {
  Vec3 force{0};  // N on the particle, the mean over the last step
};

// A contact's forces, kept to warm start the next step (Catto 2005).
struct CachedContact {
  struct Point {
    std::uint32_t feature = 0;
    double normal_force = 0;  // N
    Vec3 anchor{0};           // in a's own axes
  };

  Index a = 0;     // a body
  Index b = 0;     // a body, or past the bodies: a boundary plane, then a terrain
  Index part = 0;  // tells apart several manifolds of one pair
  Index count = 0;
  std::array<Point, 4> points{};
  Vec3 normal{0};    // the way that a is pushed. Only a result.
  Vec3 friction{0};  // N on a
  double twist = 0;  // N·m on a, about the normal
  Vec3 rolling{0};   // N·m on a, across the normal
};

// The force of all the contacts between an object of particles and one other thing, in the last
// substep. Only a result.
struct ContactLoad {
  Index object = 0;
  Index particle = no_index;      // which of them, unless the object is liquid or has triangles
  Index other = no_index;         // as in CachedParticleContact
  Index other_object = no_index;  // if that is of particles too
  Vec3 point{0};                  // the centre of pressure
  Vec3 normal_force{0};           // N on the object
  Vec3 friction{0};
};

// What a program asks of the next step alone. It costs no rebuild, and the step clears it.
struct StepInputs {
  // These two go to their targets at a steady velocity, whatever is in the way.
  struct PinMove {
    Index particle = 0;
    Vec3 target{0};
  };
  struct BodyMove {
    Index body = 0;  // a kinematic one
    Pose target;
  };
  struct ParticleForce {
    Index particle = 0;
    Vec3 force{0};  // N
  };
  struct BodyForce {
    Index body = 0;
    Vec3 local_point{0};
    Vec3 force{0};   // N, in the world's axes
    Vec3 torque{0};  // N·m, likewise
  };

  std::vector<PinMove> pins;  // in order, with one for a particle at most
  std::vector<BodyMove> bodies;
  std::vector<ParticleForce> particle_forces;  // likewise
  std::vector<BodyForce> body_forces;

  [[nodiscard]] bool empty() const {
    return pins.empty() && bodies.empty() && particle_forces.empty() && body_forces.empty();
  }
};

// The fewest that error control takes, and the number under the other methods.
inline constexpr int default_substeps = 20;

// For how long an object must miss its bound before that is worth reporting, in s.
inline constexpr double min_missed_time = 0.2;

// What error control has learnt of one object.
struct ObjectControl {
  double needed = 0;  // the substeps with which iterations keep its lasting error within bounds
  // If it is solved directly, its rigid links are as stiff as this many substeps would make them.
  double equivalent = 0;
  double direct_cost = 0;  // of a substep, when it was last solved directly
  double over_bound = 0;   // its error in the last step, over the bound
  double missed_time = 0;  // s for which more work could not be had, or was of no use
  bool jammed = false;     // of no use: its stress is far past what any load explains

  [[nodiscard]] bool is_direct() const { return equivalent > 0; }
  [[nodiscard]] bool has_missed() const { return missed_time > min_missed_time; }
};

struct ControlState {
  int substeps = default_substeps;     // of the next step
  std::vector<ObjectControl> objects;  // empty while no error has been measured
};

// How near an object of particles is to sleep (physics/object_sleep.hpp).
struct ObjectSleep {
  double time = 0;    // s that its island has been nearly at rest
  double energy = 0;  // J, kinetic, when it was last tested
  bool asleep = false;
};

// Everything that moves, and all else that the next step depends on.
struct State {
  Clock clock;
  std::vector<Vec3> position;  // m, for each particle
  std::vector<Vec3> velocity;  // m/s, for each particle
  // N, for each link: positive when pulled, the mean over the last step. Only a result.
  std::vector<double> tension;
  // These five are for each link too, or are empty if all are zero.
  std::vector<double> direct_tension;  // N: the direct solve's last solution, for warm starting
  std::vector<double> spring_error;    // m that iterations have left a spring longer than T/k says
  std::vector<double> link_offset;     // m added to its rest length; see link_offsets.hpp
  std::vector<double> local_iterations;  // that it wants; see local_relaxation.hpp
  std::vector<double> mean_strain;       // of the solver's error, over the lasting time
  ControlState control;

  std::vector<ObjectSleep> sleep;  // for each object; empty if none is even slow
  std::uint32_t sleep_setup = 0;   // a hash of the topology and settings in which they fell asleep

  std::vector<BodyState> bodies;
  std::vector<JointState> joints;
  std::vector<AttachmentState> attachments;
  std::vector<CachedContact> contacts;  // in order of a, b and part
  std::vector<CachedParticleContact> particle_contacts;
  std::vector<ContactLoad> contact_loads;
  // N, for each object: the air's and the water's force on its particles. Only a result; may be
  // empty.
  std::vector<Vec3> drag;
  // For each object, the cycles that keep its count steady over changes of its period. Empty means
  // none.
  std::vector<double> phase;
  double filling_pressure = 0;      // Pa of the air when the balloons were filled
  std::vector<double> escaped_gas;  // for each chamber, the fraction leaked. Empty means none.
  // For each object, the internal variables of its continuum, or its flooded hollows. Empty if no
  // object has any.
  std::vector<std::vector<double>> internal;
  std::optional<MouseConstraint> mouse;
  StepInputs inputs;

  // The members that have an entry for each link.
  static constexpr std::array link_members{&State::tension,          &State::direct_tension,
                                           &State::spring_error,     &State::link_offset,
                                           &State::local_iterations, &State::mean_strain};

  [[nodiscard]] double offset_of(Index link) const {
    return link_offset.empty() ? 0 : link_offset[link];
  }
  [[nodiscard]] std::span<const double> internal_of(Index object) const {
    return internal.empty() ? std::span<const double>() : internal[object];
  }
  [[nodiscard]] bool is_asleep(Index object) const {
    return !sleep.empty() && sleep[object].asleep;
  }
};

}  // namespace taut
