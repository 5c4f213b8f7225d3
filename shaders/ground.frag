uniform sampler2DShadow shadow_map;
uniform vec4 background;
uniform vec4 ground;
uniform vec4 grid;
uniform vec4 shade;
uniform bool only_shadows;
uniform float tenths;  // how strongly the finer lines show

in vec2 squares;
in vec2 fade;
in float tone;  // above 0 on a slope toward the light, below on one away from it
in vec3 in_shadow_map;

out vec4 result;

// How much of a pixel the lines at whole numbers cover. They fade out where they crowd together.
float lines(vec2 at, vec2 per_pixel) {
  vec2 pixels_away = abs(fract(at + 0.5) - 0.5) / per_pixel;
  vec2 cover = clamp(0.5 * pixel_scale + 0.5 - pixels_away, 0.0, 1.0);
  cover *= clamp(1.2 - 6.0 * pixel_scale * per_pixel, 0.0, 1.0);
  return max(cover.x, cover.y);
}

void main() {
  vec2 per_pixel = sqrt(dFdx(squares) * dFdx(squares) + dFdy(squares) * dFdy(squares)) + 1e-6;
  float line = max(lines(squares, per_pixel), 0.4 * tenths * lines(10.0 * squares, 10.0 * per_pixel));
  vec3 color = mix(ground.rgb + vec3(0.3, 0.31, 0.33) * tone, grid.rgb, grid.a * line);
  float shadow = shade.a * (1.0 - sunlight(shadow_map, in_shadow_map));
  vec4 lit = mix(only_shadows ? vec4(0.0) : vec4(color, 1.0), vec4(shade.rgb, 1.0), shadow);
  result = mix(lit, background, smoothstep(0.15, 1.0, length(fade)));
}
