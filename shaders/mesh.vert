layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal_in;
layout(location = 2) in vec4 color_in;
layout(location = 3) in vec2 rim_in;
layout(location = 4) in mat4x3 transform;  // of this copy
layout(location = 8) in vec4 tint;

out vec3 normal;
out vec3 to_viewer;
out vec3 in_shadow_map;
out vec4 color;
out vec2 rim;

void main() {
  vec3 place = transform * vec4(position, 1.0);
  // Normals scale by the inverse of what points do, along each of the mesh's own axes.
  mat3 axes = mat3(transform);
  vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
  normal = axes * (normal_in / squares);
  normal *= inversesqrt(max(dot(normal, normal), 1e-36));

  vec4 seen = to_eye * vec4(place, 1.0);
  bool perspective = to_clip[3][3] == 0.0;
  to_viewer = (perspective ? -seen.xyz : vec3(0.0, 0.0, 1.0)) * mat3(to_eye);
  // Looked up a little way off the lit side, so that the surface does not shade itself.
  vec3 lifted = place + 2.5 * shadow_texel * (normal * sign(dot(normal, to_light.xyz)) + to_light.xyz);
  in_shadow_map = (to_shadow * vec4(lifted, 1.0)).xyz;
  color = color_in * tint;
  rim = rim_in;
  gl_Position = to_clip * seen;
}
