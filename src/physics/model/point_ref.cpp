#include "physics/model/point_ref.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "physics/model/state.hpp"
#include "physics/model/topology.hpp"

namespace taut {

Vec3 PointRef::position(const State& state) const {
  if (body == no_index) return interpolate(state.position);
  return state.bodies[body].position + state.bodies[body].orientation * local_point;
}

Vec3 PointRef::interpolate(std::span<const Vec3> values) const {
  Vec3 sum(0);
  for (int i = 0; i < 3; ++i) sum += weights[i] * values[particles[i]];
  return sum;
}

Barycentric::Barycentric(const Topology& topology, const PointRef& point) {
  for (int i = 0; i < 3; ++i) {
    if (const Embedded* embedded = find_embedding(topology, point.particles[i])) {
      add(*embedded, point.weights[i]);
    } else {
      add(point.particles[i], point.weights[i]);
    }
  }
}

void Barycentric::add(const Embedded& embedded, double weight) {
  for (std::size_t i = 0; i < 4; ++i) add(embedded.parents[i], weight * embedded.weights[i]);
}

// A particle that comes twice must be one term, as its weight is squared.
void Barycentric::add(Index particle, double weight) {
  std::size_t i = 0;
  while (i < count_ && terms_[i].particle != particle) ++i;
  if (i == count_) terms_[count_++].particle = particle;
  terms_[i].weight += weight;
}

// The weights sum to 1, so offsets from one particle can be used, which keeps precision far from
// the origin.
Vec3 Barycentric::interpolate(std::span<const Vec3> values) const {
  const Vec3 first = values[terms_[0].particle];
  Vec3 offset(0);
  for (const auto [particle, weight] : terms()) offset += weight * (values[particle] - first);
  return first + offset;
}

double Barycentric::inverse_effective_mass(std::span<const double> inverse_mass) const {
  double sum = 0;
  for (const auto [particle, weight] : terms()) sum += weight * weight * inverse_mass[particle];
  return sum;
}

void Barycentric::apply_impulse(const Vec3& impulse, std::span<const double> inverse_mass,
                                std::span<Vec3> velocity) const {
  for (const auto [particle, weight] : terms()) {
    velocity[particle] += impulse * (weight * inverse_mass[particle]);
  }
}

const Embedded* find_embedding(const Topology& topology, Index particle) {
  if (topology.particles[particle].mass > 0) return nullptr;
  const auto found = std::ranges::find(topology.embedded, particle, &Embedded::particle);
  return found == topology.embedded.end() ? nullptr : &*found;
}

std::span<const Embedded> embedded_group(const Topology& topology, std::size_t first) {
  const std::span<const Embedded> rest = std::span(topology.embedded).subspan(first);
  const auto other = [&](const Embedded& each) { return each.parents != rest.front().parents; };
  return {rest.begin(), std::ranges::find_if(rest, other)};
}

std::vector<bool> find_parents(const Topology& topology) {
  std::vector<bool> is_parent(topology.particles.size());
  for (const Embedded& embedded : topology.embedded) {
    for (const Index particle : embedded.parents) is_parent[particle] = true;
  }
  return is_parent;
}

Index grabbed_pin(const Topology& topology, const std::optional<MouseConstraint>& mouse) {
  for (int i = 0; mouse && mouse->grabbed.body == no_index && i < 3; ++i) {
    const Index particle = mouse->grabbed.particles[i];
    if (mouse->grabbed.weights[i] > 0.999 && topology.particles[particle].pinned) return particle;
  }
  return no_index;
}

bool is_held_by_pin(const Topology& topology, const std::optional<MouseConstraint>& mouse,
                    Index particle) {
  return topology.particles[particle].pinned && grabbed_pin(topology, mouse) != particle;
}

void place_embedded(const Topology& topology, State& state) {
  for (const Embedded& embedded : topology.embedded) {
    if (is_held_by_pin(topology, state.mouse, embedded.particle)) continue;
    const Barycentric point(embedded);
    state.position[embedded.particle] = point.interpolate(state.position);
    state.velocity[embedded.particle] = point.interpolate(state.velocity);
  }
}

}  // namespace taut
