#include "render/scales.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "physics/queries.hpp"
#include "render/numbers.hpp"

namespace taut {
namespace {

// Below these there is only rounding noise to show.
constexpr double min_color_range = 0.01;  // %, N, m/s or kPa
constexpr double min_speed_scale = 0.1;
constexpr double min_force_scale = 1e-3;
constexpr double min_energy_scale = 1e-3;

// The range of a world's values. In a mesh, a few links at the pins carry many times what the rest
// do, and would leave the rest all one colour: the range is from the 1st to the 99th percentile.
Range value_range(const World& world, Coloring coloring) {
  constexpr std::size_t percentile_threshold = 400;
  constexpr std::size_t max_samples = 20'000;
  const bool by_speed = coloring == Coloring::speed;
  const bool by_link = is_of_links(coloring);
  const std::vector<double> of_particles =
      by_link ? std::vector<double>() : particle_values(world, coloring);
  const std::size_t count = by_link ? world.topology->links.size() : of_particles.size();
  // Not a multiple of 2 or 3, which would sample only one direction of a grid's links.
  const std::size_t stride = count > max_samples ? (count / max_samples * 6) + 1 : 1;
  std::vector<double> values;
  for (std::size_t i = 0; i < count; i += stride) {
    const double value =
        by_link ? link_value(world, static_cast<Index>(i), coloring) : of_particles[i];
    if (std::isfinite(value)) values.push_back(value);
  }
  for (std::size_t i = 0; by_speed && i < world.state.bodies.size(); ++i) {
    const double speed = length(world.state.bodies[i].velocity);
    if (std::isfinite(speed)) values.push_back(speed);
  }
  if (values.empty()) return {0, 0};
  const auto outliers =
      static_cast<std::ptrdiff_t>(values.size() > percentile_threshold ? values.size() / 100 : 0);
  std::ranges::nth_element(values, values.begin() + outliers);
  const double low = *(values.begin() + outliers);
  std::ranges::nth_element(values, values.end() - 1 - outliers);
  return {low, *(values.end() - 1 - outliers)};
}

double largest_gas_force(const World& world) {
  double largest = 0;
  for (const Chamber& chamber : world.topology->chambers) {
    for (const Vec3& force : gas_forces(world, chamber)) largest = std::max(largest, length(force));
  }
  return largest;
}

// Finer steps than usual, so that at least two thirds of a scale are in use. A value may pass its
// limit by 0.1%.
double round_limit(double value) {
  return nice_ceiling(value / 1.001, {1, 1.5, 2, 3, 4, 6, 8});
}

}  // namespace

std::vector<double> particle_values(const World& world, Coloring coloring) {
  std::vector<double> values(world.state.velocity.size(), std::nan(""));
  for (Index i = 0; i < world.topology->objects.size(); ++i) {
    const Object& object = world.topology->objects[i];
    const std::span<const Index> particles = world.present_particles(i);
    if (coloring == Coloring::speed) {
      for (const Index k : particles) values[k] = length(world.state.velocity[k]);
    } else if (object.continuum && object.is(Matter::liquid) == (coloring == Coloring::pressure)) {
      const std::vector<double> pascals = object.continuum->stresses(world, i);
      for (std::size_t k = 0; k < particles.size(); ++k) values[particles[k]] = pascals[k] / 1000;
    }
  }
  return values;
}

double link_value(const World& world, Index link, Coloring coloring) {
  if (coloring == Coloring::strain)
    return 100 * link_strain(world.state, world.topology->links[link]);
  return link < world.state.tension.size() ? world.state.tension[link] : 0;
}

double PeakHold::update(double needed, double time) {
  constexpr double hold_time = 3;  // s
  const double wanted = needed > 0 && std::isfinite(needed) ? round_limit(needed) : 0;
  needed_since_ = std::max(needed_since_, wanted);
  if (wanted >= limit_ || time - last_reached_ > hold_time) {
    limit_ = needed_since_;
    needed_since_ = 0;
    last_reached_ = time;
  }
  return limit_;
}

Scales AutoScaler::choose(std::span<const World* const> worlds, const View& view,
                          double largest_energy, double largest_force) {
  double time = 0;
  for (const World* world : worlds) time = std::max(time, world->state.clock.time());
  const Topology& topology = *worlds.front()->topology;
  const bool tearing = topology_ && topology.tears.size() > topology_->tears.size();
  const bool edited = &topology != topology_.get() && !tearing;
  if (time < time_ || edited || view.coloring != coloring_) *this = {};
  time_ = time;
  topology_ = worlds.front()->topology;
  coloring_ = view.coloring;

  double speed = min_speed_scale;
  double gas_force = 0;
  for (const World* world : worlds) {
    if (view.velocity_arrows) speed = std::max(speed, value_range(*world, Coloring::speed).high);
    if (view.pressure_arrows && !world->topology->chambers.empty()) {
      gas_force = std::max({gas_force, min_force_scale, largest_gas_force(*world)});
    }
  }
  Scales scales;
  if (view.coloring != Coloring::object) scales.color = color_range(worlds, view);
  if (view.velocity_arrows) scales.speed = speed_.update(speed, time);
  if (gas_force > 0) scales.gas_force = gas_force_.update(gas_force, time);
  if (largest_force > 0) {
    scales.force =
        view.force_scale.value_or(force_.update(std::max(largest_force, min_force_scale), time));
  } else {
    force_ = {};
  }
  if (view.energy_bars)
    scales.energy = energy_.update(std::max(largest_energy, min_energy_scale), time);
  return scales;
}

Range AutoScaler::color_range(std::span<const World* const> worlds, const View& view) {
  Range found{0, min_color_range};
  if (!view.color_min || !view.color_max) {
    for (const World* world : worlds) {
      const Range range = value_range(*world, view.coloring);
      found = {std::min(found.low, range.low), std::max(found.high, range.high)};
    }
  }
  if (-found.low < found.high / 4) found.low = 0;  // slight compression is not worth half the scale
  Range range{view.color_min.value_or(-below_zero_.update(-found.low, time_)),
              view.color_max.value_or(above_zero_.update(found.high, time_))};
  if (view.color_max && !view.color_min && range.high > 0)
    range.low = 0;  // a fixed scale stays put
  if (range.high <= range.low) {
    const double min_span =
        std::max(min_color_range, std::abs(view.color_min.value_or(range.high)));
    range = view.color_min ? Range{range.low, range.low + min_span}
                           : Range{range.high - min_span, range.high};
  }
  return range;
}

}  // namespace taut
