#include "scene/object_builder.hpp"

#include <numeric>

#include "physics/particles/gas.hpp"

namespace taut {
namespace {

template <typename T>
Index append(std::vector<T>& list, const T& item) {
  list.push_back(item);
  return static_cast<Index>(list.size() - 1);
}

}  // namespace

ObjectBuilder::ObjectBuilder(Topology& topology, State& state, std::string name)
    : topology_(&topology),
      state_(&state),
      first_particle_(static_cast<Index>(topology.particles.size())) {
  topology.objects.push_back({.name = std::move(name)});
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
  return enclosed_volume(*topology_, topology_->objects.back(), state_->position);
}

Index ObjectBuilder::add_particle(const Vec3& position) {
  const auto owner = static_cast<Index>(topology_->objects.size() - 1);
  state_->position.push_back(position);
  state_->velocity.emplace_back(0);
  return append(object().particles, append(topology_->particles, {.object = owner}));
}

void ObjectBuilder::use_material(const LinkMaterial& material) {
  topology_->materials.push_back(material);
}

void ObjectBuilder::add_link(Index a, Index b) {
  const double length = distance(position(a), position(b));
  add_link(a, b, length, length);
}

void ObjectBuilder::add_link(Index a, Index b, double min_length, double max_length) {
  const Link link{.a = first_particle_ + a,
                  .b = first_particle_ + b,
                  .min_length = min_length,
                  .max_length = max_length,
                  .material = static_cast<Index>(topology_->materials.size() - 1)};
  object().links.push_back(append(topology_->links, link));
}

void ObjectBuilder::add_triangle(Index a, Index b, Index c) {
  const Triangle triangle{first_particle_ + a, first_particle_ + b, first_particle_ + c};
  object().triangles.push_back(append(topology_->triangles, triangle));
}

void ObjectBuilder::add_cell(double rest_volume) {
  Cell cell{.rest_volume = rest_volume, .stiff = topology_->materials.back().stiffness == rigid};
  std::iota(cell.corners.begin(), cell.corners.end(), first_particle_);
  topology_->cells.push_back(cell);
}

void ObjectBuilder::add_chamber(double amount) {
  const auto owner = static_cast<Index>(topology_->objects.size() - 1);
  object().chamber =
      append(topology_->chambers, {.object = owner, .amount = amount, .first_volume = volume()});
}

void ObjectBuilder::add_plane(const Plane& plane) {
  topology_->planes.push_back(plane);
}

}  // namespace taut
