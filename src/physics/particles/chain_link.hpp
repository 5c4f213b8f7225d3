#pragma once

#include <cstdint>

#include "physics/particles/block_matrix.hpp"
#include "physics/topology.hpp"

namespace taut {

// How a chain treats rigid links and ties that something else has pulled off their lengths. To put
// them right at once would fling their ends, and they may never fit, as between pins too far apart.
struct Mending {
  bool allowed = true;  // if not, they are only kept from growing worse
  double heaviest = 0;  // kg: until they fit they give, and pull as if on no more than this
  double damping = 0;   // the world's

  // How much of a link's error is taken out in an interval, in m.
  [[nodiscard]] double most(double size, double h) const;
};

// The law of one link in a chain, for one substep.
//
// The link's vector was d⁻ a substep ago, is d₀ now, and will be d. It pulls its first end with
//   p = ν·e,   e = θ·d + (1 - θ)·d⁻,
// and its second with -p; p is in kg·m, and moves an end by p over its mass. The work done is
// -p·(d - d⁻)/(2h²). For θ = ½ that is ν·(|d⁻|² - |d|²)/(4h²), which is zero for a rigid link
// however far it has turned: this is why a pendulum keeps its energy. A larger θ takes energy out,
// and is used only where a link turns or vibrates too fast for the substep to follow.
//
// The strength ν is whatever satisfies Hooke's law, with α = 1/(k·h²) and ℓ ≈ |e|:
//   |d| - rest = α·ν·ℓ,   ℓ = θ·|d| + (1 - θ)·|d⁻|.
struct ChainLink {
  // One row of Newton's method, which ties the pull to the change δ in d:  A·p - B·δ = r.
  struct Row {
    Mat3 a;
    Mat3 b;
    Vec3 r;
  };

  // Which limit holds the link. An ordinary link is always held by `both`.
  enum class Limit : std::int8_t { minimum = -1, none = 0, maximum = 1, both = 2 };

  ChainLink(Index link, Index first, Index second, bool loops)
      : id(link), a(first), b(second), on_loop(loops) {}

  Index id = 0;  // in the world
  Index a = 0;   // in the chain
  Index b = 0;
  bool on_loop = false;

  double tension = 0;   // N, in the last interval
  double strength = 0;  // ν
  Vec3 start{0};        // d₀
  Vec3 vector{0};       // d, as Newton's method has it so far

  // `coasting` is how d would change with no forces, so d⁻ = d₀ - coasting. `yield` is the sum of
  // the ends' inverse masses.
  void prepare(const Link& link, const LinkMaterial& material, const Vec3& coasting, double yield,
               const Mending& mending, double h);

  // Gives up on keeping energy, for a solve that is sure to converge.
  void make_cautious();

  // How strongly its vibration is damped, and a turn, in rad a substep, that is not to be.
  [[nodiscard]] double damping_weight() const { return vibrating_ * strength; }
  void spare_swing(const Vec3& swing);

  // How far it may draw its ends by its own power, in m, and its stiffness times h², in kg.
  [[nodiscard]] double error() const;
  [[nodiscard]] double firmness() const { return 1 / compliance_; }
  [[nodiscard]] bool is_spring() const { return mending_ == infinity; }

  Row linearise();

  // The strength that goes with a solution of the row.
  [[nodiscard]] double strength_for(const Vec3& pull, const Vec3& change) const;

  // Lets a one-sided link take hold or let go. Returns whether it did either.
  bool update_limit();

  [[nodiscard]] double arm() const;  // ℓ
  [[nodiscard]] double size() const { return size_; }
  [[nodiscard]] double yield() const { return yield_; }

 private:
  Vec3 previous_{0};  // d⁻
  double previous_length_ = 0;
  double min_length_ = 0;
  double max_length_ = 0;
  double compliance_ = 0;  // α
  double yield_ = 0;
  double size_ = 0;       // a length to measure errors against
  double mending_ = 0;    // the most error that it takes out
  double blend_ = 0;      // θ, under tension
  double vibrating_ = 0;  // the part of θ that is there to damp vibration
  Vec3 spared_{0};
  Limit limit_ = Limit::both;

  double geometric_ = 0;  // κ of the last row
  Vec3 to_strength_{0};   // e/|e|² of the last row
};

}  // namespace taut
