#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "physics/solvers/particle_solver.hpp"

namespace taut {

struct Workspace;

// The card's lists of neighbours are full. It may take the next step all the same.
struct CrowdedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Takes the substeps of all particles on the graphics card, and trades impulses with the bodies on
// the processor. Error control, sleep and taps are the same for both backends. It is in src/gpu/.
class GpuSolver : public ParticleSolver {
 public:
  using ParticleSolver::ParticleSolver;

  // If the card fails, as for lack of memory, it throws std::runtime_error, and nothing has moved.
  virtual void take_substeps(World& world, double offset_decay) = 0;

  // As the driver gives it. Mesa's llvmpipe, which is software, counts as a card.
  std::string device_name;

  // For error control: about how many nanoseconds a substep of the last step took, if it would cost
  // the processor so many but for its contacts. It is counted and not timed, so that a run repeats.
  [[nodiscard]] virtual double card_cost(double processor_cost) const = 0;
};

// The physics has no OpenGL, so a program that has it names the function that makes that solver.
// The function throws std::runtime_error, with the cause, if the card cannot take the world.
using GpuSolverFactory = std::unique_ptr<GpuSolver> (*)(World& world, Workspace& work);
void set_gpu_solver_factory(GpuSolverFactory factory);
std::unique_ptr<GpuSolver> make_gpu_solver(World& world, Workspace& work);

// What in this topology only the processor can do; empty if there is nothing.
std::string find_gpu_obstacle(const Topology& topology);

// Why the last step was not taken on the card, if the settings ask for that; otherwise empty.
std::string gpu_fallback_reason(const World& world);

// The card that took the last step; empty if none did.
std::string gpu_device_name(const World& world);

}  // namespace taut
