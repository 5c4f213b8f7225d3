#pragma once

#include <array>

#include "physics/collision/manifold.hpp"
#include "physics/rigid/body_substep.hpp"

namespace taut {

// A body's velocity and spin, or the difference of two bodies'.
struct Motion {
  Vec3 velocity{0};
  Vec3 spin{0};
};

// How a contact gives, as a damped spring on its own effective mass (Catto 2024). The default is
// rigid, and does nothing about overlap.
struct ContactSoftness {
  static ContactSoftness for_substep(double h);

  double rate = 0;  // 1/s at which an overlap is taken up
  double give = 0;  // the share of its impulse that a point lets go of
};

// Two things that touch at up to four points, or will within a substep. Each point pushes along
// the normal; friction acts at the middle of those that push, and about the normal through it.
//
// The arms stay fixed in the world's axes, and the gaps follow the speeds along them. That is exact
// for what rolls, and good for a short way for all else; ContactFinder renews it after that.
class Contact {
 public:
  // Which contact this is. Body `a` moves; `b` is numbered as in ContactMemory.
  struct Name {
    Index a = 0;
    Index b = 0;
    bool b_moves = false;
    bool b_driven = false;  // it does not give way, but a track gives it a velocity
  };

  Contact() = default;
  Contact(const BodySubstep& substep, Name name, const Manifold& manifold, const Surface& surface,
          const ContactMemory* earlier);

  [[nodiscard]] const Name& name() const { return name_; }
  [[nodiscard]] const Vec3& normal() const { return normal_; }  // from b to a
  [[nodiscard]] double restitution() const { return surface_.restitution; }
  [[nodiscard]] ContactMemory memory(double h) const;

  void warm_start(const BodySubstep& substep) const;
  void solve(const BodySubstep& substep, const ContactSoftness& softness);

  // `moved` is the motion with which each body has just been moved.
  void relax(const BodySubstep& substep, std::span<const Motion> moved);
  void relax_again(const BodySubstep& substep);

  // Whether the two are about to meet at speed.
  [[nodiscard]] bool struck(const BodySubstep& substep) const;
  // Whether they touch, and neither meet nor part at speed.
  [[nodiscard]] bool resting(const BodySubstep& substep) const;

  // A blow is dealt on a copy, since the next substep must not start by repeating it.
  [[nodiscard]] Contact unloaded() const;
  [[nodiscard]] Contact as_blow(const BodySubstep& substep) const;

  // Deals the whole of a blow that does not bounce.
  void absorb(const BodySubstep& substep) const;
  // Gives the pushes again, times the restitution.
  void rebound(const BodySubstep& substep);
  void solve_friction(const BodySubstep& substep);

 private:
  struct Point {
    Vec3 lever{0};                     // (from the middle to the point) × normal
    double gap = 0;                    // m
    double push = 0;                   // N·s
    double mass = 0;                   // kg that a push here has to move
    double radius_squared = 0;         // m² from the middle
    std::array<double, 4> coupling{};  // the speed that a unit push here gives each point
  };

  // What a tangential impulse at the middle has to move.
  struct Traction {
    Vec3 tangent{0};
    double along = 0;  // the mass matrix, in the tangent and the normal × tangent
    double across = 0;
    double mixed = 0;
    double least = 0;  // its smaller eigenvalue
    double twist = 0;  // kg·m²
  };

  using Speeds = std::array<double, 4>;

  void recall(const ContactMemory& earlier, double h);
  void couple_points(const BodySubstep& substep);
  void centre_on(const BodySubstep& substep, unsigned points);

  [[nodiscard]] Motion relative(const Motion& a, const Motion& b) const;
  [[nodiscard]] Motion relative(const BodySubstep& substep) const;
  [[nodiscard]] Speeds speeds(const Motion& motion) const;
  void apply(const BodySubstep& substep, const Vec3& impulse, const Vec3& torque) const;
  void set_friction(const BodySubstep& substep, const Vec3& friction, double twist);

  void solve_pushes(const BodySubstep& substep, const ContactSoftness& softness, double too_fast);
  [[nodiscard]] double first_struck_gap(const BodySubstep& substep) const;

  Name name_;
  Index count_ = 0;
  unsigned centred_on_ = 0;  // a bit for each point
  Surface surface_;
  double impact_speed_ = 0;  // m/s above which a meeting is a blow
  Vec3 normal_{0};
  Vec3 arm_a_{0};  // from each centre of mass to the middle
  Vec3 arm_b_{0};
  Vec3 friction_{0};  // N·s on a
  double twist_ = 0;  // N·m·s on a
  Traction traction_;
  std::array<Point, 4> points_{};

  Index part_ = 0;
  std::array<std::uint32_t, 4> features_{};
  std::array<Vec3, 4> anchors_{};
};

}  // namespace taut
