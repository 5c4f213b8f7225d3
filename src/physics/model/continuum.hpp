#pragma once

#include <cstdint>
#include <span>

#include "physics/math/math.hpp"

namespace taut {

struct World;

enum class Matter : std::uint8_t { solid, rod, liquid };

// The material of an object whose particles are the nodes of a continuum. It never changes: what
// does is in the object's entry of State::internal. A ConstraintSet applies its forces. The kinds
// are in physics/matter/.
class Continuum {
 public:
  explicit Continuum(Matter kind) : matter(kind) {}
  virtual ~Continuum() = default;

  // J: all that is neither in its particles' velocities nor in their heights.
  [[nodiscard]] virtual double energy(const World& world, Index object) const = 0;

  // Pa at each of its particles: the von Mises stress, or a liquid's pressure.
  [[nodiscard]] virtual std::vector<double> stresses(const World& world, Index object) const = 0;

  // N on each of its particles, from the rest of it. Empty if they are not known.
  [[nodiscard]] virtual std::vector<Vec3> forces(const World& world, Index object) const = 0;

  // How many times softer it acts because the substep is too long; at most 1 if that is not so.
  [[nodiscard]] virtual double softening(const World& /*world*/, Index /*object*/) const {
    return 0;
  }

  // How many of its particles, the last ones, have yet to enter the world.
  [[nodiscard]] virtual std::size_t absent(std::span<const double> /*variables*/) const {
    return 0;
  }

  // Whether it can go on from these internal variables, which are from a file or from before an
  // edit.
  [[nodiscard]] virtual bool accepts(std::span<const double> variables,
                                     std::size_t initial_count) const = 0;

  // The constants that decide where it comes to rest.
  [[nodiscard]] virtual std::vector<double> constants() const = 0;

  const Matter matter;
};

}  // namespace taut
