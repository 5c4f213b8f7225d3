#pragma once

#include <string_view>
#include <unordered_map>

#include "scene/scene.hpp"

namespace taut {

using ObjectsByName = std::unordered_map<std::string_view, Index>;

// Adds one object to a world that is being built. Particle indices are local to the object. Those
// of bodies, joints and attachments, and of the particles in attachments, are global.
class ObjectBuilder {
 public:
  // The topology already lists every object of the scene.
  ObjectBuilder(const Scene& scene, Topology& topology, State& state, const ObjectsByName& names,
                Index object);

  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] const State& state() const { return *state_; }
  [[nodiscard]] const AssetCache& assets() const { return *scene_->assets; }

  // The object called `name`, a text value. It is already built only if the caller's type
  // `connects`. Throws a SceneError at `key` that suggests the nearest name.
  [[nodiscard]] const Object& find_object(const Value& name, std::string_view key) const;
  [[nodiscard]] const ObjectType& type_of(const Object& object) const;

  [[nodiscard]] Object& object() { return topology_->objects[object_]; }
  [[nodiscard]] Index particle_count() const;
  [[nodiscard]] Particle& particle(Index i) { return topology_->particles[first_particle_ + i]; }
  [[nodiscard]] Vec3 position(Index i) const { return state_->position[first_particle_ + i]; }
  [[nodiscard]] Vec3& velocity(Index i) { return state_->velocity[first_particle_ + i]; }
  [[nodiscard]] double air_pressure() const { return state_->filling_pressure; }
  [[nodiscard]] double volume() const;  // inside its triangles, or its loop if it is planar

  Index add_particle(const Vec3& position);

  // Applies to the links added after it.
  void use_material(const LinkMaterial& material) { topology_->materials.push_back(material); }
  void add_link(Index a, Index b);  // its rest length is the current distance
  void add_link(Index a, Index b, double min_length, double max_length, bool solid = true);
  void add_constraint(ParticleConstraint auto constraint) {
    for (Index& particle : constraint.particles) particle += first_particle_;
    topology_->constraints.add(constraint);
  }
  void add_embedded(Embedded embedded);
  void add_triangle(Index a, Index b, Index c);
  // With global particle indices.
  void add_bend(const Bend& bend) { topology_->bends.push_back(bend); }
  void add_chamber(double amount, double relative_density = 1);
  void add_plane(const Plane& plane) { topology_->planes.push_back(plane); }
  void add_terrain(Terrain terrain);

  // At rest, with the inertia of a uniform density. Set the rest with body() and body_state().
  Index add_body(const Shape& shape, const Pose& pose, double mass,
                 const ContactMaterial& contact_material = {});
  [[nodiscard]] Body& body(Index body) { return topology_->bodies[body]; }
  [[nodiscard]] BodyState& body_state(Index body) { return state_->bodies[body]; }

  // Each becomes this object's, whatever its `object` says.
  Index add_joint(Joint joint);
  [[nodiscard]] Joint& joint(Index joint) { return topology_->joints[joint]; }
  Index add_attachment(Attachment attachment);
  // Pins its particles, or makes its body kinematic.
  void add_trajectory(KinematicTrajectory trajectory);
  void add_rigid_link(Index a, Index b);  // between particles of other objects

 private:
  const Scene* scene_;
  Topology* topology_;
  State* state_;
  const ObjectsByName* names_;
  Index object_;
  Index first_particle_;
};

}  // namespace taut
