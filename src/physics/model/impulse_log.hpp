#pragma once

#include <compare>
#include <map>
#include <span>
#include <utility>

#include "physics/model/substep.hpp"

namespace taut {

// The impulses of one step's contacts, impacts included, summed for each two things that touch.
class ImpulseLog {
 public:
  // A body, or else a whole object. The world's bounds are neither.
  struct Side {
    Index object = no_index;
    Index body = no_index;

    auto operator<=>(const Side&) const = default;
  };

  // In N·s, on the first side.
  struct Sum {
    Vec3 normal{0};
    Vec3 friction{0};
    Vec3 weighted_point{0};  // over `weight`, it is the centre of pressure
    double weight = 0;
  };

  static Side side_of_body(const Topology& topology, Index body) {
    return {.object = topology.bodies[body].object, .body = body};
  }
  // Numbered as in Boundaries: the planes, the sides of the bounds, and the terrains.
  static Side side_of_boundary(const Topology& topology, const WorldSettings& settings,
                               std::size_t index);
  // Of CachedContact::b, and of CachedParticleContact::other.
  static Side side_under_body(const BodySubstep& substep, Index other);
  static Side side_under_particle(const Substep& substep, Index other);

  void clear() { sums_.clear(); }

  // `impulse` is on `a`, and `normal` is the way that it is pushed.
  void add(Side a, Side b, const Vec3& point, const Vec3& normal, const Vec3& impulse);
  // These have acted for a substep. Those between two objects of particles come in pairs.
  void add(const Substep& substep, std::span<const ContactLoad> loads);

  // The lower side is first.
  [[nodiscard]] const std::map<std::pair<Side, Side>, Sum>& sums() const { return sums_; }

 private:
  void add_sum(Side a, Side b, const Vec3& point, const Vec3& normal, const Vec3& friction);

  std::map<std::pair<Side, Side>, Sum> sums_;
};

}  // namespace taut
