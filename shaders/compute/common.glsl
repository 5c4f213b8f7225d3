// What every kernel has. A file may hold several: the host defines KERNEL as the name of a function,
// which is then called once for each index of a range. Buffers are bound by their names.

#ifndef GROUP_SIZE
#define GROUP_SIZE 64
#endif
layout(local_size_x = GROUP_SIZE) in;

#define BUFFER(Type, name) layout(std430) buffer name##_block { Type name[]; }

const uint none = 0xffffffffu;

layout(std140, binding = 0) uniform Step {
  vec3 gravity;
  float h;             // s, of a substep
  float damping_loss;  // the fraction of a velocity that damping takes in it
  uint particle_count;
  uint body_count;  // the body with this number is the world
};

uniform uvec2 range;
uniform uvec4 arguments;  // what these two mean is up to the kernel
uniform vec4 numbers;

// Positions are doubles, so that a difference is precise anywhere. All else is floats.
BUFFER(double, position);
#ifndef VELOCITY_ACCESS
#define VELOCITY_ACCESS
#endif
layout(std430) VELOCITY_ACCESS buffer velocity_block { vec4 velocity[]; };  // w is the inverse mass

dvec3 position_of(uint i) {
  return dvec3(position[3u * i], position[3u * i + 1u], position[3u * i + 2u]);
}

void set_position(uint i, dvec3 x) {
  position[3u * i] = x.x;
  position[3u * i + 1u] = x.y;
  position[3u * i + 2u] = x.z;
}

vec3 offset_of(uint i, dvec3 origin) {
  return vec3(position_of(i) - origin);
}

// Where it would be after this substep, x + h·v, from a particle's place there.
vec3 predicted_offset(uint i, dvec3 origin, vec3 origin_velocity) {
  return offset_of(i, origin) + h * (velocity[i].xyz - origin_velocity);
}

float length_squared(vec3 v) {
  return dot(v, v);
}

void KERNEL(uint i);

void main() {
  uint i = range.x + gl_GlobalInvocationID.x;
  if (i < range.y) KERNEL(i);
}
