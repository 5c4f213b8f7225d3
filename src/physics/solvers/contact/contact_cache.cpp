#include "physics/solvers/contact/contact_cache.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "physics/solvers/contact/contact_law.hpp"

namespace taut {
namespace {

double impact_speed_for(const BodySubstep& substep, const ContactMaterial& material,
                        double thickness) {
  const double settling = settling_speed(substep.h, length(substep.settings.gravity));
  return material.restitution > 0 ? settling
                                  : std::max(settling, tolerances.min_inelastic_impact_speed *
                                                           std::sqrt(length_scale(thickness)));
}

// A contact that bears n times the weight of its lighter body yields as a spring does, at a speed
// that grows as √n.
double sticking_speed_for(const BodySubstep& substep, const ContactKey& key,
                          const ContactMaterial& material, double thickness,
                          const CachedContact* previous) {
  // m/s. Under more load than gives this, a contact is solved directly.
  constexpr double max_speed = 0.2;
  const double excess = material.static_friction - material.friction;
  if (excess == 0) return 0;
  const double gravity = std::max(length(substep.settings.gravity), standard_gravity);
  const double inverse_mass = std::max(substep.mass_data[key.a].inverse_mass,
                                       key.b_dynamic ? substep.mass_data[key.b].inverse_mass : 0);
  double weights = 0;
  for (Index i = 0; previous != nullptr && i < previous->count; ++i)
    weights += previous->points[i].normal_force * inverse_mass / gravity;
  const double unloaded = tolerances.sticking_speed * std::sqrt(length_scale(thickness)) +
                          residual_slip(excess, substep.h, substep.settings.gravity);
  return std::min(unloaded * (3 * std::sqrt(std::max(weights, 1.0)) - 2), max_speed);
}

// Matches by feature id, or else takes the nearest point, so that the total load is kept.
Index match_point(const CachedContact::Point& old, const ContactId& id) {
  if (id.count == 1) return 0;
  for (Index i = 0; i < id.count; ++i) {
    if (id.features[i] == old.feature) return i;
  }
  Index match = 0;
  double best = infinity;
  for (Index i = 0; i < id.count; ++i) {
    const double distance_squared = length_squared(vec_of(id.anchors[i]) - old.anchor);
    if (distance_squared >= best) continue;
    best = distance_squared;
    match = i;
  }
  return match;
}

// How the load on four points is distributed, in a's own axes. The first two span the patch.
struct PatchLoad {
  explicit PatchLoad(const std::array<CachedContact::Point, 4>& points)
      : radius_squared(length_squared(points[1].anchor - points[0].anchor) / 4) {
    const Vec3 middle = (points[0].anchor + points[1].anchor) / 2.0;
    for (const CachedContact::Point& point : points) {
      force += point.normal_force;
      moment += point.normal_force * (point.anchor - middle);
    }
  }

  // Whether a moment is that of the whole force at more than this fraction of the radius.
  [[nodiscard]] bool exceeds(const Vec3& some_moment, double fraction) const {
    return length_squared(some_moment) > fraction * fraction * force * force * radius_squared;
  }

  double force = 0;
  Vec3 moment{0};  // Σ force·arm, about the middle
  double radius_squared;
};

// Where four points have been replaced by others, matching moves the centre of pressure. The least
// change of the forces that puts it back is Δf = r·(Σ r·rᵀ)⁻¹·ΔM, for the arms r and the moment M.
void keep_centre_of_pressure(const CachedContact& previous, const Vec3& normal,
                             std::array<CachedContact::Point, 4>& points) {
  const PatchLoad load(points);
  const Vec3 lost = PatchLoad(previous.points).moment - load.moment;
  if (!load.exceeds(lost, 1e-3)) return;
  Mat3 spread = outerProduct(load.radius_squared * normal, normal);
  const Vec3 centroid =
      (points[0].anchor + points[1].anchor + points[2].anchor + points[3].anchor) / 4.0;
  for (const CachedContact::Point& point : points)
    spread += outerProduct(point.anchor - centroid, point.anchor - centroid);
  const Vec3 gradient = inverse(spread) * lost;
  double force = 0;
  for (CachedContact::Point& point : points) {
    point.normal_force = std::max(point.normal_force + dot(point.anchor - centroid, gradient), 0.0);
    force += point.normal_force;
  }
  for (CachedContact::Point& point : points) point.normal_force *= load.force / force;
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): the rows that a new contact lacks are never read.
NewContact::NewContact(const NarrowPhase& narrow_phase, const ContactKey& key,
                       const Manifold& manifold, const ContactMaterial& material,
                       const CachedContact* previous)
    : id{.part = manifold.part, .count = manifold.count} {
  const BodySubstep& substep = narrow_phase.substep;
  const double thickness = narrow_phase.thickness();
  const Vec3& normal = manifold.normal;
  rows.needs_prepare = 1;
  rows.friction_coefficient = static_cast<float>(material.friction);
  rows.static_friction = static_cast<float>(material.static_friction);
  rows.sticking_speed =
      static_cast<float>(sticking_speed_for(substep, key, material, thickness, previous));
  rows.rolling_arm =
      static_cast<float>(material.rolling_resistance > 0
                             ? material.rolling_resistance * narrow_phase.rolling_radius(manifold)
                             : 0);
  rows.has_siblings = 0;
  rows.impact = {0, 0, 0};
  rows.restitution = static_cast<float>(material.restitution);
  rows.impact_speed = static_cast<float>(impact_speed_for(substep, material, thickness));
  rows.thickness = static_cast<float>(thickness);
  rows.normal = triple_of<float>(normal);

  const std::span<const Manifold::Point> found = manifold.contacts();
  const Manifold::Point& nearest = manifold.nearest();
  const BodyState& a = substep.bodies[key.a];
  rows.arm_a = triple_of<float>(nearest.position - a.position);
  rows.arm_b = rows.friction = rows.rolling = {};
  rows.twist = 0;
  if (key.moving_b() != no_index) {
    rows.arm_b = triple_of<float>(nearest.position - nearest.separation * normal -
                                  substep.bodies[key.b].position);
  }
  for (Index i = 0; i < manifold.count; ++i) {
    rows.points[i].r_cross_n =
        triple_of<float>(cross(found[i].position - nearest.position, normal));
    rows.points[i].separation = static_cast<float>(found[i].separation);
    rows.points[i].normal_impulse = 0;
    id.features[i] = found[i].feature;
    id.anchors[i] = triple_of<float>(conjugate(a.orientation) * (found[i].position - a.position));
  }

  if (previous == nullptr) return;
  std::array<CachedContact::Point, 4> matched;
  for (const CachedContact::Point& old : std::span(previous->points).first(previous->count))
    matched[match_point(old, id)].normal_force += old.normal_force;
  const auto has_moved = [&](Index i) {
    return length_squared(vec_of(id.anchors[i]) - previous->points[i].anchor) >
           1e-6 * thickness * thickness;
  };
  if (manifold.count == 4 && previous->count == 4 &&
      (has_moved(0) || has_moved(2) || has_moved(3))) {
    for (Index i = 0; i < 4; ++i) matched[i].anchor = vec_of(id.anchors[i]);
    keep_centre_of_pressure(*previous, conjugate(a.orientation) * normal, matched);
  }
  for (Index i = 0; i < manifold.count; ++i)
    rows.points[i].normal_impulse = static_cast<float>(substep.h * matched[i].normal_force);
  rows.friction =
      triple_of<float>(substep.h * (previous->friction - dot(previous->friction, normal) * normal));
  rows.twist = static_cast<float>(substep.h * previous->twist);
  if (rows.rolling_arm > 0) {
    rows.rolling =
        triple_of<float>(substep.h * (previous->rolling - dot(previous->rolling, normal) * normal));
  }
}

void cache_forces(const ContactBatches& batches, const ContactId& id, double h,
                  CachedContact& cached) {
  using Rows = ContactRows<float>;
  const double inverse_h = 1 / h;
  // Adding zero turns -0 into 0: the sign of a zero may depend on what shared its batch.
  const auto force = [&](const auto& impulse) { return impulse * inverse_h + 0.0; };
  const ContactBatches::View contact = batches.view(id.slot);
  cached.part = id.part;
  cached.count = id.count;
  cached.friction = force(contact.vector_at(offsetof(Rows, friction)));
  cached.normal = contact.vector_at(offsetof(Rows, normal)) + 0.0;
  cached.twist = force(contact.at(offsetof(Rows, twist)));
  cached.rolling = contact.at(offsetof(Rows, rolling_arm)) > 0
                       ? force(contact.vector_at(offsetof(Rows, rolling)))
                       : Vec3(0);
  for (Index i = 0; i < id.count; ++i) {
    const std::size_t point = offsetof(Rows, points) + i * sizeof(Rows::Point);
    cached.points[i] = {
        .feature = id.features[i],
        .normal_force = force(contact.at(point + offsetof(Rows::Point, normal_impulse))),
        .anchor = vec_of(id.anchors[i])};
  }
  for (Index i = id.count; i < 4; ++i) cached.points[i] = {};
}

Vec3 load_bias_of(std::span<const CachedContact> previous, const BodyState& a,
                  const Vec3& gravity) {
  if (previous.empty()) return gravity == Vec3(0) ? gravity : load_bias_tilt * normalize(gravity);
  if (previous[0].count < 4) return Vec3(0);
  const PatchLoad load(previous[0].points);
  if (!load.exceeds(load.moment, min_biased_load)) return Vec3(0);
  return a.orientation * load.moment *
         (load_bias_tilt / (load.force * std::sqrt(load.radius_squared)));
}

}  // namespace taut
