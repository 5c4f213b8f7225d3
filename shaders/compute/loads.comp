// Sums the impulses of a step's last substep into a table, with a row for each object of particles and
// a column for each thing that it can touch. arguments.x: the number of columns.

#include "common.glsl"
#include "slots.glsl"
#include "contact_list.glsl"

// For each entry, ten wide sums, in N: the normal force, the friction, and then the size of the normal
// force times the point, and alone.
BUFFER(uint, load_sum);

void add_load(uint particle, uint column, vec3 normal_impulse, vec3 friction) {
  uint entry = owner[node[particle].owner].load_row * arguments.x + column;
  float size = length(normal_impulse);
  mat4x3 terms = mat4x3(normal_impulse, friction, size * vec3(position_of(particle)), vec3(size)) / h;
  for (uint k = 0u; k < 10u && size > 0.0; ++k)
    ADD_WIDE(load_sum, 20u * entry + 2u * k, terms[k / 3u][k % 3u])
}

void sum_slot_loads(uint i) {
  FOR_SLOTS(s, i) {
    vec3 normal = slot[s].normal;
    vec3 impulse = slot[s].impulse + slot[s].wall_impulse;
    float pressing = dot(impulse, normal);
    add_load(i, part[slot[s].part].load_column,
             normal * (pressing + body[slot[s].pressing_body].transmitted),
             impulse - pressing * normal);
  }
}

void sum_contact_loads(uint k) {
  uvec4 nodes = contact[k].nodes;
  vec3 pressing = contact[k].normal * dot(contact[k].impulse, contact[k].normal);
  vec3 friction = contact[k].impulse - pressing;
  add_load(nodes.x, owner[node[nodes.w].owner].load_column, pressing, friction);
  if (is_particle(nodes.w))
    add_load(nodes.w, owner[node[nodes.x].owner].load_column, -pressing, -friction);
}
