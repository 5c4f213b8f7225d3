// The contacts of particles with surfaces that have a signed distance: planes, terrain, colliders and
// the convex parts of bodies. Each particle has room for its nearest three.

#include "bodies.glsl"
#include "nodes.glsl"

struct Part {
  vec4 orientation;  // these two in its body's axes
  vec3 centre;
  float bounding_radius;
  vec4 size;  // see surfaces.comp
  Material material;
  uint kind;
  uint body;
  uint first;  // of its `geometry`
  uint count;
  uint load_column;
};
BUFFER(Part, part);

struct Slot {
  vec3 normal;
  float gap;
  vec3 impulse;  // on the particle, so far in this substep
  uint part;     // none in the first that is not used
  float target;
  float friction;
  uint pressing_body;  // one whose pass-through contact crosses this particle, or the world
  uint is_solved;      // with a dynamic body: whether it is among those that share the body's mass
  vec3 wall_impulse;   // of a liquid's pressure and shear. Only a result.
};
BUFFER(Slot, slot);

const uint slots_per_particle = 3u;

#define FOR_SLOTS(s, i) \
  for (uint s = i; s < slots_per_particle * particle_count && slot[s].part != none; s += particle_count)

vec3 relative_velocity(uint i, uint b) {
  return velocity[i].xyz - body_velocity_at(b, arm_to(b, i));
}
