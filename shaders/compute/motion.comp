// The forces that need no neighbours, and the integration of positions.

#include "common.glsl"

// The velocity of a pin that is moved, the mouse's pull, or a force: v ← kept·v + added.
struct Drive {
  vec3 added;
  float kept;
  uint particle;
};
BUFFER(Drive, drive);

void apply_drive(uint k) {
  uint i = drive[k].particle;
  velocity[i].xyz = drive[k].kept * velocity[i].xyz + drive[k].added;
}

void apply_gravity(uint i) {
  vec4 v = velocity[i];
  if (v.w > 0.0) velocity[i].xyz = v.xyz + (h * gravity - damping_loss * v.xyz);
}

void keep_in_plane(uint i) {
  velocity[i].z = 0.0;
}

void integrate(uint i) {
  set_position(i, position_of(i) + dvec3(h * velocity[i].xyz));
}
