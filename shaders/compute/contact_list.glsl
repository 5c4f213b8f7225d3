// The contacts of pairs, and the attachments. Their relative velocity is Σ cᵢ·vᵢ, less that of a
// point of a body.
struct Contact {
  uvec4 nodes;  // the first is a particle, on the side that the normal points to
  vec4 weights;
  vec3 normal;  // of an attachment: the relative velocity that it is to have
  float target;
  vec3 impulse;
  float friction;  // negative for an attachment
  vec3 arm;
  uint body;  // or the world
};
BUFFER(Contact, contact);

vec3 contact_velocity(uint k) {
  uvec4 n = contact[k].nodes;
  return mat4x3(velocity[n.x].xyz, velocity[n.y].xyz, velocity[n.z].xyz, velocity[n.w].xyz) *
             contact[k].weights -
         body_velocity_at(contact[k].body, contact[k].arm);
}
