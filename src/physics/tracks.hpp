#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "physics/world.hpp"

namespace taut {

// Takes pins or a fixed body along a smooth curve, whatever is in the way. Where they are is a
// function of time alone: where they were built, plus offset_at().
struct Track {
  enum class Repeat : std::uint8_t { back_and_forth, loop, once };

  // The curve starts at no offset, and passes through each of `offsets`.
  Track(std::span<const Vec3> offsets, Repeat how);

  std::vector<Index> particles;
  Index body = no_index;
  Index object = 0;
  double start = 0;   // s
  double period = 1;  // s for a round trip, or for the one way of `once`

  [[nodiscard]] Vec3 offset_at(double time) const;
  [[nodiscard]] Vec3 offset_along(double share) const;  // from 0 to 1, over the whole curve
  [[nodiscard]] double top_speed() const;               // of what it moves, or more; m/s

 private:
  struct Knot {
    Vec3 offset{0};
    Vec3 tangent{0};
    double distance = 0;  // m, along the chords
  };

  std::vector<Knot> knots_;
  Repeat repeat_;
};

// Gives what the tracks move the velocity that takes it to its place by the end of a substep.
// `done` substeps of the step have been taken. Everything that touches it, or is tied to it, reads
// that velocity.
void steer_tracks(World& world, int done);

// Moves them with that velocity, as the solvers move the rest.
void move_along_tracks(World& world);

// Wakes the bodies that a moving track's body may touch in this step, or is joined to.
void wake_around_tracks(World& world);

}  // namespace taut
