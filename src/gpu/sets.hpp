#pragma once

#include <memory>
#include <span>

#include "gpu/contacts.hpp"
#include "gpu/device.hpp"
#include "physics/collision/boundaries.hpp"
#include "physics/model/substep.hpp"

namespace taut::gpu {

// The constraint sets of the card. Their stages launch kernels. Of the state, begin_step() uploads
// what is theirs, and end_step() downloads it. Each of these returns null if nothing is of its
// kind.
class Set : public ConstraintSet {
 public:
  explicit Set(Device& device) : device_(device) {}

  // As in ParticleSolver.
  [[nodiscard]] virtual double bending_ratio() const { return 0; }
  [[nodiscard]] virtual double drag_ratio() const { return 0; }

 protected:
  [[nodiscard]] Device& device() const { return device_; }

 private:
  Device& device_;
};

std::unique_ptr<Set> make_solids(Device& device, const Substep& substep);
std::unique_ptr<Set> make_liquids(Device& device, const Substep& substep,
                                  const Boundaries& boundaries, Contacts& contacts);
std::unique_ptr<Set> make_air(Device& device, const Substep& substep);
std::unique_ptr<Set> make_bends(Device& device, const Substep& substep);
std::unique_ptr<Set> make_links(Device& device, const Substep& substep,
                                std::span<const Index> links);

// The gas, which is solved before the links and again after them. `world` is the one being stepped.
class Gas {
 public:
  explicit Gas(Device& device) : device_(device) {}

  void begin_step(const World& world);
  void solve(bool is_first_iteration) const;
  void solve_again() const;

 private:
  Device& device_;
  std::size_t threads_ = 0;
};

// For one_rings.glsl, if any object has drag or gas.
void upload_one_rings(Device& device, const Topology& topology);

}  // namespace taut::gpu
