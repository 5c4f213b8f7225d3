// One iteration over all contacts is three kernels: the list, the particles, and the bodies.
//
// The list is solved by Jacobi's method with mass splitting (Tonge, Benevolenski and Voroshilov 2012):
// each of the n contacts of a particle or a body sees 1/n of its mass, so together they cannot overshoot.

#include "common.glsl"
#include "slots.glsl"
#include "changes.glsl"
#include "contact_law.glsl"
#include "contact_list.glsl"

BUFFER(vec4, attachment_impulse);  // over the step

// A contact with a dynamic body takes a share of its mass only if it is about to close.
void share_bodies(uint i) {
  FOR_SLOTS(s, i) {
    uint b = part[slot[s].part].body;
    float spare = h * (dot(relative_velocity(i, b), slot[s].normal) - slot[s].target);
    if (spare < 0.2 * owner[node[i].owner].radius + 1e-4) slot[s].is_solved = 1u;
    if (slot[s].is_solved != 0u) count_body_contact(b);
  }
}

void solve_contact(uint k) {
  Contact c = contact[k];
  vec4 w;
  vec4 counts;
  for (int j = 0; j < 4; ++j) {
    w[j] = velocity[c.nodes[j]].w;
    counts[j] = c.weights[j] == 0.0 ? 0.0 : float(change[4u * c.nodes[j] + 3u]);
  }
  bool is_attachment = c.friction < 0.0;
  vec3 relative = contact_velocity(k);
  vec3 slip = is_attachment ? relative - c.normal : tangential(relative, c.normal);
  vec2 inverse_mass = dot(c.weights * c.weights, w * counts) +
                      vec2(split_inverse_mass(c.body, c.arm, c.normal),
                           split_inverse_mass(c.body, c.arm, direction_of(slip)));
  if (inverse_mass.y == 0.0) return;
  vec3 total = is_attachment
                   ? c.impulse - slip / inverse_mass.y
                   : next_impulse(c.impulse, relative, c.normal, c.target, inverse_mass, c.friction, 0.0);
  vec3 delta = total - c.impulse;
  contact[k].impulse = total;
  if (is_attachment) attachment_impulse[k].xyz += delta;
  for (int j = 0; j < 4; ++j) add_change(c.nodes[j], delta * (c.weights[j] * w[j]));
  push_body(c.body, c.arm, -delta);
}

// Returns the impulse that it adds.
vec3 solve_slot(uint s, uint b, vec3 arm, vec4 v) {
  vec3 normal = slot[s].normal;
  vec3 relative = v.xyz - body_velocity_at(b, arm);
  vec2 inverse_mass = v.w + vec2(split_inverse_mass(b, arm, normal),
                                 split_inverse_mass(b, arm, direction_of(tangential(relative, normal))));
  vec3 before = slot[s].impulse;
  vec3 total = next_impulse(before, relative, normal, slot[s].target, inverse_mass, slot[s].friction,
                            body[slot[s].pressing_body].transmitted);
  slot[s].impulse = total;
  return total - before;
}

// A particle takes the list's impulses, and then solves its own contacts in turn. Those with static
// things come last, so that they hold exactly. arguments.x: whether it is the last iteration.
void solve_particle(uint i) {
  vec4 v = velocity[i];
  v.xyz += take_change(i);
  if (arguments.x != 0u) change[4u * i + 3u] = 0;
  uint of_dynamic = 0u;  // a bit for each slot
  uint of_static = 0u;
  FOR_SLOTS(s, i) {
    uint bit = slot[s].is_solved << s / particle_count;
    if (is_dynamic(part[slot[s].part].body)) of_dynamic |= bit; else of_static |= bit;
  }
  for (uint due = of_dynamic | of_static << slots_per_particle; due != 0u; due &= due - 1u) {
    uint s = uint(findLSB(due)) % slots_per_particle * particle_count + i;
    uint b = part[slot[s].part].body;
    vec3 arm = arm_to(b, i);
    vec3 impulse = solve_slot(s, b, arm, v);
    v.xyz += v.w * impulse;
    push_body(b, arm, -impulse);
  }
  velocity[i].xyz = v.xyz;
}

void update_body(uint b) {
  uint at = body_words * b;
  body[b].velocity = body[b].given_velocity.xyz + vec3(READ_WIDE(body_sum, at), READ_WIDE(body_sum, at + 2u),
                                                       READ_WIDE(body_sum, at + 4u));
  body[b].spin = body[b].given_spin.xyz + vec3(READ_WIDE(body_sum, at + 6u), READ_WIDE(body_sum, at + 8u),
                                               READ_WIDE(body_sum, at + 10u));
}
