// Links and strips of links, a colour at a time: those of one colour share no particle.

#define VELOCITY_ACCESS coherent  // local relaxation reads what other threads of its dispatch wrote
#include "common.glsl"

struct Link {
  uint a;
  uint b;
  float min_length;
  float max_length;
  float compliance;  // 1/k
  float offset;      // as in link_offsets.hpp; numbers.x is the fraction of it that is left
  float damping;     // N·s/m
  uint period;       // of local relaxation: it is solved in the sweeps that are multiples of this
};
BUFFER(Link, link);
BUFFER(vec2, multiplier);  // λ = tension × h²: in this substep, and summed over the step
BUFFER(uint, local_colour_start);
BUFFER(uint, strip_start);  // for each, its first link. Those of a strip are in order, each from a to b.

float extension_of(uint k, float size) {
  float net = size - numbers.x * link[k].offset;
  return net - clamp(net, link[k].min_length, link[k].max_length);
}

// XPBD (Macklin et al. 2016), as in link_kernels.cpp: with α = 1/(k·h²),
//   Δλ = (C − α·λ) / (w_a + w_b + α),
// and each end gains the velocity w·Δλ/h toward the other.
void relax(uint k, bool is_first) {
  uint a = link[k].a;
  uint b = link[k].b;
  vec4 va = velocity[a];
  vec4 vb = velocity[b];
  vec3 d = offset_of(b, position_of(a)) + h * (vb.xyz - va.xyz) + vec3(0.0, 1e-15, 0.0);
  float size = length(d);
  float w = va.w + vb.w;
  vec2 sums = multiplier[k];
  float previous = is_first ? 0.0 : sums.x;
  float total = extension_of(k, size + w * previous) / (w + link[k].compliance / (h * h));
  multiplier[k] = vec2(total, sums.y + (total - previous));
  vec3 impulse = d * ((total - previous) / (size * h));
  velocity[a].xyz = va.xyz + va.w * impulse;
  velocity[b].xyz = vb.xyz - vb.w * impulse;
}

// arguments.x: whether this is the substep's first sweep.
void solve_link(uint k) {
  relax(k, arguments.x != 0u);
}

// A strip, by two tridiagonal systems, as in strip_kernels.cpp, which derives them. arguments.x is as
// above.
void solve_strip(uint strip) {
  const uint max_links = 32u;
  const float max_compression = 0.25;
  const float regularisation = 1e-3;
  uint first = strip_start[strip];
  uint count = strip_start[strip + 1u] - first;
  // For each link: its vector d, and the inverse mass of its first end. Then, of its multiplier over
  // its length: the value if the next link's were 0, and the coefficient of that.
  vec4 vectors[max_links + 1u];
  vec2 densities[max_links];

  dvec3 xa = position_of(link[first].a);
  vec4 va = velocity[link[first].a];
  vec3 before = vec3(0.0);
  float inverse_pivot = 0.0;
  float density = 0.0;
  for (uint i = 0u; i < count; ++i) {
    uint k = first + i;
    dvec3 xb = position_of(link[k].b);
    vec4 vb = velocity[link[k].b];
    vec3 d = vec3(xb - xa) + h * (vb.xyz - va.xyz) + vec3(0.0, 1e-15, 0.0);
    float size = length(d);
    float compliance = link[k].compliance / (h * h);
    float target = link[k].max_length + numbers.x * link[k].offset +
                   (arguments.x != 0u ? 0.0 : compliance * multiplier[k].x);
    float coupling = va.w * dot(d, before);
    float coefficient = coupling * inverse_pivot;
    inverse_pivot = 1.0 / (((1.0 + regularisation) * (va.w + vb.w) + compliance) * size * size -
                           coupling * coefficient);
    density = (size * (size - target) + coupling * density) * inverse_pivot;
    vectors[i] = vec4(d, va.w);
    densities[i] = vec2(density, coefficient);
    before = d;
    xa = xb;
    va = vb;
  }

  // From the last link back: its multiplier, and the elimination of its second end's displacement δ.
  // That leaves δ = xyz + w·(the δ before it), in the place of the next link's vector.
  float next_w = va.w;
  float coefficient = 0.0;
  vec4 after = vec4(0.0);  // the next link's force is xyz, less w·δ
  for (uint i = count; i-- > 0u;) {
    uint k = first + i;
    vec4 own = vectors[i];
    float size = length(own.xyz);
    float w = own.w + next_w;
    float rest = link[k].max_length + numbers.x * link[k].offset;
    density = max(densities[i].x + coefficient * density, -max_compression * rest / (w * size));
    coefficient = densities[i].y;
    float change = density * size;
    vec2 sums = multiplier[k];
    sums = vec2(arguments.x != 0u ? 0.0 : sums.x, sums.y) + change;
    multiplier[k] = sums;
    float new_length = rest + link[k].compliance / (h * h) * sums.x + regularisation * w * change;
    float pull = change > 0.0 ? change / max(new_length, 1e-15) : density;
    vec4 force = vec4(pull * own.xyz, max(pull, 0.0));
    float diagonal = 1.0 + next_w * after.w;
    float pivot = diagonal + next_w * force.w;
    vec4 solution = next_w / pivot * vec4(after.xyz - force.xyz, force.w);
    vectors[i + 1u] = solution;
    after = vec4(force.xyz + force.w * solution.xyz, force.w * diagonal / pivot);
    next_w = own.w;
  }

  vec3 delta = next_w / (1.0 + next_w * after.w) * after.xyz;
  velocity[link[first].a].xyz += delta / h;
  for (uint i = 0u; i < count; ++i) {
    delta = vectors[i + 1u].xyz + vectors[i + 1u].w * delta;
    velocity[link[first + i].b].xyz += delta / h;
  }
}

// Local relaxation, as in local_relaxation.hpp. Its links are few, so one workgroup makes all the
// iterations. arguments: whether it is the first time in the substep, the iterations, the colours.
void solve_local_links(uint lane) {
  for (uint sweep = 1u; sweep <= arguments.y; ++sweep) {
    for (uint colour = 0u; colour < arguments.z; ++colour) {
      uint end = local_colour_start[colour + 1u];
      for (uint k = local_colour_start[colour] + lane; k < end; k += uint(GROUP_SIZE)) {
        if (sweep % link[k].period != 0u) break;  // the rest of its colour have longer periods
        relax(k, arguments.x != 0u && sweep == link[k].period);
      }
      memoryBarrierBuffer();
      barrier();
    }
  }
}

// A dashpot by backward Euler: f = c·v / (1 + h·c·(w_a + w_b)).
void damp_link(uint k) {
  uint a = link[k].a;
  uint b = link[k].b;
  vec3 d = offset_of(b, position_of(a));
  float size = length(d);
  bool is_slack = link[k].min_length != link[k].max_length && extension_of(k, size) == 0.0;
  if (size == 0.0 || is_slack) return;
  vec4 va = velocity[a];
  vec4 vb = velocity[b];
  float c = link[k].damping;
  float impulse = h * c * dot(vb.xyz - va.xyz, d) / (size * (1.0 + h * c * (va.w + vb.w)));
  multiplier[k].y += h * impulse;
  velocity[a].xyz = va.xyz + d * (va.w * impulse / size);
  velocity[b].xyz = vb.xyz - d * (vb.w * impulse / size);
}
