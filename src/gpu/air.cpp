#include <algorithm>
#include <cmath>
#include <glm/mat3x4.hpp>
#include <utility>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/forces/air.hpp"
#include "physics/forces/particle_air.hpp"

namespace taut::gpu {
namespace {

// As in air.comp.
struct alignas(16) CardAir {
  glm::mat3x4 response{0};
  glm::vec3 wind{0};
  float drag = 0;
  float surface_factor = 1;
  float thickness = 0;
};

bool is_dragged(const Object& object) {
  return object.drag > 0 && !object.particles.empty();
}

class Air final : public Set {
 public:
  using Set::Set;

  void begin_step(const Substep& substep, State& state) override {
    state_ = &state;
    const WorldSettings& settings = substep.settings;
    count_ = settings.air_density > 0 ? substep.position.size() : 0;
    if (count_ == 0) return;
    if (std::exchange(density_, settings.air_density) != settings.air_density)
      upload(substep.topology);
    const Wind wind = Wind::during_step(settings, state.clock);
    std::vector<glm::vec4> gusts;
    for (const Wind::Wave& wave : wind.gusts()) {
      gusts.emplace_back(wave.turns_per_metre, wave.phase - std::rint(wave.phase));
      gusts.emplace_back(wave.amplitude, 0);
    }
    device().upload("gust", gusts);
    device().run("air/find_wind", count_,
                 {.arguments = glm::uvec4(wind.gusts().size()), .numbers = {settings.wind, 0}});
  }

  void begin_substep(const Substep& substep) override {
    const int period = std::max(static_cast<int>(max_resistance_age / substep.h + 0.01), 1);
    if (substep.index % period == 0) device().run("air/find_response", count_);
    device().run("air/apply_drag", count_);
  }

  void end_step(const Substep& substep) override {
    const Topology& topology = substep.topology;
    forces_.resize(count_);
    device().download("air_force", forces_);
    state_->drag.assign(count_ > 0 ? topology.objects.size() : 0, Vec3(0));
    drag_ratio_ = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (substep.inverse_mass[i] == 0) continue;
      state_->drag[topology.particles[i].object] += Vec3(forces_[i]);
      drag_ratio_ = std::max<double>(drag_ratio_, forces_[i].w);
    }
  }

  [[nodiscard]] double drag_ratio() const override { return drag_ratio_; }

 private:
  void upload(const Topology& topology) const {
    std::vector<CardAir> items(count_);
    for (const Object& object : topology.objects) {
      if (!is_dragged(object)) continue;
      const CardAir air{.drag = to_float(density_ * object.drag / 2),
                        .surface_factor = to_float(drag_factor_of(topology, object)),
                        .thickness = to_float(object.thickness)};
      for (const Index i : object.particles) items[i] = air;
    }
    device().upload("air", items);
    device().reserve("air_force", count_ * sizeof(glm::vec4));
  }

  std::size_t count_ = 0;  // of particles; 0 with no air
  double density_ = 0;     // that was uploaded
  double drag_ratio_ = 0;
  State* state_ = nullptr;
  std::vector<glm::vec4> forces_;
};

}  // namespace

std::unique_ptr<Set> make_air(Device& device, const Substep& substep) {
  return std::ranges::any_of(substep.topology.objects, is_dragged) ? std::make_unique<Air>(device)
                                                                   : nullptr;
}

void upload_one_rings(Device& device, const Topology& topology) {
  if (topology.chambers.empty() && std::ranges::none_of(topology.objects, is_dragged)) return;
  std::vector<bool> is_covered(topology.particles.size());
  upload_lists<glm::uvec2>(device, "one_ring", topology.particles.size(), [&](const auto& add) {
    for (const Object& object : topology.objects) {
      for (const Index id : object.triangles) {
        const Triangle& corners = topology.triangles[id];
        for (std::size_t k = 0; k < 3; ++k) {
          add(corners[k], {corners[(k + 1) % 3], corners[(k + 2) % 3]});
          is_covered[corners[k]] = true;
        }
      }
      for (const Index id : object.particles.empty() ? std::span<const Index>() : object.links) {
        const Link& link = topology.links[id];
        if (!link.solid || (is_covered[link.a] && is_covered[link.b])) continue;
        add(link.a, glm::uvec2(link.b));
        add(link.b, glm::uvec2(link.a));
      }
    }
  });
}

}  // namespace taut::gpu
