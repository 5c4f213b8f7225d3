#pragma once

#include <array>
#include <vector>

#include "physics/air/relaxation.hpp"
#include "physics/air/wind.hpp"
#include "physics/substep.hpp"

namespace taut {

// The drag on one object of particles. With u the air's velocity against the part, and q = ρ·Cd/2:
//   a triangle of area A and normal n feels   q·A·|u|·(u·n)·n,
//   a link of length l and thickness d        q·l·d·|u⊥|·u⊥, where u⊥ is the part of u across it,
//   a particle that belongs to neither        q·(π·d²/4)·|u|·u.
// Each is a symmetric matrix times u. A particle gathers its share of these as its resistance C,
// and feels C·u with its own u, so it can be solved for by itself.
class Sail {
 public:
  // For each of the object's particles, `place_of` gives its place in `topology.carried`, or
  // no_index. Those entries are overwritten.
  Sail(const Topology& topology, const Object& object, std::span<Index> place_of);

  [[nodiscard]] std::size_t size() const { return particles_.size(); }

  void begin_step(const Substep& substep, const Wind& wind);
  void push(const Substep& substep);

 private:
  // A run of places, with every part that reaches into it. A part that reaches into two is worked
  // out twice, so that each band writes only to its own places and can go to any thread.
  struct Band {
    Index begin = 0;
    Index end = 0;
    std::vector<Triangle> triangles;
    std::vector<std::array<Index, 2>> links;
    std::vector<Index> beads;
  };

  template <typename Part>
  void add_to_bands(const Part& part, std::vector<Part> Band::* list);
  template <typename Visit>
  void for_each_band(const Visit& visit);
  void read_flow(const Substep& substep, const Band& band);
  void gather_resistances(const Substep& substep, const Band& band);
  void find_responses(const Substep& substep, const Band& band);

  double drag_;
  double thickness_;
  double exposure_ = 1;  // of its triangles

  // Parts name their particles by their places in `particles_`.
  std::vector<Index> particles_;  // those that move by themselves come first
  std::size_t own_count_ = 0;
  std::vector<Carried> passengers_;  // the rest, whose carriers take their pushes
  std::vector<Band> bands_;

  // For each place.
  std::vector<Vec3> wind_;
  std::vector<Vec3> position_;
  std::vector<Vec3> flow_;  // u
  std::vector<Symmetric> resistance_;
  std::vector<Symmetric> response_;  // the change of velocity in a substep is this times u

  int substeps_to_next_look_ = 0;
};

}  // namespace taut
