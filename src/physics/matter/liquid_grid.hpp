#pragma once

#include <span>
#include <vector>

#include "physics/math/simd.hpp"

namespace taut {

// The particles of all liquids, sorted into the cells of a uniform grid, and each one's neighbours
// (Ihmsen et al. 2011). A slot is a place in that order. Lengths here are in spacings, as floats
// from an origin amid the particles.
class LiquidGrid {
 public:
  static constexpr float cell_size = 2.3F;  // beyond it the kernel is under 10⁻⁶ of its peak
  static constexpr std::size_t max_neighbours = 128;

  void sort(std::span<const Index> particles, std::span<const Vec3> position, double spacing);
  void find_neighbours();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] Index particle_in(std::size_t slot) const { return entries_[slot].particle; }
  [[nodiscard]] const Aabb& bounds() const { return bounds_; }  // in the world
  [[nodiscard]] glm::vec3 to_grid(const Vec3& point) const {
    return glm::vec3((point - origin_) * inverse_spacing_);
  }

  // Replaces `slots` by those in the cells that a box of the world reaches.
  void query(const Aabb& box, std::vector<Index>& slots) const;

  // The neighbours of simd_width slots in a row: the first of each, then the second, and so on. A
  // slot that has fewer is padded with size(), for which a kernel's arrays hold a distant point.
  using Batch = std::vector<Lanes<Index>>;
  std::vector<Batch> batches;
  // For each batch, the slots that its neighbours lie among.
  struct Reach {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  std::vector<Reach> reaches;

  // The slots' coordinates when they were sorted, padded by a vector.
  std::array<std::vector<float>, 3> coordinates;

 private:
  struct Entry {
    std::uint64_t key = 0;  // of its cell: z, then y, then x
    Index particle = 0;

    auto operator<=>(const Entry&) const = default;
  };
  struct Cell {
    std::uint64_t key = 0;
    Index first = 0;  // slot
  };

  void choose_origin(std::span<const Index> particles, std::span<const Vec3> position,
                     double spacing);
  void find_neighbours(std::size_t first_batch, std::size_t end_batch);
  [[nodiscard]] std::size_t first_cell_from(std::uint64_t key) const;

  Vec3 origin_{0};
  double inverse_spacing_ = 1;
  Aabb bounds_;
  std::vector<Entry> entries_;
  std::vector<Cell> cells_;  // those that are occupied, and one past them all
  std::vector<double> sample_;
};

// The slots that may be near one: three cells in each of nine rows.
using SlotRanges = std::array<std::array<Index, 2>, 9>;

// Lists those of them that are within cell_size of `slot`, itself too, and returns how many.
using NeighbourList = std::array<Index, LiquidGrid::max_neighbours + simd_width>;
std::size_t list_neighbours(const LiquidGrid& grid, Index slot, const SlotRanges& ranges,
                            NeighbourList& found);

}  // namespace taut
