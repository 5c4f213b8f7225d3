#include <numeric>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/constraints/bending.hpp"

namespace taut::gpu {
namespace {

// As in bends.comp.
struct CardBend {
  glm::uvec4 particles{0};
  glm::uvec4 neighbours{0};
  glm::vec4 couplings{0};
  float stiffness = 0;
  float rest_cosine = 0;
  float rest_sine = 0;
  float max_gradient_norm2 = 0;
};

// The processor's solver finds the coefficients, and each of its lanes is a bend here.
class Bends final : public Set {
 public:
  Bends(Device& device, const Topology& topology, std::span<const Index> bends) : Set(device) {
    std::vector<Index> slots(topology.particles.size());
    std::iota(slots.begin(), slots.end(), Index{0});
    coefficients_ = SimdDihedralSolver(topology, bends, slots, 0);
    count_ = coefficients_.batches().size() * simd_width;
    device.reserve("bend_gradient", 2 * count_ * sizeof(glm::vec4));
    device.reserve("bend_angle", count_ * sizeof(float));
    device.reserve("bend_moment", count_ * sizeof(float));
    upload_lists<Index>(device, "corner", slots.size(), [&](const auto& add) {
      for (Index k = 0; k < count_; ++k) {
        const glm::uvec4 particles = bend_in(k).particles;
        const bool is_padding = particles[0] == particles[1];
        for (int place = 0; place < 4 && !is_padding; ++place) add(particles[place], 4 * k + place);
      }
    });
  }

  void update_coefficients(const Substep& substep) override {
    coefficients_.update_coefficients(substep.topology, substep.inverse_mass, substep.h);
    std::vector<CardBend> items(count_);
    for (std::size_t k = 0; k < count_; ++k) items[k] = bend_in(k);
    device().upload("bend", items);
  }

  void prepare(const Substep& substep) override {
    device().run("bends/measure_bend", count_);
    device().run("bends/find_moment", count_);
    device().run("bends/apply_moments", substep.position.size());
  }

  [[nodiscard]] double bending_ratio() const override {
    return coefficients_.max_stability_ratio();
  }

 private:
  [[nodiscard]] CardBend bend_in(std::size_t k) const {
    const DihedralBatch& batch = coefficients_.batches()[k / simd_width];
    const std::size_t lane = k % simd_width;
    CardBend bend{.stiffness = batch.stiffness[lane],
                  .rest_cosine = batch.rest_cosine[lane],
                  .rest_sine = batch.rest_sine[lane],
                  .max_gradient_norm2 = batch.max_gradient_norm2[lane]};
    for (int i = 0; i < 4; ++i) {
      bend.particles[i] = batch.slots[i][lane];
      bend.neighbours[i] = static_cast<Index>(batch.neighbours[i][lane]);
      bend.couplings[i] = batch.couplings[i][lane];
    }
    if (bend.particles[0] == bend.particles[1]) bend.rest_cosine = 1;
    return bend;
  }

  SimdDihedralSolver coefficients_;
  std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<Set> make_bends(Device& device, const Substep& substep) {
  const Topology& topology = substep.topology;
  std::vector<Index> awake;
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (!substep.is_asleep(topology.particles[topology.bends[i].particles[0]].object))
      awake.push_back(i);
  }
  return awake.empty() ? nullptr : std::make_unique<Bends>(device, topology, awake);
}

}  // namespace taut::gpu
