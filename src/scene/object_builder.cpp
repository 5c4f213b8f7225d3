#include "scene/object_builder.hpp"

#include <fmt/core.h>

#include <numeric>

#include "io/json.hpp"
#include "io/text.hpp"
#include "physics/particles/gas.hpp"
#include "physics/rigid/mass.hpp"
#include "physics/tracks.hpp"
#include "scene/fault.hpp"

namespace taut {
namespace {

template <typename T>
Index append(std::vector<T>& list, const T& item) {
  list.push_back(item);
  return static_cast<Index>(list.size() - 1);
}

}  // namespace

ObjectBuilder::ObjectBuilder(Topology& topology, State& state, const ObjectsByName& names,
                             Index object, const Shelf& shelf)
    : topology_(&topology),
      state_(&state),
      names_(&names),
      shelf_(&shelf),
      object_(object),
      first_particle_(static_cast<Index>(topology.particles.size())) {}

const Object& ObjectBuilder::find_object(const Value& name, std::string_view key) const {
  if (const auto found = names_->find(name.text()); found != names_->end()) {
    return topology_->objects[found->second];
  }
  std::vector<std::string_view> names;
  names.reserve(topology_->objects.size());
  for (const Object& object : topology_->objects) names.emplace_back(object.name);
  const std::string word = name.text().substr(0, 200);
  throw Fault(std::string(key), name,
              fmt::format("nothing is named {}; {}", json_string(word), suggest(word, names)));
}

Index ObjectBuilder::particle_count() const {
  return static_cast<Index>(topology_->particles.size()) - first_particle_;
}

Particle& ObjectBuilder::particle(Index particle) {
  return topology_->particles[first_particle_ + particle];
}

Vec3 ObjectBuilder::position(Index particle) const {
  return state_->position[first_particle_ + particle];
}

Vec3& ObjectBuilder::velocity(Index particle) {
  return state_->velocity[first_particle_ + particle];
}

double ObjectBuilder::volume() const {
  return enclosed_volume(*topology_, topology_->objects[object_], state_->position);
}

Index ObjectBuilder::add_particle(const Vec3& position) {
  state_->position.push_back(position);
  state_->velocity.emplace_back(0);
  return append(object().particles,
                append(topology_->particles, {.object = object_, .rest = position}));
}

void ObjectBuilder::use_material(const LinkMaterial& material) {
  topology_->materials.push_back(material);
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

void ObjectBuilder::add_limit(Limit limit) {
  for (Index& particle : limit.particles) particle += first_particle_;
  topology_->limits.push_back(limit);
}

void ObjectBuilder::add_carried(Carried carried) {
  carried.particle += first_particle_;
  for (Index& carrier : carried.carriers) carrier += first_particle_;
  topology_->carried.push_back(carried);
}

void ObjectBuilder::add_triangle(Index a, Index b, Index c) {
  const Triangle triangle{first_particle_ + a, first_particle_ + b, first_particle_ + c};
  object().triangles.push_back(append(topology_->triangles, triangle));
}

void ObjectBuilder::add_bend(const Bend& bend) {
  topology_->bends.push_back(bend);
}

void ObjectBuilder::add_cell(double rest_volume) {
  Cell cell{.rest_volume = rest_volume, .stiff = topology_->materials.back().stiffness == rigid};
  std::iota(cell.corners.begin(), cell.corners.end(), first_particle_);
  topology_->cells.push_back(cell);
}

void ObjectBuilder::add_chamber(double amount, double relative_density) {
  object().chamber = append(topology_->chambers, {.object = object_,
                                                  .amount = amount,
                                                  .first_volume = volume(),
                                                  .relative_density = relative_density});
}

void ObjectBuilder::add_plane(const Plane& plane) {
  topology_->planes.push_back(plane);
}

void ObjectBuilder::add_terrain(Terrain terrain) {
  terrain.object = object_;
  topology_->terrains.push_back(std::move(terrain));
}

Index ObjectBuilder::add_body(const Shape& shape, const Pose& pose, double mass,
                              const Surface& surface) {
  state_->bodies.push_back({.position = pose.position, .orientation = pose.orientation});
  object().bodies.push_back(append(topology_->bodies, {.shape = shape,
                                                       .mass = mass,
                                                       .inertia = inertia_of(shape, mass),
                                                       .built = pose,
                                                       .surface = surface,
                                                       .object = object_}));
  return object().bodies.back();
}

Index ObjectBuilder::add_joint(Joint joint) {
  joint.object = object_;
  state_->joints.emplace_back();
  object().joints.push_back(append(topology_->joints, joint));
  return object().joints.back();
}

void ObjectBuilder::add_rod(Index a, Index b) {
  const double length = distance(state_->position[a], state_->position[b]);
  const Index material = append(topology_->materials, LinkMaterial());
  object().links.push_back(
      append(topology_->links,
             {.a = a, .b = b, .min_length = length, .max_length = length, .material = material}));
}

void ObjectBuilder::add_track(Track track) {
  track.object = object_;
  for (const Index i : track.particles) {
    topology_->particles[i].pinned = true;
    state_->velocity[i] = Vec3(0);
  }
  if (track.body != no_index) {
    body(track.body).fixed = body(track.body).driven = true;
    motion(track.body).velocity = motion(track.body).spin = Vec3(0);
  }
  topology_->tracks.push_back(std::make_shared<const Track>(std::move(track)));
}

Index ObjectBuilder::add_tie(Tie tie) {
  tie.object = object_;
  state_->ties.emplace_back();
  return append(topology_->ties, tie);
}

}  // namespace taut
