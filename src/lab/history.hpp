#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "lab/readings.hpp"
#include "lab/series.hpp"

namespace taut {

inline constexpr std::size_t default_history_bytes = std::size_t{32} << 20;

// All measures of a run over time, so that any can be plotted after the fact. When memory runs out
// the recent past keeps every step, and the rest keeps every second one, every fourth, and so on.
class History {
 public:
  struct Row {
    std::int64_t step = 0;
    double time = 0;
    Reading reading;
  };

  explicit History(std::size_t budget_bytes = default_history_bytes) : budget_(budget_bytes) {}

  // A step that is already known is left alone: after a rewind, replaying gives the same values.
  void record(const Clock& now, const Readings& readings);
  void forget_after(std::int64_t step);

  // In a scene of many objects each has little room. The world, and the last few objects favoured,
  // have much more.
  void favour(Index object);

  void set_budget(std::size_t budget_bytes);
  [[nodiscard]] std::size_t bytes() const;

  // After a rewind these reach past the present, until a command changes the future.
  [[nodiscard]] std::span<const Row> rows(Index object) const;
  [[nodiscard]] Series series(MeasureId id, double from = -infinity, double to = infinity) const;

 private:
  struct Track {
    std::vector<Row> rows;
    std::size_t capacity = 0;
    std::int64_t stride = 1;  // of the older rows

    void add(const Row& row);
    void thin();
  };

  void share_budget();

  std::size_t budget_;
  Track world_;
  std::vector<Track> objects_;
  std::deque<Index> favoured_;
};

}  // namespace taut
