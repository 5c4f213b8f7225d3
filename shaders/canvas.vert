// Flat shapes and text, given in pixels from the top left.
uniform vec2 size;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 color;

out vec2 at_texel;
out vec4 tint;

void main() {
  at_texel = texel;
  tint = color;
  gl_Position = vec4((2.0 * position / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
