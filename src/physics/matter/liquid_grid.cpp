#include "physics/matter/liquid_grid.hpp"

#include "platform/parallel.hpp"

namespace taut {
namespace {

constexpr unsigned key_bits = 21;  // for each axis
constexpr std::uint64_t key_row = std::uint64_t{1} << key_bits;
constexpr std::uint64_t key_layer = key_row << key_bits;

// What is further than a million cells, or is NaN, shares the outermost.
std::array<std::uint64_t, 3> cell_at(const glm::vec3& point) {
  constexpr double middle = key_row / 2.0;
  std::array<std::uint64_t, 3> cell{};
  for (int axis = 0; axis < 3; ++axis) {
    const double place = middle + point[axis] * (1.0 / LiquidGrid::cell_size);
    cell[axis] = static_cast<std::uint32_t>(place > 2 ? std::min(place, 2 * middle - 3) : 2);
  }
  return cell;
}

std::uint64_t key_of_cell(const std::array<std::uint64_t, 3>& cell) {
  return cell[0] + cell[1] * key_row + cell[2] * key_layer;
}

}  // namespace

// The median, since drops that have fallen far away would pull a mean after them.
void LiquidGrid::choose_origin(std::span<const Index> particles, std::span<const Vec3> position,
                               double spacing) {
  constexpr std::size_t samples = 32;
  inverse_spacing_ = 1 / spacing;
  for (int axis = 0; axis < 3; ++axis) {
    sample_.clear();
    for (std::size_t i = 0; i < particles.size(); i += 1 + particles.size() / samples) {
      const double value = position[particles[i]][axis];
      sample_.push_back(std::isfinite(value) ? value : 0);
    }
    std::ranges::sort(sample_);
    origin_[axis] = sample_.empty() ? 0 : sample_[sample_.size() / 2];
  }
}

void LiquidGrid::sort(std::span<const Index> particles, std::span<const Vec3> position,
                      double spacing) {
  choose_origin(particles, position, spacing);
  entries_.clear();
  bounds_ = {Vec3(infinity), Vec3(-infinity)};
  for (const Index i : particles) {
    entries_.push_back({key_of_cell(cell_at(to_grid(position[i]))), i});
    bounds_ = merged(bounds_, {position[i], position[i]});
  }
  std::ranges::sort(entries_);
  cells_.clear();
  for (auto& each : coordinates) each.resize(size() + simd_width);
  for (Index slot = 0; slot < size(); ++slot) {
    if (cells_.empty() || cells_.back().key != entries_[slot].key)
      cells_.push_back({entries_[slot].key, slot});
    const glm::vec3 point = to_grid(position[particle_in(slot)]);
    for (int axis = 0; axis < 3; ++axis) coordinates[axis][slot] = point[axis];
  }
  cells_.push_back({~std::uint64_t{0}, static_cast<Index>(size())});
}

std::size_t LiquidGrid::first_cell_from(std::uint64_t key) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(cells_, key, {}, &Cell::key) -
                                  cells_.begin());
}

void LiquidGrid::find_neighbours() {
  batches.resize((size() + simd_width - 1) / simd_width);
  reaches.resize(batches.size());
  parallel_ranges(batches.size(), 32,
                  [&](std::size_t begin, std::size_t end) { find_neighbours(begin, end); });
}

// The rows round a cell move forward as it does, so each is followed by a cursor.
void LiquidGrid::find_neighbours(std::size_t first_batch, std::size_t end_batch) {
  if (first_batch == end_batch) return;
  const auto row_start = [](std::uint64_t key, std::size_t row) {
    return key + row % 3 * key_row + row / 3 * key_layer - key_layer - key_row - 1;
  };
  std::array<std::size_t, 9> cursors{};
  for (std::size_t row = 0; row < 9; ++row)
    cursors[row] = first_cell_from(row_start(entries_[first_batch * simd_width].key, row));
  std::uint64_t key = 0;
  SlotRanges ranges{};
  NeighbourList found{};
  Lanes<Index> padding{};
  padding.fill(static_cast<Index>(size()));
  for (std::size_t slot = first_batch * simd_width; slot < std::min(end_batch * simd_width, size());
       ++slot) {
    for (std::size_t row = 0; row < 9 && entries_[slot].key != key; ++row) {
      const std::uint64_t start = row_start(entries_[slot].key, row);
      while (cells_[cursors[row]].key < start) ++cursors[row];
      std::size_t end = cursors[row];
      while (cells_[end].key <= start + 2) ++end;
      ranges[row] = {cells_[cursors[row]].first, cells_[end].first};
    }
    key = entries_[slot].key;
    Batch& batch = batches[slot / simd_width];
    Reach& reach = reaches[slot / simd_width];
    if (slot % simd_width == 0) {
      batch.clear();
      reach.begin = ranges.front()[0];
    }
    reach.end = ranges.back()[1];
    const std::size_t count = list_neighbours(*this, static_cast<Index>(slot), ranges, found);
    if (count > batch.size()) batch.resize(count, padding);
    for (std::size_t k = 0; k < count; ++k) batch[k][slot % simd_width] = found[k];
  }
}

// Empty rows are skipped, so a large box costs no more than the cells that there are.
void LiquidGrid::query(const Aabb& box, std::vector<Index>& slots) const {
  slots.clear();
  const auto low = cell_at(to_grid(box.low));
  const auto high = cell_at(to_grid(box.high));
  for (std::size_t i = first_cell_from(key_of_cell(low)); cells_[i].key <= key_of_cell(high);) {
    const std::uint64_t x = cells_[i].key % key_row;
    const std::uint64_t y = cells_[i].key / key_row % key_row;
    const std::uint64_t z = cells_[i].key / key_layer;
    if (y < low[1] || y > high[1]) {
      i = first_cell_from(key_of_cell({low[0], low[1], y < low[1] ? z : z + 1}));
    } else if (x < low[0] || x > high[0]) {
      i = first_cell_from(key_of_cell({low[0], x < low[0] ? y : y + 1, z}));
    } else {
      for (Index slot = cells_[i].first; slot < cells_[i + 1].first; ++slot) slots.push_back(slot);
      ++i;
    }
  }
}

}  // namespace taut
