#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "physics/fracture/one_rings.hpp"
#include "physics/model/world.hpp"

namespace taut {

// Makes any number of tears in a world, which gets its new topology from finish(). Until then links
// keep their numbers. Particles and triangles keep theirs for good; new particles come last.
class Tearer {
 public:
  explicit Tearer(World& world);

  // Breaks one of an object's links. One with no triangles is removed. The edge of a sheet stays
  // with its triangles, and the sheet tears across it.
  void sever(Index object, Index link);

  // Opens a sheet along one of its edges.
  void slit(Index object, Index link);

  void finish();

  // Numbered as the links are until finish().
  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] const OneRings& one_rings() const { return one_rings_; }

 private:
  // tearer.cpp
  bool record_tear(Index object, Index link, bool lengthwise);
  void remove_link(Index object, Index link);
  void widen_hole(Index object, double length);

  // vertex_splitting.cpp
  struct Split;
  Index split(Index particle, std::span<const Index> triangles);
  void split_non_manifold(Index particle, Index neighbour_of_copy = no_index);
  [[nodiscard]] double mass_per_triangle(Index particle) const;
  Index duplicate_link(Index object, Index link);
  [[nodiscard]] bool left_with_copy(const Split& split, const Triangle& corners) const;
  void distribute_links(const Split& split);
  void distribute_bends(const Split& split);
  void transfer_mouse_constraint(const Split& split);

  World* world_;
  std::shared_ptr<Topology> topology_;
  OneRings one_rings_;
  std::vector<Index> removed_links_;
  std::vector<Index> removed_bends_;
};

// Replays tears in a world as it was built. Those of links that it lacks are skipped.
void replay_tears(World& world, std::span<const Tear> tears);

// How many particles an object had before tears added any.
std::size_t count_built_particles(const Topology& topology, const Object& object);

// A straight stroke of an infinitely long knife: all that lies between two rays in one plane. They
// are the lines of sight through the ends of the stroke, so they share an origin or are parallel.
struct Slice {
  std::array<Vec3, 2> origins{};
  std::array<Vec3, 2> directions{};
};

// Severs the links without triangles that the stroke crosses, and slits sheets along the edges that
// are nearest to it.
void slice(World& world, const Slice& stroke);

}  // namespace taut
