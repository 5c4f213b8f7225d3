// Weakly compressible SPH, as in liquid_solver.cpp and liquid_walls.cpp. docs/theory/liquids.md derives
// what is here.

#include "common.glsl"
#include "slots.glsl"
#include "changes.glsl"
#include "closest_points.glsl"
#include "liquid.glsl"

BUFFER(uvec4, nearest_face);

const float kernel_scale = 1.0 / 40.76733;  // the spline's sum over a cubic lattice

// The quartic spline is W = Σ weights·pieces⁴, and its slope is −4·Σ weights·pieces³.
const vec3 spline_weights = vec3(1.0, -5.0, 10.0);

vec3 spline_pieces(float q) {
  return max(2.35 * vec3(1.0, 0.6, 0.2) - q, 0.0);
}

float spline(float q) {
  vec3 squares = spline_pieces(q) * spline_pieces(q);
  return dot(spline_weights, squares * squares);
}

// A particle's slots, and then the nearest triangle of particles.
struct Walls {
  mat4x3 normals;
  vec4 nearness;  // from 0 at one spacing to 1 at a half
  vec4 shares;    // of the kernel, at contact
  uvec4 face;
  vec3 face_weights;
};

Walls walls_of(uint i) {
  float spacing = liquid[0].spacing;
  Walls walls = Walls(mat4x3(0.0), vec4(0.0), vec4(0.0), nearest_face[i], vec3(0.0));
  vec4 distances = vec4(spacing);
  FOR_SLOTS(s, i) {
    uint k = s / particle_count;
    walls.normals[k] = slot[s].normal;
    distances[k] = slot[s].gap + spacing / 2.0;
    walls.shares[k] = part[slot[s].part].material.wall_share;
  }
  if (walls.face.x != none) {
    dvec3 origin = position_of(i);
    mat3 x = mat3(offset_of(walls.face.x, origin), offset_of(walls.face.y, origin),
                  offset_of(walls.face.z, origin));
    walls.face_weights = closest_on_triangle(x[1] - x[0], x[2] - x[0], -x[0]);
    vec3 offset = -(x * walls.face_weights);
    walls.normals[3] = offset / (length(offset) + 1e-30);
    distances[3] = length(offset) - owner[node[walls.face.x].owner].radius;
    walls.shares[3] = owner[node[walls.face.x].owner].material.wall_share;
  }
  walls.nearness = clamp(2.0 - 2.0 * distances / spacing, 0.0, 1.0);

  // One counts as far as it faces another way than each that fills more, and stands clear of it.
  vec4 fills = walls.shares * smoothstep(0.0, 1.0, walls.nearness) - 1e-7 * vec4(0.0, 1.0, 2.0, 3.0);
  for (int k = 0; k < 4; ++k) {
    vec4 cosines = walls.normals[k] * walls.normals;
    vec4 levels = cosines * distances / max(distances[k], spacing / 4.0);
    walls.shares *= mix(vec4(1.0), smoothstep(0.0, 0.6, 0.8 - max(abs(cosines), levels)),
                        lessThan(fills, fills[k].xxxx));
  }
  return walls;
}

// The share of the kernel that each leaves clear.
vec4 clear_of(Walls walls) {
  return 1.0 - walls.shares * smoothstep(0.0, 1.0, walls.nearness);
}

float product(vec4 v) {
  return v.x * v.y * v.z * v.w;
}

// p = B·max(e + κ·(e − ē) + β·δe, 0). numbers: κ, β, and the greatest e.
void find_pressure(uint at) {
  uint d = place[at].drop;
  uint i = drop[d].particle;
  vec3 point = place[at].point.xyz;
  float sum = spline(0.0);
  uint stride = liquid[0].count;
  for (uint k = at + stride, last = at + stride * neighbour[at]; k <= last; k += stride)
    sum += spline(distance(point, place[neighbour[k]].point.xyz));
  float clear = product(clear_of(walls_of(i)));
  drop[d].wall_fill = 1.0 - clear;
  float now = clamp(kernel_scale * sum - clear, 0.0, numbers.z);
  float mean = mix(drop[d].mean_compression, now, liquid[0].relaxation);
  float strain = now + numbers.x * (now - mean) + numbers.y * (now - drop[d].compression);
  drop[d].compression = now;
  drop[d].mean_compression = mean;
  place[at].motion = vec4(velocity[i].xyz, liquid[0].modulus * max(strain, 0.0));
}

// The pressure p on a wall's share does the work p·V·Δshare. The shear of the no-slip condition is
// implicit, since a sheet may be far lighter than the particle. Returns the impulse on the particle.
vec3 push_walls(uint i, Walls walls, float pressure, float viscosity) {
  float spacing = liquid[0].spacing;
  vec4 clear = clear_of(walls);
  vec4 slopes = 12.0 * walls.shares * walls.nearness * (1.0 - walls.nearness) * product(clear) / clear;
  vec4 drags = 2.0 * viscosity * spacing * smoothstep(0.0, 1.0, walls.nearness);
  vec3 sum = vec3(0.0);
  for (uint k = 0u; k < 4u; ++k) {
    if (walls.nearness[k] == 0.0) continue;
    uint b = k < 3u ? part[slot[k * particle_count + i].part].body : body_count;
    vec4 other = vec4(body_velocity_at(b, arm_to(b, i)), 4.0 * body[b].inverse_mass);
    uint corners = k < 3u ? 0u : 3u;
    for (uint j = 0u; j < corners; ++j)
      other += walls.face_weights[j] * velocity[walls.face[j]] * vec4(1.0, 1.0, 1.0, walls.face_weights[j]);
    vec3 normal = walls.normals[k];
    vec3 slip = velocity[i].xyz - other.xyz;
    vec3 impulse = h * (normal * (pressure * spacing * spacing * slopes[k]) -
                        (slip - normal * dot(slip, normal)) *
                            (drags[k] / (1.0 + h * drags[k] * (velocity[i].w + other.w))));
    push_body(b, arm_to(b, i), -impulse);
    for (uint j = 0u; j < corners; ++j)
      add_change(walls.face[j], -impulse * (walls.face_weights[j] * velocity[walls.face[j]].w));
    if (k < 3u) slot[k * particle_count + i].wall_impulse = impulse;
    sum += impulse;
  }
  return sum;
}

// f = Δ·Σ |W′|/q·((pᵢ + pⱼ)·(xᵢ − xⱼ) + (μᵢ + μⱼ)·(vⱼ − vᵢ)).
void apply_pressure(uint at) {
  uint d = place[at].drop;
  uint i = drop[d].particle;
  vec4 point = place[at].point;
  vec4 motion = place[at].motion;
  vec3 sum = vec3(0.0);
  vec2 mean = vec2(0.0, 1e-20);  // of pᵢ + pⱼ, with the same weights
  uint stride = liquid[0].count;
  for (uint k = at + stride, last = at + stride * neighbour[at]; k <= last; k += stride) {
    uint other = neighbour[k];
    vec4 other_point = place[other].point;
    vec4 other_motion = place[other].motion;
    vec3 offset = point.xyz - other_point.xyz;
    float q = length(offset);
    vec3 pieces = spline_pieces(q);
    float slope = q > 0.01 ? dot(spline_weights, pieces * pieces * pieces) / q : 0.0;
    float pressures = motion.w + other_motion.w;
    sum += slope * (pressures * offset + (point.w + other_point.w) * (other_motion.xyz - motion.xyz));
    mean += slope * vec2(pressures, 1.0);
  }
  float spacing = liquid[0].spacing;
  Walls walls = walls_of(i);
  vec3 of_neighbours = sum * (4.0 * kernel_scale * h * spacing * spacing * velocity[i].w);
  drop[d].velocity_change = of_neighbours;
  velocity[i].xyz += of_neighbours + velocity[i].w * push_walls(i, walls, motion.w, drop[d].wall_viscosity);
  drop[d].pressure = mean.x / (2.0 * mean.y) * product(clear_of(walls));
}

// For the sheets that are its walls.
void apply_changes(uint i) {
  velocity[i].xyz += take_change(i);
}
