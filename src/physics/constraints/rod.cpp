#include "physics/constraints/bending.hpp"

#include <algorithm>
#include <cmath>

#include "physics/constraints/bend_elements.hpp"
#include "physics/math/elementary.hpp"

namespace taut {
namespace {

// A bent rod has an axial load of about EI·κ², and links of length l between masses m buckle within
// a substep at about m·l/h². A rod whose load passes this fraction of that is softened.
constexpr double max_axial_load = 0.1;

// Of h²·K to M. Beyond it the masses would be lost in rounding, and the rod is rigid already.
constexpr double max_rod_stiffness_ratio = 1e8;

}  // namespace

std::vector<Rod> Rod::find_all(const Topology& topology) {
  std::vector<Rod> rods;
  for (const Bend& bend : topology.bends) {
    if (is_dihedral(bend)) continue;
    const auto [before, middle, after, none] = bend.particles;
    if (rods.empty() || rods.back().nodes_.back().particle != middle) {
      rods.emplace_back().nodes_ = {{.particle = before}, {.particle = middle}};
    }
    Rod& rod = rods.back();
    rod.nodes_.back().stiffness = bend.stiffness;
    rod.nodes_.push_back({.particle = after});
    const auto& particles = topology.particles;
    const double mass =
        std::min({particles[before].mass, particles[middle].mass, particles[after].mass});
    const double inertia =
        mass *
        std::max(length_squared(particles[after].rest_position - particles[middle].rest_position),
                 1e-24);
    rod.inertia_ += inertia;
    rod.max_frequency2_ = std::max(rod.max_frequency2_, bend.stiffness / inertia);
  }
  return rods;
}

void Rod::mark_particles(std::vector<bool>& marked) const {
  for (const Node& node : nodes_) marked[node.particle] = true;
}

// The forces of a very stiff rod are far from linear even in the slight kinks that gravity leaves
// in a substep, and would add angular momentum. A second Newton step takes that out again.
void Rod::solve(const Substep& substep) {
  const double h2 = substep.h * substep.h;
  const double axial_load = 2 * h2 * measure(substep) / inertia_;
  const double stiffness_scale = 1 / std::max({1.0, axial_load / max_axial_load,
                                               h2 * max_frequency2_ / max_rod_stiffness_ratio});
  for (Node& node : nodes_) node.total_delta = Vec3(0);
  const int steps = h2 * max_frequency2_ > 1 ? 2 : 1;
  for (int step = 0; step < steps; ++step) {
    if (step > 0) measure(substep);
    assemble(substep, stiffness_scale);
    eliminate();
    for (Node& node : nodes_) {
      node.total_delta += node.delta;
      substep.velocity[node.particle] += node.delta / substep.h;
    }
  }
}

// Past max_axial_load its stiffness falls as 1/energy, so what it stores grows as a logarithm.
double Rod::energy(std::span<const Vec3> position, double h) const {
  double stored = 0;
  for (std::size_t i = 1; i + 1 < nodes_.size(); ++i) {
    const Vec3& here = position[nodes_[i].particle];
    const double angle = turn_angle(here - position[nodes_[i - 1].particle],
                                    position[nodes_[i + 1].particle] - here);
    stored += nodes_[i].stiffness * angle * angle / 2;
  }
  stored /= std::max(1.0, h * h * max_frequency2_ / max_rod_stiffness_ratio);
  const double limit = max_axial_load * inertia_ / (2 * h * h);
  return stored <= limit ? stored : limit * (1 + portable::log(stored / limit));
}

// The gradient of that energy. Its logarithm scales each moment by exp(1 - energy/limit).
void Rod::add_forces(std::span<const Vec3> position, double h, std::span<Vec3> forces) const {
  const double limit = max_axial_load * inertia_ / (2 * h * h);
  const double scale = std::min(1.0, portable::exp(1 - energy(position, h) / limit)) /
                       std::max(1.0, h * h * max_frequency2_ / max_rod_stiffness_ratio);
  for (std::size_t i = 1; i + 1 < nodes_.size(); ++i) {
    const Vec3 before = position[nodes_[i].particle] - position[nodes_[i - 1].particle];
    const Vec3 after = position[nodes_[i + 1].particle] - position[nodes_[i].particle];
    const Vec3 axis = cross(before, after);
    if (length_squared(axis) == 0) continue;
    const Vec3 moment = normalize(axis) * (scale * nodes_[i].stiffness * turn_angle(before, after));
    const Vec3 on_before = cross(before, moment) / length_squared(before);
    const Vec3 on_after = cross(after, moment) / length_squared(after);
    forces[nodes_[i - 1].particle] += on_before;
    forces[nodes_[i].particle] -= on_before + on_after;
    forces[nodes_[i + 1].particle] += on_after;
  }
}

double Rod::measure(const Substep& substep) {
  for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) {
    const Vec3 d = substep.predicted_offset(nodes_[i].particle, nodes_[i + 1].particle);
    const double size = length(d);
    nodes_[i].inverse_length = size > 1e-12 ? 1 / size : 0;
    nodes_[i].tangent = d * nodes_[i].inverse_length;
  }
  double twice_energy = 0;
  for (std::size_t i = 1; i + 1 < nodes_.size(); ++i) {
    Node& node = nodes_[i];
    const Node& before = nodes_[i - 1];
    const Vec3 axis = cross(before.tangent, node.tangent);
    const double sine = length(axis);
    const double angle = turn_angle(before.tangent, node.tangent);
    node.rotation = sine > 1e-12 ? axis * (angle / sine) : Vec3(0);
    twice_energy += node.stiffness * angle * angle;
  }
  return twice_energy / 2;
}

// A bend stores ½·k·θ². Its moment turns each of its links by a pair of forces, moment/length.
void Rod::assemble(const Substep& substep, double stiffness_scale) {
  for (Node& node : nodes_) {
    const double inverse_mass = substep.inverse_mass[node.particle];
    node.diagonal = inverse_mass > 0 ? 1 / inverse_mass : infinity;
    node.upper1 = node.upper2 = 0;
    node.delta = inverse_mass > 0 ? -node.diagonal * node.total_delta : Vec3(0);
  }
  for (std::size_t i = 1; i + 1 < nodes_.size(); ++i) {
    Node& before = nodes_[i - 1];
    Node& node = nodes_[i];
    Node& after = nodes_[i + 1];
    const double k = stiffness_scale * node.stiffness * substep.h * substep.h;
    const double a = before.inverse_length;
    const double c = node.inverse_length;
    const Vec3 on_before = cross(node.rotation, before.tangent) * (-k * a);
    const Vec3 on_after = cross(node.rotation, node.tangent) * (-k * c);
    before.delta += on_before;
    node.delta -= on_before + on_after;
    after.delta += on_after;

    const double b = -a - c;  // θ changes by a, b and c for each metre that the three move sideways
    before.diagonal += k * a * a;
    before.upper1 += k * a * b;
    before.upper2 += k * a * c;
    node.diagonal += k * b * b;
    node.upper1 += k * b * c;
    after.diagonal += k * c * c;
  }
}

// Banded Gaussian elimination. A pin's infinite mass zeroes its displacement, and decouples it.
void Rod::eliminate() {
  const std::size_t count = nodes_.size();
  for (std::size_t i = 0; i < count; ++i) {
    Node& node = nodes_[i];
    const double inverse_diagonal = 1 / node.diagonal;
    node.delta *= inverse_diagonal;
    if (i + 1 < count) {
      nodes_[i + 1].diagonal -= node.upper1 * node.upper1 * inverse_diagonal;
      nodes_[i + 1].upper1 -= node.upper1 * node.upper2 * inverse_diagonal;
      nodes_[i + 1].delta -= node.upper1 * node.delta;
    }
    if (i + 2 < count) {
      nodes_[i + 2].diagonal -= node.upper2 * node.upper2 * inverse_diagonal;
      nodes_[i + 2].delta -= node.upper2 * node.delta;
    }
    node.upper1 *= inverse_diagonal;
    node.upper2 *= inverse_diagonal;
  }
  for (std::size_t i = count - 1; i-- > 0;) {
    nodes_[i].delta -= nodes_[i].upper1 * nodes_[i + 1].delta;
    if (i + 2 < count) nodes_[i].delta -= nodes_[i].upper2 * nodes_[i + 2].delta;
  }
}

}  // namespace taut
