// Iterations cannot pass a heavy body's load through a light particle. So where one lies between a
// dynamic body and another surface, this lists a contact between those two, which the processor solves.

#include "common.glsl"
#include "slots.glsl"
#include "contact_list.glsl"

struct PassThrough {
  vec3 arm;  // from the first body
  float gap;
  vec3 normal;  // the way that the first is pushed
  float friction;
  uvec4 bodies;  // two, and padding
};
BUFFER(PassThrough, pass_through);

// Between body a, whose contact with particle i has this normal and gap, and the surface of a slot.
bool add_pass_through(uint i, uint s, uint a, vec3 arm, vec3 normal, float gap, float friction) {
  const float sticking_speed = 0.02;
  uint b = part[slot[s].part].body;
  vec3 of_a = velocity[i].xyz - body_velocity_at(a, arm);
  vec3 of_b = relative_velocity(i, b);
  float facing = -dot(normal, slot[s].normal);
  float total_gap = gap / max(facing, 0.5) + slot[s].gap;
  if (a == b || facing < 0.9 || !(is_dynamic(a) || is_dynamic(b)) ||
      total_gap + h * dot(of_b - of_a, slot[s].normal) > 0.05 * owner[node[i].owner].radius + 1e-5)
    return false;
  // A particle that slides on both has friction of its own with each.
  bool sticks = min(length(cross(of_a, normal)), length(cross(of_b, normal))) < sticking_speed;
  pass_through[atomicAdd(status[found_count], 1u)] =
      PassThrough(arm, total_gap, slot[s].normal, sticks ? min(friction, slot[s].friction) : 0.0,
                  uvec4(a, b, 0u, 0u));
  return true;
}

void pass_through_particle(uint i) {
  FOR_SLOTS(s, i) {
    uint a = part[slot[s].part].body;
    FOR_SLOTS(t, s + particle_count) {
      if (add_pass_through(i, t, a, arm_to(a, i), slot[s].normal, slot[s].gap, slot[s].friction))
        slot[s].pressing_body = slot[t].pressing_body = is_dynamic(a) ? a : part[slot[t].part].body;
    }
  }
}

// Of a body's vertex or edge, through the particle that has most of its weight.
void pass_through_contact(uint k) {
  if (contact[k].body == body_count) return;
  vec4 weights = contact[k].weights;
  int heaviest = 0;
  for (int j = 1; j < 4; ++j) heaviest = weights[j] > weights[heaviest] ? j : heaviest;
  uint i = contact[k].nodes[heaviest];
  FOR_SLOTS(s, i) {
    add_pass_through(i, s, contact[k].body, contact[k].arm, contact[k].normal, -h * contact[k].target,
                     contact[k].friction);
  }
}
