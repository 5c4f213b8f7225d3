#pragma once

#include <span>
#include <vector>

#include "physics/collision/particle_contact_list.hpp"

namespace taut {

// Contacts through light layers between two heavy things, such as a rug under a crate.
//
// Gauss–Seidel converges slowly at high mass ratios: in each iteration a particle transmits only as
// much impulse as its own inertia allows, and the crate would sink through. So a pass-through
// contact runs directly from the crate to the floor, with the sum of the layers' target velocities.
// Its normal impulse widens the friction cone of every layer, and its friction impulse is clamped
// to each of those cones: a cloth can still be pulled from under a dish.
//
// Rigid contacts would leave a clamp's whole load on its highest particle, and the rest with no
// friction. Real layers are compressed a little. So for friction, those that press one body from
// one side share their normal impulses as the springs of an elastic foundation (Winkler 1867)
// would:
//   λⱼ ∝ max(0, 1 - gapⱼ/δ),   with δ a tenth of the layer's thickness.
class PassThroughContacts {
 public:
  // The lists index the contacts between features, and those with bodies or boundaries.
  void find(const Substep& substep, ParticleContactList& list, std::span<const Index> with_features,
            std::span<const Index> with_bodies);
  void solve(ParticleContactList& list);
  void clear() { pass_throughs_.clear(); }

 private:
  static constexpr std::size_t max_layers = 6;

  // What a particle lies on, down to a body or a boundary: the base.
  struct LayerSupport {
    Index contact = no_index;
    Index below = no_index;  // the particle under it that bears the most
    Index layers = 0;
    double target_velocity = 0;  // of all the layers together
    BodyContactPoint base;
    Vec3 kinematic_velocity{0};                // of the base, if it is kinematic
    double inverse_effective_mass = infinity;  // of the base
  };

  // One side of a contact, if all its particles are supported against the normal impulse.
  struct Side {
    Index particle = no_index;  // the one that bears the most
    double target_velocity = 0;
    double inverse_effective_mass = 0;
  };

  struct PassThrough {
    Index contact = 0;  // from the top to the base
    Index top = 0;      // the contact that presses the layers
    Index particle = 0;
    double sign = 1;  // of the layers' side of `top`
    Index foundation = 0;
    double compression_speed = 0;  // δ/h
    double share = 0;              // λⱼ, over that with no gap
    double load = 0;               // λⱼ
  };

  struct Foundation {
    std::array<Index, 2> bodies{};
    Vec3 normal{0};
    double impulse = 0;
    double shares = 0;
  };

  void support_on_bodies(const ParticleContactList& list, std::span<const Index> with_bodies);
  bool support_on_layers(const ParticleContactList& list, std::span<const Index> with_features);
  [[nodiscard]] Side supported_side(const ParticleContactList& list, const ParticleContact& contact,
                                    double sign) const;
  void add(const Substep& substep, ParticleContactList& list, Index top, double sign);
  Index foundation_of(const ParticleContact& contact, const Vec3& normal);
  void set_support(Index particle, const LayerSupport& support);

  std::vector<LayerSupport> supports_;  // for each particle
  std::vector<Index> supported_;
  std::vector<PassThrough> pass_throughs_;
  std::vector<Foundation> foundations_;
};

}  // namespace taut
