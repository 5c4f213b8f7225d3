// Terrain, for ground.frag.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform vec3 grid_place;  // the origin's x and z in squares from a crossing; squares in a metre
uniform float reach;      // metres at which it has faded away

out vec2 squares;
out vec2 fade;
out float tone;
out vec3 in_shadow_map;

void main() {
  squares = grid_place.xy + position.xz * grid_place.z;
  fade = position.xz / reach;
  // As if lit from much lower than shadows are, or gentle slopes would not show.
  float slope = dot(normal.xz, normalize(to_light.xz + vec2(-0.3, 0.0)));
  tone = 2.8 * slope / (1.0 + 6.0 * abs(slope));
  in_shadow_map = (to_shadow * vec4(position, 1.0)).xyz;
  gl_Position = to_clip * (to_eye * vec4(position, 1.0));
}
