#pragma once

#include <span>
#include <vector>

#include "physics/particles/bends.hpp"
#include "physics/particles/hinge_kernels.hpp"

namespace taut {

// The bending of sheets, in floats, many hinges at a time. The particles are someone else's:
// offsets from where they began the step, as in WideLinks.
//
// Every angle is measured where the particles are headed, and only then does any hinge push. So no
// hinge sees another's push, and a sheet at rest has exactly a plate's moments, which relaxing them
// in turn would not give. A vibration of frequency ω shrinks by 1 - ω²·h², which is stable up to
// ω²·h² = 4/3. A triangle stiffer than that allows acts as stiff as it can.
class WideHinges {
 public:
  WideHinges() = default;

  // `bends` are all the hinges of some objects. Slot `spare` holds no particle.
  WideHinges(const Topology& topology, std::span<const Index> bends, std::span<const Index> slot_of,
             Index spare);

  // Must follow any change of h or of a mass.
  void tune(const Topology& topology, std::span<const double> inverse_mass, double h);

  void begin_step(const Topology& topology, std::span<const Vec3> position);
  void solve(std::span<ParticleBlock> predicted);

 private:
  void add_facet(const Facet& facet, double scale, std::vector<std::uint8_t>& filled);

  std::vector<Facet> facets_;
  std::vector<HingePack> packs_;
  std::vector<std::size_t> colour_starts_{0};  // in packs
  std::vector<Index> bend_of_;                 // for each lane; no_index where a pack is not full
  std::vector<Index> lane_of_;                 // for each bend of the world
  std::vector<float> angles_;                  // for each lane
};

}  // namespace taut
