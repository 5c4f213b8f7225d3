#pragma once

#include <vector>

#include "physics/collision/manifold.hpp"
#include "physics/rigid/broad_phase.hpp"
#include "physics/rigid/contact_rows.hpp"

namespace taut {

// One look at a pair, whose second is numbered as in ContactMemory.
struct Look {
  const BodySubstep& substep;
  std::span<const Course> courses;
  std::span<const Plane> walls;
  Pair pair;

  // Finds the manifolds that the two may reach in this substep. Returns how far they may move
  // against each other before that is out of date.
  double take(double time_left, std::vector<Manifold>& manifolds) const;

  // The surface that the two make together.
  [[nodiscard]] Surface surface() const;
  [[nodiscard]] ContactName name(const Manifold& manifold) const;

  void find_manifolds(double margin, const Vec3& way, std::vector<Manifold>& manifolds) const;
  double clear_the_way(const Vec3& way, double margin, std::vector<Manifold>& manifolds) const;
  void guard_centres(double travel, std::vector<Manifold>& manifolds) const;
};

}  // namespace taut
