// Gas, as in gas.cpp. A workgroup takes each chamber, and sums in a fixed order.

#define GROUP_SIZE 256
#include "common.glsl"
#include "one_rings.glsl"

struct Chamber {
  double amount;      // absolute pressure × volume
  double ambient;     // Pa
  double multiplier;  // pressure × h², so far in this substep
  double mobility;    // S = Σ w·|∇V|²
  uint first;         // of its particles, which are consecutive
  uint end;
  uint is_planar;
  float lift;  // kg/m³: the density of the air less that of its gas
};
BUFFER(Chamber, chamber);
BUFFER(vec4, volume_gradient);
BUFFER(vec4, velocity_before);

#define FOR_PARTICLES(c) \
  for (uint i = chamber[c].first + gl_LocalInvocationIndex; i < chamber[c].end; i += uint(GROUP_SIZE))

shared dvec4 terms[GROUP_SIZE];
shared dvec4 partial_sums[16];

dvec4 group_sum(dvec4 term) {
  uint lane = gl_LocalInvocationIndex;
  terms[lane] = term;
  barrier();
  dvec4 sum = dvec4(0.0);
  for (uint k = lane; lane < 16u && k < uint(GROUP_SIZE); k += 16u) sum += terms[k];
  if (lane < 16u) partial_sums[lane] = sum;
  barrier();
  sum = dvec4(0.0);
  for (uint k = 0u; k < 16u; ++k) sum += partial_sums[k];
  return sum;
}

// ∇V at a particle, and its term of V = Σ x·∇V/3; for an area, Σ x·∇V/2.
vec4 gradient_and_volume(uint c, uint i) {
  uint first = chamber[c].first;
  uint last = chamber[c].end - 1u;
  dvec3 origin = position_of(i);
  vec3 v = velocity[i].xyz;
  vec3 from_first = -predicted_offset(first, origin, v);
  if (chamber[c].is_planar != 0u) {
    vec3 chord = predicted_offset(i == last ? first : i + 1u, origin, v) -
                 predicted_offset(i == first ? last : i - 1u, origin, v);
    vec3 gradient = vec3(chord.y, -chord.x, 0.0) / 2.0;
    return vec4(gradient, dot(from_first, gradient) / 2.0);
  }
  vec3 gradient = vec3(0.0);
  for (uint k = one_ring_start[i], end = one_ring_start[i + 1u]; k < end; ++k) {
    gradient += cross(predicted_offset(one_ring[k].x, origin, v),
                      predicted_offset(one_ring[k].y, origin, v)) / 6.0;
  }
  return vec4(gradient, dot(from_first, gradient) / 3.0);
}

// The multiplier at which Boyle's law holds for the volume V′ after the substep:
//   V′² − (V − h²·S·ambient)·V′ − h²·S·amount = 0,   where V is the volume with no pressure.
double multiplier_for(uint c, double free_volume, double mobility) {
  double b = free_volume - double(h * h) * mobility * chamber[c].ambient;
  double product = double(h * h) * mobility * chamber[c].amount;
  double root = sqrt(b * b + 4.0 * product);
  double volume = b >= 0.0 ? (b + root) / 2.0 : 2.0 * product / (root - b);
  return mobility > 0.0 ? (volume - free_volume) / mobility : 0.0;
}

// Before the links. arguments.x: whether it is the substep's first iteration, which also applies
// buoyancy, as the pressure Δρ·g·(centroid − x).
void solve_gas(uint thread) {
  uint c = thread / uint(GROUP_SIZE);
  double previous = arguments.x != 0u ? 0.0 : chamber[c].multiplier;
  dvec3 origin = position_of(chamber[c].first);
  dvec4 sums = dvec4(0.0);
  FOR_PARTICLES(c) {
    vec4 own = gradient_and_volume(c, i);
    volume_gradient[i] = own;
    sums.xyz += dvec3(own.w, velocity[i].w * length_squared(own.xyz), dot(gravity, offset_of(i, origin)));
  }
  sums = group_sum(sums);
  double total = multiplier_for(c, sums.x - previous * sums.y, sums.y);
  float mean_potential = float(sums.z) / float(chamber[c].end - chamber[c].first);
  float lift = arguments.x != 0u && sums.x > 0.0 ? h * chamber[c].lift : 0.0;
  FOR_PARTICLES(c) {
    vec4 v = velocity[i];
    vec3 response = v.w * volume_gradient[i].xyz;
    v.xyz += response * (lift * (mean_potential - dot(gravity, offset_of(i, origin))));
    velocity_before[i] = v;
    velocity[i].xyz = v.xyz + response * (float(total - previous) / h);
  }
  if (gl_LocalInvocationIndex != 0u) return;
  chamber[c].multiplier = total;
  chamber[c].mobility = sums.y;
}

// The links and the gas act along gradients at the predicted positions, which leaves a small torque.
// This takes it out of a chamber with no pin: v −= (I⁻¹·ΔL) × r.
void restore_angular_momentum(uint c) {
  dvec3 origin = position_of(chamber[c].first);
  vec4 first_moments = vec4(0.0);  // m·r, and m
  vec4 squares = vec4(0.0);        // and the number of pins
  vec3 products = vec3(0.0);
  vec3 momentum = vec3(0.0);
  FOR_PARTICLES(c) {
    vec4 v = velocity[i];
    float m = v.w > 0.0 ? 1.0 / v.w : 0.0;
    vec3 r = offset_of(i, origin);
    first_moments += m * vec4(r, 1.0);
    squares += vec4(m * r * r, v.w > 0.0 ? 0.0 : 1.0);
    products += m * r.yzx * r.zxy;
    momentum += cross(m * r, v.xyz - velocity_before[i].xyz);
  }
  first_moments = vec4(group_sum(first_moments));
  squares = vec4(group_sum(squares));
  products = vec3(group_sum(vec4(products, 0.0)));
  momentum = vec3(group_sum(vec4(momentum, 0.0)));
  if (squares.w > 0.0) return;
  vec3 centre = first_moments.xyz / first_moments.w;
  mat3 second = mat3(squares.x, products.z, products.y, products.z, squares.y, products.x,
                     products.y, products.x, squares.z) - outerProduct(first_moments.xyz, centre);
  float trace = second[0][0] + second[1][1] + second[2][2] + 1e-30;
  vec3 spin = inverse(mat3(1.00001) - second / trace) * (momentum / trace);
  FOR_PARTICLES(c) velocity[i].xyz -= cross(spin, offset_of(i, origin) - centre);
}

// After the links, along the same gradient, which makes the whole iteration symmetric.
void solve_gas_again(uint thread) {
  uint c = thread / uint(GROUP_SIZE);
  double previous = chamber[c].multiplier;
  double volume = 0.0;
  FOR_PARTICLES(c) volume += gradient_and_volume(c, i).w;
  volume = group_sum(dvec4(volume)).x;
  double total = multiplier_for(c, volume - previous * chamber[c].mobility, chamber[c].mobility);
  FOR_PARTICLES(c)
    velocity[i].xyz += volume_gradient[i].xyz * (velocity[i].w * float(total - previous) / h);
  if (gl_LocalInvocationIndex == 0u) chamber[c].multiplier = total;
  restore_angular_momentum(c);
}
