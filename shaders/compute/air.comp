// Quadratic drag, as in particle_air.hpp. Each particle gathers a resistance matrix C from its
// triangles and links, and feels C·u, where u is the air's velocity relative to it.

#include "common.glsl"
#include "one_rings.glsl"

struct Air {
  mat3 response;  // the change of velocity in a substep is this times u
  vec3 wind;
  float drag;  // q = ρ·Cd/2
  float surface_factor;
  float thickness;
};
BUFFER(Air, air);
BUFFER(vec4, air_force);  // C·u, and the trace of h·C/m
BUFFER(vec4, gust);       // two for each wave: turns per metre and phase; amplitude

// As Wind::at(). numbers: the mean wind. arguments.x: the number of waves.
void find_wind(uint i) {
  vec3 wind = numbers.xyz;
  for (uint k = 0u; k < arguments.x; ++k) {
    float turns = gust[2u * k].w - dot(gust[2u * k].xyz, vec3(position_of(i)));
    float x = 2.0 * (turns - round(turns));
    wind += gust[2u * k + 1u].xyz * (x * (1.0 - x * x) * (7.0 - 3.0 * x * x) / 1.6645);
  }
  air[i].wind = wind;
}

vec3 flow_at(uint i) {
  return air[i].wind - velocity[i].xyz;
}

mat3 resistance_of(uint i) {
  uint first = one_ring_start[i];
  uint end = one_ring_start[i + 1u];
  dvec3 origin = position_of(i);
  vec3 flow = flow_at(i);
  float thickness = air[i].thickness;
  mat3 sum = mat3(first == end ? 0.7853982 * thickness * thickness * length(flow) : 0.0);
  for (uint k = first; k < end; ++k) {
    uvec2 others = one_ring[k];
    vec3 side = offset_of(others.x, origin);
    vec3 flows = flow + flow_at(others.x);
    if (others.x == others.y) {
      float across = thickness * length(cross(side, flows)) / 4.0;
      sum += across * (mat3(1.0) - outerProduct(side, side) / (length_squared(side) + 1e-30));
    } else {
      vec3 normal = cross(side, offset_of(others.y, origin));
      float speed = length(flows + flow_at(others.y));
      sum += outerProduct(normal, normal) *
             (air[i].surface_factor * speed / (18.0 * length(normal) + 1e-30));
    }
  }
  return air[i].drag * sum;
}

// R = I − (I + S + S² + S³ + S⁴)⁻¹ with S = h·C/m, as in drag_response(). Written as
// (I + S + S² + S³ + S⁴)⁻¹·(S + S² + S³ + S⁴), it keeps its precision when S is small.
void find_response(uint i) {
  const float max_trace = 4.0;  // beyond it R hardly changes, but the inverse loses precision
  mat3 resistance = resistance_of(i);
  mat3 s = resistance * (h * velocity[i].w);
  float trace = s[0][0] + s[1][1] + s[2][2];
  s *= max_trace / max(trace, max_trace);
  mat3 powers = (s + s * s) * (mat3(1.0) + s * s);
  air[i].response = inverse(mat3(1.0) + powers) * powers;
  air_force[i] = vec4(resistance * flow_at(i), trace);
}

void apply_drag(uint i) {
  velocity[i].xyz += air[i].response * flow_at(i);
}
