#pragma once

#include <vector>

#include "physics/collision/broad_phase.hpp"
#include "physics/collision/manifold.hpp"

namespace taut {

// The narrow phase for one pair, whose second is numbered as in CachedContact.
struct NarrowPhase {
  const BodySubstep& substep;
  std::span<const SweptBody> swept_bodies;
  std::span<const Plane> boundaries;
  Pair pair;
  Vec3 load_bias{0};  // as in Convex

  // Finds the manifolds that the two may reach in this substep, as speculative contacts. Returns
  // the motion bound: how far they may move relative to each other before the result is stale.
  double run(double time_left, std::vector<Manifold>& manifolds) const;

  // The contact material of the pair.
  [[nodiscard]] ContactMaterial material() const;
  [[nodiscard]] ContactKey key(const Manifold& manifold) const;
  // Of the thinner of its dynamic bodies, in m. The contact's tolerances follow it.
  [[nodiscard]] double thickness() const;

  [[nodiscard]] bool b_is_dynamic() const;
  void find_manifolds(double margin, const Vec3& displacement,
                      std::vector<Manifold>& manifolds) const;
  double avoid_ghost_collision(const Vec3& displacement, double margin,
                               std::vector<Manifold>& manifolds) const;
  void add_inner_sphere_contacts(double travel, std::vector<Manifold>& manifolds) const;
};

}  // namespace taut
