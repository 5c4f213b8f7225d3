// The particles of all liquids. A place is an index in their order by cell.

struct Liquid {
  vec3 origin;  // of the grid
  float spacing;
  uvec3 cell_bits;  // the grid has 2 to these powers of cells, and repeats beyond them
  uint count;
  vec3 bulk_low;  // in spacings: round the particles that began the step with a pressure
  float modulus;
  vec3 bulk_high;
  float relaxation;  // the share of a substep in the mean of a compression
};
BUFFER(Liquid, liquid);  // only one

struct Drop {
  vec3 velocity_change;  // by its neighbours, in this substep
  float wall_fill;       // of its kernel. These two are for the films.
  uint particle;
  float compression;
  float mean_compression;
  float pressure;  // only a result
  float viscosity;  // between particles, over the spacing
  float wall_viscosity;
  uint cell;
  uint rank;  // in that, in no fixed order
};
BUFFER(Drop, drop);

struct Place {
  vec4 point;   // in spacings; the viscosity over the spacing
  vec4 motion;  // the velocity; the pressure
  vec3 sorted_at;
  uint drop;
};
BUFFER(Place, place);

// How many each place has, then the first of each, then the second, and so on.
BUFFER(uint, neighbour);

vec3 point_in_grid(uint particle) {
  return offset_of(particle, liquid[0].origin) / liquid[0].spacing;
}
