#pragma once

#include "physics/matter/liquid_walls.hpp"

namespace taut {

// The liquid in a narrow gap between a body and a boundary or another body.
//
// No particle fits in a gap of under one spacing, and in one of a few spacings they form layers,
// whose force oscillates with the width. So there the body feels a film instead. Its pressure is
// hydrostatic, and is fitted to the liquid round its rim:
//   p = φ·max(p₀ + ρ·g·x, 0),
// where φ is the share of that rim which is wet. docs/theory/liquids.md has the weights.
class LiquidFilms {
 public:
  LiquidFilms(const Topology& topology, const Boundaries& boundaries, double spacing);

  // Notes the bodies' velocities, before any warm start has changed them.
  void begin_substep(const Substep& substep);

  struct Reading {
    double pressure = 0;   // Pa
    double wall_fill = 0;  // the share of its kernel that walls fill
  };
  using ReadingIn = std::function<Reading(Index slot)>;

  // Once a step, with the grid sorted at its start.
  void find(const Substep& substep, const LiquidGrid& grid, const ReadingIn& reading_in);

  // The particles in the films. In each substep the caller fills in the rest.
  struct Sample {
    Index particle = 0;
    Vec3 position{0};
    Vec3 velocity_change{0};  // by the forces between particles
  };
  [[nodiscard]] std::span<Sample> samples() { return samples_; }

  // Then this gives the bodies the films' pressure, less the load of those particles.
  void apply(const Substep& substep);

  // Adds the last substep's forces.
  void report_loads(const Substep& substep, std::vector<ContactLoad>& loads) const;

 private:
  // A piece of a body's surface, in the body's frame.
  struct Facet {
    Vec3 point{0};
    Vec3 normal{0};
    double area = 0;  // m²
  };
  // A place on a body that is in a film. Within a step it moves only along its normal: if it
  // turned with the body, it would spin a ball up.
  struct Place {
    Index film = 0;
    double weight = 0;
    Vec3 local_point{0};  // in the body's frame
    Vec3 arm{0};          // these three in the world's axes
    Vec3 normal{0};
    Vec3 across{0};  // the normal of the film's other side
  };
  // On a body.
  struct Wrench {
    Vec3 force{0};
    Vec3 moment{0};   // about its centre
    double size = 0;  // N: the sum of the parts' magnitudes

    void add(const Place& place, double inward);
  };
  struct Film {
    Index body = 0;
    Index boundary = no_index;  // its other side is one of these two
    Index other_body = no_index;
    PosedShape other_shape;
    Index liquid = no_index;  // an object at its rim
    Vec3 origin{0};
    double pressure = 0;  // Pa at that origin
    double density = 0;   // kg/m³
    double wet = 0;       // φ
    double area = 0;      // m²
    double damping = 0;   // Pa·s/m, against a change of its width
    // In this substep.
    Wrench push;  // of its pressure
    Wrench load;  // of its particles, which it cancels
    Wrench net;
  };
  struct WetFacet {
    Place place;
    double area = 0;  // m²
  };
  struct FilmParticle {
    Place place;           // the nearest
    double clearance = 0;  // spacings from the film's other side
  };
  // From a point of a body, across to the other side of a film.
  struct Gap {
    SignedDistance other;
    double width = infinity;  // spacings along the point's normal
  };
  struct RimPoint {
    Vec3 point{0};
    double area = 0;  // m², times its weight
    double wet = 0;
  };

  static std::vector<Facet> facets_of(const Shape& shape, double spacing);
  void add_films(const Substep& substep, Index body);
  [[nodiscard]] SignedDistance distance_across(const Film& film, const Vec3& point) const;
  [[nodiscard]] Gap gap_at(const Substep& substep, const Film& film, const Vec3& point,
                           const Vec3& normal) const;
  void cover_facets(const Substep& substep, Index body, Index first_film);
  void fit_pressure(const Substep& substep, const LiquidGrid& grid, const ReadingIn& reading_in,
                    std::span<const Gap> gaps, Film& film);
  void cover_particles(const Substep& substep, const LiquidGrid& grid, Index body,
                       Index first_film);
  void add_pressures(const Substep& substep);
  void add_loads(const Substep& substep);

  const Boundaries& boundaries_;
  double spacing_;
  std::vector<std::vector<Facet>> facets_;  // for each body that has been wet
  std::vector<Index> resolved_;             // the bodies that particles touch
  std::vector<Motion> motions_;             // for each body
  std::vector<Film> films_;                 // in the order of their bodies
  std::vector<WetFacet> wet_facets_;
  std::vector<FilmParticle> particles_;
  std::vector<Sample> samples_;  // for each of those

  // Scratch space.
  std::vector<Aabb> boxes_;        // for each body
  std::vector<Index> near_slots_;  // these three are of one body
  std::vector<Gap> gaps_;          // for each film, for each facet
  std::vector<double> narrowest_;  // for each facet, in spacings
  std::vector<RimPoint> rim_;
  std::vector<Index> slots_;
};

}  // namespace taut
