// For each particle, four integers: the change of its velocity that a Jacobi pass has summed, in
// units of 2⁻²⁰ m/s, and the number of its contacts.
BUFFER(int, change);

const float velocity_unit = 1.0 / 1048576.0;

void add_change(uint i, vec3 delta) {
  ivec3 units = ivec3(round(clamp(delta, -1000.0, 1000.0) / velocity_unit));
  if (units == ivec3(0)) return;
  atomicAdd(change[4u * i], units.x);
  atomicAdd(change[4u * i + 1u], units.y);
  atomicAdd(change[4u * i + 2u], units.z);
}

vec3 take_change(uint i) {
  ivec3 units = ivec3(change[4u * i], change[4u * i + 1u], change[4u * i + 2u]);
  change[4u * i] = change[4u * i + 1u] = change[4u * i + 2u] = 0;
  return vec3(units) * velocity_unit;
}
