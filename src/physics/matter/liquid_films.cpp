#include "physics/matter/liquid_films.hpp"

#include "physics/geometry/submerged_volume.hpp"
#include "physics/model/subgrid.hpp"

#include <map>

namespace taut {
namespace {

// In spacings. A gap up to the first width is all film, and one past the second is all particles.
constexpr double film_width = 3;
constexpr double resolved_width = 4.5;

double film_share(double width) {
  return 1 - glm::smoothstep(film_width, resolved_width, width);
}

// Calls visit(centre, area vector) for pieces of a triangle that have no side longer than `size`,
// by longest-edge bisection.
template <typename Visit>
void for_each_piece(const std::array<Vec3, 3>& corners, double size, const Visit& visit) {
  const auto side = [&](int i) { return length_squared(corners[i] - corners[(i + 1) % 3]); };
  const int first = std::ranges::max({0, 1, 2}, {}, side);
  const Vec3& a = corners[first];
  const Vec3& b = corners[(first + 1) % 3];
  const Vec3& c = corners[(first + 2) % 3];
  if (side(first) > size * size) {
    for_each_piece({a, (a + b) / 2.0, c}, size, visit);
    for_each_piece({(a + b) / 2.0, b, c}, size, visit);
  } else {
    visit((a + b + c) / 3.0, cross(b - a, c - a) / 2.0);
  }
}

}  // namespace

// Along the gap the particles' forces are left as they are. To cancel them there, which is never
// exact, would keep a ball rolling.
void LiquidFilms::Wrench::add(const Place& place, double inward) {
  force -= place.across * (dot(place.normal, place.across) * inward);
  moment -= cross(place.arm, place.normal) * inward;
  size += inward;
}

LiquidFilms::LiquidFilms(const Topology& topology, const Boundaries& boundaries, double spacing)
    : boundaries_(boundaries), spacing_(spacing), facets_(topology.bodies.size()) {
  for (Index i = 0; i < topology.bodies.size(); ++i) {
    if (!is_subgrid(topology.bodies[i], spacing)) resolved_.push_back(i);
  }
}

// The pieces of a part that lie in one cell of a grid, and face along one axis, make one facet.
std::vector<LiquidFilms::Facet> LiquidFilms::facets_of(const Shape& shape, double spacing) {
  constexpr double max_cells = 16;  // in the body's radius
  const double size = std::max(spacing, bounding_radius(shape) / max_cells);
  const PosedShape whole(shape, {});
  std::vector<Facet> facets;
  for_each_part(shape, {}, [&](const Shape& convex, const Pose& pose, double /*mass*/) {
    std::map<std::array<int, 4>, Facet> sums;
    for (const std::array<Vec3, 3>& face : faces_of(convex)) {
      for_each_piece(face, 1.5 * size, [&](const Vec3& centre, const Vec3& vector) {
        const double area = length(vector);
        if (!(area > 0)) return;
        const int axis =
            std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(vector[i]); });
        const glm::ivec3 cell(floor((centre + vector * (1e-6 * size / area)) / size));
        Facet& sum = sums[{cell.x, cell.y, cell.z, vector[axis] > 0 ? axis : axis + 3}];
        sum = {sum.point + area * centre, sum.normal + vector, sum.area + area};
      });
    }
    for (const auto& [cell, sum] : sums) {
      Facet facet{pose.position + pose.orientation * (sum.point / sum.area),
                  pose.orientation * normalize(sum.normal), length(sum.normal)};
      const Vec3 outside = facet.point + facet.normal * (size / 4);
      const auto [normal, distance] = whole.signed_distance(outside);
      if (distance < 0) continue;  // in another part
      // On a round shape it takes the true normal, or its pressure would turn a ball.
      if (dot(normal, facet.normal) > 0.9)
        facet = {outside - normal * distance, normal, facet.area};
      facets.push_back(facet);
    }
  });
  return facets;
}

void LiquidFilms::begin_substep(const Substep& substep) {
  motions_.resize(facets_.size());
  for (const Index body : resolved_) {
    const BodyState& state = substep.bodies->bodies[body];
    motions_[body] = {state.velocity, state.angular_velocity};
  }
}

void LiquidFilms::find(const Substep& substep, const LiquidGrid& grid,
                       const ReadingIn& reading_in) {
  films_.clear();
  wet_facets_.clear();
  particles_.clear();
  samples_.clear();
  boxes_.resize(facets_.size());
  for (const Index body : resolved_)
    boxes_[body] =
        aabb_of(substep.topology.bodies[body].shape, substep.bodies->bodies[body].pose());
  for (const Index body : resolved_) {
    const Body& given = substep.topology.bodies[body];
    if (given.is_static) continue;
    grid.query({boxes_[body].low - spacing_, boxes_[body].high + spacing_}, near_slots_);
    const auto first = static_cast<Index>(films_.size());
    if (!near_slots_.empty()) add_films(substep, body);
    if (films_.size() == first) continue;
    if (facets_[body].empty()) facets_[body] = facets_of(given.shape, spacing_);
    cover_facets(substep, body, first);
    const std::size_t count = facets_[body].size();
    for (Index i = first; i < films_.size(); ++i) {
      if (films_[i].area == 0) continue;
      fit_pressure(substep, grid, reading_in, std::span(gaps_).subspan((i - first) * count, count),
                   films_[i]);
    }
    cover_particles(substep, grid, body, first);
  }
}

// One for each surface that may be near enough.
void LiquidFilms::add_films(const Substep& substep, Index body) {
  const Shape& shape = substep.topology.bodies[body].shape;
  const BodyState& state = substep.bodies->bodies[body];
  const double reach = resolved_width * spacing_;
  boundaries_.for_each_boundary(state.position, [&](Index boundary, const Plane& plane) {
    if (dot(state.position - plane.point, plane.normal) < bounding_radius(shape) + reach)
      films_.push_back({.body = body, .boundary = boundary});
  });
  const Aabb box{boxes_[body].low - reach, boxes_[body].high + reach};
  for (const Index other : resolved_) {
    if (other == body || !overlap(box, boxes_[other])) continue;
    films_.push_back({.body = body,
                      .other_body = other,
                      .other_shape = {substep.topology.bodies[other].shape,
                                      substep.bodies->bodies[other].pose()}});
  }
}

SignedDistance LiquidFilms::distance_across(const Film& film, const Vec3& point) const {
  if (film.boundary == no_index)
    return distance_within(film.other_shape, point, resolved_width * spacing_);
  const Plane plane = boundaries_.plane_at(film.boundary, point);
  return {plane.normal, dot(point - plane.point, plane.normal)};
}

// There is none where the body itself is in the way, as a boat's bottom is for its inside.
LiquidFilms::Gap LiquidFilms::gap_at(const Substep& substep, const Film& film, const Vec3& point,
                                     const Vec3& normal) const {
  const SignedDistance other = distance_across(film, point);
  if (!(other.distance < resolved_width * spacing_)) return {};
  const Vec3 lift = normal * (spacing_ / 4);
  const std::optional<RayHit> hit =
      cast_ray(point + lift, -other.normal, substep.topology.bodies[film.body].shape,
               substep.bodies->bodies[film.body].pose());
  if (hit && hit->distance < other.distance + dot(lift, other.normal)) return {};
  const double facing = -dot(normal, other.normal);
  return {other, facing > 0 ? (std::max(other.distance, 0.0) / spacing_ + 0.5) / facing : infinity};
}

// A facet belongs to the film in which its gap is narrowest.
void LiquidFilms::cover_facets(const Substep& substep, Index body, Index first_film) {
  const BodyState& state = substep.bodies->bodies[body];
  const std::size_t count = facets_[body].size();
  gaps_.resize((films_.size() - first_film) * count);
  narrowest_.assign(count, infinity);
  for (Index k = 0; k < count; ++k) {
    const Facet& facet = facets_[body][k];
    const Vec3 point = state.position + state.orientation * facet.point;
    const Vec3 normal = state.orientation * facet.normal;
    Index film = no_index;
    for (Index i = first_film; i < films_.size(); ++i) {
      const Gap& gap = gaps_[(i - first_film) * count + k] =
          gap_at(substep, films_[i], point, normal);
      if (gap.width >= narrowest_[k]) continue;
      narrowest_[k] = gap.width;
      film = i;
    }
    const double share = film_share(narrowest_[k]);
    if (share == 0) continue;
    wet_facets_.push_back({{film, share, facet.point, state.orientation * facet.point, normal,
                            gaps_[(film - first_film) * count + k].other.normal},
                           facet.area});
    films_[film].area += share * facet.area;
  }
}

// The rim is the facets that are near the film's other side, but are not in the film, and have room
// for a particle. Each samples the particles in front of it.
void LiquidFilms::fit_pressure(const Substep& substep, const LiquidGrid& grid,
                               const ReadingIn& reading_in, std::span<const Gap> gaps, Film& film) {
  const BodyState& state = substep.bodies->bodies[film.body];
  const Vec3& gravity = substep.settings.gravity;
  const double radius = 1.5 * spacing_;
  film.origin = state.position;
  rim_.clear();
  double total = 0;
  for (std::size_t k = 0; k < gaps.size(); ++k) {
    const Facet& facet = facets_[film.body][k];
    const SignedDistance& other = gaps[k].other;
    const double area = facet.area * film_share(other.distance / spacing_) *
                        (1 - film_share(gaps[k].width)) * glm::smoothstep(1.5, 2.0, narrowest_[k]);
    if (area == 0) continue;
    const Vec3 point = state.position + state.orientation * facet.point;
    const Vec3 normal = state.orientation * facet.normal;
    const Vec3 centre = point + normal * spacing_;
    grid.query({centre - radius, centre + radius}, slots_);
    double sum = 0;
    for (const Index slot : slots_) {
      const Index i = grid.particle_in(slot);
      const Vec3& position = substep.position[i];
      const double inside = 1 - length_squared(position - centre) / (radius * radius);
      if (inside <= 0 || dot(position - point, normal) < 0 ||
          dot(position - point, other.normal) < -other.distance)
        continue;
      sum += inside * inside;
      const auto [pressure, wall_fill] = reading_in(slot);
      // The pressure beside a wall reads low.
      const double weight =
          area * inside * inside * std::max(1 - wall_fill / Liquid::contact_share, 0.01);
      const double density = substep.topology.owner_of(i).as<Liquid>()->density;
      film.pressure += weight * (pressure - density * dot(gravity, position - film.origin));
      film.density += weight * density;
      film.liquid = substep.topology.particles[i].object;
      total += weight;
    }
    rim_.push_back({point, area, glm::smoothstep(0.0, 1.0, sum)});
  }
  if (total == 0) return;
  film.pressure /= total;
  film.density /= total;

  // What is above the level is rightly dry, and does not count.
  double wet = 0;
  double all = 0;
  for (const RimPoint& each : rim_) {
    const double depth = film.pressure + film.density * dot(gravity, each.point - film.origin);
    wet += each.area * std::max(depth, 0.0) * each.wet;
    all += each.area * std::max(depth, 0.0);
  }
  if (all == 0) return;
  // Its forces are explicit, so a very light body gets less of them, as it does of a wall's share.
  const double mass = substep.topology.bodies[film.body].mass / film.area;  // kg/m²
  film.wet =
      wet / all * std::min(mass / (Liquid::stable_mass_ratio * film.density * spacing_), 1.0);
  film.damping =
      std::min(3 * film.density * std::sqrt(length(gravity) * spacing_), mass / (4 * substep.h));
}

// Those that may touch the body within the step.
void LiquidFilms::cover_particles(const Substep& substep, const LiquidGrid& grid, Index body,
                                  Index first_film) {
  const auto own = std::span(films_).subspan(first_film);
  if (std::ranges::max(own, {}, &Film::wet).wet == 0) return;
  const BodyState& state = substep.bodies->bodies[body];
  const PosedShape shape(substep.topology.bodies[body].shape, state.pose());
  const Quat to_local = conjugate(state.orientation);
  for (const Index slot : near_slots_) {
    const Vec3& position = substep.position[grid.particle_in(slot)];
    const auto [normal, distance] = shape.signed_distance(position);
    if (distance > 1.25 * spacing_) continue;
    const Vec3 foot = position - normal * distance;
    Index film = no_index;
    double narrowest = resolved_width;
    for (Index i = first_film; i < films_.size(); ++i) {
      const double width =
          films_[i].wet > 0 ? gap_at(substep, films_[i], foot, normal).width : infinity;
      if (width >= narrowest) continue;
      narrowest = width;
      film = i;
    }
    if (film == no_index) continue;
    const SignedDistance other = distance_across(films_[film], position);
    const Vec3 arm = foot - state.position;
    particles_.push_back({{film, film_share(narrowest), to_local * arm, arm, normal, other.normal},
                          other.distance / spacing_});
    samples_.push_back({.particle = grid.particle_in(slot)});
  }
}

void LiquidFilms::add_pressures(const Substep& substep) {
  const std::span<const BodyState> bodies = substep.bodies->bodies;
  const auto velocity_at = [&](Index body, const Vec3& point) {
    return motions_[body].velocity +
           cross(motions_[body].angular_velocity, point - bodies[body].position);
  };
  for (const auto& [place, area] : wet_facets_) {
    Film& film = films_[place.film];
    if (film.wet == 0) continue;
    const BodyState& state = bodies[film.body];
    const Vec3& normal = place.normal;
    const Vec3 start = film.origin + place.arm;
    const Vec3 point =
        start +
        normal * dot(state.position + state.orientation * place.local_point - start, normal);
    const double pressure =
        film.pressure + film.density * dot(substep.settings.gravity, point - film.origin);
    if (pressure <= 0) continue;
    Vec3 closing = velocity_at(film.body, state.position + place.arm);
    if (film.other_body != no_index) closing -= velocity_at(film.other_body, point);
    film.push.add(place, place.weight * film.wet * area *
                             std::max(pressure + film.damping * dot(closing, normal), 0.0));
  }
}

// A particle at rest passes on the force f that pushes it against the body, as the load -f·n. If it
// is wedged against the other side too, whose normal is m, the load N solves f + N·n + M·m = 0.
void LiquidFilms::add_loads(const Substep& substep) {
  constexpr double regularisation = 0.03;  // for sides that are parallel
  for (std::size_t k = 0; k < particles_.size(); ++k) {
    const auto& [place, clearance] = particles_[k];
    const auto& [i, position, velocity_change] = samples_[k];
    Film& film = films_[place.film];
    const BodyState& state = substep.bodies->bodies[film.body];
    const Vec3& normal = place.normal;
    const Vec3 foot = state.position + state.orientation * place.local_point;
    const double height = dot(position - foot, normal) / spacing_;
    const double near = 1 - glm::smoothstep(0.8, 1.0, height);
    if (near == 0) continue;
    const Vec3 force = substep.topology.particles[i].mass *
                       (velocity_change / substep.h + substep.settings.gravity);
    const double cosine = -dot(normal, place.across);
    const double load = -dot(force, normal);
    const double far_load =
        (cosine * load - dot(force, place.across)) / (1 + regularisation - cosine * cosine);
    const double wedged = 1 - glm::smoothstep(1.0, 1.1, height + clearance);
    film.load.add(place, place.weight * film.wet * near *
                             std::max(load + wedged * cosine * std::max(far_load, 0.0), 0.0));
  }
}

// No more is cancelled than layering can explain, so the error in the energy is bounded, and a body
// still pays for the liquid that it squeezes out.
void LiquidFilms::apply(const Substep& substep) {
  constexpr double max_load_ratio = 2;
  for (Film& film : films_) film.push = film.load = {};
  add_pressures(substep);
  add_loads(substep);
  for (Film& film : films_) {
    const double cancelled =
        film.load.size > 0 ? std::min(max_load_ratio * film.push.size / film.load.size, 1.0) : 0;
    film.net = {film.push.force - cancelled * film.load.force,
                film.push.moment - cancelled * film.load.moment};
    const BodyMassData& mass = substep.bodies->mass_data[film.body];
    BodyState& state = substep.bodies->bodies[film.body];
    state.velocity += film.net.force * (substep.h * mass.inverse_mass);
    state.angular_velocity += mass.inverse_inertia * (substep.h * film.net.moment);
  }
}

void LiquidFilms::report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const {
  for (const Film& film : films_) {
    if (film.net.force == Vec3(0)) continue;
    const Vec3 arm = cross(film.net.force, film.net.moment) / length_squared(film.net.force);
    loads.push_back({.object = film.liquid,
                     .other = film.body,
                     .point = substep.bodies->bodies[film.body].position + arm,
                     .normal_force = -film.net.force});
  }
}

}  // namespace taut
