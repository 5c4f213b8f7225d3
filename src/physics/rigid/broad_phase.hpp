#pragma once

#include <cstdint>
#include <vector>

#include "physics/collision/pair_finder.hpp"
#include "physics/rigid/body_substep.hpp"

namespace taut {

// Things nearer than this are in contact, whatever their speed.
inline constexpr double contact_margin = 0.008;  // m

// What a step knows of where a body is going.
struct Course {
  double reach = 0;      // m from its centre to its furthest point
  double thickness = 0;  // m from its centre to its nearest side

  Vec3 next{0};            // where its centre is headed in this substep
  double rim_speed = 0;    // m/s at which turning moves its surface; a ball's stays where it is
  double turned = 0;       // m that turning has moved its surface in this step
  double turned_next = 0;  // the same, after this substep
};

// Finds what may touch before the step ends. Each body gets a box round its straight path, and a
// new one if it is knocked out of that.
class BroadPhase {
 public:
  void begin_step(const BodySubstep& substep, const State& state, std::span<const Plane> walls,
                  std::span<const Course> courses);

  // The pairs of those `awake` bodies that have no box yet, or are about to leave it. The first of
  // a pair is never fixed; the second is numbered as in ContactMemory. In order, and some may have
  // been returned before.
  std::span<const Pair> find(const BodySubstep& substep, std::span<const Index> awake,
                             std::span<const Course> courses, double time_left);

 private:
  struct Leash {
    Bounds path;        // of the centre
    double slack = -1;  // m that the surface may stray from it; negative until it has a box
    double turned = 0;  // Course::turned when it was set
  };

  // A ball that also holds a body, and parts many pairs whose boxes meet only at their corners.
  struct Ball {
    Vec3 centre{0};
    double radius = 0;
    Index family = no_index;  // its object, if that does not collide with itself
    bool fixed = false;
  };

  [[nodiscard]] bool strays(Index body, const Course& course) const;
  void box_in(const BodySubstep& substep, Index body, const Course& course, double time_left);
  void pair_strays();
  void add_pair(Index a, Index b);
  void add_ground(const Topology& topology, Index body);

  std::span<const Plane> walls_;
  std::vector<Pair> joined_;  // in order
  std::vector<Bounds> boxes_;
  std::vector<Ball> balls_;
  std::vector<Leash> leashes_;
  std::vector<Index> strays_;
  std::vector<std::uint8_t> stray_flags_;
  std::vector<Pair> with_bodies_;
  std::vector<Pair> with_ground_;
  std::vector<Pair> pairs_;
  PairFinder finder_;
};

}  // namespace taut
