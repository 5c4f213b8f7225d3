#include "physics/matter/liquid_solver.hpp"

#include "physics/geometry/triangle_mesh.hpp"
#include "physics/model/impulse_log.hpp"
#include "physics/model/integration.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

#include <hwy/cache_control.h>

#include <utility>

namespace taut {

LiquidSolver::LiquidSolver(const Topology& topology, const Boundaries& boundaries)
    : topology_(topology),
      modulus_(topology),
      walls_(topology, boundaries, modulus_.lightest()),
      films_(topology, boundaries, spacing()),
      subgrid_(topology, spacing()) {}

void LiquidSolver::mark_particles(std::vector<bool>& marked) const {
  std::fill(marked.begin(), marked.end(), true);  // it may wet any
}

// Each step begins with a search, so that no result depends on when the last one was.
void LiquidSolver::begin_step(const Substep& substep, State& state) {
  if (state_ == &state && substep.index > 0) return;
  state_ = &state;
  is_searched_ = false;
  modulus_.begin_step(substep, state);
}

void LiquidSolver::search(const Substep& substep) {
  grid_.sort(modulus_.particles(), substep.position, spacing());
  grid_.find_neighbours();
  walls_.find(substep, grid_, Liquid::search_margin);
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
      viscosity = static_cast<float>(modulus_.viscosity_of(liquid, substep) / spacing());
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
    if (distance(body.position, clamp(body.position, box.low, box.high)) < radius + 2 * spacing())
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
  return travel > Liquid::search_margin * Liquid::search_margin ||
         wall_travel_ > Liquid::search_margin * spacing();
}

void LiquidSolver::prepare(const Substep& substep) {
  if (modulus_.particles().empty()) return;
  const ProfileScope timed(Phase::liquids);
  const bool is_first = !is_searched_;
  if (is_first || load_points(substep)) search(substep);
  walls_.update(substep, grid_);
  if (is_first) {
    films_.find(substep, grid_, [&](Index slot) {
      return LiquidFilms::Reading{variables_[slot][Liquid::pressure], walls_.fill_of(slot)};
    });
  }
  for (LiquidFilms::Sample& each : films_.samples())
    each.velocity_change = -substep.velocity[each.particle];
  sum_over_neighbours(substep);
  for (LiquidFilms::Sample& each : films_.samples()) {
    each.position = substep.position[each.particle];
    each.velocity_change += substep.velocity[each.particle];
  }
  films_.apply(substep);
  walls_.apply(substep, grid_,
               [&](Index slot) { return LiquidFields::at(fields_.motions, slot)[3]; });
  subgrid_.apply(substep, grid_, walls_);
  if (substep.log == nullptr) return;
  std::vector<ContactLoad> loads;
  report_loads(substep, loads);
  substep.log->add(substep, loads);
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
    const double now = std::clamp(fill[slot % simd_width] + walls_.fill_of(slot) - 1.0, 0.0,
                                  Liquid::max_compression);
    const double before = std::exchange(variables_[slot][Liquid::compression], now);
    double& mean = variables_[slot][Liquid::mean_compression];
    mean += modulus_.relaxation() * (now - mean);
    const double pressure =
        modulus_.acting() * std::max(now + Liquid::unrelaxed_share * (now - mean) +
                                         Liquid::bulk_damping * (now - before),
                                     0.0);
    const glm::vec3 velocity(substep.velocity[grid_.particle_in(slot)]);
    LiquidFields::at(fields_.motions, slot) = {velocity.x, velocity.y, velocity.z,
                                               static_cast<float>(pressure)};
  }
}

void LiquidSolver::apply_forces(const Substep& substep, std::size_t batch) const {
  const auto [forces, pressures] = sum_forces(grid_, fields_, batch);
  const double scale = substep.h * spacing() * spacing();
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
  modulus_.end_step(substep, *state_);
  report_loads(substep, state_->contact_loads);
}

void LiquidSolver::report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const {
  walls_.report_loads(substep, grid_, loads);
  films_.report_loads(substep, loads);
  subgrid_.report_loads(substep, loads);
}

}  // namespace taut
