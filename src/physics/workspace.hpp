#pragma once

#include <memory>
#include <string>
#include <vector>

#include "physics/forces/body_air.hpp"
#include "physics/fracture/overload_detector.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/solvers/rigid_solver.hpp"

namespace taut {

struct PlateElement;

// What a step needs that follows from a world's topology and settings. Nothing in it carries over
// from one step to the next, so throwing it away changes no result.
struct Workspace {
  // The world's workspace, made or brought up to date.
  static Workspace& of(World& world);

  [[nodiscard]] Substep substep_of(World& world) const;

  std::vector<double> inverse_mass;
  std::vector<Index> moving;
  mutable std::vector<Vec3> torques;      // as in Substep
  std::vector<std::uint8_t> open_sheets;  // for each object: whether it is a sheet with no gas
  std::unique_ptr<ParticleSolver> solver;
  GpuSolver* gpu = nullptr;      // the solver, if it is the card's
  std::string gpu_obstacle;      // why it never is, although `backend` asks for that
  bool gpu_was_crowded = false;  // that obstacle is of the last step alone
  ParticleEnvironment environment;
  RigidSolver rigid;
  BodyAir body_air;
  OverloadDetector overloads;

  bool has_ended_step = false;  // or given one up; a tear can leave that to an earlier workspace

  // What it was made for.
  std::shared_ptr<const Topology> topology;
  Method method = Method::xpbd;
  Backend backend = Backend::cpu;
  Index grabbed_pin = no_index;
  std::vector<std::uint8_t> sleeping_objects;  // as in Substep
  std::vector<Index> direct_objects;
  std::vector<std::pair<Index, std::size_t>> continua;  // each one's object and present particles

  // What its coefficients were last computed for.
  double h = 0;
  std::optional<PointRef> grabbed;

  // For each object that error control has asked about: the products of a factorisation.
  std::vector<double> products;
  std::vector<double> direct_costs;  // these three are its scratch space
  std::vector<Index> needy_objects;
  std::vector<float> compression;  // for each particle: see measure_errors()

  // For readings, which fill it in when they first need it at this h.
  std::shared_ptr<const std::vector<PlateElement>> facets;
};

// Zero for each embedded particle, and for each pinned one but `grabbed_pin`.
std::vector<double> inverse_masses(const Topology& topology, Index grabbed_pin = no_index);

}  // namespace taut
