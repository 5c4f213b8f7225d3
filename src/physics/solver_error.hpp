#pragma once

#include <vector>

#include "physics/workspace.hpp"

namespace taut {

// The error that a step has left in one object's links. An energy here is twice the one stored:
// tension × length.
struct ObjectError {
  double strain = 0;          // the worst, beyond the allowed fraction of a spring's extension
  double lasting_strain = 0;  // the worst that a link has had for some time, but for misfits
  double offset_strain = 0;   // the worst offset
  double length_strain = 0;   // the most that a link is too long, with its offset
  double rigid_force = 0;     // the greatest in a rigid link, either way
  double load = 0;            // Σ |T|·length
  double excess = 0;          // Σ |T·error| of the rigid links
  double growth = 0;          // Σ error·length
  double size = 0;            // Σ length²
  double of_springs = 0;      // Σ |T·error| of the springs
  double elastic = 0;         // Σ T²/k
  double worst_spring = 0;    // the greatest terms of those two sums
  double worst_elastic = 0;
  bool is_folded = false;  // it is an open sheet, and touches itself

  // `misfit` is the part of the error, in m, that a locked fold accounts for. `weight` is this
  // step's in the link's mean strain.
  void add(World& world, Index id, double error, double misfit, double weight);

  // Over the bound for a lasting error.
  [[nodiscard]] double over_bound(const World& world, const Object& object) const;
  // Over the bound for a peak, of which an offset may have taken most. `lasting` is the ratio
  // above.
  [[nodiscard]] double over_peak(const WorldSettings& settings, double lasting) const;
};

// The share of a step in a mean over the lasting time.
inline double lasting_weight(const WorldSettings& settings) {
  return settings.timestep / (settings.timestep + tolerances.lasting_time);
}

// The error of a scene's first step, as of a balloon's skin, is taken to be a lasting one.
inline bool is_first_step(const World& world) {
  return world.state.clock.steps == 0;
}

// For each object. Only the links that are iterated, or that error control has handed over, count.
void measure_errors(World& world, Workspace& work, std::vector<ObjectError>& errors);

// The sizes of all the forces that an object's rigid links bear, added up, in N.
double rigid_link_load(const World& world, const Object& object);

// The greatest force in an object's rigid links, over the greatest that any load on them explains.
// Where links are at odds, their error stays, and this grows with their stiffness.
double self_stress(const World& world, Index object, double rigid_force);

// An object that the solver cannot hold within its bounds.
struct SolverMiss {
  Index object = 0;
  bool cannot_fit = false;  // no force would give its rigid links their lengths
  double strain = 0;        // the worst error of a link
  double over_bound = 0;    // its lasting error over the bound, if the links can fit
  double softening = 0;     // of a continuum: how many times too soft it acts
};

// In the last step.
std::vector<SolverMiss> find_misses(const World& world);

}  // namespace taut
