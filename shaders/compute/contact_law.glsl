// The contact law, as in contact_law.hpp:  0 ≤ λ ⊥ vₙ − target ≥ 0,  |f| ≤ μ·λ.

// The least normal velocity at a gap, if the sides begin the substep at this relative velocity. An
// overlap is cleared slowly. What will close obeys Newton's law, made early by the gap.
float target_velocity(Material a, Material b, vec3 normal, float gap, vec3 relative) {
  const float max_depenetration_speed = 0.45;
  float target = gap > 0.0 ? -gap / h : min(-0.3 * gap / h, max_depenetration_speed);
  float e = min(a.restitution, b.restitution) < 0.0 ? 0.0 : max(a.restitution, b.restitution);
  float approach = -dot(relative, normal);
  float g = -dot(gravity, normal);
  float of_fall = 2.0 * g * max(gap, 0.0);
  float squared = e * e * (approach * approach + of_fall) - of_fall;
  bool bounces = e > 0.0 && approach * h > gap && approach > 1e-3 + 4.0 * h * abs(g);
  return bounces && squared > 0.0 ? max(target, sqrt(squared)) : target;
}

// Static while the slip is within a small band (Karnopp 1985).
float friction_of(Material a, Material b, vec3 normal, vec3 relative) {
  float kinetic = sqrt(a.friction * b.friction);
  float sticking = sqrt(a.static_friction * b.static_friction);
  float band = 1e-3 + (sticking - kinetic) * h * max(length(gravity), 9.81);
  return length(cross(relative, normal)) < band ? sticking : kinetic;
}

vec3 tangential(vec3 v, vec3 normal) {
  return v - normal * dot(v, normal);
}

vec3 direction_of(vec3 v) {
  return v * inversesqrt(length_squared(v) + 1e-30);
}

// One projected step on an accumulated impulse. `inverse_mass` is along the normal and the slip, and
// `transmitted` is the normal impulse that a pass-through contact carries for it.
vec3 next_impulse(vec3 impulse, vec3 relative, vec3 normal, float target, vec2 inverse_mass,
                  float friction, float transmitted) {
  float pressing = max(dot(impulse, normal) + (target - dot(relative, normal)) / inverse_mass.x, 0.0);
  vec3 sticking = tangential(impulse - relative / inverse_mass.y, normal);
  float limit = friction * (pressing + transmitted);
  return pressing * normal + sticking * min(1.0, limit / (length(sticking) + 1e-30));
}
