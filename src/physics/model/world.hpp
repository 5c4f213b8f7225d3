#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "physics/model/state.hpp"
#include "physics/model/topology.hpp"

namespace taut {

enum class Method : std::uint8_t { xpbd, verlet, verlet_fast, symplectic, euler, rk4 };

// Coulomb's law, or the classic rule of thumb, which only the Verlet solvers offer.
enum class FloorFriction : std::uint8_t { coulomb, classic };

// Where particles are advanced. What the graphics card cannot do is done on the processor.
enum class Backend : std::uint8_t { cpu, gpu };

struct WorldSettings {
  Vec3 gravity{0, -9.81, 0};   // m/s²
  double timestep = 1.0 / 60;  // s
  // If it is empty, error control chooses the number; that needs the XPBD method.
  std::optional<int> substeps;
  double accuracy = 1;  // scales the errors that error control allows
  int iterations = 1;
  double tolerance = 0;  // the strain below which the iterations stop early
  Method solver = Method::xpbd;
  Backend backend = Backend::cpu;
  FloorFriction floor_friction = FloorFriction::coulomb;
  double damping = 0;            // 1/s
  double air_pressure = 101325;  // Pa
  double air_density = 1.204;    // kg/m³
  Vec3 wind{0};                  // m/s
  double gusts = 0;              // how much the wind varies, as a fraction of its speed
  bool sleep = true;
  std::optional<Aabb> bounds;
  ContactMaterial bounds_material;

  [[nodiscard]] bool controls_error() const { return !substeps && solver == Method::xpbd; }
  [[nodiscard]] bool has_classic_friction() const {
    return floor_friction == FloorFriction::classic &&
           (solver == Method::verlet || solver == Method::verlet_fast);
  }
};

class ImpulseLog;
struct Workspace;
struct World;

// Advances a world by a whole timestep, but for its clock. It keeps nothing that changes a result
// from one step to the next, except in the world's state.
class Solver {
 public:
  virtual ~Solver() = default;
  virtual void step(World& world) = 0;
};

// Holds what the solvers derive from the topology. It is no part of a world's value: a copy starts
// without it, an assignment keeps its own, and a step rebuilds it when it is out of date.
class Caches {
 public:
  Caches();
  Caches(const Caches& other);
  Caches(Caches&& other) noexcept;
  Caches& operator=(const Caches& other);
  Caches& operator=(Caches&& other) noexcept;
  ~Caches();

  std::unique_ptr<Solver> solver;  // that of step.cpp, unless another is put here
  std::unique_ptr<Workspace> workspace;
  ImpulseLog* log = nullptr;  // only during a step
};

// A running simulation. It is a value: copying it costs the state alone.
struct World {
  WorldSettings settings;
  std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
  State state;
  Caches caches;

  [[nodiscard]] int substeps() const {
    return settings.controls_error() ? state.control.substeps
                                     : settings.substeps.value_or(default_substeps);
  }
  // How many cycles an object that has them has been through.
  [[nodiscard]] double cycles_at(Index object, double time) const {
    return topology->objects[object].cycle->count_at(time) +
           (state.phase.empty() ? 0 : state.phase[object]);
  }
  [[nodiscard]] double substep_length() const { return settings.timestep / substeps(); }  // s
  // An object's particles, but for those that a tap has yet to pour.
  [[nodiscard]] std::span<const Index> present_particles(Index object) const {
    const Object& parts = topology->objects[object];
    const std::size_t absent =
        parts.continuum ? parts.continuum->absent(state.internal_of(object)) : 0;
    return {parts.particles.data(), parts.particles.size() - absent};
  }
};

// Advances the world by one timestep. A log gets its contacts' impulses, which changes no result.
void step(World& world, ImpulseLog* log = nullptr);

}  // namespace taut
