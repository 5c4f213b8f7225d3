#include "physics/matter/solid.hpp"

#include <bit>
#include <glm/matrix.hpp>

namespace taut {
namespace {

using CellShape = RestShape<double>;
constexpr std::size_t shape_size = sizeof(CellShape) / sizeof(double);
using ShapeNumbers = std::array<double, shape_size>;

Vec3 vector_of(const Triple<double>& v) {
  return {v.x, v.y, v.z};
}

// Calls copy(lanes, number) for each number of a rest shape.
void for_each_number(auto& lanes, auto& shape, const auto& copy) {
  const auto copy_each = [&](auto& of_lanes, auto& of_shape) {
    for (std::size_t i = 0; i < of_lanes.size(); ++i) {
      copy(of_lanes[i].x, of_shape[i].x);
      copy(of_lanes[i].y, of_shape[i].y);
      copy(of_lanes[i].z, of_shape[i].z);
    }
  };
  copy_each(lanes.gradient, shape.gradient);
  copy_each(lanes.hourglass, shape.hourglass);
}

CellShape shape_at(std::span<const CellBlock> blocks, Index place) {
  CellShape shape;
  for_each_number(blocks[place / cell_lanes].rest, shape,
                  [&](const CellLanes& lanes, double& own) { own = lanes[place % cell_lanes]; });
  return shape;
}

void set_shape(std::span<CellBlock> blocks, Index place, const CellShape& shape) {
  for_each_number(blocks[place / cell_lanes].rest, shape,
                  [&](CellLanes& lanes, double own) { lanes[place % cell_lanes] = own; });
}

CellShape shape_in(std::span<const double> variables, std::size_t cell) {
  ShapeNumbers numbers{};
  std::ranges::copy(variables.subspan(cell * shape_size, shape_size), numbers.begin());
  return std::bit_cast<CellShape>(numbers);
}

CellShape shape_as_built(const HexCorners& modes) {
  const Mat3 to_natural = inverse(uniform_modes(modes));
  CellShape shape;
  for (int k = 0; k < 3; ++k)
    shape.gradient[k] = {to_natural[0][k], to_natural[1][k], to_natural[2][k]};
  for (std::size_t i = 0; i < 4; ++i) {
    const Vec3 share = to_natural * modes[hourglass_modes[i]];
    shape.hourglass[i] = {share.x, share.y, share.z};
  }
  return shape;
}

constexpr double rounding = 1e-12;

// The sides follow from the gradients.
bool are_alike(const CellBlock& a, const CellBlock& b) {
  for (std::size_t lane = 0; lane < cell_lanes; ++lane) {
    if (std::abs(a.volume[lane] - b.volume[lane]) > rounding * a.volume[lane]) return false;
  }
  for (Index lane = 0; lane < cell_lanes; ++lane) {
    const CellShape first = shape_at({&a, 1}, lane);
    const CellShape second = shape_at({&b, 1}, lane);
    for (std::size_t k = 0; k < first.gradient.size(); ++k) {
      const Vec3 gradient = vector_of(first.gradient[k]);
      if (distance(gradient, vector_of(second.gradient[k])) > rounding * length(gradient))
        return false;
    }
    for (std::size_t k = 0; k < first.hourglass.size(); ++k) {
      if (distance(vector_of(first.hourglass[k]), vector_of(second.hourglass[k])) > rounding)
        return false;
    }
  }
  return true;
}

// Among the few that were last used, so that it takes linear time.
void find_twins(std::span<const CellBlock> blocks, std::span<BlockSite> sites) {
  constexpr std::size_t max_recent = 32;
  std::vector<Index> recent;
  for (Index i = 0; i < blocks.size(); ++i) {
    const auto found =
        std::ranges::find_if(recent, [&](Index k) { return are_alike(blocks[k], blocks[i]); });
    sites[i].twin = found == recent.end() ? i : *found;
    std::erase(recent, sites[i].twin);
    recent.insert(recent.begin(), sites[i].twin);
    if (recent.size() > max_recent) recent.pop_back();
  }
}

// The stress at each corner, but for its pressure: μ·F·Fᵀ/J, and the bending of the three modes
// that are products of two coordinates. Mode ξa·ξb strains the cell along a by ξb·(q·mₐ)/|mₐ|².
std::array<Mat3, 8> corner_stresses(const HexCorners& modes, const CellShape& shape,
                                    const ElasticMaterial& material) {
  const Mat3 uniform = uniform_modes(modes);
  const auto& [gx, gy, gz] = shape.gradient;
  const Mat3 gradient = uniform * transpose(Mat3(vector_of(gx), vector_of(gy), vector_of(gz)));
  std::array<Mat3, 8> stresses;
  stresses.fill(gradient * transpose(gradient) *
                (material.shear_modulus() / std::max(determinant(gradient), 0.1)));
  constexpr std::array<std::array<int, 2>, 3> axes_of{{{0, 1}, {0, 2}, {1, 2}}};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 mode = modes[hourglass_modes[i]] - uniform * vector_of(shape.hourglass[i]);
    for (std::size_t k = 0; k < 2; ++k) {
      const Vec3& along = uniform[axes_of[i][k]];
      const double squared = length_squared(along) + 1e-100;
      const Mat3 bending =
          outerProduct(along, along) * (material.young * dot(mode, along) / squared / squared);
      for (std::size_t corner = 0; corner < 8; ++corner)
        stresses[corner] += (corner >> axes_of[i][1 - k] & 1U) != 0 ? bending : -bending;
    }
  }
  return stresses;
}

double von_mises(const Mat3& stress) {
  const Mat3 shear = stress - Mat3((stress[0].x + stress[1].y + stress[2].z) / 3);
  return std::sqrt(
      1.5 * (length_squared(shear[0]) + length_squared(shear[1]) + length_squared(shear[2])));
}

}  // namespace

Solid::Solid(std::shared_ptr<const HexMesh> of, const ElasticMaterial& made_of)
    : Continuum(kind), mesh(std::move(of)), material(made_of) {
  for (const HexMesh::Cell& cell : mesh->cells) {
    const Index site = mesh->sites[cell.corners[0]];
    if (blocks_.empty() || site >= block_sites_.back().first_site + cell_lanes) {
      blocks_.emplace_back();
      block_sites_.push_back({.first_site = site, .is_affine = true});
    }
    CellBlock& block = blocks_.back();
    const std::size_t lane = site - block_sites_.back().first_site;
    places_.push_back(static_cast<Index>((blocks_.size() - 1) * cell_lanes + lane));
    const HexCorners modes = mesh->rest_modes(cell);
    const CellShape shape = shape_as_built(modes);
    set_shape(blocks_, places_.back(), shape);
    for (const Triple<double>& share : shape.hourglass) {
      if (length(vector_of(share)) > rounding) block_sites_.back().is_affine = false;
    }
    block.volume[lane] = cell.volume;
    for (std::size_t i = 0; i < 4; ++i) {
      double longest = 0;
      for (const std::size_t bit : {1, 2, 4})
        longest = std::max(longest, (hourglass_modes[i] & bit) != 0 ? length(modes[bit]) / 4 : 0);
      block.inverse_side[i][lane] = 1 / longest;
    }
  }
  find_twins(blocks_, block_sites_);
  SolidLattice lattice = make_lattice();
  lattice.load(mesh->nodes, lattice.position);
  rest_rates_ = lattice.find_forces(0, true);
}

std::vector<double> Solid::node_masses() const {
  std::vector<double> masses(mesh->nodes.size());
  for (const HexMesh::Cell& cell : mesh->cells) {
    for (const Index node : cell.corners) masses[node] += material.density * cell.volume / 8;
  }
  return masses;
}

std::vector<double> Solid::initial_variables() const {
  return material.yield_stress < infinity ? rest_shapes() : std::vector<double>();
}

std::vector<double> Solid::rest_shapes() const {
  std::vector<double> variables(shape_size * places_.size());
  write_variables(blocks_, variables);
  return variables;
}

std::array<double, 4> Solid::inverse_sides(std::size_t cell) const {
  std::array<double, 4> sides{};
  for (std::size_t i = 0; i < sides.size(); ++i)
    sides[i] = blocks_[places_[cell] / cell_lanes].inverse_side[i][places_[cell] % cell_lanes];
  return sides;
}

void Solid::read_variables(std::span<const double> variables, SolidLattice& lattice) const {
  lattice.is_as_built = variables.empty() && material.yield_stress == infinity;
  for (std::size_t i = 0; i < variables.size() / shape_size; ++i)
    set_shape(lattice.blocks, places_[i], shape_in(variables, i));
}

void Solid::write_variables(std::span<const CellBlock> blocks, std::span<double> variables) const {
  for (std::size_t i = 0; i < variables.size() / shape_size; ++i) {
    std::ranges::copy(std::bit_cast<ShapeNumbers>(shape_at(blocks, places_[i])),
                      variables.subspan(i * shape_size).begin());
  }
}

bool Solid::accepts(std::span<const double> variables, std::size_t /*initial_count*/) const {
  constexpr double max_plastic_stretch = 1000;
  if (variables.size() != shape_size * places_.size()) return false;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const auto size_of = [](const CellShape& shape) {
      const auto& [gx, gy, gz] = shape.gradient;
      return length(vector_of(gx)) + length(vector_of(gy)) + length(vector_of(gz));
    };
    const CellShape shape = shape_in(variables, i);
    double stretch = size_of(shape) / size_of(shape_at(blocks_, places_[i]));
    for (const Triple<double>& share : shape.hourglass) stretch += length(vector_of(share));
    if (!(stretch < max_plastic_stretch)) return false;
  }
  return true;
}

SolidLattice Solid::measure(const World& world, Index object) const {
  SolidLattice lattice = make_lattice();
  read_variables(world.state.internal_of(object), lattice);
  lattice.load(
      std::span(world.state.position).subspan(world.topology->objects[object].particles[0]),
      lattice.position);
  lattice.find_forces(world.substep_length(), true);
  return lattice;
}

// Velocities lag positions by half a substep. What leapfrog conserves is m·v²/2 + U + h·f·v/2.
double Solid::energy(const World& world, Index object) const {
  const SolidLattice lattice = measure(world, object);
  double sum = 0;
  for (const CellLanes& block : lattice.energy) {
    for (const double each : block) sum += each;
  }
  const std::vector<Index>& particles = world.topology->objects[object].particles;
  const double lag = world.substep_length() / 2;
  for (Index i = 0; i < particles.size(); ++i)
    sum += lag * dot(lattice.force_on(i), world.state.velocity[particles[i]]);
  return sum;
}

std::vector<Vec3> Solid::forces(const World& world, Index object) const {
  const SolidLattice lattice = measure(world, object);
  std::vector<Vec3> all(mesh->nodes.size());
  for (Index i = 0; i < all.size(); ++i) all[i] = lattice.force_on(i);
  return all;
}

// The cells round a node are averaged, by their volumes.
std::vector<double> Solid::stresses(const World& world, Index object) const {
  const Vec3* position = &world.state.position[world.topology->objects[object].particles[0]];
  const std::span<const double> variables = world.state.internal_of(object);
  std::vector<Mat3> sums(mesh->nodes.size(), Mat3(0));
  std::vector<double> weights(sums.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const HexMesh::Cell& cell = mesh->cells[i];
    const std::array<Mat3, 8> own = corner_stresses(
        modes_of(mesh->corners_of(cell, [&](Index node) { return position[node]; })),
        variables.empty() ? shape_at(blocks_, places_[i]) : shape_in(variables, i), material);
    for (std::size_t corner = 0; corner < 8; ++corner) {
      sums[cell.corners[corner]] += own[corner] * cell.volume;
      weights[cell.corners[corner]] += cell.volume;
    }
  }
  const double scale = std::max(softening(world, object), 1.0);
  for (std::size_t i = 0; i < sums.size(); ++i)
    weights[i] = std::min(von_mises(sums[i]) / weights[i] / scale, material.yield_stress);
  return weights;
}

double Solid::softening(const World& world, Index /*object*/) const {
  const double h = world.substep_length();
  return (rest_rates_.stiffness * h * h + 2 * rest_rates_.viscosity * h) / max_cell_stability;
}

}  // namespace taut
