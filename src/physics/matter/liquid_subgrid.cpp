#include "physics/matter/liquid_subgrid.hpp"

#include "physics/geometry/mass_properties.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/model/subgrid.hpp"

#include <glm/matrix.hpp>

namespace taut {
namespace {

// Cd·A over V/r: for a sphere, with Cd = 0.47, and across a cylinder, with 1.1.
constexpr double ball_drag = 0.47 * 3 / 4;
constexpr double cylinder_drag = 1.1 * 2 / std::numbers::pi;

double quadratic_b_spline(double x) {
  const double outer = std::max(1.5 - std::abs(x), 0.0);
  return outer > 1 ? 0.75 - x * x : outer * outer / 2;
}

}  // namespace

LiquidSubgrid::LiquidSubgrid(const Topology& topology, double spacing) : spacing_(spacing) {
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (is_subgrid(topology.bodies[i], spacing)) add_body(topology.bodies[i], i);
  }
  for (const Object& object : topology.objects) {
    if (is_subgrid(object, spacing)) add_strand(topology, object);
  }
}

// In a row along its longest axis.
void LiquidSubgrid::add_body(const Body& body, Index index) {
  constexpr double max_samples = 1000;
  const Vec3 half = half_extents(body);
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return half[axis]; });
  const double longest = half[axes[2]];
  const double count =
      std::clamp(std::round(longest / std::max(half[axes[1]], spacing_ / 2)), 1.0, max_samples);
  const double volume = volume_of(body.shape) / count;
  for (int i = 0; i < count; ++i) {
    Vec3 place(0);
    place[axes[2]] = longest * ((2 * i + 1) / count - 1);
    samples_.push_back(
        {.point = {.body = index, .local_point = place},
         .volume = volume,
         .length = 2 * longest / count,
         .drag_area = (count > 1 ? cylinder_drag : ball_drag) * volume / half[axes[0]]});
  }
}

// A particle stands for half of each of its links, or for a ball if it has none.
void LiquidSubgrid::add_strand(const Topology& topology, const Object& strand) {
  const double radius = strand.thickness / 2;
  std::vector<double> lengths(topology.particles.size());
  for (const Index index : strand.links) {
    const Link& link = topology.links[index];
    if (!link.solid || link.max_length == infinity) continue;
    for (const Index end : {link.a, link.b}) lengths[end] += link.rest_length() / 2;
  }
  for (const Index i : strand.particles) {
    const bool is_ball = lengths[i] == 0;
    const double section = std::numbers::pi * radius * (is_ball ? 4 * radius / 3 : lengths[i]);
    samples_.push_back({.point = {{i}},
                        .volume = section * radius,
                        .length = is_ball ? 2 * radius : lengths[i],
                        .drag_area = section * (is_ball ? ball_drag : cylinder_drag)});
  }
}

double LiquidSubgrid::find_neighbours(const Substep& substep, const LiquidGrid& grid,
                                      const LiquidWalls& walls, const Vec3& position) {
  constexpr double noise = 0.1;  // of the sum, among particles in disorder
  const Aabb box{position - 2 * spacing_, position + 2 * spacing_};
  if (!overlap(box, grid.bounds())) return 0;
  grid.query(box, slots_);
  neighbours_.clear();
  double sum = 0;
  double with_images = 0;
  for (const Index slot : slots_) {
    const Index particle = grid.particle_in(slot);
    const Vec3 offset = (substep.position[particle] - position) / spacing_;
    const double weight =
        quadratic_b_spline(offset.x) * quadratic_b_spline(offset.y) * quadratic_b_spline(offset.z);
    if (!(weight > 0)) continue;
    neighbours_.push_back({particle, weight});
    sum += weight;
    with_images += weight * (1 + walls.images_of(slot));
  }
  for (Neighbour& each : neighbours_) each.weight /= sum;
  return std::clamp((with_images - noise) / (1 - 2 * noise), 0.0, 1.0);
}

void LiquidSubgrid::apply(const Substep& substep, const LiquidGrid& grid,
                          const LiquidWalls& walls) {
  for (Sample& sample : samples_) {
    sample.liquid = no_index;
    sample.position = sample.point.offset_from(Vec3(0), substep);
    const double wet = find_neighbours(substep, grid, walls, sample.position);
    if (wet > 0) apply(substep, wet, sample);
  }
}

// The drag is implicit.
void LiquidSubgrid::apply(const Substep& substep, double wet, Sample& sample) const {
  double density = 0;
  double viscosity = 0;
  double inverse_mass = 0;
  Vec3 flow(0);
  for (const auto& [particle, weight] : neighbours_) {
    const Liquid& liquid = *substep.topology.owner_of(particle).as<Liquid>();
    density += weight * liquid.density;
    viscosity += weight * liquid.viscosity;
    inverse_mass += weight * weight * substep.inverse_mass[particle];
    flow += weight * substep.velocity[particle];
  }
  sample.liquid = substep.topology.particles[neighbours_[0].particle].object;
  sample.lift = -wet * density * sample.volume * substep.settings.gravity;
  sample.point.apply_impulse(substep.h * sample.lift, substep);

  const Vec3 slip = sample.point.velocity(substep) - flow;
  const double damping = wet * (3 * std::numbers::pi * viscosity * sample.length +
                                density * sample.drag_area * length(slip) / 2);
  const Mat3 response = sample.point.inverse_mass(substep) + Mat3(inverse_mass);
  sample.drag = inverse(Mat3(1) + response * (substep.h * damping)) * (-damping * slip);
  sample.point.apply_impulse(substep.h * sample.drag, substep);
  for (const auto& [particle, weight] : neighbours_)
    substep.velocity[particle] -=
        sample.drag * (substep.h * weight * substep.inverse_mass[particle]);
}

void LiquidSubgrid::report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const {
  for (const Sample& sample : samples_) {
    if (sample.liquid == no_index) continue;
    if (sample.point.body != no_index) {
      loads.push_back({.object = sample.liquid,
                       .other = sample.point.body,
                       .point = sample.position,
                       .normal_force = -sample.lift,
                       .friction = -sample.drag});
    } else {
      loads.push_back({.object = substep.topology.object_of(sample.point),
                       .particle = sample.point.particles[0],
                       .other_object = sample.liquid,
                       .point = sample.position,
                       .normal_force = sample.lift,
                       .friction = sample.drag});
    }
  }
}

}  // namespace taut
