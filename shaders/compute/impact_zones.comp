// The bound on motion. It tests the final velocities, and as a last resort joins what would cross into
// impact zones (Provot 1997), each of which then moves with one velocity, that of its centre of mass.

#include "common.glsl"
#include "slots.glsl"
#include "pairs.glsl"

// A forest over the world, which is 0, the bodies, and the particles. A tree's root is its lowest
// member, so it does not depend on the order of the joins.
layout(std430) coherent buffer zone_block { uint zone[]; };
BUFFER(uint, zone_sum);  // for each root, four wide sums: the momentum and the mass

// arguments.x: whether to join them.

uint member_of_body(uint b) {
  return is_dynamic(b) ? 1u + b : 0u;
}

uint member_of_node(uint i) {
  if (!is_particle(i)) return member_of_body(owner[node[i].owner].body);
  return velocity[i].w > 0.0 ? 1u + body_count + i : 0u;
}

uint root_of(uint member) {
  while (zone[member] != member) member = zone[member];
  return member;
}

// Only a change of the zones counts, so the host's loop ends.
void join(uint a, uint b) {
  if (arguments.x == 0u && a != b) status[will_cross] = 1u;
  while (arguments.x != 0u) {
    a = root_of(a);
    b = root_of(b);
    if (a == b) break;
    status[will_cross] = 1u;
    atomicCompSwap(zone[max(a, b)], max(a, b), min(a, b));
  }
}

void test_pair(uint k) {
  Features f = features_of(pair[k]);
  vec4 weights;
  vec3 separation;
  uint end = would_cross(f, weights, separation) ? 4u : 0u;
  for (uint j = 1u; j < end; ++j) join(member_of_node(f.nodes.x), member_of_node(f.nodes[j]));
}

// A particle may sink into a surface by most of its radius. One that is deeper may not go on. A zone
// may not sink into a boundary at all: clearing that overlap would move one layer through the next.
void test_slots(uint i) {
  FOR_SLOTS(s, i) {
    uint b = part[slot[s].part].body;
    float allowed = max(0.75 * owner[node[i].owner].radius, 2.5e-4);
    if (arguments.x != 0u && b == body_count) allowed *= 1e-3;
    float closing = -h * dot(relative_velocity(i, b), slot[s].normal);
    if (closing > max(slot[s].gap + allowed, 1e-3 * allowed)) join(member_of_node(i), member_of_body(b));
  }
}

void test_path(uint i) {
  vec3 deviation = path[i].deviation + h * (velocity[i].xyz - path[i].velocity);
  if (length(deviation) > owner[node[i].owner].margin) status[is_stale] = 1u;
}

void begin_zone(uint member) {
  zone[member] = member;
}

// Its velocity, and its inverse mass.
vec4 motion_of(uint member) {
  uint b = min(member - 1u, body_count);
  return b < body_count ? vec4(body[b].velocity, body[b].inverse_mass)
                        : velocity[member - 1u - body_count];
}

// The root's own share is left out, so a member that is alone has a sum of 0.
void sum_zone(uint member) {
  uint root = root_of(member);
  vec4 motion = motion_of(member);
  vec4 terms = vec4(motion.xyz - (root == 0u ? vec3(0.0) : motion_of(root).xyz), 1.0) / motion.w;
  for (uint k = 0u; k < 4u && root != member && root != 0u; ++k)
    ADD_WIDE(zone_sum, 8u * root + 2u * k, terms[k])
}

// Replaces a root's sums by the zone's velocity, and a flag.
void find_zone_velocity(uint root) {
  uint at = 8u * root;
  vec4 motion = motion_of(root);
  float others = READ_WIDE(zone_sum, at + 6u);
  vec3 momentum = vec3(READ_WIDE(zone_sum, at), READ_WIDE(zone_sum, at + 2u), READ_WIDE(zone_sum, at + 4u));
  uvec3 bits = floatBitsToUint(motion.xyz + momentum / (others + 1.0 / motion.w));
  for (uint k = 0u; k < 3u; ++k) zone_sum[at + k] = bits[k];
  zone_sum[at + 3u] = others > 0.0 ? 1u : 0u;
}

void move_with_zone(uint member) {
  uint at = 8u * root_of(member);
  if (at != 0u && zone_sum[at + 3u] == 0u) return;
  vec3 v = uintBitsToFloat(uvec3(zone_sum[at], zone_sum[at + 1u], zone_sum[at + 2u]));
  uint b = member - 1u;
  if (b < body_count) {
    change_body(b, v - body[b].velocity, -body[b].spin);
  } else {
    velocity[b - body_count].xyz = v;
  }
}
