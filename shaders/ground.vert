layout(location = 0) in vec3 position;
layout(location = 1) in vec2 squares_in;
layout(location = 2) in vec2 fade_in;

out vec2 squares;
out vec2 fade;
out float tone;
out vec3 in_shadow_map;

void main() {
  squares = squares_in;
  fade = fade_in;
  tone = 0.0;
  in_shadow_map = (to_shadow * vec4(position, 1.0)).xyz;
  gl_Position = to_clip * (to_eye * vec4(position, 1.0));
}
