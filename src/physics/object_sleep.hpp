#pragma once

#include <memory>
#include <vector>

#include "physics/geometry/bvh.hpp"
#include "physics/math/graph.hpp"
#include "physics/model/world.hpp"

namespace taut {

// Sleep for objects of particles, under XPBD. One that is asleep is left out of the step, and out
// of collision detection, so whatever could reach it within a step must wake it first.
//
// An island here is therefore a connected component of objects and bodies whose bounding boxes come
// so near, or that a link, an attachment or a joint connects. It sleeps and wakes as a whole.
class ObjectIslands {
 public:
  // Before a step: wakes the islands that anything awake has joined, and all if the world's
  // settings or topology have changed.
  void wake_disturbed(World& world);

  // After a step: notes which islands lay still, and puts those to sleep that have for long enough.
  void update_sleep(World& world);

 private:
  // An island's members are the objects, and then the bodies.
  struct Member {
    Aabb box;
    double speed = 0;     // m/s, of its fastest point
    double energy = 0;    // J, kinetic, of an object
    bool exists = false;  // it has particles, or is a body that can move
    bool driven = false;  // by the mouse, a motor, a trajectory, a leak, a tap or an input
  };

  void measure(const World& world);
  void find_driven(const World& world);
  void find_islands(const World& world);
  [[nodiscard]] bool is_still(const World& world, Index object) const;
  std::uint32_t hash_setup(const World& world);  // after measure()

  std::vector<Member> members_;
  std::vector<Vec3> corners_;  // of the boxes of those asleep
  DisjointSets islands_;
  std::vector<bool> marks_;    // for each island
  std::vector<bool> touches_;  // for each object
  Bvh<Aabb, 4> bvh_;
  std::vector<Bvh<Aabb, 4>::Item> items_;
  std::vector<std::array<Index, 2>> linked_;  // objects that a link connects
  std::shared_ptr<const Topology> topology_;  // that those and the hash are of
  std::uint64_t topology_hash_ = 0;
};

}  // namespace taut
