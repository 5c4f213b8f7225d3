#pragma once

#include <span>
#include <vector>

#include "physics/touch/meeting.hpp"
#include "physics/touch/neighbourhood.hpp"

namespace taut {

// Finds the pairs of parts that are headed to meet in a substep. Few are, so they pass through
// three sieves, each finer and dearer than the last:
//   1. have their particles drifted from their paths by what the search left them to spare?
//   2. in floats, a pack at a time: does no axis keep them apart throughout the substep?
//   3. in doubles: are their closest points headed to touch?
// It changes no velocity, so batches of pairs can go to any thread.
class PartMeetings {
 public:
  struct Batch {
    std::vector<Meeting> meetings;
  };

  void begin_substep(const Neighbourhood& near);

  // Those that this substep has not found before, in the order of the pairs.
  std::span<const Batch> find(const Substep& substep, const Neighbourhood& near);

 private:
  static constexpr std::size_t batch_size = 512;  // pairs

  bool note_moves(const Substep& substep, const Neighbourhood& near);
  std::span<const Index> pick_due(const Neighbourhood& near, std::size_t batch,
                                  std::span<Index> room) const;
  void sift(const Substep& substep, const Neighbourhood& near, std::span<const Index> due,
            Batch& batch);
  void meet(const Substep& substep, const Neighbourhood& near, Index number, Batch& batch);

  std::vector<Batch> batches_;
  std::vector<std::uint8_t> met_;  // for each pair
  bool first_look_ = true;         // of this substep

  // For each particle; only those in pairs are kept up to date.
  std::vector<float> drifts_;          // m from its path that it is headed
  std::vector<WidePath> moves_;        // its way through this substep
  std::vector<Vec3> seen_;             // its velocity at the last look
  std::vector<std::uint8_t> stirred_;  // whether that had changed since the look before
};

}  // namespace taut
