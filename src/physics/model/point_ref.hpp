#pragma once

#include <array>
#include <optional>
#include <span>

#include <vector>
#include "physics/math/math.hpp"

namespace taut {

struct Embedded;
struct MouseConstraint;
struct State;
struct Topology;

// A point on a particle, a link or a triangle: Σ weights[i] × position[particles[i]]. The weights
// are barycentric, and sum to 1. An unused entry has weight 0 and names any particle.
// Or, if `body` is given, a point of that body; the particles and weights then mean nothing.
struct PointRef {
  glm::vec<3, Index> particles{0};
  Vec3 weights{1, 0, 0};
  Index body = no_index;
  Vec3 local_point{0};  // in the body's frame

  [[nodiscard]] Vec3 position(const State& state) const;

  // Of the particles' positions, or of their velocities.
  [[nodiscard]] Vec3 interpolate(std::span<const Vec3> values) const;

  bool operator==(const PointRef&) const = default;
};

// A massless point p = Σ cᵢ·xᵢ, with barycentric weights c (Jakobsen 2001). An impulse J on it
// gives each particle cᵢ·J, so xᵢ moves by cᵢ·wᵢ·J and the point by Σ cⱼ²·wⱼ·J, where w is an
// inverse mass. To move the point by Δ, then, each xᵢ moves by
//   cᵢ·wᵢ·Δ / Σ cⱼ²·wⱼ.
// A stick hit a quarter of the way along has c = (¾, ¼), and its ends move by 1.2 Δ and 0.4 Δ.
class Barycentric {
 public:
  explicit Barycentric(const Embedded& embedded) { add(embedded, 1); }
  // A PointRef on particles, in terms of those that have mass.
  Barycentric(const Topology& topology, const PointRef& point);

  // Of positions, or of velocities.
  [[nodiscard]] Vec3 interpolate(std::span<const Vec3> values) const;

  // Σ cⱼ²·wⱼ.
  [[nodiscard]] double inverse_effective_mass(std::span<const double> inverse_mass) const;

  // The impulse is in N·s.
  void apply_impulse(const Vec3& impulse, std::span<const double> inverse_mass,
                     std::span<Vec3> velocity) const;

 private:
  struct Term {
    Index particle = 0;
    double weight = 0;
  };

  void add(Index particle, double weight);
  void add(const Embedded& embedded, double weight);
  [[nodiscard]] std::span<const Term> terms() const { return std::span(terms_).first(count_); }

  std::array<Term, 12> terms_;  // each corner of a triangle may have four parents
  std::size_t count_ = 0;
};

// A particle's embedding; null if it moves by itself.
const Embedded* find_embedding(const Topology& topology, Index particle);

// The embedded particles from `first` on that have the same parents: one body's corners.
std::span<const Embedded> embedded_group(const Topology& topology, std::size_t first);

// For each particle, whether an embedded one depends on it.
std::vector<bool> find_parents(const Topology& topology);

// The pinned particle that the mouse has pulled free, if any.
Index grabbed_pin(const Topology& topology, const std::optional<MouseConstraint>& mouse);

// Whether a particle is pinned, and the mouse has not pulled it free.
bool is_held_by_pin(const Topology& topology, const std::optional<MouseConstraint>& mouse,
                    Index particle);

// Interpolates each embedded particle's position and velocity from its parents. A pinned one
// stays, to mark the point that they are held to.
void place_embedded(const Topology& topology, State& state);

}  // namespace taut
