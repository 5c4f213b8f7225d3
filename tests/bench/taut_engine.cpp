#include <utility>

#include "bench/engine.hpp"

namespace taut::bench {

namespace {

class TautEngine : public Engine {
 public:
  TautEngine(World start, Effort effort) : world_(std::move(start)) {
    world_.settings.substeps = effort.substeps;
    world_.settings.iterations = effort.iterations;
  }

  void step() override { taut::step(world_); }
  const World& world() override { return world_; }

 private:
  World world_;
};

}  // namespace

std::unique_ptr<Engine> make_taut(const World& start, Effort effort) {
  return std::make_unique<TautEngine>(start, effort);
}

}  // namespace taut::bench
