// Closest points (Ericson 2005), as in closest_points.hpp.

float clamped_ratio(float numerator, float denominator) {
  return clamp(numerator / max(denominator, 1e-30), 0.0, 1.0);
}

// The barycentric weights of the nearest point of the triangle with the corners 0, u and v.
vec3 closest_on_triangle(vec3 u, vec3 v, vec3 point) {
  vec3 normal = cross(u, v);
  float area = length_squared(normal);
  vec2 inside = vec2(dot(cross(point, v), normal), dot(cross(u, point), normal)) / max(area, 1e-36);
  if (area > 1e-10 * length_squared(u) * length_squared(v) && min(inside.x, inside.y) >= 0.0 &&
      inside.x + inside.y <= 1.0)
    return vec3(1.0 - inside.x - inside.y, inside);
  float r = clamped_ratio(dot(point, u), length_squared(u));
  float s = clamped_ratio(dot(point, v), length_squared(v));
  float t = clamped_ratio(dot(point - u, v - u), length_squared(v - u));
  vec3 squares = vec3(length_squared(r * u - point), length_squared(s * v - point),
                      length_squared(mix(u, v, t) - point));
  if (squares.x <= min(squares.y, squares.z)) return vec3(1.0 - r, r, 0.0);
  return squares.y <= squares.z ? vec3(1.0 - s, 0.0, s) : vec3(0.0, 1.0 - t, t);
}

// The s and t in [0, 1] that minimise |start + t·b − s·a|.
vec2 closest_on_segments(vec3 a, vec3 start, vec3 b) {
  vec3 normal = cross(a, b);
  float aa = length_squared(a);
  float bb = length_squared(b);
  float on_line = length_squared(normal) > 1e-10 * aa * bb
                      ? clamped_ratio(dot(cross(start, b), normal), length_squared(normal))
                      : clamped_ratio(dot(start + b / 2.0, a), aa);
  float t = clamped_ratio(dot(on_line * a - start, b), bb);
  return vec2(clamped_ratio(dot(start + t * b, a), aa), t);
}
