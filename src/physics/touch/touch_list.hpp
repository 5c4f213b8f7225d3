#pragma once

#include <span>
#include <vector>

#include "physics/rigid/mounts.hpp"
#include "physics/substep.hpp"

namespace taut {

// One particle's share in a touch. A touch at the point Σ cᵢ·xᵢ that must move by Δ moves each xᵢ
// by cᵢ·wᵢ·Δ / Σ cⱼ²·wⱼ (Jakobsen 2001).
struct Term {
  Index particle = 0;
  double weight = 0;  // c: negative on the side that the normal points away from
  Vec3 give{0};       // c·w along each axis; a ring does not give along z
};

// A point of a moving body.
struct Lever {
  Index mount = no_index;  // in TouchList::mounts; none if no body moves on this side
  Vec3 arm{0};
};

// Two things that meet at one point in this substep, or may. Its impulse acts along the normal on
// the side `ahead`, where the weights are positive, and against it on the side `behind`.
struct Touch {
  Index first = 0;  // of its terms
  Index count = 0;
  Vec3 normal{0};
  double least_speed = 0;  // m/s at which they must part; negative while there is a gap to close
  double mass = 0;         // kg that a push has to move
  double friction = 0;
  double push = 0;       // N·s
  double borne = 0;      // N·s more that it passes on, from what pinches it
  Vec3 rub{0};           // N·s of friction
  bool on_body = false;  // or on terrain
  bool even = true;      // it gives alike in every direction
  Vec3 driven{0};        // m/s of its velocity that come from pins and bodies on tracks
  Lever behind;
  Lever ahead;
};

// The touches of one substep, and how each is solved by itself.
class TouchList {
 public:
  void begin_substep(const Substep& substep, const BodySubstep& bodies);

  // A touch is made by adding its terms, and then closing it. If nothing of it can move, it is
  // dropped, and the answer is no_index.
  void add_term(Index particle, double weight);
  Index close(const Touch& given);

  [[nodiscard]] std::span<const Term> terms(const Touch& touch) const {
    return {terms_.data() + touch.first, touch.count};
  }
  [[nodiscard]] Vec3 velocity(const Touch& touch) const;  // of the side ahead, against the other
  [[nodiscard]] double yield(const Touch& touch, const Vec3& direction) const;
  void strike(const Touch& touch, const Vec3& impulse) const;

  // The change of push that brings a touch to its least speed without pulling.
  [[nodiscard]] static double push_needed(const Touch& touch, const Vec3& velocity) {
    return std::max((touch.least_speed - dot(velocity, touch.normal)) * touch.mass, -touch.push);
  }
  // The impulse that would stop it sliding.
  [[nodiscard]] Vec3 rub_needed(const Touch& touch, const Vec3& velocity) const;

  // Returns the speed that it has changed by.
  double solve(Touch& touch) const;

  std::vector<Touch> touches;
  std::vector<Mount> mounts;

 private:
  const Substep* substep_ = nullptr;
  const BodySubstep* bodies_ = nullptr;
  std::vector<Term> terms_;
  Index closed_ = 0;  // terms
  bool open_is_even_ = true;
  Vec3 open_driven_{0};
};

// The friction nearest to `wanted` that Coulomb's law allows.
inline Vec3 within_cone(const Touch& touch, const Vec3& wanted) {
  const double most = touch.friction * std::max(touch.push + touch.borne, 0.0);
  const double squared = length_squared(wanted);
  return squared > most * most ? wanted * (most / std::sqrt(squared)) : wanted;
}

}  // namespace taut
