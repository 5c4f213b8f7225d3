// A capsule impostor. Its edge is antialiased here, so it needs no multisampling.
in vec2 local;
flat in vec4 shape;
flat in vec4 depths;
flat in vec3 light;
flat in vec4 from_color;
flat in vec4 to_color;

out vec4 result;

void main() {
  float t = clamp(local.x / max(shape.x, 1e-3), 0.0, 1.0);
  vec2 from_axis = vec2(local.x - t * shape.x, local.y);
  float axis_distance = length(from_axis);
  float true_radius = mix(shape.y, shape.z, t);
  float radius = max(true_radius, 0.5);  // a thinner line is drawn a pixel wide, but fainter
  float coverage = clamp(radius + 0.5 - axis_distance, 0.0, 1.0);
  if (coverage < (min_radius > 0.0 ? 0.5 : 0.04)) discard;

  vec2 slope = from_axis / (radius + 0.5);
  vec3 normal = vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
  gl_FragDepth = mix(depths.x, depths.y, t) - mix(depths.z, depths.w, t) * (0.5 + normal.z);

  float inner_coverage = clamp(shape.w * radius + 0.5 - axis_distance, 0.0, 1.0);
  vec4 color = mix(from_color, to_color, shape.w > 0.0 ? inner_coverage : t);
  float n_dot_l = max(dot(normal, light), 0.0);
  float specular = n_dot_l * n_dot_l;
  specular *= specular;
  specular *= specular;
  float shading = length(light);
  vec3 lit = color.rgb * (1.0 - 0.48 * shading + 0.55 * n_dot_l) + 0.2 * specular * specular;
  result = vec4(lit, color.a * coverage * true_radius / radius);
}
