uniform sampler2DShadow shadow_map;
uniform sampler2D picture;
uniform bool printed;  // then `rim` is a place in the picture

in vec3 normal;
in vec3 to_viewer;
in vec3 in_shadow_map;
in vec4 color;
in vec2 rim;

out vec4 result;

// How much of a pixel the line along a face's edge covers. It fades on a face too small for it.
float edge() {
  vec2 per_pixel = sqrt(dFdx(rim) * dFdx(rim) + dFdy(rim) * dFdy(rim)) + 1e-6;
  vec2 cover = clamp(0.6 * pixel_scale + 0.5 - (1.0 - abs(rim)) / per_pixel, 0.0, 1.0);
  cover *= clamp(1.1 - 1.5 * pixel_scale * per_pixel, 0.3, 1.0);
  return max(cover.x, cover.y);
}

void main() {
  vec3 viewer = normalize(to_viewer);
  vec3 n = normal * inversesqrt(max(dot(normal, normal), 1e-12));
  if (!gl_FrontFacing) n = -n;

  // What light passes through is not shaded by its own far side.
  float sun = color.a < 0.99 ? 1.0 : sunlight(shadow_map, in_shadow_map);
  float facing = dot(n, to_light.xyz);
  float key = max(facing, 0.0) * sun;
  float sky = 0.5 + 0.5 * facing;  // soft, so that folds show on the shaded side too
  // A lamp at the viewer's left brings out upright folds, which light from above leaves flat.
  vec3 lamp = vec3(-0.6, 0.25, 0.76) * mat3(to_eye);
  float fill = 0.7 * max(dot(n, lamp), 0.0) + 0.3 * abs(dot(n, viewer));
  float gloss = max(dot(n, normalize(to_light.xyz + viewer)), 0.0);
  gloss *= gloss;
  gloss *= gloss;
  gloss *= gloss;
  gloss *= gloss;

  vec3 paint = color.rgb;
  if (printed) {
    vec4 ink = texture(picture, rim);
    paint = mix(paint, ink.rgb, ink.a);
  }
  vec3 lit = paint * (0.42 + 0.12 * sky + 0.42 * fill + 0.2 * key) + 0.14 * gloss * gloss * sun;
  lit *= 1.0 - 0.26 * max(facing, 0.0) * (1.0 - sun);  // a shadow blocks some of the sky too
  result = vec4(printed ? lit : lit * (1.0 - 0.5 * edge()), color.a);
}
