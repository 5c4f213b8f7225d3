#include <vector>

#include "gpu/sets.hpp"
#include "physics/forces/gas.hpp"

namespace taut::gpu {
namespace {

// As in gas.comp.
constexpr std::size_t threads_per_chamber = 256;

struct CardChamber {
  double amount = 0;
  double ambient = 0;
  double multiplier = 0;
  double mobility = 0;
  Index first = 0;
  Index end = 0;
  Index is_planar = 0;
  float lift = 0;
};

}  // namespace

void Gas::begin_step(const World& world) {
  const Topology& topology = *world.topology;
  std::vector<CardChamber> chambers;
  for (const Chamber& chamber : topology.chambers) {
    if (world.state.is_asleep(chamber.object)) continue;
    const Object& object = topology.objects[chamber.object];
    const GasLaw law(world, chamber);
    chambers.push_back(
        {.amount = law.amount,
         .ambient = law.ambient,
         .first = object.particles.front(),
         .end = object.particles.back() + 1,
         .is_planar = object.planar ? 1U : 0U,
         .lift = to_float(world.settings.air_density * (1 - chamber.relative_density))});
  }
  threads_ = threads_per_chamber * chambers.size();
  if (chambers.empty()) return;
  device_.upload("chamber", chambers);
  device_.reserve("volume_gradient", topology.particles.size() * sizeof(glm::vec4));
  device_.reserve("velocity_before", topology.particles.size() * sizeof(glm::vec4));
}

void Gas::solve(bool is_first_iteration) const {
  device_.run("gas/solve_gas", threads_, {.arguments = glm::uvec4(is_first_iteration)});
}

void Gas::solve_again() const {
  device_.run("gas/solve_gas_again", threads_);
}

}  // namespace taut::gpu
