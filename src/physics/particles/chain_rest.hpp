#pragma once

#include "physics/particles/block_matrix.hpp"

namespace taut {

// The law of a touch that a taut chain rests on, for one interval.
//
// Solved by itself, a touch can hold a light particle against no more than its inertia, and a
// loaded rope would cut through a pulley. So it is three rows of the chain's equations. They tie
// its pull p, which is minus its impulse times h, to the move δ of one side against the other:
//   A·p - B·δ = -B·n·least_move.
// It is either open, with p = 0; or sliding, with the friction of Coulomb's law; or gripping. A
// grip is a stiff damper whose strength goes with the load. That creeps, by 3 mm a minute at most,
// but gives one answer where perfect grips on a rigid rope would have many: each takes its share,
// and all let go together.
struct ChainRest {
  struct Row {
    Mat3 a;
    Mat3 b;
  };

  Vec3 normal{0};
  double least_move = 0;  // m along the normal
  double friction = 0;
  double yield = 0;  // 1/kg
  // In a knot, sliding friction can lock itself, and then has no answer. So between two strands it
  // is always a damper, set from the last answer's load and speed.
  bool on_body = false;

  // The speed at which an overlap is eased. It lifts the whole load, and by more than its depth.
  static double most_parting(double h);

  // From the move that it is coasting toward, and the one that the last tensions would make.
  void prepare(const Vec3& coasting, const Vec3& pulled, double h, bool cautious);

  [[nodiscard]] Row linearise() const;

  // Takes in one of Newton's answers. Returns whether it has changed its mind by enough to matter.
  bool update(const Vec3& pull, const Vec3& move);

  [[nodiscard]] bool closed() const { return closed_; }

 private:
  [[nodiscard]] Vec3 across(const Vec3& v) const { return v - normal * dot(v, normal); }

  bool closed_ = false;
  bool sliding_ = false;
  bool may_slide_ = true;
  double load_ = 0;   // kg·m
  double creep_ = 0;  // m in this interval, at which a grip has its full friction
  Vec3 slide_{0};     // m in this interval
};

}  // namespace taut
