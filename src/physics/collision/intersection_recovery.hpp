#pragma once

#include <vector>

#include "physics/collision/feature_pairs.hpp"
#include "physics/collision/particle_contact_list.hpp"

namespace taut {

// Closed objects that are built flush have no separation to give a normal. This takes that of the
// faces that lie against each other there. If none do, a normal that is more than 60° off the line
// between their centres is replaced with that line.
void fix_flush_normal(const Substep& substep, const CollisionMesh& collision_mesh,
                      const FeaturePair& pair, FeatureDistance& closest);

// Separates features that intersect, because they started so or were crushed. Ordinary contacts
// would hold them on whichever side they are, so those near an intersection are suppressed.
// Instead, a closed object is moved out as a whole, and two sheets are separated by intersection
// contour minimisation (Volino and Magnenat-Thalmann 2006). A rope through a sheet slides freely.
class IntersectionRecovery {
 public:
  void begin_step(const Substep& substep, const CollisionMesh& collision_mesh,
                  const FeaturePairs& found);

  [[nodiscard]] bool any() const { return !particles_.empty(); }
  [[nodiscard]] std::span<const Index> particles() const { return particles_; }

  // Whether to drop a contact, because it would preserve an intersection.
  [[nodiscard]] bool suppresses(const Substep& substep, const FeaturePair& pair,
                                const Vec3& normal) const;

  // Adds the contacts that resolve the intersections, and appends their indices to `added`.
  void add_contacts(const Substep& substep, ParticleContactList& list,
                    std::vector<Index>& added) const;

 private:
  struct ContourContact {
    std::array<Index, 5> particles{};  // the edge's, then the triangle's
    std::array<double, 5> weights{};
    Vec3 direction{0};  // at most of unit length
  };

  struct Overlap {
    Index closed = 0;  // object
    Index other = 0;
    Vec3 mean_intersection{0};  // their mean position
    double count = 0;
    Vec3 centre{0};  // of the closed one
    bool both_closed = false;
    Vec3 direction{0};  // for the closed one
  };

  void find_ring_overlaps(const Substep& substep, const CollisionMesh& collision_mesh,
                          std::span<const FeaturePair> pairs);
  void add_overlap(const CollisionMesh& collision_mesh, Index a, Index b, const Vec3& point);
  void choose_direction(const Substep& substep, Overlap& overlap);

  std::vector<ContourContact> contour_contacts_;
  std::vector<Overlap> overlaps_;
  std::vector<Index> particles_;  // sorted; with every particle of an overlap's objects
  std::vector<bool> intersects_;  // for each particle
};

}  // namespace taut
