#include "physics/constraints/bending.hpp"
#include <algorithm>
#include <cmath>
#include <utility>
#include "physics/math/elementary.hpp"
#include "physics/math/graph.hpp"
#include "platform/parallel.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace {

// Less is not worth another thread's cache misses.
constexpr std::size_t dihedral_batch_grain = 256;

// The bends of each colour. Those that find every colour taken are left for another round.
std::vector<std::vector<Index>> colour_dihedrals(const Topology& topology,
                                                 std::vector<Index> bends) {
  std::vector<std::vector<Index>> colours;
  while (!bends.empty()) {
    const std::size_t first = colours.size();
    GreedyColouring colouring(topology.particles.size());
    for (const Index bend : std::exchange(bends, {})) {
      const Index colour = colouring.add(topology.bends[bend].particles);
      if (colour == GreedyColouring::max_colours) {
        bends.push_back(bend);
        continue;
      }
      if (first + colour == colours.size()) colours.emplace_back();
      colours[first + colour].push_back(bend);
    }
  }
  return colours;
}

// Σ |∇θ|² of a dihedral bend, were it flat.
double flat_gradient_norm2(const DihedralBend& dihedral) {
  const Vec3 edge = dihedral.points[1] - dihedral.points[0];
  Vec3 first(0);
  Vec3 second(0);  // each: one triangle's ∇θ at the edge's ends, and at its opposite vertex
  for (const std::size_t opposite : {2U, 3U}) {
    const Vec3 offset = dihedral.points[opposite] - dihedral.points[0];
    const double along = dot(offset, edge) / length_squared(edge);
    (opposite == 2 ? first : second) = Vec3(1 - along, along, 1) / distance(offset, along * edge);
  }
  return length_squared(first + second) - 2 * first.z * second.z;
}

}  // namespace

SimdDihedralSolver::SimdDihedralSolver(const Topology& topology, std::span<const Index> bends,
                                       std::span<const Index> slot_of, Index dummy) {
  if (bends.empty()) return;
  for (const auto& colour : colour_dihedrals(topology, {bends.begin(), bends.end()}))
    lanes_.add_colour(colour);
  batches_.resize(lanes_.starts.back());
  angles_.resize(lanes_.ids.size());
  lane_of_.assign(topology.bends.size(), no_index);
  for (Index i = 0; i < lanes_.ids.size(); ++i) {
    DihedralBatch& batch = batches_[i / simd_width];
    const std::size_t lane = i % simd_width;
    for (auto& slots : batch.slots) slots[lane] = dummy;
    if (lanes_.ids[i] == no_index) continue;
    const Bend& bend = topology.bends[lanes_.ids[i]];
    lane_of_[lanes_.ids[i]] = i;
    for (std::size_t j = 0; j < 4; ++j) batch.slots[j][lane] = slot_of[bend.particles[j]];
    batch.rest_cosine[lane] = static_cast<float>(portable::cos(bend.rest_angle));
    batch.rest_sine[lane] = static_cast<float>(portable::sin(bend.rest_angle));
  }
  elements_ = plate_elements_of(topology);
  std::erase_if(elements_, [&](const PlateElement& element) {
    return lane_of_[std::ranges::min(element.bends)] == no_index;
  });
}

void SimdDihedralSolver::update_coefficients(const Topology& topology,
                                             std::span<const double> inverse_mass, double h) {
  for (DihedralBatch& batch : batches_) batch.stiffness = {};
  compute_stability_ratios(topology, elements_, inverse_mass, h);
  std::vector<double> max_ratio(lanes_.ids.size(), 1e-6);
  std::vector<std::uint8_t> filled(lanes_.ids.size());
  max_stability_ratio_ = 0;
  for (const PlateElement& element : elements_) {
    max_stability_ratio_ = std::max(max_stability_ratio_, element.stability_ratio);
    add_element(element, h * h * element.stiffness_scale(), filled);
    for (const Index bend : element.bends) {
      if (bend == no_index) continue;
      max_ratio[lane_of_[bend]] =
          std::clamp(element.stability_ratio, max_ratio[lane_of_[bend]], 1.0);
    }
  }
  for (std::size_t i = 0; i < lanes_.ids.size(); ++i) {
    if (lanes_.ids[i] == no_index) continue;
    batches_[i / simd_width].max_gradient_norm2[i % simd_width] = static_cast<float>(
        flat_gradient_norm2(DihedralBend::at_rest(topology, topology.bends[lanes_.ids[i]])) /
        max_ratio[i]);
  }
}

void SimdDihedralSolver::add_element(const PlateElement& element, double scale,
                                     std::vector<std::uint8_t>& filled) {
  for (int row = 0; row < 3; ++row) {
    if (element.bends[row] == no_index) continue;
    const Index index = lane_of_[element.bends[row]];
    DihedralBatch& batch = batches_[index / simd_width];
    const std::size_t lane = index % simd_width;
    for (int column = 0; column < 3; ++column) {
      const auto entry = static_cast<float>(scale * element.stiffness[column][row]);
      if (column == row) {
        batch.stiffness[lane] += entry;
      } else if (element.bends[column] != no_index) {
        const std::size_t next = filled[index]++;
        batch.couplings[next][lane] = entry;
        batch.neighbours[next][lane] = static_cast<std::int32_t>(lane_of_[element.bends[column]]);
      }
    }
  }
}

void SimdDihedralSolver::begin_step(const Topology& topology, std::span<const Vec3> position) {
  parallel_each(lanes_.ids.size(), dihedral_batch_grain * simd_width, [&](std::size_t i) {
    if (lanes_.ids[i] == no_index) return;
    const std::array<Index, 4>& particles = topology.bends[lanes_.ids[i]].particles;
    for (std::size_t j = 0; j < 3; ++j) {
      const Vec3 offset = position[particles[j + 1]] - position[particles[0]];
      DihedralBatch::Vectors& to = batches_[i / simd_width].offsets[j];
      for (int axis = 0; axis < 3; ++axis)
        to[axis][i % simd_width] = static_cast<float>(offset[axis]);
    }
  });
}

void SimdDihedralSolver::solve(std::span<ParticleBlock> predicted) {
  if (batches_.empty()) return;
  const ProfileScope timed(Phase::bending);
  parallel_ranges(batches_.size(), 4 * dihedral_batch_grain,
                  [&](std::size_t begin, std::size_t end) {
                    measure_dihedral_batches(std::span(batches_).subspan(begin, end - begin),
                                             &angles_[begin * simd_width], predicted.data());
                  });
  for (std::size_t colour = 0; colour < lanes_.colours(); ++colour) {
    lanes_.for_batches(colour, dihedral_batch_grain, [&](std::size_t first, std::size_t count) {
      apply_dihedral_batches(std::span(batches_).subspan(first, count),
                             &angles_[first * simd_width], angles_.data(), predicted.data());
    });
  }
}

BendingSolver::BendingSolver(const Topology& topology, std::span<const Index> excluded)
    : rods_(Rod::find_all(topology)) {
  std::vector<Index> dihedrals;
  std::vector<Index> slot_of(topology.bends.empty() ? 0 : topology.particles.size(), no_index);
  for (Index i = 0; i < topology.bends.size(); ++i) {
    if (!is_dihedral(topology.bends[i]) || std::ranges::binary_search(excluded, i)) continue;
    dihedrals.push_back(i);
    for (const Index particle : topology.bends[i].particles) {
      if (slot_of[particle] != no_index) continue;
      slot_of[particle] = static_cast<Index>(vertices_.size());
      vertices_.push_back({.particle = particle, .slot = slot_of[particle]});
    }
  }
  dihedrals_ =
      SimdDihedralSolver(topology, dihedrals, slot_of, static_cast<Index>(vertices_.size()));
  predicted_.resize(vertices_.size() / 4 + 1);
}

void BendingSolver::mark_particles(std::vector<bool>& marked) const {
  for (const SharedParticle& vertex : vertices_) marked[vertex.particle] = true;
  for (const Rod& rod : rods_) rod.mark_particles(marked);
}

void BendingSolver::update_coefficients(const Substep& substep) {
  dihedrals_.update_coefficients(substep.topology, substep.inverse_mass, substep.h);
}

void BendingSolver::begin_step(const Substep& substep, State& /*state*/) {
  for (SharedParticle& vertex : vertices_) vertex.origin = substep.position[vertex.particle];
  dihedrals_.begin_step(substep.topology, substep.position);
}

void BendingSolver::prepare(const Substep& substep) {
  if (rods_.empty() && vertices_.empty()) return;
  const ProfileScope timed(Phase::bending);
  for (Rod& rod : rods_) rod.solve(substep);

  for (SharedParticle& vertex : vertices_) vertex.copy_to(predicted_, substep);
  dihedrals_.solve(predicted_);
  const double inverse_h = 1 / substep.h;
  for (const SharedParticle& vertex : vertices_) vertex.copy_from(predicted_, substep, inverse_h);
}

}  // namespace taut
