#pragma once

#include <array>
#include <cstddef>

#include "physics/math.hpp"

namespace taut {

// A contact's numbers. `Real` is a float or a double for one contact, or a vector with a contact
// in each lane.

template <typename Real>
struct Triple {
  Real x, y, z;
};

template <typename Real>
Vec3 vec_of(const Triple<Real>& v) {
  return {v.x, v.y, v.z};
}

template <typename Real>
Triple<Real> triple_of(const Vec3& v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}

// Two things that touch at up to four points, or will within a substep. Each point pushes along
// the normal; friction acts at the middle of those that push, and about the normal through it.
//
// The arms stay fixed in the world's axes, and the gaps follow the speeds along them. That is exact
// for what rolls, and good for a short way for all else; ContactFinder renews it after that.
//
// It holds nothing but Reals, so it is stored as a list of them, without the points that it lacks.
template <typename Real>
struct ContactRows {
  struct Point {
    Triple<Real> lever;            // (from the middle to the point) × normal
    Real gap;                      // m
    Real push;                     // N·s
    Real mass;                     // kg that a push here has to move
    std::array<Real, 4> coupling;  // the speed that a unit push here gives each point
  };

  // What a tangential impulse at the middle has to move.
  struct Traction {
    Triple<Real> tangent;
    Real along;  // the mass matrix, in the tangent and the normal × tangent
    Real across;
    Real mixed;
    Real least;  // its smaller eigenvalue
    Real twist;  // kg·m²
  };

  // These come from the manifold and the last step, as do a point's lever, gap and push.
  Real fresh;  // 1 until the rest has been found from them, and then 0
  Real friction_coefficient;
  Real restitution;
  Real impact_speed;    // m/s above which a meeting is a blow
  Triple<Real> normal;  // from b to a
  Triple<Real> arm_a;   // from each centre of mass to the middle
  Triple<Real> arm_b;
  Triple<Real> friction;  // N·s on a
  Real twist;             // N·m·s on a

  Real burdened;    // 1 if it passes a heavy body's weight through a light one
  Real waiting;     // 1 if it has been struck, and the blow is left to Blows
  Real centred_on;  // the sum of 2ⁱ over the points i that the middle is the middle of
  Traction traction;
  std::array<Point, 4> points;
};

// How many Reals a contact of so many points has.
constexpr std::size_t rows_for(Index points) {
  using Rows = ContactRows<float>;
  return (offsetof(Rows, points) + points * sizeof(Rows::Point)) / sizeof(float);
}

// Which contact this is. Body `a` moves; `b` is numbered as in ContactMemory.
struct ContactName {
  Index a = no_index;
  Index b = 0;
  bool b_moves = false;
  bool b_driven = false;  // it does not give way, but a track gives it a velocity
  bool a_on_b = false;    // neither lies on the other if the contact is steep
  bool b_on_a = false;
};

// How a contact gives, as a damped spring on its own effective mass (Catto 2024). The default is
// rigid, and does nothing about overlap.
struct ContactSoftness {
  static ContactSoftness for_substep(double h);

  double rate = 0;  // 1/s at which an overlap is taken up
  double give = 0;  // the share of its impulse that a point lets go of
};

// Points that are within this of each other along the normal count as touching together.
inline constexpr double level_gap = 1e-3;  // m

}  // namespace taut
