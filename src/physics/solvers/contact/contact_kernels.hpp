#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include "physics/collision/manifold.hpp"
#include "physics/math/simd.hpp"

namespace taut {

// A contact's solver data. `Real` is a float or a double for one contact, or a SIMD vector with a
// contact in each lane.

template <typename Real>
Vec3 vec_of(const Triple<Real>& v) {
  return {v.x, v.y, v.z};
}

template <typename Real>
Triple<Real> triple_of(const Vec3& v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}

// A contact of up to four points, which touch or will within a substep. Each point has a normal
// impulse. Friction acts at the centre, the centroid of the loaded points, and twists about the
// normal through it.
//
// The arms stay fixed in the world's axes, unless the two bodies turn as one, and each separation
// is integrated from its normal velocity. That is exact for rolling, and otherwise good for a short
// distance, after which ContactManager rebuilds the contact.
//
// It holds nothing but Reals, so it is stored as a list of them, without the points that it lacks.
template <typename Real>
struct ContactRows {
  struct Point {
    Triple<Real> r_cross_n;        // (from the centre to the point) × normal
    Real separation;               // m
    Real normal_impulse;           // N·s
    Real effective_mass;           // kg: 1/(J·M⁻¹·Jᵀ)
    std::array<Real, 4> coupling;  // Jⱼ·M⁻¹·Jᵀ with each point j
  };

  // The effective masses of friction at the centre.
  struct FrictionMass {
    Triple<Real> tangent;
    Real along;  // the mass matrix, in the tangent and the normal × tangent
    Real across;
    Real off_diagonal;
    Real min_eigenvalue;  // its smaller eigenvalue
    Real twist;           // kg·m²
  };

  // These come from the manifold and the last step, as do a point's first three members. Few
  // contacts read those before `needs_prepare`, so they are not prefetched.
  Triple<Real> rolling;  // N·m·s on a, across the normal
  Triple<Real> impact;   // N·s on a, of an inelastic impact, until it is logged. Only a result.
  Real sticking_speed;   // m/s of slip below which its friction is static
  Real has_siblings;     // 1 if other parts of a compound touch the same thing
  Real needs_prepare;    // 1 until the rest has been found from them, and then 0
  Real friction_coefficient;
  Real static_friction;
  Real rolling_arm;  // m: the greatest torque of rolling resistance, over the normal force
  Real restitution;
  Real impact_speed;    // m/s of approach above which it is an impact
  Real thickness;       // m, of the thinner dynamic body
  Triple<Real> normal;  // from b to a
  Triple<Real> arm_a;   // from each centre of mass to the contact's centre
  Triple<Real> arm_b;
  Triple<Real> friction;  // N·s on a
  Real twist;             // N·m·s on a

  Real high_mass_ratio;  // 1 if it passes a heavy body's weight through a light one
  Real impact_pending;   // 1 if it has an impact that is left to ImpactSolver
  Real centroid_mask;    // the sum of 2ⁱ over the points i whose centroid is the centre
  FrictionMass friction_mass;
  std::array<Point, 4> points;
};

// How many Reals a contact of so many points has.
constexpr std::size_t real_count(Index points) {
  using Rows = ContactRows<float>;
  return (offsetof(Rows, points) + points * sizeof(Rows::Point)) / sizeof(float);
}

// A soft constraint (Catto 2011, 2024): a damped spring on the contact's own effective mass m. With
// the bias rate β and the impulse scale γ, its stiffness is m·β·(1 - γ)/(γ·h).
// The default is rigid, and does not correct penetration.
struct ContactSoftness {
  static ContactSoftness for_substep(double h);

  double bias_rate = 0;      // 1/s at which penetration is corrected
  double impulse_scale = 0;  // the fraction of the accumulated impulse dropped in each iteration
};

// A body as the SIMD kernels see it: five blocks of 128 bits, of which they write the first two.
struct alignas(16) BodyRecord {
  static constexpr Index blocks = 5;

  Triple<float> delta_velocity;
  float inverse_mass;
  Triple<float> delta_angular_velocity;
  float xx;  // this and the like are the inverse inertia
  Triple<float> velocity;
  float yy;
  Triple<float> angular_velocity;
  float zz;
  float xy, xz, yz, unused;
};

// Contacts of one colour and number of points, a lane each. An empty lane is all zeros.
struct ContactBatch {
  float* rows = nullptr;     // a ContactRows of SIMD vectors
  const Index* a = nullptr;  // for each lane, the first block of its body's record
  const Index* b = nullptr;
  Index count = 0;  // of points
  bool b_dynamic = false;
};

struct ContactPass {
  enum class Kind : std::uint8_t {
    prepare,  // computes the effective masses of new contacts
    impacts,  // solves the impacts that involve only two bodies; marks the others as pending
    warm_start,
    solve,
    relax  // first advances the separations by the records' initial velocities
  };

  Kind kind = Kind::prepare;
  double h = 0;  // s
  ContactSoftness softness;
  double mass_ratio_impulse_scale = 0;
};

struct ContactKernel {
  // For the instruction set that is in use just now.
  static ContactKernel current();

  Index lanes = 1;
  // Takes the batches in order. Returns whether an impact is left pending.
  bool (*run)(const ContactPass& pass, std::span<const ContactBatch> batches,
              BodyRecord* records) = nullptr;
};

}  // namespace taut
