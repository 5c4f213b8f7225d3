#pragma once

#include <memory>

#include "physics/model/world.hpp"

namespace taut::bench {

// The settings that trade an engine's time per step for accuracy.
struct SolverSettings {
  int substeps = 1;  // for Taut, 0 leaves them to its error control
  int iterations = 1;
  double tolerance = 0;  // only Taut has one
};

// Steps a world. Both engines start from the same World and report through one, so they do the same
// work and are evaluated by the same measures.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void step() = 0;
  virtual const World& world() = 0;  // not timed
};

using MakeEngine = std::unique_ptr<Engine> (*)(const World& start, SolverSettings settings);

std::unique_ptr<Engine> make_taut(const World& start, SolverSettings settings);
std::unique_ptr<Engine> make_bullet(const World& start, SolverSettings settings);
std::unique_ptr<Engine> make_bullet_bodies(const World& start, SolverSettings settings);

}  // namespace taut::bench
