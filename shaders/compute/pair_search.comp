// The broad phase: a BVH of triangles, edges and points, which is refitted at each search. It is a
// complete tree in an array: the children of box k are 4k + 1 to 4k + 4.

#include "common.glsl"
#include "bodies.glsl"
#include "pairs.glsl"

// Three nodes, of which an edge or a point repeats the last, and these flags. Each vertex and edge of
// a mesh is represented by one element, so no pair is found twice (Curtis, Tamstorf and Manocha 2008).
BUFFER(uvec4, element);
const uint vertex_flags = 7u;
const uint first_edge_flag = 8u;  // edge k runs from node k to the next
const uint face_flag = 64u;

// A box now and at the horizon (numbers.x, in s). In between, it is at least their interpolation.
struct Box {
  vec3 low;
  uint owner;  // of all under it, or none
  vec3 high;
  vec3 end_low;
  vec3 end_high;
};
BUFFER(Box, box);
BUFFER(uvec4, nearest_face);  // for each particle of liquid

// arguments: the first leaf's box; the number of leaves; how many pairs there is room for.
#define first_leaf arguments.x
#define leaf_count arguments.y

void place_body_node(uint i) {
  uint b = owner[node[i].owner].body;
  vec3 arm = rotate(body[b].orientation, node[i].rest);
  set_position(i, body[b].position.xyz + dvec3(arm));
  velocity[i] = vec4(body_velocity_at(b, arm), 0.0);
}

void begin_path(uint i) {
  path[i] = Path(velocity[i].xyz, vec3(0.0));
}

void follow_path(uint i) {
  path[i].deviation += h * (velocity[i].xyz - path[i].velocity);
}

Box merged(Box a, Box b) {
  return Box(min(a.low, b.low), a.owner == b.owner ? a.owner : none, max(a.high, b.high),
             min(a.end_low, b.end_low), max(a.end_high, b.end_high));
}

Box box_of_node(uint i) {
  uint own = node[i].owner;
  vec3 now = vec3(position_of(i));
  vec3 end = now + numbers.x * velocity[i].xyz;
  vec3 reach = max(owner[own].radius, owner[own].clearance / 2.0) * 1.1 + owner[own].margin +
               2e-7 * abs(now);
  return Box(now - reach, own, now + reach, end - reach, end + reach);
}

Box box_of_element(uvec4 e) {
  return merged(box_of_node(e.x), merged(box_of_node(e.y), box_of_node(e.z)));
}

void refit_leaf(uint k) {
  box[first_leaf + k] = box_of_element(element[k]);
}

// The boxes that fill up a level are empty.
void refit_branch(uint k) {
  box[k] = merged(merged(box[4u * k + 1u], box[4u * k + 2u]), merged(box[4u * k + 3u], box[4u * k + 4u]));
}

// Narrows a range of times in [0, 1] to those at which these depths, which vary linearly, are all
// positive.
void clip_times(vec3 now, vec3 end, inout vec2 times) {
  vec3 root = now / mix(now - end, vec3(1e-20), equal(now, end));
  vec3 from = mix(vec3(0.0), mix(root, vec3(2.0), lessThan(end, vec3(0.0))), lessThan(now, vec3(0.0)));
  vec3 to = mix(vec3(1.0), root, lessThan(end, vec3(0.0)));
  times = vec2(max(max(times.x, from.x), max(from.y, from.z)), min(min(times.y, to.x), min(to.y, to.z)));
}

bool boxes_meet(Box a, Box b) {
  vec2 times = vec2(0.0, 1.0);
  clip_times(a.high - b.low, a.end_high - b.end_low, times);
  clip_times(b.high - a.low, b.end_high - a.end_low, times);
  return times.x <= times.y;
}

// The next box in a depth-first walk that is not under box k; 0 at the end.
uint box_after(uint k) {
  while (k != 0u && k % 4u == 0u) k = k / 4u - 1u;
  return k == 0u ? 0u : k + 1u;
}

bool is_excluded(Features f) {
  bool is_same = node[f.nodes.x].owner == node[f.nodes.w].owner;
  mat4x3 rest = mat4x3(node[f.nodes.x].rest, node[f.nodes.y].rest, node[f.nodes.z].rest,
                       node[f.nodes.w].rest);
  float limit = owner[node[f.nodes.x].owner].rest_exclusion;
  bool excluded = is_same && length(rest * closest_weights(f.has_face, rest)) < limit;
  uint second = f.has_face ? 1u : 2u;
  for (uint a = 0u; a < second; ++a) {
    uvec4 own = node[f.nodes[a]].exclusions.xxyy;
    for (uint b = second; b < 4u && own.x != none; ++b) {
      uvec4 other = node[f.nodes[b]].exclusions.xyxy;
      excluded = excluded || any(equal(own, other - uvec4(equal(other, uvec4(none)))));
    }
  }
  return excluded;
}

void consider_pair(uvec4 encoded) {
  Features f = features_of(encoded);
  float reach = f.core + 1.1 * f.skin + owner[node[f.nodes.x].owner].margin +
                owner[node[f.nodes.w].owner].margin;
  vec4 weights;
  vec3 separation;
  bool is_near = comes_near(f, reach + 0.1 * f.skin, reach, numbers.x, weights, separation);
  if (!is_near || is_excluded(f)) return;
  uint index = atomicAdd(status[found_count], 1u);
  if (index < arguments.z) pair[index] = encoded;
}

uvec2 edge_of(uvec4 e, uint k) {
  return uvec2(e[k], e[(k + 1u) % 3u]);
}

// A bit for each pair of their features that share no node: a's vertices with b's face, the reverse,
// and then the nine pairs of edges. A point is an edge only to what has no face, and is no body.
uint feature_pairs(uvec4 a, uvec4 b) {
  uvec3 bits = uvec3(1u, 2u, 4u);
  uvec3 a_in_b = bits * (uvec3(equal(a.xyz, b.xxx)) | uvec3(equal(a.xyz, b.yyy)) | uvec3(equal(a.xyz, b.zzz)));
  uvec3 b_in_a = bits * (uvec3(equal(b.xyz, a.xxx)) | uvec3(equal(b.xyz, a.yyy)) | uvec3(equal(b.xyz, a.zzz)));
  uint pairs = (b.w & face_flag) != 0u ? a.w & vertex_flags & ~(a_in_b.x | a_in_b.y | a_in_b.z) : 0u;
  pairs |= (a.w & face_flag) != 0u ? (b.w & vertex_flags & ~(b_in_a.x | b_in_a.y | b_in_a.z)) << 3u : 0u;
  if ((a.x == a.y && ((b.w & face_flag) != 0u || !is_particle(b.x))) ||
      (b.x == b.y && (a.w & face_flag) != 0u))
    return pairs;
  for (uint k = 0u; k < 9u; ++k) {
    uvec2 one = edge_of(a, k / 3u);
    uvec2 other = edge_of(b, k % 3u);
    if ((a.w & first_edge_flag << k / 3u) != 0u && (b.w & first_edge_flag << k % 3u) != 0u &&
        !any(equal(one.xxyy, other.xyxy)))
      pairs |= 64u << k;
  }
  return pairs;
}

// An element in the tree looks only at the leaves after its own. The particles of liquids are not in
// it, since they disperse; they are the elements after the leaves.
void find_pairs(uint k) {
  const uint max_leaves = 20000u;
  uvec4 a = element[k];
  Box own = box_of_element(a);
  uint ignored = owner[own.owner].rest_exclusion < 0.0 ? own.owner : none - 1u;
  uint at = k < leaf_count ? box_after(first_leaf + k) : 1u;
  if (status[is_crowded] != 0u) return;
  for (uint leaves = 0u; at != 0u; ++leaves) {
    uint leaf = none;
    while (at != 0u && leaf == none) {
      bool meets = box[at].owner != ignored && boxes_meet(own, box[at]);
      if (meets && at >= first_leaf) leaf = at - first_leaf;
      at = meets && at < first_leaf ? 4u * at + 1u : box_after(at);
    }
    uvec4 b = element[leaf == none ? k : leaf];
    for (uint pairs = leaf == none ? 0u : feature_pairs(a, b); pairs != 0u; pairs &= pairs - 1u) {
      uint bit = uint(findLSB(pairs));
      uint edges = max(bit, 6u) - 6u;
      consider_pair(bit < 3u   ? uvec4(a[bit % 3u] | face_bit, b.xyz)
                    : bit < 6u ? uvec4(b[bit % 3u] | face_bit, a.xyz)
                               : uvec4(edge_of(a, edges / 3u), edge_of(b, edges % 3u)));
    }
    if (leaves < max_leaves) continue;
    status[is_crowded] = 1u;
    break;
  }
}

// The triangle of particles that is nearest to a particle of liquid, within numbers.z. numbers.y is
// the fraction of the horizon that has passed.
void find_nearest_face(uint k) {
  uint i = element[k].x;
  dvec3 origin = position_of(i);
  vec3 point = vec3(origin);
  float least = numbers.z;
  uvec4 nearest = uvec4(none);
  for (uint at = 1u; at != 0u;) {
    vec3 low = mix(box[at].low, box[at].end_low, numbers.y);
    vec3 high = mix(box[at].high, box[at].end_high, numbers.y);
    bool meets = distance(point, clamp(point, low, high)) < least;
    uvec4 e = element[meets && at >= first_leaf ? at - first_leaf : k];
    at = meets && at < first_leaf ? 4u * at + 1u : box_after(at);
    if ((e.w & face_flag) == 0u || !is_particle(e.x)) continue;
    mat3 corners = mat3(offset_of(e.x, origin), offset_of(e.y, origin), offset_of(e.z, origin));
    vec3 weights = closest_on_triangle(corners[1] - corners[0], corners[2] - corners[0], -corners[0]);
    float size = length(corners * weights) - owner[node[e.x].owner].radius;
    if (size < least) nearest = e;
    least = min(least, size);
  }
  nearest_face[i] = nearest;
}
