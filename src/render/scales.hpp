#pragma once

#include <span>

#include "physics/model/world.hpp"
#include "render/view.hpp"

namespace taut {

// What the colours, arrows and bars of a frame stand for. All panes share them, so that they can be
// compared by eye. A scale is 0 when nothing uses it.
struct Scales {
  Range color{0, 1};     // in the legend's unit
  double speed = 0;      // m/s, for a velocity arrow of full length
  double gas_force = 0;  // N, likewise
  double force = 0;      // N, for an arrow of full length in a free-body diagram
  double energy = 0;     // J, for a full bar
};

// The length of a full arrow, as a fraction of the height of the view.
inline constexpr double full_arrow_fraction = 0.09;

// Whether a quantity is one of links, rather than of particles.
inline bool is_of_links(Coloring coloring) {
  return coloring == Coloring::strain || coloring == Coloring::tension;
}

// Each particle's speed in m/s, or its stress or pressure in kPa; NaN if it has none.
std::vector<double> particle_values(const World& world, Coloring coloring);

// A link's strain in %, or its tension in N.
double link_value(const World& world, Index link, Coloring coloring);

// A round upper limit that rises at once, but falls only after some seconds of being too high: a
// scale that followed every swing could not be read.
class PeakHold {
 public:
  double update(double needed, double time);

 private:
  double limit_ = 0;
  double needed_since_ = 0;  // the highest limit needed since `last_reached_`
  double last_reached_ = 0;  // s
};

// Chooses the scales that the view's settings leave automatic.
class AutoScaler {
 public:
  Scales choose(std::span<const World* const> worlds, const View& view, double largest_energy,
                double largest_force = 0);

  void forget_forces() { force_ = {}; }

 private:
  Range color_range(std::span<const World* const> worlds, const View& view);

  // A rewind, another scene or another colouring starts afresh.
  double time_ = 0;
  std::shared_ptr<const Topology> topology_;
  Coloring coloring_ = Coloring::object;
  PeakHold above_zero_;
  PeakHold below_zero_;
  PeakHold speed_;
  PeakHold gas_force_;
  PeakHold force_;
  PeakHold energy_;
};

}  // namespace taut
