#include <utility>

#include "bench/engine.hpp"

namespace taut::bench {

namespace {

class TautEngine : public Engine {
 public:
  TautEngine(World start, SolverSettings settings) : world_(std::move(start)) {
    if (settings.substeps > 0) world_.settings.substeps = settings.substeps;
    world_.settings.iterations = settings.iterations;
    world_.settings.tolerance = settings.tolerance;
  }

  void step() override { taut::step(world_); }
  const World& world() override { return world_; }

 private:
  World world_;
};

}  // namespace

std::unique_ptr<Engine> make_taut(const World& start, SolverSettings settings) {
  return std::make_unique<TautEngine>(start, settings);
}

}  // namespace taut::bench
