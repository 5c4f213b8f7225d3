// Comes before every shader. Positions are metres from the draw list's origin.
// They are valid both as GLSL 3.30 and as WebGL 2's GLSL ES 3.00.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2DShadow;
#endif

const vec4 out_of_view = vec4(0.0, 0.0, 2.0, 1.0);

layout(std140) uniform View {
  mat4 to_eye;
  mat4 to_clip;
  mat4 to_shadow;       // to the shadow map's texture coordinates and depth
  vec4 to_light;        // a direction in the world
  vec2 viewport;        // pixels
  float pixel_scale;    // multiplies sizes that are given in pixels
  float min_radius;     // pixels: in the shadow map, a thinner stroke would fall between texels
  float near_plane;     // metres ahead of the eye, at which strokes are clipped
  float shadow_texel;   // metres
  float shadow_spread;  // between taps, in texture coordinates
  int shadow_taps;      // along each side of the PCF kernel; 0 for no shadows
};

// Percentage-closer filtering (Reeves et al. 1987): the fraction of the light that reaches a point,
// as the mean of taps * taps depth comparisons. Each tap compares four texels.
float light_visibility(sampler2DShadow map, vec3 coord) {
  vec2 from_middle = abs(coord.xy - 0.5);
  int taps = max(from_middle.x, from_middle.y) < 0.5 ? shadow_taps : 0;
  vec3 first = vec3(coord.xy - 0.5 * float(taps - 1) * shadow_spread, min(coord.z, 1.0));
  float shaded = 0.0;
  for (int i = 0; i < taps * taps; ++i) {
    float row = floor((float(i) + 0.5) / float(taps));
    vec2 offset = vec2(float(i) - row * float(taps), row) * shadow_spread;
    shaded += 1.0 - textureLod(map, first + vec3(offset, 0.0), 0.0);
  }
  shaded *= clamp(30.0 * (0.5 - max(from_middle.x, from_middle.y)), 0.0, 1.0);  // no hard end
  return 1.0 - shaded / float(max(taps * taps, 1));
}

// One end of a stroke or an arrow, on the screen.
struct End {
  vec2 pixel;          // from the middle of the viewport
  float depth;         // from 0 to 1
  float radius;        // pixels
  float radius_depth;  // how much less the depth is, one radius nearer the eye
};

// `at` is in the eye's space. The radius is the larger of `size.x` metres and `size.y` pixels.
End project_end(vec3 at, vec2 size) {
  vec4 clip = to_clip * vec4(at, 1.0);
  float pixels_per_metre = 0.5 * viewport.y * to_clip[1][1] / clip.w;
  float radius = max(max(size.x * pixels_per_metre, size.y * pixel_scale), min_radius);
  float depth_per_metre = 0.5 * (clip.z * to_clip[2][3] / clip.w - to_clip[2][2]) / clip.w;
  return End(0.5 * viewport * clip.xy / clip.w, 0.5 + 0.5 * clip.z / clip.w, radius,
             depth_per_metre * max(radius, 1.0) / pixels_per_metre);
}

// Clips a segment to the near plane. False if nothing is left.
bool clip_to_near_plane(inout vec3 from, inout vec3 to) {
  float from_ahead = -from.z - near_plane;
  float to_ahead = -to.z - near_plane;
  vec3 cut = mix(from, to, from_ahead / (from_ahead - to_ahead));
  if (from_ahead < 0.0) from = cut;
  if (to_ahead < 0.0) to = cut;
  return max(from_ahead, to_ahead) >= 0.0;
}
