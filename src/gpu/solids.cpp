#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/matter/solid.hpp"

namespace taut::gpu {
namespace {

// These two are as in solids.comp.
struct CardSolid {
  float density = 0;
  float young = 0;
  float mu = 0;
  float bulk = 0;
  float damping = 0;
  float yield_stress = 0;
  float max_stiffness = 0;
  float max_viscosity = 0;
};

struct alignas(16) CardCell {
  std::array<Index, 8> corners{};
  glm::vec4 inverse_sides{0};
  float volume = 0;
  Index solid = 0;
};

class Solids final : public Set {
 public:
  Solids(Device& device, const Substep& substep) : Set(device) {
    const Topology& topology = substep.topology;
    std::vector<CardCell> cells;
    std::vector<double> shapes;
    for (Index object = 0; object < topology.objects.size(); ++object) {
      const auto* solid = topology.objects[object].as<Solid>();
      if (solid == nullptr) continue;
      members_.push_back({.object = object, .solid = solid, .first_variable = shapes.size()});
      if (substep.is_asleep(object)) continue;
      std::ranges::copy(solid->rest_shapes(), std::back_inserter(shapes));
      add_cells(*solid, topology.objects[object].particles[0], cells);
      yields_ = yields_ || solid->material.yield_stress < infinity;
    }
    cell_count_ = cells.size();
    device.upload("cell", cells);
    device.upload("rest_shape", shapes);
    device.reserve("corner_force", 8 * cells.size() * sizeof(glm::vec4));
    upload_lists<Index>(device, "cell_corner", topology.particles.size(), [&](const auto& add) {
      for (Index k = 0; k < 8 * cells.size(); ++k) add(cells[k / 8].corners[k % 8], k);
    });
  }

  void begin_step(const Substep& substep, State& state) override {
    state_ = &state;
    solids_.clear();
    for (const auto& [object, solid, first_variable] : members_) {
      const ElasticMaterial& material = solid->material;
      solids_.push_back(
          {.density = to_float(material.density),
           .young = to_float(material.young),
           .mu = to_float(material.shear_modulus()),
           .bulk = to_float(material.lame() + material.shear_modulus()),
           .damping = to_float(material.damping),
           .yield_stress = material.yield_stress < infinity ? to_float(material.yield_stress) : 0});
      if (!substep.is_asleep(object))
        device().upload("rest_shape", state.internal_of(object), first_variable);
    }
    device().upload("solid", solids_);
  }

  void prepare(const Substep& substep) override {
    if (yields_) device().run("solids/flow_cell", cell_count_);
    device().run("solids/find_cell_forces", cell_count_,
                 {.numbers = glm::vec4(max_cell_stability)});
    device().run("solids/apply_cell_forces", substep.position.size());
  }

  void end_step(const Substep& substep) override {
    device().download("solid", solids_);
    for (const auto& [object, solid, first_variable] : members_) {
      if (!substep.is_asleep(object) && solid->material.yield_stress < infinity)
        device().download("rest_shape", state_->internal[object], first_variable);
    }
  }

  // What is asleep keeps its substeps.
  [[nodiscard]] double substeps_needed(const Substep& substep) const override {
    double rate = 0;
    for (std::size_t i = 0; i < solids_.size(); ++i) {
      const Solid& solid = *members_[i].solid;
      const CellRates measured{solids_[i].max_stiffness, solids_[i].max_viscosity};
      rate = std::max(rate, substep_rate(substep.is_asleep(members_[i].object) ? solid.rest_rates()
                                                                               : measured));
    }
    return rate * substep.settings.timestep;
  }

  [[nodiscard]] double substep_cost() const override {
    constexpr double cell_cost = 8;
    return cell_cost * static_cast<double>(cell_count_);
  }

 private:
  struct Member {
    Index object = 0;
    const Solid* solid = nullptr;
    std::size_t first_variable = 0;  // in the buffer of rest shapes
  };

  void add_cells(const Solid& solid, Index first_particle, std::vector<CardCell>& cells) const {
    for (std::size_t k = 0; k < solid.mesh->cells.size(); ++k) {
      const std::array sides = solid.inverse_sides(k);
      CardCell cell{.corners = solid.mesh->cells[k].corners,
                    .inverse_sides = {sides[0], sides[1], sides[2], sides[3]},
                    .volume = to_float(solid.mesh->cells[k].volume),
                    .solid = static_cast<Index>(members_.size() - 1)};
      for (Index& corner : cell.corners) corner += first_particle;
      cells.push_back(cell);
    }
  }

  std::vector<Member> members_;
  std::vector<CardSolid> solids_;
  std::size_t cell_count_ = 0;
  bool yields_ = false;
  State* state_ = nullptr;
};

}  // namespace

std::unique_ptr<Set> make_solids(Device& device, const Substep& substep) {
  const auto is_solid = [](const Object& object) { return object.is(Matter::solid); };
  if (std::ranges::none_of(substep.topology.objects, is_solid)) return nullptr;
  return std::make_unique<Solids>(device, substep);
}

}  // namespace taut::gpu
