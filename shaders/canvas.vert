// Flat shapes and text, given in pixels from the top left.
uniform vec2 size;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 local_in;
layout(location = 2) in vec4 shape_in;
layout(location = 3) in vec4 color_in;

out vec2 local;
flat out vec4 shape;
out vec4 color;

void main() {
  local = local_in;
  shape = shape_in;
  color = color_in;
  gl_Position = vec4((2.0 * position / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
