#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "lab/measures.hpp"
#include "physics/model/world.hpp"
#include "physics/solver_error.hpp"

namespace taut {

// Every measure of one object, or of the world, at one moment. What does not apply is 0.
struct Reading {
  std::array<double, quantity_count> values{};

  double operator[](Quantity quantity) const { return values[static_cast<std::size_t>(quantity)]; }
  double& operator[](Quantity quantity) { return values[static_cast<std::size_t>(quantity)]; }
};

std::string miss_message(const Topology& topology, const SolverMiss& miss);

// A sentence, from the result of gpu_fallback_reason().
std::string fallback_message(const std::string& reason);

struct Readings {
  Reading world;
  std::vector<Reading> objects;
  std::vector<SolverMiss> misses;

  [[nodiscard]] const Reading& of(Index object) const {
    return object == whole_world ? world : objects[object];
  }
  double operator[](MeasureId id) const { return of(id.object)[id.quantity]; }
};

// One pass over the parts of every object. The result is bit-identical for any thread count.
// The other arguments are a Sandbox's; without them, those measures are 0.
Readings take_readings(const World& world, double step_seconds = 0,
                       std::span<const Vec3> accelerations = {});

}  // namespace taut
