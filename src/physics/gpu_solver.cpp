#include "physics/gpu_solver.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "physics/constraints/bend_elements.hpp"
#include "physics/forces/buoyancy.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/model/subgrid.hpp"
#include "physics/workspace.hpp"

namespace taut {
namespace {

GpuSolverFactory& gpu_solver_factory() {
  static GpuSolverFactory factory = nullptr;
  return factory;
}

// What an object of particles is or does that has no kernel; null if there is nothing.
const char* missing_kernel(const Topology& topology, const Object& object) {
  if (object.is(Matter::rod)) return "is a rod";
  if (object.break_force < infinity) return "can tear";
  if (object.chamber != no_index && topology.chambers[object.chamber].hole_area > 0) return "leaks";
  if (topology.pool && (object.drag > 0 || is_watertight(topology, object)))
    return "can enter a pool";
  return nullptr;
}

std::string about(const Object& object, std::string_view predicate) {
  return fmt::format(R"("{}" {})", object.name, predicate);
}

std::string find_subgrid_obstacle(const Topology& topology, double spacing) {
  constexpr std::string_view predicate = "is too narrow for the water to resolve";
  for (const Object& object : topology.objects) {
    if (is_subgrid(object, spacing)) return about(object, predicate);
  }
  for (const Body& body : topology.bodies) {
    if (is_subgrid(body, spacing)) return about(topology.objects[body.object], predicate);
  }
  return {};
}

}  // namespace

void set_gpu_solver_factory(GpuSolverFactory factory) {
  gpu_solver_factory() = factory;
}

std::unique_ptr<GpuSolver> make_gpu_solver(World& world, Workspace& work) {
  if (gpu_solver_factory() == nullptr) throw std::runtime_error("this build has no OpenGL 4.3");
  return gpu_solver_factory()(world, work);
}

std::string find_gpu_obstacle(const Topology& topology) {
  const Liquid* liquid = lightest_liquid(topology);
  if (topology.triangles.empty() && topology.chambers.empty() && liquid == nullptr)
    return "there is no cloth, balloon, solid or water";
  for (const Object& object : topology.objects) {
    const char* missing = object.particles.empty() ? nullptr : missing_kernel(topology, object);
    if (missing != nullptr) return about(object, missing);
  }
  if (!topology.embedded.empty())
    return about(topology.owner_of(topology.embedded[0].particle), "has embedded particles");
  for (const auto& list : topology.constraints) {
    if (list->size() > 0)
      return about(topology.owner_of(list->particles(0)[0]), "has other constraints than links");
  }
  for (const Bend& bend : topology.bends) {
    if (!is_dihedral(bend))
      return about(topology.owner_of(bend.particles[0]), "is a rope that resists bending");
  }
  for (const AppliedForce& applied : topology.applied_forces) {
    const Object& target = topology.objects[applied.target];
    if (target.bodies.empty()) return about(target, "has an applied force");
  }
  return liquid == nullptr ? "" : find_subgrid_obstacle(topology, liquid->spacing);
}

std::string gpu_fallback_reason(const World& world) {
  const Workspace* work = world.caches.workspace.get();
  if (world.settings.backend != Backend::gpu) return {};
  if (work == nullptr || work->backend != Backend::gpu) return find_gpu_obstacle(*world.topology);
  if (!work->gpu_obstacle.empty() || work->direct_objects.empty()) return work->gpu_obstacle;
  return about(work->topology->objects[work->direct_objects[0]],
               "needs the direct solve for its load");
}

std::string gpu_device_name(const World& world) {
  const Workspace* work = world.caches.workspace.get();
  return work != nullptr && work->gpu != nullptr ? work->gpu->device_name : "";
}

}  // namespace taut
