#include "physics/constraints/hexahedron_volume.hpp"

#include <algorithm>
#include <bit>

#include "physics/math/elementary.hpp"

namespace taut {
namespace {

constexpr double min_volume_fraction = 0.1;  // of its rest volume that a corner keeps

// The far ends of a corner's three edges, in right-handed order.
std::array<Index, 3> corner_neighbours(const Hexahedron& hexahedron, Index corner) {
  std::array ends = {hexahedron.particles[corner ^ 1U], hexahedron.particles[corner ^ 2U],
                     hexahedron.particles[corner ^ 4U]};
  if (std::popcount(corner) % 2 == 1) std::swap(ends[0], ends[1]);  // each step across is a mirror
  return ends;
}

// Projects the inequality constraint V ≥ min_volume (Müller et al. 2007), where V = e₀·(e₁ × e₂) is
// the signed volume that a corner's three edges span. The gradient of V at the far end of each edge
// is the cross product of the other two.
void project_corner_volume(const Substep& substep, Index corner, const std::array<Index, 3>& ends,
                           double min_volume) {
  std::array<Vec3, 3> edges{};
  for (std::size_t i = 0; i < 3; ++i) edges[i] = substep.predicted_offset(corner, ends[i]);
  const std::array gradient = {cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                               cross(edges[0], edges[1])};
  const double violation = min_volume - dot(edges[0], gradient[0]);
  if (violation <= 0) return;

  // V is linear in each end, so moving only the end with the largest gradient fixes it exactly.
  // Moving all three along the gradient would shrink a mirrored box instead of un-inverting it.
  std::size_t best = 0;
  for (std::size_t i = 1; i < 3; ++i) {
    if (length_squared(gradient[i]) > length_squared(gradient[best])) best = i;
  }
  const double area = length(gradient[best]);
  const double inverse_effective_mass =
      substep.inverse_mass[corner] + substep.inverse_mass[ends[best]];
  if (area == 0 || inverse_effective_mass == 0) return;
  // A corner crushed to a line has almost no area, and would need an unbounded displacement.
  const double displacement =
      std::min(violation / area, length(edges[best]) + portable::cbrt(min_volume));
  const Vec3 correction = gradient[best] * (displacement / (area * inverse_effective_mass));
  substep.apply_correction(ends[best], correction);
  substep.apply_correction(corner, -correction);
}

bool has_collapsed(const Substep& substep, const Hexahedron& hexahedron) {
  const auto is_flat = [&](Index corner) {
    const auto [a, b, c] = corner_neighbours(hexahedron, corner);
    const auto edge = [&](Index end) {
      return substep.position[end] - substep.position[hexahedron.particles[corner]];
    };
    return dot(edge(a), cross(edge(b), edge(c))) < 0.01 * hexahedron.rest_volume;
  };
  return std::ranges::any_of(std::array<Index, 8>{0, 1, 2, 3, 4, 5, 6, 7}, is_flat);
}

// The rest lengths of the edges along the hexahedron's own x, y and z.
Vec3 rest_size(const Topology& topology, const Hexahedron& hexahedron) {
  Vec3 size(0);
  for (const Index id : topology.owner_of(hexahedron.particles[0]).links) {
    const Link& link = topology.links[id];
    for (int axis = 0; axis < 3; ++axis) {
      if (link.a == hexahedron.particles[0] && link.b == hexahedron.particles[1U << axis]) {
        size[axis] = link.rest_length();
      }
    }
  }
  return size;
}

// A unit vector at right angles to `other`, as near to `preferred` as possible.
Vec3 orthogonal_unit_vector(const Vec3& other, const Vec3& preferred) {
  for (const Vec3& candidate : {preferred, Vec3(0, 1, 0), Vec3(1, 0, 0)}) {
    const Vec3 perpendicular = candidate - other * dot(candidate, other);
    if (length(perpendicular) > 1e-6) return normalize(perpendicular);
  }
  return {0, 0, 1};
}

// The last resort, when an impact has collapsed a hexahedron within one substep: it is reset to its
// rest shape, about the same centroid and along what is left of its edges, with its mean velocity.
void reset_to_rest_shape(const Substep& substep, const Hexahedron& hexahedron) {
  const auto side = [](Index corner) {
    return Vec3(corner & 1U, (corner >> 1U) & 1U, (corner >> 2U) & 1U) - 0.5;
  };
  double mass = 0;
  Vec3 momentum(0);
  Vec3 centroid(0);
  Vec3 along_x(0);
  Vec3 along_z(0);
  for (Index c = 0; c < 8; ++c) {
    const Index i = hexahedron.particles[c];
    if (substep.inverse_mass[i] == 0) return;  // a pin must not be moved
    mass += 1 / substep.inverse_mass[i];
    momentum += substep.velocity[i] / substep.inverse_mass[i];
    centroid += substep.position[i] / 8.0;
    along_x += side(c).x * substep.position[i];
    along_z += side(c).z * substep.position[i];
  }
  const Vec3 x = orthogonal_unit_vector(Vec3(0), along_x);
  const Vec3 z = orthogonal_unit_vector(x, along_z);
  const Vec3 size = rest_size(substep.topology, hexahedron);
  for (Index c = 0; c < 8; ++c) {
    const Vec3 local = side(c) * size;
    substep.position[hexahedron.particles[c]] =
        centroid + local.x * x + local.y * cross(z, x) + local.z * z;
    substep.velocity[hexahedron.particles[c]] = momentum / mass;
  }
}

}  // namespace

void Hexahedron::stabilise(const Substep& substep) const {
  if (has_collapsed(substep, *this)) reset_to_rest_shape(substep, *this);
}

void Hexahedron::solve(const Substep& substep) const {
  for (Index i = 0; i < 8; ++i) {
    project_corner_volume(substep, particles[i], corner_neighbours(*this, i),
                          min_volume_fraction * rest_volume);
  }
}

}  // namespace taut
