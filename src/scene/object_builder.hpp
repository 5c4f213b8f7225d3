#pragma once

#include <string_view>
#include <unordered_map>

#include "physics/forces/gas.hpp"
#include "physics/geometry/mass_properties.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "scene/checks.hpp"
#include "scene/scene.hpp"

namespace taut {

using ObjectsByName = std::unordered_map<std::string_view, Index>;

// Adds one object to a world that is being built. Particle indices are local to the object. Those
// of bodies, joints and attachments, and of the particles in attachments, are global.
class ObjectBuilder {
 public:
  // The topology already lists every object of the scene.
  ObjectBuilder(const Scene& scene, Topology& topology, State& state, const ObjectsByName& names,
                Index object)
      : scene_(&scene),
        topology_(&topology),
        state_(&state),
        names_(&names),
        object_(object),
        first_particle_(static_cast<Index>(topology.particles.size())) {}

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] const State& state() const { return *state_; }
  [[nodiscard]] const AssetCache& assets() const { return *scene_->assets; }

  // The object called `name`, a text value. It is already built only if the caller's type
  // `connects`. Throws a SceneError at `key` that suggests the nearest name.
  [[nodiscard]] const Object& find_object(const Value& name, std::string_view key) const {
    if (const auto found = names_->find(name.string()); found != names_->end()) {
      return topology_->objects[found->second];
    }
    const auto names = names_of(topology_->objects, &Object::name);
    throw SceneError(std::string(key), name, nothing_is_named(name.string().substr(0, 200), names));
  }
  [[nodiscard]] const ObjectType& type_of(const Object& object) const {
    return *scene_->objects[names_->at(object.name)].type;
  }

  [[nodiscard]] const Settings& settings_of(const Object& object) const {
    return scene_->objects[names_->at(object.name)].settings;
  }

  [[nodiscard]] Object& object() { return topology_->objects[object_]; }
  [[nodiscard]] Index particle_count() const {
    return static_cast<Index>(topology_->particles.size()) - first_particle_;
  }
  [[nodiscard]] Particle& particle(Index i) { return topology_->particles[first_particle_ + i]; }
  [[nodiscard]] Vec3 position(Index i) const { return state_->position[first_particle_ + i]; }
  [[nodiscard]] Vec3& velocity(Index i) { return state_->velocity[first_particle_ + i]; }
  [[nodiscard]] double air_pressure() const { return state_->filling_pressure; }
  // Inside its triangles, or its loop if it is planar.
  [[nodiscard]] double volume() const {
    return enclosed_volume(*topology_, topology_->objects[object_], state_->position);
  }

  Index add_particle(const Vec3& position) {
    state_->position.push_back(position);
    state_->velocity.emplace_back(0);
    return append(object().particles,
                  append(topology_->particles, {.object = object_, .rest_position = position}));
  }

  // Applies to the links added after it.
  void use_material(const LinkMaterial& material) { topology_->materials.push_back(material); }
  // Its rest length is the current distance.
  void add_link(Index a, Index b) {
    const double length = distance(position(a), position(b));
    add_link(a, b, length, length);
  }
  void add_link(Index a, Index b, double min_length, double max_length, bool solid = true) {
    const Link link{.a = first_particle_ + a,
                    .b = first_particle_ + b,
                    .min_length = min_length,
                    .max_length = max_length,
                    .material = static_cast<Index>(topology_->materials.size() - 1),
                    .solid = solid};
    object().links.push_back(append(topology_->links, link));
  }
  void add_constraint(ParticleConstraint auto constraint) {
    for (Index& particle : constraint.particles) particle += first_particle_;
    topology_->constraints.add(constraint);
  }
  void add_embedded(Embedded embedded) {
    embedded.particle += first_particle_;
    for (Index& parent : embedded.point.particles) parent += first_particle_;
    topology_->embedded.push_back(embedded);
  }
  void add_triangle(Index a, Index b, Index c) {
    const Triangle triangle{first_particle_ + a, first_particle_ + b, first_particle_ + c};
    object().triangles.push_back(append(topology_->triangles, triangle));
  }
  // With global particle indices.
  void add_bend(const Bend& bend) { topology_->bends.push_back(bend); }
  void add_chamber(double amount, double relative_density = 1) {
    object().chamber = append(topology_->chambers, {.object = object_,
                                                    .amount = amount,
                                                    .initial_volume = volume(),
                                                    .relative_density = relative_density});
  }
  void set_continuum(std::shared_ptr<const Continuum> continuum, std::vector<double> variables) {
    object().continuum = std::move(continuum);
    state_->internal.resize(topology_->objects.size());
    state_->internal[object_] = std::move(variables);
  }
  void add_plane(Plane plane) {
    plane.object = object_;
    topology_->planes.push_back(plane);
  }
  void add_terrain(Terrain terrain) {
    terrain.object = object_;
    topology_->terrains.push_back(std::move(terrain));
  }

  // At rest, with the inertia of a uniform density. Set the rest with body() and body_state().
  Index add_body(const Shape& shape, const Pose& pose, double mass,
                 const ContactMaterial& contact_material = {}) {
    state_->bodies.push_back({.position = pose.position, .orientation = pose.orientation});
    object().bodies.push_back(append(topology_->bodies, {.shape = shape,
                                                         .mass = mass,
                                                         .inertia = inertia_of(shape, mass),
                                                         .initial_pose = pose,
                                                         .material = contact_material,
                                                         .object = object_}));
    return object().bodies.back();
  }
  [[nodiscard]] Body& body(Index body) { return topology_->bodies[body]; }
  [[nodiscard]] BodyState& body_state(Index body) { return state_->bodies[body]; }

  // Each becomes this object's, whatever its `object` says.
  Index add_joint(Joint joint) {
    joint.object = object_;
    state_->joints.emplace_back();
    object().joints.push_back(append(topology_->joints, joint));
    return object().joints.back();
  }
  [[nodiscard]] Joint& joint(Index joint) { return topology_->joints[joint]; }
  Index add_attachment(Attachment attachment) {
    attachment.object = object_;
    state_->attachments.emplace_back();
    return append(topology_->attachments, attachment);
  }
  void add_applied_force(AppliedForce applied) {
    applied.object = object_;
    topology_->applied_forces.push_back(applied);
  }

  void add_pool(const Pool& pool) { topology_->pool = pool; }

  void make_kinematic(Index index) {
    if (!body(index).kinematic) topology_->kinematic_bodies.push_back(index);
    body(index).is_static = body(index).kinematic = true;
    body_state(index).velocity = body_state(index).angular_velocity = Vec3(0);
  }
  // Pins its particles, or makes its body kinematic.
  void add_trajectory(KinematicTrajectory trajectory) {
    trajectory.object = object_;
    for (const Index i : trajectory.particles) {
      topology_->particles[i].pinned = true;
      state_->velocity[i] = Vec3(0);
    }
    if (trajectory.body != no_index) make_kinematic(trajectory.body);
    topology_->trajectories.push_back(
        std::make_shared<const KinematicTrajectory>(std::move(trajectory)));
  }
  // With global particle indices, which may be of other objects.
  void add_link_between(Index a, Index b, double length, const LinkMaterial& material, bool solid) {
    object().links.push_back(
        append(topology_->links, {.a = a,
                                  .b = b,
                                  .min_length = length,
                                  .max_length = length,
                                  .material = append(topology_->materials, material),
                                  .solid = solid}));
  }

  void add_rigid_link(Index a, Index b) {
    add_link_between(a, b, distance(state_->position[a], state_->position[b]), {}, true);
  }

 private:
  template <typename T>
  static Index append(std::vector<T>& list, const T& item) {
    list.push_back(item);
    return static_cast<Index>(list.size() - 1);
  }

  const Scene* scene_;
  Topology* topology_;
  State* state_;
  const ObjectsByName* names_;
  Index object_;
  Index first_particle_;
};

}  // namespace taut
