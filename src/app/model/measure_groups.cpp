#include "app/model/measure_groups.hpp"

#include <array>

namespace taut::app {
namespace {

struct QuantityRun {
  std::string_view title;
  Quantity first;
  Quantity last;
};

// In the order in which they are listed.
constexpr auto quantity_runs = std::to_array<QuantityRun>({
    {"Energy", Quantity::energy, Quantity::gas},
    {"Forces", Quantity::tension, Quantity::force},
    {"Forces", Quantity::weight, Quantity::net_force},
    {"Forces", Quantity::stress, Quantity::stress},
    {"Position and motion", Quantity::height, Quantity::speed},
    {"Position and motion", Quantity::velocity_x, Quantity::acceleration_z},
    {"Rotation", Quantity::angle, Quantity::angle},
    {"Rotation", Quantity::angular_speed, Quantity::angular_velocity_z},
    {"Momentum", Quantity::momentum, Quantity::angular_momentum_z},
    {"Size and stretch", Quantity::length, Quantity::worst_stretch},
    {"Size and stretch", Quantity::volume, Quantity::pressure},
    {"Solver", Quantity::substeps, Quantity::step_time},
});

}  // namespace

std::vector<MeasureGroup> group_measures(const Topology& topology, Index object) {
  const std::vector<MeasureId> ids = measures_of(topology, object);
  std::vector<MeasureGroup> groups;
  for (const auto& [title, first, last] : quantity_runs) {
    for (const MeasureId id : ids) {
      if (id.quantity < first || id.quantity > last) continue;
      if (groups.empty() || groups.back().title != title) groups.push_back({title, {}});
      groups.back().measures.push_back(id);
    }
  }
  return groups;
}

}  // namespace taut::app
