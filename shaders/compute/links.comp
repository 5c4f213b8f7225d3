// Links, a colour at a time: those of one colour share no particle.

#include "common.glsl"

struct Link {
  uint a;
  uint b;
  float min_length;
  float max_length;
  float compliance;  // 1/k
  float offset;      // as in link_offsets.hpp; numbers.x is the fraction of it that is left
  float damping;     // N·s/m
};
BUFFER(Link, link);
BUFFER(vec2, multiplier);  // λ = tension × h²: in this substep, and summed over the step
BUFFER(uint, local_colour_start);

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

// Local relaxation, as in local_relaxation.hpp. Its links are few, so one workgroup makes all the
// iterations. arguments: whether it is the first time in the substep, the iterations, the colours.
void solve_local_links(uint lane) {
  for (uint iteration = 0u; iteration < arguments.y; ++iteration) {
    for (uint colour = 0u; colour < arguments.z; ++colour) {
      uint end = local_colour_start[colour + 1u];
      for (uint k = local_colour_start[colour] + lane; k < end; k += uint(GROUP_SIZE))
        relax(k, arguments.x != 0u && iteration == 0u);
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
