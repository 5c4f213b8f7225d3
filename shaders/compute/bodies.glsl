// The rigid bodies, which the processor advances. The card sees their poses and velocities, and sums
// the changes that its impulses make.

#include "sums.glsl"

struct Body {
  dvec4 position;
  vec4 orientation;  // x, y, z, w
  vec3 velocity;     // with the changes so far
  float inverse_mass;
  vec3 spin;
  float transmitted;  // the mean impulse of its pass-through contacts
  mat3 inverse_inertia;
  vec4 given_velocity;
  vec4 given_spin;
};
BUFFER(Body, body);
BUFFER(uint, body_sum);  // for each: six wide sums, and then the number of its contacts

const uint body_words = 13u;

vec3 rotate(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 rotate_back(vec4 q, vec3 v) {
  return rotate(vec4(-q.xyz, q.w), v);
}

vec3 arm_to(uint b, uint particle) {
  return offset_of(particle, body[b].position.xyz);
}

// Along the chord of its arc in this substep. On the tangent, what sticks to it would spiral out.
vec3 body_velocity_at(uint b, vec3 arm) {
  vec3 spin = body[b].spin;
  return body[b].velocity + cross(spin, arm + h / 2.0 * cross(spin, arm));
}

bool is_dynamic(uint b) {
  return body[b].inverse_mass > 0.0;
}

void count_body_contact(uint b) {
  if (is_dynamic(b)) atomicAdd(body_sum[body_words * b + 12u], 1u);
}

// Along a unit vector, of the share of it that each of its contacts has (Tonge et al. 2012).
float split_inverse_mass(uint b, vec3 arm, vec3 direction) {
  vec3 moment = cross(arm, direction);
  return float(body_sum[body_words * b + 12u]) *
         (body[b].inverse_mass + dot(moment, body[b].inverse_inertia * moment));
}

void change_body(uint b, vec3 velocity_change, vec3 spin_change) {
  uint end = velocity_change == vec3(0.0) && spin_change == vec3(0.0) ? 0u : 6u;
  for (uint k = 0u; k < end; ++k) {
    float value = k < 3u ? velocity_change[k % 3u] : spin_change[k % 3u];
    ADD_WIDE(body_sum, body_words * b + 2u * k, value)
  }
}

void push_body(uint b, vec3 arm, vec3 impulse) {
  change_body(b, body[b].inverse_mass * impulse, body[b].inverse_inertia * cross(arm, impulse));
}
