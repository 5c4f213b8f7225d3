#include "physics/forces/buoyancy.hpp"

#include "physics/forces/gas.hpp"
#include "physics/math/elementary.hpp"

namespace taut {

namespace {

// Each end of a segment takes the weight of the water that half of it would displace if it were
// level.
void add_lift_of_rod(const Topology& topology, const WorldSettings& settings, const Object& rod,
                     std::span<const Vec3> position, std::span<Vec3> force) {
  const double radius = rod.thickness / 2;
  for (const Index index : rod.links) {
    const Link& link = topology.links[index];
    for (const Index end : {link.a, link.b}) {
      const double depth = std::clamp((topology.pool->level - position[end].y) / radius, -1.0, 1.0);
      const double half_chord = std::sqrt(1 - depth * depth);
      const double area =
          radius * radius * (portable::atan2(half_chord, -depth) + depth * half_chord);
      force[end].y += specific_weight(*topology.pool, settings) * area * link.rest_length() / 2;
    }
  }
}

}  // namespace

bool is_watertight(const Topology& topology, const Object& object) {
  if (object.is(Matter::rod)) return true;
  if (object.planar) return false;
  if (object.chamber != no_index) return topology.chambers[object.chamber].hole_area == 0;
  return has_closed_surface(object);
}

// A corner takes -n·∫p·w dA, with w its barycentric weight. Both are linear, so over a triangle of
// area A that integral is A·(Σ pⱼ·wⱼ + Σ pⱼ·Σ wⱼ)/12. What holds no gas has the pressure at its top
// inside it too, and so is not crushed as it sinks.
void add_hydrostatic_forces(const Topology& topology, const WorldSettings& settings,
                            const Object& object, std::span<const Vec3> position,
                            std::span<Vec3> force) {
  if (object.is(Matter::rod)) {
    add_lift_of_rod(topology, settings, object, position, force);
    return;
  }
  double level = topology.pool->level;
  double weight = specific_weight(*topology.pool, settings);
  if (object.chamber == no_index) {
    const auto height = [&](Index i) { return position[i].y; };
    level = std::min(level, height(std::ranges::max(object.particles, {}, height)));
    if (enclosed_volume(topology, object, position) < 0) weight = -weight;  // it faces inward
  }
  for (const Index index : object.triangles) {
    const Triangle& triangle = topology.triangles[index];
    const Mat3 corners(position[triangle[0]], position[triangle[1]], position[triangle[2]]);
    const Vec3 depths = level - Vec3(corners[0].y, corners[1].y, corners[2].y);
    for_each_submerged_part(depths, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
      const Mat3 weights(a, b, c);
      const Vec3 own = depths * weights;
      const Vec3 shares = (weights * own + (a + b + c) * (own.x + own.y + own.z)) *
                          (weight * determinant(weights) / 24);
      const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
      for (int i = 0; i < 3; ++i) force[triangle[i]] -= shares[i] * normal;
    });
  }
}

void read_flooded(const State& state, const Body& body, const SubmergedVolume& shape,
                  Hollows::Flooded& flooded) {
  flooded.assign(shape.hollow_cells(), 0);
  for (const double cell : state.internal_of(body.object)) {
    if (cell >= 0 && cell < static_cast<double>(flooded.size()))
      flooded[static_cast<std::size_t>(cell)] = 1;
  }
}

void Buoyancy::begin_step(const Topology& topology, const State& state) {
  max_frequency_squared_ = 0;
  if (topology.pool && submerged_.size() != topology.bodies.size()) {
    submerged_.resize(topology.bodies.size());
    for (Index i = 0; i < topology.bodies.size(); ++i) {
      if (!topology.bodies[i].is_static)
        bodies_.push_back({.index = i, .shape = SubmergedVolume(topology.bodies[i].shape)});
    }
  }
  for (auto& [index, shape, flooded] : bodies_)
    read_flooded(state, topology.bodies[index], shape, flooded);
}

void Buoyancy::end_step(const Topology& topology, State& state) const {
  for (const auto& [index, shape, flooded] : bodies_) {
    if (shape.hollow_cells() == 0) continue;
    state.internal.resize(topology.objects.size());
    std::vector<double>& cells = state.internal[topology.bodies[index].object];
    cells.clear();
    for (Index i = 0; i < flooded.size(); ++i) {
      if (flooded[i] != 0) cells.push_back(i);
    }
  }
}

const SubmergedVolume* Buoyancy::shape_of(Index body) const {
  const auto found = std::ranges::lower_bound(bodies_, body, {}, &FloatingBody::index);
  return found != bodies_.end() && found->index == body ? &found->shape : nullptr;
}

// The water is a spring of ρ·g·A, and the area A is about the volume over the thickness.
void Buoyancy::apply(const BodySubstep& substep) {
  for (auto& [index, shape, flooded] : bodies_) {
    const BodyMassData& mass = substep.mass_data[index];
    if (mass.inverse_mass == 0) continue;
    BodyState& state = substep.bodies[index];
    const Pool& pool = *substep.topology.pool;
    const double depth = pool.level - state.position.y;
    const Displacement displaced = shape.at(state.orientation, depth, flooded);
    submerged_[index] = displaced.wetted;
    if (displaced.volume == 0) continue;
    const double weight = specific_weight(pool, substep.settings);
    const Vec3 impulse(0, weight * substep.h, 0);  // for each m³
    state.velocity += impulse * (displaced.volume * mass.inverse_mass);
    state.angular_velocity += mass.inverse_inertia * cross(displaced.moment, impulse);
    const double area = shape.whole() / inner_radius(substep.topology.bodies[index].shape);
    max_frequency_squared_ = std::max(max_frequency_squared_, weight * area * mass.inverse_mass);
  }
}

void Buoyancy::apply(const Substep& substep) {
  const Topology& topology = substep.topology;
  if (!topology.pool) return;
  force_.resize(substep.position.size());
  for (const Object& object : topology.objects) {
    if (!is_watertight(topology, object) ||
        substep.is_asleep(topology.particles[object.particles[0]].object))
      continue;
    add_hydrostatic_forces(topology, substep.settings, object, substep.position, force_);
    double max_depth = object.is(Matter::rod) ? object.thickness / 2 : 0;
    for (const Index i : object.particles)
      max_depth = std::max(max_depth, topology.pool->level - substep.position[i].y);
    for (const Index i : object.particles) {
      // The force over the depth is ρ·g times a particle's area, or less.
      if (max_depth > 0) {
        max_frequency_squared_ = std::max(max_frequency_squared_,
                                          length(force_[i]) / max_depth * substep.inverse_mass[i]);
      }
      substep.velocity[i] += force_[i] * (substep.h * substep.inverse_mass[i]);
    }
  }
  for (const Embedded& embedded : topology.embedded)
    embedded.point.apply_impulse(substep.h * force_[embedded.particle], substep);
  std::ranges::fill(force_, Vec3(0));
}

}  // namespace taut
