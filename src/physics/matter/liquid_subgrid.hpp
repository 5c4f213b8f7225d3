#pragma once

#include "physics/matter/liquid_walls.hpp"

namespace taut {

// The lift and drag on what is too narrow for a liquid to resolve, as in unresolved SPH-DEM
// (Robinson, Ramaioli and Luding 2014). It is cut into points. Each has a volume V, and is wet by
// the share φ of a kernel round it that the liquid fills. With u its velocity through the liquid,
//   f = -φ·(ρ·V·g + (3π·μ·L + ρ·Cd·A·|u|/2)·u).
// The liquid takes the opposite of the drag. It is not displaced.
class LiquidSubgrid {
 public:
  LiquidSubgrid(const Topology& topology, double spacing);

  void apply(const Substep& substep, const LiquidGrid& grid, const LiquidWalls& walls);

  // Adds the last substep's forces.
  void report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const;

 private:
  struct Sample {
    PointRef point;
    double volume = 0;     // m³
    double length = 0;     // m: L
    double drag_area = 0;  // m²: Cd·A
    // In this substep.
    Index liquid = no_index;  // an object that wets it
    Vec3 position{0};
    Vec3 lift{0};
    Vec3 drag{0};
  };
  struct Neighbour {
    Index particle = 0;
    double weight = 0;
  };

  void add_body(const Body& body, Index index);
  void add_strand(const Topology& topology, const Object& strand);
  // Returns φ. The weights sum to 1.
  double find_neighbours(const Substep& substep, const LiquidGrid& grid, const LiquidWalls& walls,
                         const Vec3& position);
  void apply(const Substep& substep, double wet, Sample& sample) const;

  double spacing_;
  std::vector<Sample> samples_;
  std::vector<Index> slots_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace taut
