#include "physics/forces/particle_air.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "physics/forces/gas.hpp"
#include "physics/geometry/triangle_mesh.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/point_ref.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

constexpr std::size_t max_small_object_size = 128;  // particles
constexpr std::size_t drag_chunk_size = 2048;       // particles

bool is_in_pool(const Substep& substep, const Vec3& position) {
  return substep.topology.pool && position.y < substep.topology.pool->level;
}

}  // namespace

double drag_factor_of(const Topology& topology, const Object& object) {
  std::vector<Vec3> faces;
  Vec3 sum{0};
  double area = 0;
  Index low = no_index;  // of the corners
  Index high = 0;
  for (const Index id : object.triangles) {
    const auto [a, b, c] = topology.triangles[id];
    const Vec3& corner = topology.particles[a].rest_position;
    faces.push_back(cross(topology.particles[b].rest_position - corner,
                          topology.particles[c].rest_position - corner) /
                    2.0);
    sum += faces.back();
    area += length(faces.back());
    low = std::min({low, a, b, c});
    high = std::max({high, a, b, c});
  }
  // The faces of a closed surface cancel, which rules out a cloth without a look at its edges.
  if (!(length(sum) < 1e-3 * area)) return 1;
  CompressedAdjacency triangles_at;
  triangles_at.build(high + 1 - low, [&](const auto& add) {
    for (const Index id : object.triangles) {
      for (const Index corner : topology.triangles[id]) add(corner - low, id);
    }
  });
  const auto one_ring = [&](Index particle) { return triangles_at[particle - low]; };
  return closure_of(topology.triangles, object.triangles, one_ring).oriented
             ? closed_surface_drag_factor(faces)
             : 1;
}

template <typename Element>
void AerodynamicSurface::add_to_chunks(const Element& element, std::vector<Element> Chunk::* list) {
  for (std::size_t k = 0; k < element.size(); ++k) {
    const std::size_t chunk = element[k] / drag_chunk_size;
    const auto same = [&](Index local) { return local / drag_chunk_size == chunk; };
    if (std::none_of(element.begin(), element.begin() + k, same))
      (chunks_[chunk].*list).push_back(element);
  }
}

template <typename Visit>
void AerodynamicSurface::for_each_chunk(const Visit& visit) {
  parallel_each(chunks_.size(), 1, [&](std::size_t k) { visit(chunks_[k]); });
}

AerodynamicSurface::AerodynamicSurface(const Topology& topology, const Object& object,
                                       std::span<Index> local_index_of)
    : drag_(object.drag),
      thickness_(object.thickness),
      drag_factor_(drag_factor_of(topology, object)) {
  std::vector<Index> embedded;
  for (const Index i : object.particles)
    (local_index_of[i] == no_index ? particles_ : embedded).push_back(i);
  free_count_ = particles_.size();
  for (const Index i : embedded) {
    embedded_.push_back(topology.embedded[local_index_of[i]]);
    particles_.push_back(i);
  }
  for (Index local = 0; local < size(); ++local) local_index_of[particles_[local]] = local;

  std::vector<bool> covered(size());
  chunks_.resize((size() + drag_chunk_size - 1) / drag_chunk_size);
  for (std::size_t k = 0; k < chunks_.size(); ++k) {
    chunks_[k].begin = static_cast<Index>(k * drag_chunk_size);
    chunks_[k].end = static_cast<Index>(std::min((k + 1) * drag_chunk_size, size()));
  }
  for (const Index id : object.triangles) {
    Triangle corners = topology.triangles[id];
    for (Index& corner : corners) covered[corner = local_index_of[corner]] = true;
    add_to_chunks(corners, &Chunk::triangles);
  }
  for (std::size_t k = 0; k < embedded_.size(); ++k) {
    if (!covered[free_count_ + k]) continue;
    for (const Index parent : embedded_[k].point.particles) covered[local_index_of[parent]] = true;
  }
  // A link on a surface, or behind one, adds no drag.
  std::vector<bool> linked(size());
  for (const Index id : object.links) {
    const Link& link = topology.links[id];
    const Index a = local_index_of[link.a];
    const Index b = local_index_of[link.b];
    linked[a] = linked[b] = true;
    if (link.solid && !(covered[a] && covered[b])) add_to_chunks(std::array{a, b}, &Chunk::links);
  }
  for (Index local = 0; local < size(); ++local) {
    if (!covered[local] && !linked[local])
      chunks_[local / drag_chunk_size].lone_particles.push_back(local);
  }
  wind_.resize(size());
  flow_.resize(size());
  position_.resize(size());
  resistance_.resize(size());
  response_.resize(size());
}

void AerodynamicSurface::begin_step(const Substep& substep, const Wind& wind) {
  for_each_chunk([&](const Chunk& chunk) {
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      const Vec3& position = substep.position[particles_[i]];
      wind_[i] = is_in_pool(substep, position) ? Vec3(0) : wind.at(position);
    }
  });
  substeps_to_update_ = 0;
}

void AerodynamicSurface::apply(const Substep& substep) {
  if (--substeps_to_update_ <= 0) {
    for_each_chunk([&](const Chunk& chunk) { read_flow(substep, chunk); });
    for_each_chunk([&](const Chunk& chunk) {
      gather_resistances(substep, chunk);
      find_responses(substep, chunk);
    });
    if (size() > max_small_object_size)
      substeps_to_update_ = static_cast<int>(max_resistance_age / substep.h + 0.01);
  }
  for_each_chunk([&](const Chunk& chunk) {
    for (std::size_t i = chunk.begin; i < std::min<std::size_t>(chunk.end, free_count_); ++i) {
      Vec3& velocity = substep.velocity[particles_[i]];
      velocity += response_[i] * (wind_[i] - velocity);
    }
  });
  for (std::size_t i = free_count_; i < size(); ++i) {
    const PointRef& point = embedded_[i - free_count_].point;
    const double inverse_mass = point.inverse_effective_mass(substep.inverse_mass);
    if (inverse_mass == 0) continue;
    const Vec3 change = response_[i] * (wind_[i] - point.interpolate(substep.velocity));
    point.apply_impulse(change / inverse_mass, substep.inverse_mass, substep.velocity);
  }
}

void AerodynamicSurface::read_flow(const Substep& substep, const Chunk& chunk) {
  for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
    position_[i] = substep.position[particles_[i]];
    flow_[i] = wind_[i] - (i < free_count_
                               ? substep.velocity[particles_[i]]
                               : embedded_[i - free_count_].point.interpolate(substep.velocity));
    resistance_[i] = {};
  }
}

void AerodynamicSurface::gather_resistances(const Substep& substep, const Chunk& chunk) {
  const auto add = [&](Index local, const SymmetricMat3& resistance) {
    if (local >= chunk.begin && local < chunk.end)
      resistance_[local] = resistance_[local] + resistance;
  };
  const double in_air = substep.settings.air_density * drag_ / 2;
  const auto q_at = [&](Index local) {
    return is_in_pool(substep, position_[local]) ? substep.topology.pool->density * drag_ / 2
                                                 : in_air;
  };
  // With N = 2·A·n, and three times the mean u, a corner's third is q·|3u|·N·Nᵀ/(18·|N|). The
  // factor q comes last.
  for (const auto& [a, b, c] : chunk.triangles) {
    const Vec3 normal = cross(position_[b] - position_[a], position_[c] - position_[a]);
    if (length_squared(normal) < 1e-60) continue;
    const double ratio = length_squared(flow_[a] + flow_[b] + flow_[c]) / length_squared(normal);
    const SymmetricMat3 third =
        identity_plus_outer(0, drag_factor_ / 18 * std::sqrt(ratio), normal);
    for (const Index corner : {a, b, c}) add(corner, third);
  }
  for (const auto& [a, b] : chunk.links) {
    const Vec3 d = position_[b] - position_[a];
    if (length_squared(d) < 1e-30) continue;
    // |d × u| is l·|u⊥|, and I - d·dᵀ/l² takes the part across.
    const double c = thickness_ * length(cross(d, flow_[a] + flow_[b])) / 4;
    const SymmetricMat3 half = identity_plus_outer(c, -c / length_squared(d), d);
    add(a, half);
    add(b, half);
  }
  const double particle_area = std::numbers::pi * thickness_ * thickness_ / 4;
  for (const Index i : chunk.lone_particles)
    resistance_[i] = identity_plus_outer(particle_area * length(flow_[i]), 0, {});
  for (Index i = chunk.begin; i < chunk.end; ++i) resistance_[i] = q_at(i) * resistance_[i];
}

void AerodynamicSurface::find_responses(const Substep& substep, const Chunk& chunk) {
  for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
    const double inverse_mass =
        i < free_count_
            ? substep.inverse_mass[particles_[i]]
            : embedded_[i - free_count_].point.inverse_effective_mass(substep.inverse_mass);
    response_[i] = drag_response(resistance_[i], substep.h * inverse_mass);
  }
}

double AerodynamicSurface::max_drag_ratio(const Substep& substep) const {
  double largest = 0;
  for (std::size_t i = 0; i < free_count_; ++i) {
    const SymmetricMat3& c = resistance_[i];
    largest = std::max(largest, (c.xx + c.yy + c.zz) * substep.inverse_mass[particles_[i]]);
  }
  return largest * substep.h;
}

Vec3 AerodynamicSurface::force(const Substep& substep) const {
  Vec3 sum(0);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!substep.topology.particles[particles_[i]].pinned)
      sum += resistance_[i] * (wind_[i] - substep.velocity[particles_[i]]);
  }
  return sum;
}

void ParticleAir::report(const Substep& substep, std::vector<Vec3>& drag) const {
  drag.assign(has_drag_ ? substep.topology.objects.size() : 0, Vec3(0));
  for (std::size_t i = 0; has_drag_ && i < surfaces_.size(); ++i)
    drag[substep.topology.particles[surfaces_[i].first_particle()].object] =
        surfaces_[i].force(substep);
}

double ParticleAir::max_drag_ratio(const Substep& substep) const {
  double largest = 0;
  for (std::size_t i = 0; has_drag_ && i < surfaces_.size(); ++i)
    largest = std::max(largest, surfaces_[i].max_drag_ratio(substep));
  return largest;
}

void ParticleAir::build(const Substep& substep) {
  const Topology& topology = substep.topology;
  built_ = true;
  std::vector<Index> local_index_of;
  std::size_t particles = 0;
  for (const Object& object : topology.objects) {
    if (object.drag == 0 || object.particles.empty() ||
        substep.is_asleep(topology.particles[object.particles[0]].object))
      continue;
    if (surfaces_.empty()) {
      dragged_.resize(topology.particles.size());
      local_index_of.assign(topology.particles.size(), no_index);
      for (Index i = 0; i < topology.embedded.size(); ++i)
        local_index_of[topology.embedded[i].particle] = i;
    }
    surfaces_.emplace_back(topology, object, local_index_of);
    for (const Index i : object.particles) dragged_[i] = true;
    particles += object.particles.size();
  }
  constexpr std::size_t particles_per_task = 2048;
  surface_grain_ = 1 + surfaces_.size() * particles_per_task / (1 + particles);
}

void ParticleAir::begin_step(const Substep& substep, const State& state) {
  const Topology& topology = substep.topology;
  const double density = substep.settings.air_density;
  has_drag_ = false;
  buoyant_forces_.clear();
  if (density == 0 && !topology.pool) return;
  const ProfileScope timed(Phase::air);

  if (!built_) build(substep);
  has_drag_ = !surfaces_.empty();
  const Wind wind = Wind::during_step(substep.settings, state.clock);
  parallel_each(surfaces_.size(), surface_grain_,
                [&](std::size_t i) { surfaces_[i].begin_step(substep, wind); });

  for (const Chamber& chamber : topology.chambers) {
    // Through a hole the gas trades places with the air.
    if (chamber.relative_density == 1 || chamber.hole_area > 0) continue;
    add_buoyancy(substep, topology.objects[chamber.object],
                 density * (1 - chamber.relative_density));
  }
}

// Buoyancy as a hydrostatic pressure difference: with Δρ the air's density minus the gas's, a
// particle feels Δρ·g·(centre - x)·∇V. So the skin is pushed outward at the top and inward at the
// bottom, and the sum over it is Archimedes' Δρ·V·g.
void ParticleAir::add_buoyancy(const Substep& substep, const Object& object,
                               double density_difference) {
  gradient_.resize(substep.position.size());
  if (enclosed_volume(substep.topology, object, substep.position, gradient_) <= 0) return;
  const Vec3 centroid = centroid_of(substep.position, object.particles);
  for (const Index i : object.particles) {
    const double pressure =
        density_difference * dot(substep.settings.gravity, centroid - substep.position[i]);
    buoyant_forces_.push_back({.particle = i, .force = pressure * gradient_[i]});
  }
  clamp_to_sound_speed(substep, std::span(buoyant_forces_).last(object.particles.size()));
}

// Buoyancy stretches a slack skin and grows as it does, and there is no added mass to slow it, so
// it could diverge. But pressure cannot accelerate anything past the speed of sound.
void ParticleAir::clamp_to_sound_speed(const Substep& substep,
                                       std::span<BuoyantForce> buoyant_forces) {
  constexpr double sound_speed = 340;  // m/s
  double scale = 1;
  for (const auto& [i, force] : buoyant_forces) {
    const double speed_gain = substep.settings.timestep * substep.inverse_mass[i] * length(force);
    const double max_gain = std::max(sound_speed - length(substep.velocity[i]), 0.0);
    if (speed_gain * scale > max_gain) scale = max_gain / speed_gain;
  }
  for (BuoyantForce& buoyant_force : buoyant_forces) buoyant_force.force *= scale;
}

void ParticleAir::apply(const Substep& substep) {
  if (!has_drag_ && buoyant_forces_.empty()) return;
  const ProfileScope timed(Phase::air);
  if (has_drag_) {
    parallel_each(surfaces_.size(), surface_grain_,
                  [&](std::size_t i) { surfaces_[i].apply(substep); });
  }
  for (const auto& [particle, force] : buoyant_forces_) {
    substep.velocity[particle] += force * (substep.h * substep.inverse_mass[particle]);
  }
}

// F = Δv/h, on a copy of the particles, all of 1 kg and none pinned, with h so short that their
// motion does not change the force.
std::vector<Vec3> air_forces_on_particles(const World& world, const Object& object) {
  const Topology& topology = *world.topology;
  std::vector<Vec3> forces(object.particles.size(), Vec3(0));
  const bool buoyant =
      object.chamber != no_index && topology.chambers[object.chamber].relative_density != 1;
  if (object.drag == 0 && !buoyant) return forces;

  constexpr double tiny_step = 1e-7;  // s
  std::vector<Vec3> position = world.state.position;
  std::vector<Vec3> velocity = world.state.velocity;
  const std::vector<double> inverse_mass(position.size(), 1);
  const Substep substep{.settings = world.settings,
                        .topology = topology,
                        .position = position,
                        .velocity = velocity,
                        .inverse_mass = inverse_mass,
                        .mouse = world.state.mouse,
                        .h = tiny_step};
  ParticleAir air;
  air.begin_step(substep, world.state);
  air.apply(substep);
  for (std::size_t k = 0; k < forces.size(); ++k) {
    const Index i = object.particles[k];
    forces[k] = (velocity[i] - world.state.velocity[i]) / tiny_step;
  }
  return forces;
}

}  // namespace taut
