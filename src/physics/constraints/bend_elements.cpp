#include "physics/constraints/bend_elements.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "physics/math/elementary.hpp"

namespace taut {
namespace {

constexpr double stability_limit = 1.2;  // ω²·h², a little under 4/3

// Gathers the bends that lie on the edges of each triangle.
class PlateElementBuilder {
 public:
  explicit PlateElementBuilder(const Topology& topology)
      : topology_(&topology), last_triangle_(topology.particles.size(), no_index) {}

  void add_side(Index bend, Triangle corners, double rigidity) {
    const Index opposite = corners[2];
    const int swaps = (corners[0] > corners[1] ? 1 : 0) + (corners[0] > corners[2] ? 1 : 0) +
                      (corners[1] > corners[2] ? 1 : 0);
    std::ranges::sort(corners);
    Index at = last_triangle_[corners[0]];
    while (at != no_index && drafts_[at].corners != corners) at = drafts_[at].previous;
    if (at == no_index) {
      at = static_cast<Index>(drafts_.size());
      drafts_.push_back(
          {.corners = corners, .previous = last_triangle_[corners[0]], .rigidity = rigidity});
      last_triangle_[corners[0]] = at;
    }
    const auto edge = static_cast<int>(std::ranges::find(corners, opposite) - corners.begin());
    drafts_[at].element.bends[edge] = bend;
    drafts_[at].signs[edge] = swaps % 2 == 0 ? 1 : -1;
  }

  [[nodiscard]] std::vector<PlateElement> elements() const {
    std::vector<PlateElement> elements;
    elements.reserve(drafts_.size());
    for (const Draft& draft : drafts_) elements.push_back(finish(draft));
    return elements;
  }

 private:
  struct Draft {
    Triangle corners{};         // in increasing order; edge i is opposite corner i
    Index previous = no_index;  // another triangle with the same first corner
    double rigidity = 0;
    Vec3 signs{1};  // -1 where the bend sees the triangle from behind
    PlateElement element;
  };

  [[nodiscard]] PlateElement finish(const Draft& draft) const {
    const auto corner = [&](int i) {
      return topology_->particles[draft.corners[i % 3]].rest_position;
    };
    glm::dmat3 edges(0);
    Vec3 weights(0);
    for (int i = 0; i < 3; ++i) {
      edges[i] = corner(i + 2) - corner(i + 1);
      weights[i] = draft.signs[i] / length(edges[i]);
    }
    const glm::dmat3 dots = transpose(edges) * edges;
    glm::dmat3 k = matrixCompMult(matrixCompMult(dots, dots), outerProduct(weights, weights)) *
                   (draft.rigidity / (2 * length(cross(edges[0], edges[1]))));
    // A free edge carries no moment, so its angle is eliminated by static condensation.
    for (int i = 0; i < 3; ++i) {
      if (draft.element.bends[i] != no_index || k[i][i] <= 0) continue;
      k -= outerProduct(k[i], k[i] / k[i][i]);
    }
    return {.bends = draft.element.bends, .stiffness = k};
  }

  const Topology* topology_;
  std::vector<Index> last_triangle_;  // for each particle, the last whose first corner it is
  std::vector<Draft> drafts_;
};

// How many elements move each particle.
std::vector<double> count_elements(const Topology& topology,
                                   std::span<const PlateElement> elements) {
  std::vector<double> counts(topology.particles.size());
  std::vector<const PlateElement*> counted(counts.size());
  for (const PlateElement& element : elements) {
    for (const Index bend : element.bends) {
      if (bend == no_index) continue;
      for (const Index particle : topology.bends[bend].particles) {
        if (counted[particle] != &element) ++counts[particle];
        counted[particle] = &element;
      }
    }
  }
  return counts;
}

}  // namespace

double turn_angle(const Vec3& before, const Vec3& after) {
  return portable::atan2(length(cross(before, after)), dot(before, after));
}

DihedralBend DihedralBend::at_rest(const Topology& topology, const Bend& bend) {
  DihedralBend dihedral{};
  for (std::size_t i = 0; i < 4; ++i)
    dihedral.points[i] = topology.particles[bend.particles[i]].rest_position;
  return dihedral;
}

double DihedralBend::angle() const {
  const Vec3 edge = points[1] - points[0];
  const Vec3 second = points[3] - points[0];
  const Vec3 normal = cross(edge, points[2] - points[0]);
  return portable::atan2(length(edge) * dot(normal, second), dot(normal, cross(second, edge)));
}

// The gradient of a dihedral angle (Bridson et al. 2003). At an opposite vertex, ∇θ = n/height,
// with n its triangle's unit normal. The ends of the edge take -(1 - s)·∇θ and -s·∇θ, where s is
// how far along the edge that vertex projects.
std::array<Vec3, 4> DihedralBend::angle_gradient() const {
  const Vec3 edge = points[1] - points[0];
  std::array<Vec3, 4> gradient{Vec3(0), Vec3(0), Vec3(0), Vec3(0)};
  for (const std::size_t opposite : {2U, 3U}) {
    const Vec3 offset = points[opposite] - points[0];
    const Vec3 normal = opposite == 2 ? cross(edge, offset) : cross(offset, edge);
    const double along = dot(offset, edge) / length_squared(edge);
    gradient[opposite] = normal * (length(edge) / length_squared(normal));
    gradient[0] -= (1 - along) * gradient[opposite];
    gradient[1] -= along * gradient[opposite];
  }
  return gradient;
}

double DihedralBend::stiffness_per_rigidity() const {
  const Vec3 edge = points[1] - points[0];
  return 2 * length_squared(edge) /
         (length(cross(edge, points[2] - points[0])) + length(cross(edge, points[3] - points[0])));
}

std::vector<PlateElement> plate_elements_of(const Topology& topology) {
  if (std::ranges::none_of(topology.bends, is_dihedral)) return {};
  PlateElementBuilder builder(topology);
  for (Index i = 0; i < topology.bends.size(); ++i) {
    const Bend& bend = topology.bends[i];
    if (!is_dihedral(bend)) continue;
    const auto [from, to, first_opposite, second_opposite] = bend.particles;
    const double rigidity =
        bend.stiffness / DihedralBend::at_rest(topology, bend).stiffness_per_rigidity();
    builder.add_side(i, {from, to, first_opposite}, rigidity);
    builder.add_side(i, {to, from, second_opposite}, rigidity);
  }
  return builder.elements();
}

// With each particle's mass divided among its elements, the sheet's highest frequency is at most
// that of its fastest element alone. An element's ω² are the eigenvalues of A = K·J·W·Jᵀ, where J
// is the Jacobian of its angles and W the inverse masses. None is above √tr(A²).
void compute_stability_ratios(const Topology& topology, std::span<PlateElement> elements,
                              std::span<const double> inverse_mass, double h) {
  if (elements.empty()) return;
  const std::vector<double> counts = count_elements(topology, elements);
  struct JacobianEntry {
    int edge;
    Index particle;
    Vec3 gradient;
  };
  std::vector<JacobianEntry> jacobian;
  for (PlateElement& element : elements) {
    jacobian.clear();
    for (int edge = 0; edge < 3; ++edge) {
      if (element.bends[edge] == no_index) continue;
      const Bend& bend = topology.bends[element.bends[edge]];
      const std::array<Vec3, 4> gradient = DihedralBend::at_rest(topology, bend).angle_gradient();
      for (std::size_t i = 0; i < 4; ++i)
        jacobian.emplace_back(edge, bend.particles[i], gradient[i]);
    }
    glm::dmat3 inverse_effective_mass(0);
    for (const JacobianEntry& one : jacobian) {
      for (const JacobianEntry& other : jacobian) {
        if (one.particle != other.particle) continue;
        inverse_effective_mass[one.edge][other.edge] +=
            counts[one.particle] * inverse_mass[one.particle] * dot(one.gradient, other.gradient);
      }
    }
    const glm::dmat3 a = element.stiffness * inverse_effective_mass;
    const glm::dmat3 squared = a * a;
    const double trace = std::max(squared[0][0] + squared[1][1] + squared[2][2], 0.0);
    element.stability_ratio = std::sqrt(trace) * h * h / stability_limit;
  }
}

}  // namespace taut
