#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/mat3x4.hpp>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "physics/model/substep.hpp"

namespace taut::gpu {

// A sum of sums.glsl.
inline double wide_sum(std::span<const Index> words) {
  return static_cast<std::int32_t>(words[1]) + words[0] * 0x1p-32;
}

// The rigid bodies as the card sees them (bodies.glsl). The processor advances them, and the two
// trade impulses within each substep.
class Bodies {
 public:
  Bodies(Device& device, const Topology& topology);

  // Whether any that is near the particles can take an impulse. If none can, nothing is downloaded.
  bool are_dynamic = false;

  // Uploads their poses and velocities.
  void send(const BodySubstep& substep);

  // Adds the impulses that the card has summed to their velocities, and sends those. That also
  // clears the counts of their contacts.
  void exchange(const BodySubstep& substep);

  // Downloads so many pass-through contacts, solves them, and sends the result.
  void solve_pass_through(const BodySubstep& substep, std::size_t count);
  void forget_pass_through() { std::ranges::fill(transmitted_, 0); }

  static constexpr std::size_t pass_through_bytes = 48;

 private:
  struct CardBody {
    glm::dvec4 position{0};
    glm::vec4 orientation{0, 0, 0, 1};
    glm::vec3 velocity{0};
    float inverse_mass = 0;
    glm::vec3 spin{0};
    float transmitted = 0;
    glm::mat3x4 inverse_inertia{0};
    glm::vec4 given_velocity{0};
    glm::vec4 given_spin{0};
  };

  Device& device_;
  std::vector<CardBody> bodies_;  // and then the world
  std::vector<std::array<Index, 13>> sums_;
  std::vector<double> transmitted_;
};

}  // namespace taut::gpu
