// A tube with round ends. Its edge is smoothed here, so it needs no multisampling.
noperspective in vec2 local;
flat in vec4 shape;
flat in vec4 depths;
flat in vec3 light;
flat in vec4 from_color;
flat in vec4 to_color;

out vec4 result;

void main() {
  float t = clamp(local.x / max(shape.x, 1e-3), 0.0, 1.0);
  vec2 from_axis = vec2(local.x - t * shape.x, local.y);
  float away = length(from_axis);
  float true_radius = mix(shape.y, shape.z, t);
  float radius = max(true_radius, 0.5);  // a thinner line is drawn a pixel wide, but fainter
  float cover = clamp(radius + 0.5 - away, 0.0, 1.0);
  if (cover < (least_radius > 0.0 ? 0.5 : 0.04)) discard;

  vec2 slope = from_axis / (radius + 0.5);
  vec3 normal = vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
  gl_FragDepth = mix(depths.x, depths.y, t) - mix(depths.z, depths.w, t) * (0.5 + normal.z);

  float in_core = clamp(shape.w * radius + 0.5 - away, 0.0, 1.0);
  vec4 color = mix(from_color, to_color, shape.w > 0.0 ? in_core : t);
  float facing = max(dot(normal, light), 0.0);
  float gloss = facing * facing;
  gloss *= gloss;
  gloss *= gloss;
  float relief = length(light);
  vec3 lit = color.rgb * (1.0 - 0.48 * relief + 0.55 * facing) + 0.2 * gloss * gloss;
  result = vec4(lit, color.a * cover * true_radius / radius);
}
