#include "physics/workspace.hpp"

#include <stdexcept>

#include "physics/constraints/mouse_constraint.hpp"
#include "physics/fracture/one_rings.hpp"
#include "physics/model/point_ref.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

std::unique_ptr<ParticleSolver> make_solver(World& world, Workspace& work) {
  work.gpu = nullptr;
  if (work.backend == Backend::gpu && work.gpu_obstacle.empty() && work.direct_objects.empty()) {
    try {
      std::unique_ptr<GpuSolver> solver = make_gpu_solver(world, work);
      work.gpu = solver.get();
      return solver;
    } catch (const std::runtime_error& error) {
      work.gpu_obstacle = error.what();
    }
  }
  ParticleEnvironment& environment = work.environment;
  const Topology& topology = *work.topology;
  switch (work.method) {
    case Method::verlet:
      return make_verlet(topology, environment, false);
    case Method::verlet_fast:
      return make_verlet(topology, environment, true);
    case Method::symplectic:
      return make_symplectic_euler(topology, environment);
    case Method::euler:
      return make_explicit_euler(topology, environment);
    case Method::rk4:
      return make_runge_kutta(topology, environment);
    case Method::xpbd:
      break;
  }
  return make_xpbd(topology, environment, work.inverse_mass, work.direct_objects,
                   work.sleeping_objects);
}

std::vector<Index> find_direct_objects(const World& world) {
  std::vector<Index> objects;
  for (Index i = 0; world.settings.controls_error() && i < world.state.control.objects.size();
       ++i) {
    if (world.state.control.objects[i].is_direct() && !world.state.is_asleep(i))
      objects.push_back(i);
  }
  return objects;
}

bool has_same_sleepers(const Workspace& work, const State& state) {
  if (work.sleeping_objects.empty()) return std::ranges::none_of(state.sleep, &ObjectSleep::asleep);
  return std::ranges::equal(
      work.sleeping_objects, state.sleep,
      [](std::uint8_t flag, const ObjectSleep& now) { return (flag != 0) == now.asleep; });
}

bool has_same_particles(const Workspace& work, const World& world) {
  return std::ranges::all_of(work.continua, [&](const auto& each) {
    return world.present_particles(each.first).size() == each.second;
  });
}

// What is asleep, or has yet to be poured, is as if pinned.
std::vector<double> awake_inverse_masses(const World& world, Index pin) {
  std::vector<double> inverse_mass = inverse_masses(*world.topology, pin);
  for (Index i = 0; !world.state.sleep.empty() && i < inverse_mass.size(); ++i) {
    if (world.state.is_asleep(world.topology->particles[i].object)) inverse_mass[i] = 0;
  }
  for (Index i = 0; i < world.topology->objects.size(); ++i) {
    const std::span<const Index> particles = world.topology->objects[i].particles;
    for (const Index k : particles.subspan(world.present_particles(i).size())) inverse_mass[k] = 0;
  }
  return inverse_mass;
}

std::unique_ptr<Workspace> make_workspace(const World& world, Index pin) {
  auto work = std::make_unique<Workspace>();
  work->topology = world.topology;
  work->method = world.settings.solver;
  work->backend = world.settings.backend;
  if (work->backend == Backend::gpu) {
    work->gpu_obstacle = work->method == Method::xpbd ? find_gpu_obstacle(*world.topology)
                                                      : "only the xpbd solver runs on the card";
  }
  work->grabbed_pin = pin;
  work->torques.resize(world.topology->applied_forces.size(), Vec3(0));
  if (std::ranges::any_of(world.state.sleep, &ObjectSleep::asleep)) {
    for (const ObjectSleep& each : world.state.sleep)
      work->sleeping_objects.push_back(each.asleep ? 1 : 0);
  }
  work->inverse_mass = awake_inverse_masses(world, pin);
  for (Index i = 0; i < work->inverse_mass.size(); ++i) {
    if (work->inverse_mass[i] > 0) work->moving.push_back(i);
  }
  for (Index i = 0; i < world.topology->objects.size(); ++i) {
    const bool open =
        world.topology->objects[i].chamber == no_index && is_sheet(*world.topology, i);
    work->open_sheets.push_back(open ? 1 : 0);
    if (world.topology->objects[i].continuum)
      work->continua.emplace_back(i, world.present_particles(i).size());
  }
  work->overloads = OverloadDetector(*world.topology);
  return work;
}

}  // namespace

Caches::Caches() = default;
Caches::Caches(const Caches& /*other*/) {}
Caches::Caches(Caches&& other) noexcept = default;
Caches& Caches::operator=(Caches&& other) noexcept = default;
Caches::~Caches() = default;

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns nothing.
Caches& Caches::operator=(const Caches& /*other*/) {
  return *this;
}

std::vector<double> inverse_masses(const Topology& topology, Index grabbed_pin) {
  std::vector<double> inverse_mass(topology.particles.size());
  for (Index i = 0; i < inverse_mass.size(); ++i) {
    const Particle& particle = topology.particles[i];
    const bool embedded = particle.mass == 0;
    inverse_mass[i] = embedded || (particle.pinned && i != grabbed_pin) ? 0 : 1 / particle.mass;
  }
  return inverse_mass;
}

Workspace& Workspace::of(World& world) {
  const ProfileScope timed(Phase::setup);
  std::unique_ptr<Workspace>& work = world.caches.workspace;
  const std::optional<MouseConstraint>& mouse = world.state.mouse;
  const Index pin = taut::grabbed_pin(*world.topology, mouse);
  if (!work || work->topology != world.topology || work->method != world.settings.solver ||
      work->backend != world.settings.backend || work->grabbed_pin != pin ||
      !has_same_sleepers(*work, world.state) || !has_same_particles(*work, world)) {
    work.reset();  // first, so that two are never in memory at once
    work = make_workspace(world, pin);
  }

  if (std::vector<Index> direct = find_direct_objects(world);
      !work->solver || work->direct_objects != direct) {
    work->direct_objects = std::move(direct);
    work->solver.reset();
    work->solver = make_solver(world, *work);
    work->h = 0;
  }

  const double h = world.substep_length();
  const std::optional<PointRef> grabbed = mouse ? std::optional(mouse->grabbed) : std::nullopt;
  if (work->h != h || work->grabbed != grabbed) {
    work->h = h;
    work->grabbed = grabbed;
    work->facets.reset();
    work->inverse_mass = awake_inverse_masses(world, pin);
    if (grabbed) add_mouse_mass(*world.topology, *grabbed, h, work->inverse_mass);
    work->solver->each_set(&ConstraintSet::update_coefficients, work->substep_of(world));
  }
  return *work;
}

Substep Workspace::substep_of(World& world) const {
  return {.settings = world.settings,
          .topology = *world.topology,
          .position = world.state.position,
          .velocity = world.state.velocity,
          .tension = world.state.tension,
          .attachments = world.state.attachments,
          .inverse_mass = inverse_mass,
          .moving = moving,
          .mouse = world.state.mouse,
          .h = h,
          .count = world.substeps(),
          .controls = direct_objects.empty() ? std::span<const ObjectControl>()
                                             : world.state.control.objects,
          .link_offset = world.state.link_offset,
          .sleeping_objects = sleeping_objects,
          .torques = torques,
          .log = world.caches.log};
}

}  // namespace taut
