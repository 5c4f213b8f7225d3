// The bending of sheets, as in dihedral_kernels.cpp. It is a Jacobi step: every angle θ is measured
// at the predicted positions, and then each particle moves by −w·h²·Jᵀ·K·θ, with J = ∇θ.

#include "common.glsl"

struct Bend {
  uvec4 particles;   // the ends of the edge, then the opposite vertices
  uvec4 neighbours;  // the bends on the other edges of its two triangles
  vec4 couplings;    // with `stiffness`, its row of h²·K
  float stiffness;
  float rest_cosine;
  float rest_sine;
  float max_gradient_norm2;  // the largest Σ |∇θ|² at which its full stiffness is stable
};
BUFFER(Bend, bend);
BUFFER(vec4, bend_gradient);  // two for each: ∇θ at an opposite vertex; where it is along the edge
BUFFER(float, bend_angle);
BUFFER(float, bend_moment);
BUFFER(uint, corner_start);  // for each particle, its first of…
BUFFER(uint, corner);        // 4 × a bend + its place in that

// Lengths are in units of the edge.
void measure_bend(uint k) {
  uvec4 p = bend[k].particles;
  dvec3 origin = position_of(p.x);
  vec3 v = velocity[p.x].xyz;
  vec3 whole_edge = predicted_offset(p.y, origin, v);
  float scale = inversesqrt(length_squared(whole_edge) + 1e-20);
  vec3 edge = scale * whole_edge;
  vec3 a = scale * predicted_offset(p.z, origin, v);
  vec3 b = scale * predicted_offset(p.w, origin, v);
  vec3 normal_a = cross(edge, a);
  vec3 normal_b = cross(b, edge);
  vec2 inverse_height2 = 1.0 / (vec2(length_squared(normal_a), length_squared(normal_b)) + 1e-12);
  float sine = dot(normal_a, b);
  float cosine = dot(normal_a, normal_b) + 1e-30;
  float angle = atan(sine * bend[k].rest_cosine - cosine * bend[k].rest_sine,
                     cosine * bend[k].rest_cosine + sine * bend[k].rest_sine);

  // A sliver has a large ∇θ. Scaling its angle and its gradient alike keeps it stable.
  vec2 along = vec2(dot(a, edge), dot(b, edge));
  float gradient_norm2 = 2.0 * scale * scale *
                         (dot(inverse_height2, 1.0 + along * (along - 1.0)) +
                          sqrt(inverse_height2.x * inverse_height2.y) *
                              (1.0 - along.x - along.y + 2.0 * along.x * along.y));
  float softening = sqrt(min(1.0, bend[k].max_gradient_norm2 / max(gradient_norm2, 1e-20)));
  bend_gradient[2u * k] = vec4(softening * scale * inverse_height2.x * normal_a, along.x);
  bend_gradient[2u * k + 1u] = vec4(softening * scale * inverse_height2.y * normal_b, along.y);
  bend_angle[k] = softening * angle;
}

void find_moment(uint k) {
  uvec4 n = bend[k].neighbours;
  vec4 angles = vec4(bend_angle[n.x], bend_angle[n.y], bend_angle[n.z], bend_angle[n.w]);
  bend_moment[k] = bend[k].stiffness * bend_angle[k] + dot(bend[k].couplings, angles);
}

void apply_moments(uint i) {
  vec3 sum = vec3(0.0);
  for (uint entry = corner_start[i], end = corner_start[i + 1u]; entry < end; ++entry) {
    uint k = corner[entry] / 4u;
    uint place = corner[entry] % 4u;
    vec4 a = bend_gradient[2u * k];
    vec4 b = bend_gradient[2u * k + 1u];
    float share_a = vec4(a.w - 1.0, -a.w, 1.0, 0.0)[place];
    float share_b = vec4(b.w - 1.0, -b.w, 0.0, 1.0)[place];
    sum += bend_moment[k] * (share_a * a.xyz + share_b * b.xyz);
  }
  velocity[i].xyz -= sum * (velocity[i].w / h);
}
