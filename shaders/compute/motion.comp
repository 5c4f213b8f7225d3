// The forces that need no neighbours, and the integration of positions.

#include "common.glsl"

// The velocity of a pin on a trajectory, or the mouse's pull: v ← kept·v + (1 − kept)·target.
struct Drive {
  vec3 target;
  float kept;
  uint particle;
};
BUFFER(Drive, drive);

void apply_drive(uint k) {
  uint i = drive[k].particle;
  velocity[i].xyz = mix(drive[k].target, velocity[i].xyz, drive[k].kept);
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
