// The substeps of a step on the graphics card. They follow those of physics/step.cpp.

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "gpu/backend.hpp"
#include "gpu/sets.hpp"
#include "physics/constraints/mouse_constraint.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/model/integration.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "physics/workspace.hpp"
#include "platform/opengl.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace gpu {
namespace {

constexpr std::size_t transfer_grain = 32'768;  // particles worth a thread

// As in motion.comp.
struct alignas(16) Drive {
  glm::vec3 added{0};
  float kept = 0;
  Index particle = 0;
};

// The dynamic bodies that awake particles could reach in this step, or are attached to.
std::vector<Index> find_near_bodies(const World& world) {
  const Topology& topology = *world.topology;
  const State& state = world.state;
  std::vector<Index> near;
  if (std::ranges::all_of(topology.bodies, &Body::is_static)) return near;
  std::vector<Aabb> boxes;
  double speed = 0;  // of the fastest thing, which an impact can double
  for (Index object = 0; object < topology.objects.size(); ++object) {
    const std::span<const Index> particles = world.present_particles(object);
    if (particles.empty() || state.is_asleep(object)) continue;
    Aabb box{Vec3(infinity), Vec3(-infinity)};
    const double thickness = topology.objects[object].thickness;
    for (const Index i : particles) {
      box = merged(box, {state.position[i] - thickness, state.position[i] + thickness});
      speed = std::max(speed, length(state.velocity[i]));
    }
    boxes.push_back(box);
  }
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const Shape& shape = topology.bodies[i].shape;
    speed = std::max(speed, length(state.bodies[i].velocity) +
                                max_surface_speed(shape, state.bodies[i], bounding_radius(shape)));
  }
  const double dt = world.settings.timestep;
  const double margin = 0.02 + 2 * dt * (speed + dt * length(world.settings.gravity));
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    const Aabb own = aabb_of(topology.bodies[i].shape, state.bodies[i].pose());
    const auto reaches = [&](const Aabb& box) {
      return overlap(box, {own.low - margin, own.high + margin});
    };
    const auto is_attached = [&](const Attachment& each) {
      return each.other.body == i && !state.is_asleep(topology.particles[each.particle].object);
    };
    if (!topology.bodies[i].is_static && (std::ranges::any_of(boxes, reaches) ||
                                          std::ranges::any_of(topology.attachments, is_attached)))
      near.push_back(i);
  }
  return near;
}

class CardSolver final : public GpuSolver {
 public:
  CardSolver(World& world, Workspace& work)
      : GpuSolver(work.environment), work_(work), gas_(device_) {
    const Substep substep = work.substep_of(world);
    const Topology& topology = substep.topology;
    for (Index id = 0; id < topology.links.size(); ++id) {
      const Link& link = topology.links[id];
      if (substep.inverse_mass[link.a] + substep.inverse_mass[link.b] > 0) links_.push_back(id);
    }
    on_card([&] {
      device_name = renderer_name();
      contacts_ = std::make_unique<Contacts>(device_, substep);
      upload_one_rings(device_, topology);
      sets_.push_back(make_solids(device_, substep));
      sets_.push_back(
          make_liquids(device_, substep, environment().contacts.boundaries, *contacts_));
      sets_.push_back(make_bends(device_, substep));
      sets_.push_back(make_links(device_, substep, links_));
      sets_.push_back(make_air(device_, substep));
      std::erase(sets_, nullptr);
    });
  }

  void take_substeps(World& world, double offset_decay) override {
    const ProfileScope timed(Phase::graphics_card);
    start_ = world.state;
    try {
      on_card([&] { run(world, offset_decay); });
    } catch (const std::runtime_error&) {
      world.state = start_;
      throw;
    }
    work_.has_ended_step = true;
  }

  [[nodiscard]] std::span<const Index> iterated_links() const override { return links_; }
  [[nodiscard]] double bending_ratio() const override { return greatest(&Set::bending_ratio); }
  [[nodiscard]] double drag_ratio(const Substep& /*substep*/) const override {
    return greatest(&Set::drag_ratio);
  }
  [[nodiscard]] double substeps_needed(const Substep& substep) const override {
    return greatest([&](const Set& set) { return set.substeps_needed(substep); });
  }
  [[nodiscard]] double substep_cost() const override {
    double sum = 0;
    for (const auto& set : sets_) sum += set->substep_cost();
    return sum;
  }

  // These numbers are assumed. None has been measured on a real card.
  [[nodiscard]] double card_cost(double processor_cost) const override {
    constexpr double speedup = 30;
    constexpr double launch_latency = 50'000;  // ns, of a substep's own kernels
    return processor_cost / speedup + launch_latency + contacts_->substep_cost();
  }

 private:
  [[nodiscard]] double greatest(const auto& value_of) const {
    double most = 0;
    for (const auto& set : sets_) most = std::max(most, std::invoke(value_of, *set));
    return most;
  }

  void each(void (ConstraintSet::*stage)(const Substep&), const Substep& substep) const {
    for (const auto& set : sets_) (*set.*stage)(substep);
  }

  void run(World& world, double offset_decay) {
    RigidSolver& bodies = work_.rigid;
    Substep substep = work_.substep_of(world);
    const std::vector<Index> near_bodies = find_near_bodies(world);
    begin(world, substep, near_bodies);
    const bool any_move = !substep.moving.empty();
    for (; substep.index < substep.count; ++substep.index) {
      set_kinematic_velocities(world, substep.index);
      substep.offset_scale = std::lerp(1, offset_decay, (substep.index + 1.0) / substep.count);
      bodies.collide();
      bodies.resolve_impacts();
      bodies.apply_forces(environment().buoyancy, work_.body_air);
      if (any_move) apply_particle_forces(substep, world.state);
      bodies.warm_start();
      if (any_move) solve_particles(substep);
      bodies.solve();
      if (any_move) integrate_particles(substep);
      integrate_kinematic(world);
      bodies.integrate();
      bodies.relax();
    }
    download(substep);
    contacts_->end_step(substep, world.state);
    each(&ConstraintSet::end_step, substep);
    environment().buoyancy.end_step(substep.topology, world.state);
    bodies.end_step(near_bodies);
  }

  void begin(World& world, Substep& substep, std::span<const Index> near_bodies) {
    const Topology& topology = substep.topology;
    Boundaries& boundaries = environment().contacts.boundaries;
    boundaries.begin_step(topology, world.settings);
    for (const Index i : near_bodies) {
      if (world.state.bodies[i].asleep) wake(world.state.bodies[i]);
    }
    work_.rigid.begin_step(world, boundaries.planes());
    environment().buoyancy.begin_step(topology, world.state);
    substep.bodies = &work_.rigid.substep();

    device_.begin({.gravity = world.settings.gravity,
                   .h = to_float(substep.h),
                   .damping_loss = to_float(1 - substep.decay()),
                   .particle_count = static_cast<Index>(substep.position.size()),
                   .body_count = static_cast<Index>(topology.bodies.size())});
    upload(substep);
    if (const std::pair now(work_.h, work_.grabbed); std::exchange(coefficients_for_, now) != now)
      each(&ConstraintSet::update_coefficients, substep);
    contacts_->begin_step(substep, boundaries.planes(), near_bodies);
    gas_.begin_step(world);
    for (const auto& set : sets_) set->begin_step(substep, world.state);
    iterations_done = substep.count * world.settings.iterations;
  }

  void upload(const Substep& substep) {
    velocities_.resize(substep.velocity.size());
    parallel_each(velocities_.size(), transfer_grain, [&](std::size_t i) {
      const double w = substep.inverse_mass[i];
      velocities_[i] = {w > 0 ? substep.velocity[i] : Vec3(0), w};
    });
    device_.upload("position", substep.position);
    device_.upload("velocity", velocities_);
  }

  // Pins keep what the processor has for them.
  void download(const Substep& substep) {
    positions_.resize(substep.position.size());
    device_.download("position", positions_);
    device_.download("velocity", velocities_);
    parallel_each(substep.moving.size(), transfer_grain, [&](std::size_t k) {
      const Index i = substep.moving[k];
      substep.position[i] = positions_[i];
      substep.velocity[i] = velocities_[i];
    });
  }

  void apply_particle_forces(const Substep& substep, const State& state) {
    apply_inputs(substep, state);
    apply_mouse(substep);
    contacts_->collide(substep);
    each(&ConstraintSet::begin_substep, substep);
    device_.run("motion/apply_gravity", substep.position.size());
    keep_in_planes(substep);
  }

  void solve_particles(const Substep& substep) {
    if (contacts_->bodies().are_dynamic) contacts_->bodies().send(*substep.bodies);
    each(&ConstraintSet::prepare, substep);
    for (int iteration = 0; iteration < substep.settings.iterations; ++iteration) {
      gas_.solve(iteration == 0);
      each(&ConstraintSet::solve, substep);
      gas_.solve_again();
    }
    contacts_->solve(substep);
  }

  void integrate_particles(const Substep& substep) {
    contacts_->bound_motion(substep);
    keep_in_planes(substep);
    device_.run("motion/integrate", substep.position.size());
  }

  void keep_in_planes(const Substep& substep) {
    for (const Chamber& chamber : substep.topology.chambers) {
      const Object& object = substep.topology.objects[chamber.object];
      if (object.planar)
        device_.run("motion/keep_in_plane", object.particles.back() + 1,
                    {.first = object.particles.front()});
    }
  }

  void apply_inputs(const Substep& substep, const State& state) {
    for_each_kinematic_pin(substep.topology, state, [&](Index i) {
      if (substep.inverse_mass[i] == 0)
        drives_.push_back({.added = substep.velocity[i], .particle = i});
    });
    for (const auto& [i, force] : state.inputs.particle_forces) {
      if (substep.inverse_mass[i] > 0)
        drives_.push_back(
            {.added = force * (substep.h * substep.inverse_mass[i]), .kept = 1, .particle = i});
    }
    run_drives();
  }

  // As apply_mouse_constraint().
  void apply_mouse(const Substep& substep) {
    if (!substep.mouse || substep.mouse->grabbed.body != no_index) return;
    const PointRef& grab = substep.mouse->grabbed;
    Vec3 error = substep.mouse->target;
    for (std::size_t k = 0; k < 4; ++k) {
      const Index i = grab.particles[k];
      if (grab.weights[k] <= 0) continue;
      Vec3 position(0);
      device_.download("position", std::span(&position, 1), i);
      error -= grab.weights[k] * position;
      const double kept = substep.topology.particles[i].mass * substep.inverse_mass[i];
      if (kept > 0) drives_.push_back({.kept = to_float(kept), .particle = i});
    }
    for (Drive& each : drives_)
      each.added = (1.0 - each.kept) * mouse_target_velocity(error, substep.h);
    run_drives();
  }

  void run_drives() {
    if (drives_.empty()) return;
    device_.upload("drive", drives_);
    device_.run("motion/apply_drive", drives_.size());
    drives_.clear();
  }

  Workspace& work_;
  Device device_;
  std::vector<Index> links_;  // those that can move
  std::unique_ptr<Contacts> contacts_;
  Gas gas_;
  std::vector<std::unique_ptr<Set>> sets_;
  std::pair<double, std::optional<PointRef>> coefficients_for_;  // h, and what is grabbed
  State start_;                                                  // of the step, in case it fails
  std::vector<Vec3> positions_;
  std::vector<glm::vec4> velocities_;
  std::vector<Drive> drives_;
};

}  // namespace
}  // namespace gpu

void enable_gpu_backend() {
  set_gpu_solver_factory([](World& world, Workspace& work) -> std::unique_ptr<GpuSolver> {
    return std::make_unique<gpu::CardSolver>(world, work);
  });
}

}  // namespace taut
