// Makes the list of contacts, and counts those of each particle and body. Its order differs from run
// to run, and no result depends on it.

#include "common.glsl"
#include "bodies.glsl"
#include "changes.glsl"
#include "pairs.glsl"
#include "contact_law.glsl"
#include "contact_list.glsl"

struct Attachment {
  vec3 local_point;
  uint body;  // or the world
  uint particle;
  uint other_particle;  // if there is no body
};
BUFFER(Attachment, attachment);

void add_contact(uint index, Contact added) {
  contact[index] = added;
  count_body_contact(added.body);
  for (uint k = 0u; k < 4u; ++k) {
    if (added.weights[k] != 0.0) atomicAdd(change[4u * added.nodes[k] + 3u], 1);
  }
}

// They are the first in the list.
void add_attachment(uint k) {
  const float max_closing_speed = 3.0;
  uint i = attachment[k].particle;
  uint other = attachment[k].other_particle;
  uint b = attachment[k].body;
  vec3 arm = rotate(body[b].orientation, attachment[k].local_point);
  vec3 closing = (b == body_count ? offset_of(other, position_of(i)) : arm - arm_to(b, i)) / h;
  closing *= max_closing_speed / max(length(closing), max_closing_speed);
  add_contact(k, Contact(uvec4(i, other, other, other), vec4(1.0, b == body_count ? -1.0 : 0.0, 0.0, 0.0),
                         closing, 0.0, vec3(0.0), -1.0, arm, b));
}

// A pair that will come near gets the normal and the weights of that moment. arguments: the number of
// attachments; whether to prefer those of the moment at which it would cross.
void find_contact(uint k) {
  Features f = features_of(pair[k]);
  vec4 weights;
  vec3 separation;
  if (!comes_near(f, f.core + 1.1 * f.skin, f.core + f.skin, h, weights, separation)) return;
  vec4 crossing_weights;
  vec3 crossing;
  if (arguments.y != 0u && would_cross(f, crossing_weights, crossing)) {
    weights = crossing_weights;
    separation = crossing;
  }
  if (length(separation) < 1e-3 * f.skin) return;
  vec3 normal = normalize(separation);
  float gap = dot(f.x * weights, normal) - f.core - f.skin;
  Material first = owner[node[f.nodes.x].owner].material;
  Material second = owner[node[f.nodes.w].owner].material;
  vec3 relative = f.v * weights;
  Contact found = Contact(f.nodes, weights, normal, target_velocity(first, second, normal, gap, relative),
                          vec3(0.0), friction_of(first, second, normal, relative), vec3(0.0), body_count);

  uint last = max(f.nodes.x, f.nodes.w);
  if (!is_particle(last)) {
    float side = is_particle(f.nodes.x) ? 1.0 : -1.0;
    found.normal *= side;
    found.weights = max(side * weights, 0.0);
    found.body = owner[node[last].owner].body;
    found.arm = arm_to(found.body, f.nodes.x) + f.x * found.weights;
    if (side < 0.0) {
      found.nodes = found.nodes.wzyx;
      found.weights = found.weights.wzyx;
    }
  }
  add_contact(arguments.x + atomicAdd(status[found_count], 1u), found);
}
