#pragma once

#include "physics/model/substep.hpp"

namespace taut {

struct LengthError {
  double fraction = 0;  // of the stick's vector d, by which it is too long
  double length = 0;    // |d|, or near enough to report a tension
};

inline LengthError exact_length_error(const Vec3& d, const Link& link) {
  const double current_length = length(d);
  return {.fraction = link.extension(current_length) / current_length, .length = current_length};
}

struct StickProjection {
  Vec3 correction{0};    // kg·m, on its first end
  double extension = 0;  // m, beforehand
};

// The classic stick (Jakobsen 2001): one projection of C = |d| - rest, where d runs between the
// ends' predicted positions. Each end moves by ±w·m·C·d/|d|, with m the effective mass, and m·C/h²
// is the tension.
template <LengthError (*error_of)(const Vec3&, const Link&) = exact_length_error>
inline StickProjection project_stick(const Substep& substep, Index id, double effective_mass) {
  const Link& link = substep.topology.links[id];
  Vec3 d = substep.predicted_offset(link.a, link.b);
  if (length_squared(d) < 1e-24 || substep.position[link.a] == substep.position[link.b]) {
    d += 1e-9 * fallback_direction(id);
  }
  const LengthError error = error_of(d, link);
  if (error.fraction == 0) return {};
  const Vec3 correction = effective_mass * error.fraction * d;
  substep.apply_correction(link.a, correction);
  substep.apply_correction(link.b, -correction);
  return {.correction = correction, .extension = error.fraction * error.length};
}

// m = 1/(w_a + w_b + 1/(k·h²)), or 0 if nothing can yield.
inline double stick_effective_mass(const Substep& substep, Index id) {
  const Link& link = substep.topology.links[id];
  const double stiffness = substep.topology.materials[link.material].stiffness;
  const double compliance = stiffness == rigid ? 0 : 1 / (stiffness * substep.h * substep.h);
  const double sum = substep.inverse_mass[link.a] + substep.inverse_mass[link.b] + compliance;
  return sum > 0 ? 1 / sum : 0;
}

// Whether a link of this length has a strain of no more than `tolerance`.
inline bool is_within_tolerance(const Link& link, double length, double tolerance) {
  const double extension = link.extension(length);
  return std::abs(extension) <= tolerance * (length - extension);
}

// Links that are projected one by one, in the order given. A stick of stiffness k corrects the
// fraction s/(1 + s) of its error in each iteration, where s = k·h²·(w_a + w_b). Unlike XPBD it
// accumulates no multiplier, so more iterations make it stiffer.
template <LengthError (*error_of)(const Vec3&, const Link&) = exact_length_error>
class Sticks final : public ConstraintSet {
 public:
  explicit Sticks(std::span<const Index> links) {
    for (const Index link : links) sticks_.push_back({.link = link});
  }

  void update_coefficients(const Substep& substep) override {
    for (Stick& stick : sticks_) stick.effective_mass = stick_effective_mass(substep, stick.link);
  }

  void solve(const Substep& substep) override {
    for (Stick& stick : sticks_) {
      stick.total_multiplier +=
          stick.effective_mass *
          project_stick<error_of>(substep, stick.link, stick.effective_mass).extension;
    }
  }

  [[nodiscard]] bool is_converged(const Substep& substep) override {
    return std::ranges::all_of(sticks_, [&](const Stick& stick) {
      const Link& link = substep.topology.links[stick.link];
      return substep.inverse_mass[link.a] + substep.inverse_mass[link.b] == 0 ||
             is_within_tolerance(link, length(substep.predicted_offset(link.a, link.b)),
                                 substep.settings.tolerance);
    });
  }

  void store(const Substep& substep) override {
    for (Stick& stick : sticks_) {
      substep.report_tension(stick.link, stick.total_multiplier / (substep.h * substep.h));
      stick.total_multiplier = 0;
    }
  }

 private:
  struct Stick {
    Index link = 0;
    double effective_mass = 0;
    double total_multiplier = 0;
  };

  std::vector<Stick> sticks_;
};

}  // namespace taut
