// Hexahedra with one point of integration and hourglass control, as in solid_kernels.cpp.
// docs/theory/solids.md derives what is here. The strain and the elastic stress are in doubles, since
// steel under its own weight has strains of 10⁻⁷.

#include "common.glsl"

struct Solid {
  float density;
  float young;
  float mu;
  float bulk;  // λ + μ
  float damping;
  float yield_stress;  // 0 if it has none
  uint max_stiffness;  // these two are results: the bits of floats, which order as integers do
  uint max_viscosity;
};
BUFFER(Solid, solid);

struct Cell {
  uint corners[8];
  vec4 inverse_sides;  // for each hourglass mode
  float volume;
  uint solid;
};
BUFFER(Cell, cell);
BUFFER(double, rest_shape);  // for each cell, the seven vectors of a RestShape
BUFFER(vec4, corner_force);
BUFFER(uint, cell_corner_start);  // for each particle, its first of…
BUFFER(uint, cell_corner);        // 8 × a cell + its place in that

const uvec4 hourglass_modes = uvec4(3u, 5u, 6u, 7u);

dvec3 rest_vector(uint c, uint k) {
  uint at = 21u * c + 3u * k;
  return dvec3(rest_shape[at], rest_shape[at + 1u], rest_shape[at + 2u]);
}

void set_rest_vector(uint c, uint k, dvec3 value) {
  for (uint axis = 0u; axis < 3u; ++axis) rest_shape[21u * c + 3u * k + axis] = value[axis];
}

// The Walsh–Hadamard transform takes a cell's corners to its modes. With `side` = −1 it is the
// transpose, which takes the forces on the modes to those on the corners.
#define TRANSFORM(Vector, m, side)                                   \
  for (uint bit = 1u; bit < 8u; bit *= 2u) {                         \
    for (uint k = 0u; k < 4u; ++k) {                                 \
      uint low = k / bit * 2u * bit + k % bit;                       \
      Vector first = m[low];                                         \
      m[low] = first + side * m[low + bit];                          \
      m[low + bit] = m[low + bit] - side * first;                    \
    }                                                                \
  }

struct Deformation {
  dmat3 gradients;  // of the rest shape
  mat4x3 shares;    // of the uniform modes in each hourglass mode, at rest
  mat3 uniform_modes;
  dmat3 f;
  mat4x3 hourglass;
};

Deformation deformation_of(uint c) {
  dvec3 m[8];
  for (uint k = 0u; k < 8u; ++k) m[k] = position_of(cell[c].corners[k]);
  TRANSFORM(dvec3, m, 1.0)
  dmat3 uniform_modes = dmat3(m[1], m[2], m[4]);
  Deformation d;
  d.gradients = dmat3(rest_vector(c, 0u), rest_vector(c, 1u), rest_vector(c, 2u));
  d.uniform_modes = mat3(uniform_modes);
  d.f = uniform_modes * transpose(d.gradients);
  for (uint k = 0u; k < 4u; ++k) {
    dvec3 share = rest_vector(c, 3u + k);
    d.shares[k] = vec3(share);
    d.hourglass[k] = vec3(m[hourglass_modes[k]] - uniform_modes * share);
  }
  return d;
}

float trace(mat3 m) {
  return m[0][0] + m[1][1] + m[2][2];
}

mat3 deviator(mat3 m) {
  return m - mat3(trace(m) / 3.0);
}

float squared_norm(mat3 m) {
  return length_squared(m[0]) + length_squared(m[1]) + length_squared(m[2]);
}

// Of mᵀ·m, by Gershgorin's bound.
float max_stretch_squared(mat3 m) {
  mat3 gram = transpose(m) * m;
  vec3 rows = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
  return max(rows.x, max(rows.y, rows.z));
}

float dot_modes(mat4x3 a, mat4x3 b) {
  return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]) + dot(a[3], b[3]);
}

// Perfect plasticity by radial return (Wilkins 1964): F ← F·(I − γ·dev C/(2·tr C/3)), at constant volume.
void flow_cell(uint c) {
  Solid s = solid[cell[c].solid];
  if (s.yield_stress == 0.0) return;
  Deformation d = deformation_of(c);
  mat3 cauchy_green = mat3(transpose(d.f) * d.f - dmat3(1.0));
  mat3 shear = deviator(cauchy_green);
  float stretch = trace(cauchy_green) + 3.0;
  float size = sqrt(1.5 * squared_norm(shear));
  float excess = clamp(size - s.yield_stress / s.mu, 0.0, 0.1 * stretch);
  dmat3 flow = dmat3(1.0) + dmat3(shear * (-1.5 * excess / (size * stretch + 1e-30)));
  double growth = determinant(flow) - 1.0;
  dmat3 gradients = flow * d.gradients * (1.0 - growth * (1.0lf / 3.0lf - 2.0lf / 9.0lf * growth));
  for (uint k = 0u; k < 3u; ++k) set_rest_vector(c, k, gradients[k]);

  // A rectangular section is all plastic at 3/2 of the yield strain. A crushed cell has no axes.
  if (determinant(d.f) <= 0.2) return;
  float max_bend = 6.0 * s.yield_stress / s.young;
  for (uint k = 0u; k < 4u; ++k) {
    float past = 1.0 - max_bend / max(length(d.hourglass[k]) * cell[c].inverse_sides[k], max_bend);
    set_rest_vector(c, 3u + k, rest_vector(c, 3u + k) + past * (inverse(d.uniform_modes) * d.hourglass[k]));
  }
}

// P += F·μ·τ·dev(Ċ). The hourglass modes are damped by the rate of their energy.
void add_viscosity(uint c, Solid s, Deformation d, inout mat3 stress, inout mat4x3 hourglass_stress) {
  vec3 m[8];
  for (uint k = 0u; k < 8u; ++k) m[k] = velocity[cell[c].corners[k]].xyz;
  TRANSFORM(vec3, m, 1.0)
  mat3 uniform_rate = mat3(m[1], m[2], m[4]);
  mat3 rate = transpose(mat3(d.f)) * uniform_rate * transpose(mat3(d.gradients));
  stress += s.mu * s.damping * mat3(d.f) * deviator(rate + transpose(rate));
  float power = dot_modes(hourglass_stress, mat4x3(m[3], m[5], m[6], m[7]) - uniform_rate * d.shares);
  hourglass_stress *= 1.0 + s.damping * power / (dot_modes(hourglass_stress, d.hourglass) + 1e-30);
}

// The stable neo-Hookean stress (Smith, de Goes and Kim 2018): P = μ·F + ∂Ψ/∂J·cof F.
// numbers.x: the most that stiffness·h² + 2·viscosity·h may be.
void find_cell_forces(uint c) {
  uint which = cell[c].solid;
  Solid s = solid[which];
  Deformation d = deformation_of(c);
  dmat3 cofactor = dmat3(cross(d.f[1], d.f[2]), cross(d.f[2], d.f[0]), cross(d.f[0], d.f[1]));
  double growth = dot(d.f[0], cofactor[0]) - 1.0;
  float crush = max(-float(growth), 0.0);
  double pressure = s.bulk * growth - s.mu - 8.0 * s.mu * crush * crush * crush;
  mat3 stress = mat3(double(s.mu) * d.f + pressure * cofactor);

  mat3 gradients = mat3(d.gradients);
  float sharpness = 64.0 / s.density * max_stretch_squared(gradients);
  float stretch_squared = max_stretch_squared(mat3(d.f));
  float stiffness = sharpness * (s.mu + abs(float(pressure)) * sqrt(stretch_squared)) +
                    64.0 / s.density * (s.bulk - s.mu + 24.0 * s.mu * crush * crush) *
                        squared_norm(mat3(cofactor) * gradients);
  float viscosity = 2.0 * s.damping * s.mu * sharpness * stretch_squared;
  if (floatBitsToUint(stiffness) > s.max_stiffness) atomicMax(solid[which].max_stiffness, floatBitsToUint(stiffness));
  if (floatBitsToUint(viscosity) > s.max_viscosity) atomicMax(solid[which].max_viscosity, floatBitsToUint(viscosity));
  float volume = cell[c].volume * numbers.x / max(h * h * stiffness + 2.0 * h * viscosity, numbers.x);

  vec4 inverse_sides = cell[c].inverse_sides;
  mat4x3 hourglass_stress;
  for (uint k = 0u; k < 4u; ++k)
    hourglass_stress[k] = s.young / 48.0 * inverse_sides[k] * inverse_sides[k] * d.hourglass[k];
  if (s.damping > 0.0) add_viscosity(c, s, d, stress, hourglass_stress);

  mat3 on_uniform = stress * gradients - hourglass_stress * transpose(d.shares);
  vec3 m[8] = vec3[](vec3(0.0), on_uniform[0], on_uniform[1], hourglass_stress[0], on_uniform[2],
                     hourglass_stress[1], hourglass_stress[2], hourglass_stress[3]);
  TRANSFORM(vec3, m, -1.0)
  for (uint k = 0u; k < 8u; ++k) corner_force[8u * c + k].xyz = -volume * m[k];
}

void apply_cell_forces(uint i) {
  vec3 force = vec3(0.0);
  for (uint k = cell_corner_start[i], end = cell_corner_start[i + 1u]; k < end; ++k)
    force += corner_force[cell_corner[k]].xyz;
  velocity[i].xyz += force * (h * velocity[i].w);
}
