#include "scene/object_builder.hpp"

#include "physics/forces/gas.hpp"
#include "physics/geometry/mass_properties.hpp"
#include "physics/model/kinematic_trajectory.hpp"
#include "scene/checks.hpp"

namespace taut {
namespace {

template <typename T>
Index append(std::vector<T>& list, const T& item) {
  list.push_back(item);
  return static_cast<Index>(list.size() - 1);
}

}  // namespace

ObjectBuilder::ObjectBuilder(const Scene& scene, Topology& topology, State& state,
                             const ObjectsByName& names, Index object)
    : scene_(&scene),
      topology_(&topology),
      state_(&state),
      names_(&names),
      object_(object),
      first_particle_(static_cast<Index>(topology.particles.size())) {}

const Object& ObjectBuilder::find_object(const Value& name, std::string_view key) const {
  if (const auto found = names_->find(name.string()); found != names_->end()) {
    return topology_->objects[found->second];
  }
  const auto names = names_of(topology_->objects, &Object::name);
  throw SceneError(std::string(key), name, nothing_is_named(name.string().substr(0, 200), names));
}

const ObjectType& ObjectBuilder::type_of(const Object& object) const {
  return *scene_->objects[names_->at(object.name)].type;
}

Index ObjectBuilder::particle_count() const {
  return static_cast<Index>(topology_->particles.size()) - first_particle_;
}

double ObjectBuilder::volume() const {
  return enclosed_volume(*topology_, topology_->objects[object_], state_->position);
}

Index ObjectBuilder::add_particle(const Vec3& position) {
  state_->position.push_back(position);
  state_->velocity.emplace_back(0);
  return append(object().particles,
                append(topology_->particles, {.object = object_, .rest_position = position}));
}

void ObjectBuilder::add_link(Index a, Index b) {
  const double length = distance(position(a), position(b));
  add_link(a, b, length, length);
}

void ObjectBuilder::add_link(Index a, Index b, double min_length, double max_length, bool solid) {
  const Link link{.a = first_particle_ + a,
                  .b = first_particle_ + b,
                  .min_length = min_length,
                  .max_length = max_length,
                  .material = static_cast<Index>(topology_->materials.size() - 1),
                  .solid = solid};
  object().links.push_back(append(topology_->links, link));
}

void ObjectBuilder::add_embedded(Embedded embedded) {
  embedded.particle += first_particle_;
  for (Index& parent : embedded.point.particles) parent += first_particle_;
  topology_->embedded.push_back(embedded);
}

void ObjectBuilder::add_triangle(Index a, Index b, Index c) {
  const Triangle triangle{first_particle_ + a, first_particle_ + b, first_particle_ + c};
  object().triangles.push_back(append(topology_->triangles, triangle));
}

void ObjectBuilder::add_chamber(double amount, double relative_density) {
  object().chamber = append(topology_->chambers, {.object = object_,
                                                  .amount = amount,
                                                  .initial_volume = volume(),
                                                  .relative_density = relative_density});
}

void ObjectBuilder::add_terrain(Terrain terrain) {
  terrain.object = object_;
  topology_->terrains.push_back(std::move(terrain));
}

Index ObjectBuilder::add_body(const Shape& shape, const Pose& pose, double mass,
                              const ContactMaterial& contact_material) {
  state_->bodies.push_back({.position = pose.position, .orientation = pose.orientation});
  object().bodies.push_back(append(topology_->bodies, {.shape = shape,
                                                       .mass = mass,
                                                       .inertia = inertia_of(shape, mass),
                                                       .initial_pose = pose,
                                                       .material = contact_material,
                                                       .object = object_}));
  return object().bodies.back();
}

Index ObjectBuilder::add_joint(Joint joint) {
  joint.object = object_;
  state_->joints.emplace_back();
  object().joints.push_back(append(topology_->joints, joint));
  return object().joints.back();
}

void ObjectBuilder::add_rigid_link(Index a, Index b) {
  const double length = distance(state_->position[a], state_->position[b]);
  const Index material = append(topology_->materials, LinkMaterial());
  object().links.push_back(
      append(topology_->links,
             {.a = a, .b = b, .min_length = length, .max_length = length, .material = material}));
}

void ObjectBuilder::add_trajectory(KinematicTrajectory trajectory) {
  trajectory.object = object_;
  for (const Index i : trajectory.particles) {
    topology_->particles[i].pinned = true;
    state_->velocity[i] = Vec3(0);
  }
  if (trajectory.body != no_index) {
    body(trajectory.body).is_static = body(trajectory.body).kinematic = true;
    body_state(trajectory.body).velocity = body_state(trajectory.body).angular_velocity = Vec3(0);
  }
  topology_->trajectories.push_back(
      std::make_shared<const KinematicTrajectory>(std::move(trajectory)));
}

Index ObjectBuilder::add_attachment(Attachment attachment) {
  attachment.object = object_;
  state_->attachments.emplace_back();
  return append(topology_->attachments, attachment);
}

}  // namespace taut
