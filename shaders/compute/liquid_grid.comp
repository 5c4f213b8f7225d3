// The neighbours of each particle of liquid, by a counting sort into a grid (Hoetzlein 2014). Where a
// cell's particles are put differs from run to run, but their order within it does not.

#include "common.glsl"
#include "nodes.glsl"
#include "liquid.glsl"

BUFFER(uvec2, grid_cell);  // its first place, and how many it has
BUFFER(uint, unordered);

const float cell_size = 2.3;  // as in LiquidGrid

uint cell_at(ivec3 coordinates) {
  uvec3 bits = liquid[0].cell_bits;
  uvec3 wrapped = uvec3(coordinates) & ((uvec3(1u) << bits) - 1u);
  return (wrapped.z << bits.y | wrapped.y) << bits.x | wrapped.x;
}

void count_drop(uint d) {
  uint cell = cell_at(ivec3(floor(point_in_grid(drop[d].particle) / cell_size)));
  drop[d].cell = cell;
  drop[d].rank = atomicAdd(grid_cell[cell].y, 1u);
}

void allocate_cell(uint cell) {
  const uint max_in_cell = 2000u;
  uint count = grid_cell[cell].y;
  if (count > 0u) grid_cell[cell].x = atomicAdd(status[found_count], count);
  if (count > max_in_cell) status[is_crowded] = 1u;
}

void scatter_drop(uint d) {
  unordered[grid_cell[drop[d].cell].x + drop[d].rank] = d;
}

void order_drop(uint d) {
  uvec2 cell = grid_cell[drop[d].cell];
  uint at = cell.x;
  for (uint k = cell.x; k < cell.x + cell.y; ++k) at += unordered[k] < d ? 1u : 0u;
  vec3 point = point_in_grid(drop[d].particle);
  place[at] = Place(vec4(point, drop[d].viscosity), vec4(0.0), point, d);
}

// arguments.x: the most that it may have. It is not its own neighbour.
void list_neighbours(uint at) {
  vec3 point = place[at].point.xyz;
  ivec3 centre = ivec3(floor(point / cell_size));
  uint count = 0u;
  for (int k = 0; k < 27; ++k) {
    uvec2 cell = grid_cell[cell_at(centre + ivec3(k % 3, k / 3 % 3, k / 9) - 1)];
    for (uint other = cell.x; other < cell.x + cell.y && count < arguments.x; ++other) {
      if (other != at && length_squared(place[other].point.xyz - point) < cell_size * cell_size)
        neighbour[++count * liquid[0].count + at] = other;
    }
  }
  neighbour[at] = count;
  if (count == arguments.x) status[is_crowded] = 1u;
}

// numbers.x: the spacings that it may move before the next search. Drops that have left the bulk,
// and fall ever faster, call for none.
void move_point(uint at) {
  uint d = place[at].drop;
  vec3 point = point_in_grid(drop[d].particle);
  place[at].point.xyz = point;
  bool matters = drop[d].compression > 0.0 ||
                 distance(point, clamp(point, liquid[0].bulk_low, liquid[0].bulk_high)) < 4.0;
  if (matters && distance(point, place[at].sorted_at) > numbers.x) status[is_stale] = 1u;
}

// What the processor needs of a particle in a film (liquid_films.hpp).
struct FilmSample {
  vec3 offset;  // from the grid's origin
  uint drop;
  vec3 velocity_change;
};
BUFFER(FilmSample, film_sample);

void sample_film(uint k) {
  uint d = film_sample[k].drop;
  film_sample[k].offset = offset_of(drop[d].particle, liquid[0].origin);
  film_sample[k].velocity_change = drop[d].velocity_change;
}
