#pragma once

#include <string>

#include "physics/state.hpp"
#include "physics/topology.hpp"

namespace taut {

// Adds one object to a world that is being built. Particles are numbered within the object.
class ObjectBuilder {
 public:
  ObjectBuilder(Topology& topology, State& state, std::string name);

  [[nodiscard]] Object& object() { return topology_->objects.back(); }
  [[nodiscard]] Index particle_count() const;
  [[nodiscard]] Particle& particle(Index particle);
  [[nodiscard]] Vec3 position(Index particle) const;
  [[nodiscard]] Vec3& velocity(Index particle);
  [[nodiscard]] double air_pressure() const { return state_->filling_pressure; }
  [[nodiscard]] double volume() const;  // inside its triangles, or its loop if it is planar

  Index add_particle(const Vec3& position);

  // Applies to the links added after it.
  void use_material(const LinkMaterial& material);
  void add_link(Index a, Index b);  // at rest as it stands
  void add_link(Index a, Index b, double min_length, double max_length);
  void add_triangle(Index a, Index b, Index c);
  void add_cell(double rest_volume);  // of the object's first eight particles
  void add_chamber(double amount);
  void add_plane(const Plane& plane);

 private:
  Topology* topology_;
  State* state_;
  Index first_particle_;
};

}  // namespace taut
