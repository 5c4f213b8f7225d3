#pragma once

#include <optional>

#include "physics/collision/boundaries.hpp"
#include "physics/geometry/posed_shape.hpp"
#include "physics/math/graph.hpp"
#include "physics/matter/liquid.hpp"
#include "physics/matter/liquid_grid.hpp"

namespace taut {

// A collider's nearest point is of use only if it is within reach, which saves most of the search.
SignedDistance distance_within(const PosedShape& shape, const Vec3& point, double reach);

// The surfaces beside a liquid's particles, each as its tangent plane.
//
// Ordinary contacts hold a particle half a spacing from a surface, and bear the load. But there it
// lacks the neighbours that would be behind the surface, and the liquid would crowd against it to
// make them up. So a wall fills that share of the kernel, as a density map does (Koschier and
// Bender 2017). The share rises smoothly from one spacing away and is level at the contact, so its
// force is slight and a light sheet can bear it.
class LiquidWalls {
 public:
  LiquidWalls(const Topology& topology, const Boundaries& boundaries, const Liquid& liquid);

  // For as long as no particle has moved by more than `margin`, in spacings.
  void find(const Substep& substep, const LiquidGrid& grid, double margin);

  // Finds each slot's share.
  void update(const Substep& substep, const LiquidGrid& grid);
  [[nodiscard]] float fill_of(std::size_t slot) const { return 1 - clear_[slot]; }
  // How many mirror images of its particle the walls stand for.
  [[nodiscard]] double images_of(std::size_t slot) const {
    return fill_of(slot) / Liquid::contact_share;
  }

  // Applies the pressure on those shares, and the shear of the no-slip condition, to both sides.
  void apply(const Substep& substep, const LiquidGrid& grid,
             const std::function<double(Index slot)>& pressure_in);

  // Adds the last substep's forces on bodies and sheets.
  void report_loads(const Substep& substep, const LiquidGrid& grid,
                    std::vector<ContactLoad>& loads) const;

 private:
  struct Candidate {
    Index slot = 0;
    Index body = no_index;
    std::optional<Triangle> triangle;  // of particles; a link has its second end twice
    SignedDistance nearest;
    double share = 0;  // as in Wall
  };
  // A body or an object that the particles touch.
  struct Surface {
    Index index = 0;
    double share = 0;  // as in Wall
  };
  struct Wall {
    Index slot = 0;
    Vec3 point{0};  // the nearest, and its normal
    Vec3 normal{0};
    std::optional<Triangle> triangle;
    Vec3 local_normal{0};             // in the frame of its body
    std::optional<PointRef> carrier;  // that point, of a body or a triangle
    double share = 0;                 // of the kernel, at contact
    double gap = 0;                   // m from contact
    double nearness = 0;              // from 0 at one spacing to 1 at a half
    Vec3 force{0};                    // N on the particle
  };

  static void follow(const Substep& substep, const Vec3& position, Wall& wall);
  static void stop_at(const Substep& substep, Index particle, Wall& wall);
  void search_boundaries(const Substep& substep, const LiquidGrid& grid);
  void search_body(const Substep& substep, const LiquidGrid& grid, const Surface& surface);
  void search_object(const Substep& substep, const LiquidGrid& grid, const Surface& surface);
  void search_triangle(const Substep& substep, const LiquidGrid& grid, const Triangle& corners);
  void choose_walls(const Substep& substep, const LiquidGrid& grid, std::span<const Index> of_slot);

  const Boundaries& boundaries_;
  double spacing_;
  double reach_ = 0;  // m
  std::vector<Surface> bodies_;
  std::vector<Surface> objects_;
  std::vector<Candidate> candidates_;
  CompressedAdjacency candidates_of_;  // for each slot
  std::vector<Index> slots_;
  std::vector<Wall> walls_;   // in the order of their slots
  std::vector<float> clear_;  // for each slot: Π (1 - share), which is exact in a corner
};

}  // namespace taut
