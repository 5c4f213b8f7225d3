// A pair is four nodes: a vertex and a triangle if its first has `face_bit`, and else two edges.

#include "closest_points.glsl"
#include "nodes.glsl"

BUFFER(uvec4, pair);

const uint face_bit = 0x80000000u;

// For each node: the velocity that the last search took it to keep, and how far it has left that path.
struct Path {
  vec3 velocity;
  vec3 deviation;
};
BUFFER(Path, path);

struct Features {
  uvec4 nodes;
  bool has_face;
  mat4x3 x;    // from the first node
  mat4x3 v;
  float core;  // of the distance between them at rest, the part that is inside a body,
  float skin;  // and the rest
};

Features features_of(uvec4 encoded) {
  Features f;
  f.has_face = (encoded.x & face_bit) != 0u;
  f.nodes = uvec4(encoded.x & ~face_bit, encoded.yzw);
  dvec3 origin = position_of(f.nodes.x);
  f.x = mat4x3(vec3(0.0), offset_of(f.nodes.y, origin), offset_of(f.nodes.z, origin),
               offset_of(f.nodes.w, origin));
  f.v = mat4x3(velocity[f.nodes.x].xyz, velocity[f.nodes.y].xyz, velocity[f.nodes.z].xyz,
               velocity[f.nodes.w].xyz);
  uint low = node[min(f.nodes.x, f.nodes.w)].owner;
  uint high = node[max(f.nodes.x, f.nodes.w)].owner;
  // A body's vertices and edges are let nearer than its faces, so that the particles bear the load
  // wherever the mesh is fine enough.
  bool has_body = !is_particle(max(f.nodes.x, f.nodes.w));
  f.core = has_body ? owner[high].radius : 0.0;
  f.skin = has_body ? max(owner[low].radius / 2.0, 2.5e-4)
                    : (owner[low].clearance + owner[high].clearance) / 2.0;
  return f;
}

// The weights c for which x·c runs from the second feature's closest point to the first's.
vec4 closest_weights(bool has_face, mat4x3 x) {
  if (has_face) return vec4(1.0, -closest_on_triangle(x[2] - x[1], x[3] - x[1], x[0] - x[1]));
  vec2 along = closest_on_segments(x[1] - x[0], x[2] - x[0], x[3] - x[2]);
  return vec4(1.0 - along.x, along.x, along.y - 1.0, -along.y);
}

// Conservative advancement (Mirtich 1996): whether the features come within `near` in this time, and
// if so the weights and the separation then. Both are convex, so they are at least as far apart as
// their nodes are along any direction. Each step goes on until that could be `nearer`.
bool comes_near(Features f, float near, float nearer, float duration, out vec4 weights,
                out vec3 separation) {
  float time = 0.0;
  bool is_near = true;
  for (int iteration = 0; iteration < 10; ++iteration) {
    mat4x3 x = f.x + time * f.v;
    weights = closest_weights(f.has_face, x);
    separation = x * weights;
    float size = length(separation);
    if (size <= near) break;
    vec4 height = (separation / size) * x;
    vec4 rate = (separation / size) * f.v;
    // The differences between a node of the first feature and one of the second.
    vec4 gaps = f.has_face ? height.xxxx - height.yzww : height.xxyy - height.zwzw;
    vec4 closing = f.has_face ? rate.yzww - rate.xxxx : rate.zwzw - rate.xxyy;
    vec4 times = mix(vec4(duration), max(gaps - nearer, 0.0) / max(closing, 1e-20),
                     greaterThan(closing, vec4(0.0)));
    time += min(min(times.x, times.y), min(times.z, times.w));
    is_near = time < duration;
    if (!is_near) break;
  }
  return is_near;
}

// Whether they would come within a quarter of their skin in this substep. Those that are already so
// near may close by a tenth, until a fiftieth is left. Those that have no gap have no sides to keep.
bool would_cross(Features f, out vec4 weights, out vec3 separation) {
  float gap = length(f.x * closest_weights(f.has_face, f.x)) - f.core;
  float least = min(max(min(0.25 * f.skin, 0.9 * gap), 0.02 * f.skin), 0.999 * gap);
  return comes_near(f, f.core + least, f.core + max(0.9 * least, 2.0 * least - gap), h, weights,
                    separation) &&
         gap > 0.002 * f.skin;
}
