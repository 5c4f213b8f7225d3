#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "physics/geometry/shapes.hpp"
#include "physics/geometry/terrain.hpp"
#include "physics/model/constraint_set.hpp"
#include "physics/model/continuum.hpp"
#include "physics/model/point_ref.hpp"

namespace taut {

// The stiffness of a link that does not stretch.
inline constexpr double rigid = infinity;

struct Particle {
  double mass = 1;  // kg
  Index object = 0;
  bool pinned = false;
  Vec3 rest_position{0};        // where it was built
  Index split_from = no_index;  // the particle as built, if a tear has split this one off it
};

struct LinkMaterial {
  double stiffness = rigid;  // N/m
  double damping = 0;        // N·s/m
};

// Keeps the distance between two particles in [min_length, max_length]. The two are equal for an
// ordinary link; a one-sided link has a minimum of 0 or a maximum of infinity.
struct Link {
  Index a = 0;
  Index b = 0;
  double min_length = 0;
  double max_length = 0;
  Index material = 0;
  bool solid = true;  // false for a support stick or a limit, which only acts on its ends

  [[nodiscard]] bool one_sided() const { return min_length != max_length; }

  // The one length to report for this link: its maximum if it has one, else its minimum.
  [[nodiscard]] double rest_length() const {
    return max_length < infinity ? max_length : min_length;
  }

  // How far `length` lies outside the allowed range, in m: positive when stretched.
  [[nodiscard]] double extension(double length) const {
    return length - std::clamp(length, min_length, max_length);
  }
};

// Resists bending away from `rest_angle`. In a rope: a particle's two neighbours with it between
// them, and no fourth. In a sheet it is a dihedral bend: the ends of the edge that two triangles
// share, then their opposite vertices.
struct Bend {
  std::array<Index, 4> particles{};
  double stiffness = 0;   // N·m/rad
  double rest_angle = 0;  // rad; 0 is straight or flat
};

// A particle with no degrees of freedom of its own: it is always at a point of other particles, its
// parents, and an impulse on it is applied to them.
struct Embedded {
  Index particle = 0;
  PointRef point;
};

// A link that has broken or been cut, numbered among those that its object had at the time.
struct Tear {
  Index object = 0;
  Index link = 0;
  bool lengthwise = false;  // a sheet has parted along it; otherwise across it, or it is gone

  bool operator==(const Tear&) const = default;
};

// Isothermal gas, enclosed by an object: by its triangles, or, if the object is planar,
// by the loop of its particles, in which case volumes are areas and pressures are in N/m.
// A ring holds a given amount; a balloon is filled to a pressure above the air around it.
struct Chamber {
  Index object = 0;
  double amount = 0;            // J: a ring's nRT; a balloon's initial volume × gauge pressure
  double initial_volume = 0;    // m³
  double relative_density = 1;  // of its gas, relative to air at the same pressure
  double hole_area = 0;         // m² that tears have opened
};

struct Figure;  // scene/object_type.hpp; the solvers never look at it

// The timing of something periodic.
struct Cycle {
  double start = 0;          // s
  double period = infinity;  // s

  [[nodiscard]] double count_at(double time) const { return std::max(time - start, 0.0) / period; }
};

// What the user sees as one thing. The solvers know only its parts.
struct Object {
  std::string name;
  std::vector<Index> particles;
  std::vector<Index> links;
  std::vector<Index> triangles;
  std::vector<Index> bodies;
  std::vector<Index> joints;
  const Figure* figure = nullptr;  // null if its bodies are shown as they are
  bool self_collision = true;      // whether its parts collide; connected ones never do
  Index chamber = no_index;
  double thickness = 0.01;  // m
  ContactMaterial material;
  bool planar = false;            // a loop held in its xy plane
  double drag = 0;                // the coefficient Cd of its triangles, links and bodies
  double break_force = infinity;  // N, of each link
  bool broken_frame = false;      // it was closed, until it lost a stick and the faces on it
  bool is_spring = false;         // its one link or joint is shown as a coil
  bool shows_forces = false;      // as a free-body diagram
  std::optional<Cycle> cycle;     // of a trajectory or an applied force
  // χ = V − F/2 as it was built, if its triangles made a closed surface.
  std::optional<int> euler_characteristic;
  std::shared_ptr<const Continuum> continuum;  // of a solid, a rod or a liquid

  [[nodiscard]] bool is(Matter matter) const { return continuum && continuum->matter == matter; }
  // Null if it is no such continuum.
  template <typename T>
  [[nodiscard]] const T* as() const {
    return is(T::kind) ? static_cast<const T*>(continuum.get()) : nullptr;
  }
};

struct KinematicTrajectory;  // kinematic_trajectory.hpp

struct Body {
  Shape shape;
  double mass = 1;    // kg
  Vec3 inertia{1};    // kg·m², about its own axes
  Pose initial_pose;  // where it starts
  ContactMaterial material;
  Index object = 0;
  bool is_static = false;
  bool kinematic = false;  // static to the solver, but moved along a trajectory or by a program
};

enum class JointKind : std::uint8_t { ball, hinge, slider, distance, fixed, wheel, gear };

// A range of one coordinate of a joint, in rad or m, measured from the starting pose.
struct JointLimits {
  double low = -infinity;
  double high = infinity;
};

// Pulls a coordinate toward `rest`. In N/m and N·s/m, or N·m/rad and N·m·s/rad.
struct JointSpring {
  double stiffness = 0;
  double damping = 0;
  double rest = 0;
};

// Drives a coordinate at `speed` (rad/s or m/s) with at most `effort` (N·m or N).
struct JointMotor {
  double speed = 0;
  double effort = 0;
};

// Holds body a against body b. Each carries a frame, whose x is the joint's axis; the two start
// out alike, but for a distance joint's ends. Coordinates are those of a relative to b.
struct Joint {
  JointKind kind = JointKind::ball;
  Index a = 0;
  Index b = no_index;  // no_index: the world
  Pose frame_a;        // in a's own axes
  Pose frame_b;
  Index object = 0;
  // On a hinge's angle, a slider's or wheel's travel, a distance joint's length, or a ball's twist.
  // A ball's spring acts on its whole orientation. A wheel's motor drives it about its axle.
  JointLimits limits;
  JointSpring spring;
  JointMotor motor;
  double cone = infinity;   // rad that a ball's axis may swing from `cone_axis`
  Vec3 cone_axis{1, 0, 0};  // in b's frame
  double length = 0;        // m, of a distance joint at the start
  double steering = 0;      // rad that a wheel's axle is turned about its travel, the frame's y
  double friction = 0;      // N·m or N against any free motion
  double break_force = infinity;  // N
  bool collides = false;          // whether its two bodies still do
  Index axle_partner = no_index;  // the wheel joint on the other end of one solid axle
  // Of a gear: the hinge or slider of a and that of b, and b's speed on its own over a's.
  std::array<Index, 2> mounts{no_index, no_index};
  double ratio = 0;
};

// Attaches a particle to a point of a body, or to another particle.
struct Attachment {
  Index particle = 0;
  PointRef other;
  Index object = 0;
  bool clamps = false;  // a rod to a body, so that it passes on bending and twist
};

// A force and a torque from outside, times sin 2πft if its object has a finite period.
struct AppliedForce {
  Index target = 0;               // an object
  std::optional<PointRef> point;  // none: it is shared among the target's parts by mass
  Vec3 force{0};                  // N
  Vec3 torque{0};                 // N·m
  Index turns_with = no_index;    // the body in whose axes those are, if not the world's
  Index object = 0;
};

// Still water, which fills all that is below a level.
struct Pool {
  double level = 0;       // m
  double density = 1000;  // kg/m³
};

// What a world is made of, as opposed to where it is and how it moves.
struct Topology {
  std::vector<Particle> particles;
  std::vector<Link> links;
  std::vector<LinkMaterial> materials;
  std::vector<Triangle> triangles;
  std::vector<Bend> bends;
  ConstraintLists constraints;  // of every other type
  std::vector<Embedded> embedded;
  std::vector<Chamber> chambers;
  std::vector<Plane> planes;
  std::vector<Terrain> terrains;
  std::vector<Body> bodies;
  std::vector<Index> kinematic_bodies;
  std::vector<Joint> joints;
  std::vector<Attachment> attachments;
  std::vector<AppliedForce> applied_forces;
  std::optional<Pool> pool;
  std::vector<std::shared_ptr<const KinematicTrajectory>> trajectories;
  std::vector<Tear> tears;      // in the order in which they happened
  std::vector<Object> objects;  // one for each object of the scene, in order; a plane's is empty

  [[nodiscard]] const Object& owner_of(Index particle) const {
    return objects[particles[particle].object];
  }
  [[nodiscard]] Index object_of(const PointRef& point) const {
    return point.body != no_index ? bodies[point.body].object
                                  : particles[point.particles[0]].object;
  }
  // That of its first end, so the link of a tie goes with what it ties.
  [[nodiscard]] Index object_of_link(Index link) const { return particles[links[link].a].object; }
  [[nodiscard]] bool is_rigid(Index link) const {
    return materials[links[link].material].stiffness == rigid;
  }
  // A rod's solver takes its ties to bodies, and bears the load of its links, which have no
  // stiffness of their own.
  [[nodiscard]] bool is_solved_by_rod(const Attachment& attachment) const {
    return attachment.other.body != no_index && owner_of(attachment.particle).is(Matter::rod);
  }
  [[nodiscard]] bool is_solved_by_rod(const Link& link) const {
    return materials[link.material].stiffness == 0 && owner_of(link.a).is(Matter::rod);
  }
};

inline double particle_mass(const Topology& topology, const Object& object) {
  double mass = 0;
  for (const Index i : object.particles) mass += topology.particles[i].mass;
  return mass;
}

inline double rest_area(const Topology& topology, const Object& object) {
  double area = 0;
  for (const Index id : object.triangles) {
    const auto [a, b, c] = topology.triangles[id];
    const auto side = [&, from = a](Index to) {
      return topology.particles[to].rest_position - topology.particles[from].rest_position;
    };
    area += length(cross(side(b), side(c))) / 2;
  }
  return area;
}

// Euler's formula, F = 2·(V − χ), fails once a tear has added a particle or removed a face.
inline bool has_closed_surface(const Object& object) {
  const std::optional<int>& chi = object.euler_characteristic;
  return chi && std::ssize(object.triangles) == 2 * (std::ssize(object.particles) - *chi);
}

// Of all particles, and of the bodies that forces move.
inline double moving_mass(const Topology& topology) {
  double mass = 0;
  for (const Particle& particle : topology.particles) mass += particle.mass;
  for (const Body& body : topology.bodies) mass += body.is_static ? 0 : body.mass;
  return mass;
}

// Whether forces move `body`: it is neither a static body, nor no_index for the world.
inline bool is_dynamic(const Topology& topology, Index body) {
  return body != no_index && !topology.bodies[body].is_static;
}

}  // namespace taut
