#include "physics/matter/liquid_solver.hpp"

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/integration.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

#include <hwy/cache_control.h>

#include <utility>

namespace taut {
namespace {

// Spacings that a particle may move before the next search. Two that meet head on may then be
// missed for a moment, at the edge of the kernel; a margin that ruled it out would treble the work.
constexpr double search_margin = 0.45;

// Of the greatest stable modulus, the share that the substeps are chosen for. Error control takes a
// step again if it needed 15% more.
constexpr double modulus_share = 0.75;

// The compression in a substep counts this much again. That bulk viscosity damps the shortest
// waves.
constexpr double bulk_damping = 0.2;

// Past this compression the pressure rises no further, so that an overlap does not explode.
constexpr double max_compression = 0.3;

// Pa·s. Eddies smaller than the kernel are not resolved, and their energy would stay as jitter. So
// the viscosity is at least that which damps them in a few falls through a spacing.
double subgrid_viscosity(const Liquid& liquid, const WorldSettings& settings) {
  return 0.05 * liquid.density * liquid.spacing *
         std::sqrt(length(settings.gravity) * liquid.spacing);
}

// Pa: what the default substeps allow at no cost.
double least_modulus(const Liquid& liquid, const WorldSettings& settings) {
  return modulus_share *
         liquid.max_bulk_modulus(settings.timestep / settings.substeps.value_or(default_substeps));
}

const Liquid* lightest_liquid(const Topology& topology) {
  const Liquid* lightest = nullptr;
  for (const Object& object : topology.objects) {
    const auto* liquid = object.as<Liquid>();
    if (liquid != nullptr && (lightest == nullptr || liquid->density < lightest->density))
      lightest = liquid;
  }
  return lightest;
}

}  // namespace

LiquidSolver::LiquidSolver(const Topology& topology, const Boundaries& boundaries)
    : topology_(topology),
      lightest_(lightest_liquid(topology)),
      walls_(topology, boundaries, *lightest_),
      films_(topology, boundaries, lightest_->spacing),
      subgrid_(topology, lightest_->spacing) {
  for (Index i = 0; i < topology.objects.size(); ++i) {
    if (topology.objects[i].is(Matter::liquid)) objects_.push_back(i);
  }
}

void LiquidSolver::mark_particles(std::vector<bool>& marked) const {
  std::fill(marked.begin(), marked.end(), true);  // it may wet any
}

// Each step begins with a search, so that no result depends on when the last one was.
void LiquidSolver::begin_step(const Substep& substep, State& state) {
  if (state_ == &state && substep.index > 0) return;
  state_ = &state;
  is_searched_ = false;
  particles_.clear();
  modulus_ = 0;
  for (const Index object : objects_) {
    modulus_ = std::max(modulus_, state.internal[object][Liquid::bulk_modulus]);
    if (substep.is_asleep(object)) continue;
    std::ranges::copy_if(topology_.objects[object].particles, std::back_inserter(particles_),
                         [&](Index i) { return !substep.is_absent(i); });
  }
  if (!(modulus_ > 0)) modulus_ = first_modulus(substep);
  acting_modulus_ = std::min(modulus_, lightest_->max_bulk_modulus(substep.h));
  // The lowest note of a depth that would need this modulus has ω = 150·g/c.
  const double time = std::sqrt(acting_modulus_ / lightest_->density) / (150 * standard_gravity);
  relaxation_ = substep.h / (substep.h + time);
}

// For the mean pressure of its depth.
double LiquidSolver::first_modulus(const Substep& substep) const {
  const WorldSettings& settings = substep.settings;
  double pressure = 0;
  for (const Index object : objects_) {
    const auto potential = [&](Index i) { return dot(substep.position[i], settings.gravity); };
    const auto [top, bottom] =
        std::ranges::minmax(topology_.objects[object].particles, {}, potential);
    pressure = std::max(pressure, topology_.objects[object].as<Liquid>()->density *
                                      (potential(bottom) - potential(top)) / 2);
  }
  return std::max(pressure / (settings.accuracy * tolerances.liquid_compression),
                  least_modulus(*lightest_, settings));
}

// It is to bear the mean pressure, and to keep the r.m.s. speed under a fifth of that of
// sound. A change of the modulus is a change of energy, so it is gradual, and none is made at rest.
double LiquidSolver::next_modulus(const Substep& substep) const {
  constexpr double rise_time = 0.3;  // s
  constexpr double fall_time = 2;
  constexpr double max_surplus = 1.5;
  double sum = 0;
  double dynamic_pressure = 0;
  for (std::size_t slot = 0; slot < grid_.size(); ++slot) {
    const Index i = grid_.particle_in(slot);
    sum += variables_[slot][Liquid::compression];
    // What falls freely, far from the rest, needs none.
    if (variables_[slot][Liquid::compression] > 0)
      dynamic_pressure += topology_.particles[i].mass * length_squared(substep.velocity[i]);
  }
  dynamic_pressure /= lightest_->particle_volume() * static_cast<double>(grid_.size());
  const WorldSettings& settings = substep.settings;
  const double at_no_cost = least_modulus(*lightest_, settings);
  const double needed = std::max({acting_modulus_ * sum / static_cast<double>(grid_.size()) /
                                      (settings.accuracy * tolerances.liquid_compression),
                                  25 * dynamic_pressure / settings.accuracy, at_no_cost});
  const double dt = settings.timestep;
  if (needed > 1.1 * modulus_ || at_no_cost > modulus_)
    return std::lerp(modulus_, std::min(needed, 3 * modulus_), dt / (dt + rise_time));
  if (needed * max_surplus < modulus_ || needed == at_no_cost)
    return std::lerp(modulus_, needed, dt / (dt + fall_time));
  return modulus_;
}

void LiquidSolver::search(const Substep& substep) {
  const double spacing = lightest_->spacing;
  grid_.sort(particles_, substep.position, spacing);
  grid_.find_neighbours();
  walls_.find(substep, grid_, search_margin);
  is_searched_ = true;
  wall_travel_ = 0;

  const std::size_t padded = (grid_.batches.size() + 1) * simd_width;
  fields_.points.resize(padded / 4);
  fields_.motions.resize(padded / 4);
  variables_.resize(grid_.size());
  for (std::size_t slot = grid_.size(); slot < padded; ++slot) {
    LiquidFields::at(fields_.points, slot) = {1e12F, 0, 0, 0};
    LiquidFields::at(fields_.motions, slot) = {};
  }
  Index object = no_index;
  float viscosity = 0;
  bulk_ = {Vec3(infinity), Vec3(-infinity)};
  for (std::size_t slot = 0; slot < grid_.size(); ++slot) {
    const Index i = grid_.particle_in(slot);
    if (std::exchange(object, topology_.particles[i].object) != topology_.particles[i].object) {
      const Liquid& liquid = *topology_.objects[object].as<Liquid>();
      const double wanted = std::max(liquid.viscosity, subgrid_viscosity(liquid, substep.settings));
      viscosity =
          static_cast<float>(std::min(wanted, lightest_->max_viscosity(substep.h)) / spacing);
    }
    const glm::vec3 point = grid_.to_grid(substep.position[i]);
    LiquidFields::at(fields_.points, slot) = {point.x, point.y, point.z, viscosity};
    variables_[slot] =
        &state_->internal[object][Liquid::variables_of(i - topology_.objects[object].particles[0])];
    if (variables_[slot][Liquid::compression] > 0) bulk_ = merged(bulk_, {point, point});
  }
}

// Drops that have left the bulk, and fall ever faster, call for no search.
bool LiquidSolver::load_points(const Substep& substep) {
  double speed = 0;
  for (Index i = 0; i < topology_.bodies.size(); ++i) {
    const BodyState& body = substep.bodies->bodies[i];
    const Shape& shape = topology_.bodies[i].shape;
    const double radius = bounding_radius(shape);
    const Aabb& box = grid_.bounds();
    if (distance(body.position, clamp(body.position, box.low, box.high)) <
        radius + 2 * lightest_->spacing)
      speed = std::max(speed, length(body.velocity) + max_surface_speed(shape, body, radius));
  }
  wall_travel_ += speed * substep.h;

  float travel = 0;
  const auto& [x, y, z] = grid_.coordinates;
  for (std::size_t slot = 0; slot < grid_.size(); ++slot) {
    const glm::vec3 point = grid_.to_grid(substep.position[grid_.particle_in(slot)]);
    Float4& own = LiquidFields::at(fields_.points, slot);
    own = {point.x, point.y, point.z, own[3]};
    const glm::vec3 moved = point - glm::vec3(x[slot], y[slot], z[slot]);
    const float squared = dot(moved, moved);
    if (squared > travel &&
        (variables_[slot][Liquid::compression] > 0 || squared_distance(bulk_, point) < 4))
      travel = squared;
  }
  return travel > search_margin * search_margin ||
         wall_travel_ > search_margin * lightest_->spacing;
}

void LiquidSolver::prepare(const Substep& substep) {
  if (particles_.empty()) return;
  const ProfileScope timed(Phase::liquids);
  const bool is_first = !is_searched_;
  if (is_first || load_points(substep)) search(substep);
  walls_.update(substep, grid_);
  if (is_first) {
    films_.find(substep, grid_, walls_,
                [&](Index slot) { return variables_[slot][Liquid::pressure]; });
  }
  films_.note_velocities(substep);
  sum_over_neighbours(substep);
  films_.apply(substep);
  walls_.apply(substep, grid_,
               [&](Index slot) { return LiquidFields::at(fields_.motions, slot)[3]; });
  subgrid_.apply(substep, grid_, walls_);
}

// A batch takes its forces as soon as its neighbours have their pressures, while its lists are
// still in the cache. One that reaches into another thread's range waits until the end.
void LiquidSolver::sum_over_neighbours(const Substep& substep) {
  constexpr std::size_t grain = 24;  // batches
  has_forces_.assign(grid_.batches.size(), 0);
  parallel_ranges(grid_.batches.size(), grain, [&](std::size_t begin, std::size_t end) {
    std::size_t next = begin;
    for (std::size_t batch = begin; batch < end; ++batch) {
      find_pressures(substep, batch);
      for (; next <= batch && grid_.reaches[next].end <= (batch + 1) * simd_width; ++next) {
        if (grid_.reaches[next].begin < begin * simd_width) continue;
        apply_forces(substep, next);
        has_forces_[next] = 1;
      }
    }
  });
  waiting_.clear();
  for (Index batch = 0; batch < has_forces_.size(); ++batch) {
    if (has_forces_[batch] == 0) waiting_.push_back(batch);
  }
  parallel_each(waiting_.size(), grain, [&](std::size_t i) { apply_forces(substep, waiting_[i]); });
}

void LiquidSolver::find_pressures(const Substep& substep, std::size_t batch) {
  // These lie in the order of the particles, and arrive during the sum.
  for (std::size_t slot = batch * simd_width;
       slot < std::min((batch + 1) * simd_width, grid_.size()); ++slot) {
    hwy::Prefetch(variables_[slot]);
    hwy::Prefetch(&substep.velocity[grid_.particle_in(slot)]);
    hwy::Prefetch(&substep.inverse_mass[grid_.particle_in(slot)]);
  }
  const Lanes<float> fill = sum_fill(grid_, fields_, batch);
  for (std::size_t slot = batch * simd_width;
       slot < std::min((batch + 1) * simd_width, grid_.size()); ++slot) {
    const double now =
        std::clamp(fill[slot % simd_width] + walls_.fill_of(slot) - 1.0, 0.0, max_compression);
    const double before = std::exchange(variables_[slot][Liquid::compression], now);
    double& mean = variables_[slot][Liquid::mean_compression];
    mean += relaxation_ * (now - mean);
    const double pressure =
        acting_modulus_ *
        std::max(now + Liquid::unrelaxed_share * (now - mean) + bulk_damping * (now - before), 0.0);
    const glm::vec3 velocity(substep.velocity[grid_.particle_in(slot)]);
    LiquidFields::at(fields_.motions, slot) = {velocity.x, velocity.y, velocity.z,
                                               static_cast<float>(pressure)};
  }
}

void LiquidSolver::apply_forces(const Substep& substep, std::size_t batch) const {
  const auto [forces, pressures] = sum_forces(grid_, fields_, batch);
  const double scale = substep.h * lightest_->spacing * lightest_->spacing;
  for (std::size_t lane = 0; lane < std::min(simd_width, grid_.size() - batch * simd_width);
       ++lane) {
    const std::size_t slot = batch * simd_width + lane;
    const Index i = grid_.particle_in(slot);
    substep.velocity[i] +=
        Vec3(forces.x[lane], forces.y[lane], forces.z[lane]) * (scale * substep.inverse_mass[i]);
    // Beside a wall, fewer neighbours bear the same pressure.
    variables_[slot][Liquid::pressure] = pressures[lane] * (1 - walls_.fill_of(slot));
  }
}

void LiquidSolver::end_step(const Substep& substep) {
  if (substep.index < substep.count || !is_searched_) return;
  const double modulus = next_modulus(substep);
  for (const Index object : objects_) state_->internal[object][Liquid::bulk_modulus] = modulus;
  walls_.report_loads(substep, grid_, state_->contact_loads);
  films_.report_loads(substep, state_->contact_loads);
  subgrid_.report_loads(substep, state_->contact_loads);
}

double LiquidSolver::substeps_needed(const Substep& substep) const {
  const double dt = substep.settings.timestep;
  double needed = std::sqrt(modulus_ / (modulus_share * lightest_->max_bulk_modulus(dt))) - 1e-6;
  for (const Index object : objects_) {
    const double viscosity = topology_.objects[object].as<Liquid>()->viscosity;
    needed = std::max(needed, viscosity / (modulus_share * lightest_->max_viscosity(dt)));
  }
  return needed;
}

double LiquidSolver::substep_cost() const {
  constexpr double particle_cost = 80;
  double particles = 0;
  for (const Index object : objects_)
    particles += static_cast<double>(topology_.objects[object].particles.size());
  return particle_cost * particles;
}

}  // namespace taut
