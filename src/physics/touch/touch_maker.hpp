#pragma once

#include <vector>

#include "physics/collision/wall_contacts.hpp"
#include "physics/touch/neighbourhood.hpp"
#include "physics/touch/touch_list.hpp"

namespace taut {

// Makes the touches of a substep, from those pairs of a neighbourhood that are headed to meet.
//
// A touch takes its point, its normal and its gap from the start of the substep, when the two are
// known to be on the right sides of each other, and then lets them approach only as fast as closes
// that gap. So a small ball does not pass a coarse cloth at any speed.
class TouchMaker {
 public:
  // Comes before any force has acted.
  void begin_substep(const Substep& substep, const BodySubstep& bodies, const Mounts& mounts,
                     const WallContacts& walls, Neighbourhood& near);

  // Adds the touches that the present velocities call for. Returns whether there were any.
  bool gather();

  TouchList list;
  std::vector<Index> with_parts;
  std::vector<Index> with_bodies;  // those that move, then those that do not and the walls
  std::vector<Index> with_walls;

 private:
  struct Meeting {
    std::span<const Index> particles;
    std::span<const double> weights;
    Gap gap;
    Surface surface;
    Lever lever;
    Vec3 driven{0};     // the velocity of a body that a track moves
    double leeway = 0;  // m that it may close beyond the gap
  };

  // A touch that starts inside a body.
  struct Overlap {
    std::array<Index, 2> of{};  // the object and the body
    Index touch = 0;
    double depth = 0;
    bool deep = false;
  };

  void meet_parts();
  void meet(PartPair& pair);
  void meet(BodyPair& pair);
  void meet_walls(Index particle);
  void ease_overlaps();
  void add_term(Index particle, double weight);
  Index add(const Meeting& meeting);
  Lever lever_at(Index body, const Vec3& point);
  [[nodiscard]] double clearance_at(Index particle) const;
  [[nodiscard]] const Object& object_of(Index particle) const;

  const Substep* substep_ = nullptr;
  const BodySubstep* bodies_ = nullptr;
  const Mounts* mounts_ = nullptr;
  const WallContacts* walls_ = nullptr;
  Neighbourhood* near_ = nullptr;

  std::vector<Solid> solids_;         // for each body that is near
  std::vector<Index> mount_of_;       // for each body that is near
  std::vector<std::uint8_t> walled_;  // for each particle, whether the walls have been tried
  std::vector<Index> due_;
  std::vector<Overlap> overlaps_;
  std::vector<Index> with_moving_;
  std::vector<Index> with_fixed_;
  // Velocities at the start of the substep, if anything bounces.
  std::vector<Vec3> arriving_;
  std::vector<BodyState> arriving_bodies_;
};

}  // namespace taut
