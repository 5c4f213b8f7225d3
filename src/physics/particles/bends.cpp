#include "physics/particles/bends.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numbers>

namespace taut {
namespace {

// Gathers the bends that lie on the edges of each triangle.
class FacetFinder {
 public:
  explicit FacetFinder(const Topology& topology)
      : topology_(&topology), latest_(topology.particles.size(), no_index) {}

  void add_side(Index bend, Triangle corners, double rigidity) {
    const Index tip = corners[2];
    const int swaps = (corners[0] > corners[1] ? 1 : 0) + (corners[0] > corners[2] ? 1 : 0) +
                      (corners[1] > corners[2] ? 1 : 0);
    std::ranges::sort(corners);
    Index at = latest_[corners[0]];
    while (at != no_index && drafts_[at].corners != corners) at = drafts_[at].earlier;
    if (at == no_index) {
      at = static_cast<Index>(drafts_.size());
      drafts_.push_back({.corners = corners, .earlier = latest_[corners[0]], .rigidity = rigidity});
      latest_[corners[0]] = at;
    }
    const auto edge = static_cast<int>(std::ranges::find(corners, tip) - corners.begin());
    drafts_[at].facet.bends[edge] = bend;
    drafts_[at].signs[edge] = swaps % 2 == 0 ? 1 : -1;
  }

  [[nodiscard]] std::vector<Facet> facets() const {
    std::vector<Facet> facets;
    facets.reserve(drafts_.size());
    for (const Draft& draft : drafts_) facets.push_back(finish(draft));
    return facets;
  }

 private:
  struct Draft {
    Triangle corners{};        // in increasing order; edge i is opposite corner i
    Index earlier = no_index;  // another triangle with the same first corner
    double rigidity = 0;
    Vec3 signs{1};  // -1 where the bend sees the triangle from behind
    Facet facet;
  };

  [[nodiscard]] Facet finish(const Draft& draft) const {
    const auto corner = [&](int i) { return topology_->particles[draft.corners[i % 3]].rest; };
    glm::dmat3 edges(0);
    Vec3 weights(0);
    for (int i = 0; i < 3; ++i) {
      edges[i] = corner(i + 2) - corner(i + 1);
      weights[i] = draft.signs[i] / length(edges[i]);
    }
    const glm::dmat3 dots = transpose(edges) * edges;
    glm::dmat3 k = matrixCompMult(matrixCompMult(dots, dots), outerProduct(weights, weights)) *
                   (draft.rigidity / (2 * length(cross(edges[0], edges[1]))));
    // A free edge carries no moment: it takes whatever angle stores least, and drops out.
    for (int i = 0; i < 3; ++i) {
      if (draft.facet.bends[i] != no_index || k[i][i] <= 0) continue;
      k -= outerProduct(k[i], k[i] / k[i][i]);
    }
    return {.bends = draft.facet.bends, .stiffness = k};
  }

  const Topology* topology_;
  std::vector<Index> latest_;  // for each particle, the last triangle that it is first corner of
  std::vector<Draft> drafts_;
};

}  // namespace

double turn_angle(const Vec3& before, const Vec3& after) {
  return std::atan2(length(cross(before, after)), dot(before, after));
}

Hinge Hinge::as_built(const Topology& topology, const Bend& bend) {
  Hinge hinge{};
  for (std::size_t i = 0; i < 4; ++i) hinge.points[i] = topology.particles[bend.particles[i]].rest;
  return hinge;
}

double Hinge::angle() const {
  const Vec3 edge = points[1] - points[0];
  const Vec3 second = points[3] - points[0];
  const Vec3 normal = cross(edge, points[2] - points[0]);
  return std::atan2(length(edge) * dot(normal, second), dot(normal, cross(second, edge)));
}

// A tip turns its triangle by 1/height for each metre along the normal. The ends of the edge share
// the opposite, as the supports of a beam share its load.
std::array<Vec3, 4> Hinge::angle_gradient() const {
  const Vec3 edge = points[1] - points[0];
  std::array<Vec3, 4> gradient{Vec3(0), Vec3(0), Vec3(0), Vec3(0)};
  for (const std::size_t tip : {2U, 3U}) {
    const Vec3 arm = points[tip] - points[0];
    const Vec3 normal = tip == 2 ? cross(edge, arm) : cross(arm, edge);
    const double along = dot(arm, edge) / length_squared(edge);
    gradient[tip] = normal * (length(edge) / length_squared(normal));
    gradient[0] -= (1 - along) * gradient[tip];
    gradient[1] -= along * gradient[tip];
  }
  return gradient;
}

double Hinge::stiffness_per_rigidity() const {
  const Vec3 edge = points[1] - points[0];
  return 2 * length_squared(edge) /
         (length(cross(edge, points[2] - points[0])) + length(cross(edge, points[3] - points[0])));
}

std::vector<Facet> facets_of(const Topology& topology) {
  if (std::ranges::none_of(topology.bends, is_hinge)) return {};
  FacetFinder finder(topology);
  for (Index i = 0; i < topology.bends.size(); ++i) {
    const Bend& bend = topology.bends[i];
    if (!is_hinge(bend)) continue;
    const auto [from, to, first_tip, second_tip] = bend.particles;
    const double rigidity =
        bend.stiffness / Hinge::as_built(topology, bend).stiffness_per_rigidity();
    finder.add_side(i, {from, to, first_tip}, rigidity);
    finder.add_side(i, {to, from, second_tip}, rigidity);
  }
  return finder.facets();
}

std::vector<double> bending_energies(const Topology& topology, std::span<const Vec3> position) {
  if (topology.bends.empty()) return {};
  std::vector<double> energies(topology.objects.size());
  const auto energy_of = [&](Index bend) -> double& {
    return energies[topology.particles[topology.bends[bend].particles[0]].object];
  };
  std::vector<double> angles(topology.bends.size());
  for (Index i = 0; i < angles.size(); ++i) {
    const Bend& bend = topology.bends[i];
    const auto [a, b, c, d] = bend.particles;
    if (is_hinge(bend)) {
      const double angle = Hinge{{position[a], position[b], position[c], position[d]}}.angle();
      angles[i] = std::remainder(angle - bend.rest_angle, 2 * std::numbers::pi);
    } else {
      const double angle = turn_angle(position[b] - position[a], position[c] - position[b]);
      energy_of(i) += bend.stiffness * angle * angle / 2;
    }
  }
  for (const Facet& facet : facets_of(topology)) {
    Vec3 own(0);
    for (int i = 0; i < 3; ++i) own[i] = facet.bends[i] == no_index ? 0 : angles[facet.bends[i]];
    energy_of(std::ranges::min(facet.bends)) += dot(own, facet.stiffness * own) / 2;
  }
  return energies;
}

}  // namespace taut
