#pragma once

#include <array>

#include "physics/matter/elastic_material.hpp"
#include "physics/model/world.hpp"

namespace taut {

// The rotation vector of a unit quaternion, of up to a whole turn: -q is taken to be q and a turn.
Vec3 rotation_vector(const Quat& rotation);

// What a segment of a rod has besides its two particles.
struct SegmentState {
  Quat frame{1, 0, 0, 0};  // its x is along the rod
  Vec3 angular_velocity{0};
  Vec3 extension{0};  // m, in that frame
  Vec3 force{0};      // N on its first particle, in the last substep
  Vec3 torque{0};     // N·m on it, likewise
};

// Holds the frame of one segment, through the half of it that is next to the clamp.
struct RodClamp {
  Index segment = 0;
  Index body = no_index;         // or else the world
  Quat frame{1, 0, 0, 0};        // in that body's axes
  bool takes_the_twist = false;  // it is turned about the rod by the rod's twist
};

// A discrete Cosserat rod of circular section (Kugelstadt and Schömer 2016). Segment i joins the
// particles i and i + 1 of its object, for as long as a link does, and has a frame of its own. With
// d the frame's x, and θ the rotation vector from one frame to the next, the energy is
//   Σ EA/(2l)·|x₁ - x₀ - l·d|²  +  Σ (θ - θ₀)ᵀ·diag(GJ, EI, EI)·(θ - θ₀)/(2l).
// It is as stiff in shear as in tension, so a slender one bends as Euler and Bernoulli say.
//
// Its internal variables are the twist that its clamp has reached, and then each SegmentState.
class CosseratRod final : public Continuum {
 public:
  static constexpr Matter kind = Matter::rod;

  // It is at rest along `points`, of which no two in a row may coincide.
  CosseratRod(std::span<const Vec3> points, double of_radius, const ElasticMaterial& made_of);

  [[nodiscard]] Index segment_count() const { return static_cast<Index>(lengths.size()); }
  [[nodiscard]] double area() const { return std::numbers::pi * radius * radius; }
  [[nodiscard]] double axial_stiffness(Index segment) const {  // N/m
    return material.young * area() / lengths[segment];
  }
  [[nodiscard]] Vec3 rigidities() const {  // N·m²: GJ, EI and EI
    return Vec3(2 * material.shear_modulus(), material.young, material.young) *
           (area() * radius * radius / 4);
  }
  // Between a segment and the one before it, in N·m/rad.
  [[nodiscard]] Vec3 joint_stiffness(Index segment) const {
    return rigidities() * (2 / (lengths[segment - 1] + lengths[segment]));
  }
  [[nodiscard]] Vec3 clamp_stiffness(const RodClamp& clamp) const {
    return rigidities() * (2 / lengths[clamp.segment]);
  }
  // kg·m² about its axis. The same is used across it, where its particles bear nearly all.
  [[nodiscard]] double inertia(Index segment) const {
    return material.density * area() * lengths[segment] * radius * radius / 2;
  }

  // For each segment of its object, its link, or no_index if that has been cut.
  [[nodiscard]] std::vector<Index> links_of(const Topology& topology, Index object) const;
  // Its own, and those of ties.
  [[nodiscard]] std::vector<RodClamp> clamps_of(const Topology& topology, Index object) const;
  // In the world's axes.
  static Quat frame_of(const RodClamp& clamp, std::span<const BodyState> bodies, double twist);

  [[nodiscard]] std::vector<double> initial_variables() const;
  static void read_variables(std::span<const double> variables,
                             std::vector<SegmentState>& segments);
  static void write_variables(std::span<const SegmentState> segments, std::span<double> variables);

  [[nodiscard]] double energy(const World& world, Index object) const override;
  [[nodiscard]] std::vector<double> stresses(const World& world, Index object) const override;
  [[nodiscard]] std::vector<Vec3> forces(const World& world, Index object) const override;
  [[nodiscard]] bool accepts(std::span<const double> variables,
                             std::size_t initial_count) const override;
  [[nodiscard]] std::vector<double> constants() const override {
    return {radius, material.young,       material.poisson,
            twist,  clamped[0] ? 1.0 : 0, clamped[1] ? 1.0 : 0};
  }

  double radius;  // m
  ElasticMaterial material;
  std::array<bool, 2> clamped{};  // to the world, at its first end and its last
  double twist = 0;               // rad that the last of those is turned by
  std::vector<double> lengths;    // m; these three are for each segment, at rest
  std::vector<Quat> frames;
  std::vector<Vec3> turns;  // θ₀, from the one before

 private:
  // Calls visit(particle, θ - θ₀, stiffness) for each joint and clamp.
  void for_each_turn(const World& world, Index object, std::span<const SegmentState> segments,
                     const std::function<void(Index, const Vec3&, const Vec3&)>& visit) const;
};

}  // namespace taut
